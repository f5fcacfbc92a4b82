"""How many edits name the right entity, and how many pronouns they reach, at each least confidence.

Usage: python benchmarks/rewriting.py CORPUS... [--model en] [--documents N]
"""

import argparse
import re
from pathlib import Path
from typing import NamedTuple

import common  # noqa: F401
import numpy as np

import corefer
from corefer.formats.records import read_corpus
from corefer.rewriting.naming import namer_of
from corefer.rewriting.rewriter import Rewriter
from corefer.rewriting.style import MIN_CONFIDENCE, Style
from corefer.text.heads import root_of
from corefer.training.confidence import labelled

THRESHOLDS = sorted({0, 0.5, 0.6, 0.7, 0.8, 0.9, MIN_CONFIDENCE})
BINS = 10
DESCRIPTION = re.compile(r"(?:[Tt]he|[Tt]his)(?: [a-z]+){1,3}")


class Judged(NamedTuple):
    start: int
    confidence: float
    right: bool


def pronouns_to_name(key, linked):
    """Where the key's third-person pronouns start: those whose entity has a proper name, and those with any noun.

    Reflexives and demonstratives are never replaced, and do not count.
    """
    pronouns, found = linked.mentions.language.pronouns, linked.mentions
    names = {end for (_, end), is_name in zip(found.characters, found.is_name, strict=True) if is_name}

    def is_name(mention):
        if key.tags and key.heads:
            return key.tags[root_of(key, mention.start, mention.end)] == "PROPN"
        return key.offsets[mention.end - 1][1] in names

    named, described = set(), set()
    for cluster in key.clusters:
        forms = {m: pronouns.get(key.lower[m.start]) if m.end - m.start == 1 else None for m in cluster}
        starts = [
            key.offsets[mention.start][0]
            for mention, form in forms.items()
            if form and form.person == 3 and form.role not in ("reflexive", "demonstrative")
        ]
        nouns = [mention for mention, form in forms.items() if not form and mention.start < mention.end]
        described.update(starts if nouns else ())
        named.update(starts if any(map(is_name, nouns)) else ())
    return named, described


def judged_edits(document, rewriter, least):
    """An edit is right if its pronoun and its source are one entity in the key."""
    m = document.linked.mentions
    pronouns = {m.document.offsets[m.head[index]]: index for index in np.flatnonzero(m.is_pronoun)}
    by_end = {end: index for (_, end), index in pronouns.items()}
    by_span = {span: index for index, span in enumerate(m.characters)}
    judged = {}
    for edit in rewriter.rewrite(Style(min_confidence=least)).edits:
        glossed = by_end.get(edit.start) if edit.start == edit.end else None
        if (pronoun := pronouns.get((edit.start, edit.end), glossed)) is not None:
            right = document.entity[pronoun] == document.entity[by_span[edit.source.start, edit.source.end]]
            judged[pronoun] = Judged(m.document.offsets[m.head[pronoun]][0], edit.confidence, bool(right))
    return list(judged.values())


def calibration_error(edits):
    confidence, right = np.array([(edit.confidence, edit.right) for edit in edits]).T
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(edits)


def report(keys, documents, thresholds=THRESHOLDS):
    wanted = [pronouns_to_name(key, document.linked) for key, document in zip(keys, documents, strict=True)]
    rewriters = [Rewriter(namer_of(document.linked)) for document in documents]
    totals = [sum(len(starts[kind]) for starts in wanted) for kind in (0, 1)]
    print(f"| Least confidence | Edits | Right | Of {totals[0]} with a proper name | Of {totals[1]} with any noun |")
    print("|---|---|---|---|---|")
    for least in thresholds:
        edits = [judged_edits(*pair, least) for pair in zip(documents, rewriters, strict=True)]
        reached = [
            sum(
                edit.right and edit.start in starts[kind]
                for own, starts in zip(edits, wanted, strict=True)
                for edit in own
            )
            for kind in (0, 1)
        ]
        made = [edit for own in edits for edit in own]
        shares = [f"{count / max(total, 1):.1%}" for count, total in zip(reached, totals, strict=True)]
        right = sum(edit.right for edit in made) / max(len(made), 1)
        print(
            f"| {least}{' (default)' * (least == MIN_CONFIDENCE)} | {len(made)} | {right:.1%} | {' | '.join(shares)} |"
        )
        if not least:
            every = made
    print(f"\nExpected calibration error of all edits, over {BINS} bins: {calibration_error(every):.3f}")


def descriptions_to_name(key):
    """The span of each *the* or *this* with one to three lower-case words whose entity has an earlier proper name."""
    found = set()
    for cluster in key.clusters:
        mentions = [mention for mention in cluster if mention.start < mention.end]
        names = [m.start for m in mentions if key.tags[root_of(key, m.start, m.end)] == "PROPN"]
        for mention in mentions:
            words = " ".join(key.words[mention.start : mention.end])
            if DESCRIPTION.fullmatch(words) and min(names, default=len(key.words)) < mention.start:
                found.add(key.character_span(mention))
    return found


def report_descriptions(keys, documents):
    """*Right* judges the edit of every phrase of that form, whether or not the key has a name for it."""
    made = right = named = wanted = 0
    for key, document in zip(keys, documents, strict=True):
        m, spans = document.linked.mentions, descriptions_to_name(key)
        by_span = {span: index for index, span in enumerate(m.characters)}
        wanted += len(spans)
        for edit in Rewriter(namer_of(document.linked)).rewrite(Style(noun_phrases=True)).edits:
            span = edit.start, edit.end
            if span in by_span and DESCRIPTION.fullmatch(key.text[edit.start : edit.end]):
                same = document.entity[by_span[span]] == document.entity[by_span[edit.source.start, edit.source.end]]
                made, right, named = made + 1, right + same, named + (same and span in spans)
    print(f"Descriptions: {right / max(made, 1):.1%} of {made} edits right", end="; ")
    print(f"{named / max(wanted, 1):.1%} of {wanted} named")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--model", default="en")
    parser.add_argument("--documents", type=int, help="read only so many of each corpus")
    options = parser.parse_args()
    resolver = corefer.load(options.model, threads=1)
    keys = [key.with_text() for path in options.corpora for key in read_corpus(path)[: options.documents]]
    documents = [labelled(resolver.resolve(key.text).linked, key) for key in keys]
    report(keys, documents)
    if all(key.tags and key.heads for key in keys):
        report_descriptions(keys, documents)
    spoken = [(key, document) for key, document in zip(keys, documents, strict=True) if len(set(key.speakers)) > 1]
    edits = [edit for _, one in spoken for edit in judged_edits(one, Rewriter(namer_of(one.linked)), 0)]
    if edits:
        print(f"The {len(spoken)} documents with several speakers: calibration error {calibration_error(edits):.3f}")


if __name__ == "__main__":
    main()
