"""The table of formats, and how a name, an ending or a first line picks one."""

from collections.abc import Iterable
from pathlib import Path

from corefer.errors import InputError
from corefer.formats import conll2012, conllu, csv, documents, emille, files, html, json, jsonl, parquet, text, tsv
from corefer.formats.base import Format

_MODULES = (text, jsonl, json, conllu, conll2012, csv, tsv, parquet, emille, html)
_ALL = (*(module.FORMAT for module in _MODULES), documents.PDF, documents.DOCX)
FORMATS: dict[str, Format] = {form.name: form for form in _ALL}
WHOLE_FILES = ("text", "html", "pdf", "docx")  # each is one text
INPUT_FORMATS = tuple(name for name, form in FORMATS.items() if form.read)


def format_name(name: str, choices: Iterable[str]) -> str:
    """The one of `choices` that a user means, in any letter case or by another name."""
    choices, wanted = tuple(choices), name.lower()
    meant = (wanted, *(form.name for form in FORMATS.values() if wanted in form.aliases))
    if (found := next((candidate for candidate in meant if candidate in choices), None)) is None:
        raise InputError(f"format {name!r} is not one of: {', '.join(choices)}")
    return found


def format_of(path: str | Path, choices: Iterable[str] = INPUT_FORMATS) -> str | None:
    """The one of `choices` that the file's ending names."""
    ending = files.suffix(path)
    return next((name for name in choices if name in FORMATS and ending.endswith(FORMATS[name].endings)), None)


def told_from(file: files.Input) -> str:
    """By its ending, or failing that by its first line. `.conll` is used for both CoNLL formats."""
    by_ending = format_of(file.path)
    if by_ending not in (None, "conll2012"):
        return by_ending
    first = file.first_line()
    openings = (form.name for form in FORMATS.values() if form.opening and form.opening.match(first))
    return next(openings, by_ending or "text")
