"""One training document, read a window at a time, and the losses of each window."""

import random
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefer.analysis.neural.spans import best_spans
from corefer.analysis.neural.windows import WINDOW_PIECES, Window, Windower, breaks
from corefer.core.document import Ints
from corefer.languages.language import Language
from corefer.linking.candidates import candidate_pairs
from corefer.linking.cues import cue_rows
from corefer.mentions.surface import document_order, read_surface
from corefer.training.neural.examples import Example
from corefer.training.neural.pretrained import Trainable

IGNORED = -100
_IMPOSSIBLE = -1e4
_MASKED_SHARE = 0.04
_CANDIDATE_LOGIT = -1.0
_CANDIDATES_PER_WORD = 0.4
_STRESS = 3.0  # added to the weight of an anaphor that the corpus asks about
_WEIGHTS = {
    "sentence": 1.0, "tag": 0.4, "arc": 0.5, "relation": 0.3, "anchor": 1.0, "start": 1.0, "end": 1.0,
    "entity": 0.6, "linked": 0.7, "rank": 2.0, "pair": 0.2,
}  # fmt: skip
_SCHEME_WEIGHTS = {"ontonotes": 1.0, "gum": 0.4, "litbank": 0.8, "tne": 0.6, "gap": 3.0}


def tag_label(tag: str, fine_tag: str) -> str:
    return f"{tag} {fine_tag}"


def weighted(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()


def _binary(logits: Tensor, targets: Tensor, weights: Tensor | None = None) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, targets.float(), weights, reduction="sum")


