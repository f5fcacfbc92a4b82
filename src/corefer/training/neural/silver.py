"""Full annotation for a partly labelled corpus: a model's, corrected wherever the corpus knows better."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefer.analysis.base import Analyser
from corefer.analysis.neural.analyser import NeuralAnalyser
from corefer.analysis.neural.description import PAIR_GRAPH
from corefer.analysis.neural.frozen import Encoder
from corefer.analysis.treebank.rules import tree_analysis
from corefer.core.document import Document, Ints, Span
from corefer.core.runtime import Runtime
from corefer.languages.language import Language
from corefer.linking.classifiers.chaining import choice_probabilities
from corefer.linking.classifiers.neural import NeuralClassifier
from corefer.linking.evidence import Evidence, Linked, decode, weigh
from corefer.linking.pairs import Pairs
from corefer.linking.settings import Settings
from corefer.mentions.attributes import Kind, SemanticClass
from corefer.mentions.table import Mentions, find_mentions
from corefer.model import locate, read_model
from corefer.training.neural.checkpoints import key_of
from corefer.training.neural.examples import MAIN_SCHEME, NO_ANTECEDENT, Example, from_corpus
from corefer.training.neural.views import View

NO_ENTITY = -1
_SURE = 40.0  # log-odds
_LEAST_CHOICE = 0.02


class Teacher(NamedTuple):
    analyser: NeuralAnalyser
    classifier: NeuralClassifier
    settings: Settings
    fingerprint: str

    @classmethod
    def load(cls, name: str | Path, encoder: Encoder | None = None) -> "Teacher":
        folder = locate(name)
        settings, language = read_model(folder)
        analyser = NeuralAnalyser(folder, language, Runtime(1), encoder)
        classifier = NeuralClassifier(folder, Runtime(1))
        return cls(analyser, classifier, settings, key_of([(folder / PAIR_GRAPH).read_bytes(), settings]))


def _known_entities(m: Mentions, example: Example) -> Ints:
    """The corpus's entity for each mention. Appositives get none, nor do the predicates of another scheme."""
    marked = dict(next(iter(example.entities.values()), {}))
    row_of = {root: row for row, root in enumerate(m.root.tolist()) if not m.coordination[row]}
    appositive = m.has_relation("appos")
    entities = np.array([marked.get(head, NO_ENTITY) for head in m.head.tolist()], np.int64)
    for row in np.flatnonzero(appositive & (entities != NO_ENTITY)):
        if (whole := row_of.get(m.governor[row])) is not None:  # OntoNotes links the whole apposition
            entities[whole] = entities[row]
    predicate = np.array([bool(m.document.dependents(root, "cop")) for root in m.root.tolist()], np.bool_)
    predicate &= MAIN_SCHEME not in example.entities
    return np.where(appositive | predicate | m.has_relation("xcomp", "compound"), NO_ENTITY, entities)


def _corrected(evidence: Evidence, m: Mentions, entities: Ints) -> Evidence:
    """The sieves still come first, and no link is forced on an indefinite, which OntoNotes leaves alone."""
    a, b = entities[evidence.i], entities[evidence.j]
    known = (a != NO_ENTITY) & (b != NO_ENTITY)
    determiners = m.language.words.definite | m.language.words.demonstrative
    determined = np.array([m.document.lower[start] in determiners for start in m.start], np.bool_)
    definite = (m.kind < Kind.NOMINAL) | determined
    cases = [known & (a != b), known & definite[evidence.j]]
    return replace(evidence, odds=evidence.odds + np.select(cases, [-_SURE, _SURE]).astype(np.float32))


def _edges_from_tree(document: Document, language: Language) -> dict[int, Span]:
    """The spans that rules read off a true tree, but for predicates and those that hold their own preposition."""
    return {
        head: (start, end)
        for start, end, head in tree_analysis(document, language).spans.tolist()
        if not document.dependents(head, "cop", "nsubj", "advmod")
        and not any(start <= mark < head for mark in document.dependents(head, "case"))
    }


