"""Singh & Dutta's annotation, on the news text of HDTB dev: the demonstratives, their features and antecedents.

Usage: python benchmarks/hindi.py DATA [--model NAME] [--sentences N] [--speed]
"""

import argparse
import io
import json
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import common

from corefer.formats import emille
from corefer.formats.base import Output
from corefer.hindi import Algorithm, Annotated, Annotator, Grammar
from corefer.hindi.records import emille_row, from_record
from corefer.hindi.tags import ADDED, AntecedentType, Direction, Function
from corefer.hindi.validation import Pair, swept, validate

LEMMAS = {"यह", "वह", "ये", "वे", "यही", "वही", "ऐसा", "वैसा", "इतना", "उतना", "इसलिए", "इसीलिए"}
KINDS = {Direction.ANAPHORIC: "clause before", Direction.CATAPHORIC: "clause after", Direction.NOT_APPLICABLE: "none"}
LABELS = Path(__file__).with_name("hindi-labels.jsonl")


def report_function(key, annotated):
    """Gives each of the key's demonstratives that was found, by its word."""
    found = {demonstrative.start: demonstrative for demonstrative in annotated.demonstratives}
    read = [word for word, (start, _) in enumerate(key.offsets) if start < len(annotated.text)]
    gold = [word for word in read if key.lemmas[word] in LEMMAS]
    hits = {word: found[key.offsets[word][0]] for word in gold if key.offsets[word][0] in found}
    right = sum((hit.tag.function is Function.MODIFIER) == (key.fine_tags[word] == "DEM") for word, hit in hits.items())
    print(f"Found {len(hits)} of {len(gold)} ({len(hits) / len(gold):.1%}), and {len(found) - len(hits)} others")
    print(f"Modifier or head: {right / len(hits):.1%}")
    return hits


def report_features(key, annotated, labelled, grammar):
    pairs = []
    for label, hit in labelled:
        pattern = label["pattern"] and key.words[label["pattern"]]
        tag = replace(hit.tag, pattern=pattern, marker=label["marker"], category=label["category"])
        pairs.append(Pair(key.words[label["word"]], replace(hit, tag=tag), hit))
    report = validate({"sample": pairs})
    print(f"Features 8-10 on {len(pairs)} model-labelled: F {report['f']}, all null {report['all_null']['f']}")
    for name in ADDED:
        print(
            f"  {name}:",
            {measure: value for measure, value in report["features"][name].items() if measure != "confusion"},
        )
    sample = replace(annotated, demonstratives=[pair.manual for pair in pairs])
    print("Window, best hit, first hit:", *swept({"sample": [sample]}, grammar, largest=10))


def report_antecedents(key, labelled):
    def is_right(label, hit):
        if hit.tag.antecedent_type is not AntecedentType.NOMINAL:
            return KINDS[hit.tag.direction] == label["antecedent"]
        start, end = hit.antecedent
        return any(start <= key.offsets[word][0] < end for word in label["antecedent_words"])

    for kind in ("all", "noun", *KINDS.values()):
        if outcomes := [is_right(label, hit) for label, hit in labelled if kind in ("all", label["antecedent"])]:
            print(f"Antecedents, {kind} ({len(outcomes)}): {sum(outcomes) / len(outcomes):.1%}")


def as_emille(annotated):
    stream = io.BytesIO()
    emille.write([emille_row(annotated)], Output(stream))
    return stream.getvalue().decode()


def report_last_three_speed(annotator, annotated):
    seven = [replace(found, tag=replace(found.tag, pronoun=None), noted=False) for found in annotated.demonstratives]
    markup = as_emille(replace(annotated, demonstratives=seven))

    def run(files):
        for _ in range(files):
            as_emille(annotator.complete(from_record(emille.parse(markup, "HDTB"))))

    def peak(files):
        tracemalloc.start()
        run(files)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    started = time.process_time()
    run(5)
    speed = 5 * len(annotated.text.split()) / (time.process_time() - started)
    print(f"Features 8-10, EMILLE to EMILLE: {speed:,.0f} words per CPU second")
    print(f"Peak memory, ten files against one: {peak(10) / peak(1):.2f}×")


def main(data, model, sentences, speed):
    (key,) = common.corpus(data, "ud-hindi-hdtb/dev.conllu.gz")
    _, end = key.sentences[:sentences][-1]
    text, grammar = key.text[: key.offsets[end - 1][1]], Grammar.read()
    annotator = Annotator(Algorithm(grammar), model=model)
    annotator(Annotated.of_text("वह आया।"))  # loads the model
    started = time.process_time()
    annotated = annotator(Annotated.of_text(text))
    print(f"All ten features with {model}: {end / (time.process_time() - started):,.0f} words per CPU second")

    hits = report_function(key, annotated)
    labels = map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())
    if labelled := [(label, hits[label["word"]]) for label in labels if label["word"] in hits]:
        report_features(key, annotated, labelled, grammar)
        report_antecedents(key, labelled)
    if speed:
        report_last_three_speed(annotator, annotated)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="hi")
    parser.add_argument("--sentences", type=int, help="read only the first so many")
    parser.add_argument("--speed", action="store_true", help="time features 8 to 10 alone, too")
    main(**vars(parser.parse_args()))
