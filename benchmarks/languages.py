"""A model on other languages, from raw text: CoNLL F1 with mentions matched by overlap, and its default edits.

Usage: python benchmarks/languages.py DATA [--model multi] [--languages CODE...] [--words N]

`--words` reads only so many of each corpus: its last texts if they are short, and else the opening of each.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from common import corpus
from rewriting import judged_edits, pronouns_to_name

import corefer
from corefer.evaluation import resolve_key, response_of
from corefer.formats.raw import raw_document
from corefer.languages.language import language_for
from corefer.rewriting.naming import namer_of
from corefer.rewriting.rewriter import Rewriter
from corefer.rewriting.style import MIN_CONFIDENCE
from corefer.scoring.compare import compare
from corefer.training.confidence import labelled

CORPORA = {
    "es": ("Spanish", "ancora-es/dev.jsonl.gz"),
    "fr": ("French", "democrat-fr/test.conll.gz"),
    "de": ("German", "gerdracor-de/dev.jsonl.gz"),
    "nl": ("Dutch", "openboek-nl"),
    "hi": ("Hindi", "hdtb-coref-hi/dev.jsonl.gz"),
}
LEAST_OPENING = 1000  # words


def opening(key, words, code):
    """As a record of raw text, to the end of the sentence that holds that word."""
    key = key.with_text()
    end = next((end for _, end in key.sentences if end >= words), len(key.words))
    clusters = [[key.character_span(m) for m in cluster if m.start < m.end <= end] for cluster in key.clusters]
    return raw_document(key.text[: key.offsets[end - 1][1]], list(filter(None, clusters)), language_for(code))


def sample(keys, words, code):
    """From the end, since the first Spanish texts set the thresholds of `multi`."""
    chosen = []
    for key in reversed(keys):
        if sum(len(one.words) for one in chosen) < words:
            chosen.append(opening(key, max(words / len(keys), LEAST_OPENING), code))
    return chosen


def relative_pronouns(key, language):
    """Where they start. These corpora link them, but no rewrite would replace one."""
    pronouns = language.pronouns
    paradigms = {pronouns[form].group for form in language.words.relativisers if form in pronouns}
    words = zip(key.lower, key.offsets, strict=True)
    return {start for form, (start, _) in words if form in pronouns and pronouns[form].group in paradigms}


def edit_counts(key, linked):
    """The default edits, those that are right, the pronouns whose entity has a noun, and those rightly named."""
    edits = judged_edits(labelled(linked, key), Rewriter(namer_of(linked)), MIN_CONFIDENCE)
    _, with_noun = pronouns_to_name(key, linked)
    wanted = with_noun - relative_pronouns(key, linked.mentions.language)
    right = {edit.start for edit in edits if edit.right}
    return len(edits), len(right), len(wanted), len(right & wanted)


def report(resolver, data, code, words):
    name, path = CORPORA[code]
    whole = corpus(data, path)
    keys = [replace(key, name=str(number)) for number, key in enumerate(sample(whole, words, code))]
    responses, counts, seconds = [], [], 0
    for key in keys:
        started = time.process_time()
        result = resolve_key(resolver, key, raw=True)
        seconds += time.process_time() - started
        responses.append(response_of(result, key))
        counts.append(edit_counts(key, result.linked))
    edits, right, pronouns, named = map(sum, zip(*counts, strict=True))
    read = sum(len(key.words) for key in keys)
    print(f"{name}: {read:,} words of {len(keys)} of {len(whole)} texts, at {read / seconds:.0f} words per CPU second")
    print(f"  CoNLL F1 {compare(keys, responses, 'overlap').conll_f1:.1f}")
    print(f"  {right / max(edits, 1):.1%} of {edits} edits right; {named / max(pronouns, 1):.1%} of {pronouns} named")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="multi")
    parser.add_argument("--languages", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--words", type=float, default=float("inf"))
    given = parser.parse_args()
    resolver = corefer.load(given.model, threads=1)
    for code in given.languages:
        report(resolver, given.data, code, given.words)
