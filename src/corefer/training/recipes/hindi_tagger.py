"""Trains the tagger of the model `hi`: tags from a treebank, and names from HiNER."""

import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from corefer.analysis.hindi.tagger import NAME_TYPES, TAGS, Tagger, function_features, hashed, word_features
from corefer.core.document import Document, Ints
from corefer.errors import require
from corefer.formats.records import read_corpus
from corefer.languages.hi.demonstratives import surely_modifies
from corefer.languages.hi.paradigm import forms
from corefer.languages.hi.script import normal
from corefer.languages.language import load_language
from corefer.text.words import WordSplitter

_TAG_BUCKETS, _NAME_BUCKETS, _FUNCTION_BUCKETS = 2**16, 2**18, 2**14
_HINER_TYPES = {"PERSON": "person", "ORGANIZATION": "organization", "LOCATION": "place"}
_NEGLIGIBLE = 0.01  # a smaller weight is stored as zero, which compresses well


def read_hiner(path: Path) -> Document:
    """HiNER leaves some punctuation on its words, so they are split again."""
    splitter, words, types = WordSplitter(load_language("hi")), list[str](), list[str]()
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines if line.strip()]
    parts = {token: splitter(token).words for token in {token for token, _ in rows}}
    for token, label in rows:
        words += parts[token]
        types += [_HINER_TYPES.get(label[2:], "") if part[0].isalnum() else "" for part in parts[token]]
    return Document(words, entity_types=types)


def _matrix(features: Ints, buckets: int) -> csr_matrix:
    rows = np.arange(0, features.size + 1, features.shape[1])
    matrix = csr_matrix((np.ones(features.size), (features % buckets).ravel(), rows), (len(features), buckets))
    matrix.sum_duplicates()
    return matrix


def _fit(rows: Sequence[Sequence[str]], labels: Sequence[int], buckets: int, inverse_penalty: float) -> np.ndarray:
    """Buckets × labels. With two labels, the one column is for the second."""
    learner = require("sklearn.svm", "train").LinearSVC(
        C=inverse_penalty, fit_intercept=False, tol=0.01, random_state=0
    )
    learner.fit(_matrix(hashed(rows), buckets), labels)
    weights = np.where(np.abs(learner.coef_) < _NEGLIGIBLE, 0, learner.coef_).T
    if len(learner.classes_) == 2:
        return weights
    full = np.zeros((buckets, max(labels) + 1))
    full[:, learner.classes_] = weights
    return full


def _spellings(documents: Sequence[Document]) -> list[str]:
    return [normal(word) or word for document in documents for word in document.words]


def train_tagger(treebank: Sequence[Document], names: Document) -> Tagger:
    words, tags = _spellings(treebank), [tag for document in treebank for tag in document.tags]
    known = [index for index, tag in enumerate(tags) if tag in TAGS]
    tag_weights = _fit(
        [word_features(words, index) for index in known],
        [TAGS.index(tags[index]) for index in known],
        _TAG_BUCKETS,
        inverse_penalty=0.1,
    )
    demonstratives = [(index, forms()[word]) for index, word in enumerate(words) if word in forms()]
    doubtful = [index for index, form in demonstratives if surely_modifies(form, words, index) is None]
    function_weights = _fit(
        [function_features(words, tags, index) for index in doubtful],
        [tags[index] == "DET" for index in doubtful],
        _FUNCTION_BUCKETS,
        inverse_penalty=0.1,
    )
    words = _spellings([names])
    name_weights = _fit(
        [word_features(words, index) for index in range(len(words))],
        [NAME_TYPES.index(kind) for kind in names.entity_types],
        _NAME_BUCKETS,
        inverse_penalty=0.1,
    )
    return Tagger(tag_weights, function_weights[:, 0], name_weights)


def tagger_of(data: Path, taught: Sequence[Document] = ()) -> Tagger:
    """From the corpora of the data folder, and any documents that a teacher has tagged."""
    treebank = [*read_corpus(data / "ud-hindi-pud/pud.conllu.gz"), *taught]
    return train_tagger(treebank, read_hiner(data / "hiner/dev.conll.gz"))
