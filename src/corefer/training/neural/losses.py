"""One training document, read a window at a time, and the losses of each window."""

from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefer.analysis.neural.description import MEMBER
from corefer.analysis.neural.frozen import Encoded, targets_of
from corefer.analysis.neural.spans import best_spans, offset_classes, proposed_heads
from corefer.analysis.neural.windows import Window, breaks
from corefer.core.document import Ints
from corefer.linking.candidates import candidate_pairs
from corefer.linking.cues import cue_rows
from corefer.linking.splits import may_be_group
from corefer.mentions.surface import document_order, read_surface
from corefer.training.neural.examples import MAIN_SCHEME, NO_ANTECEDENT
from corefer.training.neural.pretrained import Trainable
from corefer.training.neural.views import View

IGNORED = -100
_IMPOSSIBLE = -1e4
_MASKED_SHARE = 0.04
_CANDIDATES_PER_WORD = 0.6
_STRESS = 3.0  # added to the weight of an anaphor that the corpus asks about
_SOFT_SHARE = 0.6  # of the ranking loss, where a teacher gave its probabilities
_WEIGHTS = {
    "sentence": 1.0, "tag": 0.4, "arc": 0.5, "relation": 0.3, "anchor": 1.0, "start": 1.0, "end": 1.0,
    "entity": 0.6, "linked": 0.7, "rank": 2.0, "pair": 0.2, "member": 0.6,
}  # fmt: skip
_SCHEME_WEIGHTS = {MAIN_SCHEME: 1.0, "gum": 0.4, "gap": 3.0}
_OTHER_SCHEME_WEIGHT = 0.7
_FEW_PAIRS_WEIGHT = 5  # for a corpus that asks about one pronoun and two candidates


def tag_label(tag: str, fine_tag: str) -> str:
    return f"{tag} {fine_tag}"


def weighted(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()


def _binary(logits: Tensor, targets: Tensor, weights: Tensor | None = None) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, targets.float(), weights, reduction="sum")


class _Pairs(NamedTuple):
    """A window's pairs, by their head words and sorted by anaphor."""

    antecedent: Ints
    anaphor: Ints
    row: Ints  # the anaphor's number, from 0
    hidden: Tensor

    def together(self, entities: Mapping[int, int]) -> np.ndarray:
        entity = -1 - np.arange(max(self.antecedent.max(), self.anaphor.max(), *entities) + 1)
        entity[list(entities)] = list(entities.values())
        return entity[self.antecedent] == entity[self.anaphor]


