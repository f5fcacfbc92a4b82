"""Chats and short notes drawn from the grammar in `talk.toml`, since no corpus that we may train on has follow-ups.

The grammar marks the entities that it is sure of. A teacher labels the rest.
"""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corefer.core.checks import joined_turns
from corefer.core.document import Span
from corefer.languages.language import Language
from corefer.text.turns import with_turns
from corefer.training.neural.augment import Names
from corefer.training.neural.examples import MAIN_SCHEME, Example, from_corpus
from corefer.training.neural.views import View
from corefer.training.recipes.corpora import marked_record
from corefer.training.recipes.prose import cut, gender_of_text, texts_of

# Each frame's weight.
FOLLOW_UPS = {
    "person": 2, "place": 2, "organisation": 1, "work": 2, "other": 1, "shopping": 5, "news": 6, "errands": 4,
    "couples": 4, "nobody": 1.5,
}  # fmt: skip
ANSWERS = {
    "who_answer": 6, "where_answer": 2, "thing_answer": 4, "empty_it": 8, "maker": 2, "word_as_name": 4, "nobody": 1.5,
}  # fmt: skip
_KINDS = {
    "person": re.compile(r"\((?:[^)]*\bborn\b|[^)]*\d{4} ?[–-][^)]*\d{4})[^)]*\)\W* (?:is|was) an? "),
    "place": re.compile(r" is (?:an?|the) (?:\w+ ){0,2}(?:village|town|city|island|park|district|municipality)\b"),
    "organisation": re.compile(r" (?:is|was) an? (?:\S+ ){0,4}(?:company|organi[sz]ation|club|party|agency|team)\b"),
    "work": re.compile(r" is (?:an?|the) (?:\S+ ){0,5}(?:film|album|song|novel|book|series|game|painting)\b"),
    "other": re.compile(r" is an? "),
}
_PRONOUNS = {"masculine": ("he", "him", "his"), "feminine": ("she", "her", "her")}
_SPEAKERS = (("user", "assistant"), ("User", "Assistant"), ("Customer", "Agent"))
_TITLE_WORDS = 4
_ANSWER_CHARACTERS = (1, 1, 150, 300)
_LABELLED_SHARE, _LOWER_CASE_SHARE, _ORDINARY_NAME_SHARE = 0.4, 0.2, 0.15
_GROUP, _MEMBERS = "3", ("1", "2")
_SLOT = re.compile(r"\{(\w+)\}")
_MARK = re.compile(r"<(\d) ([^<>]*)>")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.?|] ))(<\d )?([a-z])")
_ARTICLE_BEFORE_VOWEL = re.compile(r"\b([Aa]) (?=[aeioAEIO])")


class _Article(NamedTuple):
    title: str
    opening: str
    gender: str


class Grammar(NamedTuple):
    frames: Mapping[str, Sequence[str]]
    rules: Mapping[str, Sequence[str]]
    values: Mapping[str, Sequence[str]]

    @classmethod
    def read(cls) -> "Grammar":
        def alternatives(table: dict[str, str]) -> dict[str, list[str]]:
            return {name: [one.strip() for one in re.split("[/\n]", options)] for name, options in table.items()}

        tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        return cls(**{name: alternatives(table) for name, table in tables.items()})

    def draw(self, frame: str, values: Mapping[str, str], rng: random.Random) -> str:
        def expanded(template: str) -> str:
            return _SLOT.sub(lambda slot: values.get(slot[1]) or expanded(rng.choice(self.rules[slot[1]])), template)

        text = expanded(rng.choice(self.frames[frame]).replace("{lead}", "{lead} "))
        text = _ARTICLE_BEFORE_VOWEL.sub(r"\1n ", re.sub(r" +(?=[ .])", "", text))
        return _SENTENCE_START.sub(lambda start: (start[1] or "") + start[2].upper(), text)


def _articles(data: Path) -> dict[str, list[_Article]]:
    found = defaultdict(list)
    for text in texts_of(data, "wikipedia-2021"):
        heading, _, body = re.sub(r"[<>|]| \(\W*\)", "", text).partition("\n\n")
        opening, title = body.partition("\n")[0], re.sub(r" \(.*", "", heading)
        kind = next((kind for kind, pattern in _KINDS.items() if pattern.search(next(cut(opening, 1), ""))), None)
        gender = gender_of_text(body)
        if kind and (kind == "person") == bool(gender) and len(title.split()) <= _TITLE_WORDS:
            title = f"the {title}" if opening.startswith(f"The {title}") else title
            found[kind].append(_Article(title, opening, gender))
    return found


