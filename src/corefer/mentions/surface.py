"""What can be read off mentions without tags or trees, as one array for each property."""

from dataclasses import dataclass

import numpy as np

from corefer.core.document import Document, Ints, Mask
from corefer.languages.language import Language
from corefer.text.quotes import quotations

BAG = 6  # content words kept for each mention, nearest to the head first
ABSENT = -1


@dataclass(frozen=True)
class Surface:
    """Mentions in document order: by start, longer first. Equal numbers stand for equal strings."""

    start: Ints
    end: Ints
    head: Ints
    sentence: Ints
    voice: Ints  # the given speaker, 0 for none
    turn: Ints
    quote: Ints  # the quotation around the mention, from 1; 0 for none
    group: Ints  # the pronoun's paradigm, 0 for any other mention
    person: Ints
    form: Ints  # the words without determiner and possessive marker
    head_form: Ints
    stem: Ints
    initials: Ints
    bag: Ints  # mentions × BAG
    distinctive: Mask  # mentions × BAG: capitalised, or a number

    def __len__(self) -> int:
        return len(self.start)


def document_order(start: Ints, end: Ints) -> Ints:
    return np.lexsort((-end, start))


def _word_columns(document: Document) -> tuple[Ints, Ints, Ints]:
    count = len(document.words)
    voices = {"": 0}
    voice = np.array([voices.setdefault(name, len(voices)) for name in document.speakers] or [0] * count, np.int64)
    turn = np.cumsum(np.diff(voice, prepend=voice[:1]) != 0)
    quote = np.zeros(count, np.int64)
    for number, (start, end) in enumerate(quotations(document), 1):
        quote[start + 1 : end] = number
    return voice, turn, quote


def read_surface(document: Document, language: Language, start: Ints, end: Ints, head: Ints) -> Surface:
    words, lower, sets = document.words, document.lower, language.sets
    outer = sets["definite"] | sets["demonstrative"] | sets["possessive_markers"]
    empty = outer | sets["indefinite"] | sets["prepositions"] | sets["conjunctions"] | sets["relativisers"]
    strings: dict[str, int] = {}

    def number(string: str) -> int:
        return strings.setdefault(string, len(strings))

    rows = np.zeros((len(start), 6), np.int64)
    bag = np.full((len(start), BAG), ABSENT, np.int64)
    distinctive = np.zeros((len(start), BAG), np.bool_)
    for row, (first, last, centre) in enumerate(zip(start.tolist(), end.tolist(), head.tolist(), strict=True)):
        pronoun = language.pronouns.get(lower[centre]) if last - first <= 2 else None
        if pronoun and not (words[centre] in ("US", "IT") and lower[max(centre - 1, 0)] in outer):
            form = number(lower[centre])
            rows[row] = pronoun.group, pronoun.person, form, form, form, ABSENT
            continue
        content = [word for word in range(first, last) if lower[word] not in empty and lower[word][:1].isalnum()]
        capitals = "".join(lower[word][0] for word in content if words[word][0].isupper())
        rows[row] = (
            0,
            3,
            number(" ".join(form for form in lower[first:last] if form not in outer)),
            number(lower[centre].replace(".", "")),
            number(lower[centre][:4].rstrip("s")),
            number(capitals) if len(capitals) > 1 else ABSENT,
        )
        for slot, word in enumerate(sorted(content, key=lambda word: abs(word - centre + 0.6))[:BAG]):
            bag[row, slot] = number(lower[word].replace(".", ""))
            distinctive[row, slot] = words[word][0].isupper() or words[word][0].isdigit()
    voice, turn, quote = _word_columns(document)
    located = (document.sentence_of[head], voice[head], turn[head], quote[head])
    return Surface(start, end, head, *located, *np.ascontiguousarray(rows.T), bag, distinctive)  # type: ignore[call-arg]
