"""What can be read off mentions without tags or trees, as one array for each property."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, compress
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document, Ints, Mask
from corefer.languages.language import Language
from corefer.mentions.concord import read_concords
from corefer.mentions.gender_signs import gender_signs
from corefer.names import Name
from corefer.names.finding import find_names
from corefer.text.lookalikes import is_name_like_a_pronoun
from corefer.text.quotes import quotations

BAG = 6  # content words kept for each mention, nearest to the head first
ABSENT = -1
_PRONOUN_WORDS = 2  # as in "you all"
_STEM_LETTERS = 4
_LEFT_BIAS = 0.6  # words; modifiers before a head say more than those after it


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
    gender_sign: Ints  # a `GenderSign`
    concord_gender: Ints  # 1 for masculine and 2 for feminine, by that sign or by the language's grammar
    number_sign: Ints  # a `NumberSign`
    earlier_uses: Ints  # how many mentions before this one have its head
    proper_name: Ints  # its place in `proper_names`, or `NO_NAME`
    proper_names: Sequence[Name]  # the distinct ones, found by their capitals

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


class _Forms(NamedTuple):
    """One mention's part of the columns of `Surface` that bear these names."""

    group: int
    person: int
    form: int
    head_form: int
    stem: int
    initials: int = ABSENT


class _Numbering(dict[str, int]):
    def __missing__(self, string: str) -> int:
        self[string] = len(self)
        return self[string]


class _SurfaceReader:
    def __init__(self, document: Document, language: Language) -> None:
        lists = language.words
        self._words, self._lower, self._pronouns = document.words, document.lower, language.pronouns
        self._numbers = _Numbering()
        self._document, self._language = document, language
        self._outer = lists.definite | lists.demonstrative | lists.possessive_markers
        function_words = self._outer | lists.indefinite | lists.prepositions | lists.conjunctions | lists.relativisers
        content_forms = {form for form in set(self._lower) - function_words if form[:1].isalnum()}
        is_content = [form in content_forms for form in self._lower]
        self._content = list(compress(range(len(is_content)), is_content))
        self._content_before = list(accumulate(is_content, initial=0))

    def pronoun(self, start: int, end: int, head: int) -> _Forms | None:
        form = self._lower[head]
        pronoun = self._pronouns.get(form)
        is_short = end - start <= _PRONOUN_WORDS
        if pronoun is None or not is_short or is_name_like_a_pronoun(self._document, self._language, head):
            return None
        number = self._numbers[form]
        return _Forms(group=pronoun.group, person=pronoun.person, form=number, head_form=number, stem=number)

    def content(self, start: int, end: int) -> list[int]:
        return self._content[self._content_before[start] : self._content_before[end]]

    def phrase(self, start: int, end: int, head: int) -> _Forms:
        lower, numbers = self._lower, self._numbers
        initials = "".join([lower[word][0] for word in self.content(start, end) if self._words[word][0].isupper()])
        return _Forms(
            group=0,
            person=3,
            form=numbers[" ".join([form for form in lower[start:end] if form not in self._outer])],
            head_form=self.number_of(head),
            stem=numbers[lower[head][:_STEM_LETTERS].rstrip("s")],
            initials=numbers[initials] if len(initials) > 1 else ABSENT,
        )

    def number_of(self, word: int) -> int:
        return self._numbers[self._lower[word].replace(".", "")]

    def bags(self, start: Ints, end: Ints, head: Ints) -> tuple[Ints, Mask]:
        """The columns `bag` and `distinctive`."""
        content, before = np.array([*self._content, 0]), np.array(self._content_before)
        spellings = [self._words[word] for word in self._content]
        one_of_each = dict(zip(spellings, self._content, strict=True))
        number_of = {spelling: self.number_of(word) for spelling, word in one_of_each.items()}
        marked = {spelling for spelling in one_of_each if spelling[0].isupper() or spelling[0].isdigit()}
        numbers = np.array([*map(number_of.__getitem__, spellings), ABSENT])
        distinctive = np.array([*map(marked.__contains__, spellings), False])
        # Places in `content` around each head. Its last entry stands for no word.
        nothing = len(self._content)
        places = before[head, None] + np.arange(-BAG, BAG + 1)
        inside = (before[start, None] <= places) & (places < before[end, None])
        places[~inside] = nothing
        distances = np.where(inside, np.abs(content[places] - head[:, None] + _LEFT_BIAS), np.inf)
        nearest = np.take_along_axis(places, np.argsort(distances, axis=1, kind="stable")[:, :BAG], axis=1)
        return numbers[nearest], distinctive[nearest]


def _earlier_uses(values: Ints) -> Ints:
    order = np.argsort(values, kind="stable")
    uses = np.empty_like(order)
    uses[order] = np.arange(len(order)) - np.searchsorted(values[order], values[order])
    return uses


def read_surface(document: Document, language: Language, start: Ints, end: Ints, head: Ints) -> Surface:
    reader = _SurfaceReader(document, language)
    mentions = zip(start.tolist(), end.tolist(), head.tolist(), strict=True)
    rows = [reader.pronoun(*mention) or reader.phrase(*mention) for mention in mentions]
    table = np.array(rows, np.int64).reshape(-1, len(_Forms._fields))
    forms = dict(zip(_Forms._fields, np.ascontiguousarray(table.T), strict=True))
    noun_end = np.where(forms["group"] > 0, start, end)  # a pronoun has neither content words nor a name
    bag, distinctive = reader.bags(start, noun_end, head)
    proper_name, proper_names = find_names(document, language, start, noun_end, head)
    voice, turn, quote = _word_columns(document)
    gender_sign = gender_signs(document, language, start, end, head)
    concords = read_concords(document, language, start, head, forms["group"], gender_sign)
    return Surface(
        start=start,
        end=end,
        head=head,
        sentence=document.sentence_of[head],
        voice=voice[head],
        turn=turn[head],
        quote=quote[head],
        bag=bag,
        distinctive=distinctive,
        gender_sign=gender_sign,
        earlier_uses=_earlier_uses(forms["head_form"]),
        proper_name=proper_name,
        proper_names=proper_names,
        **concords._asdict(),
        **forms,
    )
