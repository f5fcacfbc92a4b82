"""A parsed sentence, and the questions that a statement answers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from corefer.core.document import Document
from corefer.model import Model
from corefer.standalone.phrases import is_plural, preposition, root_of, subtree, with_determiner
from corefer.text.words import split_words

_LONGEST_QUESTION = 13  # words
_CLAUSES = ("advcl", "conj", "parataxis", "acl:relcl", "acl", "appos", "ccomp", "punct", "cc", "advcl:relcl")
_SENTENCE_END = re.compile(r"(?<=[a-z\d)][.!?])\s+(?=[A-Z])|\n+")


@dataclass(frozen=True)
class Sentence:
    document: Document
    types: dict[int, str]  # the entity type of each mention's head

    @property
    def text(self) -> str:
        return self.document.text

    def spelled(self, words: range) -> str:
        offsets = self.document.offsets
        return self.text[offsets[words.start][0] : offsets[words.stop - 1][1]] if words else ""

    def replaced(self, words: range, text: str) -> str:
        start, end = self.document.offsets[words.start][0], self.document.offsets[words.stop - 1][1]
        if not text:
            return self.text[:start].rstrip() + self.text[end:] if start else capitalised(self.text[end:].lstrip(" ,"))
        return self.text[:start] + (text if start else capitalised(text)) + self.text[end:]

    def find(self, phrase: str) -> range | None:
        """The words that spell it, in any case."""
        start = self.text.lower().find(phrase.lower())
        starts, ends = zip(*self.document.offsets, strict=True)
        if start not in starts or start + len(phrase) not in ends:
            return None
        return range(starts.index(start), ends.index(start + len(phrase)) + 1)


Parser = Callable[[str], Sentence]


def parser_of(model: Model) -> Parser:
    @cache
    def parse(text: str) -> Sentence:
        assert model.analyser is not None
        analysis = model.analyser(split_words(text, model.language))
        return Sentence(analysis.document, dict(zip(analysis.spans[:, 2].tolist(), analysis.types, strict=True)))

    return parse


def sentences_of(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def questions_from(statement: Sentence, topic: str) -> Iterator[str]:
    """Questions that name the topic."""
    for question in (*_about_a_part(statement, topic), *_about_the_clause(statement)):
        is_plain = re.fullmatch(r"[\w '’.()-]+\?", question) and len(question.split()) <= _LONGEST_QUESTION
        points_back = re.search(r"\b(?:it|its|this|these|they|their|he|his|she|her|such|also)\b", question.lower())
        if is_plain and not points_back and topic.lower() in question.lower():
            yield capitalised(question)


def _about_a_part(statement: Sentence, topic: str) -> Iterator[str]:
    """*The main uses of tin are …* gives *What are the main uses of tin?*"""
    document, words = statement.document, statement.find(topic)
    if words is None:
        return
    head = root_of(document, words)
    noun, relation = document.heads[head], document.relations[head]
    if relation not in ("nmod", "nmod:poss", "compound") or noun < 0 or document.tags[noun] != "NOUN":
        return
    part = with_determiner(document, noun)
    whole = range(part.start, max(part.stop, words.stop))
    phrase = _uncapitalised(statement, whole)
    if relation != "nmod:poss":
        phrase = "the " + re.sub(r"^(?:the|an?|some|many|most|several|all|any) ", "", phrase)
    plural = is_plural(document, noun)
    yield f"{'who' if statement.types.get(noun) == 'person' else 'what'} {'are' if plural else 'is'} {phrase}?"


def _uncapitalised(statement: Sentence, words: range) -> str:
    text = statement.spelled(words)
    is_common = words.start == 0 and statement.document.tags[0] != "PROPN" and not text[1:2].isupper()
    return text[0].lower() + text[1:] if is_common else text


def _about_the_clause(statement: Sentence) -> Iterator[str]:
    """The auxiliary goes before the subject, and a question word may take the place of what follows the verb."""
    document = statement.document
    verb = document.heads.index(-1)
    subjects = document.dependents(verb, "nsubj", "nsubj:pass")
    if not subjects or subjects[0] > verb or document.dependents(verb, "expl", "ccomp"):
        return
    subject = _uncapitalised(statement, subtree(document, subjects[0]))
    helpers = [word for word in document.dependents(verb, "aux", "aux:pass", "cop") if word < verb]
    if helpers:
        opening = f"{document.lower[helpers[0]]} {subject} {statement.spelled(range(helpers[0] + 1, verb + 1))}"
    elif supported := _with_do(document.lower[verb], document.fine_tags[verb]):
        opening = f"{supported[0]} {subject} {supported[1]}"
    else:
        return
    later = (word for word in document.children[verb] if word > verb)
    argument = next((word for word in later if document.relations[word] not in _CLAUSES), None)
    if argument is None:
        yield f"{opening}?"
        return
    whole = f"{opening} {statement.spelled(range(verb + 1, _before_clauses(document, argument)))}?"
    yield whole
    yield f"{('why', 'how')[len(whole) % 2]} {whole}"
    mark, kind = preposition(document, argument), statement.types.get(argument)
    if document.relations[argument] == "obj":
        yield f"what {opening}?"
    elif mark is not None and document.tags[verb] == "VERB":
        asking = {"time": "when", "place": "where"}.get(kind or "")
        yield f"{asking} {opening}?" if asking else f"what {opening} {document.lower[mark]}?"


def _before_clauses(document: Document, head: int) -> int:
    words = subtree(document, head)
    breaks = (word for word in range(head + 1, words.stop) if document.tags[word] in ("PUNCT", "CCONJ", "PRON"))
    return next((word for word in breaks if document.words[word] != "-"), words.stop)


def _with_do(form: str, tag: str) -> tuple[str, str] | None:
    """For a verb in the present."""
    if tag == "VBP":
        return "do", form
    if tag != "VBZ" or form == "is":
        return None
    stem = re.sub(r"(?<=ss|sh|ch|.x|.o)es$|s$", "", re.sub("ies$", "y", form))
    return "does", "have" if form == "has" else stem
