"""The Hindi figures of docs/hindi.md. Usage: python benchmarks/hindi.py DATA"""

import json
import sys
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

from corefer.formats.records import read_corpus
from corefer.hindi import Algorithm, Annotated, Annotator, Grammar, emille
from corefer.hindi.tags import Function
from corefer.hindi.validation import Pair, swept, validate
from corefer.resolver import Request, load

LEMMAS = {"यह", "वह", "ये", "वे", "यही", "वही", "ऐसा", "वैसा", "इतना", "उतना", "इसलिए", "इसीलिए"}
KINDS = {"A": "clause before", "C": "clause after", "0": "none"}


def main(data: Path) -> None:
    (key,) = read_corpus(data / "ud-hindi-hdtb/dev.conllu.gz")
    annotator = Annotator(Algorithm(Grammar.read()))
    annotated = annotator(Annotated("HDTB", 1, "HDTB", "text", key.text))
    found = {demonstrative.start: demonstrative for demonstrative in annotated.demonstratives}
    gold = [word for word, lemma in enumerate(key.lemmas) if lemma in LEMMAS]
    hits = {word: found[key.offsets[word][0]] for word in gold if key.offsets[word][0] in found}
    right = sum((hit.tag.function is Function.MODIFIER) == (key.fine_tags[word] == "DEM") for word, hit in hits.items())
    print(
        f"HDTB dev: found {len(hits)} of {len(gold)} ({len(hits) / len(gold):.1%}), and {len(found) - len(hits)} others"
    )
    print(f"Modifier or head: {right / len(hits):.1%}")

    labels = [
        json.loads(line) for line in Path(__file__).with_name("hindi-labels.jsonl").read_text("utf-8").splitlines()
    ]
    pairs = []
    for label in labels:
        hit, pattern = hits[label["word"]], label["pattern"] and key.words[label["pattern"]]
        tag = replace(hit.tag, pattern=pattern, marker=label["marker"], category=label["category"])
        pairs.append(Pair(key.words[label["word"]], replace(hit, tag=tag), hit))
    report = validate({"sample": pairs})
    print(f"Features 8-10 on {len(pairs)} model-labelled: F {report['f']}, all null {report['all_null']['f']}")
    for name in ("pattern", "marker", "category"):
        print(
            " ", name, {measure: value for measure, value in report["features"][name].items() if measure != "confusion"}
        )
    sample = replace(annotated, demonstratives=[pair.manual for pair in pairs])
    print("Window, best hit, first hit:", *swept({"sample": [sample]}, annotator.algorithm.grammar, 10))

    resolver = load("hi")
    mentions = resolver.link(Request(resolver.recipe, key.text)).mentions
    offsets = mentions.document.offsets
    nouns = [
        (offsets[a][0], offsets[b - 1][1])
        for a, b, kind in zip(mentions.start, mentions.end, mentions.kind, strict=True)
        if kind
    ]

    def holds_antecedent(span, label):
        return any(span[0] <= key.offsets[word][0] < span[1] for word in label["antecedent_words"])

    outcomes = []
    for label in labels:
        hit = hits[label["word"]]
        kind = "noun" if hit.tag.letters[6] == "N" else KINDS[hit.tag.letters[3]]
        ours = kind == label["antecedent"] and (kind != "noun" or holds_antecedent(hit.antecedent, label))
        nearest = max(span for span in nouns if span[1] <= hit.start)
        outcomes.append((label["antecedent"], ours, holds_antecedent(nearest, label)))
    for kind in ("all", "noun", "clause before", "clause after", "none"):
        rows = [row for row in outcomes if kind in ("all", row[0])]
        ours, nearest = (sum(row[column] for row in rows) / len(rows) for column in (1, 2))
        print(f"Antecedents, {kind} ({len(rows)}): {ours:.1%}; nearest noun {nearest:.1%}")

    seven = [replace(item, tag=replace(item.tag, pronoun=None)) for item in annotated.demonstratives]
    markup = emille.write(replace(annotated, demonstratives=seven)).decode()
    started = time.process_time()
    for _ in range(10):
        emille.write(annotator(emille.read(markup, "HDTB", "utf-16-le")))
    print(f"Features 8-10, EMILLE to EMILLE: {10 * len(key.words) / (time.process_time() - started):,.0f} words/s")
    started = time.process_time()
    annotator(Annotated("HDTB", 1, "HDTB", "text", key.text))
    print(f"All ten features, from plain text: {len(key.words) / (time.process_time() - started):,.0f} words/s")
    peaks = []
    for count in (1, 10):
        tracemalloc.start()
        for _ in range(count):
            emille.write(annotator(emille.read(markup, "HDTB", "utf-16-le")))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    print(f"Peak memory, ten files against one: {peaks[1] / peaks[0]:.2f}×")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
