"""Prints 200 edits on dev texts whose link is right, for a reader to judge.

Usage: python benchmarks/rewriting.py DATA [SEED]

`rewriting-labels.json` holds the offsets of the edits that were judged, and of those that read wrongly.
"""

import random
import sys
from pathlib import Path

from common import corpus

import corefer
from corefer.scoring.compare import in_characters


def right_edits(resolver, key):
    """A link is right if the key puts the pronoun with a mention that holds the head of the one that gave the name."""
    result, clusters = resolver.resolve(key.text), in_characters(key).clusters
    rewritten = result.rewrite()
    edits = {edit.start: edit for edit in rewritten.edits}
    for cluster in result.clusters:
        for mention in (mention for mention in cluster if mention.kind == "pronoun" and mention.start in edits):
            chain = next((c for c in clusters if any((m.start, m.end) == mention.span for m in c)), ())
            if any(m.start == cluster.main.start and cluster.main.head[1] <= m.end for m in chain):
                edit, text = edits[mention.start], rewritten.text
                shown = f"{text[max(edit.new_start - 30, 0) : edit.new_start]}[{mention.text} → {edit.replacement}]"
                yield key.name, edit.start, " ".join((shown + text[edit.new_end : edit.new_end + 30]).split())


if __name__ == "__main__":
    resolver = corefer.load(threads=1)
    found = [edit for key in corpus(Path(sys.argv[1]), "ontogum/dev.conllu.gz") for edit in right_edits(resolver, key)]
    for name, start, shown in sorted(random.Random(int(sys.argv[2]) if sys.argv[2:] else 0).sample(found, 200)):
        print(name.removeprefix("GUM_"), start, shown, sep="\t")
