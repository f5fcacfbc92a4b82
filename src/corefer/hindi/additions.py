"""Which word of the texts a row stands for that a reviewer added to the sheet."""

from collections.abc import Iterator, Mapping, Sequence

from corefer.core.document import Span
from corefer.errors import InputError
from corefer.hindi.annotation import Annotated
from corefer.languages.hi.script import WORD, normal

PLACING = ("before", "pronoun", "after", "document")  # the columns that tell


def _forms(text: str) -> list[str]:
    """Without marks, which people leave out when they copy."""
    return [normal(word).casefold() for word in WORD.findall(text) if word[0].isalnum()]


def _places(annotated: Annotated, before: list[str], own: str, after: list[str]) -> Iterator[Span]:
    words = [word for word in WORD.finditer(annotated.text) if word[0][0].isalnum()]
    forms, wanted = [normal(word[0]).casefold() for word in words], [*before, own, *after]
    for first in range(len(words)):
        if forms[first : first + len(wanted)] == wanted:
            start, end = words[first + len(before)].span()
            tagged = (found.span for found in annotated.demonstratives if found.start < end and start < found.end)
            yield next(tagged, (start, end))


def place_of(cells: Mapping[str, str], documents: Sequence[Annotated]) -> tuple[int, Span]:
    """The document's number, and the word's characters."""
    before, own, after = (_forms(cells.get(name, "")) for name in ("before", "pronoun", "after"))
    if not own:
        raise InputError("the row has no key; delete it, or for a missed demonstrative fill in pronoun and letters")
    if len(own) > 1:
        raise InputError(f"{cells['pronoun']!r} is more than a word; put what follows the demonstrative in after")
    named = [number for number, annotated in enumerate(documents) if annotated.record.name == cells.get("document")]
    searched = named or range(len(documents))
    places = [(number, span) for number in searched for span in _places(documents[number], before, own[0], after)]
    words = " ".join([*before, *own, *after])
    if not places:
        raise InputError(f"{words!r} is not in the text; copy before, pronoun and after as they stand there")
    if len(places) > 1:
        raise InputError(f"{words!r} stands in {len(places)} places; give more words in before or after")
    return places[0]
