"""A chat, turn by turn. Each turn is resolved with a bounded number of earlier ones, so its cost does not grow."""

import json
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import InitVar, dataclass, fields, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from corefer import migrations
from corefer.core.checks import joined_turns
from corefer.core.document import Span
from corefer.core.messages import Message, read_message, read_question
from corefer.entities.entity import Entity
from corefer.entities.history import Complete, History
from corefer.entities.name_index import NameIndex
from corefer.errors import InputError
from corefer.languages.language import Language
from corefer.names import is_within, read_name
from corefer.result import Cluster, Mention, Result
from corefer.rewriting.style import Style
from corefer.standalone.values import Standalone

FORMAT = 1
_RECENT_TURNS = 8
_RECENT_CHARACTERS = 3_000  # long turns make the window shorter, but the last exchange always stays
_EXCHANGE = 2  # turns
_NAMING_TURNS = 3  # older ones, kept because they name an entity that is still being talked about
_NO_TEXT: Any = object()


class TurnMention(NamedTuple):
    """`text[start:end]` of its turn."""

    start: int
    end: int
    text: str
    confidence: float
    entity: int  # an id
    head: Span  # characters of the head word


@dataclass(frozen=True)
class ChatTurn:
    speaker: str
    text: str
    resolved: str
    mentions: tuple[TurnMention, ...]
    entities: tuple[Entity, ...]  # those of `mentions`, each once
    ask: InitVar[Callable[[], Standalone] | None] = None  # no field, so that a turn stays a plain value

    def __post_init__(self, ask: Callable[[], Standalone] | None) -> None:
        vars(self)["ask"] = ask or partial(Standalone, self.text, self.text)

    @cached_property
    def standalone(self) -> Standalone:
        """What `Resolver.standalone` gives for the chat up to this turn. It is worked out when it is first read."""
        return vars(self)["ask"]()

    def to_dict(self, *, standalone: bool = False) -> dict[str, Any]:
        plain = {field.name: getattr(self, field.name) for field in fields(self)}
        mentions = [mention._asdict() | {"head": list(mention.head)} for mention in self.mentions]
        plain |= {"mentions": mentions, "entities": [entity.to_dict() for entity in self.entities]}
        return plain | ({"standalone": self.standalone.to_dict()} if standalone else {})


class _KeptTurn(NamedTuple):
    speaker: str
    text: str
    entity_at: dict[int, int]  # where a mention's head starts -> an id. A head outlasts a change in its span.


class _Window:
    """Some turns, as the one text that is resolved."""

    def __init__(self, turns: Sequence[_KeptTurn]) -> None:
        self.turns = turns
        self.messages = [Message(turn.speaker, turn.text) for turn in turns]
        self.starts = [start for start, _, _ in joined_turns(self.messages)[1]]

    def turn_of(self, mention: Mention) -> int:
        return bisect_right(self.starts, mention.head[0]) - 1

    def entity_of(self, mention: Mention) -> int | None:
        turn = self.turn_of(mention)
        return self.turns[turn].entity_at.get(mention.head[0] - self.starts[turn])

    def record(self, mention: Mention, entity: int) -> None:
        turn = self.turn_of(mention)
        self.turns[turn].entity_at.setdefault(mention.head[0] - self.starts[turn], entity)

    def carried_on(self, clusters: Sequence[Cluster]) -> list[_KeptTurn]:
        """The turns that the next one is read with."""
        first = max(len(self.turns) - _RECENT_TURNS, 0)
        end = self.starts[-1] + len(self.turns[-1].text)
        while len(self.turns) - first > _EXCHANGE and end - self.starts[first] > _RECENT_CHARACTERS:
            first += 1
        naming = []
        for cluster in sorted(clusters, key=lambda cluster: -cluster.mentions[-1].start):
            recent = [mention.text for mention in cluster if self.turn_of(mention) >= first]
            if recent and cluster.main.text not in recent and cluster.main.kind != "pronoun":
                naming.append(self.turn_of(cluster.main))
        older = sorted(list(dict.fromkeys(naming))[:_NAMING_TURNS])
        return [*(self.turns[turn] for turn in older), *self.turns[first:]]


