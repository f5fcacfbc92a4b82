"""The work on one record: from the record to its result, and from that to an answer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

from corefer.analysis.base import Progress
from corefer.core.checks import Turn, joined_turns
from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.formats.fields import decoded, is_blank, speakers_of, structured
from corefer.formats.records import given_words, text_of
from corefer.languages.hi.script import has_devanagari
from corefer.linking.constraints import Constraints, check_aliases
from corefer.model import ModelSpec
from corefer.resolver import shared_resolver
from corefer.result import Result
from corefer.text.markup import MARKUPS, checked_markup
from corefer.text.reading import text_language

Answer = dict[str, Any]  # plain JSON; the keys "fault" and "notice" hold messages for the user
_CONSTRAINTS = f"an object with keys among: {', '.join(field.name for field in fields(Constraints))}"


def _markup_of(record: Record, chosen: str | None) -> str | None:
    """The record's own choice, else the job's, else the file's. A field that is no single word is the user's own."""
    own = record.get("markup")
    word = own.strip() if isinstance(own, str) else ""
    if word.lower() in (*MARKUPS, "plain"):
        return word
    if word.isalpha() and not record.in_table:
        checked_markup(word)
    return chosen or record.markup


def constraints_of(record: Record, aliases: Sequence[Sequence[str]] = ()) -> Constraints:
    given = structured(record, "constraints", _CONSTRAINTS, dict) or {}
    try:
        # Parquet gives every row all the keys of a column, with null for those that it lacks.
        constraints = Constraints(**{key: decoded(value) for key, value in given.items() if value is not None})
        return replace(constraints, aliases=[*constraints.aliases, *aliases])
    except TypeError:
        raise InputError(f"constraints must be {_CONSTRAINTS}; if the field is your own, rename it") from None


def chat_of(record: Record, column: str) -> tuple[str, list[Turn]] | None:
    """The text and the turns of a record that holds a conversation. A text of its own that says more outranks them."""
    name = "messages" if record.key("messages") and not record.get("turns") else "turns"
    text = record.get(column)
    if text is None or (record.in_table and is_blank(text)):
        turns = structured(record, name, "a list of messages")
        return None if turns is None else joined_turns(turns)
    with suppress(InputError):  # an earlier answer has both
        if isinstance(turns := decoded(record.get(name)), list) and (chat := joined_turns(turns))[0] == text:
            return chat
    return None


@dataclass(frozen=True)
class Task(ABC):
    """It is pickled for other processes, each of which loads the model once."""

    spec: ModelSpec

    def __call__(self, record: Record, ordinal: int, progress: Progress | None = None) -> Answer:
        shared_resolver(self.spec)  # a model that does not load is no record's fault
        try:
            return self.work(record, ordinal, progress)
        except InputError as error:
            return {"fault": str(record.error(error))}

    @abstractmethod
    def work(self, record: Record, ordinal: int, progress: Progress | None = None) -> Answer:
        """`ordinal` is the record's place in the job, from 1."""

    def batch(self, records: Sequence[tuple[int, Record]]) -> list[Answer]:
        return [self(record, ordinal) for ordinal, record in records]

    def options(self) -> dict[str, Any]:
        """All that decides an answer besides the record, as plain JSON."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"task": type(self).__name__, "spec": self.spec.fingerprint()}


@dataclass(frozen=True)
class TextTask(Task):
    """One that resolves the record's text, and answers from the result."""

    column: str = "text"
    aliases: Sequence[Sequence[str]] = ()
    markup: str | None = None
    language: str | None = None

    def __post_init__(self) -> None:
        """A fault in an option is no record's, so `--rejects` must not set every record aside for it."""
        checked_markup(self.markup)
        check_aliases(self.aliases)
        if self.language is not None:
            text_language("", self.spec.read()[1], self.language)

    def work(self, record: Record, ordinal: int, progress: Progress | None = None) -> Answer:
        result = self.result(record, progress)
        return self.answer(record, result, ordinal) | ({"notice": result.notice} if result.notice else {})

    @abstractmethod
    def answer(self, record: Record, result: Result, ordinal: int) -> Answer: ...

    def result(self, record: Record, progress: Progress | None = None) -> Result:
        return result_of(
            record,
            self.spec,
            column=self.column,
            aliases=self.aliases,
            markup=self.markup,
            language=self.language,
            progress=progress,
        )


def result_of(
    record: Record,
    spec: ModelSpec,
    *,
    column: str = "text",
    aliases: Sequence[Sequence[str]] = (),
    markup: str | None = None,
    language: str | None = None,
    progress: Progress | None = None,
) -> Result:
    document = given_words(record, column)
    constraints = constraints_of(record, aliases)
    run = partial(shared_resolver(spec).run, language=language, progress=progress)
    protect = structured(record, "protect", "[[start, end], ...]")
    if document is not None:
        if protect:
            raise InputError("protect counts the characters of a text, but the record is read from its sentences")
        run = partial(run, document)
    else:
        text, speakers = chat_of(record, column) or (text_of(record, column), speakers_of(record))
        run = partial(run, text, speakers=speakers, markup=_markup_of(record, markup), protect=protect)
    result = run(constraints=constraints)
    if result.notice or not has_devanagari(result.text):
        return result
    from corefer.hindi import chains, records  # slow to import, and only Hindi is reviewed

    if not records.is_reviewed(record):
        return result
    return run(constraints=chains.with_corrections(constraints, records.from_record(record), result.linked))
