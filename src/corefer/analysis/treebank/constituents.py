"""Tags and dependencies for a corpus that has treebank tags and parse bits, by the language's tables."""

import re
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from corefer.core.document import Document
from corefer.errors import InputError
from corefer.languages.language import Language


class _Phrase(NamedTuple):
    label: str  # a phrase label, or a word's universal tag
    head: int
    last: int


def with_universal_tags(document: Document, language: Language) -> Document:
    """The tables `tags` and `morphology` map patterns for treebank tags to UD values."""
    if document.tags or not document.fine_tags:
        return document

    @cache
    def convert(fine: str) -> tuple[str, str]:
        tag = next((tag for pattern, tag in language.tables.tags.items() if re.match(pattern, fine)), "X")
        return tag, "|".join(value for pattern, value in language.tables.morphology.items() if re.search(pattern, fine))

    values = [convert(fine) for fine in document.fine_tags]
    return replace(document, tags=[tag for tag, _ in values], morphology=[morphology for _, morphology in values])


def _head_child(label: str, children: list[_Phrase], language: Language) -> _Phrase:
    """The table `heads` lists the labels that can head a phrase, best first; "<" looks from the right."""
    joined = next((place for place, child in enumerate(children[1:-1], 1) if child.label == "CCONJ"), len(children))
    for rule in language.tables.heads.get(label, "").split():
        matching = [child for child in children[:joined] if child.label in rule.lstrip("<").split("|")]
        if matching:
            return matching[-1 if rule[0] == "<" else 0]
    return next((child for child in children if child.label != "PUNCT"), children[0])


def with_dependencies(document: Document, language: Language) -> Document:
    """The table `relations` names an arc by "phrase child", with "<" or ">" for a child before or after the head."""
    if document.heads or not document.parse_bits:
        return document
    names = language.tables.relations
    heads, relations = [-1] * len(document.words), ["root"] * len(document.words)

    def close(label: str, children: list[_Phrase]) -> _Phrase:
        head = _head_child(label, children, language)
        joined = any(child.label == "CCONJ" and child.head > head.head for child in children[1:-1])
        for child in children:
            if child is not head:
                side = "<" if child.head < head.head else ">"
                keys = (f"{label} {side}{child.label}", f"{label} {child.label}", child.label)
                relation = next((names[key] for key in keys if key in names), "dep")
                if joined and side == ">" and relation not in ("cc", "punct"):
                    relation = "conj"
                elif side == "<" and document.lower[child.last] in language.words.possessive_markers:
                    relation = "nmod:poss"
                heads[child.head], relations[child.head] = head.head, relation
        return _Phrase(label, head.head, children[-1].last)

    for start, end in document.sentences:
        stack: list[tuple[str, list[_Phrase]]] = [("", [])]
        for word in range(start, end):
            opening, _, closing = document.parse_bits[word].partition("*")
            stack += [(label.split("-")[0], []) for label in opening.split("(")[1:]]
            stack[-1][1].append(_Phrase(document.tags[word], word, word))
            if closing.count(")") >= len(stack):
                raise InputError(f"{document.where(word)}: the parse bit closes a phrase that is not open")
            for _ in range(closing.count(")")):
                phrase = close(*stack.pop())
                stack[-1][1].append(phrase)
        if len(stack) > 1:
            raise InputError(f"{document.where(end - 1)}: the parse bits leave a phrase open at the sentence's end")
    return replace(document, heads=heads, relations=relations)
