"""How many turns of each kind are made, and from what."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

from corefer.core.messages import Message
from corefer.training.follow_ups.made.chats import Chat, Chats, careless, said
from corefer.training.follow_ups.made.fragments import Fragments
from corefer.training.follow_ups.made.lists import Lists
from corefer.training.follow_ups.made.sentences import Parser, sentences_of
from corefer.training.follow_ups.made.topics import (
    Fact,
    Topic,
    code_topics,
    encyclopedia_topics,
    is_complete,
    offers,
    support_topics,
    talks,
)
from corefer.training.follow_ups.turns import Turn
from corefer.training.recipes.corpora import json_lines

_ARTICLES = 900
_TRIES = 12  # for each turn that is wanted
_CARELESS = 0.15  # the share of such chats
_COMPARATIVE = re.compile(
    r"\b(?:is (?:[a-z]{2,}er|(?:more|less) [a-z]+)|(?:has|costs|uses) (?:more|less|fewer)(?: [a-z]+)?)(?= than )"
)
_SUPERLATIVE = re.compile(r"\b(?:is|has) the (?:[a-z]{2,}est|most|best) [a-z]{3,}")
_BEFORE_AN_ACTION = re.compile(r"((?:How|Is|Does|Would|Will|What)\b[a-z ]{0,20} it [a-z]+) to [a-z]")
_HOW_TO = re.compile(r"(?:(?:How|Where) (?:do|can) I|How to|Can I) [a-z]{3,} (?=the |my |a )")
_EMPTY_IT = re.compile(
    r"(?:how|is|does|would|why)\b[a-z ]{0,20} it [a-z]+ to [a-z]|(?:is|are) there (?!any)", re.IGNORECASE
)
_AT_A_PLACE = re.compile(
    r"(?:Is|Are) (?:there (?!any|an?other|some|more|other)[a-z -]{4,24}"
    r"|[a-z-]+ (?:allowed|available|included|served))\?"
)
_PLACES = ("restaurant", "hotel", "apartment", "house", "room", "place", "salon")
_OWN_AFFAIRS = re.compile(r"\bmy [a-z]|\byou [a-z ]+ [A-Z][a-z]")
_COURTESY = re.compile(r"(?:(?:no|ok|okay|great),? )?thank|no,? that", re.IGNORECASE)


class Mixture:
    def __init__(self, data: Path, human: Sequence[Turn], parse: Parser) -> None:
        """`human` holds the turns for training that people rewrote."""
        self._data, self._human, self._parse = data, human, parse
        self._rng = rng = random.Random(0)
        self._articles = list(encyclopedia_topics(data, parse, rng, _ARTICLES))
        self._offers = list(offers(data, parse))
        self._support = list(support_topics(data, parse))
        self._code = list(code_topics(data, parse, rng))
        self._services = list(talks(data, "schema-guided"))
        self._posts = [text for talk in talks(data, "stackexchange") for text in sentences_of(talk[0].text)]
        self._chatter = [
            text for talk in talks(data, "topical-chat") for turn in talk for text in sentences_of(turn.text)
        ]

    def _some(self, kind: str, count: int, make: Callable[[], Chat | None]) -> Iterator[Turn]:
        chats = {
            tuple(chat.messages): chat for chat in islice(filter(None, (make() for _ in range(_TRIES * count))), count)
        }
        for number, chat in enumerate(chats.values()):
            messages, rewrite = careless(chat) if self._rng.random() < _CARELESS else chat
            yield Turn(f"{kind}/{number}", tuple(messages), rewrite, f"made/{kind}")

    def turns(self) -> list[Turn]:
        leaving_out = [*self._about_topics(), *self._about_lists()]
        return [*leaving_out, *self._fragments(), *self._complete(leaving_out), *self._everyday(leaving_out)]

    def _about_topics(self) -> Iterator[Turn]:
        how_to = sorted({match[0] for text in self._posts if (match := _HOW_TO.match(text))})
        rng, chats, articles = self._rng, Chats(self._parse, self._rng, how_to), self._articles
        yield from self._some("article", 1600, lambda: chats.about(rng.choice(articles), articles))
        yield from self._some("support", 450, lambda: chats.about(rng.choice(self._support), self._support))
        yield from self._some("code", 220, lambda: chats.about(rng.choice(self._code), self._code))
        yield from self._some("offer", 550, lambda: Chat(*rng.choice(self._offers)[:2]))
        yield from self._some("unsaid", 200, lambda: chats.without_its_topic(rng.choice(articles + self._support)))
        openings = sorted(
            {match[1] for text in self._posts + self._chatter if (match := _BEFORE_AN_ACTION.match(text))}
        )
        wishes = [fact for topic in self._support for fact in topic.facts if fact.question.startswith("How")]
        yield from self._some("action", 90, lambda: chats.about_an_action(rng.choice(wishes), openings))

    def _about_lists(self) -> Iterator[Turn]:
        rng = self._rng
        by_kind: defaultdict[tuple[str, bool], dict[str, Topic]] = defaultdict(dict)
        for offered, topics in enumerate([self._articles, [offer.topic for offer in self._offers]]):
            for topic in topics:
                if topic.kind and topic.facts:
                    by_kind[topic.kind, bool(offered)][topic.name] = topic
        families = [list(family.values()) for family in by_kind.values() if len(family) > 1]
        weights = [min(len(family), 25) for family in families]

        def siblings(*sizes: int) -> list[Topic]:
            family = rng.choices(families, weights)[0]
            return rng.sample(family, min(rng.choice(sizes), len(family)))

        lists = Lists(self._parse, rng, _comparatives(self._data / "prose-en/wikipedia-2015.jsonl.gz"))
        yield from self._some("picking", 560, lambda: lists.picking(siblings(2, 3, 3, 4, 5)))
        yield from self._some("comparing", 330, lambda: lists.comparing(siblings(2, 2, 2, 3)))

    def _fragments(self) -> Iterator[Turn]:
        rng = self._rng
        everyday = [
            Fact(asked.text, answer.text)
            for talk in self._services
            for asked, answer in pairwise(talk)
            if asked.speaker == "user" and is_complete(asked.text) and asked.text.count("?") == 1
        ]
        searched = [
            Fact(turn.messages[0].text, turn.messages[1].text)
            for turn in self._human
            if turn.source == "qrecc/train" and len(turn.messages) > 2
        ]
        pools = [
            [[fact] for fact in rng.sample(everyday, 900)],
            [[fact] for fact in dict.fromkeys(searched)],
            [[fact] for topic in self._support for fact in topic.facts],
            [[topic.opening, topic.facts[0]][rng.randint(0, 1) :] for topic in self._articles],
            [
                [offer.topic.opening, Fact(offer.messages[-1].text, fact.answer)]
                for offer in self._offers[:200]
                for fact in offer.topic.facts
            ],
        ]
        fragments = Fragments(self._parse, rng, [exchanges[-1].question for pool in pools for exchanges in pool])
        yield from self._some(
            "fragment", 850, lambda: fragments.after(rng.choice(rng.choices(pools, [3, 3, 2, 2, 1])[0]))
        )

    def _complete(self, made: Sequence[Turn]) -> Iterator[Turn]:
        """Questions that need nothing: human rewrites, changes of subject, and thanks."""
        rng, chats = self._rng, Chats(self._parse, self._rng)
        rewritten = [turn for turn in self._human if len(turn.messages) > 1 and "article" not in turn.rewrite]
        by_source = [
            [turn for turn in rewritten if turn.source == name]
            for name in ("qrecc/train", "canard/dev", "canard/train")
        ]
        wishes = [talk[0].text for talk in self._services]
        subjects = [
            [turn.messages[0].text for turn in self._human if turn.id.startswith("nq")],
            [turn.rewrite for turn in by_source[0]],
            [text for text in wishes if len(text) < 90 and not re.search(r"\b(?:it|there|that)\b", text)],
            [text for text in self._posts if is_complete(text)],
            [text for text in self._chatter if is_complete(text)],
            [text for text in self._posts + self._chatter if _EMPTY_IT.match(text) and 35 < len(text) < 90],
            [topic.opening.question for topic in self._articles],
            [talk[-2].text for talk in self._services if _COURTESY.match(talk[-2].text)],
        ]

        def history() -> Sequence[Message]:
            messages = rng.choice(made if rng.random() < 0.75 else by_source[0]).messages[:-1]
            return messages[: rng.choice([2, 2, 4])]

        def after(messages: Sequence[Message], question: str) -> Chat:
            return Chat([*messages, Message("user", question)], question)

        def as_rewritten() -> Chat:
            turn = rng.choice(rng.choice(by_source))
            return after(turn.messages[:-1], turn.rewrite)

        def new_subject() -> str:
            return rng.choice(rng.choices(subjects, [3, 1, 2, 2, 1.5, 1, 3, 0.7])[0])

        yield from self._some("rewritten", 600, as_rewritten)
        yield from self._some("new subject", 1000, lambda: after(history(), new_subject()))
        yield from self._some("first", 200, lambda: after([], new_subject()))
        yield from self._some(
            "inside", 130, lambda: chats.inside_one_message(rng.choice(self._support + self._articles), history())
        )

    def _everyday(self, made: Sequence[Turn]) -> Iterator[Turn]:
        """Questions to a service: those that leave out the place on offer, and those about the asker's own affairs."""
        rng = self._rng
        asked = [text for talk in self._services for turn in talk[::2] for text in sentences_of(turn.text)]
        at_a_place = sorted({text for text in asked if _AT_A_PLACE.fullmatch(text)})
        places = [offer for offer in self._offers if offer.topic.kind in _PLACES]
        own = [
            sorted({text for text in texts if is_complete(text) and _OWN_AFFAIRS.search(text) and " the " not in text})
            for texts in (asked, self._posts, self._chatter)
        ]

        def on_offer() -> Chat:
            question, topic = rng.choice(at_a_place), rng.choice(places).topic
            return Chat(said([topic.opening], question), f"{question[:-1]} at {topic.name}?")

        def own_affair() -> Chat:
            question = rng.choice(rng.choice(own))
            return Chat([*rng.choice(made).messages[:-1][:2], Message("user", question)], question)

        yield from self._some("place", 110, on_offer)
        yield from self._some("own affair", 260, own_affair)


def _comparatives(articles: Path) -> list[str]:
    text = " ".join(record["text"] for record in json_lines(articles))
    return _COMPARATIVE.findall(text) * 2 + _SUPERLATIVE.findall(text)[::3]
