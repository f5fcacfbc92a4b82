"""A response's errors, sorted by kind."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from corefer.core.document import Marked, Span
from corefer.scoring.compare import Alignment
from corefer.scoring.matching import closest
from corefer.scoring.pairing import Pair

_NEAR_MISS = Fraction(1, 5)  # the overlap at which two mentions that do not match are one with wrong edges


class Kind(StrEnum):
    WRONG_EDGES = "wrong edges"
    EXTRA_MENTION = "extra mention"
    MISSING_MENTION = "missing mention"
    WRONG_LINK = "wrong link"
    MISSING_LINK = "missing link"


MEANINGS = {
    Kind.WRONG_EDGES: "a mention that nearly matches one of the key's",
    Kind.EXTRA_MENTION: "a mention that only the response has",
    Kind.MISSING_MENTION: "a mention that only the key has",
    Kind.WRONG_LINK: "a mention that follows another entity's in its chain",
    Kind.MISSING_LINK: "a mention kept apart from its entity's earlier ones",
}


class Fault(NamedTuple):
    """Spans are in the unit of the pair. One that does not apply is None."""

    kind: Kind
    in_key: Span | None  # the mention, as the key has it
    in_response: Span | None
    antecedent: Span | None = None  # the one before it in the response's chain
    right: Span | None = None  # the one before it in the key's

    @property
    def span(self) -> Span:
        span = self.in_response or self.in_key
        assert span is not None
        return span


def _span(mention: Marked) -> Span:
    return mention.start, mention.end


def worded(clusters: Sequence[Sequence[Marked]]) -> list[list[Span]]:
    """In the order of the text, each span once, without the mentions that are only an empty node."""
    owner: dict[Span, int] = {}
    for number, cluster in enumerate(clusters):
        for mention in cluster:
            if mention.end > mention.start:
                owner.setdefault(_span(mention), number)
    spans: list[list[Span]] = [[] for _ in clusters]
    for span in sorted(owner):
        spans[owner[span]].append(span)
    return spans


def _previous(clusters: Sequence[Sequence[Span]]) -> dict[Span, Span | None]:
    return {span: before for cluster in clusters for before, span in zip([None, *cluster], cluster, strict=False)}


def _near_misses(missing: Sequence[Span], extra: Sequence[Span]) -> dict[Span, Span]:
    keys, responses = ({index: Marked(*span) for index, span in enumerate(side)} for side in (missing, extra))
    found = {extra[r]: missing[k] for r, k in closest(keys, responses, _NEAR_MISS).items()}
    # With no edge in common, they are more likely two things: "her" and "the book that her son wrote".
    return {given: wanted for given, wanted in found.items() if given[0] == wanted[0] or given[1] == wanted[1]}


def _wrong_links(chain: Sequence[Span], entity_of: Mapping[Span, int]) -> Iterator[tuple[Span, Span]]:
    """Each mention that the key has, with an antecedent that the key does not put with it.

    A return to the chain's main entity after a stray mention is no second error.
    """
    entities = Counter(entity_of[span] for span in chain if span in entity_of)
    main = max(entities, key=entities.__getitem__, default=None)
    antecedent, main_seen = None, False
    for span in chain:
        entity = entity_of.get(span)
        if entity is None:
            antecedent = antecedent if antecedent in entity_of else span
            continue
        if antecedent and entity_of.get(antecedent) != entity and not (entity == main and main_seen):
            yield span, antecedent
        antecedent, main_seen = span, main_seen or entity == main


def _matches(alignment: Alignment, key: Collection[Span], response: Collection[Span]) -> dict[Span, Span]:
    return {
        _span(mention): _span(other)
        for cluster in alignment.response
        for mention in cluster
        if (other := alignment.counterparts.get(mention.identity))
        and _span(other) in key
        and _span(mention) in response
    }


def counterparts(alignment: Alignment) -> dict[Span, Span]:
    """The key's mention for each of the response's that matches one, or misses only by an edge."""
    key, response = ({span for spans in worded(side) for span in spans} for side in (alignment.key, alignment.response))
    matches = _matches(alignment, key, response)
    return matches | _near_misses(sorted(key - set(matches.values())), sorted(response - matches.keys()))


def faults(alignment: Alignment) -> list[Fault]:
    """In the order of the text."""
    key, response = worded(alignment.key), worded(alignment.response)
    right, given = _previous(key), _previous(response)
    matches, counterpart = _matches(alignment, right, given), counterparts(alignment)
    found_as = {wanted: span for span, wanted in counterpart.items()}

    found = [Fault(Kind.WRONG_EDGES, wanted, span) for span, wanted in counterpart.items() if span not in matches]
    found += [
        Fault(Kind.EXTRA_MENTION, None, span, antecedent=given[span]) for span in given if span not in counterpart
    ]
    found += [Fault(Kind.MISSING_MENTION, span, None, right=right[span]) for span in right if span not in found_as]

    entity_of = {found_as[span]: number for number, entity in enumerate(key) for span in entity if span in found_as}
    wrong = dict(link for chain in response for link in _wrong_links(chain, entity_of))
    for span, antecedent in wrong.items():
        found.append(Fault(Kind.WRONG_LINK, counterpart[span], span, antecedent, right[counterpart[span]]))

    chain_of = {span: number for number, chain in enumerate(response) for span in chain}
    for entity in key:
        chains_seen, latest = set(), None
        for wanted in filter(found_as.__contains__, entity):
            span = found_as[wanted]
            if latest and chain_of[span] not in chains_seen and span not in wrong:
                found.append(Fault(Kind.MISSING_LINK, wanted, span, right=latest))
            chains_seen.add(chain_of[span])
            latest = wanted
    return sorted(found, key=lambda fault: fault.span)


def verdict(fault: Fault, pair: Pair) -> str:
    """What the response has, and what the key has instead."""
    wanted, given, antecedent, right = (
        span and f"“{pair.spelled(span)}”" for span in (fault.in_key, fault.in_response, fault.antecedent, fault.right)
    )
    key_link = f"The key links it to {right}." if right else "In the key it is the first of its entity."
    match fault.kind:
        case Kind.WRONG_EDGES:
            return f"The response has {given}, where the key has {wanted}."
        case Kind.EXTRA_MENTION if antecedent:
            return f"The response links {given} to {antecedent}. The key links it to nothing."
        case Kind.EXTRA_MENTION:
            return f"The response starts an entity with {given}. The key links it to nothing."
        case Kind.MISSING_MENTION:
            return f"The response links {wanted} to nothing. {key_link}"
        case Kind.WRONG_LINK:
            return f"The response links {given} to {antecedent}. {key_link}"
        case Kind.MISSING_LINK:
            return f"The response keeps {given} apart from its earlier mentions. {key_link}"
