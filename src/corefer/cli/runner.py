"""One run of a command over many records: records in, answers out, with progress, rejects and resuming."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, Any

import typer

from corefer.cli.inputs import Inputs
from corefer.cli.overwriting import check_not_input
from corefer.cli.terminal import harmless, is_terminal, output_stream, progress_bar, warn
from corefer.errors import InputError
from corefer.formats import files
from corefer.formats.base import Output, Record, Row
from corefer.formats.jsonl import json_line
from corefer.jobs.task import Answer, Task
from corefer.jobs.workers import Workers
from corefer.text.reading import MODEL_FOR_ANY

Answers = Iterator[tuple[Record, Answer]]
SOME_SET_ASIDE = 3  # the exit status
_NOTICES_SHOWN = 5


def rows_of(answers: Answers, rows: Callable[[Record, Answer], list[dict[str, Any]]], target: Output) -> Iterator[Row]:
    """A record for which `rows` raises an `InputError` is a bad one."""
    for record, answer in answers:
        try:
            made = rows(record, answer)
        except InputError as error:
            target.refuse(Row(record.fields, record), str(error))
        else:
            yield from (Row(fields, record) for fields in made)


class Run:
    def __init__(self, inputs: Inputs, workers: Workers, output: Path | None, rejects: Path | None = None) -> None:
        self.inputs, self.workers, self.rejects = inputs, workers, rejects
        self.output = None if str(output) == files.STANDARD_STREAM else output
        check_not_input(self.output, inputs.paths)
        if rejects:
            check_not_input(rejects, inputs.paths)
        if self.output and rejects and self.output.resolve() == rejects.resolve():
            raise InputError(f"{rejects} cannot take both the output and the bad records")
        self._aside: IO[bytes] | None = None
        self._set_aside = self._notices = 0

    def go(self, task: Task, write: Callable[[Answers, Output], None], coloured: bool = False) -> None:
        """`write` gets the answers of the good records, in order. If any was set aside, the command then exits."""
        journal = None
        with ExitStack() as stack:
            if self.output and (self.output.is_file() or not self.output.exists()):
                from corefer.jobs.journal import Journal

                journal = stack.enter_context(Journal(self.output, task, self.inputs.form))
            stream = stack.enter_context(output_stream(self.output, coloured))
            self._aside = stack.enter_context(output_stream(self.rejects)) if self.rejects else None

            def work(records: Iterable[tuple[int, Record]]) -> Answers:
                return stack.enter_context(closing(self._with_progress(task, records)))

            numbered = enumerate(self.inputs, 1)
            answers = journal.answers(numbered, work) if journal else work(numbered)
            target = Output(stream, self._refuse, schema=lambda: self.inputs.schema)
            write(stack.enter_context(closing(self._good(answers, stream))), target)
        if self._notices > _NOTICES_SHOWN:
            warn(f"and {self._notices - _NOTICES_SHOWN} more records like these")
        if journal and journal.reused:
            warn(f"{journal.reused} records were taken over from an earlier run", "note")
        if self._set_aside:
            warn(f"{self._set_aside} bad records were set aside in {self.rejects}")
            raise typer.Exit(SOME_SET_ASIDE)

    def _with_progress(
        self, task: Task, records: Iterable[tuple[int, Record]]
    ) -> Generator[tuple[Record, Answer], None, None]:
        on_terminal = is_terminal(self.output)
        if on_terminal and not self.workers.elsewhere:
            # The bar must be gone before each answer is shown below it.
            for ordinal, record in records:
                with progress_bar(harmless(record.name), 1) as advance:
                    answer = task(record, ordinal, advance)
                yield record, answer
            return
        with progress_bar("Resolving", self.inputs.count, not on_terminal) as advance:
            answers = self.workers.answers(task, records, lambda ordinal, share: advance(ordinal - 1 + share))
            with closing(answers):
                for done, answered in enumerate(answers, 1):
                    advance(done, f"{done:,} done")
                    yield answered

    def _good(self, answers: Answers, stream: IO[bytes]) -> Generator[tuple[Record, Answer], None, None]:
        for record, answer in answers:
            if "fault" in answer:
                self._refuse(Row(record.fields, record), answer["fault"])
                continue
            if "notice" in answer:
                self._tell(record, answer["notice"])
            yield record, answer
            if self.output is None:
                stream.flush()  # a pipe's reader may wait for this answer before it sends the next record

    def _tell(self, record: Record, notice: str) -> None:
        self._notices += 1
        notice += f" Add --model {MODEL_FOR_ANY}."
        if self._notices <= _NOTICES_SHOWN:
            warn(f"{record.source}: {notice}" if record.format == "text" else str(record.error(notice)))

    def _refuse(self, row: Row, cause: str) -> None:
        error, record = row.error(cause), row.record
        if self._aside is None or record is None:
            raise error
        self._set_aside += 1
        note = {"file": record.source, "line": record.line, "cause": str(error), "record": record.fields}
        files.write_parts(self._aside, [json_line(note)])
