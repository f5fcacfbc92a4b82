"""Hindi coreference from raw text, on hdtb-coref-hi: pronouns, CoNLL F1, edits, and each sieve's precision.

Usage: python benchmarks/hindi_coreference.py DATA [--model NAME] [--split dev|train] [--documents N] [--errors]
"""

import argparse
import gzip
import json
import time
from collections import Counter
from pathlib import Path

import common  # noqa: F401

import corefer
from corefer.core.document import Marked
from corefer.languages.hi.lexicon import lexicon
from corefer.languages.hi.paradigm import form_of
from corefer.languages.hi.script import normal
from corefer.linking.sieves import UNDECIDED
from corefer.scoring import metrics
from corefer.scoring.matching import closest


def matched(key_spans, response_spans):
    """Response span -> key span, one to one by greatest overlap."""
    keys, responses = sorted(set(key_spans)), sorted(set(response_spans))
    found = closest(*(dict(enumerate(Marked(*span) for span in side)) for side in (keys, responses)))
    return {responses[response]: keys[key] for response, key in found.items()}


class Case:
    """One document's key beside a model's result."""

    def __init__(self, record, result):
        self.text, self.result = record["text"], result
        self.key = [sorted(map(tuple, cluster)) for cluster in record["clusters"] if len(cluster) > 1]
        self.entity = {span: number for number, cluster in enumerate(self.key) for span in cluster}
        self.counterpart = matched(self.entity, [span for cluster in result.spans for span in cluster])

    def counts(self):
        response = [[self.counterpart.get(span, ("unmatched", span)) for span in c] for c in self.result.spans]
        return metrics.count(self.key, response)

    def is_pronoun(self, span):
        return normal(self.text[slice(*span)]) in lexicon().pronouns or self.is_demonstrative(span)

    def is_demonstrative(self, span):
        return form_of(self.text[slice(*span)]) is not None

    def pronouns(self):
        """Each pronoun with an earlier noun in its chain, its nearest noun in the response, and if that is right."""
        answers = {}
        for cluster in self.result.clusters:
            noun = None
            for mention in cluster:
                answers[self.counterpart.get(mention.span)] = noun
                noun = noun if mention.kind == "pronoun" else mention.span
        for cluster in self.key:
            for place, span in enumerate(cluster):
                if self.is_pronoun(span) and not all(map(self.is_pronoun, cluster[:place])):
                    noun = answers.get(span)
                    yield span, noun, self.entity.get(self.counterpart.get(noun)) == self.entity[span]

    def sieve_outcomes(self):
        """For each pair that a sieve decided, and whose two mentions the key has: whether the key agrees."""
        linked = self.result.linked
        spans, evidence = linked.mentions.characters, linked.evidence
        counterpart = matched(self.entity, spans)
        for i, j, fired in zip(evidence.i.tolist(), evidence.j.tolist(), evidence.fired.tolist(), strict=True):
            if fired != UNDECIDED and spans[i] in counterpart and spans[j] in counterpart:
                together = self.entity[counterpart[spans[i]]] == self.entity[counterpart[spans[j]]]
                sieve = evidence.sieves[fired]
                yield sieve.name, together == (sieve.verdict == "positive")

    def show(self, pronoun, noun):
        chain = [self.text[slice(*span)] for span in self.key[self.entity[pronoun]] if not self.is_pronoun(span)]
        before, after = self.text[max(pronoun[0] - 150, 0) : pronoun[0]], self.text[pronoun[1] : pronoun[1] + 40]
        answer = self.text[slice(*noun)] if noun else "nothing"
        print(f"{before}[{self.text[slice(*pronoun)]}]{after}\n  got {answer}; the key has {', '.join(chain[:2])}")


def main(data, model, split, documents, errors):
    with gzip.open(data / f"hdtb-coref-hi/{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = list(map(json.loads, lines))[:documents]
    resolver, started = corefer.load(model, threads=1), time.process_time()
    cases = [Case(record, resolver.resolve(record["text"])) for record in records]
    speed = sum(len(record["words"]) for record in records) / (time.process_time() - started)

    outcomes = [(case, *outcome) for case in cases for outcome in case.pronouns()]
    print(f"{model} on {len(records)} documents of {split}, at {speed:,.0f} words per CPU second")
    demonstratives = [outcome for outcome in outcomes if outcome[0].is_demonstrative(outcome[1])]
    for name, group in (("Pronouns", outcomes), ("  the forms of यह and वह", demonstratives)):
        right, unlinked = sum(right for *_, right in group), sum(noun is None for _, _, noun, _ in group)
        print(f"{name}: the nearest noun is right for {right / len(group):.1%} of {len(group)}; {unlinked} have none")
    print(f"CoNLL F1, by overlap: {metrics.conll_f1(sum(case.counts() for case in cases)):.1f}")
    sieves = Counter(outcome for case in cases for outcome in case.sieve_outcomes())
    for name in sorted({name for name, _ in sieves}):
        fired = sieves[name, True] + sieves[name, False]
        print(f"  {name}: {sieves[name, True] / fired:.1%} of {fired} pairs")
    for case, pronoun, noun, is_right in outcomes:
        if errors and not is_right:
            case.show(pronoun, noun)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="hi")
    parser.add_argument("--split", choices=("dev", "train"), default="dev")
    parser.add_argument("--documents", type=int)
    parser.add_argument("--errors", action="store_true", help="show each pronoun that went wrong")
    main(**vars(parser.parse_args()))
