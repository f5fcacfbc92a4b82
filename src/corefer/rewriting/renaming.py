"""A proper name in the text is right as it stands. It may be completed, and never exchanged for another."""

from collections import defaultdict

import numpy as np

from corefer import names
from corefer.languages.inflection import Name
from corefer.mentions.attributes import SemanticClass
from corefer.mentions.table import Mentions
from corefer.rewriting.sources import Sources


class ProperNames:
    def __init__(self, mentions: Mentions, sources: Sources) -> None:
        self._m, self._sources = mentions, sources
        self._holding: dict[str, set[names.Name]] = defaultdict(set)  # a word -> the names that have it
        for mention in np.flatnonzero(mentions.is_name & ~mentions.coordination).tolist():
            if source := sources[mention]:
                name = self._read(source.name)
                for word in name.words:
                    self._holding[word].add(name)

    def completes(self, mention: int, fuller: Name) -> bool:
        """*Ann Lee* completes *Lee*, but not *Mr. Lee*, and not where the text has a Tom Lee too.

        A place is never completed: *Kansas* is not short for *Kansas City*.
        """
        m, source = self._m, self._sources[mention]
        if source is None or m.semantic_class[mention] == SemanticClass.PLACE or m.coordination[mention]:
            return False
        short, full = self._parts(source.name.words), self._parts(fuller.words)
        joined = not m.language.words.conjunctions.isdisjoint(full - {"&"})
        if not short or not short < full or not fuller.proper or joined:
            return False
        own, wanted = self._read(source.name), self._read(fuller)
        rivals = (other for word in own.words[:1] for other in self._holding[word] if {*own.words} <= {*other.words})
        all_fit = all(names.compare(other, wanted).agrees or names.is_within(other, wanted) for other in rivals)
        return all_fit and not names.compare(own, wanted).conflicts

    def _read(self, name: Name) -> names.Name:
        return names.read_name(name.text, self._m.language, "person" if name.person else "")

    def would_lose(self, words: range, name: Name) -> bool:
        """Whether writing the name over these words would take a proper name out of the text."""
        document = self._m.document
        proper = (word for word in words if document.tags[word] == "PROPN")
        return any(document.words[word].casefold() not in name.text.casefold() for word in proper)

    def _parts(self, words: range) -> frozenset[str]:
        return frozenset(self._m.document.lower[word] for word in words) - self._m.language.words.definite
