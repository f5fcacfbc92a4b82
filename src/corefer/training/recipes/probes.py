"""Short English examples that ask about one pronoun: WinoGrande's problems, and couples found in plain prose."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from corefer.core.document import Span
from corefer.languages.language import Language
from corefer.training.neural.augment import Names
from corefer.training.neural.examples import Example, from_corpus
from corefer.training.recipes.corpora import json_lines, marked_record

_SUBJECT = {"masculine": "he", "feminine": "she"}
_OWNER = {"masculine": "his", "feminine": "her"}
_OPENS_A_CLAUSE = re.compile(r"([.,;]|\b(because|so|but|and|since|as|although|though|while|when|if)) $")
_THING = re.compile(r"\b[Tt]he _(?= (?:(is|was|has)|are|were|have)\b)")
_PLURAL = re.compile(r"\b(?!(?:was|has|his|is|as)\b)[a-z]+s\b|\b(?:and|people|children|they|their|family|band|team)\b")
_PERSON = re.compile(r"\b(?:[Hh]e|[Ss]he)\b|\b[A-Z][a-z]+(?: [A-Z][a-z]*\.?)*(?<!\.)")


def _asking(text: str, clusters: list[list[Span]], language: Language, scheme: str) -> Example:
    """The first mention of the first cluster is the pronoun."""
    document = marked_record({"text": text, "clusters": clusters}, language)
    example = from_corpus(document, language, scheme, False)
    return replace(example, true_sentences=False, anaphors=frozenset([document.clusters[0][0].start]))


def _pronoun_for_blank(text: str, options: list[str], names: Names) -> tuple[Span, str] | None:
    """The stretch that a pronoun can replace, and that pronoun, where it would fit both options."""
    if thing := _THING.search(text):
        return thing.span(), "it" if thing[1] else "they"
    genders = {names.gender_of.get(option.lower(), "") for option in options}
    gender, blank = genders.pop(), text.index("_")
    if genders or not gender or not options[0].istitle():
        return None
    if owner := re.search("_ ?'s", text):
        return owner.span(), _OWNER[gender]
    return ((blank, blank + 1), _SUBJECT[gender]) if _OPENS_A_CLAUSE.search(text[:blank]) else None


def winogrande(data: Path, language: Language, names: Names) -> Iterator[Example]:
    for record in json_lines(data / "winogrande/train.jsonl.gz"):
        text, options = record["text"], record["options"]
        if not (found := _pronoun_for_blank(text, options, names)):
            continue
        (start, end), pronoun = found
        before = text[:start]
        text = before + (pronoun.title() if before.endswith(". ") else pronoun) + text[end:]
        patterns = [rf"(?:\b(?:[Tt]he|[Aa]n?) )?\b{re.escape(option)}\b" for option in options]
        clusters = [[match.span() for match in re.finditer(pattern, before)] for pattern in patterns]
        if all(clusters):
            right = [(start, start + len(pronoun)), *clusters.pop(record["answer"])]
            yield _asking(text, [right, *clusters], language, "gap")


def _people(sentence: str, names: Names) -> list[re.Match[str]]:
    known = {*names.gender_of, *_SUBJECT.values()}
    return [match for match in _PERSON.finditer(sentence) if match[0].split()[0].lower() in known]


def _named(sentence: str, names: Names, rng: random.Random) -> str:
    """With a name in place of an opening *He* or *She*."""
    for gender, pronoun in _SUBJECT.items():
        if sentence.startswith(f"{pronoun.title()} "):
            return rng.choice(names.given[gender]).title() + sentence[len(pronoun) :]
    return sentence


def couples(data: Path, language: Language, names: Names) -> Iterator[Example]:
    """*They*, after a sentence that has two people and nothing plural, is taken to be those two."""
    rng = random.Random(0)
    for path in sorted(data.glob("prose-en/*.jsonl.gz")):
        for record in json_lines(path):
            for first, second in pairwise(re.split(r"(?<=[a-z\d)]{2}\.) +|\n+", record["text"])):
                pronoun = re.match(r"(?:[^,.]{3,25}, )?\b([Tt]hey|[Tt]heir)\b", second)
                if not pronoun or len(first) > 160 or len(second) > 200 or _PLURAL.search(first):
                    continue
                first = _named(first, names, rng) if rng.random() < 0.75 else first
                people = _people(first, names)
                if len(people) == 2 and people[0].start() < 20 and people[1][0][0].isupper():
                    start, end = (len(first) + 1 + edge for edge in pronoun.span(1))
                    clusters = [[(start, end)], *([person.span()] for person in people)]
                    example = _asking(f"{first} {second}", clusters, language, "ontonotes")
                    yield replace(example, members={0: (1, 2)})
