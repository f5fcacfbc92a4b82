"""The terms that a contract defines, as in *Norwood Ltd ("Supplier")*, and where it uses them."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from corefer.core.document import Document, Span
from corefer.languages.language import Language
from corefer.names.finding import firm_after, firm_before
from corefer.text.quotes import quotations
from corefer.text.sentences import STOPS

_MAX_TERM_WORDS = 5
_MAX_LEAD_IN = 8  # words such as *hereinafter referred to as the*


class Definition(NamedTuple):
    """Spans are in words."""

    at: Span  # the brackets that follow the party; or the term and its verb, in *"Supplier" means*
    party_follows: bool
    uses: Sequence[Span]  # each with its article and its possessive marker
    company: Span | None = None  # a company's name beside it, which must be a mention though nothing repeats it

    @property
    def mentions(self) -> list[Span]:
        return [*self.uses, *([self.company] if self.company else [])]


def definitions(document: Document, language: Language, given: Collection[Span] = ()) -> list[Definition]:
    """A term that is defined twice is left out, and so is a use that overlaps a mention that the caller has `given`."""
    if not language.words.defining_words:
        return []
    places: dict[tuple[str, ...], list[tuple[Span, bool]]] = {}
    quotes = quotations(document)
    quoted = dict(quotes)
    for start, end in quotes:
        term = tuple(document.words[start + 1 : end - 1])
        if 0 < len(term) <= _MAX_TERM_WORDS and term[0][:1].isupper() and term[-1][:1].isalnum():
            if brackets := _brackets(document, language, (start, end), quoted):
                places.setdefault(term, []).append((brackets, False))
            elif verb_end := _verb_end(document, language, end):
                places.setdefault(term, []).append(((start, verb_end), True))
    terms = {term: where[0] for term, where in places.items() if len(where) == 1}
    uses: dict[tuple[Span, bool], list[Span]] = {place: [] for place in terms.values()}
    taken = {word for span in given for word in range(*span)} if terms else set()
    for term, use in _uses(document, language, terms) if terms else ():
        at, _ = place = terms[term]
        if use[0] >= at[1] and (use in given or taken.isdisjoint(range(*use))):
            uses[place].append(use)
    taken.update(word for spans in uses.values() for use in spans for word in range(*use))
    found = []
    for (at, party_follows), spans in sorted(uses.items()):
        company = firm_after(document, language, at[1]) if party_follows else firm_before(document, language, at[0])
        is_free = company and taken.isdisjoint(range(*company))
        found.append(Definition(at, party_follows, spans, company if spans and is_free else None))
    return found


def _brackets(document: Document, language: Language, quote: Span, quoted: dict[int, int]) -> Span | None:
    """Round brackets that hold nothing but quoted terms and the words that introduce them."""
    lower, start = document.lower, quote[0]
    reach = range(start - 1, max(start - _MAX_LEAD_IN - _MAX_TERM_WORDS, 0) - 1, -1)
    opening = next((word for word in reach if lower[word] == "("), None)
    if not opening:
        return None
    word = opening + 1
    while word < len(lower) and (word in quoted or lower[word] in language.words.defining_words):
        word = quoted.get(word, word + 1)
    return (opening, word + 1) if word >= quote[1] and lower[word : word + 1] == [")"] else None


def _verb_end(document: Document, language: Language, after: int) -> int | None:
    """The verb may have an auxiliary: *shall mean*."""
    following = enumerate(document.lower[after : after + 2], after)
    return next((word + 1 for word, form in following if form in language.words.defining_verbs), None)


def _uses(
    document: Document, language: Language, terms: Collection[tuple[str, ...]]
) -> Iterator[tuple[tuple[str, ...], Span]]:
    """Not inside a longer name, as in *Supplier Materials*, and not for one of many, as in *each Product*."""
    words, lower, lists = document.words, document.lower, language.words
    determiners, general = lists.definite | lists.demonstrative, lists.indefinite | lists.quantifiers
    function_words = determiners | lists.prepositions | lists.conjunctions
    first_words = {term[0] for term in terms}
    breaks = {0, len(words), *document.paragraph_starts}
    for start in (index for index, word in enumerate(words) if word in first_words):
        readings = (tuple(words[start : start + length]) for length in range(_MAX_TERM_WORDS, 0, -1))
        term = next((reading for reading in readings if reading in terms), None)
        if term is None:
            continue
        end = start + len(term)
        before = "" if start in breaks else words[start - 1]
        after = "" if end in breaks else words[end]
        opens_sentence = start - 1 in breaks or words[start - 2] in STOPS
        after_name = before[:1].isupper() and before.lower() not in function_words and not opens_sentence
        if not (after_name or after[:1].isupper() or after == "-" or before.lower() in general):
            has_marker = bool(after) and lower[end] in lists.possessive_markers
            yield term, (start - (before.lower() in determiners), end + has_marker)
