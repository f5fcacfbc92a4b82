"""Builds the model `hi`: a tagger, and a linear pair classifier that learns from a teacher's labels on plain prose."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from corefer.analysis.hindi.analyser import HindiAnalyser
from corefer.core.document import Floats, Ints, Marked, Mask
from corefer.formats.files import replacing_folder
from corefer.languages.language import load_language
from corefer.linking.classifiers.stored import Linear
from corefer.linking.decoders import connect
from corefer.linking.evidence import sieved_pairs, weigh
from corefer.linking.features.binarise import NO_COLUMN, Binariser, feature_table
from corefer.linking.settings import Settings
from corefer.linking.sieves import has_verdict, named_sieves
from corefer.mentions.table import Mentions, find_mentions
from corefer.model import write_model
from corefer.resolver import Resolver
from corefer.text.words import split_words
from corefer.training.confidence import with_confidence
from corefer.training.recipes.hindi_labels import Label, Taught, chosen_passages, labelled, projected
from corefer.training.recipes.hindi_tagger import tagger_of
from corefer.training.tuning import Sample, measure, tune_decoder

log = logging.getLogger(__name__)

_SYNTACTIC_SIEVES = ("HindiTitle", "HindiReflexive", "HindiRelative", "HindiReported")
_SIEVES = (
    "Span", "HindiNumber", "HindiHonorific", "HindiElder", "HindiPronounNumber", "HindiGender", "HindiCase",
    "HindiNamesakes", "SpeakerAliasProFalse", *_SYNTACTIC_SIEVES, "HindiReportedWe", "SpeakerAliasPro", "SameNE",
    "HindiGeneralNoun", "HindiSpeaker", "ProNonpro", "DistantPro",
)  # fmt: skip
SETTINGS = Settings(analyser="hindi", classifier="linear", decoder="allowed-link", thr1=5, sieves=_SIEVES)
# None of these features names a word, so that what stories teach holds for news too.
_FOR_EACH_KIND_OF_ANAPHOR = (
    "sentence_distance",
    "mention_distance",
    "word_distance",
    "antecedent_tag",
    "antecedent_class",
    "antecedent_relation",
    "antecedent_rank",
    "antecedent_head_before",
    "antecedent_head_count",
    "antecedent_subject antecedent_clause",
    "antecedent_subject subjects_between",
    "antecedent_subject anaphor_subject",
    "antecedent_speaks anaphor_speaks",
    "anaphor_number antecedent_number",
    "anaphor_number antecedent_animacy",
    "anaphor_subject antecedent_animacy",
    "anaphor_number antecedent_tag antecedent_animacy",
    "anaphor_number antecedent_relation",
    "anaphor_relation antecedent_relation",
    "anaphor_relation antecedent_animacy",
    "anaphor_clause antecedent_subject sentence_distance",
    "antecedent_subject anaphor_subject pronouns_between",
    "compatible compatible_between",
    "soon_gender",
    "repeats_between",
    "coarguments",
    "nesting",
    "quoted",
    "names_speaker",
    "string_match",
    "head_inclusion word_overlap",
    "same_head anaphor_determiner",
    "same_head anaphor_class",
    "same_head soon_number",
    "same_head soon_semclass anaphor_determiner",
)
TEMPLATES = [
    ("anaphor_tag",),
    ("paradigms", "one_speaker"),
    *(("anaphor_tag", *features.split()) for features in _FOR_EACH_KIND_OF_ANAPHOR),
]
_LEAST_PAIRS = 10
_PENALTY = 6.0
_STEPS = 150


class Lesson(NamedTuple):
    sample: Sample
    trust: Floats  # for each mention, the teacher's probability; 0 where there is nothing to learn


def lesson(mentions: Mentions, labels: Sequence[Label]) -> Lesson:
    """What syntax binds, and the teacher has no mention for, joins the teacher's chains."""
    chain, trust = projected(labels, mentions)
    known = np.flatnonzero(chain >= 0)
    first = {number: mention for mention, number in reversed(list(enumerate(chain.tolist())))}
    links = [(known, np.array([first[number] for number in chain[known].tolist()], np.int64))]
    for pairs, fired in sieved_pairs(mentions, replace(SETTINGS, sieves=_SYNTACTIC_SIEVES)):
        bound = (fired >= 0) & ((chain[pairs.i] < 0) | (chain[pairs.j] < 0))
        links.append((pairs.i[bound], pairs.j[bound]))
    i, j = map(np.concatenate, zip(*links, strict=True))
    partition = connect(len(mentions), i, j, np.arange(len(i)))
    _, openers = np.unique(partition.chain, return_index=True)
    # A pronoun that opens its chain nearly always shows a miss of the teacher, or of the student's mentions.
    trust[openers[mentions.is_pronoun[openers] & (mentions.person[openers] == 3)]] = 0
    spans = list(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))
    clusters = [[Marked(*spans[mention]) for mention in cluster] for cluster in partition.chains()]
    return Lesson(Sample(mentions.document.with_clusters(clusters), mentions), trust)


