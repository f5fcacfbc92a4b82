"""The job folder: the answers so far, from which a killed run goes on.

`journal.jsonl` opens with the format and a digest of the job's options. Each further line holds a
digest of one record, and its answer. A new run reuses answers for as long as the digests match.
"""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

import corefer
from corefer import migrations
from corefer.errors import InputError
from corefer.formats.base import Record
from corefer.jobs.task import Answer, Task
from corefer.model import bundled_models

FORMAT = migrations.JOB_FORMAT
Numbered = Iterator[tuple[int, Record]]
Work = Callable[[Numbered], Iterable[tuple[Record, Answer]]]
_WORTH_KEEPING = 20  # answers
_log = logging.getLogger(__name__)


def _digest(value: object, sort_keys: bool = False) -> str:
    return hashlib.sha256(json.dumps(value, default=str, sort_keys=sort_keys).encode()).hexdigest()


def _record_digest(record: Record) -> str:
    lines = record.document.source.lines if record.document and record.document.source else ()
    return _digest([record.name, record.fields, lines, record.fault])[:32]


def _described(task: Task) -> migrations.Job:
    spec, settings = task.spec, task.spec.settings()
    chosen = {"sieves": spec.sieves, "decoder": spec.decoder, "boundary": spec.boundary}
    return migrations.Job(
        options=task.options(),
        folder=spec.folder,
        bundled=spec.model in bundled_models(),
        sieves=settings.sieves,
        decoder=settings.decoder,
        changes={name: choice for name, choice in chosen.items() if choice is not None},
        plugins=[plugin.source for plugin in spec.plugins],
    )


def _keep_private(path: Path, mode: int) -> None:
    """Answers hold the users' text."""
    with suppress(PermissionError):  # FAT and some network shares have no modes
        path.chmod(mode)


class Journal:
    """A context that holds the output's lock. The folder stays only if the job fails with answers worth keeping."""

    def __init__(self, output: Path, task: Task, read_as: str | None = None) -> None:
        """`read_as` is the format that the user gave for the input. It decides the markup of a file's text."""
        self.output, self.task = output, task
        self.folder = output.resolve().with_name(f".{output.name}.job")
        self.reused = 0
        self._path = self.folder / "journal.jsonl"
        self._lock = FileLock(self.folder / "lock", timeout=0)
        options = task.options() | {"release": corefer.__version__, "from": read_as}
        self._header = {"format": FORMAT, "options": _digest(options, sort_keys=True)}

    def __enter__(self) -> "Journal":
        try:
            self.folder.mkdir(exist_ok=True)
            _keep_private(self.folder, 0o700)
            self._lock.acquire()
            self._path.touch(0o600)
            _keep_private(self._path, 0o600)
        except Timeout:
            raise InputError(f"{self.output}: another run is writing it; wait for it, or choose another name") from None
        except OSError as error:
            raise InputError(f"{self.output}: cannot be written: {error.strerror}") from error
        if (version := self._stored_header()["format"]) > FORMAT:
            self._lock.release()
            raise InputError(
                f"{self.folder}: format {version} is newer than this release, which reads up to {FORMAT}; "
                "upgrade corefer, or delete the folder to start again"
            )
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with open(self._path, "rb") as file:
            worth_keeping = any(answers >= _WORTH_KEEPING for answers, _ in enumerate(file))
        if failure and worth_keeping:
            self._lock.release()
            return
        shutil.rmtree(self.folder, ignore_errors=True)
        self._lock.release()
        if not self._path.exists():  # Windows deletes no file that is open, as the lock was
            shutil.rmtree(self.folder, ignore_errors=True)

    def _stored_header(self) -> dict[str, Any]:
        with open(self._path, "rb") as file:
            try:
                stored = json.loads(file.readline())
                return stored | {"format": int(stored["format"])}
            except (ValueError, TypeError, KeyError):  # the run was killed before it had written a line
                return self._header | {"options": None}

    def _continues(self, file: IO[bytes]) -> bool:
        """Whether the stored answers are this job's. The header becomes the present format's, which is as long."""
        stored = self._stored_header()
        if stored["format"] < FORMAT:
            stored = migrations.job_header(stored, self._header, _described(self.task))
        same = stored == self._header
        if not same:
            if len(list(islice(file, 2))) > 1:
                cause = "an earlier run had other options or another model"
                _log.warning("%s: %s, so the job starts again", self.output, cause)
            file.truncate(0)
        file.seek(0)
        file.write(json.dumps(self._header).encode() + b"\n")
        file.flush()
        return same

    def answers(self, records: Numbered, work: Work) -> Iterator[tuple[Record, Answer]]:
        with open(self._path, "r+b") as file:
            continues, valid = self._continues(file), file.tell()
            for ordinal, record in records if continues else ():
                line = file.readline()
                try:
                    stored, answer = json.loads(line)
                except (ValueError, TypeError):
                    stored = answer = None
                if stored != _record_digest(record) or not line.endswith(b"\n"):
                    records = chain([(ordinal, record)], records)
                    break
                valid += len(line)
                self.reused += 1
                yield record, answer
            file.seek(valid)
            file.truncate()
            for record, answer in work(records):
                file.write(json.dumps([_record_digest(record), answer]).encode() + b"\n")
                file.flush()
                yield record, answer
