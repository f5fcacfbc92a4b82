"""What no command replaces: an input, or a file that a person has worked in."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO

from corefer.errors import InputError
from corefer.formats import files

_SQLITE = b"SQLite format 3\0"  # how such a file begins


def _identity(path: str | Path | None, standard: IO[str]) -> tuple[int, int] | None:
    """Of a regular file, which the shell may have put behind a standard stream."""
    with suppress(OSError, ValueError, AttributeError):
        status = os.fstat(standard.fileno()) if path is None or str(path) == files.STANDARD_STREAM else os.stat(path)
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None


def check_not_input(output: Path | None, inputs: Iterable[str | Path]) -> None:
    """Without `output`, standard output is checked."""
    if output and output.is_dir():
        raise InputError(f"{output} is a folder; name the file to write")
    target = _identity(output, sys.stdout)
    if target and any(_identity(path, sys.stdin) == target for path in inputs):
        name = output or "standard output"
        raise InputError(f"{name} is also an input, and is never overwritten; choose another name")


def is_review_sheet(path: Path) -> bool:
    from corefer.hindi.sheet import KEY

    with suppress(InputError):
        return any(KEY.search(line.lower()) for _, line in islice(files.Input(path), 30))
    return False


def _holds_marked_texts(path: Path) -> bool:
    """As the viewer saves them: clusters that no run of a model gave, since that would have added `resolved`."""
    from corefer.formats.records import read_records

    with suppress(InputError):
        for record in islice(read_records(path, "jsonl"), 1):
            answered = any(name.endswith(("resolved", "predicted_clusters")) for name in record.fields)
            return record.fields.keys() >= {"text", "clusters"} and not answered
    return False


def work_in(path: Path) -> str:
    """Why the file is taken to hold a person's work, if it is."""
    if not path.is_file() or not path.stat().st_size:
        return ""
    with suppress(OSError), open(path, "rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE:
            return "is an entity store or another database"
    from corefer.hindi.work import Tags, tags_in

    untouched = files.is_as_written(path)
    if untouched is False:
        return "has been edited since corefer wrote it"
    tags = tags_in(path)
    if tags is Tags.REVIEWED:
        return "holds a reviewer's corrections"
    if untouched:
        return ""
    if tags is Tags.SOME:
        return "holds tags that may have been edited"
    if is_review_sheet(path):
        return "is a review sheet that may hold corrections"
    return "holds clusters that may have been corrected" if _holds_marked_texts(path) else ""


def check_no_work_lost(path: Path) -> None:
    if cause := work_in(path):
        raise InputError(f"{path} {cause}, so it is never overwritten; choose another name, or delete it first")
