"""What each chain is called, and which name a mention gets at a given confidence."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from corefer.core.document import Floats, Ints
from corefer.languages.inflection import Name, inflection_of
from corefer.linking.evidence import Linked
from corefer.linking.identity import Identity
from corefer.mentions.attributes import Gender, Kind, SemanticClass
from corefer.mentions.binding import is_in_clause
from corefer.mentions.gender_signs import GenderSign
from corefer.mentions.table import Mentions
from corefer.names.variants import usual_names
from corefer.rewriting.slots import slot_of
from corefer.rewriting.sources import Source, Sources, spell
from corefer.text.protection import Protection

# For mentions and sources of the same chains, pair by pair: the probability that the two are one entity.
Confidence = Callable[[Ints, Ints], Floats]

_NEAREST = 4  # the sources before a mention that it may fall back on
_READS_BOTH_WAYS = 0.5  # the chance that a word which may be a common noun is someone's name
_MAX_OWNERS = 2  # "Dan's aunt's dog"
_PLACES = (SemanticClass.PLACE, SemanticClass.ORGANIZATION)
_SENTENCES_BACK = 1  # where another person is a rival for a pronoun
_NAME_SIGNS = (GenderSign.MASCULINE_NAME, GenderSign.FEMININE_NAME)


class Group(NamedTuple):
    """A plural mention that stands for several entities, each named apart."""

    anaphor: int
    parts: Sequence[int]
    confidence: float


class Choice(NamedTuple):
    name: Name
    sources: tuple[int, ...]  # the mention that gives the name; one for each member of a group
    confidence: float


class ChainName(NamedTuple):
    text: str
    mention: int


class _Roster:
    """The sources of one chain."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.main = max(_usual(sources), key=lambda source: source.merit, default=None)
        self._places = [source.mention for source in sources]
        self._namesakes = [source for source in sources if self.main and _key(source) == _key(self.main)]
        self._namesake_places = [source.mention for source in self._namesakes]

    def around(self, mention: int) -> list[Source]:
        """The chain's name where it stands nearest, then nearer sources: the better first, then the nearer."""
        at = bisect_left(self._namesake_places, mention)
        main = self._namesakes[max(at - 2, 0) : at][::-1] + self._namesakes[at : at + 1]
        at = bisect_left(self._places, mention)
        following = [source for source in self.sources[at : at + 1] if source.name.proper]
        nearer = [*self.sources[max(at - _NEAREST, 0) : at][::-1], *following]
        others = [source for source in nearer if _key(source) != _key(main[0])]
        return main + sorted(others, key=lambda source: source.merit, reverse=True)


def _usual(sources: Sequence[Source]) -> Sequence[Source]:
    """The most used names come first. *Ada*, where it was taken for a thing, does not vie with *Ada Byron*."""
    personal = [source for source in sources if source.name.proper and source.name.person]
    if names := usual_names([source.name.text for source in personal]):
        return [source for name in names for source in personal if source.name.text == name]
    parts = {word for source in personal for word in source.name.text.split()}
    return [source for source in sources if source.name.person or source.name.text not in parts]


def _key(source: Source) -> str:
    return source.name.text.casefold()


def namer_of(linked: Linked) -> "Namer":
    groups = [Group(split.anaphor, split.antecedents, split.confidence) for split in linked.splits]
    return Namer(linked.mentions, linked.chains, Identity(linked), groups)


