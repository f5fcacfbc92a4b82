"""LibLinear's SVM, a decision tree and boosted trees, each turned into plain arrays."""

import warnings
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from corefer.core.document import Mask
from corefer.errors import require
from corefer.linking.classifiers.stored import Linear, Trees
from corefer.linking.features.binarise import NO_COLUMN, Binariser, Table

LEARNERS = ("svm", "tree", "boosted")


def sparse_rows(binariser: Binariser, table: Table) -> csr_matrix:
    grid = binariser.grid(table).T
    present = grid != NO_COLUMN
    starts = np.concatenate([[0], np.cumsum(present.sum(1))]).astype(np.int32)
    return csr_matrix(
        (np.ones(starts[-1], np.float32), grid[present], starts), (len(grid), max(len(binariser.keys), 1))
    )


def svm(binariser: Binariser, rows: csr_matrix, labels: Mask, c: float, seed: int) -> Linear:
    learner = require("sklearn.svm", "train").LinearSVC(C=c, dual=True, tol=0.1, max_iter=200, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Liblinear failed to converge")  # the cap on passes bounds the time
        learner.fit(rows, labels)
    return Linear(binariser, np.append(learner.coef_[0], 0).astype(np.float32), float(learner.intercept_[0]))


def entropy_tree(rows: csr_matrix, labels: Mask, seed: int, **limits: int) -> Any:
    learner = require("sklearn.tree", "train").DecisionTreeClassifier(criterion="entropy", random_state=seed, **limits)
    return learner.fit(rows, labels).tree_


def tree(binariser: Binariser, rows: csr_matrix, labels: Mask, seed: int) -> Trees:
    grown = entropy_tree(rows, labels, seed, max_depth=14, min_samples_leaf=min(20, len(labels) // 100 + 1))
    counts = grown.value[:, 0] / grown.value[:, 0].sum(1, keepdims=True) * grown.n_node_samples[:, None] + 1
    children = np.column_stack([grown.children_left, grown.children_right])
    children = np.where(children < 0, np.arange(len(children))[:, None], children)
    odds = np.log(counts[:, 1] / counts[:, 0]).astype(np.float32)
    return Trees(binariser, odds, 0.0, np.array([0]), np.maximum(grown.feature, 0), children)


def boosted(binariser: Binariser, rows: csr_matrix, labels: Mask, seed: int) -> Trees:
    lightgbm = require("lightgbm", "train")
    options = {
        "objective": "binary", "learning_rate": 0.12, "num_leaves": 48, "feature_fraction": 0.5, "lambda_l2": 5.0,
        "seed": seed, "deterministic": True, "force_row_wise": True, "verbose": -1, "num_threads": 1,
    }  # fmt: skip
    booster = lightgbm.train(options, lightgbm.Dataset(rows, labels), 120)
    values, columns, children = list[Any](), list[int](), list[list[int]]()

    def add(node: dict[str, Any]) -> int:
        number = len(values)
        values.append(node.get("leaf_value", node.get("internal_value")))
        columns.append(node.get("split_feature", 0))
        children.append([number, number])
        if "left_child" in node:
            children[number] = [add(node["left_child"]), add(node["right_child"])]
        return number

    roots = [add(item["tree_structure"]) for item in booster.dump_model()["tree_info"]]
    return Trees(binariser, np.array(values, np.float32), 0.0, np.array(roots), np.array(columns), np.array(children))
