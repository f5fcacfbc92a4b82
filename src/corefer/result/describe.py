"""From chains of mention numbers to the values that a caller reads."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from corefer.core.document import Marked
from corefer.linking.evidence import Linked
from corefer.linking.explain import decision, quoted
from corefer.mentions.attributes import Gender, Kind, Number, SemanticClass
from corefer.result.values import Cluster, Mention, SplitAntecedent
from corefer.rewriting.grammar import core_words, usage
from corefer.rewriting.names import Namer

_KINDS, _NUMBERS, _GENDERS, _CLASSES = (
    [value.label for value in attribute] for attribute in (Kind, Number, Gender, SemanticClass)
)


class Describer:
    """A cluster's number is its place among the chains, and after those among the unlinked mentions."""

    def __init__(self, linked: Linked, aliases: Mapping[int, str], names: Mapping[int, str] | None = None) -> None:
        """A caller chose both: `aliases` names the entities of some mentions, and `names` some clusters."""
        self._aliases = aliases
        self._names = dict(names or {})
        self._linked = linked
        self._mentions = linked.mentions

    def renamed(self, names: dict[int, str]) -> "Describer":
        return Describer(self._linked, self._aliases, self._names | names)

    def _speaker(self, index: int) -> str:
        m = self._mentions
        if not m.quote[index]:
            return m.document.speakers[m.head[index]] if m.document.speakers else ""
        return m.text[m.speaker_mention[index]] if m.speaker_mention[index] >= 0 else ""

    def _reason(self, index: int) -> str:
        linked = self._linked
        pair = int(linked.support[index])
        if pair < 0:
            return ""
        return f"Linked to {quoted(self._mentions, linked.evidence.other(pair, index))} {decision(linked, pair)}."

    def mention(self, index: int) -> Mention:
        m = self._mentions
        start, end = m.characters[index]
        return Mention(
            start=start,
            end=end,
            text=m.document.text[start:end],
            confidence=round(float(self._linked.confidences[index]), 4),
            head=m.document.offsets[m.head[index]],
            words=(int(m.start[index]), int(m.end[index])),
            kind=_KINDS[m.kind[index]],
            number=_NUMBERS[m.number[index]],
            gender=_GENDERS[m.gender[index]],
            person=int(m.person[index]),
            semantic_class=_CLASSES[m.semantic_class[index]],
            speaker=self._speaker(index),
            reason=self._reason(index),
            index=index,
            _usage=usage(m, index),
        )

    @cached_property
    def _chains(self) -> list[list[int]]:
        """The chains, then each other mention alone."""
        return self._linked.chains + [[index] for index in self._linked.unlinked]

    @cached_property
    def _namer(self) -> Namer:
        return Namer(self._mentions, self._chains)

    @cached_property
    def chosen_names(self) -> dict[int, str]:
        """By the cluster's number."""
        if not self._aliases:
            return self._names
        number_of = {index: number for number, chain in enumerate(self._chains) for index in chain}
        last_first = sorted(self._aliases, reverse=True)
        return {number_of[index]: self._aliases[index] for index in last_first} | self._names

    def _proper_name(self, index: int) -> str:
        m = self._mentions
        if index in self._aliases:
            start, end = m.characters[index]
        elif m.is_name[index] and (core := core_words(m, index)):
            start, end = m.document.character_span(Marked(*core))
        else:
            return ""
        return " ".join(m.document.text[start:end].split())

    def _cluster(self, number: int) -> Cluster:
        chain, name = self._chains[number], self._namer.name(number)
        mentions = tuple(map(self.mention, chain))
        chosen = self.chosen_names.get(number)
        aliases = dict.fromkeys(filter(None, [chosen, *map(self._proper_name, chain)]))
        return Cluster(
            name=chosen or name.text,
            mentions=mentions,
            main=mentions[chain.index(name.mention)],
            type=self._mentions.class_of_chain(chain).label,
            aliases=tuple(aliases),
            _named=name.usable or bool(chosen),
        )

    @cached_property
    def clusters(self) -> tuple[Cluster, ...]:
        return tuple(map(self._cluster, range(len(self._linked.chains))))

    @cached_property
    def singletons(self) -> tuple[Cluster, ...]:
        return tuple(map(self._cluster, range(len(self._linked.chains), len(self._chains))))

    @cached_property
    def lone_speakers(self) -> tuple[Cluster, ...]:
        """Each single "I" whose speaker is known."""
        m = self._mentions
        speaks = (m.person == 1) & m.is_singular & (m.speaker > 0)
        numbers = np.flatnonzero(speaks[self._linked.unlinked]) + len(self._linked.chains)
        return tuple(map(self._cluster, numbers.tolist()))

    @cached_property
    def split_antecedents(self) -> tuple[SplitAntecedent, ...]:
        return tuple(
            SplitAntecedent(
                anaphor=self.mention(split.anaphor),
                antecedents=tuple(map(self.mention, split.antecedents)),
                confidence=round(split.confidence, 4),
            )
            for split in self._linked.splits
        )
