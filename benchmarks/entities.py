"""Entities across documents: accuracy on ECB+, and the largest entities of news texts.

python benchmarks/entities.py DATA [--model en] [--topics tuning held-out] [--news FIRST]
"""

import common  # noqa: F401  isort: skip

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import corefer
from corefer.entities.digesting import digest_of
from corefer.entities.merging import Collection
from corefer.formats.records import read_records
from corefer.scoring.metrics import count, scores

LAST_TUNING_TOPIC = 20
NEWS = 100  # texts
LARGEST = 50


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


def largest(resolver, data, first):
    """For a reader to judge: does one of them hold another entity?"""
    texts = [fields["text"] for fields in fields_of(data / "tne/dev.jsonl.gz")[first : first + NEWS]]
    entities = sorted(resolver.entities(texts), key=lambda entity: -len(entity.mentions))
    print("| Mentions | Documents | Name | Aliases | Other words |\n|---|---|---|---|---|")
    for entity in entities[:LARGEST]:
        documents = {mention.document for mention in entity.mentions}
        others = Counter(mention.text[:40] for mention in entity.mentions if mention.text not in entity.aliases)
        cells = len(entity.mentions), len(documents), entity.name, "; ".join(entity.aliases), "; ".join(others)
        print("|", " | ".join(" ".join(str(cell).split()) for cell in cells), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--topics", nargs="*", choices=["tuning", "held-out"], default=["tuning", "held-out"])
    parser.add_argument("--news", type=int, help=f"list the largest entities of {NEWS} news texts, from this one on")
    arguments = parser.parse_args()
    resolver = corefer.load(arguments.model, threads=1)
    if arguments.news is not None:
        largest(resolver, arguments.data, arguments.news)
    if arguments.topics:
        accuracy(resolver, arguments.data, arguments.topics)


if __name__ == "__main__":
    main()
