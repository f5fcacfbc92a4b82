"""A character's names are joined however far apart they stand, and kept from every other character's.

The classifier sees a few pairs at a time. Over a book, one bad unlink among them would cut a character in two, and one
bad link would weld two. So the names are sorted first, and enter as if two sieves had decided them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corefer.core.document import Ints
from corefer.linking.decoders.partition import connect
from corefer.linking.definitions import decided, never
from corefer.linking.evidence import Evidence
from corefer.linking.exclusions import is_label
from corefer.linking.sieves import Sieve
from corefer.mentions.attributes import Gender
from corefer.mentions.speech.tags import NOBODY
from corefer.mentions.speech.utterances import utterances
from corefer.mentions.table import Mentions
from corefer.names import Name, read_name
from corefer.names.cast import RECURS, Called, Character, cast_of, may_be_one
from corefer.names.finding import NO_NAME, NameFinder
from corefer.names.parts import PERSON, adjectives_of, without_epithets

_SAME_CHARACTER = Sieve("SameCharacter", "positive", never, "Of the people in the text, one alone bears both names.")
_OTHER_CHARACTER = Sieve("OtherCharacter", "negative", never, "The text uses the two names for two people.")
_EXTENDS = "SameNE"  # a model without that sieve leaves names to its classifier
_MOST_CHARACTERS = 100  # that are kept from everybody else, so that pairs grow linearly
_UNSCORED_ODDS = 1.0  # for two of a character's names that the classifier never saw together
_CLEAR_MAJORITY = 3  # one pronoun must follow a name this many times as often as the other
_HABIT = 5  # tags with one description
_TITLE_PAGE = 50  # words


def with_cast(evidence: Evidence, m: Mentions) -> Evidence:
    named = np.flatnonzero(m.is_name & (m.proper_name != NO_NAME) & ~m.is_plural & ~m.coordination)
    may_have_main = m.is_person[named].sum() >= RECURS or any(name.nickname for name in m.proper_names)
    if not may_have_main or all(sieve.name != _EXTENDS for sieve in evidence.sieves):
        return evidence
    all_called = list(_all_called(evidence, m, named))
    _note_scores(evidence, all_called, len(m))
    cast = cast_of(all_called)
    chains = [_chain(m, character) for character in cast]
    main = sum(character.is_main for character in cast)
    links = [link for chain in chains[:main] for link in pairwise(chain)]
    strangers = ((a, b) for a in range(min(main, _MOST_CHARACTERS)) for b in range(a + 1, len(cast)))
    firsts = (sorted((chains[a][0], chains[b][0])) for a, b in strangers if not may_be_one(cast[a], cast[b]))
    described = _described_strangers(evidence, m, chains[: min(main, _MOST_CHARACTERS)])
    unlinks = _without_ruled_in(evidence, [(i, j) for i, j in (*firsts, *described)])
    return decided(_linked_first(evidence, links), unlinks, _OTHER_CHARACTER)


def characters_of(evidence: Evidence, count: int) -> Ints:
    """For each mention, a number that it shares with the other names of its character, if `with_cast` gave it one."""
    places = [place for place, sieve in enumerate(evidence.sieves) if sieve.name == _SAME_CHARACTER.name]
    return connect(count, evidence.i, evidence.j, np.flatnonzero(np.isin(evidence.fired, places))).chain


def _described_strangers(evidence: Evidence, m: Mentions, chains: Sequence[list[int]]) -> Iterator[list[int]]:
    """*The sailor* of many a tag is a character too, and no other one unless the classifier links him to that name."""
    tagged = defaultdict(list)
    for row in (utterance.speaker for utterance in utterances(m)) if chains else ():
        if row != NOBODY and m.is_person[row] and not (m.is_name[row] or m.is_pronoun[row]):
            tagged[m.form[row]].append(row)
    is_link = (evidence.odds > 0) | evidence.ruled_in
    i, j = evidence.i[is_link], evidence.j[is_link]
    for form, rows in tagged.items():
        if len(rows) >= _HABIT:
            partners = {*i[m.form[j] == form].tolist(), *j[m.form[i] == form].tolist()}
            yield from (sorted((chain[0], rows[0])) for chain in chains if partners.isdisjoint(chain))


def _all_called(evidence: Evidence, m: Mentions, named: Ints) -> Iterator[Called]:
    """The names that are mostly a person's."""
    genders, is_free = _pronoun_genders(evidence, m), ~m.has_relation("compound", "appos", "xcomp") & ~is_label(m)
    for name, rows in _by_name(m, named).items():
        people = [row for row in rows if m.is_person[row] and is_free[row]]
        if 2 * m.is_person[rows].sum() > len(rows) and people and not _is_byline(m, rows):
            passages = set(zip(m.sentence[people].tolist(), m.quote[people].tolist(), strict=True))
            gender = name.gender or _clear_gender(genders[people].sum(0))
            yield Called(name, gender, people, passages)


