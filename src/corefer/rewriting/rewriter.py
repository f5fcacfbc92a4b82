"""A text and its chains, rewritten: which mentions get a name, and how it is written."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from corefer.core.document import Mask
from corefer.errors import InputError
from corefer.languages.inflection import Change, Name, Slot
from corefer.mentions.attributes import Kind, SemanticClass
from corefer.rewriting.edits import Excerpt, Located, Replacement, Rewrite, apply
from corefer.rewriting.naming import Choice, Namer
from corefer.rewriting.obstacles import Obstacle, Unwritten
from corefer.rewriting.renaming import ProperNames
from corefer.rewriting.slots import opens_sentence, slot_of
from corefer.rewriting.style import MIN_CONFIDENCE, Style
from corefer.text.protection import with_code

ChosenNames = Mapping[int, str]  # a caller's own name for the chain of each mention
_MAX_CLAUSES = 6  # how far up the tree a subject is sought


class Rewriter:
    """`describe` gives what an edit shows as its source, for a mention's number."""

    def __init__(self, namer: Namer, describe: Callable[[int], Located] | None = None) -> None:
        self.namer = namer
        self._m, self._document = namer.mentions, namer.mentions.document
        self._inflection, self._protection, self._sources = namer.inflection, namer.protection, namer.sources
        self._pro_forms = namer.mentions.is_pro_form
        self._describe = describe or self.excerpt

    def rewrite(self, style: Style, names: ChosenNames | None = None) -> Rewrite:
        chosen, wanted = self.prepare(style, names)
        m = self._m
        editable = wanted & (m.quote == 0)
        self.namer.weigh(np.flatnonzero(editable).tolist())
        replacements: list[Replacement] = []
        named_in: dict[int, int] = {}  # for each entity, the last sentence that names it
        for mention in np.flatnonzero(editable | style.once_per_sentence).tolist():
            entity, sentence = self.namer.entity(mention), m.sentence[mention]
            if style.once_per_sentence and named_in.get(entity) == sentence:
                continue
            made = self.replacements(mention, style, chosen) if editable[mention] else []
            if made or not self._pro_forms[mention]:
                named_in[entity] = sentence
            replacements += made
        return apply(self._document.text, replacements, 0, len(self._document.text))

    def unwritten(self, pronouns: Iterable[int], style: Style, names: ChosenNames | None = None) -> list[Unwritten]:
        """For pronouns that `rewrite` left. Low confidence is given as the cause only if nothing else is."""
        chosen, wanted = self.prepare(style, names)
        return [self._unwritten(pronoun, style, chosen, wanted) for pronoun in pronouns]

    def _unwritten(self, pronoun: int, style: Style, chosen: ChosenNames, wanted: Mask) -> Unwritten:
        m = self._m
        if m.reflexive[pronoun] or m.demonstrative[pronoun]:
            return Unwritten(Obstacle.REFLEXIVE if m.reflexive[pronoun] else Obstacle.DEMONSTRATIVE)
        if m.quote[pronoun] or not wanted[pronoun]:
            return Unwritten(Obstacle.QUOTED if m.quote[pronoun] else Obstacle.SPEAKER_OR_LISTENER)
        if isinstance(obstacle := self._attempt(pronoun, style._replace(min_confidence=0), chosen), Obstacle):
            return Unwritten(obstacle)
        if self.choice(pronoun, style, chosen):
            return Unwritten(Obstacle.ALREADY_NAMED)
        closest = max(self.namer.choices(pronoun, 0, chosen), key=lambda choice: choice.confidence)
        return Unwritten(Obstacle.LOW_CONFIDENCE, closest.name.text, closest.confidence)

    def telling(self, mention: int) -> tuple[int, str]:
        """The mention's entity, and what the mention's own words call it."""
        source = self._sources[mention]
        return self.namer.entity(mention), self._inflection.cite(source.name) if source else ""

    def prepare(self, style: Style, names: ChosenNames | None) -> tuple[ChosenNames, Mask]:
        """The caller's names by entity, and for each mention whether the style wants it named."""
        if not 0 <= style.min_confidence <= 1:
            raise InputError(f"min_confidence is a probability, from 0 to 1, and not {style.min_confidence!r}")
        m = self._m
        pronouns = self._pro_forms & ((m.person == 3) | style.first_and_second_person)
        pronouns &= ~(m.reflexive | m.demonstrative)
        wanted = pronouns | (~self._pro_forms & (m.kind != Kind.EVENT) & style.noun_phrases)
        chosen = {self.namer.entity(mention): name for mention, name in (names or {}).items()}
        return chosen, wanted

    def choice(self, mention: int, style: Style, chosen: ChosenNames) -> Choice | None:
        """A pronoun takes any name. A noun phrase takes only a proper one, and a proper name only its fuller form."""
        if self._pro_forms[mention]:
            return self.namer.choose(mention, style.min_confidence, chosen)
        own = self._sources[mention]
        if own is None or not own.name.proper or self.namer.entity(mention) in chosen:
            choices = self.namer.choices(mention, style.min_confidence, chosen)
            return next((choice for choice in choices if self._is_own_name(choice.name)), None)
        for choice in self.namer.choices(mention, max(style.min_confidence, MIN_CONFIDENCE), chosen):
            if self._proper_names.completes(mention, choice.name):
                return choice
        return Choice(own.name._replace(text=self._inflection.cite(own.name)), (mention,), 1.0)

    def _is_own_name(self, name: Name) -> bool:
        """*The Republic* or *the Island* has a capital, but says no more than a description does."""
        is_sort_of_place = bool(name.words) and self._without_articles(name.text) in self._m.language.words.place_words
        return name.proper and (name.person or not is_sort_of_place)

    def replacements(self, mention: int, style: Style, chosen: ChosenNames) -> list[Replacement]:
        made = self._attempt(mention, style, chosen)
        return [] if isinstance(made, Obstacle) else made

    def _attempt(self, mention: int, style: Style, chosen: ChosenNames) -> list[Replacement] | Obstacle:
        m = self._m
        if (choice := self.choice(mention, style, chosen)) is None:
            return Obstacle.NO_NAME
        if (slot := slot_of(m, mention)) is None:
            return Obstacle.GRAMMAR
        name = choice.name
        if name.plural and m.is_singular[mention] and not self._may_be_a_team(choice):
            name = name._replace(plural=False)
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
        code = {self._document.words[word] for word in name.words if word in self._document.code}
        return [
            Replacement(start, end, with_code(text, code, self._document.markup), choice.confidence, sources)
            for start, end, text in changes
        ]

    def _may_be_a_team(self, choice: Choice) -> bool:
        """*The Lakers* stay plural for an *it*, where *the United States* and *General Motors* do not."""
        is_place = self._m.semantic_class[choice.sources[0]] == SemanticClass.PLACE
        return self._inflection.has_determiner(choice.name) and not is_place

    def _changes(self, mention: int, slot: Slot, name: Name, chosen: ChosenNames) -> Sequence[Change] | None:
        """None where the mention is better glossed."""
        if self._pro_forms[mention]:
            disagrees = self._inflection.clause_has_other_number(slot.head, name)
            changes = None if disagrees else self._inflection.replace_pronoun(slot, name)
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
        is_code = bool(name.words) and name.words[0] in self._document.code
        if capitalised and not (brand or is_code) and own.text.split()[0].islower():
            own = own._replace(text=own.text[0].upper() + own.text[1:])
        return [own, *agreeing]

    def _says_as_much(self, mention: int, name: Name) -> bool:
        """Its own words hold the name, or its clause gives it one: *the winner was Acme*."""
        source = self._sources[mention]
        if source and source.name.proper and not self._m.start[mention] <= source.name.words[0] < self._m.end[mention]:
            return True
        return self._without_articles(name.text) in self._without_articles(self._m.text[mention])

    def _without_articles(self, text: str) -> str:
        return "".join(word for word in text.casefold().split() if word not in self._m.language.words.definite)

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

    def excerpt(self, mention: int) -> Excerpt:
        start, end = self._m.characters[mention]
        return Excerpt(start, end, self._document.text[start:end])
