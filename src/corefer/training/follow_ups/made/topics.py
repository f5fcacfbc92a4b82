"""Things that a chat can be about, each with questions that name it, from four kinds of text."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from corefer.core.messages import Message
from corefer.standalone.phrases import core, determiner, is_plural, preposition
from corefer.training.follow_ups.made.sentences import Parser, Sentence, questions_from, sentences_of
from corefer.training.recipes.corpora import json_lines

_REMARKS = ("Tell me about {}.", "Tell me about {}.", "I am using {}.", "I have a problem with {}.", "Explain {} to me")
_MOST_STATEMENTS, _LONGEST_STATEMENT = 7, 26
_ASIDE = re.compile(r" ?\([^()]*\)")
_IDENTIFIER = re.compile(r"\b[a-z][\w.]*(?:_[a-z]+(?:\(\))?|\(\))")
_NAME = re.compile(r"[A-Z][\w'&]*(?: (?:[A-Z][\w'&]*|&|of|de))*(?<! of)(?<! de)")
_NO_OFFER = re.compile(r"(?:\b(?:in|at|on|from|by|to|for|of|near)(?: the)?|\d\w*,?) $")


class Fact(NamedTuple):
    question: str  # it names the topic
    answer: str


class Topic(NamedTuple):
    name: str
    cited: str  # with its article
    kind: str  # a noun for what it is, or ""
    opening: Fact  # the exchange that brings it up; only the answer may name it
    facts: Sequence[Fact]
    description: str = ""  # for an item of a list
    plural: bool = False


def talks(data: Path, source: str) -> Iterator[list[Message]]:
    for record in json_lines(data / f"talk-en/{source}.jsonl.gz"):
        yield [Message(name, record["text"][start:end]) for start, end, name in record["speakers"]]


def _statements(sentences: Sequence[str], name: str, parse: Parser, rng: random.Random) -> list[Fact]:
    naming = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])", re.IGNORECASE)
    plain = (_ASIDE.sub("", sentence) for sentence in sentences if naming.search(sentence))
    short = [text for text in plain if 4 < len(text.split()) <= _LONGEST_STATEMENT and text.endswith(".")]
    facts = []
    for text in short[:_MOST_STATEMENTS]:
        if questions := list(questions_from(parse(text), name)):
            facts += [Fact(question, text) for question in dict.fromkeys([questions[0], rng.choice(questions)])]
    return facts


def encyclopedia_topics(data: Path, parse: Parser, rng: random.Random, count: int) -> Iterator[Topic]:
    """No people, of whom the human rewrites have plenty. Every article on a common noun comes first."""
    articles = [*json_lines(data / "prose-en/wikipedia-2015.jsonl.gz")]
    articles += rng.sample([*json_lines(data / "prose-en/wikipedia-2021.jsonl.gz")], len(articles) // 2)
    rng.shuffle(articles)
    articles.sort(key=lambda article: not _is_common_noun(article))
    topics = (topic for article in articles if (topic := _article_topic(article, parse, rng)))
    return (topic for _, topic in zip(range(count), topics, strict=False))


def _is_common_noun(article: dict[str, Any]) -> bool:
    return article["text"].count(f" {_ASIDE.sub('', article['title']).lower()}") > 2


def _article_topic(article: dict[str, Any], parse: Parser, rng: random.Random) -> Topic | None:
    name, sentences = _ASIDE.sub("", article["title"]), sentences_of(article["text"][:12_000])[1:]
    name = name.lower() if _is_common_noun(article) else name
    first = _ASIDE.sub("", sentences[0]) if sentences else ""
    defined = re.match(rf"((?:the |an? )?){re.escape(name)} (is|are|was) (.{{12,}})", first, re.IGNORECASE)
    if (
        not defined
        or re.search(r"\b(?:he|she|his|her)\b", " ".join(sentences[:4]).lower())
        or name[0].isdigit()
        or len(name) < 3
    ):
        return None
    facts = _statements(sentences[1:], name, parse, rng)
    if not facts:
        return None
    definition = parse(" ".join(first.split()[:_LONGEST_STATEMENT]))
    noun = definition.document.heads.index(-1)
    kind = definition.document.lower[noun] if definition.document.fine_tags[noun] == "NN" else ""
    cited = defined[1].lower() + name
    asking = rng.choice(
        [f"What {defined[2]} {cited}?"] * 3 + [facts[-1].question] * 2 + [rng.choice(_REMARKS).format(cited)] * 2
    )
    description = " ".join(re.split(r"[,;.]| that | which ", defined[3])[0].split()[:8])
    return Topic(name, cited, kind, Fact(asking, first), facts, description, plural=defined[2] == "are")


def code_topics(data: Path, parse: Parser, rng: random.Random) -> Iterator[Topic]:
    """Names in Python's PEPs. The opening answer has each as code, in a line or in a block."""
    for record in json_lines(data / "prose-en/peps.jsonl.gz"):
        sentences = [" ".join(text.split()) for text in sentences_of(re.sub(r"(?<!\n)\n(?!\n)", " ", record["text"]))]
        for name, uses in Counter(_IDENTIFIER.findall(record["text"])).most_common(2):
            facts = _statements(sentences, name, parse, rng) if uses > 2 else []
            others = [text for text in sentences if name in text and len(text) < 170 and text.endswith(".")]
            if not facts or not others:
                continue
            kind = re.search(rf"{re.escape(name)} (method|module|attribute|argument|class|field)", record["text"])
            answer = others[0].replace(name, f"`{name}`")
            if "." not in name and rng.random() < 0.5:
                bare = name.removesuffix("()")
                facts = [Fact(fact.question.replace(name, bare), fact.answer) for fact in facts]
                name, answer = bare, f"```python\ndef {bare}(value):\n    pass\n```"
                answer = rng.choice(["", "Here you go:\n\n", "For example:\n\n", "Try this:\n\n"]) + answer
            wish = " ".join(sentences[0].split()[:14])
            yield Topic(name, name, kind[1] if kind else "function", Fact(wish, answer), facts, "")


