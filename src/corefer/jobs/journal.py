"""The job folder: the answers so far, from which a killed run goes on.

`journal.jsonl` opens with the format and the job's options. Each further line holds a digest of one
record and its answer. A new run reuses answers for as long as the digests match.
"""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from corefer.errors import InputError
from corefer.formats.records import Record
from corefer.jobs.task import Answer

FORMAT = 1
Numbered = Iterator[tuple[int, Record]]
Worker = Callable[[Numbered], Iterable[tuple[Record, Answer]]]


def _digest(record: Record) -> str:
    lines = record.document.source.lines if record.document and record.document.source else ()
    return hashlib.sha256(
        json.dumps([record.name, record.fields, lines, record.fault], default=str).encode()
    ).hexdigest()[:32]


class Journal:
    def __init__(self, output: Path, options: str) -> None:
        self.folder = output.resolve().with_name(f".{output.name}.job")
        self.reused = self.finished = 0
        self._path = self.folder / "journal.jsonl"
        self._header = (
            json.dumps({"format": FORMAT, "options": hashlib.sha256(options.encode()).hexdigest()}).encode() + b"\n"
        )
        try:
            self.folder.mkdir(exist_ok=True)
            self._path.touch()
            for stale in self.folder.glob(".*.partial"):
                stale.unlink()
        except OSError as error:
            raise InputError(f"{output}: cannot be written: {error.strerror}") from error

    def answers(self, records: Numbered, work: Worker) -> Iterator[tuple[Record, Answer]]:
        with open(self._path, "r+b") as file:
            valid = len(self._header) if file.readline() == self._header else 0
            for ordinal, record in records if valid else ():
                line, digest = file.readline(), _digest(record)
                try:
                    stored, answer = json.loads(line)
                except (ValueError, TypeError):
                    stored = answer = None
                if stored != digest or not line.endswith(b"\n"):
                    records = chain([(ordinal, record)], records)
                    break
                valid += len(line)
                self.reused += 1
                yield record, answer
            file.seek(valid)
            file.truncate()
            file.write(b"" if valid else self._header)
            for record, answer in work(records):
                file.write(json.dumps([_digest(record), answer]).encode() + b"\n")
                file.flush()
                self.finished += 1
                yield record, answer

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
