"""Mention candidates by rules over a dependency tree, for corpora that bring their own."""

from collections.abc import Collection, Sequence

import numpy as np

from corefer.analysis.base import Analysis
from corefer.analysis.treebank.constituents import with_dependencies, with_universal_tags
from corefer.core.document import Document, Span
from corefer.errors import InputError
from corefer.languages.language import Language
from corefer.text.heads import head_in_tree

_PARTS_OF_A_WORD = frozenset({"flat", "fixed", "goeswith", "name"})
_OUTSIDE = frozenset(
    {"case", "cc", "mark", "cop", "aux", "nsubj", "csubj", "expl", "punct", "parataxis", "advcl", "obl"}
    | {"discourse", "vocative", "reparandum", "orphan", "dislocated", "conj"}
)
_BRACKETS = {")": "(", "]": "[", "”": "“", '"': '"', "»": "«"}


def _extents(document: Document) -> tuple[list[int], list[int]]:
    """The first and the last word under each word."""
    order = list(document.children.get(-1, ()))
    for word in order:
        order += document.children.get(word, ())
    first, last = list(range(len(document.words))), list(range(len(document.words)))
    for word in reversed(order):
        if (head := document.heads[word]) >= 0:
            first[head], last[head] = min(first[head], first[word]), max(last[head], last[word])
    return first, last


def _heads_a_mention(document: Document, language: Language, word: int) -> bool:
    tag, relation = document.tags[word], document.relations[word].split(":")[0]
    if relation in _PARTS_OF_A_WORD:
        return False
    if pronoun := language.pronouns.get(document.lower[word]):
        if pronoun.role == "possessive" or tag == "PRON":
            return pronoun.role != "demonstrative" or relation != "det"
        if pronoun.role == "demonstrative":
            return tag == "DET" and relation not in ("det", "mark")
    if relation == "compound":
        return tag == "PROPN" and document.tags[document.heads[word]] != "PROPN"
    return tag in ("NOUN", "PROPN") or (tag == "NUM" and relation not in ("nummod", "dep"))


def tree_analysis(document: Document, language: Language, given: Sequence[Span] = ()) -> Analysis:
    document = with_dependencies(with_universal_tags(document, language), language)
    if document.words and not (document.heads and document.tags):
        raise InputError(f"{document.where()}: this model reads the corpus's own tags and trees, and there are none")
    first, last = _extents(document)
    outside = _OUTSIDE | language.words.outside_mentions

    def span(word: int, excluded: Collection[str]) -> Span:
        start = end = word
        predicate = bool(document.dependents(word, "cop"))
        for child in document.children.get(word, ()):
            relation = document.relations[child]
            if document.lower[child] in language.words.possessive_markers or not (
                relation in excluded or relation.split(":")[0] in excluded or (predicate and relation == "advmod")
            ):
                start, end = min(start, first[child]), max(end, last[child])
        while start < word and document.tags[start] in ("PUNCT", "ADP", "CCONJ"):
            start += 1
        while (
            end > word
            and document.tags[end] == "PUNCT"
            and _BRACKETS.get(document.words[end]) not in document.words[start:end]
        ):
            end -= 1
        return start, end + 1

    found: dict[Span, int] = {}
    for word in range(len(document.words)):
        if _heads_a_mention(document, language, word):
            alone = document.lower[word] in language.pronouns
            spans = [(word, word + 1) if alone else span(word, outside)]
            if any(document.tags[part] in ("NOUN", "PROPN", "PRON") for part in document.dependents(word, "conj")):
                spans.append(span(word, outside - {"conj"}))
            for start, end in spans:
                found.setdefault((start, end), head_in_tree(document, start, end))
    own = {(start, end): head_in_tree(document, start, end) for start, end in given}
    taken = set(own.values())
    found = {span: head for span, head in found.items() if head not in taken} | own
    types = [document.entity_types[head] if document.entity_types else "" for head in found.values()]
    return Analysis(document, np.array([(*span, head) for span, head in found.items()], np.int64).reshape(-1, 3), types)
