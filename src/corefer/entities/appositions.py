"""Mentions that a sentence's tree shows to be one entity, though most corpora, and so the models, leave them unlinked."""

from collections.abc import Iterator

from corefer.mentions.attributes import Kind
from corefer.mentions.table import Mentions

_BEFORE_NAME = ("compound", "nmod:desc")


def appositions(m: Mentions) -> Iterator[tuple[int, int]]:
    """Pairs of a mention and the one that it describes."""
    at_root = {root: row for row, root in enumerate(m.root.tolist()) if not m.coordination[row]}
    at_start = {start: row for row, start in enumerate(m.start.tolist()) if m.is_name[row] and m.is_person[row]}
    for root, row in at_root.items():
        if m.kind[row] == Kind.NOMINAL and m.is_person[row] and m.is_singular[row] and int(m.end[row]) in at_start:
            if m.relation[row] in _BEFORE_NAME or m.governor[at_start[int(m.end[row])]] == root:
                yield row, at_start[int(m.end[row])]  # the actress Ann Lee
                continue
        other = at_root.get(_described_word(m, row))
        if other is not None and (m.semantic_class[row] == m.semantic_class[other] or _is_relative(m, row)):
            yield row, other


def _described_word(m: Mentions, row: int) -> int:
    """*Ann*, for *Ann, my aunt* and for *Ann, who sings*; else -1."""
    document, governor = m.document, int(m.governor[row])
    if m.relation[row] == "appos":
        return governor
    if _is_relative(m, row) and document.relations[governor] == "acl:relcl":
        return document.heads[governor]
    return -1


def _is_relative(m: Mentions, row: int) -> bool:
    return bool(m.end[row] - m.start[row] == 1) and m.head_word[row] in m.language.words.relativisers
