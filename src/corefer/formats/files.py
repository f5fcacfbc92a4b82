"""Opening files: UTF-8 lines in, and output that appears whole or not at all."""

import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

from corefer.errors import InputError, located

MAX_RECORD_BYTES = 256 * 2**20
STANDARD_STREAM = "-"


def label(path: str | Path) -> str:
    return "standard input" if str(path) == STANDARD_STREAM else str(path)


def suffix(path: str | Path) -> str:
    """The ending that tells a file's format, in lower case, whether or not `.gz` follows it."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    if str(path) == STANDARD_STREAM:
        yield sys.stdin.buffer
        return
    try:
        with open(path, "rb") as stream:
            packed = str(path).lower().endswith(".gz")
            yield io.BufferedReader(gzip.GzipFile(fileobj=stream), 2**18) if packed else stream
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


def byte_lines(path: str | Path) -> Iterator[tuple[int, bytes]]:
    with open_bytes(path) as stream:
        number = 0
        for block in iter(partial(stream.readline, MAX_RECORD_BYTES + 1), b""):
            if len(block) > MAX_RECORD_BYTES:
                raise located(label(path), number + 1, f"the line is over the limit of {MAX_RECORD_BYTES >> 20} MiB")
            for line in block.splitlines(keepends=True):  # a bare CR ends a line too
                yield (number := number + 1), line


def decode(line: bytes, source: str, number: int) -> str:
    try:
        text = line.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        cause = f"byte {error.start + 1} is not UTF-8 text; save the file as UTF-8"
        raise located(source, number, cause) from error
    if "\0" in text:
        raise located(source, number, "it holds a NUL byte, so it is binary or UTF-16; save it as UTF-8 text")
    return text


def lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """Numbered lines, with their ends and without a BOM."""
    source = label(path)
    for number, line in byte_lines(path):
        yield number, decode(line, source, number)


def _beside(path: Path, purpose: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{purpose}")


@contextmanager
def replacing(path: str | Path, scratch: Path | None = None) -> Iterator[IO[bytes]]:
    """Write beside `path`, or in the folder `scratch`, and take its name only once the block has ended well."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        with open(target, "wb") as stream:
            yield stream
        return
    target = target.resolve()
    unfinished = _beside(scratch / target.name if scratch else target, "partial")
    try:
        with open(unfinished, "wb") as stream:
            if target.name.lower().endswith(".gz"):
                with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) as packed:
                    yield cast(IO[bytes], packed)
            else:
                yield stream
        if target.exists():
            shutil.copymode(target, unfinished)
        unfinished.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: str | Path) -> Iterator[Path]:
    """As `replacing`, for a folder."""
    target = Path(path).resolve()
    unfinished, old = _beside(target, "partial"), _beside(target, "old")
    try:
        unfinished.mkdir(parents=True)
        yield unfinished
        if target.exists():
            target.rename(old)
        unfinished.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(unfinished, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)