def support_topics(data: Path, parse: Parser) -> Iterator[Topic]:
    """A thing that a post on Stack Exchange both tells of and asks about."""
    for post, *replies in talks(data, "stackexchange"):
        sentences = [text for text in sentences_of(post.text) if 3 < len(text.split()) < 22 and "http" not in text]
        reply = next((text for message in replies for text in sentences_of(message.text) if 25 < len(text) < 130), "")
        for question in sentences:
            if not reply or not is_complete(question):
                continue
            for name in _nouns(parse(question)):
                if told := [text for text in sentences if text != question and f" {name}" in text]:
                    yield Topic(name, name, "", Fact(told[0], reply), [Fact(question, reply)])
                    break


def is_complete(question: str) -> bool:
    """It opens as a question does, and holds no word that points back."""
    opens = re.match(
        r"(?:how|what|where|when|why|who|which|is|are|can|does|do|should|will) (?!about)", question.lower()
    )
    points = re.search(r"\b(?:it|its|this|that|these|those|they|them|their|he|she|here|else|other)\b", question.lower())
    return bool(opens) and not points and question.endswith("?") and 4 < len(question.split()) < 17


def _nouns(question: Sentence) -> list[str]:
    """Those after a preposition come first, and of them the names."""
    document = question.document
    heads = [word for word in question.types if document.tags[word] in ("NOUN", "PROPN")]
    heads.sort(key=lambda head: (preposition(document, head) is None, document.tags[head] != "PROPN"))
    return [question.spelled(core(document, head)) for head in heads]


class Offer(NamedTuple):
    """An assistant names a place, a film or the like, and the user asks about it without the name."""

    messages: Sequence[Message]
    rewrite: str
    topic: Topic


def offers(data: Path, parse: Parser) -> Iterator[Offer]:
    seen = Counter[str]()
    for talk in talks(data, "schema-guided"):
        for turn in range(2, len(talk) - 1, 2):
            question = talk[turn].text
            if not question.endswith("?") or len(question.split()) > 14 or seen[question.lower()] > 1:
                continue
            wishes = " ".join(message.text for message in talk[: turn - 1])
            name = _offered(talk[turn - 1].text, wishes)
            if name and (named := _naming(parse(question), name, wishes + talk[turn - 1].text)):
                seen[question.lower()] += 1
                facts = [Fact(sentences_of(named)[-1], talk[turn + 1].text)] if named.count("?") == 1 else []
                facts = [fact for fact in facts if name in fact.question]
                place = re.search(
                    rf"{re.escape(name)},? (?:which )?(?:is )?((?:an?|in|at|by) [^.?]{{5,50}})", talk[turn - 1].text
                )
                opening = Fact(talk[0].text, talk[turn - 1].text)
                topic = Topic(name, name, _sought(parse(talk[0].text)), opening, facts, place[1] if place else "")
                yield Offer([talk[0], *talk[max(turn - 3, 1) : turn + 1]], named, topic)


def _offered(answer: str, before: str) -> str | None:
    """The one new name that follows no preposition, and so is no place, date or artist."""
    names = [
        match[0]
        for match in _NAME.finditer(answer)
        if " " in match[0] and match[0] not in before and not _NO_OFFER.search(answer[: match.start()])
    ]
    is_plain = len(names) == 1 and not re.match(r"(?:I|Is|How|Try|Would|Does|There|Okay|Sure|Your|It)\b", names[0])
    return names[0] if is_plain and not re.search("confirm|flight", answer.lower()) else None


def _sought(wish: Sentence) -> str:
    document = wish.document
    objects = (word for word, tag in enumerate(document.fine_tags) if tag == "NN" and document.relations[word] == "obj")
    return next((document.lower[word] for word in objects if document.lower[word] not in ("help", "something")), "")


def _naming(question: Sentence, name: str, history: str) -> str | None:
    document = question.document
    if re.search(r"\b(?:else|other|another|different|that|venue)\b|\b[A-Z]\w+ [A-Z]", question.text):
        return None
    for word, form in enumerate(document.lower):
        is_followed_by_clitic = document.lower[word + 1 : word + 2] in (["'s"], ["'re"])
        if form in ("its", "their"):
            return question.replaced(range(word, word + 1), f"{name}'s")
        if form in ("it", "they", "them") and document.relations[word] != "expl" and not is_followed_by_clitic:
            named = question.replaced(range(word, word + 1), name)
            return re.sub(rf"\b(?:([Dd])o|[Aa]re)(?= {re.escape(name)})", _singular, named)
        if form == "there" and document.relations[word] == "advmod":
            return question.replaced(range(word, word + 1), f"at {name}")
    definite = [word for word in question.types if (the := determiner(document, word)) and document.lower[the] == "the"]
    if not definite or any(document.tags[word] == "PROPN" for word in question.types):
        return None
    noun = max(definite)
    words = core(document, noun)
    if document.lower[noun] in history.lower() and len(words) == 1 and not is_plural(document, noun):
        return question.replaced(range(noun - 1, noun + 1), name)
    if document.dependents(noun, "nmod", "conj", "acl") or document.relations[noun].startswith("obl"):
        return None
    return question.replaced(words, f"{question.spelled(words)} of {name}")


def _singular(verb: re.Match[str]) -> str:
    return f"{verb[1]}oes" if verb[1] else "Is" if verb[0].istitle() else "is"
