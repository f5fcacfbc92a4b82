"""Answers that set things side by side, and questions that pick one of them or compare them."""

import random
import re
from collections.abc import Sequence

from corefer.training.follow_ups.made.chats import Chat, said
from corefer.training.follow_ups.made.sentences import Parser, capitalised
from corefer.training.follow_ups.made.shortening import named_in
from corefer.training.follow_ups.made.topics import Fact, Topic

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_WISHES = (
    "Can you list some {}s?",
    "Which {} do you suggest?",
    "Name a few {}s.",
    "What {}s are there?",
    "I need a {}",
)
_LEADS = ("", "", "Here are a few:\n\n", "Some options:\n\n", "I found these {}s:\n\n", "Sure! You could look at:\n\n")
_ENDS = ("", "", "", "\n\nWould you like more details?", "\n\nLet me know which one interests you.")
_ITEMS = (
    "{number}. **{name}**: {description}",
    "{number}. **{name}** - {description}.",
    "{number}. {name} ({description})",
    "{number}. {name}",
    "- {name}: {description}",
    "- **{name}** is {description}.",
    "* {name}",
    "### {name}\n{description}.\n",
)
_COMPARING = (
    "Compare {} and {}.",
    "What is the difference between {} and {}?",
    "{} vs {}",
    "Should I choose {} or {}?",
    "How does {} compare with {}?",
    "Tell me about {} and {}.",
    "I'm deciding between {} and {}.",
)
# Each as it is asked, and in full.
_ABOUT_ALL = (
    ("How do they differ?", "How do {} differ?"),
    ("What's the difference?", "What's the difference between {}?"),
    ("What are the main differences between them?", "What are the main differences between {}?"),
    ("How are the two related?", "How are {} related?"),
    ("What do they have in common?", "What do {} have in common?"),
    ("Are those similar?", "Are {} similar?"),
    ("Can I use both?", "Can I use both {}?"),
)


def _joined(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"


class Lists:
    def __init__(self, parse: Parser, rng: random.Random, comparatives: Sequence[str]) -> None:
        """`comparatives` are such as *is older* and *has more rooms*."""
        self._parse, self._rng, self._comparatives = parse, rng, comparatives

    def _answer(self, topics: Sequence[Topic]) -> str:
        rng = self._rng
        names = [capitalised(topic.name) for topic in topics]
        descriptions = [topic.description or f"a {topic.kind}" for topic in topics]
        form = rng.random()
        if form < 0.14:
            return rng.choice(["There are {}.", "The best known are {}.", "You could try {}."]).format(
                _joined([topic.cited for topic in topics])
            )
        if form < 0.24:
            rows = [f"| {name} | {description} |" for name, description in zip(names, descriptions, strict=True)]
            body = "\n".join([f"| {capitalised(topics[0].kind)} | Notes |", "|---|---|", *rows])
        elif form < 0.3:
            header, row = " | ".join(names), " | ".join(descriptions)
            body = f"| Feature | {header} |\n{'|---' * (len(names) + 1)}|\n| Summary | {row} |"
        else:
            item, listed = rng.choice(_ITEMS), enumerate(zip(names, descriptions, strict=True), 1)
            body = "\n".join(item.format(number=n, name=name, description=about) for n, (name, about) in listed)
        return rng.choice(_LEADS).format(topics[0].kind) + body + rng.choice(_ENDS)

    def _history(self, topics: Sequence[Topic], compared: bool) -> list[Fact]:
        rng = self._rng
        wish = rng.choice(_WISHES).format(topics[0].kind)
        if len(topics) > 2 or rng.random() > (0.8 if compared else 0.4):
            return [Fact(wish, self._answer(topics))]
        told = [f"{capitalised(topic.cited)} is {topic.description or 'a ' + topic.kind}" for topic in topics]
        if compared and rng.random() < 0.2:
            return [Fact(f"What is {topic.cited}?", f"{text}.") for topic, text in zip(topics, told, strict=True)]
        prose = rng.choice([f"{told[0]}. {told[1]}.", f"{told[0]}, while {told[1]}."])
        if rng.random() < 0.2:
            return [Fact(wish, prose)]
        asking = capitalised(rng.choice(_COMPARING).format(*(topic.cited for topic in topics)))
        return [Fact(asking, rng.choice([prose, prose, "", self._answer(topics)]))]

    def _pointer(self, topics: Sequence[Topic], index: int) -> str:
        rng, kind = self._rng, topics[index].kind
        ordinal = "last" if index == len(topics) - 1 and rng.random() < 0.4 else _ORDINALS[index]
        ways = [f"the {ordinal} one"] * 5 + [f"the {ordinal}", f"the {ordinal} {kind}", f"the {ordinal} option"]
        ways.append(rng.choice(["number {}", "#{}", "option {}"]).format(index + 1))
        ways += [("the former", "the latter")[index]] * 3 if len(topics) == 2 else []
        told = re.match(r"an? ([A-Za-z]+) \w", topics[index].description)
        if told and sum(told[1] in topic.description for topic in topics) == 1 and told[1] != kind:
            ways.append(f"the {told[1]} one")
        return rng.choice(ways)

    def _pointing(self, topics: Sequence[Topic], index: int) -> tuple[str, Fact] | None:
        topic = topics[index]
        plain = [Fact(f"Tell me more about {topic.cited}.", topic.opening.answer)]
        fact = self._rng.choice(plain if self._rng.random() < 0.15 else topic.facts)
        question, pointer = self._parse(fact.question), self._pointer(topics, index)
        is_owner = f"{topic.name}'s" in fact.question
        words = question.find(topic.name) if is_owner else named_in(question, topic.name)
        return (question.replaced(words, pointer).replace("the the ", "the "), fact) if words else None

    def picking(self, topics: Sequence[Topic]) -> Chat | None:
        rng, history = self._rng, self._history(topics, compared=False)
        index, other = rng.sample(range(len(topics)), 2)
        if rng.random() < 0.2 and (earlier := self._pointing(topics, other)):
            history.append(Fact(earlier[0], earlier[1].answer))
        if not (pointing := self._pointing(topics, index)):
            return None
        question, fact = pointing
        shown = history[0].question + history[0].answer
        told = re.search(r"the (\w+) one", question)
        if told and told[1] not in (*_ORDINALS, "last") and told[1] not in shown:
            return None
        if rng.random() < 0.12:  # the user picks it first, and then only points to it
            words = named_in(self._parse(fact.question), topics[index].name)
            picked = Fact(f"Tell me about {self._pointer(topics, index)}.", topics[index].opening.answer)
            history += [picked] if words else []
            question = self._parse(fact.question).replaced(words, "it") if words else question
        return Chat(said(history, fact.question if rng.random() < 0.08 else question), fact.question)

    def comparing(self, topics: Sequence[Topic]) -> Chat:
        rng, names = self._rng, _joined([topic.cited for topic in topics])
        if rng.random() < 0.3:
            question, full = rng.choice(_ABOUT_ALL)
            return Chat(said(self._history(topics, compared=True), question), full.format(names))
        predicate = rng.choice(self._comparatives)
        which = rng.choice(["Which"] * 4 + ["Which one"] * 3 + ["Which of them", "Which of these", "Which of the two"])
        which = "Which" if which.endswith("two") and len(topics) > 2 else which
        full = f"{which.partition(' of')[0]} of {names} {predicate}?"
        return Chat(said(self._history(topics, compared=True), f"{which} {predicate}?"), full)
