"""The *it* of technical writing joins the heading or the code that it can only stand for."""

from collections.abc import Iterator

import numpy as np

from corefer.core.document import Document, Span
from corefer.linking.definitions import decided, never
from corefer.linking.evidence import Evidence
from corefer.linking.sieves import Sieve
from corefer.mentions.attributes import SemanticClass
from corefer.mentions.table import Mentions
from corefer.text.topics import Topics, is_neuter

_TOPIC = Sieve("Topic", "positive", never, "The heading or the code before it is what the passage describes.")
_CLAUSES = ("csubj", "csubj:pass", "ccomp", "xcomp", "expl")  # the real subject, in *it is easy to say that*
_NO_TOPICS = (SemanticClass.PLACE, SemanticClass.EVENT)


def with_topics(evidence: Evidence, m: Mentions, topics: Topics) -> Evidence:
    if not (topics.headings or topics.code):
        return evidence
    rows = {span: row for row, span in enumerate(zip(m.start.tolist(), m.end.tolist(), strict=True))}
    pairs = ((rows.get(topic), rows.get((word, word + 1))) for topic, word in _references(m, topics, rows))
    links = {(topic, pronoun) for topic, pronoun in pairs if topic is not None and pronoun is not None}
    return decided(evidence, sorted(links), _TOPIC)


def _references(m: Mentions, topics: Topics, rows: dict[Span, int]) -> Iterator[tuple[Span, int]]:
    """Each topic, with the word of a pronoun that stands for it."""
    for heading in topics.headings:
        pronoun = heading[1]
        if heading in rows and _is_real_subject(m, pronoun) and _describes_heading(m, rows[heading], pronoun):
            yield heading, pronoun
            yield from ((heading, word) for word in _after_definition(m, pronoun))
    for code in topics.code:
        yield from ((code, word) for word in _after_definition(m, code[0]))


def _describes_heading(m: Mentions, heading: int, pronoun: int) -> bool:
    """Under *Performance*, *it* is still the product. So only code, a title or a proper name will do."""
    document = m.document
    if m.head[heading] in document.code:
        return True
    if m.semantic_class[heading] == SemanticClass.TIME:
        return False
    is_title = m.characters[heading][1] <= document.outline.headings[0].end
    if _is_defined(m, pronoun):
        return is_title or bool(m.is_name[heading])
    verb = document.heads[pronoun]
    does_something = document.fine_tags[verb] == "VBZ" and bool(document.dependents(verb, "obj"))
    return is_title and does_something and bool(m.is_name[heading]) and m.semantic_class[heading] not in _NO_TOPICS


def _after_definition(m: Mentions, subject: int) -> Iterator[int]:
    """After *X is a queue*, an *it* that opens the next sentence is X, whichever of the two it takes up."""
    document = m.document
    _, following = document.sentences[document.sentence_of[subject]]
    if _is_defined(m, subject) and is_neuter(document, m.language, following) and _is_real_subject(m, following):
        yield following


def _is_defined(m: Mentions, subject: int) -> bool:
    """Whether the word is the X of *X is a queue*."""
    document, lists = m.document, m.language.words
    predicate = document.heads[subject]
    copula, article = [*document.lower[subject + 1 : subject + 3], "", ""][:2]
    if copula not in lists.defining_copulas or article not in lists.indefinite | lists.definite:
        return False
    is_time = np.any(m.semantic_class[m.root == predicate] == SemanticClass.TIME)
    return not is_time and not _has_clause(document, predicate)


def _is_real_subject(m: Mentions, pronoun: int) -> bool:
    document = m.document
    if document.relations[pronoun] == "nmod:poss":
        return True
    predicate = document.heads[pronoun]
    anticipates = document.dependents(predicate, "cop", "aux:pass") and _has_clause(document, predicate)
    return document.relations[pronoun].startswith("nsubj") and not anticipates


def _has_clause(document: Document, predicate: int) -> bool:
    return bool(document.dependents(predicate, *_CLAUSES))
