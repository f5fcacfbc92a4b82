"""The name that each mention can give to its entity, and how good a name it is."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from corefer.core.document import Document
from corefer.core.messages import INSTRUCTING, PARTIES
from corefer.languages.inflection import Name
from corefer.mentions.attributes import Kind
from corefer.mentions.table import Mentions
from corefer.names.variants import is_given_name
from corefer.rewriting.bounds import FULL_NAME
from corefer.rewriting.cores import apposed_name, clause_words, core_words
from corefer.rewriting.equated import equated_name
from corefer.text.prose import is_spaced
from corefer.text.protection import Protection
from corefer.text.turns import is_role

_LEAST_NAME_SHARE = 0.9


class Merit(NamedTuple):
    """Compared in order, and more is better."""

    proper: bool
    labelled: bool  # a speaker's label
    quiet: bool  # not a person's name in capitals
    fullness: int
    argument: bool  # no modifier or vocative
    has_article: bool  # not from a headline
    unquoted: bool


class Source(NamedTuple):
    """A mention that gives a name. The pronouns in that name, as in *his sister*, are still as the text has them."""

    mention: int
    name: Name
    pronouns: tuple[int, ...]
    merit: Merit


def spell(document: Document, words: range, replaced: Mapping[int, str] | None = None) -> str:
    """The words on one line, without the markup between them."""
    pieces = []
    for word in words:
        if word > words.start and is_spaced(document, word):
            pieces.append(" ")
        pieces.append((replaced or {}).get(word, document.words[word]))
    return "".join(pieces)


class Sources:
    def __init__(self, mentions: Mentions, protection: Protection) -> None:
        self._m, self._protection = mentions, protection
        pronouns = np.flatnonzero(mentions.is_pronoun)
        self._pronoun_at = dict(zip(mentions.head[pronouns].tolist(), pronouns.tolist(), strict=True))
        self._found: dict[int, Source | None] = {}

    def __getitem__(self, mention: int) -> Source | None:
        if mention not in self._found:
            self._found[mention] = self._speaker(mention) if self._m.is_pronoun[mention] else self._noun(mention)
        return self._found[mention]

    def label(self, mention: int) -> str:
        """What to call an entity after a mention that gives no name."""
        m = self._m
        if m.kind[mention] == Kind.EVENT:
            return spell(m.document, clause_words(m.document, int(m.root[mention])))
        words = range(m.start[mention], m.end[mention])
        if m.is_pronoun[mention]:
            return self._voice_of_self(mention) or spell(m.document, words)
        plain = [m.document.words[word].strip("*_`#") for word in words[: words.index(m.head[mention]) + 4]]
        return " ".join(word for word in plain if word[:1].isalnum()) or spell(m.document, words)

    def may_be_common_noun(self, source: Source) -> bool:
        """One word at a sentence's start names a person only if it is clearly a name, or a word for a person.

        That holds in languages with articles, where another noun for a person would have one.
        """
        document, known, words = self._m.document, self._m.language.words, source.name.words
        if len(words) != 1 or not known.definite or document.name_shares.get(words[0], 1) >= _LEAST_NAME_SHARE:
            return False
        people = (known.masculine, known.feminine, known.titles, known.roles, known.speaker_roles)
        form = document.lower[words[0]]
        return not any(form in forms for forms in people) and not is_given_name(form, self._m.language)

    def _voice_of_self(self, mention: int) -> str:
        """For an *I* outside quotations, the label on its turn."""
        m = self._m
        own_words = m.speaker[mention] > 0 and not m.quote[mention] and m.document.speakers
        is_self = own_words and m.person[mention] == 1 and m.is_singular[mention]
        return m.document.speakers[m.head[mention]] if is_self else ""

    def _speaker(self, mention: int) -> Source | None:
        label = self._voice_of_self(mention)
        if not label or is_role(label, self._m.language):
            return None
        merit = Merit(False, labelled=True, quiet=True, fullness=0, argument=True, has_article=True, unquoted=True)
        return Source(mention, Name(label, person=True), (), merit)

    def _is_role_label(self, mention: int) -> bool:
        """*User*, before a turn; or *the user*, in the instructions of a chat with one."""
        m, head = self._m, int(self._m.head[mention])
        if head in m.document.labels:
            return is_role(m.document.speakers[head], m.language)
        instructs = bool(m.document.speakers) and m.document.speakers[head] in INSTRUCTING
        return instructs and m.document.lower[head] in PARTIES

    def _noun(self, mention: int) -> Source | None:
        m, document, known = self._m, self._m.document, self._m.language.words
        named = self._code(mention) or apposed_name(m, mention) or equated_name(m, mention)
        words = named or core_words(m, mention)
        if words is None or self._is_role_label(mention):
            return None
        if self._protection.touches_markup(document.offsets[words[0]][0], document.offsets[words[-1]][1]):
            return None
        is_counted = document.lower[words[0]] in known.vague_numbers and m.is_plural[mention]  # Many Democrats
        proper = bool(named or (m.is_name[mention] and not is_counted))
        if not proper and self._picks_out_nothing(mention, words):
            return None
        if not proper and (self._is_bare_role(mention, words) or self._is_whole_of_a_part(mention)):
            return None
        head = int(m.head[mention]) if m.head[mention] in words else words[-1]
        plural, person = bool(m.is_plural[mention]), bool(m.is_person[mention])
        name = Name(spell(document, words), words, head, proper=proper, plural=plural, person=person)
        pronouns = tuple(self._pronoun_at[word] for word in words if word in self._pronoun_at)
        return Source(mention, name, pronouns, self._merit(mention, name))

    def _code(self, mention: int) -> range | None:
        """A mention that is nothing but a name set as code has that name, whatever its tag."""
        m = self._m
        word = int(m.start[mention])
        is_name = word == m.head[mention] and word in m.document.code and word not in m.document.verbatim
        return range(word, word + 1) if is_name else None

    def _picks_out_nothing(self, mention: int, words: range) -> bool:
        """*Every user*, *anyone*, *which plan*, *one in five adults*, *the latter*."""
        m, document, known = self._m, self._m.document, self._m.language.words
        first, opener = document.lower[words[0]], document.lower[m.start[mention]]
        is_quantified = first in known.quantifiers and first not in known.vague_numbers
        is_ratio = [document.tags[word] for word in words[:3]] == ["NUM", "ADP", "NUM"] and m.is_plural[mention]
        is_vague = first in known.indefinite_pronouns or m.head_word[mention] in known.ordering_nouns
        return bool(is_quantified or is_ratio or is_vague or opener in known.question_words)

    def _is_bare_role(self, mention: int, words: range) -> bool:
        """*Chief minister*, in *served as chief minister*."""
        m = self._m
        document = m.document
        if not (m.language.words.definite and m.is_person[mention] and m.is_singular[mention]):
            return False
        determined = any(document.tags[word] in ("DET", "PRON", "PART") for word in words)
        governed = document.dependents(int(m.root[mention]), "case", "mark", "cop")
        return bool(governed) and not determined and document.words[words[0]].islower()

    def _is_whole_of_a_part(self, mention: int) -> bool:
        """After *half of the students failed*, *they* may be that half, however it was linked."""
        m = self._m
        part = int(m.governor[mention])
        return m.relation[mention] == "nmod" and m.document.lower[part] in m.language.words.partitives

    def _merit(self, mention: int, name: Name) -> Merit:
        m, document = self._m, self._m.document
        personal = name.proper and name.person
        parts = sum(document.lower[word] not in m.language.words.titles for word in name.words)
        return Merit(
            proper=name.proper,
            labelled=False,
            quiet=not (name.person and document.words[name.words[-1]].isupper()),
            fullness=min(parts, FULL_NAME) if personal else FULL_NAME,
            argument=m.relation[mention] not in ("compound", "vocative"),
            has_article=name.proper or not self._may_lack_article(name.words[0]),
            unquoted=not m.quote[mention],
        )

    def _may_lack_article(self, first: int) -> bool:
        """Headlines and captions drop articles, and end in a word."""
        document = self._m.document
        _, end = document.sentences[document.sentence_of[first]]
        return document.tags[end - 1] != "PUNCT" and document.tags[first] not in ("DET", "PRON")
