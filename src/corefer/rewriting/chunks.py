"""Stretches of a text that stand alone: each names once the entities that were introduced outside it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from corefer.core.checks import checked_span
from corefer.core.document import Span
from corefer.mentions.attributes import Kind, SemanticClass
from corefer.rewriting.edits import Excerpt, Replacement, Rewrite, apply
from corefer.rewriting.naming import Choice
from corefer.rewriting.rewriter import ChosenNames, Rewriter
from corefer.rewriting.style import Style
from corefer.rewriting.titles import in_titles


class Passage(NamedTuple):
    rewrite: Rewrite
    names: tuple[str, ...]  # the proper names of the entities that it mentions, or refers to with enough confidence
    unresolved: tuple[Excerpt, ...]  # the references that point outside it, and were left


class ChunkWriter:
    def __init__(self, rewriter: Rewriter, style: Style, names: ChosenNames | None = None) -> None:
        self._rewriter, self._style = rewriter, style
        self._m, self._namer = rewriter.namer.mentions, rewriter.namer
        self._chosen, self._wanted = rewriter.prepare(style, names)
        self._pro_forms = self._m.is_pro_form
        self._starts = [start for start, _ in self._m.characters]
        self._namer.weigh(range(len(self._m)))  # each mention may add a name to its chunk's list

    def __call__(self, offsets: Sequence[int], room: int | None = None) -> Passage:
        """Spoken words are glossed, and not replaced. The edits add at most `room` characters."""
        m = self._m
        start, end = checked_span(offsets, len(m.document.text), "chunk")
        candidates = range(bisect_left(self._starts, start), bisect_left(self._starts, end))
        inside = (mention for mention in candidates if m.characters[mention][1] <= end)
        choices = {mention: self._choice(mention) for mention in inside if m.head[mention] not in in_titles(m)}
        replacements, clear = self._replacements(choices, (start, end), room)
        rewrite = apply(m.document.text, replacements, start, end)
        names = self._whole_names(choices)
        unresolved = map(self._rewriter.excerpt, sorted(self._unresolved(choices, clear)))
        return Passage(rewrite, tuple(dict.fromkeys(names)), tuple(unresolved))

    def _choice(self, mention: int) -> Choice | None:
        return self._rewriter.choice(mention, self._style, self._chosen)

    def _replacements(
        self, choices: Mapping[int, Choice | None], span: Span, room: int | None
    ) -> tuple[list[Replacement], set[int]]:
        """The edits, and the entities that the chunk names once they are made."""
        m, style = self._m, self._style
        told = {self._rewriter.telling(mention) for mention in choices if not self._pro_forms[mention]}
        clear: set[int] = set()
        replacements: list[Replacement] = []
        for mention, choice in choices.items():
            entity = self._namer.entity(mention)
            if choice is None or entity in clear:
                continue
            introduced_here = all(source in choices and not self._pro_forms[source] for source in choice.sources)
            if introduced_here or (entity, choice.name.text) in told:
                clear.add(entity)
            elif self._wanted[mention]:
                spoken = bool(m.quote[mention] or m.person[mention] < 3)
                made = self._rewriter.replacements(mention, style._replace(gloss=style.gloss or spoken), self._chosen)
                if made and self._fits([*replacements, *made], span, room):
                    replacements += made
                    clear.add(entity)
        return replacements, clear

    def _fits(self, replacements: list[Replacement], span: Span, room: int | None) -> bool:
        start, end = span
        return room is None or len(apply(self._m.document.text, replacements, start, end).text) <= end - start + room

    def _whole_names(self, choices: Mapping[int, Choice | None]) -> Iterator[str]:
        """Without the parts of a longer name, such as *Base* in *Base Directory*, and without single letters."""
        characters = self._m.characters
        named = [(mention, name) for mention, choice in choices.items() if choice for name in self._names(choice)]
        named.sort(key=lambda entry: (characters[entry[0]][0], -characters[entry[0]][1]))
        around: list[tuple[int, str]] = []  # the ends and names of the mentions that hold this one
        for mention, name in named:
            end = characters[mention][1]
            around = [(outer_end, outer) for outer_end, outer in around if outer_end >= end]
            is_part = any(name in outer for _, outer in around) and not self._pro_forms[mention]
            if not is_part and not (len(name) == 1 and name.isascii()):
                yield name
            around.append((end, name))

    def _names(self, choice: Choice) -> Iterator[str]:
        """A group has no name of its own, and a date is no entity."""
        m, source = self._m, choice.sources[0]
        if len(choice.sources) > 1:
            members = filter(None, map(self._choice, choice.sources))
            yield from (member.name.text for member in members if member.name.proper)
        elif choice.name.proper and not m.coordination[source] and m.semantic_class[source] != SemanticClass.TIME:
            yield choice.name.text

    def _unresolved(self, inside: Iterable[int], clear: set[int]) -> Iterator[int]:
        m = self._m
        by_entity: defaultdict[int, list[int]] = defaultdict(list)
        for mention in inside:
            by_entity[self._namer.entity(mention)].append(mention)
        for entity, members in by_entity.items():
            if entity not in clear and self._points_outside(members):
                yield from (mention for mention in members if not m.reflexive[mention])

    def _points_outside(self, members: list[int]) -> bool:
        """For all the mentions that a chunk has of one entity."""
        m, lists, first = self._m, self._m.language.words, members[0]
        chain = list(self._namer.chain(first))
        nouns = [mention for mention in members if not self._pro_forms[mention]]
        if nouns:
            opener = m.document.lower[m.start[nouns[0]]]
            is_definite = opener in lists.definite or opener in lists.demonstrative
            return is_definite and chain[0] != first and bool((m.kind[nouns] == Kind.NOMINAL).all())
        if m.person[first] < 3:
            return not self._pro_forms[chain].all()
        # An *it* or a *there* that nothing was linked to most often refers to nothing.
        is_they = m.is_pronoun[first] and not m.is_singular[first]
        return len(members) < len(chain) or bool(m.is_he_or_she[first] or is_they)
