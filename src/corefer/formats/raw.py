"""Records of raw text, whose mentions are spans of characters, as documents of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from corefer.core.checks import Turn
from corefer.core.document import Document, Marked, Span
from corefer.languages.language import Language
from corefer.text.reading import read_text
from corefer.text.sentences import likely_sentence_starts
from corefer.text.turns import with_labelled_turns, with_turns
from corefer.text.words import WordSplitter, cut_words


def raw_document(
    text: str, clusters: Sequence[Sequence[Span]], language: Language, turns: Sequence[Turn] = (), markup: str = ""
) -> Document:
    """The text in words and sentences that its mentions fit. Without `turns`, `Name:` lines tell who speaks.

    With `markup` the words are the prose's, unless that would lose a mention, such as one in a block of code.
    """
    edges = sorted({edge for cluster in clusters for span in cluster for edge in span})
    if markup:
        split = cut_words(read_text(text, language, markup=markup, turns=turns).document, edges)
    else:
        split = cut_words(WordSplitter(language)(text), edges)
        split = with_turns(split, turns) if turns else with_labelled_turns(split, language)
    starts, ends = ([offset[side] for offset in split.offsets] for side in (0, 1))
    marked = [[Marked(bisect_right(ends, start), bisect_left(starts, end)) for start, end in c] for c in clusters]
    if markup and any(m.end <= m.start for cluster in marked for m in cluster):
        return raw_document(text, clusters, language, turns)
    inside = {word for cluster in marked for m in cluster for word in range(m.start + 1, m.end)}
    sentences = sorted({*split.paragraph_starts, *likely_sentence_starts(split.words)} - inside)
    return replace(split, sentence_starts=sentences, clusters=marked, raw=True)


def given_turns(document: Document) -> list[Turn]:
    """Who speaks which characters, unless labels in the text tell it."""
    turns = []
    for name, run in groupby(range(len(document.speakers)), document.speakers.__getitem__):
        words = list(run)
        if name and not document.labels:
            turns.append((document.offsets[words[0]][0], document.offsets[words[-1]][1], name))
    return turns


def in_words(document: Document, language: Language) -> Document:
    """A document that came as raw text, split again as this language has it."""
    if not document.raw:
        return document
    clusters = [[document.character_span(m) for m in cluster if m.end > m.start] for cluster in document.clusters]
    again = raw_document(document.text, clusters, language, given_turns(document), document.markup)
    return replace(again, name=document.name, source=document.source)
