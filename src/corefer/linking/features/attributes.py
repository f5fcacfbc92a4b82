"""Properties of one mention."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import partial
from string import ascii_lowercase

import numpy as np

from corefer.linking.features.registry import attribute
from corefer.mentions.attributes import Gender, Kind, Number, SemanticClass
from corefer.mentions.table import Mentions

_MAX_DEPTH = 6


def _at(column: Sequence[str], word: int) -> str:
    return column[word] if 0 <= word < len(column) else "none"


def _word(m: Mentions, word: int) -> str:
    return _at(m.document.lower, word)


def _tag(m: Mentions, word: int) -> str:
    return _at(m.document.fine_tags or m.document.tags, word)


def _bucket(value: int, *limits: int) -> str:
    place = bisect_left(limits, value)
    return f"≤{limits[place]}" if place < len(limits) else f">{limits[-1]}"


def _has(m: Mentions, k: int, *relations: str) -> bool:
    return bool(m.document.dependents(m.root[k], *relations))


def determiner(m: Mentions, k: int) -> str:
    words, first = m.language.words, _word(m, m.start[k])
    kinds = {
        "definite": words.definite,
        "indefinite": words.indefinite,
        "demonstrative": words.demonstrative,
        "quantifiers": words.quantifiers,
    }
    kind = next((name for name, determiners in kinds.items() if first in determiners), "bare")
    return "possessed" if kind == "bare" and _has(m, k, "nmod:poss", "det:poss") else kind


def form(m: Mentions, k: int) -> str:
    if m.is_pronoun[k]:
        return m.head_word[k]
    if m.coordination[k]:
        return "coordination"
    return "name" if m.is_name[k] else f"{determiner(m, k)} {Kind(m.kind[k]).label}"


def _animacy(m: Mentions, k: int) -> str:
    if m.is_pronoun[k]:
        animate = m.person[k] < 3 or m.gender[k] in (Gender.MASCULINE, Gender.FEMININE)
        known = m.gender[k] != Gender.UNKNOWN
    else:
        animate = m.semantic_class[k] == SemanticClass.PERSON
        known = m.semantic_class[k] != SemanticClass.UNKNOWN
    if animate:
        return "animate"
    return "inanimate" if known else "unknown"


def _depth(m: Mentions, k: int) -> int:
    word, depth = int(m.root[k]), 0
    while (word := m.document.heads[word]) >= 0 and depth < _MAX_DEPTH:
        depth += 1
    return depth


def _rank_in_sentence(m: Mentions, k: int) -> int:
    return sum(1 for back in range(1, min(k, 4) + 1) if m.sentence[k - back] == m.sentence[k])


def _occurrences(m: Mentions, column: str) -> tuple[list[int], list[int]]:
    """For each mention, how many before it and how many in all have its value in a column."""
    if f"occurrences of {column}" not in m.cache:
        values, seen, before = getattr(m, column).tolist(), Counter[int](), []
        for value in values:
            before.append(seen[value])
            seen[value] += 1
        m.cache[f"occurrences of {column}"] = before, [seen[value] for value in values]
    return m.cache[f"occurrences of {column}"]


def _enclosed(m: Mentions, k: int) -> bool:
    return bool(np.any(m.end[max(k - 6, 0) : k] >= m.end[k]))


def _preposition(m: Mentions, k: int) -> str:
    marks = m.document.dependents(m.root[k], "case")
    return _word(m, marks[0] if marks else m.governor[k] if m.relation[k] == "pobj" else -1)


_surface, _morphology, _syntax, _semantics, _discourse, _salience = (
    partial(attribute, family) for family in ("surface", "morphology", "syntax", "semantics", "discourse", "salience")
)

_surface("head", "its head word", lambda m, k: m.head_word[k], paired=True)
_surface("first_word", "its first word", lambda m, k: _word(m, m.start[k]), paired=True)
_surface("last_word", "its last word", lambda m, k: _word(m, m.end[k] - 1))
_surface("previous_word", "the word before it", lambda m, k: _word(m, m.start[k] - 1))
_surface("next_word", "the word after it", lambda m, k: _word(m, m.end[k]))
_surface("length", "its length in words", lambda m, k: _bucket(m.end[k] - m.start[k], 1, 2, 3, 5, 9))
_surface("capitalised", "whether its head has a capital", lambda m, k: m.document.words[m.head[k]][:1].isupper())

_morphology("kind", "pronoun, name, nominal or event", lambda m, k: Kind(m.kind[k]).label, paired=True)
_morphology("form", "the pronoun, or the kind of phrase with its determiner", form, paired=True)
_morphology("determiner", "its kind of determiner", determiner)
_morphology("number", "its number", lambda m, k: Number(m.number[k]).label, paired=True)
_morphology("gender", "its gender", lambda m, k: Gender(m.gender[k]).label, paired=True)
_morphology("person", "its person", lambda m, k: m.person[k], paired=True)
_morphology("possessive", "whether it is possessive", lambda m, k: m.possessive[k])
_morphology("reflexive", "whether it is reflexive", lambda m, k: m.reflexive[k])
_morphology(
    "proximal",
    "whether it opens with a word like *this*",
    lambda m, k: _word(m, m.start[k]) in m.language.words.proximal,
    paired=True,
)
_morphology("tag", "its head's tag", lambda m, k: _tag(m, m.head[k]), paired=True)
_morphology("suffix", "its head's last three letters", lambda m, k: m.head_word[k][-3:])

_syntax("relation", "its dependency relation", lambda m, k: m.relation[k], paired=True)
_syntax("governor", "the word that it depends on", lambda m, k: _word(m, m.governor[k]))
_syntax("governor_tag", "that word's tag", lambda m, k: _tag(m, m.governor[k]))
_syntax("clause", "that word's own relation", lambda m, k: _at(m.document.relations, m.governor[k]))
_syntax("previous_tag", "the tag before it", lambda m, k: _tag(m, m.start[k] - 1))
_syntax("next_tag", "the tag after it", lambda m, k: _tag(m, m.end[k]))
_syntax("preposition", "its preposition", _preposition)
_syntax("depth", "its depth in the tree", _depth)
_syntax(
    "postmodified", "whether a phrase or clause follows its head", lambda m, k: _has(m, k, "nmod", "acl", "acl:relcl")
)
_syntax("premodified", "whether an adjective or noun modifies it", lambda m, k: _has(m, k, "amod", "compound"))
_syntax("predicate", "whether it is a predicate", lambda m, k: _has(m, k, "cop"))
_syntax("enclosed", "whether it lies inside another mention", _enclosed)
_syntax("governor_side", "whether it stands before its governor", lambda m, k: m.root[k] < m.governor[k])
_syntax("appositive", "whether it has an appositive", lambda m, k: _has(m, k, "appos"))
_syntax(
    "conjunct",
    "whether it is a part of a coordination",
    lambda m, k: not m.coordination[k] and (m.relation[k] == "conj" or _has(m, k, "conj")),
)

_semantics("titled", "whether it opens with a title", lambda m, k: _word(m, m.start[k]) in m.language.words.titles)
_semantics(
    "auxiliary",
    "the auxiliary of its verb",
    lambda m, k: _word(m, min(m.document.dependents(m.governor[k], "aux"), default=-1)),
    paired=True,
)
_semantics("class", "its semantic class", lambda m, k: SemanticClass(m.semantic_class[k]).label, paired=True)
_semantics("animacy", "its animacy", _animacy, paired=True)
_semantics("counted", "whether it holds a number", lambda m, k: _has(m, k, "nummod"))
_semantics(
    "speaks",
    "whether it depends on a verb of speech",
    lambda m, k: _word(m, m.governor[k]) in m.language.words.speech_verbs,
)

_discourse(
    "opening", "the first word of its sentence", lambda m, k: _word(m, m.document.sentence_starts[m.sentence[k]])
)
_discourse("quoted", "whether it is in a quotation", lambda m, k: m.quote[k] > 0)
_discourse(
    "sentence_length",
    "the length of its sentence",
    lambda m, k: _bucket(len(range(*m.document.sentences[m.sentence[k]])), 5, 12, 25),
)
_discourse("place", "its sentence's place in the document", lambda m, k: _bucket(m.sentence[k], 0, 2, 9))
_discourse(
    "sentence_end",
    "the last word of its sentence, if a mark",
    lambda m, k: _word(m, m.document.sentences[m.sentence[k]][1] - 1).strip(ascii_lowercase)[:1],
)

_salience("rank", "how many mentions precede it in its sentence", _rank_in_sentence)
_salience("subject", "whether it is a subject", lambda m, k: m.relation[k].startswith("nsubj"), paired=True)
_salience("string_count", "how often its string occurs", lambda m, k: _bucket(_occurrences(m, "form")[1][k], 1, 2, 4))
_salience(
    "head_before", "how often its head came before", lambda m, k: _bucket(_occurrences(m, "head_form")[0][k], 0, 1, 3)
)
_salience(
    "head_count", "how often its head occurs", lambda m, k: _bucket(_occurrences(m, "head_form")[1][k], 1, 2, 4, 9)
)
_salience("string_before", "whether its string came before", lambda m, k: _occurrences(m, "form")[0][k] > 0)
