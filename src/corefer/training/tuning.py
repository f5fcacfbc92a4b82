"""Fitting a model's thresholds on development documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corefer.core.document import Document, Floats, Ints, Marked, Mask, Span
from corefer.errors import require
from corefer.linking.decoders import Partition
from corefer.linking.evidence import Evidence, decode
from corefer.linking.settings import Settings
from corefer.mentions.table import Mentions
from corefer.scoring import metrics
from corefer.scoring.compare import Comparison, compare, distinct
from corefer.scoring.matching import Match
from corefer.text.heads import head_of

_LEAST_GAIN = 0.1  # points of F1; a smaller one is chance, and moves no boundary


@dataclass(frozen=True)
class Sample:
    """A document's key, and the mentions that a model finds in it."""

    key: Document
    mentions: Mentions
    complete: bool = True  # else the key marks only some kinds of mention
    match: Match = Match.EXACT  # by which its responses are scored

    @cached_property
    def key_spans(self) -> list[list[Span]]:
        return [[(m.start, m.end) for m in cluster] for cluster in distinct(self.key.clusters)]

    @cached_property
    def spans(self) -> list[Span]:
        return list(zip(self.mentions.start.tolist(), self.mentions.end.tolist(), strict=True))

    @cached_property
    def entity(self) -> Ints:
        """Each mention's key cluster, by span or else by head, so that a wrong edge does not teach a wrong label.

        A mention that the key lacks has a negative number of its own.
        """
        m = self.mentions
        by_span = {
            span: number for number, cluster in enumerate(self.key_spans) for span in cluster if span[0] < span[1]
        }
        found, treed = set(self.spans), self.key if self.key.heads else m.document
        by_head = {head_of(treed, m.language, *span): number for span, number in by_span.items() if span not in found}
        pairs = enumerate(zip(self.spans, m.head.tolist(), strict=True))
        return np.array([by_span.get(span, by_head.get(head, -1 - row)) for row, (span, head) in pairs], np.int64)

    def together(self, i: np.ndarray, j: np.ndarray) -> Mask:
        return self.entity[i] == self.entity[j]

    def counts(self, partition: Partition) -> np.ndarray:
        clusters = [[self.spans[k] for k in cluster] for cluster in partition.chains()]
        if self.match is Match.EXACT:  # it needs no alignment, which is slower
            return metrics.count(self.key_spans, clusters)
        response = self.key.with_clusters([[Marked(*span) for span in cluster] for cluster in clusters])
        return compare([self.key], [response], self.match).counts[0]


def measure(samples: Sequence[Sample], evidence: Iterable[Evidence], settings: Settings) -> Comparison:
    counts = [s.counts(decode(s.mentions, e, settings)) for s, e in zip(samples, evidence, strict=True)]
    return Comparison([sample.key.name for sample in samples], np.array(counts), [])


def tune_decoder(samples: Sequence[Sample], evidence: Sequence[Evidence], settings: Settings) -> Settings:
    """The boundary with the best CoNLL F1, by a coarse search and a fine one."""

    def around(centre: Settings, steps: Iterable[float]) -> Settings:
        moved = [replace(centre, boundary=round(centre.boundary + step, 2)) for step in steps]
        scores = [measure(samples, evidence, option).conll_f1 for option in moved]
        gain = max(scores) - measure(samples, evidence, centre).conll_f1
        return moved[int(np.argmax(scores))] if gain >= _LEAST_GAIN else centre

    settings = around(replace(settings, boundary=0), (-0.75, 0.75, -1.5, -2.25, -3))
    return around(settings, (-0.25, 0.25, -0.5, 0.5))


def logistic_fit(inputs: np.ndarray, labels: Mask) -> Floats:
    """One weight for each column. The penalty keeps them finite where the classes are separable."""
    # A row of zeros has no bearing on the weights. One of each class lets a tiny corpus lack a class.
    padded = np.vstack([inputs, np.zeros((2, inputs.shape[1]))])
    regression = require("sklearn.linear_model", "train").LogisticRegression(fit_intercept=False, solver="newton-cg")
    return regression.fit(padded, np.append(labels, [False, True])).coef_[0].astype(np.float32)
