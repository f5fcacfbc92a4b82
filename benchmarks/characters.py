"""Whether a novel's characters come out whole and unmixed: B³ over the mentions that are a character's own alias.

python benchmarks/characters.py DATA [--model en] [--novels FIRST END]
"""

from common import resolver_and_novels  # isort: skip

import resource
from collections import defaultdict

import numpy as np

import corefer
from corefer.scoring.metrics import count, scores


def key_of(novel):
    """PDNC marks mentions inside quotations only."""
    aliases = {character["name"]: set(map(str.lower, character["aliases"])) for character in novel["characters"]}
    seen, key = set(), []
    for name, cluster in zip(novel["names"], novel["clusters"], strict=True):
        own = {(start, end) for start, end in cluster if novel["text"][start:end].lower() in aliases.get(name, ())}
        if spans := sorted(own - seen):
            key.append(spans)
        seen |= own
    return key


def response_of(key, entities):
    """Each of the key's mentions goes to the mention that it shares more than half with, or else stands alone."""
    rows = [(m.start, m.end, number) for number, entity in enumerate(entities) for m in entity.mentions]
    starts, ends, owners = np.array(rows).T
    groups = defaultdict(list)
    for start, end in (span for cluster in key for span in cluster):
        shared = np.minimum(ends, end) - np.maximum(starts, start)
        share = shared / (np.maximum(ends, end) - np.minimum(starts, start))
        groups[owners[share.argmax()] if share.max() > 0.5 else (start, end)].append((start, end))
    return list(groups.values())


def print_row(title, words, counts):
    cells = [f"{value:.1f}" for system in counts for value in scores(system)["bcub"][:2]]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"| {title} | {words:,} | {' | '.join(cells)} | {peak:.0f} |", flush=True)


def main():
    resolver, novels = resolver_and_novels(__doc__)
    print("| Novel | Words | Clusters: recall | Precision | Entities: recall | Precision | Peak MB |")
    print("|---|---|---|---|---|---|---|")
    all_counts, all_words = [], 0
    for novel in novels:
        key, result, words = key_of(novel), resolver.resolve(novel["text"]), len(novel["text"].split())
        systems = result.entities(singletons=True), corefer.merge_entities([result], singletons=True)
        all_counts.append([count(key, response_of(key, entities)) for entities in systems])
        all_words += words
        print_row(novel["id"], words, all_counts[-1])
    print_row("All", all_words, [sum(counts) for counts in zip(*all_counts, strict=True)])


if __name__ == "__main__":
    main()
