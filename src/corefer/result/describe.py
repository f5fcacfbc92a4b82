"""From chains of mention numbers to the values that a caller reads."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from corefer.linking.evidence import Linked
from corefer.linking.explain import decision, quoted
from corefer.linking.identity import Identity
from corefer.mentions.attributes import Gender, Kind, Number, SemanticClass
from corefer.result.values import Cluster, Mention, SplitAntecedent
from corefer.rewriting.naming import Namer, namer_of
from corefer.rewriting.rewriter import Rewriter
from corefer.rewriting.style import Style

_KINDS, _NUMBERS, _GENDERS, _CLASSES = (
    [value.label for value in attribute] for attribute in (Kind, Number, Gender, SemanticClass)
)


class _DescribedMentions(dict[int, Mention]):
    """By row, each made when it is first asked for."""

    def __init__(self, linked: Linked, identity: Identity) -> None:
        self._linked = linked
        self._mentions = linked.mentions
        self._identity = identity

    def __missing__(self, index: int) -> Mention:
        self[index] = self._describe(index)
        return self[index]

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

    def _describe(self, index: int) -> Mention:
        m = self._mentions
        start, end = m.characters[index]
        return Mention(
            start=start,
            end=end,
            text=m.document.text[start:end],
            confidence=round(float(self._identity.of_links[index]), 4),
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
        )


class Describer:
    """A cluster's number is its place among the chains, and after those among the unlinked mentions."""

    def __init__(self, linked: Linked, aliases: Mapping[int, str], names: Mapping[int, str] | None = None) -> None:
        """A caller chose both: `aliases` names the entities of some mentions, and `names` some clusters."""
        self._aliases = aliases
        self._names = dict(names or {})
        self._linked = linked
        self._mentions = linked.mentions
        self.identity = Identity(linked)
        # Not a method: the rewriter keeps it, and a circle of references would keep a result's arrays alive.
        self.mention = _DescribedMentions(linked, self.identity).__getitem__

    def __reduce__(self) -> tuple[Any, ...]:
        return Describer, (self._linked, self._aliases, self._names)

    def renamed(self, names: dict[int, str]) -> "Describer":
        return Describer(self._linked, self._aliases, self._names | names)

    @cached_property
    def _chains(self) -> list[list[int]]:
        """The chains, then each other mention alone."""
        return self._linked.chains + [[index] for index in self._linked.unlinked]

    @cached_property
    def number_of(self) -> dict[int, int]:
        """Each mention's cluster."""
        return {index: number for number, chain in enumerate(self._chains) for index in chain}

    @cached_property
    def _namer(self) -> Namer:
        return namer_of(self._linked)

    @cached_property
    def rewriter(self) -> Rewriter:
        return Rewriter(self._namer, self.mention)

    def resolved(self) -> str:
        """The default rewrite's text alone, for which no source of an edit need be described."""
        return Rewriter(self._namer).rewrite(Style(), self.names_by_mention).text

    @cached_property
    def chosen_names(self) -> dict[int, str]:
        """By the cluster's number."""
        if not self._aliases:
            return self._names
        last_first = sorted(self._aliases, reverse=True)
        return {self.number_of[index]: self._aliases[index] for index in last_first} | self._names

    @cached_property
    def names_by_mention(self) -> dict[int, str]:
        """The chosen names, as rewriting takes them."""
        return {self._chains[number][0]: name for number, name in self.chosen_names.items()}

    def proper_name(self, index: int) -> str:
        if index not in self._aliases:
            return self._namer.proper_name(index)
        start, end = self._mentions.characters[index]
        return " ".join(self._mentions.document.text[start:end].split())

    def _cluster(self, number: int) -> Cluster:
        chain = self._chains[number]
        name = self._namer.chain_name(chain[0])
        mentions = tuple(map(self.mention, chain))
        chosen = self.chosen_names.get(number)
        aliases = dict.fromkeys(filter(None, [chosen, *map(self.proper_name, chain)]))
        return Cluster(
            name=chosen or name.text,
            mentions=mentions,
            main=mentions[chain.index(name.mention)],
            type=self._mentions.class_of_chain(chain).label,
            aliases=tuple(aliases),
        )

    def cluster(self, number: int) -> Cluster:
        """A singleton is described without the others."""
        return self.clusters[number] if number < len(self._linked.chains) else self._cluster(number)

    @cached_property
    def clusters(self) -> tuple[Cluster, ...]:
        return tuple(map(self._cluster, range(len(self._linked.chains))))

    @cached_property
    def singletons(self) -> tuple[Cluster, ...]:
        return tuple(map(self._cluster, range(len(self._linked.chains), len(self._chains))))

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
