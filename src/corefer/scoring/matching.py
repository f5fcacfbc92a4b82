"""Which response mention stands for which key mention, as corefud-scorer 1.2 decides it."""

from collections.abc import Callable, Sequence

import numpy as np

from corefer.core.document import Document, Marked
from corefer.text.anchors import syntactic_head

MATCHES = ("exact", "partial", "head")
_RELATION_WEIGHT = 10


def _head(mention: Marked, document: Document) -> float:
    """A corpus that marks no heads may still have trees to find them in."""
    if mention.head is not None:
        return mention.head
    if document.heads and not mention.nodes:
        return syntactic_head(document, mention.start, mention.end)
    return mention.positions[0]


def _f1(a: set[str], b: set[str]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 0


def _zero_similarity(a: tuple[int, str], b: tuple[int, str]) -> float:
    if a[0] != b[0]:
        return 0
    arcs = [set(zero[1].split("|")) - {"_"} for zero in (a, b)]
    parents = [{arc.split(":")[0] for arc in side} for side in arcs]
    return _RELATION_WEIGHT * _f1(*arcs) + _f1(*parents)


def _assign(weights: dict[tuple[int, int], float]) -> dict[int, int]:
    """Response -> key, one to one, with the greatest total weight."""
    weights = {pair: weight for pair, weight in weights.items() if weight > 0}
    if not weights:
        return {}
    from scipy.optimize import linear_sum_assignment

    (keys, rows), (responses, columns) = (np.unique(side, return_inverse=True) for side in zip(*weights, strict=True))
    table = np.zeros((len(keys), len(responses)))
    table[rows, columns] = list(weights.values())
    chosen = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return {int(responses[column]): int(keys[row]) for row, column in chosen if table[row, column] > 0}


def align(
    key: Document, keys: Sequence[Marked], response: Document, responses: Sequence[Marked], match: str
) -> dict[int, int]:
    """Indexes into `responses` -> indexes into `keys`: zeros first, then equal mentions, then the best of the rest."""
    exact = match == "exact"
    head_of: Callable[[Marked, Document], float] = (lambda mention, _: mention.head or -1) if exact else _head
    key_heads = [head_of(mention, key) for mention in keys]
    response_heads = [head_of(mention, response if response.heads else key) for mention in responses]
    key_zeros = {k: key.zeros[head] for k, head in enumerate(key_heads) if head in key.zeros}
    response_zeros = {r: response.zeros[head] for r, head in enumerate(response_heads) if head in response.zeros}
    aligned = _assign({(k, r): _zero_similarity(a, b) for k, a in key_zeros.items() for r, b in response_zeros.items()})
    taken = set(aligned.values())
    free = {mention.identity: k for k, mention in enumerate(keys) if k not in taken}
    for r, mention in enumerate(responses):
        k = free.get(mention.identity, -1)
        if k >= 0 and r not in aligned and (match != "head" or key_heads[k] == response_heads[r]):
            aligned[r] = free.pop(mention.identity)
    if exact:
        return aligned
    by_head: dict[float, list[int]] = {}
    for k in free.values():
        by_head.setdefault(key_heads[k], []).append(k)
    weights = {}
    for r, mention in enumerate(responses):
        if r not in aligned:
            words = set(mention.positions)
            for k in (k for head in ([response_heads[r]] if match == "head" else words) for k in by_head.get(head, ())):
                shared = len(words.intersection(keys[k].positions))
                if match == "head" or shared == len(words):
                    weights[k, r] = shared / len(keys[k].positions)
    return aligned | _assign(weights)
