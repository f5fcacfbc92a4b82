"""A text and its chains, rewritten: which mentions get a name, and how it is written."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefer.core.checks import checked_span
from corefer.core.document import Mask, Span
from corefer.errors import InputError
from corefer.languages.inflection import Change, Name, Slot
from corefer.mentions.attributes import Kind
from corefer.rewriting.edits import Excerpt, Located, Replacement, Rewrite, apply
from corefer.rewriting.naming import Choice, Namer
from corefer.rewriting.obstacles import Obstacle, Unwritten
from corefer.rewriting.renaming import ProperNames
from corefer.rewriting.slots import opens_sentence, slot_of
from corefer.rewriting.style import SURE, Style
from corefer.text.protection import escaped

ChosenNames = Mapping[int, str]  # a caller's own name for the chain of each mention
_MAX_CLAUSES = 6  # how far up the tree a subject is sought


class Chunk(NamedTuple):
    span: Span
    rewrite: Rewrite
    names: tuple[str, ...]  # of the entities that it mentions, or surely refers to


class Rewriter:
    """`describe` gives what an edit shows as its source, for a mention's number."""

    def __init__(self, namer: Namer, describe: Callable[[int], Located] | None = None) -> None:
        self.namer = namer
        self._m, self._document = namer.mentions, namer.mentions.document
        self._inflection, self._protection, self._sources = namer.inflection, namer.protection, namer.sources
        self._pro_forms = namer.mentions.is_pro_form
        self._describe = describe or self._excerpt

    def rewrite(self, style: Style, names: ChosenNames | None = None) -> Rewrite:
        chosen, wanted = self._prepare(style, names)
        m = self._m
        editable = wanted & (m.quote == 0)
        self.namer.weigh(np.flatnonzero(editable).tolist())
        replacements: list[Replacement] = []
        named_in: dict[int, int] = {}  # for each entity, the last sentence that names it
        for mention in np.flatnonzero(editable | style.once_per_sentence).tolist():
            entity, sentence = self.namer.entity(mention), m.sentence[mention]
            if style.once_per_sentence and named_in.get(entity) == sentence:
                continue
            made = self._replacements(mention, style, chosen) if editable[mention] else []
            if made or not self._pro_forms[mention]:
                named_in[entity] = sentence
            replacements += made
        return apply(self._document.text, replacements, 0, len(self._document.text))

    def unwritten(self, pronouns: Iterable[int], style: Style, names: ChosenNames | None = None) -> list[Unwritten]:
        """For pronouns that `rewrite` left. Low confidence is given as the cause only if nothing else is."""
        chosen, wanted = self._prepare(style, names)
        return [self._unwritten(pronoun, style, chosen, wanted) for pronoun in pronouns]

    def _unwritten(self, pronoun: int, style: Style, chosen: ChosenNames, wanted: Mask) -> Unwritten:
        m = self._m
        if m.reflexive[pronoun] or m.demonstrative[pronoun]:
            return Unwritten(Obstacle.REFLEXIVE if m.reflexive[pronoun] else Obstacle.DEMONSTRATIVE)
        if m.quote[pronoun] or not wanted[pronoun]:
            return Unwritten(Obstacle.QUOTED if m.quote[pronoun] else Obstacle.SPEAKER_OR_LISTENER)
        if isinstance(obstacle := self._attempt(pronoun, style._replace(min_confidence=0), chosen), Obstacle):
            return Unwritten(obstacle)
        if self._choice(pronoun, style, chosen):
            return Unwritten(Obstacle.ALREADY_NAMED)
        closest = max(self.namer.choices(pronoun, 0, chosen), key=lambda choice: choice.confidence)
        return Unwritten(Obstacle.LOW_CONFIDENCE, closest.name.text, closest.confidence)

    def chunks(self, offsets: Iterable[Sequence[int]], style: Style, names: ChosenNames | None = None) -> list[Chunk]:
        """Each stretch names once each entity from outside it. Spoken words are glossed, and not replaced."""
        chosen, wanted = self._prepare(style, names)
        self.namer.weigh(range(len(self._m)))  # each mention may add a name to its chunk's list
        spans = [checked_span(span, len(self._document.text), "chunk") for span in offsets]
        return [self._chunk(span, style, chosen, wanted) for span in spans]

    def _chunk(self, span: Span, style: Style, chosen: ChosenNames, wanted: Mask) -> Chunk:
        m, (start, end) = self._m, span
        candidates = range(bisect_left(self._starts, start), bisect_left(self._starts, end))
        inside = [mention for mention in candidates if m.characters[mention][1] <= end]
        choices = {mention: self._choice(mention, style, chosen) for mention in inside}
        told = {self._telling(mention) for mention in inside if not self._pro_forms[mention]}
        done: set[int] = set()
        replacements: list[Replacement] = []
        for mention, choice in choices.items():
            entity = self.namer.entity(mention)
            if choice is None or entity in done:
                continue
            introduced_here = all(source in choices and not self._pro_forms[source] for source in choice.sources)
            if introduced_here or (entity, choice.name.text) in told:
                done.add(entity)
            elif wanted[mention]:
                spoken = bool(m.quote[mention] or m.person[mention] < 3)
                if made := self._replacements(mention, style._replace(gloss=style.gloss or spoken), chosen):
                    replacements += made
                    done.add(entity)
        names = [
            choice.name.text
            for mention, choice in choices.items()
            if choice and (choice.name.proper or self._pro_forms[mention])
        ]
        return Chunk(span, apply(self._document.text, replacements, start, end), tuple(dict.fromkeys(names)))

    def _telling(self, mention: int) -> tuple[int, str]:
        source = self._sources[mention]
        return self.namer.entity(mention), self._inflection.cite(source.name) if source else ""

    def _prepare(self, style: Style, names: ChosenNames | None) -> tuple[ChosenNames, Mask]:
        """The caller's names by entity, and for each mention whether the style wants it named."""
        if not 0 <= style.min_confidence <= 1:
            raise InputError(f"min_confidence is a probability, from 0 to 1, and not {style.min_confidence!r}")
        m = self._m
        pronouns = self._pro_forms & ((m.person == 3) | style.first_and_second_person)
        pronouns &= ~(m.reflexive | m.demonstrative)
        wanted = pronouns | (~self._pro_forms & (m.kind != Kind.EVENT) & style.noun_phrases)
        chosen = {self.namer.entity(mention): name for mention, name in (names or {}).items()}
        return chosen, wanted

    def _choice(self, mention: int, style: Style, chosen: ChosenNames) -> Choice | None:
        """A pronoun takes any name. A noun phrase takes only a proper one, and a proper name only its fuller form."""
        if self._pro_forms[mention]:
            return self.namer.choose(mention, style.min_confidence, chosen)
        own = self._sources[mention]
        if own is None or not own.name.proper or self.namer.entity(mention) in chosen:
            choices = self.namer.choices(mention, style.min_confidence, chosen)
            return next((choice for choice in choices if choice.name.proper), None)
        for choice in self.namer.choices(mention, max(style.min_confidence, SURE), chosen):
            if self._proper_names.completes(mention, choice.name):
                return choice
        return Choice(own.name._replace(text=self._inflection.cite(own.name)), (mention,), 1.0)

    def _replacements(self, mention: int, style: Style, chosen: ChosenNames) -> list[Replacement]:
        made = self._attempt(mention, style, chosen)
        return [] if isinstance(made, Obstacle) else made

    def _attempt(self, mention: int, style: Style, chosen: ChosenNames) -> list[Replacement] | Obstacle:
        m = self._m
        if (choice := self._choice(mention, style, chosen)) is None:
            return Obstacle.NO_NAME
        if (slot := slot_of(m, mention)) is None:
            return Obstacle.GRAMMAR
        name = choice.name._replace(plural=choice.name.plural and not m.is_singular[mention])
        if self._pro_forms[mention]:
            slot = slot._replace(of_subject=self._belongs_to_subject(mention))
            if self._inflection.leaves_alone(slot):
                return Obstacle.GRAMMAR
            if self._is_joined_to_itself(mention):
                return Obstacle.JOINED_TO_ITSELF
        elif self._says_as_much(mention, name):
            return Obstacle.ALREADY_NAMED
        changes = None if style.gloss else self._changes(mention, slot, name, chosen)
        changes = changes or [self._inflection.gloss(slot, name)]
        touched = [self._inflection.put(slot, ""), *changes]
        if any(self._protection.touches(change.start, change.end) for change in touched):
            return Obstacle.PROTECTED
        sources = tuple(map(self._describe, choice.sources))
        markup = self._document.markup
        return [
            Replacement(start, end, escaped(text, markup), choice.confidence, sources) for start, end, text in changes
        ]

    def _changes(self, mention: int, slot: Slot, name: Name, chosen: ChosenNames) -> Sequence[Change] | None:
        """None where the mention is better glossed."""
        if self._pro_forms[mention]:
            changes = self._inflection.replace_pronoun(slot, name)
        elif self.namer.entity(mention) in chosen or not self._proper_names.would_lose(slot.words, name):
            changes = self._inflection.replace_phrase(slot, name)
        else:
            changes = None
        if not changes:
            return None
        own, *agreeing = changes
        first = slot.words[0]
        capitalised = self._document.words[first][0].isupper() and opens_sentence(self._document, first)
        brand = name.proper and self._inflection.begins_with(name, "PROPN")  # pandas, eBay
        if capitalised and not brand and own.text.split()[0].islower():
            own = own._replace(text=own.text[0].upper() + own.text[1:])
        return [own, *agreeing]

    def _says_as_much(self, mention: int, name: Name) -> bool:
        own = self._m.text[mention].casefold().replace(" ", "")
        words = name.text.casefold().split()
        return "".join(word for word in words if word not in self._m.language.words.definite) in own

    def _is_joined_to_itself(self, pronoun: int) -> bool:
        """*Mary and her* is two people, whatever the chain says."""
        document, word = self._document, int(self._m.head[pronoun])
        first = document.heads[word] if document.relations[word] == "conj" else word
        others = {first, *document.dependents(first, "conj")} - {word}
        return any(self._entity_at.get(other) == self.namer.entity(pronoun) for other in others)

    def _belongs_to_subject(self, pronoun: int) -> bool:
        """Whether the pronoun is the subject of the verb before it: *Ann sold her car*."""
        document, verb = self._document, int(self._m.head[pronoun]) - 1
        for _ in range(_MAX_CLAUSES):
            if verb < 0:
                break
            if subjects := document.dependents(verb, "nsubj", "nsubj:pass"):
                return self._entity_at.get(subjects[0]) == self.namer.entity(pronoun)
            verb = document.heads[verb]
        return False

    @cached_property
    def _entity_at(self) -> dict[int, int]:
        """By the word at which a mention hangs in the tree. Of a coordination and its first part, the part."""
        return {root: self.namer.entity(mention) for mention, root in enumerate(self._m.root.tolist())}

    @cached_property
    def _proper_names(self) -> ProperNames:
        return ProperNames(self._m, self._sources)

    @cached_property
    def _starts(self) -> list[int]:
        return [start for start, _ in self._m.characters]

    def _excerpt(self, mention: int) -> Excerpt:
        start, end = self._m.characters[mention]
        return Excerpt(start, end, self._document.text[start:end])
