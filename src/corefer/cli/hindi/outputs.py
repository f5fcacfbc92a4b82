"""Where annotated texts go, and in which format."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from corefer.cli.endings import output_format
from corefer.cli.hindi.inputs import File
from corefer.cli.overwriting import check_not_input, is_review_sheet, work_in
from corefer.cli.terminal import is_terminal, output_stream, pretty, progress_bar
from corefer.errors import InputError
from corefer.formats import emille, files
from corefer.formats.base import Output
from corefer.formats.table import FORMATS, format_name
from corefer.hindi import records
from corefer.hindi.annotation import Annotated
from corefer.hindi.grammar import Grammar
from corefer.hindi.sheet import concordance
from corefer.hindi.view import view
from corefer.hindi.work import Tags, keeps_sheet, keeps_tags, tags_in

# What is done to a text once the format of its output is known.
Work = Callable[[Annotated, str], Annotated]

PRETTY, _PRETTY_ENDING = "pretty", ".out"
_ITEMS: dict[str, Callable[[Iterable[Annotated]], Iterable[Any]]] = {
    emille.NAME: lambda texts: map(records.emille_row, texts),
    "jsonl": lambda texts: map(records.json_row, texts),
    "json": lambda texts: map(records.json_row, texts),
    "conllu": lambda texts: map(records.to_conllu, texts),
    "csv": concordance,
    "tsv": concordance,
    "html": lambda texts: map(view, texts),
}
_SHEETS = ("csv", "tsv")
_CHOICES = (*_ITEMS, PRETTY)
_ENDINGS_OF_ANY_FORMAT = (".txt", ".xml")  # EMILLE's files have these too


def asked_format(to: str | None) -> str | None:
    """Tagged text is EMILLE."""
    name = format_name(to, (*_CHOICES, "text")) if to else None
    return emille.NAME if name == "text" else name


def _own_format(first: Annotated | None) -> str:
    read_as = first.record.format if first else "text"
    return emille.NAME if read_as in ("text", emille.NAME) else read_as if read_as in ("conllu", "json") else "jsonl"


def _format(to: str | None, output: Path | None, first: Annotated | None) -> str:
    ending = files.suffix(output) if output else ""
    if to is None and (is_terminal(output) or ending == _PRETTY_ENDING):
        return PRETTY
    return output_format(to, None if ending in _ENDINGS_OF_ANY_FORMAT else output, _CHOICES, _own_format(first))


def _in_utf_8(annotated: Annotated) -> Annotated:
    record = annotated.record
    if record.format != emille.NAME:
        return annotated
    return replace(annotated, record=replace(record, origin=record.origin._replace(encoding="utf-8")))


def _keeps_work(texts: Sequence[Annotated], form: str, output: Path, grammar: Grammar) -> bool:
    """A sheet may follow one whose corrections are merged, and tagged texts may follow those that they include."""
    if form in _SHEETS:
        return is_review_sheet(output) and keeps_sheet(texts, output, grammar)
    return form not in ("html", PRETTY) and tags_in(output) is not Tags.NONE and keeps_tags(texts, output)


def _write(texts: Iterable[Annotated], form: str, output: Path | None, grammar: Grammar) -> None:
    on_terminal, keeps_work = is_terminal(output), False
    if output and work_in(output):
        texts = list(texts)
        keeps_work = _keeps_work(texts, form, output, grammar)
    with output_stream(output, coloured=form == PRETTY, keeps_work=keeps_work) as stream:
        if form == PRETTY:
            files.write_parts(stream, (pretty(dict(view(text)), on_terminal) for text in texts))
        else:
            FORMATS[form].write(_ITEMS[form](map(_in_utf_8, texts) if on_terminal else texts), Output(stream))


def _peeked(texts: Iterable[Annotated]) -> tuple[Annotated | None, Iterator[Annotated]]:
    remaining = iter(texts)
    first = next(remaining, None)
    return first, chain([first] if first else [], remaining)


def is_folder(output: str | None, given: Sequence[str]) -> bool:
    """It is one, ends in a slash, or has no ending and is to hold a folder or several files."""
    if output is None or output == files.STANDARD_STREAM:
        return False
    many = len(given) > 1 or Path(given[0]).is_dir()
    return Path(output).is_dir() or output.endswith(("/", os.sep)) or (many and not Path(output).suffix)


def write_file(texts: Iterable[Annotated], work: Work, to: str | None, output: Path | None, grammar: Grammar) -> None:
    first, texts = _peeked(texts)
    form = _format(to, output, first)
    _write((work(text, form) for text in texts), form, output, grammar)


def _targets(inputs: Sequence[File], to: str | None, folder: Path) -> list[Path]:
    """Each input's own name, with a new ending if it changes its format."""
    names = [file.name for file in inputs]
    if to not in (None, emille.NAME):
        names = [name.with_suffix(_PRETTY_ENDING if to == PRETTY else FORMATS[to].endings[0]) for name in names]
    if any(file.path == files.STANDARD_STREAM for file in inputs) or len(set(names)) < len(names):
        raise InputError(f"{folder}: to fill a folder, the inputs must be files with different names")
    sources = {Path(file.path).resolve() for file in inputs}
    for name in names:
        check_not_input(folder / name, sources & {(folder / name).resolve()})
    return [folder / name for name in names]


def write_folder(
    inputs: Sequence[File],
    contents: Iterable[Iterable[Annotated]],
    work: Work,
    to: str | None,
    folder: Path,
    grammar: Grammar,
) -> None:
    """`contents` holds each input's texts."""
    targets = _targets(inputs, to, folder)
    with progress_bar("Annotating", len(inputs)) as advance:
        for done, (target, content) in enumerate(zip(targets, contents, strict=True), 1):
            first, texts = _peeked(content)
            form = to or _own_format(first)
            if to is None and first and first.record.format not in ("text", form):
                target = target.with_name(target.name + FORMATS[form].endings[0])
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"{target.parent}: the folder cannot be made: {error.strerror}") from error
            _write((work(text, form) for text in texts), form, target, grammar)
            advance(done)
