"""Dependency trees from the network's scores for each word's parent."""

import numpy as np

from corefer.core.document import Floats, Ints


def best_trees(scores: Floats, sentence: Ints) -> Ints:
    """A parent for each word, -1 for the one root of each sentence. `scores[w, w]` is w's score as the root.

    Each word takes its best parent. A cycle is then opened at the arc that costs least to move.
    """
    count = len(sentence)
    scores = np.where(sentence[:, None] == sentence[None, :], scores, -np.inf)
    scores = scores - scores.max(1, keepdims=True)
    as_root = scores.diagonal() - np.log(np.exp(scores).sum(1))
    order = np.lexsort((-as_root, sentence))
    roots = order[np.unique(sentence[order], return_index=True)[1]]
    np.fill_diagonal(scores, -np.inf)
    parents = scores.argmax(1)
    parents[roots] = roots
    while True:
        top = parents
        for _ in range(count.bit_length()):
            top = top[top]
        rooted = parents[top] == top
        if rooted.all():
            break
        on_cycle = np.unique(top[~rooted])
        options = np.where(rooted, scores[on_cycle], -np.inf)
        word, parent = np.unravel_index(options.argmax(), options.shape)
        parents[on_cycle[word]] = parent
    parents[roots] = -1
    return parents
