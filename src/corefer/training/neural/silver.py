"""Full annotation for a partly labelled corpus: a model's, corrected wherever the corpus knows better."""

from dataclasses import replace

import numpy as np

from corefer.analysis.treebank.rules import tree_analysis
from corefer.core.document import Document, Ints, Span
from corefer.evaluation import as_tokens
from corefer.languages.language import Language
from corefer.linking.evidence import Evidence, decode, weigh
from corefer.mentions.table import CLASSES, NOMINAL, Mentions
from corefer.resolver import Resolver, mentions_of
from corefer.training.neural.examples import NO_ENTITY, Example

_DEFINITE = ("the", "this", "that", "these", "those")
_SURE = 40.0  # log-odds


def _known_entities(m: Mentions, example: Example) -> Ints:
    """The corpus's entity for each mention. Schemes disagree on predicates and appositives, so those get none."""
    marked = dict(next(iter(example.entities.values()), {}))
    row_of = {root: row for row, root in enumerate(m.root.tolist()) if not m.coordination[row]}
    appositive = m.has_relation("appos")
    entities = np.array([marked.get(head, NO_ENTITY) for head in m.head.tolist()], np.int64)
    for row in np.flatnonzero(appositive & (entities != NO_ENTITY)):
        if (whole := row_of.get(m.governor[row])) is not None:  # OntoNotes links the whole apposition
            entities[whole] = entities[row]
    predicate = np.array([bool(m.document.dependents(root, "cop")) for root in m.root.tolist()], np.bool_)
    return np.where(appositive | predicate | m.has_relation("xcomp", "compound"), NO_ENTITY, entities)


def _corrected(evidence: Evidence, m: Mentions, entities: Ints) -> Evidence:
    """The sieves still come first, and no link is forced on an indefinite, which OntoNotes leaves alone."""
    a, b = entities[evidence.i], entities[evidence.j]
    known = (a != NO_ENTITY) & (b != NO_ENTITY)
    definite = (m.kind < NOMINAL) | np.array([m.document.lower[start] in _DEFINITE for start in m.start], np.bool_)
    choices = [known & (a != b), known & definite[evidence.j]]
    return replace(evidence, odds=evidence.odds + np.select(choices, [-_SURE, _SURE]).astype(np.float32))


def _edges_from_tree(document: Document, language: Language) -> dict[int, Span]:
    """The spans that rules read off a true tree, but for predicates and those that hold their own preposition."""
    return {
        head: (start, end)
        for start, end, head in tree_analysis(document, language).spans.tolist()
        if not document.dependents(head, "cop", "nsubj", "advmod")
        and not any(start <= mark < head for mark in document.dependents(head, "case"))
    }


def labelled_by(teacher: Resolver, example: Example) -> Example:
    own = example.document
    source = replace(as_tokens(own), paragraph_starts=own.paragraph_starts)
    if not example.true_sentences:
        source = replace(source, sentence_starts=(), text=own.text, offsets=own.offsets)
    m = mentions_of(source, teacher.analyser, teacher.settings, teacher.language)
    evidence = _corrected(weigh(m, teacher.settings, teacher.classifier), m, _known_entities(m, example))
    heads, clusters = m.head.tolist(), decode(m, evidence, teacher.settings).clusters()
    spans = dict(zip(heads, zip(m.start.tolist(), m.end.tolist(), strict=True), strict=True))
    if own.heads:
        spans |= {head: span for head, span in _edges_from_tree(own, teacher.language).items() if head in spans}
    return Example(
        own if own.heads else m.document,
        {"ontonotes": {heads[k]: number for number, cluster in enumerate(clusters) for k in cluster}},
        spans,
        {head: CLASSES[kind] for head, kind in zip(heads, m.semantic_class, strict=True)},
        complete=True,
        singletons=True,
        anaphors=example.anaphors,
    )