class Session:
    """Made by `Resolver.session`. It serves one chat, and one thread at a time."""

    def __init__(
        self,
        resolve_turns: Callable[[Sequence[Message]], Result],
        complete: Complete,
        saved: str | bytes | None,
        style: Mapping[str, Any],
    ) -> None:
        self._resolve_turns, self._complete = resolve_turns, complete
        self._history = History()
        self._style = Style()
        self._turns: list[_KeptTurn] = []
        self._entities: list[Entity] = []
        self._entity_of_speaker: dict[str, int] = {}
        self._index: NameIndex | None = None  # made when a turn tells the language
        if saved is not None:
            self._load(saved)
        self._style = Style(**self._style._asdict() | dict(style))

    @property
    def entities(self) -> tuple[Entity, ...]:
        """All so far. An id is an index into them."""
        return tuple(self._entities)

    def add(self, speaker: object, text: object = _NO_TEXT) -> ChatTurn:
        """Takes a speaker and a text, or one message in any form that `resolve_turns` takes."""
        given = speaker if text is _NO_TEXT else (speaker, text)
        message = read_message(given, "the turn")
        history = self._history.followed_by(message).trimmed()
        if not message.text.strip():
            self._history = history
            return ChatTurn(message.speaker, message.text, message.text, (), ())
        window = _Window([*self._turns, _KeptTurn(message.speaker, message.text, {})])
        result, start = self._resolve_turns(window.messages), window.starts[-1]
        rewritten = result.rewrite(**self._style._asdict())
        clusters = sorted(result.entities(singletons=True), key=lambda cluster: cluster.mentions[0].start)
        language = result.linked.mentions.language
        index = self._index = self._index or NameIndex(language, self._entities)
        present = {window.entity_of(mention) for cluster in clusters for mention in cluster}
        mentions = []
        for cluster in clusters:
            if new := [mention for mention in cluster if mention.start >= start]:
                entity = self._identify(cluster, window, index.bearer(cluster, present), language)
                index.add(self._entities[entity])
                present.add(entity)
                mentions += [_in_turn(mention, start, entity) for mention in new]
        mentions.sort(key=lambda mention: (mention.start, -mention.end))
        asked = self._history.followed_by(*read_question(given))
        self._turns, self._history = window.carried_on(clusters), history
        return ChatTurn(
            speaker=message.speaker,
            text=message.text,
            resolved=rewritten.text[rewritten.to_rewritten(start) :],
            mentions=tuple(mentions),
            entities=tuple(self._entities[entity] for entity in dict.fromkeys(m.entity for m in mentions)),
            ask=partial(asked.standalone, self._complete),
        )

    def _identify(self, cluster: Cluster, window: _Window, named_so: int | None, language: Language) -> int:
        """The id of its main mention, or else of another mention, its speaker or its name; or a new one."""
        known = [entity for m in (cluster.main, *cluster.mentions[::-1]) if (entity := window.entity_of(m)) is not None]
        speaker = _speaker_of(cluster, window)
        choices = (*known, self._entity_of_speaker.get(speaker), named_so)
        entity = next((choice for choice in choices if choice is not None), len(self._entities))
        if entity == len(self._entities):
            self._store(Entity(entity, cluster.name, cluster.type, cluster.aliases))
        elif set(known) <= {entity}:  # else the model has changed its mind, and the names may be another's
            self._store(_updated(self._entities[entity], cluster, language))
        if speaker:
            self._entity_of_speaker.setdefault(speaker, entity)
        for mention in cluster:
            window.record(mention, entity)
        return entity

    def _store(self, entity: Entity) -> None:
        self._entities[entity.id : entity.id + 1] = [entity]

    def to_json(self) -> str:
        """What `Resolver.session` needs to go on: the entities, and the turns that are still read."""
        saved = {
            "format": FORMAT,
            "rewrite": self._style._asdict(),
            "entities": [entity.to_dict() for entity in self._entities],
            "speakers": self._entity_of_speaker,
            "turns": [turn._asdict() for turn in self._turns],
            "history": self._history.to_dict(),
        }
        return json.dumps(saved)

    def _load(self, text: str | bytes) -> None:
        try:
            saved = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
            if (version := saved["format"]) != FORMAT:
                raise ValueError(f"its format {version!r} is unknown to this release, which reads {FORMAT}")
            self._style = Style(**saved["rewrite"])
            self._history = History.from_dict(migrations.saved_session(saved)["history"])
            for number, known in enumerate(saved["entities"]):
                if known["id"] != number:
                    raise ValueError(f"entity {number} is missing")
                self._store(Entity(number, known["name"], known["type"], tuple(known["aliases"])))
            self._entity_of_speaker = {name: self._known(entity) for name, entity in saved["speakers"].items()}
            for turn in saved["turns"]:
                entity_at = {int(head): self._known(entity) for head, entity in turn["entity_at"].items()}
                self._turns.append(_KeptTurn(*read_message(turn, "a turn"), entity_at))
        except KeyError as error:
            raise InputError(f"the saved session cannot be read: the key {error} is missing") from error
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"the saved session cannot be read: {error}") from error

    def _known(self, entity: object) -> int:
        if not isinstance(entity, int) or not 0 <= entity < len(self._entities):
            raise ValueError(f"entity {entity!r} is missing")
        return entity


def _in_turn(mention: Mention, start: int, entity: int) -> TurnMention:
    head = (mention.head[0] - start, mention.head[1] - start)
    return TurnMention(mention.start - start, mention.end - start, mention.text, mention.confidence, entity, head)


def _speaker_of(cluster: Cluster, window: _Window) -> str:
    """Who says *I* for it, outside quotations; "" if nobody does."""
    selves = (mention for mention in cluster if mention.person == 1 and mention.number == "singular")
    return next((m.speaker for m in selves if m.speaker == window.turns[window.turn_of(m)].speaker), "")


def _updated(entity: Entity, cluster: Cluster, language: Language) -> Entity:
    """A name gives way only to the first proper name, or to a fuller form of itself."""
    old, new = read_name(entity.name, language), read_name(cluster.name, language)
    is_fuller = is_within(old, new) and len(cluster.name) > len(entity.name)
    is_better = bool(cluster.aliases) and (not entity.aliases or is_fuller)
    return replace(
        entity,
        name=cluster.name if is_better else entity.name,
        type=entity.type or cluster.type,
        aliases=tuple(dict.fromkeys((*entity.aliases, *cluster.aliases))),
    )