class _Examples(NamedTuple):
    """Pairs, sorted by anaphor."""

    table: dict[str, np.ndarray]
    together: Mask
    anaphor: Ints  # numbered through all lessons
    trust: Floats


def _examples(lessons: Sequence[Lesson]) -> _Examples:
    names = list(dict.fromkeys(name for template in TEMPLATES for name in template))
    sieves, parts, before = named_sieves(SETTINGS.sieves), [], 0
    for sample, trust in lessons:
        for built, fired in sieved_pairs(sample.mentions, SETTINGS):
            pairs = built.select(~has_verdict(fired, sieves, "negative") & (trust[built.j] > 0))
            together = sample.together(pairs.i, pairs.j)
            parts.append(_Examples(feature_table(pairs, names), together, pairs.j + before, trust[pairs.j]))
        before += len(sample.mentions)
    tables, *columns = zip(*parts, strict=True)
    table = {name: np.concatenate([part[name] for part in tables]) for name in names}
    return _Examples(table, *map(np.concatenate, columns))


def _loss(odds: np.ndarray, examples: _Examples, starts: Ints, group: Ints) -> tuple[float, np.ndarray]:
    """With its gradient. Each anaphor ranks its true antecedents, or else none at odds 0, above the other choices."""
    together, trust = examples.together, examples.trust
    weights = np.exp(np.clip(odds, -30, 30))
    has_none = ~np.logical_or.reduceat(together, starts)
    total = np.add.reduceat(weights, starts) + 1
    right = np.add.reduceat(weights * together, starts) + has_none
    gradient = weights / total[group] - weights * together / right[group]
    return trust[starts] @ np.log(total / right), trust * gradient


def fit_classifier(lessons: Sequence[Lesson]) -> Linear:
    examples = _examples(lessons)
    binariser = Binariser.fit(TEMPLATES, examples.table, _LEAST_PAIRS)
    grid = binariser.grid(examples.table).T
    rows, present = len(grid), grid != NO_COLUMN
    matrix = csr_matrix(
        (np.ones(present.sum()), grid[present], np.cumsum([0, *present.sum(1)])), (rows, len(binariser.keys))
    )
    _, starts, group = np.unique(examples.anaphor, return_index=True, return_inverse=True)

    def objective(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, bias = parameters[:-1], parameters[-1]
        loss, gradient = _loss(matrix @ weights + bias, examples, starts, group)
        penalty = _PENALTY * weights @ weights / 2
        return loss + penalty, np.append(matrix.T @ gradient + _PENALTY * weights, gradient.sum())

    start = np.zeros(matrix.shape[1] + 1)
    fitted = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    return Linear(binariser, np.append(fitted[:-1], 0).astype(np.float32), float(fitted[-1]))


def fit_settings(lessons: Sequence[Lesson]) -> tuple[Settings, float]:
    """The decoder's thresholds and the confidences, each half of the lessons weighed by a fit on the other.

    With them comes the CoNLL F1 against the teacher.
    """
    halves = lessons[::2], lessons[1::2]
    samples, evidence = [], []
    for held_out, others in (halves, halves[::-1]):
        classifier = fit_classifier(others)
        samples += [sample for sample, _ in held_out]
        evidence += [weigh(sample.mentions, SETTINGS, classifier) for sample, _ in held_out]
    settings = tune_decoder(samples, evidence, SETTINGS)
    return with_confidence(samples, evidence, settings), measure(samples, evidence, settings).conll_f1


def teach(teacher: Resolver, data: Path, work: Path, scale: float) -> list[Taught]:
    passages = [passage for found in chosen_passages(data, scale).values() for passage in found]
    return list(labelled(passages, teacher, work))


def lessons_of(taught: Sequence[Taught], analyser: HindiAnalyser) -> list[Lesson]:
    language = load_language("hi")
    analyses = (analyser(split_words(passage.document.text, language)) for passage in taught)
    return [
        lesson(find_mentions(analysis, language), passage.labels)
        for analysis, passage in zip(analyses, taught, strict=True)
    ]


def build(data: Path, teacher: Resolver, output: Path, work: Path, scale: float = 1.0) -> float:
    language, taught = load_language("hi"), teach(teacher, data, work, scale)
    with replacing_folder(output) as folder:
        tagger_of(data, [passage.document for passage in taught]).save(folder)
        lessons = lessons_of(taught, HindiAnalyser(folder, language))
        fit_classifier(lessons).save(folder)
        settings, f1 = fit_settings(lessons)
        write_model(folder, settings, language)
    return f1
