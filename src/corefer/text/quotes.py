"""Quoted stretches of a document."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from corefer.core.document import Document, Span
from corefer.text.prose import is_spaced

_CLOSER = {"“": "”", "``": "''", "«": "»", "„": "“", '"': '"', "‘": "’", "‚": "‘", "「": "」", "『": "』"}
# These also serve as an apostrophe or a pointer, so they open a quotation only where they touch its first word.
_DOUBTFUL_CLOSER = {"'": "'", "»": "«"}
_MARKS = frozenset([*_CLOSER, *_CLOSER.values(), *_DOUBTFUL_CLOSER])
_BEFORE_AN_OPENER = frozenset("([:—–") | {"--"}
MAX_QUOTE_WORDS = 400  # of a quotation whose end is in doubt
_MAX_PASSAGE_WORDS = 2_000  # of one that runs over paragraphs with no mark between its first and its last


def quotations(document: Document) -> list[Span]:
    """Outermost quotations, marks included.

    One left open ends with its paragraph, as in a speech that reopens in each, unless the next such mark clearly
    closes it. A mark that nothing clearly closes is taken for a stray one after `MAX_QUOTE_WORDS`.
    """
    marks = [index for index, word in enumerate(document.words) if word in _MARKS]
    paragraph_ends = sorted({*document.paragraph_starts, len(document.words)})
    found: list[Span] = []
    for number, start in enumerate(marks):
        if (not found or start >= found[-1][1]) and _opens(document, start):
            limit = paragraph_ends[bisect_right(paragraph_ends, start)]
            later = marks[number + 1 : min(bisect_right(marks, limit - 1), number + MAX_QUOTE_WORDS + 1)]
            beyond = (marks[at] for at in range(number + 1, bisect_right(marks, start + _MAX_PASSAGE_WORDS)))
            if end := _end(document, start, later, limit, beyond):
                found.append((start, end))
    return found


def _end(document: Document, start: int, later: Sequence[int], limit: int, beyond: Iterable[int]) -> int | None:
    """`later` holds the following marks of the paragraph, which ends at `limit`; `beyond` goes on past it."""
    words, opener = document.words, document.words[start]
    closer = _single_closer(document, later) if opener == "'" else _closer(document, opener, later)
    if closer is not None:
        is_clear = _closes(document, closer) or words[closer] not in ('"', "'", "’")
        reopened = words[closer] != opener and any(words[mark] == opener for mark in later if mark < closer)
        return closer + 1 if closer - start <= MAX_QUOTE_WORDS or (is_clear and not reopened) else None
    if opener in _DOUBTFUL_CLOSER and (limit == len(words) or not words[start + 1][:1].isupper()):
        return None
    if (closer := _distant_closer(document, start, beyond)) is not None:
        return closer + 1
    goes_on = list(words[limit : limit + 1]) == [opener]
    return limit if goes_on or limit - start <= MAX_QUOTE_WORDS + 1 else None


def _distant_closer(document: Document, start: int, marks: Iterable[int]) -> int | None:
    """The next mark of the opener's kind, if it cannot be an apostrophe or a sign for inches, and the voice is one."""
    words, opener = document.words, document.words[start]
    closers = _closers(opener)
    alike = (mark for mark in marks if words[mark] == opener or words[mark] in closers)
    mark = next((mark for mark in alike if not _follows_a_word(document, mark)), None)
    if mark is None or words[mark] not in closers or mark in document.paragraph_starts:
        return None
    is_clear = words[mark] not in ('"', "'", "’") or (not is_spaced(document, mark) and _ends_words(document, mark))
    return mark if is_clear and len(set(document.speakers[start:mark])) < 2 else None


def _ends_words(document: Document, mark: int) -> bool:
    """A space or a stop follows."""
    return is_spaced(document, mark + 1) or document.words[mark + 1] in (".", ",", ";", ")")


def _follows_a_word(document: Document, mark: int) -> bool:
    """As in *the boys' room* and *a 5" nail*."""
    last = document.words[mark - 1][-1:]
    doubtful = last.isdigit() if document.words[mark] == '"' else document.words[mark] in ("'", "’") and last.isalnum()
    return doubtful and not is_spaced(document, mark)


def _closers(opener: str) -> tuple[str, ...]:
    return (_CLOSER.get(opener) or _DOUBTFUL_CLOSER[opener], *('"”' if opener in '"“„' else ""))


def _closer(document: Document, opener: str, later: Sequence[int]) -> int | None:
    fitting = (mark for mark in later if document.words[mark] in _closers(opener))
    return next((mark for mark in fitting if not _plural_possessive(document, mark)), None)


def _single_closer(document: Document, later: Sequence[int]) -> int | None:
    """Between two words, as in *the boys' room* or *goin' home*, the mark closes only if no clearer one follows."""
    words, doubtful = document.words, None
    for mark in (mark for mark in later if words[mark] == "'"):
        if _opens(document, mark):
            if doubtful is not None or words[mark + 1][:1].isupper():
                break
        elif not (words[mark - 1][-1:].isalpha() and "".join(words[mark + 1 : mark + 2])[:1].isalpha()):
            return mark
        elif doubtful is None:
            doubtful = mark
    return doubtful


def _spacing(document: Document, index: int) -> tuple[bool, bool]:
    """Whether a word touches the one before it and the one after it."""
    return not is_spaced(document, index), not is_spaced(document, index + 1)


def _closes(document: Document, index: int) -> bool:
    return _spacing(document, index) == (True, False)


def _opens(document: Document, index: int) -> bool:
    mark = document.words[index]
    if mark not in _DOUBTFUL_CLOSER:
        return mark in _CLOSER and not (mark == '"' and _closes(document, index))
    touches_before, touches_after = _spacing(document, index)
    if not touches_after or (touches_before and document.words[index - 1] not in _BEFORE_AN_OPENER):
        return False
    first = document.words[index + 1]
    return first[:1].isupper() or (mark == "'" and (first[:1].isalpha() or first in ("...", "…", "[")))


def _plural_possessive(document: Document, index: int) -> bool:
    words = document.words
    return words[index] == "’" and words[index - 1].endswith("s") and "".join(words[index + 1 : index + 2]).islower()
