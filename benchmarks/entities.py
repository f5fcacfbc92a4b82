"""Merging entities across documents: accuracy on ECB+, and time and memory as a collection grows.

python benchmarks/entities.py DATA [--model en] [--topics tuning held-out] [--documents 1000 10000] [--characters N]
"""

import common  # noqa: F401  isort: skip

import argparse
import random
import resource
import time
from collections import defaultdict
from pathlib import Path

import corefer
from corefer.entities.digest import digest_of
from corefer.entities.merging import Collection
from corefer.formats.records import read_records
from corefer.scoring.metrics import count, scores

LAST_TUNING_TOPIC = 20


def fields_of(path):
    return [record.fields for record in read_records(str(path))]


def grouped(documents, label):
    """The key's mentions, with those of one label together."""
    groups = defaultdict(list)
    for document in documents:
        for start, end, entity in document["mentions"]:
            groups[label(document["text"][start:end].lower(), entity)].append((document["id"], start, end))
    return list(groups.values())


def merged(documents, digests):
    ids = [document["id"] for document in documents]
    entities = Collection(ids, [digests[name] for name in ids]).merged(singletons=True)
    return [[(m.document, m.start, m.end) for m in entity.mentions] for entity in entities]


def print_scores(title, collections, digests):
    systems = {
        "equal strings": lambda documents: grouped(documents, lambda text, _: text),
        "equal last words": lambda documents: grouped(documents, lambda text, _: text.split()[-1]),
        "corefer": lambda documents: merged(documents, digests),
    }
    for name, system in systems.items():
        counts = sum(
            count(grouped(documents, lambda _, entity: entity), system(documents)) for documents in collections
        )
        recall, precision, f1 = scores(counts)["bcub"]
        print(f"| {title} | {name} | {recall:.1f} | {precision:.1f} | {f1:.1f} |", flush=True)


def accuracy(resolver, data, wanted):
    """With the key's mentions given and singletons kept."""
    parts, digests = {part: defaultdict(list) for part in wanted}, {}
    for document in fields_of(data / "ecbplus/dev.jsonl.gz"):
        part = "tuning" if document["topic"] <= LAST_TUNING_TOPIC else "held-out"
        if part in parts:
            given = corefer.Constraints(mentions=[mention[:2] for mention in document["mentions"]], detect=False)
            digests[document["id"]] = digest_of(resolver.resolve(document["text"], constraints=given))
            parts[part][document["topic"]].append(document)
    print("| Topics | System | B³ recall | Precision | F1 |\n|---|---|---|---|---|")
    for part, topics in parts.items():
        print_scores(part, topics.values(), digests)
    topics = [documents for topics in parts.values() for documents in topics.values()]
    if len(parts) > 1:
        print_scores("all", topics, digests)
    print_scores("as one collection", [sum(topics, [])], digests)


def scale(resolver, data, sizes, characters):
    """On the openings of distinct articles and stories, with the model's own mentions. Memory is right on Linux."""
    paths = [data / "tne/train.jsonl.gz", *sorted((data / "prose-en").glob("*.jsonl.gz"))]
    texts = [record.fields["text"][:characters] for path in paths for record in read_records(str(path))]
    texts = list(dict.fromkeys(texts))
    random.Random(0).shuffle(texts)
    print("| Documents | Words | Entities | Resolving, CPU s | Merging, CPU s | Peak MB |\n|---|---|---|---|---|---|")
    digests, resolving = [], 0.0
    for size in sorted(sizes):
        started = time.process_time()
        digests += [digest_of(resolver.resolve(text)) for text in texts[len(digests) : size]]
        resolved = time.process_time()
        entities = sum(1 for _ in Collection(range(len(digests)), digests).merged(singletons=False))
        resolving, merging = resolving + resolved - started, time.process_time() - resolved
        words = sum(len(text.split()) for text in texts[:size])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"| {len(digests):,} | {words:,} | {entities:,} | {resolving:.0f} | {merging:.1f} | {peak:.0f} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--topics", nargs="*", choices=["tuning", "held-out"], default=["tuning", "held-out"])
    parser.add_argument("--documents", nargs="*", type=int, default=[1_000, 10_000], help="sizes of the collection")
    parser.add_argument("--characters", type=int, default=1_000, help="of each of its documents")
    arguments = parser.parse_args()
    resolver = corefer.load(arguments.model, threads=1)
    if arguments.documents:
        scale(resolver, arguments.data, arguments.documents, arguments.characters)
    if arguments.topics:
        accuracy(resolver, arguments.data, arguments.topics)


if __name__ == "__main__":
    main()
