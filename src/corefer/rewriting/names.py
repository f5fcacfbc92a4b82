"""The name of each chain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corefer.mentions.table import EVENT, NAME, PERSON, PLURAL, PRONOUN, SINGULAR, Mentions
from corefer.rewriting.grammar import apposed_name, core_words

_CONSIDERED = 40  # mentions of a chain; a character's full name comes early
_MAX_DEPTH = 2


class Name(NamedTuple):
    text: str
    mention: int
    usable: bool  # it can stand in place of a pronoun


def possessive_of(name: str, plural: bool, apostrophe: str) -> str:
    if name.endswith(("'s", "’s")):
        return name
    return name + apostrophe + ("" if plural and name.endswith("s") else "s")


def apostrophe_of(text: str) -> str:
    return "’" if text.count("’") > text.count("'") else "'"


class Namer:
    def __init__(self, mentions: Mentions, clusters: Sequence[Sequence[int]]) -> None:
        self._m, self._clusters = mentions, clusters
        self._cluster_of = {mention: number for number, cluster in enumerate(clusters) for mention in cluster}
        pronouns = np.flatnonzero(mentions.kind == PRONOUN).tolist()
        self._pronoun_at = {int(mentions.head[mention]): mention for mention in pronouns}
        self._apostrophe = apostrophe_of(mentions.document.text)
        self._common = {word for word in set(mentions.document.words) if word.islower()}

    def name(self, number: int, within: tuple[int, ...] = ()) -> Name:
        m, cluster = self._m, self._clusters[number]
        nouns = [mention for mention in cluster if m.kind[mention] not in (PRONOUN, EVENT)]
        names = [mention for mention in nouns if m.kind[mention] == NAME][:_CONSIDERED]
        cores = {mention: core for mention in {*names, *nouns[:_CONSIDERED]} if (core := core_words(m, mention))}
        if not any(mention in cores for mention in names):
            apposed = ((mention, span) for mention in nouns[:_CONSIDERED] if (span := apposed_name(m, mention)))
            if found := next(apposed, None):
                return Name(self._spelled(found[0], *found[1], (*within, number)), found[0], True)
        speaker = self._speaker(cluster)
        if speaker and not any(mention in cores for mention in names):
            return Name(speaker, cluster[0], True)
        if not cores:
            first = (nouns or cluster)[0]
            words = (m.head[first], m.head[first]) if nouns else (m.start[first], m.end[first] - 1)
            return Name(
                m.document.text[m.document.offsets[words[0]][0] : m.document.offsets[words[1]][1]], first, False
            )
        best = max(cores, key=lambda mention: self._merit(mention, *cores[mention]))
        start, end = cores[best]
        general = m.document.lower[start] in m.language.sets["quantifiers"] and m.kind[best] != NAME
        return Name(self._spelled(best, start, end, (*within, number)), best, not general)

    def _speaker(self, cluster: Sequence[int]) -> str:
        m = self._m
        selves = (k for k in cluster if m.person[k] == 1 and m.number[k] == SINGULAR and m.speaker[k] > 0)
        return next((m.document.speakers[m.head[mention]] for mention in selves), "")

    def _merit(self, mention: int, start: int, end: int) -> tuple[int, ...]:
        """A name before a noun; a person's full name before a part; else the first outside quotes and headlines."""
        m = self._m
        proper = bool(m.kind[mention] == NAME)
        parts = sum(m.document.lower[word] not in m.language.sets["titles"] for word in range(start, end))
        fullness = min(parts, 2) if proper and m.semantic_class[mention] == PERSON else 2
        shouted = m.document.words[end - 1].isupper() and m.semantic_class[mention] == PERSON
        modifier = m.relation[mention] in ("compound", "vocative")
        clipped = not proper and self._may_lack_article(mention, start)
        return proper, not shouted, fullness, not modifier, not clipped, not m.quote[mention], -mention

    def _may_lack_article(self, mention: int, start: int) -> bool:
        """Headlines and captions drop articles, and end in a word."""
        document = self._m.document
        following = int(self._m.sentence[mention]) + 1
        end = next(iter(document.sentence_starts[following : following + 1]), len(document.words))
        return document.tags[end - 1] != "PUNCT" and document.tags[start] not in ("DET", "PRON")

    def _spelled(self, mention: int, start: int, end: int, within: tuple[int, ...]) -> str:
        m, document = self._m, self._m.document
        pieces = []
        for word in range(start, end):
            form = document.text[slice(*document.offsets[word])]
            if word == start and document.tags[word] != "PROPN" and form.istitle() and form != "I":
                ordinary = m.kind[mention] != NAME and (document.tags[word] != "ADJ" or form.lower() in self._common)
                form = form.lower() if ordinary or document.tags[word] in ("DET", "PRON") else form
            if word == start == m.head[mention] and self._is_plural_noun(mention):
                form = form.lower()
            if word == start and end - start > 1 and document.lower[word] in m.language.sets["indefinite"]:
                form = "".join(m.language.words["definite"][:1]) or form
            spaced = word > start and document.offsets[word][0] > document.offsets[word - 1][1]
            pieces.append(" " * spaced + (self._owner(word, within) or form))
        return "".join(pieces)

    def _is_plural_noun(self, mention: int) -> bool:
        """Its capital comes from opening a sentence: the text has the same plural without one."""
        m, head = self._m, int(self._m.head[mention])
        opens = head == m.document.sentence_starts[m.sentence[mention]]
        return opens and m.number[mention] == PLURAL and m.document.lower[head] in self._common

    def _owner(self, word: int, within: tuple[int, ...]) -> str:
        """For *his* in *his sister*: whose."""
        m, pronoun = self._m, self._pronoun_at.get(word)
        if pronoun not in self._cluster_of or len(within) > _MAX_DEPTH or m.reflexive[pronoun]:
            return ""
        if self._cluster_of[pronoun] in within or (m.person[pronoun] < 3 and not m.speaker[pronoun]):
            return ""
        name = self.name(self._cluster_of[pronoun], within)
        if not name.usable:
            return ""
        if marker := m.language.tables["fused_markers"].get(m.document.lower[word]):
            return f"{name.text} {marker}"
        plural = m.number[name.mention] == PLURAL
        return possessive_of(name.text, plural, self._apostrophe) if m.possessive[pronoun] else name.text
