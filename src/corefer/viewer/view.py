"""What the page shows of one document, as plain data that JSON can hold.

Every offset counts characters of the view's `text`, end excluded.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any, TypedDict

from corefer.core.document import Document, Span
from corefer.languages.language import bundled_languages, load_language

_NAME_CHARACTERS = 60


class Candidate(TypedDict):
    span: Span
    probability: float


class _Extent(TypedDict):
    start: int
    end: int


class Loose(_Extent, total=False):
    """Marked words, and what there is to say about them."""

    note: str  # a sentence or two, shown first
    flag: str  # a short label that always stands beside the words
    confidence: float  # that the link is right
    split_confidence: float  # that a plural stands for just its split antecedents
    antecedent: Span  # the mention that the link leads to; for an entity's first, a later one
    reasons: Sequence[str]  # what speaks for and against the link, in plain words
    unwritten: str  # why the rewrite leaves this pronoun
    runners_up: Sequence[Candidate]  # likeliest first
    technical: str  # shown behind a fold
    details: Sequence[tuple[str, str]]  # a table of labels and values
    counterpart: Span  # on a score page, the other side's mention that it matches
    # Only from a saved file:
    checked: bool
    certainty: float  # its rank in the tour, whatever corrections have made of it
    last_stop: bool  # the tour stood here


class Mark(Loose):
    entity: int  # index into the view's entities


class Split(TypedDict):
    anaphor: Span
    antecedents: Sequence[Span]


class Said(_Extent, total=False):
    """A quotation. It lacks these keys where its speaker is unknown."""

    speaker: Span  # a mention, whose entity the page follows through corrections
    name: str  # for a mention that is in no entity
    confidence: float


class Rewritten(TypedDict):
    edits: Sequence[tuple[int, int, str]]  # start, end and replacement, in order and apart
    options: Mapping[str, Any]  # by their Python names; the page lists those that are set


class _Required(TypedDict):
    title: str
    text: str
    entities: list[str]  # their names
    marks: list[Mark]


class View(_Required, total=False):
    language: str  # a code such as "hi", for fonts and screen readers
    notice: str  # what the model left unread
    unlinked: Sequence[Loose]  # pronouns in no entity
    split_antecedents: Sequence[Split]
    quotes: Sequence[Said]  # in order
    rewrite: Rewritten
    record: Mapping[str, Any]  # fields to save with corrections, beside the text and its clusters
    corrected: bool  # a reader has worked on it
    read_only: bool  # the marks are not coreference, so the page offers no correction


def mark(span: Span, entity: int, note: str = "", flag: str = "") -> Mark:
    start, end = span
    marked: Mark = {"start": start, "end": end, "entity": entity}
    if note:
        marked["note"] = note
    if flag:
        marked["flag"] = flag
    return marked


@cache
def _pronouns() -> frozenset[str]:
    """Of every bundled language, since a corpus does not say which is its own."""
    return frozenset(form for code in bundled_languages() for form in load_language(code).pronouns)


def name_of(text: str, spans: Iterable[Span]) -> str:
    """For an entity that has no name: its commonest wording, a pronoun only if there is no other."""
    forms = Counter(" ".join(text[start:end].split()) for start, end in sorted(spans))
    name = max(forms, key=lambda form: (form.lower() not in _pronouns(), forms[form]))
    return name if len(name) <= _NAME_CHARACTERS else name[:_NAME_CHARACTERS] + "…"


def saved_fields(turns: Sequence[tuple[int, int, str]], markup: str) -> dict[str, Any]:
    """What a corrected record needs so that its text is read as before."""
    return {name: value for name, value in (("speakers", turns), ("markup", markup)) if value}


def corpus_view(document: Document, title: str) -> View:
    """The clusters that a document marks. A mention that is only an empty node has no words to show."""
    document = document.with_text()
    spans = [sorted(document.character_span(m) for m in cluster if m.end > m.start) for cluster in document.clusters]
    entities = list(filter(None, spans))
    splits: list[Split] = [
        {"anaphor": spans[whole][0], "antecedents": [spans[part][0] for part in parts if spans[part]]}
        for whole, parts in document.split_antecedents.items()
        if spans[whole]
    ]
    return {
        "title": title,
        "text": document.text,
        "entities": [name_of(document.text, entity) for entity in entities],
        "marks": [mark(span, number) for number, entity in enumerate(entities) for span in entity],
        "split_antecedents": splits,
        "record": saved_fields(_turns(document), document.markup),
    }


def _turns(document: Document) -> list[tuple[int, int, str]]:
    turns = []
    for speaker, run in groupby(range(len(document.speakers)), key=document.speakers.__getitem__):
        words = list(run)
        if speaker:
            turns.append((document.offsets[words[0]][0], document.offsets[words[-1]][1], speaker))
    return turns


def pieces(view: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """For a terminal: the text as "open", "text" and "close" events that nest. A crossing mark is cut short."""
    events: list[tuple[str, Any]] = []
    stack: list[tuple[int, Mapping[str, Any]]] = []
    done = 0

    def advance(position: int) -> None:
        nonlocal done
        while stack and stack[-1][0] <= position:
            end, closed = stack.pop()
            events.extend([("text", view["text"][done:end]), ("close", closed)])
            done = end
        events.append(("text", view["text"][done:position]))
        done = position

    for item in sorted(view["marks"], key=lambda item: (item["start"], -item["end"])):
        advance(item["start"])
        stack.append((min(item["end"], stack[-1][0]) if stack else item["end"], item))
        events.append(("open", {"flag": ""} | item))
    advance(len(view["text"]))
    return events