def _values(grammar: Grammar, names: Names, towns: Sequence[str], gender: str, rng: random.Random) -> dict[str, str]:
    gender = gender or rng.choice(list(_PRONOUNS))
    first_names = names.ordinary if rng.random() < _ORDINARY_NAME_SHARE else names.given[gender]
    proper = {
        "name": first_names,
        "other_name": names.given[rng.choice(list(_PRONOUNS))],
        "noun": names.ordinary,
        "family": names.family,
        "other_family": names.family,
        "brand": rng.choice([names.ordinary, names.family]),
    }
    values = {slot: rng.choice(options).title() for slot, options in proper.items()}
    values |= {slot: rng.choice(options) for slot, options in grammar.values.items()}
    values |= dict(zip(("he", "him", "his"), _PRONOUNS[gender], strict=True))
    return values | {
        "things": values["thing"] + "s",
        "role": rng.choice(names.roles),
        "town": rng.choice(towns),
        "year": str(rng.randint(1950, 2024)),
    }


def _unmarked(marked: str) -> tuple[str, dict[str, list[Span]]]:
    """The plain text, and each entity's mentions in it."""
    entities, removed = defaultdict(list), 0
    for mark in _MARK.finditer(marked):
        start = mark.start() - removed
        entities[mark[1]].append((start, start + len(mark[2])))
        removed += len(mark[0]) - len(mark[2])
    return _MARK.sub(r"\2", marked), entities


def _as_view(marked: str, language: Language, rng: random.Random) -> View:
    turns = marked.split(" | ")
    speakers = (rng.choice(_SPEAKERS) * len(turns))[: len(turns)]
    if len(turns) > 1 and rng.random() < _LABELLED_SHARE:
        turns = [f"{speaker}: {turn}" for speaker, turn in zip(speakers, turns, strict=True)]
    if rng.random() < _LOWER_CASE_SHARE:
        turns = [turn.lower().rstrip(".?") for turn in turns]
    text, entities = _unmarked("\n".join(turns))
    document = marked_record({"text": text, "clusters": list(entities.values())}, language)
    if len(turns) > 1:
        document = with_turns(document, joined_turns(zip(speakers, text.split("\n"), strict=True))[1])
        document = replace(document, sentence_starts=sorted({*document.sentence_starts, *document.paragraph_starts}))
    number = {entity: place for place, entity in enumerate(entities)}
    members = {number[_GROUP]: [number[member] for member in _MEMBERS]} if _GROUP in number else {}
    example: Example = replace(from_corpus(document, language, MAIN_SCHEME, False), members=members)
    return View(example, replace(document, sentence_starts=()), language)


def is_faithful(drawn: Example, labelled: Example) -> bool:
    """The teacher kept each of the grammar's entities whole, and joined no speaker's label to it."""
    words, chain_of = labelled.document.words, labelled.entities[MAIN_SCHEME]
    of_labels = {chain for head, chain in chain_of.items() if ":" in words[head + 1 : head + 2]}
    chains_of_entity = defaultdict(list)
    for head, entity in drawn.entities[MAIN_SCHEME].items():
        chains_of_entity[entity].append(chain_of.get(head))
    linked = [set(chains) for chains in chains_of_entity.values() if len(chains) > 1]
    return all(len(chains) == 1 and chains.isdisjoint({None, *of_labels}) for chains in linked)


def talk(
    data: Path, language: Language, names: Names, words: float, frames: Mapping[str, float] = FOLLOW_UPS
) -> Iterator[View]:
    rng, grammar, articles = random.Random(0), Grammar.read(), _articles(data)
    towns = [article.title.partition(",")[0] for article in articles["place"]]
    while words > 0:
        (frame,) = rng.choices(list(frames), list(frames.values()))
        article = rng.choice(articles[frame]) if frame in _KINDS else _Article("", "", "")
        answer = next(cut(article.opening, rng.choice(_ANSWER_CHARACTERS)), "").strip()
        values = _values(grammar, names, towns, article.gender, rng) | {"title": article.title, "answer": answer}
        view = _as_view(grammar.draw(frame, values, rng), language, rng)
        words -= len(view.shown.words)
        yield view
