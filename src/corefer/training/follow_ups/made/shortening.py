"""The ways in which a question leaves out a topic that the chat has named."""

import random
from collections.abc import Iterator

from corefer.standalone.phrases import core, determiner, is_plural, preposition, root_of, with_determiner
from corefer.training.follow_ups.made.sentences import Sentence

_Weighted = tuple[str, float]


def named_in(question: Sentence, topic: str) -> range | None:
    """The topic with its article, where it is a whole noun phrase and no possessor."""
    document, words = question.document, question.find(topic)
    if words is None:
        return None
    head = root_of(document, words)
    if (
        document.relations[head] in ("compound", "amod", "nmod:poss", "flat")
        or core(document, head).start < words.start
    ):
        return None
    has_article = words.start and document.lower[words.start - 1] in ("the", "a", "an", "my")
    return range(words.start - bool(has_article), words.stop)


def shortened(question: Sentence, topic: str, kind: str, rng: random.Random) -> str | None:
    """`kind` is a noun for what the topic is, or ""."""
    ways = list(_as_a_modifier(question, topic)) or list(_as_a_phrase(question, topic, kind, rng))
    if not ways:
        return None
    texts, weights = zip(*ways, strict=True)
    return rng.choices(texts, weights)[0]


def _as_a_modifier(question: Sentence, topic: str) -> Iterator[_Weighted]:
    document, words = question.document, question.find(topic)
    if words is None:
        return
    head = root_of(document, words)
    noun, relation = document.heads[head], document.relations[head]
    if relation == "nmod:poss" and document.lower[words.stop : words.stop + 1] in (["'s"], ["'"]):
        owner = range(min(with_determiner(document, head).start, words.start), words.stop + 1)
        yield question.replaced(owner, "their" if is_plural(document, head) else "its"), 2
        yield question.replaced(owner, "the"), 1
    elif relation == "compound" and noun == words.stop and determiner(document, noun) is not None:
        yield question.replaced(words, ""), 1


def _as_a_phrase(question: Sentence, topic: str, kind: str, rng: random.Random) -> Iterator[_Weighted]:
    document, words = question.document, named_in(question, topic)
    if words is None:
        return
    head = root_of(document, words)
    relation, plural, mark = document.relations[head], is_plural(document, head), preposition(document, head)
    pronoun = "it" if not plural else "they" if relation.startswith("nsubj") else "them"
    yield question.replaced(words, pronoun), 0.5 if relation == "nmod" else 3
    yield question.replaced(words, rng.choice(["those", "these"] if plural else ["that", "this"])), 0.35
    pointer = rng.choice(["the", "the", "those" if plural else "that", "these" if plural else "this"])
    if kind and not plural:
        yield question.replaced(words, f"{pointer} {kind}"), 0.7
    if " " in topic and head == words.stop - 1 and document.words[head].isalpha():
        yield question.replaced(words, f"{pointer} {document.lower[head]}"), 1.0 * document.words[head].islower()
    if mark != words.start - 1:
        return
    phrase, governor = range(mark, words.stop), document.heads[head]
    if question.types.get(head) == "place" and document.lower[mark] in ("in", "at", "to"):
        yield question.replaced(phrase, "there"), 3
    if relation == "nmod":
        yield question.replaced(phrase, ""), 4
        article = determiner(document, governor)
        if document.lower[mark] == "of" and article is not None and document.lower[article] == "the":
            owned = question.spelled(range(article + 1, mark))
            yield question.replaced(range(article, words.stop), f"{'their' if plural else 'its'} {owned}"), 1
    elif document.lower[mark] in ("in", "on", "for", "with", "at") and governor < mark - 1:
        yield question.replaced(phrase, ""), 4