class Namer:
    """The stage after decoding. Clusters take their names from it, and a `Rewriter` inflects them."""

    def __init__(
        self, mentions: Mentions, chains: Sequence[Sequence[int]], identity: Confidence, groups: Iterable[Group] = ()
    ) -> None:
        self.mentions = self._m = mentions
        self.inflection = inflection_of(mentions.document, mentions.language)
        self.protection = Protection(mentions.document)
        self.sources = Sources(mentions, self.protection)
        self._identity = identity
        self._chains = {mention: chain for chain in chains for mention in chain}
        self._groups = {self.entity(group.anaphor): group for group in groups}
        self._rosters: dict[int, _Roster] = {}
        self._candidates: dict[int, list[Source]] = {}
        self._confidence: dict[tuple[int, int], float] = {}

    def chain(self, mention: int) -> Sequence[int]:
        return self._chains.get(mention, (mention,))

    def entity(self, mention: int) -> int:
        """The first mention of the chain, which stands for it."""
        return self.chain(mention)[0]

    def chain_name(self, mention: int) -> ChainName:
        """The best name in the mention's chain, at any confidence."""
        m, chain = self._m, self.chain(mention)
        if main := self._roster(mention).main:
            for source in (main, *self._roster(mention).sources[:_NEAREST]):
                if choice := self._spelled(source, confidence=1.0, least=0.0, chosen={}, within=(chain[0],)):
                    return ChainName(choice.name.text, source.mention)
        ranked = sorted(chain, key=lambda member: (m.is_pro_form[member], m.kind[member] == Kind.EVENT))
        labelled = [ChainName(self.sources.label(member), member) for member in ranked[:_NEAREST]]
        no_bare_verbs = (name for name in labelled if m.kind[name.mention] != Kind.EVENT or " " in name.text)
        return next(no_bare_verbs, labelled[0])

    def proper_name(self, mention: int) -> str:
        """The bare proper name that the mention holds, or ""."""
        source = self.sources[mention]
        return self.inflection.cite(source.name) if source and source.name.proper and source.name.words else ""

    def candidates(self, mention: int) -> list[Source]:
        """The sources that the mention may be named after, the most wanted first."""
        if mention not in self._candidates:
            around = (self._as_heard_at(source, mention) for source in self._roster(mention).around(mention))
            self._candidates[mention] = [source for source in around if self._suits(source, mention)]
        return self._candidates[mention]

    def weigh(self, mentions: Iterable[int]) -> None:
        """Estimate at once what `choose` will ask about these mentions, which is quicker than one by one."""
        linked = (mention for mention in mentions if mention in self._chains)
        self._estimate([(mention, source.mention) for mention in linked for source in self.candidates(mention)])

    def choose(self, mention: int, least: float, chosen: Mapping[int, str]) -> Choice | None:
        """The best name that has at least that confidence. `chosen` has the caller's own names, by entity."""
        return next(self.choices(mention, least, chosen), None)

    def choices(
        self, mention: int, least: float, chosen: Mapping[int, str], within: tuple[int, ...] = ()
    ) -> Iterator[Choice]:
        """`within` holds the entities whose name is being spelled, so that none is named after itself."""
        entity = self.entity(mention)
        if entity in within:
            return
        within = (*within, entity)
        if entity in self._groups and not self._roster(mention).sources:
            yield from self._group_name(mention, self._groups[entity], least, chosen, within)
            return
        for source, confidence in self._likeliest_of_each_name(mention):
            if confidence >= least and (choice := self._spelled(source, confidence, least, chosen, within)):
                yield choice
        if entity in chosen and not self._roster(mention).sources:
            (confidence,) = self._estimate([(mention, entity)])
            if confidence >= least:
                yield Choice(Name(chosen[entity], plural=bool(self._m.is_plural[entity])), (entity,), confidence)

    def _roster(self, mention: int) -> _Roster:
        chain = self.chain(mention)
        if chain[0] not in self._rosters:
            self._rosters[chain[0]] = _Roster([source for member in chain if (source := self.sources[member])])
        return self._rosters[chain[0]]

    def _estimate(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        if unknown := [(a, b) for a, b in pairs if a != b and (a, b) not in self._confidence]:
            mentions, sources = np.array(unknown, np.int64).T
            self._confidence.update(zip(unknown, self._identity(mentions, sources).tolist(), strict=True))
        return [1.0 if a == b else round(self._confidence[a, b], 4) for a, b in pairs]

    def _likeliest_of_each_name(self, mention: int) -> Iterable[tuple[Source, float]]:
        candidates = self.candidates(mention)
        confidences = self._estimate([(mention, source.mention) for source in candidates])
        likeliest: dict[str, tuple[Source, float]] = {}
        for source, confidence in zip(candidates, confidences, strict=True):
            if confidence < 1 and self._m.is_he_or_she[mention] and self.sources.may_be_common_noun(source):
                confidence *= _READS_BOTH_WAYS
            if _key(source) not in likeliest or confidence > likeliest[_key(source)][1]:
                likeliest[_key(source)] = source, confidence
        return likeliest.values()

    def _as_heard_at(self, source: Source, mention: int) -> Source:
        """One speaker's *my router* is *the router* in another's turn. Nobody is *the mother* in that way."""
        m, name = self._m, source.name
        if len(source.pronouns) != 1 or name.person or m.person[source.pronouns[0]] == 3:
            return source
        is_first = m.head[source.pronouns[0]] == name.words[0]
        if not is_first or not self._would_shift(source.pronouns[0], mention):
            return source
        ownerless = self.inflection.without_owner(name)
        return source._replace(name=ownerless, pronouns=()) if ownerless else source

    def _suits(self, source: Source, mention: int) -> bool:
        m = self._m
        if source.mention != mention and m.head[mention] in source.name.words:
            return False
        if any(self._would_shift(pronoun, mention) for pronoun in source.pronouns):
            return False
        if self._is_bound_by_count(mention, source) or self._rests_on_shared_surname(mention, source):
            return False
        if m.is_place_adverb[mention]:
            return m.semantic_class[source.mention] in _PLACES
        if m.is_he_or_she[mention] and self._has_likelier_bearer(mention, source):
            return False
        is_it = m.is_pronoun[mention] and m.is_singular[mention] and not m.is_he_or_she[mention]
        if is_it and source.name.plural and not source.name.proper:
            return False
        is_collective = m.head_word[source.mention] in m.language.words.collectives
        one_person = source.name.person and not (source.name.plural or is_collective)
        return not (one_person and m.is_pronoun[mention] and self._may_be_several_people(mention))

    def _is_bound_by_count(self, mention: int, source: Source) -> bool:
        """In *many voters said they would stay home*, no voter speaks of *the voters*."""
        m, known = self._m, self._m.language.words
        opener = m.document.lower[m.start[source.mention]]
        is_counted = opener in known.vague_numbers or (opener in known.indefinite and opener in known.partitives)
        is_subject = m.relation[source.mention].startswith("nsubj")
        if not (is_counted and is_subject and source.name.plural):
            return False
        return is_in_clause(m.document, int(m.root[mention]), int(m.governor[source.mention]))

    def _rests_on_shared_surname(self, mention: int, source: Source) -> bool:
        """The way to *John Smith* leads over a bare *Smith*, and a *Peter Smith* stands between those two."""
        m = self._m
        if not (source.name.proper and source.name.person and len(source.name.words) > 1):
            return False
        between = slice(source.mention + 1, mention)
        has_surname = (m.head_form[between] == m.head_form[source.mention]) & m.is_name[between]
        alike = (between.start + np.flatnonzero(has_surname)).tolist()
        if not alike or self.entity(alike[-1]) != self.entity(mention) or m.start[alike[-1]] < m.head[alike[-1]]:
            return False
        with_more = [other for other in alike if m.start[other] < m.head[other] and m.is_person[other]]
        return bool(with_more) and self.entity(with_more[-1]) != self.entity(mention)

    def _has_likelier_bearer(self, pronoun: int, source: Source) -> bool:
        """*He* for *Maria Gomez*, with a *Paul* about. Alone, a given name proves nothing: *George Eliot*."""
        m = self._m
        usual, unusual = _NAME_SIGNS if m.gender[pronoun] == Gender.MASCULINE else _NAME_SIGNS[::-1]
        if m.gender_sign[source.mention] != unusual:
            return False
        others = (other for other in m.lately(pronoun, _SENTENCES_BACK) if self.entity(other) != self.entity(pronoun))
        return any(m.gender_sign[other] == usual and m.is_person[other] for other in others)

    def _would_shift(self, pronoun: int, mention: int) -> bool:
        """Whether a pronoun that stays in a name would come to mean something else where the mention stands.

        In another's mouth, *my mother* is another woman, and *its owner* takes up whatever was named last.
        """
        m = self._m
        if self._has_name(pronoun, {}) or m.is_he_or_she[pronoun]:
            return False
        same_voice = m.voice[pronoun] == m.voice[mention] and m.quote[pronoun] == m.quote[mention]
        return not (m.person[pronoun] < 3 and same_voice)

    def _may_be_several_people(self, pronoun: int) -> bool:
        """*We* is never one person, and *they* is taken for one only with nobody else about."""
        m = self._m
        if not self.inflection.may_be_several(int(m.head[pronoun])):
            return False
        if m.person[pronoun] == 1:
            return True
        sentences = m.sentence[self._people]
        first = np.searchsorted(sentences, m.sentence[pronoun] - _SENTENCES_BACK)
        recent = self._people[first : np.searchsorted(self._people, pronoun)]
        return any(self.entity(other) != self.entity(pronoun) for other in recent.tolist())

    @cached_property
    def _people(self) -> Ints:
        return np.flatnonzero(self._m.is_person & self._m.is_singular & (self._m.person == 3))

    def _spelled(
        self, source: Source, confidence: float, least: float, chosen: Mapping[int, str], within: tuple[int, ...]
    ) -> Choice | None:
        """The source's name, in which *his sister* is *Dan's sister*, and no likelier than that *his* is Dan."""
        m, name = self._m, source.name
        if (entity := self.entity(source.mention)) in chosen:
            own = Name(chosen[entity], plural=name.plural, person=name.person)
            return Choice(own, (source.mention,), confidence)
        owners = {}
        for pronoun in source.pronouns:
            slot = slot_of(m, pronoun)
            if slot is None or not self._has_name(pronoun, chosen):
                continue
            owner = next(self.choices(pronoun, least, chosen, within), None) if len(within) <= _MAX_OWNERS else None
            if owner is None or (not slot.possessive and owner.name.text in name.text):
                return None
            if changes := self.inflection.replace_pronoun(slot, owner.name):
                owners[slot.head] = changes[0].text
                confidence *= owner.confidence
        if confidence < least:
            return None
        name = name._replace(text=spell(m.document, name.words, owners)) if owners else name
        return Choice(name._replace(text=self.inflection.cite(name)), (source.mention,), round(confidence, 4))

    def _has_name(self, pronoun: int, chosen: Mapping[int, str]) -> bool:
        m = self._m
        unknown_speaker = m.person[pronoun] < 3 and not m.speaker[pronoun]
        return not unknown_speaker and bool(self._roster(pronoun).sources or self.entity(pronoun) in chosen)

    def _group_name(
        self, mention: int, group: Group, least: float, chosen: Mapping[int, str], within: tuple[int, ...]
    ) -> Iterator[Choice]:
        found = [next(self.choices(part, least, chosen, within), None) for part in group.parts]
        members = [member for member in found if member]
        names = [member.name.text for member in members]
        if len(set(names)) < len(group.parts):
            return
        (same_group,) = self._estimate([(mention, group.anaphor)])
        confidence = group.confidence * same_group * prod(member.confidence for member in members)
        proper, person = (all(getattr(member.name, kind) for member in members) for kind in ("proper", "person"))
        reads_as_two = self._m.possessive[mention] and not proper  # her brother and Ann's mother
        if confidence >= least and not reads_as_two:
            name = Name(self.inflection.conjoin(names), proper=proper, plural=True, person=person)
            yield Choice(name, tuple(member.sources[0] for member in members), round(confidence, 4))