def _is_byline(m: Mentions, rows: Sequence[int]) -> bool:
    """The name stands once, at the top and in no clause. An author is not the character of the same given name."""
    start, end = m.document.sentences[m.sentence[rows[0]]]
    is_at_top = len(rows) == 1 and start < _TITLE_PAGE
    return is_at_top and not {"VERB", "AUX"}.intersection(m.document.tags[start:end])


def _by_name(m: Mentions, named: Ints) -> dict[Name, list[int]]:
    """Without *a Miss Lee*, who is any of that name, and *Papa*, who is another man to each speaker."""
    document, language, lists = m.document, m.language, m.language.words
    finder, adjectives = NameFinder(document, language), adjectives_of(document)
    rows = defaultdict(list)
    for row in named.tolist():
        start, end, head = int(m.start[row]), int(m.end[row]), int(m.head[row])
        start += start < head and document.lower[start] in language.pronouns  # My dear Ann
        name = read_name(without_epithets(finder.spelling(start, end, head), language, adjectives), language, PERSON)
        is_noun = len(name.words) == 1 and (name.whole in lists.masculine or name.whole in lists.feminine)
        if name.words and not (name.is_generic or name.is_list or is_noun or document.lower[start] in lists.indefinite):
            rows[name._replace(is_acronym=False)].append(row)
    return rows


def _pronoun_genders(evidence: Evidence, m: Mentions) -> Ints:
    """Mentions × `Gender`: how many times *he* or *she* has it as the best antecedent among the names."""
    pairs = np.flatnonzero((evidence.odds > 0) & m.is_name[evidence.i] & m.is_he_or_she[evidence.j])
    pairs = pairs[np.argsort(-evidence.odds[pairs], kind="stable")]
    best = pairs[np.unique(evidence.j[pairs], return_index=True)[1]]
    counts = np.zeros((len(m), len(Gender)), np.int64)
    np.add.at(counts, (evidence.i[best], m.gender[evidence.j[best]]), 1)
    return counts


def _clear_gender(counts: Ints) -> str:
    rarer, commoner = sorted((Gender.MASCULINE, Gender.FEMININE), key=lambda gender: counts[gender])
    return commoner.label if counts[commoner] > max(_CLEAR_MAJORITY * counts[rarer], 1) else ""


def _chain(m: Mentions, character: Character) -> list[int]:
    """Its mentions, but for those inside another of them."""
    chain: list[int] = []
    for row in sorted(row for called in character.called for row in called.mentions):
        if not chain or m.start[row] >= m.end[chain[-1]]:
            chain.append(row)
    return chain


def _note_scores(evidence: Evidence, all_called: Sequence[Called], count: int) -> None:
    number_of = np.full(count, NOBODY)
    for number, called in enumerate(all_called):
        number_of[called.mentions] = number
    is_called = number_of != NOBODY
    pairs = np.flatnonzero(is_called[evidence.i] & is_called[evidence.j])
    by_classifier = (1 + np.tanh(evidence.odds[pairs] / 2)) / 2
    probabilities = np.select([evidence.ruled_in[pairs], evidence.ruled_out[pairs]], [1, 0], by_classifier)
    sides = number_of[evidence.i[pairs]].tolist(), number_of[evidence.j[pairs]].tolist()
    for a, b, probability in zip(*sides, probabilities.tolist(), strict=True):
        all_called[a].scored.setdefault(all_called[b], []).append(probability)
        all_called[b].scored.setdefault(all_called[a], []).append(probability)


def _without_ruled_in(evidence: Evidence, pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Another sieve's link stands, such as that of a defined term."""
    links = set(zip(evidence.i[evidence.ruled_in].tolist(), evidence.j[evidence.ruled_in].tolist(), strict=True))
    return [pair for pair in pairs if pair not in links]


def _linked_first(evidence: Evidence, links: Sequence[tuple[int, int]]) -> Evidence:
    """They outrank every other sieve, and keep the classifier's odds, on which a confidence rests."""
    if not links:
        return evidence
    antecedent_of = np.full(max(evidence.j.max(initial=0), *(j for _, j in links)) + 1, NOBODY)
    antecedent_of[[j for _, j in links]] = [i for i, _ in links]
    scored = (antecedent_of[evidence.j] == evidence.i) & ~evidence.ruled_out
    odds_of = dict(zip(evidence.j[scored].tolist(), evidence.odds[scored].tolist(), strict=True))
    linked = decided(evidence, links, _SAME_CHARACTER, odds=[odds_of.get(j, _UNSCORED_ODDS) for _, j in links])
    places = np.where(linked.by_sieve, (linked.fired + 1) % len(linked.sieves), linked.fired)
    return replace(linked, fired=places, sieves=[_SAME_CHARACTER, *evidence.sieves])