class Reading:
    """Mentions of earlier windows stay antecedents, as vectors through which no gradient flows."""

    def __init__(self, example: Example, model: Trainable, windower: Windower, language: Language, rng: random.Random):
        self.model, self.language, self.mask = model, language, windower.mask
        self.device = model.network.pairs.scheme_bias.device
        document = example.document
        # Half of the readings see what raw text offers: paragraphs, but no sentences, and seldom speakers.
        self.raw = rng.random() < (0.5 if example.true_sentences else 0.8)
        if self.raw and rng.random() < 0.6:
            document = replace(document, speakers=())
        if not self.raw or rng.random() < 0.15:
            document = replace(document, paragraph_starts=())
        self.example, self.document = example, document
        shown = replace(document, sentence_starts=()) if self.raw else document
        self.given_breaks = breaks(shown) > 0
        self.windows = list(windower(shown, rng.choice([WINDOW_PIECES, rng.randint(200, WINDOW_PIECES)])))[::-1]
        self.spans = np.zeros((0, 3), np.int64)
        self.vectors = torch.zeros(0, model.network.sizes.mention, device=self.device)

    def _tensor(self, values: object) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=self.device)

    def step(self, bfloat16: bool = False) -> tuple[dict[str, Tensor], int]:
        """The next window's losses, each summed over its words, and the number of those."""
        window = self.windows.pop()
        inputs = {name: self._tensor(value) for name, value in window.inputs.items()}
        if self.model.network.training:
            masked = (torch.rand(len(inputs["pieces"]), device=self.device) < _MASKED_SHARE) & (inputs["shapes"] > 0)
            inputs["pieces"] = inputs["pieces"].masked_fill(masked, self.mask)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=bfloat16):
            out = {name: value.float() for name, value in self.model.network(**inputs).items()}
        losses = self._syntax(out, window)
        if self.example.complete:
            losses |= self._mentions(out, window)
        if self.example.entities:
            losses |= self._links(out, window)
        return losses, window.end - window.start

    def _choice(self, scores: Tensor, targets: list[int]) -> Tensor:
        known = [target if 0 <= target < scores.shape[1] else IGNORED for target in targets]
        return functional.cross_entropy(scores, self._tensor(known), reduction="sum", ignore_index=IGNORED)

    def _labelled(self, out: dict[str, Tensor], head: str, labels: list[str]) -> Tensor:
        index = {label: number for number, label in enumerate(self.model.labels[head])}
        return self._choice(out[head], [index.get(label, IGNORED) for label in labels])

    def _syntax(self, out: dict[str, Tensor], window: Window) -> dict[str, Tensor]:
        document, words = self.document, range(window.start, window.end)
        losses = {}
        if self.raw and self.example.true_sentences:
            unknown = self._tensor(~self.given_breaks[words])
            opens = self._tensor(np.isin(words, document.sentence_starts))
            losses["sentence"] = _binary(out["sentence"][unknown], opens[unknown])
        if document.tags and document.fine_tags:
            tags = [tag_label(document.tags[word], document.fine_tags[word]) for word in words]
            losses["tag"] = self._labelled(out, "tag", tags)
        if document.heads:
            parents = [word if document.heads[word] < 0 else document.heads[word] for word in words]
            losses["arc"] = self._choice(out["arc"], [parent - window.start for parent in parents])
            losses["relation"] = self._labelled(out, "relation", [document.relations[word] for word in words])
        return losses

    def _mentions(self, out: dict[str, Tensor], window: Window) -> dict[str, Tensor]:
        example, words = self.example, range(window.start, window.end)
        marked = self._tensor([word in example.spans for word in words])
        linked = self._tensor([word in example.entities["ontonotes"] for word in words])
        spans = [example.spans.get(word, (IGNORED, IGNORED)) for word in words]
        judged = marked | example.singletons
        return {
            "anchor": _binary(out["anchor"][judged], marked[judged]),
            "linked": _binary(out["linked"], linked),
            "start": self._choice(out["start"], [start - window.start for start, _ in spans]),
            "end": self._choice(out["end"], [end - 1 - window.start for _, end in spans]),
            "entity": self._labelled(out, "entity", [example.types.get(word, "") for word in words]),
        }

    def _candidates(self, out: dict[str, Tensor], window: Window) -> Ints:
        """Start, end and head of the window's mentions: the marked ones, and those that the network proposes."""
        words, spans = range(window.start, window.end), self.example.spans
        if not self.example.complete:
            return np.array([(*spans[word], word) for word in words if word in spans], np.int64).reshape(-1, 3)
        scores = out["anchor"].detach().cpu().numpy()
        chosen = scores > max(_CANDIDATE_LOGIT, float(np.quantile(scores, 1 - _CANDIDATES_PER_WORD)))
        heads = np.flatnonzero(chosen | [word in self.example.entities["ontonotes"] for word in words])
        edges = (out[name].detach().cpu().numpy() for name in ("start", "end"))
        start, end = best_spans(next(edges), next(edges), heads, self.document.sentence_of[words])
        return np.column_stack([start, end, heads]) + window.start

    def _links(self, out: dict[str, Tensor], window: Window) -> dict[str, Tensor]:
        new = self._candidates(out, window)
        new = new[document_order(new[:, 0], new[:, 1])]
        known = len(self.spans)
        self.spans = np.concatenate([self.spans, new])
        vectors = torch.cat([self.vectors, out["vector"][self._tensor(new[:, 2] - window.start)]])
        self.vectors = vectors.detach()
        start, end, head = self.spans.T
        surface = read_surface(self.document, self.language, start, end, head)
        blocks = list(candidate_pairs(surface, known))
        if not blocks:
            return {}
        i, j = blocks[0]
        if self.example.anaphors is not None and not self.example.complete:
            asked = np.isin(head, list(self.example.anaphors))
            i, j = i[asked[i] | asked[j]], j[asked[i] | asked[j]]
            if not len(i):
                return {}
        pairs = self.model.network.pairs
        hidden = pairs(vectors, self._tensor(i), self._tensor(j), self._tensor(cue_rows(surface, i, j)))
        anaphors, firsts, row = np.unique(j, return_index=True, return_inverse=True)
        cells = (self._tensor(row), self._tensor(np.arange(len(j)) - firsts[row] + 1))
        # One row for each anaphor; its first column is the choice of no antecedent, with the score 0.
        blank = torch.full((len(anaphors), int(cells[1].max()) + 1), _IMPOSSIBLE, device=self.device)
        blank[:, 0] = 0
        asked = np.isin(head[anaphors], list(self.example.anaphors or ()))
        weights = 1 + _STRESS * asked if self.example.complete or not self.example.anaphors else asked
        weight = self._tensor(weights).float()
        rank = pair = torch.zeros((), device=self.device)
        for scheme, entities in self.example.entities.items():
            entity = np.array([entities.get(word, -1 - word) for word in head.tolist()])
            together = self._tensor(entity[i] == entity[j])
            scores = pairs.scores(hidden, scheme)
            table = blank.index_put(cells, scores[:, 0])
            right = torch.zeros_like(blank, dtype=torch.bool).index_put(cells, together)
            right[:, 0] = ~right.any(1)
            losses = table.logsumexp(1) - table.masked_fill(~right, _IMPOSSIBLE).logsumexp(1)
            rank = rank + _SCHEME_WEIGHTS[scheme] * (losses * weight).sum()
            each = weight[cells[0]] if self.example.complete else None
            pair = pair + _SCHEME_WEIGHTS[scheme] * _binary(scores[:, 1], together, each) * (
                5 if scheme == "gap" else 1
            )
        return {"rank": rank, "pair": pair}
