"""Words that describe a nearby entity. Most corpora, and so the models, leave them unlinked."""

from collections.abc import Iterator

import numpy as np

from corefer.core.document import Document
from corefer.linking.evidence import Linked
from corefer.mentions.attributes import Kind
from corefer.mentions.table import Mentions

_BEFORE_NAME = ("compound", "nmod:desc")


def descriptions(linked: Linked) -> Iterator[tuple[int, int]]:
    """Pairs of a mention and the one that it describes."""
    yield from _appositions(linked.mentions)
    yield from _headline_nouns(linked.mentions, set(linked.unlinked))


def is_headline(document: Document) -> bool:
    """Of its first sentence."""
    return document.tags[document.sentences[0][1] - 1] != "PUNCT"


def _headline_nouns(m: Mentions, unlinked: set[int]) -> Iterator[tuple[int, int]]:
    """A headline has no articles to show that its *coach* is the text's."""
    if not (len(m) and is_headline(m.document)):
        return
    for row in np.flatnonzero((m.sentence == 0) & (m.kind == Kind.NOMINAL) & ~m.possessive).tolist():
        alike = np.flatnonzero((m.head_form == m.head_form[row]) & (m.sentence > 0))
        if row in unlinked and len(alike):
            yield row, int(alike[0])


def _appositions(m: Mentions) -> Iterator[tuple[int, int]]:
    at_root = {root: row for row, root in enumerate(m.root.tolist()) if not m.coordination[row]}
    at_start = {start: row for row, start in enumerate(m.start.tolist()) if m.is_name[row] and m.is_person[row]}
    for root, row in at_root.items():
        name, other = at_start.get(int(m.end[row])), at_root.get(_described_word(m, row))
        is_role = m.kind[row] == Kind.NOMINAL and m.is_person[row] and m.is_singular[row] and not m.possessive[row]
        if is_role and name is not None and (m.relation[row] in _BEFORE_NAME or m.governor[name] == root):
            yield row, name  # the actress Ann Lee
        elif other is not None and (_agree(m, row, other) or _is_relative(m, row)):
            yield row, other


def _described_word(m: Mentions, row: int) -> int:
    """*Ann*, for *Ann, my aunt* and for *Ann, who sings*; else -1."""
    document, governor = m.document, int(m.governor[row])
    if m.relation[row] == "appos":
        return governor
    if _is_relative(m, row) and document.relations[governor] == "acl:relcl":
        return document.heads[governor]
    return -1


def _agree(m: Mentions, a: int, b: int) -> bool:
    return bool(m.semantic_class[a] == m.semantic_class[b] and m.is_plural[a] == m.is_plural[b])


def _is_relative(m: Mentions, row: int) -> bool:
    return bool(m.end[row] - m.start[row] == 1) and m.head_word[row] in m.language.words.relativisers
