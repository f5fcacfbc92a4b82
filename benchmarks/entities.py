"""Entities across documents: accuracy on ECB+, the largest entities of news texts, and time and memory at scale.

python benchmarks/entities.py DATA [--model en] [--topics tuning held-out] [--news] [--documents 1000 10000] [--store]
"""

import common  # noqa: F401  isort: skip

import argparse
import random
import resource
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import corefer
from corefer.entities.digesting import digest_of
from corefer.entities.merging import Collection
from corefer.formats.records import read_records
from corefer.scoring.metrics import count, scores

LAST_TUNING_TOPIC = 20
NEWS = 100  # texts
LARGEST = 50
ADDED = 100  # documents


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


def largest(resolver, data):
    """For a reader to judge: does one of them hold another entity?"""
    texts = [fields["text"] for fields in fields_of(data / "tne/dev.jsonl.gz")[:NEWS]]
    entities = sorted(resolver.entities(texts), key=lambda entity: -len(entity.mentions))
    print("| Mentions | Documents | Name | Aliases | Other words |\n|---|---|---|---|---|")
    for entity in entities[:LARGEST]:
        documents = {mention.document for mention in entity.mentions}
        others = Counter(mention.text[:40] for mention in entity.mentions if mention.text not in entity.aliases)
        cells = len(entity.mentions), len(documents), entity.name, "; ".join(entity.aliases), "; ".join(others)
        print("|", " | ".join(" ".join(str(cell).split()) for cell in cells), "|")


def passages(data, wanted, characters):
    """Distinct ones: the openings of articles and stories, and when those run out, what follows them."""
    paths = [data / "tne/train.jsonl.gz", *sorted((data / "prose-en").glob("*.jsonl.gz"))]
    texts = [fields["text"] for path in paths for fields in fields_of(path)]
    random.Random(0).shuffle(texts)
    found = {}
    for start in range(0, max(map(len, texts)), characters):
        found |= dict.fromkeys(text[start : start + characters] for text in texts if len(text) > start)
        if len(found) >= wanted:
            return list(found)[:wanted]
    raise SystemExit(f"the data hold only {len(found):,} passages of that length")


def peak_megabytes():
    """Right on Linux."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def scale(resolver, texts, sizes):
    """With the model's own mentions. Gives the digests."""
    print("| Documents | Words | Entities | Resolving, CPU s | Merging, CPU s | Peak MB |\n|---|---|---|---|---|---|")
    digests, resolving = [], 0.0
    for size in sorted(sizes):
        started = time.process_time()
        digests += [digest_of(resolver.resolve(text)) for text in texts[len(digests) : size]]
        resolved = time.process_time()
        entities = sum(1 for _ in Collection(range(size), digests).merged(singletons=False))
        resolving, merging = resolving + resolved - started, time.process_time() - resolved
        words = sum(len(text.split()) for text in texts[:size])
        times = f"{resolving:.0f} | {merging:.2f}"
        print(f"| {size:,} | {words:,} | {entities:,} | {times} | {peak_megabytes():.0f} |", flush=True)
    return digests


def adding_costs(model, path, texts):
    """CPU seconds to resolve the texts and to add them, and the process's memory at the end."""
    resolver = corefer.load(model, threads=1)
    resolving = adding = 0.0
    with corefer.EntityStore(path) as store:
        for number, text in enumerate(texts):
            started = time.process_time()
            result = resolver.resolve(text)
            resolved = time.process_time()
            store.add(f"new {number}", result)
            resolving, adding = resolving + resolved - started, adding + time.process_time() - resolved
    resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
    return resolving, adding, resident_pages * resource.getpagesize() / 2**20


def store_costs(model, digests, new_texts):
    """Each store is added to by a new process, so that no cache is warm."""
    print("| Stored | File, MB | Resolving, CPU s | Adding, CPU s | Memory, MB |\n|---|---|---|---|---|")
    for stored in ([], digests):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "entities.db"
            with corefer.EntityStore(path) as store:
                for number, digest in enumerate(stored):
                    store.add_digest(number, digest)
            size = path.stat().st_size / 2**20
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                resolving, adding, memory = process.submit(adding_costs, model, path, new_texts).result()
        print(f"| {len(stored):,} | {size:.0f} | {resolving:.2f} | {adding:.2f} | {memory:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--topics", nargs="*", choices=["tuning", "held-out"], default=["tuning", "held-out"])
    parser.add_argument("--documents", nargs="*", type=int, default=[1_000, 10_000], help="sizes of the collection")
    parser.add_argument("--characters", type=int, default=1_000, help="of each of its documents")
    parser.add_argument("--store", action="store_true", help=f"also add {ADDED} to a store of the largest size")
    parser.add_argument("--news", action="store_true", help="list the largest entities of 100 news texts")
    arguments = parser.parse_args()
    resolver = corefer.load(arguments.model, threads=1)
    if arguments.documents:
        texts = passages(arguments.data, max(arguments.documents) + ADDED, arguments.characters)
        digests = scale(resolver, texts, arguments.documents)
        if arguments.store:
            store_costs(arguments.model, digests, texts[-ADDED:])
    if arguments.news:
        largest(resolver, arguments.data)
    if arguments.topics:
        accuracy(resolver, arguments.data, arguments.topics)


if __name__ == "__main__":
    main()
