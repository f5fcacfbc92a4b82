"""Builds the model `hi`: a tagger trained on UD Hindi PUD, and salience weights that are set, not learned."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from corefer.analysis.hindi.tagger import (
    BUCKETS,
    TAGS,
    Tagger,
    certain_function,
    function_features,
    hashed,
    word_features,
)
from corefer.core.document import Document
from corefer.errors import require
from corefer.formats.files import replacing_folder
from corefer.languages.hi.paradigm import forms
from corefer.languages.hi.script import normal
from corefer.languages.language import FOLDER, parse_language
from corefer.linking.classifiers.stored import Linear
from corefer.linking.features.binarise import Binariser
from corefer.linking.features.registry import combined, value_code
from corefer.model import Settings, write_model

SIEVES = (
    "Span", "HindiNumber", "HindiHonorific", "HindiGender", "HindiCase", "SpeakerAliasProFalse", "Pronouns",
    "SpeakerAliasPro", "SameNE", "ProNonpro", "DistantPro",
)  # fmt: skip
_P, _NAME, _NOUN = "pronoun", "name", "nominal"
_BIAS = -4.0
# No Hindi coreference corpus can be had, so these follow centering: recent, subject and human come first.
# Two nouns with different heads keep the bias, and so are unlinked before any pronoun can join them.
_SALIENCE: dict[tuple[str, ...], dict[tuple[object, ...], float]] = {
    ("anaphor_kind", "soon_dist"): {(_P, distance): 4.8 - 0.7 * distance for distance in range(6)},
    ("anaphor_kind", "antecedent_relation"): {
        (_P, "nsubj:erg"): 1.3,
        (_P, "nsubj"): 1.0,
        (_P, "obj"): 0.2,
        (_P, "obl"): -0.3,
    },
    ("anaphor_kind", "mention_distance"): {(_P, bucket): -0.06 * bucket for bucket in range(12)},
    ("anaphor_relation", "antecedent_relation"): {("nsubj:erg", "nsubj:erg"): 0.6, ("nsubj", "nsubj"): 0.2},
    ("anaphor_kind", "anaphor_proximal", "antecedent_class"): {
        (_P, "False", "person"): 1.0,
        (_P, "False", "organization"): 0.4,
        (_P, "True", "person"): -1.5,
    },
    ("anaphor_kind", "anaphor_number", "antecedent_number"): {(_P, "plural", "plural"): 0.6},
    ("anaphor_kind", "antecedent_kind", "same_number", "same_proximal"): {
        (_P, _P, 1, 1): 0.3,
        (_P, _P, 0, 1): -2.0,
        (_P, _P, 1, 0): -1.5,
        (_P, _P, 0, 0): -3.0,
    },
    ("anaphor_kind", "same_person"): {(_P, 0): -6.0},
    ("anaphor_kind", "same_head", "anaphor_determiner"): {
        **{(_NAME, 1, determiner): 6.0 for determiner in ("bare", "demonstrative")},
        (_NOUN, 1, "demonstrative"): 6.0,
        (_NOUN, 1, "bare"): 3.6,
    },
    ("anaphor_kind", "same_head", "anaphor_class"): {(_NOUN, 1, "person"): 1.0, (_NOUN, 1, "organization"): 1.0},
    ("anaphor_kind", "anaphor_determiner", "same_head", "soon_semclass"): {(_NOUN, "demonstrative", 0, 1): 3.5},
    ("head_inclusion", "anaphor_class"): {(1, "person"): 5.0},
}


def salience() -> Linear:
    keys, weights, sizes = [], [], [0]
    for table in _SALIENCE.values():
        coded = {
            int(combined([np.array([value_code(value)]) for value in values])[0]): weight
            for values, weight in table.items()
        }
        keys += sorted(coded)
        weights += [coded[key] for key in sorted(coded)]
        sizes.append(len(coded))
    return Linear(
        Binariser(list(_SALIENCE), np.array(keys), np.cumsum(sizes)), np.array([*weights, 0], np.float32), _BIAS
    )


def language_source() -> str:
    def listed(words: Sequence[str]) -> str:
        return json.dumps(" ".join(words), ensure_ascii=False)

    personal = {word: form for word, form in forms().items() if form.kind != "adjectival" and form.marker != "लिए"}
    source = normal((FOLDER / "hi/lexicon.toml").read_text(encoding="utf-8")).split("\n", 1)[1]
    source += f"proximal = {listed([word for word, form in forms().items() if form.proximal])}\n"
    for number in ("singular", "plural", ""):
        own = [word for word, form in personal.items() if form.number == number]
        source += f'\n[[pronouns]]\nperson = 3\nnumber = "{number}"\nplain = {listed(own)}\n'
    markers = "".join(f'"{word}" = "{form.marker}"\n' for word, form in personal.items() if form.marker)
    return f"{source}\n[tables.fused_markers]\n{markers}"


def _fit(rows: Sequence[Sequence[str]], labels: Sequence[object], c: float) -> np.ndarray:
    columns = hashed(rows)
    matrix = csr_matrix(
        (np.ones(columns.size), columns.ravel(), np.arange(0, columns.size + 1, columns.shape[1])), (len(rows), BUCKETS)
    )
    return (
        require("sklearn.linear_model", "train")
        .LogisticRegression(C=c, fit_intercept=False, max_iter=200)
        .fit(matrix, labels)
        .coef_.T
    )


def train_tagger(treebank: Sequence[Document]) -> Tagger:
    words = [normal(word) for document in treebank for word in document.words]
    tags = [tag for document in treebank for tag in document.tags]
    known = [index for index, tag in enumerate(tags) if tag in TAGS]
    doubtful = [index for index, word in enumerate(words) if word in forms() and certain_function(words, index) is None]
    return Tagger(
        _fit([word_features(words, index) for index in known], [TAGS.index(tags[index]) for index in known], 3.0),
        _fit(
            [function_features(words, tags, index) for index in doubtful],
            [tags[index] == "DET" for index in doubtful],
            1.0,
        )[:, 0],
    )


def build(treebank: Sequence[Document], output: Path) -> None:
    settings = Settings(analyser="hindi", sieves=SIEVES, thr1=5, classifier="linear", calibration=(0.5, -0.5, 1.5))
    with replacing_folder(output) as folder:
        train_tagger(treebank).save(folder)
        salience().save(folder)
        write_model(folder, settings, parse_language(language_source(), "the Hindi lexicon"))
