"""From chains of mention numbers to the result that a caller reads."""

from typing import TYPE_CHECKING

import numpy as np

from corefer.linking.evidence import Linked
from corefer.linking.explain import decision, quoted
from corefer.linking.splits import split_antecedents
from corefer.mentions.table import CLASSES, GENDERS, KINDS, NUMBERS, SINGULAR
from corefer.result import Cluster, Mention, Result, SplitAntecedent
from corefer.rewriting.grammar import usage
from corefer.rewriting.names import Namer

if TYPE_CHECKING:
    from corefer.resolver import Request


def describe(linked: Linked, request: "Request") -> Result:
    m, evidence = linked.mentions, linked.evidence
    document, supports = m.document, linked.supports()
    confidences = np.ones(len(m))
    confidences[supports >= 0] = linked.probabilities(supports[supports >= 0])

    def speaker(index: int) -> str:
        if not m.quote[index]:
            return document.speakers[m.head[index]] if document.speakers else ""
        return m.text[m.speaker_mention[index]] if m.speaker_mention[index] >= 0 else ""

    def mention(index: int) -> Mention:
        first, last, pair = int(m.start[index]), int(m.end[index]), int(supports[index])
        start, end = document.offsets[first][0], document.offsets[last - 1][1]
        reason = ""
        if pair >= 0:
            other = int(evidence.i[pair] + evidence.j[pair]) - index
            reason = f"Linked to {quoted(m, other)} {decision(linked, pair)}."
        return Mention(
            start,
            end,
            document.text[start:end],
            round(float(confidences[index]), 4),
            document.offsets[m.head[index]],
            (first, last),
            KINDS[m.kind[index]],
            NUMBERS[m.number[index]],
            GENDERS[m.gender[index]],
            int(m.person[index]),
            CLASSES[m.semantic_class[index]],
            speaker(index),
            reason,
            usage(m, index),
        )

    chains = linked.partition.clusters()
    lone = np.flatnonzero((supports < 0) & (m.person == 1) & (m.number == SINGULAR) & (m.speaker > 0))
    groups = chains + [[index] for index in lone.tolist()]
    namer, clusters = Namer(m, groups), []
    for number, group in enumerate(groups):
        name, mentions = namer.name(number), tuple(map(mention, group))
        clusters.append(Cluster(name.text, mentions, mentions[group.index(name.mention)], name.usable))
    splits = tuple(
        SplitAntecedent(mention(anaphor), tuple(map(mention, parts)))
        for anaphor, parts in split_antecedents(m, linked.partition.chain)
    )
    return Result(document.text, tuple(clusters[: len(chains)]), splits, tuple(clusters[len(chains) :]), request)