def _choices(teacher: Teacher, linked: Linked, entities: Ints) -> dict[int, dict[int, float]]:
    """How the teacher spreads each anaphor over its antecedents, unless the corpus speaks for that anaphor."""
    m, evidence = linked.mentions, linked.evidence
    _, first = np.unique(entities, return_index=True)
    unspoken = (entities == NO_ENTITY) | np.isin(np.arange(len(m)), first)
    asked = unspoken[evidence.j]
    i, j = evidence.i[asked].astype(np.int64), evidence.j[asked].astype(np.int64)
    if not len(i):
        return {}
    known_apart = (entities[i] != NO_ENTITY) & (entities[j] != NO_ENTITY)  # such an anaphor is its entity's first
    shares = choice_probabilities(teacher.classifier.outputs(Pairs(m, i, j))[:, 0] - _SURE * known_apart, j)
    linked_share = np.bincount(j, shares, len(m))
    choices = {int(m.head[k]): {NO_ANTECEDENT: round(1 - float(linked_share[k]), 3)} for k in np.unique(j)}
    for pair in np.flatnonzero(shares > _LEAST_CHOICE):
        choices[int(m.head[j[pair]])][int(m.head[i[pair]])] = round(float(shares[pair]), 3)
    return choices


def _members(linked: Linked, example: Example, entities: Ints) -> dict[int, list[int]]:
    chain = linked.partition.chain
    if example.members is None:
        return {int(chain[split.anaphor]): chain[list(split.antecedents)].tolist() for split in linked.splits}
    chain_of = dict(zip(entities.tolist(), chain.tolist(), strict=True))
    return {
        chain_of[group]: [chain_of[part] for part in parts if part in chain_of]
        for group, parts in example.members.items()
        if group in chain_of
    }


def labelled_by(teacher: Teacher, view: View) -> View:
    """Every mention, in the main scheme."""
    example, own = view.example, view.example.document
    m = find_mentions(teacher.analyser(view.shown), view.language)
    entities = _known_entities(m, example)
    evidence = _corrected(weigh(m, teacher.settings, teacher.classifier), m, entities)
    linked = Linked(m, evidence, decode(m, evidence, teacher.settings), teacher.settings)
    heads, chain = m.head.tolist(), linked.partition.chain.tolist()
    spans = dict(zip(heads, zip(m.start.tolist(), m.end.tolist(), strict=True), strict=True))
    if own.heads:
        spans |= {head: span for head, span in _edges_from_tree(own, view.language).items() if head in spans}
    members = _members(linked, example, entities)
    in_groups = {*members, *(part for parts in members.values() for part in parts)}
    alone = set(linked.unlinked)
    labelled = Example(
        own if own.heads else replace(m.document, speakers=own.speakers, paragraph_starts=own.paragraph_starts),
        {MAIN_SCHEME: {heads[k]: chain[k] for k in range(len(m)) if k not in alone or chain[k] in in_groups}},
        spans,
        {head: SemanticClass(kind).label for head, kind in zip(heads, m.semantic_class, strict=True)},
        complete=True,
        singletons=True,
        anaphors=example.anaphors,
        members=members,
        choices=_choices(teacher, linked, entities),
    )
    return view._replace(example=labelled)


def parsed_by(analyser: Analyser, view: View, complete: bool = True) -> View:
    """The corpus's own entities, over the analyser's tags, trees and further candidates, where the corpus has none."""
    example, own = view.example, view.example.document
    analysis = analyser(view.shown)
    parsed = replace(analysis.document, speakers=own.speakers, paragraph_starts=own.paragraph_starts)
    if example.true_sentences:
        parsed = replace(parsed, sentence_starts=own.sentence_starts)
    marked = from_corpus(replace(parsed, clusters=example.as_key().clusters), view.language, MAIN_SCHEME, complete)
    found = {head: (start, end) for start, end, head in analysis.spans.tolist()}
    known = set(marked.spans.values())
    spans = {head: span for head, span in found.items() if span not in known} | dict(marked.spans)
    types = dict(zip(analysis.spans[:, 2].tolist(), analysis.types, strict=True))
    completed = replace(marked, spans=spans, types=types, singletons=True, true_sentences=example.true_sentences)
    return view._replace(example=completed)
