"""How well a French *il* that a treebank marks `expl` is told from one that refers, from raw text.

Usage: python benchmarks/impersonal.py DATA [--model multi]
"""

import argparse
from collections import Counter
from pathlib import Path

from common import corpus

import corefer
from corefer.languages.inflection import inflection_of
from corefer.rewriting.slots import slot_of

TREEBANK, FORMS = "ud-fr-sequoia/dev.conllu.gz", ("il", "-il", "-t-il")


def nameable(result):
    """Where the mentions end that rewriting would give a name, if it had one."""
    m = result.linked.mentions
    inflection = inflection_of(m.document, m.language)
    slots = (slot_of(m, mention) for mention in range(len(m)) if m.is_pronoun[mention])
    return {m.document.offsets[slot.head][1] for slot in slots if slot and not inflection.is_impersonal(slot.head)}


def outcomes(resolver, key):
    """For each of the pronouns, whether it is impersonal and whether it is left alone."""
    for first, stop in key.sentences:
        if pronouns := [word for word in range(first, stop) if key.lower[word] in FORMS]:
            start, end = key.offsets[first][0], key.offsets[stop - 1][1]
            ends = nameable(resolver(key.text[start:end], language="fr"))
            for word in pronouns:
                yield key.relations[word].startswith("expl"), key.offsets[word][1] - start not in ends


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="multi")
    given = parser.parse_args()
    resolver = corefer.load(given.model, threads=1)
    counts = Counter(outcome for key in corpus(given.data, TREEBANK) for outcome in outcomes(resolver, key.with_text()))
    for impersonal, kind in ((True, "impersonal"), (False, "other")):
        left, named = counts[impersonal, True], counts[impersonal, False]
        print(f"{left} of {left + named} {kind} pronouns are left alone")
