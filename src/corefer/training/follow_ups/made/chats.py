"""Chats about topics, whose last question leaves the topic out, or needs nothing."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from corefer.core.messages import Message
from corefer.training.follow_ups.made.sentences import Parser
from corefer.training.follow_ups.made.shortening import shortened
from corefer.training.follow_ups.made.topics import Fact, Topic


class Chat(NamedTuple):
    messages: Sequence[Message]
    rewrite: str


def said(exchanges: Sequence[Fact], question: str, answered: bool = True) -> list[Message]:
    messages = []
    for exchange in exchanges:
        messages.append(Message("user", exchange.question))
        messages += [Message("assistant", exchange.answer)] * bool(answered and exchange.answer)
    return [*messages, Message("user", question)]


def careless(chat: Chat) -> Chat:
    """The user types no capital and no question mark."""

    def typed(text: str) -> str:
        return text.lower().removesuffix("?")

    messages = [Message(speaker, typed(text) if speaker == "user" else text) for speaker, text in chat.messages]
    return Chat(messages, typed(chat.rewrite))


class Chats:
    def __init__(self, parse: Parser, rng: random.Random, how_to: Sequence[str] = ()) -> None:
        """`how_to` holds openings such as *How do I change *."""
        self._parse, self._rng, self._how_to = parse, rng, how_to

    def _short(self, topic: Topic, fact: Fact) -> str | None:
        return shortened(self._parse(fact.question), topic.name, topic.kind, self._rng)

    def _stretch(self, topic: Topic, facts: Sequence[Fact]) -> list[Fact]:
        """The topic is brought up, and then mostly left out."""
        later = [
            Fact(self._rng.random() < 0.8 and self._short(topic, fact) or fact.question, fact.answer) for fact in facts
        ]
        return [topic.opening, *later]

    def about(self, topic: Topic, others: Sequence[Topic]) -> Chat | None:
        """The chat may have begun with one of the `others`."""
        rng = self._rng
        last, *earlier = rng.sample(topic.facts, len(topic.facts))
        answered = topic.name.lower() not in topic.opening.question.lower() or rng.random() < 0.45
        earlier = [fact for fact in earlier if fact.answer != last.answer][: rng.randint(0, 1 if answered else 4)]
        exchanges = self._stretch(topic, earlier)
        if rng.random() < (0.2 if answered else 0.45):
            other = rng.choice(others)
            exchanges = self._stretch(other, other.facts[: 0 if answered else rng.randint(0, 2)]) + exchanges
        if last.question == topic.opening.question:
            return None
        if rng.random() < 0.14:
            return Chat(said(exchanges, last.question, answered), last.question)
        question, rewrite = self._short(topic, last), last.question
        if question and (part := re.match(r"What (?:is|are) (?=the |its )", question)):
            openers = ["What about ", "And ", "Tell me about ", "Can you explain ", *rng.choices(self._how_to, k=4)]
            opener = rng.choice([part[0]] * 8 + openers)
            question, rewrite = (re.sub(r"^What (?:is|are) ", opener, text) for text in (question, rewrite))
        return Chat(said(exchanges, question, answered), rewrite) if question else None

    def inside_one_message(self, topic: Topic, history: Sequence[Message]) -> Chat | None:
        """The question points to its own message, and so needs nothing."""
        question = self._short(topic, topic.facts[0])
        if not question or topic.name not in topic.opening.question:
            return None
        text = f"{topic.opening.question} {question}"
        return Chat([*history, Message("user", text)], text)

    def without_its_topic(self, topic: Topic) -> Chat | None:
        """The question points to something that was never said."""
        question = self._short(topic, topic.facts[0])
        greeting = [Fact("Hello", "Hi! How can I help?")] * (self._rng.random() < 0.3)
        return Chat(said(greeting, question), topic.facts[0].question) if question else None

    def about_an_action(self, asked: Fact, openings: Sequence[str]) -> Chat | None:
        """*How do I X?*, and then one of the `openings`, such as *How long does it take*, with its *to X* left out."""
        action = re.fullmatch(r"How (?:(?:do|can|should) (?:I|you|we)|to) ([\w -]{8,50})\?", asked.question)
        opening = self._rng.choice(openings)
        return action and Chat(said([asked], f"{opening}?"), f"{opening} to {action[1]}?")
