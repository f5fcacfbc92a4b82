"""One run of `corefer resolve`: records in, answers out."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import corefer
from corefer.cli.terminal import (
    check_not_input,
    harmless,
    output_stream,
    pretty,
    progress_bar,
    warn,
    warn_all,
    write_parts,
)
from corefer.errors import InputError
from corefer.formats import files
from corefer.formats.records import INPUT_FORMATS, Record, expand, format_name, format_of, read_records
from corefer.formats.writers import json_line
from corefer.jobs.journal import Journal, Numbered
from corefer.jobs.task import OUTPUT_FORMATS, Answer, Task
from corefer.model import locate
from corefer.rewriting.rewrite import Style

Answers = Iterator[tuple[Record, Answer]]
_WORTH_RESUMING = 20  # records


class Run:
    def __init__(
        self,
        inputs: Sequence[str],
        from_format: str | None,
        to: str | None,
        output: Path | None,
        column: str,
        rejects: Path | None,
    ) -> None:
        skipped: list[str] = []
        self.output = None if str(output) == files.STANDARD_STREAM else output
        self.paths, self.column, self.rejects = expand(inputs, skipped), column, rejects
        warn_all([f"{path} is not read: its ending names no format" for path in skipped])
        for path in (self.output, rejects):
            check_not_input(path, self.paths)
        if self.output and rejects and self.output.resolve() == rejects.resolve():
            raise InputError(f"{rejects} cannot take both the output and the bad records")
        form = format_name(from_format, INPUT_FORMATS) if from_format else None
        records = (record for path in self.paths for record in read_records(path, form, column))
        first = list(islice(records, 1))
        self.records = chain(first, records)
        self.one_text_each = all((form or format_of(path)) == "text" for path in self.paths)
        self.on_terminal = self.output is None and sys.stdout.isatty()
        self.form = format_name(to, OUTPUT_FORMATS) if to else self._default_format(first[0].format if first else "")
        self.set_aside = 0
        if self.form == "parquet" and self.on_terminal:
            raise InputError("Parquet is binary; name a file for it with --output")

    def _default_format(self, input_format: str) -> str:
        if self.output and (
            by_ending := "html" if files.suffix(self.output) in (".html", ".htm") else format_of(self.output)
        ):
            return {"tsv": "csv", "json": "jsonl"}.get(by_ending, by_ending)
        return "pretty" if self.on_terminal else input_format if input_format in ("conllu", "conll2012") else "jsonl"

    def go(
        self,
        recipe: tuple[Any, ...],
        style: Style,
        aliases: list[list[str]],
        jobs: int | None,
        ray: bool,
        address: str | None,
    ) -> int:
        """Returns the number of records that were set aside."""
        task = Task(recipe, self.form, self.column, style, aliases)
        journal = None
        if self.output and (self.output.is_file() or not self.output.exists()):
            model = sorted(
                (path.name, path.stat().st_size, path.stat().st_mtime) for path in locate(recipe[0]).iterdir()
            )
            journal = Journal(
                self.output, repr((corefer.__version__, model, recipe[:2], self.form, self.column, style, aliases))
            )
        try:
            with ExitStack() as stack:
                stream = stack.enter_context(output_stream(self.output, journal.folder if journal else None))
                aside = stack.enter_context(output_stream(self.rejects)) if self.rejects else None

                def work(records: Numbered) -> Iterable[tuple[Record, Answer]]:
                    return stack.enter_context(closing(self._answers(task, records, jobs, ray, address)))  # type: ignore[type-var]

                numbered = enumerate(self.records, 1)
                self._write(self._good(journal.answers(numbered, work) if journal else work(numbered), aside), stream)
        except BaseException:
            if journal and journal.reused + journal.finished < _WORTH_RESUMING:
                journal.remove()
            raise
        if journal:
            journal.remove()
            if journal.reused:
                warn(f"{journal.reused} records were taken over from an earlier run", "note")
        if self.set_aside:
            warn(f"{self.set_aside} bad records were set aside in {self.rejects}")
        return self.set_aside

    def _answers(self, task: Task, records: Numbered, jobs: int | None, ray: bool, address: str | None) -> Answers:
        if self.on_terminal and not (ray or jobs):
            # The bar must be gone before each answer is shown below it.
            for ordinal, record in records:
                with progress_bar(harmless(record.name), 1) as advance:
                    answer = task(record, ordinal, advance)
                yield record, answer
            return
        with progress_bar(
            "Resolving", len(self.paths) if self.one_text_each else None, not self.on_terminal
        ) as advance:
            for done, answered in enumerate(self._executor(task, records, jobs, ray, address, advance), 1):
                advance(done, f"{done:,} done")
                yield answered

    def _executor(
        self,
        task: Task,
        records: Numbered,
        jobs: int | None,
        ray: bool,
        address: str | None,
        advance: Callable[..., None],
    ) -> Answers:
        if ray:
            from corefer.jobs.cluster import on_ray

            yield from on_ray(task, records, address, jobs)
        elif jobs and jobs > 1:
            from corefer.jobs.parallel import in_processes

            yield from in_processes(task, records, jobs)
        else:
            for ordinal, record in records:
                yield record, task(record, ordinal, lambda share, before=ordinal - 1: advance(before + share))  # type: ignore[misc]

    def _good(self, answers: Iterable[tuple[Record, Answer]], aside: IO[bytes] | None) -> Answers:
        for record, answer in answers:
            if "fault" not in answer:
                yield record, answer
            elif aside is None:
                raise InputError(answer["fault"])
            else:
                self.set_aside += 1
                note = {"file": record.source, "line": record.line, "cause": answer["fault"], "record": record.fields}
                write_parts(aside, [json_line(note)])

    def _write(self, answers: Answers, stream: IO[bytes]) -> None:
        outputs = (answer["output"] for _, answer in answers)
        rows = ((record, record.fields | answer["fields"]) for record, answer in answers)
        parts: Iterable[str]
        if self.form in ("parquet", "csv"):
            from corefer.formats.base import Output, Row
            from corefer.formats.table import FORMATS

            form = "tsv" if self.output and files.suffix(self.output) == ".tsv" else self.form
            FORMATS[form].write((Row(fields, record) for record, fields in rows), Output(stream))
            return
        if self.form == "html":
            from corefer.viewer.page import page_parts

            parts = page_parts(outputs)
        elif self.form == "pretty":
            parts = (pretty(view, self.on_terminal) for view in outputs)
        elif self.form == "jsonl":
            parts = (json_line(fields) for _, fields in rows)
        else:
            apart = self.form == "text" and (len(self.paths) > 1 or self.on_terminal)
            parts = (text + "\n" if apart and not text.endswith("\n") else text for text in outputs)
        if self.on_terminal and self.form != "pretty":
            parts = map(harmless, parts)
        write_parts(stream, parts, flush=self.output is None and self.form != "html")