class Reading:
    """Mentions of earlier windows stay antecedents, as vectors through which no gradient flows."""

    def __init__(self, view: View, model: Trainable, windows: list[Window], noise: np.random.Generator) -> None:
        self.view, self.model, self.windows, self.noise = view, model, windows[::-1], noise
        self.example, self.document = view.example, view.document
        self.device = model.network.pairs.scheme_bias.device
        self.given_breaks = breaks(view.shown) > 0
        self.spans = np.zeros((0, 3), np.int64)
        self.vectors = torch.zeros(0, model.network.sizes.vector, device=self.device)

    def _tensor(self, values: object) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=self.device)

    def step(self) -> tuple[dict[str, Tensor], int]:
        """The next window's losses, each summed over its words, and the number of those."""
        window, encoded = self.windows.pop(), None
        inputs = {name: self._tensor(value) for name, value in window.inputs.items()}
        inputs["offsets"] = self._tensor(offset_classes(window.end - window.start))
        if self.model.encoder:
            encoded = self.model.encoder(window, targets_of(self.view.shown, self.view.language, window))
            inputs["states"] = self._tensor(encoded.states).float()
        elif self.model.network.training:
            masked = self._tensor(self.noise.random(len(inputs["pieces"])) < _MASKED_SHARE) & (inputs["shapes"] > 0)
            inputs["pieces"] = inputs["pieces"].masked_fill(masked, self.model.windower.mask)
        out = self.model.network(inputs)
        losses = self._syntax(out, window)
        if self.example.complete or self.example.singletons:
            losses |= self._mentions(out, window)
        if self.example.types:
            types = [self.example.types.get(word, "") for word in range(window.start, window.end)]
            losses["entity"] = self._labelled(out, "entity", types)
        if self.example.entities and (pairs := self._pairs(out, window, encoded)):
            losses |= self._links(pairs) | self._members(pairs)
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
        if self.view.raw and self.example.true_sentences:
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
        spans = [example.spans.get(word, (IGNORED, IGNORED)) for word in words]
        judged = marked | example.singletons
        losses = {
            "anchor": _binary(out["anchor"][judged], marked[judged]),
            "start": self._choice(out["start"], [start - window.start for start, _ in spans]),
            "end": self._choice(out["end"], [end - 1 - window.start for _, end in spans]),
        }
        if example.complete:
            losses["linked"] = _binary(out["linked"], self._tensor(self._is_linked(words)))
        return losses

    def _is_linked(self, words: range) -> list[bool]:
        marked = next(iter(self.example.entities.values()))
        return [word in marked for word in words]

    def _candidates(self, out: dict[str, Tensor], window: Window) -> Ints:
        """Start, end and head of the window's mentions: the marked ones, and those that the network proposes."""
        words, spans = range(window.start, window.end), self.example.spans
        if not self.example.complete:
            marked = compress(words, self._is_linked(words))
            return np.array([(*spans[word], word) for word in marked], np.int64).reshape(-1, 3)
        scores = {name: out[name].detach().cpu().numpy() for name in ("anchor", "linked", "start", "end", "tag")}
        tags = np.array([label.split()[0] for label in self.model.labels["tag"]])[scores["tag"].argmax(1)]
        chosen = proposed_heads(scores, tags == "PROPN", tags == "PRON", self.model.least_linked)
        chosen &= scores["anchor"] >= np.quantile(scores["anchor"], 1 - _CANDIDATES_PER_WORD)  # an untrained network's
        heads = np.flatnonzero(chosen | self._is_linked(words))
        start, end = best_spans(scores["start"], scores["end"], heads, self.document.sentence_of[words])
        return np.column_stack([start, end, heads]) + window.start

    def _pairs(self, out: dict[str, Tensor], window: Window, encoded: Encoded | None) -> _Pairs | None:
        new = self._candidates(out, window)
        new = new[document_order(new[:, 0], new[:, 1])]
        known = len(self.spans)
        self.spans = np.concatenate([self.spans, new])
        vectors = torch.cat([self.vectors, out["vector"][self._tensor(new[:, 2] - window.start)]])
        self.vectors = vectors.detach()
        start, end, head = self.spans.T
        surface = read_surface(self.document, self.view.language, start, end, head)
        i, j = next(candidate_pairs(surface, known), (head[:0], head[:0]))
        if self.example.anaphors is not None and not self.example.complete:
            asked = np.isin(head, list(self.example.anaphors))
            involved = asked[i] | asked[j]
            i, j = i[involved], j[involved]
        if not len(i):
            return None
        cues = self._tensor(cue_rows(surface, i, j, self.model.cues))
        weights, places = None, head - window.start
        if encoded:
            weights = self._tensor(encoded.attention(places).between(places[i], places[j]))
        used, local = np.unique(np.concatenate([i, j]), return_inverse=True)
        sides = map(self._tensor, np.split(local, 2))
        hidden = self.model.network.pairs(vectors.index_select(0, self._tensor(used)), *sides, cues, weights)
        return _Pairs(head[i], head[j], np.unique(j, return_inverse=True)[1], hidden)

    def _links(self, pairs: _Pairs) -> dict[str, Tensor]:
        example = self.example
        firsts = np.flatnonzero(np.diff(pairs.row, prepend=-1))
        column = np.arange(len(pairs.row)) - firsts[pairs.row] + 1
        cells = (self._tensor(pairs.row), self._tensor(column))
        # One row for each anaphor; its first column is the choice of no antecedent, with the score 0.
        blank = torch.full((len(firsts), int(column.max()) + 1), _IMPOSSIBLE, device=self.device)
        blank[:, 0] = 0
        asked = np.isin(pairs.anaphor[firsts], list(example.anaphors or ()))
        weight = self._tensor(1 + _STRESS * asked if example.complete or not example.anaphors else asked).float()
        pair_weight = weight[cells[0]] if example.complete else None
        rank = pair = torch.zeros((), device=self.device)
        for scheme, entities in example.entities.items():
            together = self._tensor(pairs.together(entities))
            scores = self.model.network.pairs.scores(pairs.hidden, scheme)
            table = blank.index_put(cells, scores[:, 0]).log_softmax(1)
            right = torch.zeros_like(blank, dtype=torch.bool).index_put(cells, together)
            right[:, 0] = ~right.any(1)
            losses = -table.masked_fill(~right, _IMPOSSIBLE).logsumexp(1)
            if example.choices and scheme == MAIN_SCHEME:
                taught = _SOFT_SHARE * self._taught(pairs, firsts, column)
                losses = (1 - taught.sum(1)) * losses - (taught * table).sum(1)
            scheme_weight = _SCHEME_WEIGHTS.get(scheme, _OTHER_SCHEME_WEIGHT)
            few_pairs = _FEW_PAIRS_WEIGHT if scheme == "gap" else 1
            rank = rank + scheme_weight * (losses * weight).sum()
            pair = pair + scheme_weight * few_pairs * _binary(scores[:, 1], together, pair_weight)
        return {"rank": rank, "pair": pair}

    def _taught(self, pairs: _Pairs, firsts: Ints, column: Ints) -> Tensor:
        """The teacher's probability of each choice. A row lacks the share of those that are no candidates here."""
        choices = [self.example.choices.get(word, {}) for word in pairs.anaphor[firsts].tolist()]
        table = np.zeros((len(firsts), int(column.max()) + 1), np.float32)
        table[:, 0] = [choice.get(NO_ANTECEDENT, 0) for choice in choices]
        ends = [*firsts[1:].tolist(), len(column)]
        for row, (choice, first, end) in enumerate(zip(choices, firsts.tolist(), ends, strict=True)):
            if len(choice) > 1:
                table[row, 1 : end - first + 1] = [choice.get(word, 0) for word in pairs.antecedent[first:end].tolist()]
        return self._tensor(table)

    def _members(self, pairs: _Pairs) -> dict[str, Tensor]:
        """Whether each antecedent is one of the several whom a plural pronoun stands for."""
        members, head = self.example.members, self.model.network.pairs
        if members is None or MEMBER not in head.schemes:
            return {}
        lower, pronouns = self.document.lower, self.view.language.pronouns
        groups = [word for word in set(pairs.anaphor.tolist()) if may_be_group(pronouns.get(lower[word]))]
        asked = np.flatnonzero(np.isin(pairs.anaphor, groups))
        entities = list(self.example.entities.values())[-1]
        words = zip(pairs.antecedent[asked].tolist(), pairs.anaphor[asked].tolist(), strict=True)
        belongs = [entities.get(one) in members.get(entities.get(group, -1), ()) for one, group in words]
        return {"member": _binary(head.scores(pairs.hidden[asked], MEMBER)[:, 1], self._tensor(belongs))}
