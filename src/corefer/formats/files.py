"""Opening files: lines of text in, and output that appears whole or not at all."""

import codecs
import glob
import gzip
import hashlib
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

from corefer.errors import InputError, located

MAX_RECORD_BYTES = 256 * 2**20
STANDARD_STREAM = "-"
_BATCH_CHARACTERS = 2**18
BOM = "\ufeff"
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_STAMP = "user.corefer.sha256"  # an extended attribute
_NAME_IT = "name the file's encoding with --encoding if the command has that, or save the file as UTF-8"


def label(path: str | Path) -> str:
    return "standard input" if str(path) == STANDARD_STREAM else str(path)


def suffix(path: str | Path) -> str:
    """The ending that tells a file's format, in lower case, whether or not `.gz` follows it."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: str | Path) -> Iterator[io.BufferedReader]:
    if str(path) == STANDARD_STREAM:
        yield cast(io.BufferedReader, sys.stdin.buffer)
        return
    try:
        with open(path, "rb") as stream:
            packed = str(path).lower().endswith(".gz")
            yield io.BufferedReader(gzip.GzipFile(fileobj=stream), 2**18) if packed else stream
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


class Input:
    """A file that is read once, as text. Bytes that spell no text stay in it as surrogates, which `flaw` finds."""

    def __init__(
        self, path: str | Path, *, encoding: str | None = None, column: str = "text", marks_only: bool = False
    ) -> None:
        self.path, self.label = str(path), label(path)
        self.column = column  # the field that holds a record's text
        self.encoding = encoding or "utf-8"  # once reading has begun, it names the byte order that a BOM gave
        self.marks_only = marks_only  # of a corpus, words, sentences and coreference are enough
        self.columns: list[str] = []  # of a table, once reading has begun
        self.schema: Any = None  # Arrow's, of a Parquet file
        self._ahead = 0  # characters to read at once, before the rest of their last line
        self.stated = encoding  # by the user
        self._begun = False
        self._unread = self._read()

    def data(self) -> bytes:
        """The bytes, as far as one past the limit. Of a file whose first line was looked at, too."""
        if self._begun:
            return self.whole(check=False).encode(self.encoding, "surrogateescape")
        with open_bytes(self.path) as stream:
            return stream.read(MAX_RECORD_BYTES + 1)

    def read_as(self, data: bytes, encoding: str) -> None:
        """Go on with what `data` gave, once it has told its encoding."""
        self.encoding, self._unread = encoding, self._read(data)

    def _read(self, data: bytes | None = None) -> Iterator[str]:
        self._begun = True
        with open_bytes(self.path) if data is None else io.BufferedReader(io.BytesIO(data)) as stream:
            opening = stream.peek(3)[:3]
            self.encoding = "utf-8" if opening == codecs.BOM_UTF8 else _UTF_16.get(opening[:2], self.encoding)
            try:
                text = io.TextIOWrapper(stream, self.encoding, "surrogateescape", newline="")
            except LookupError:
                raise InputError(f"--encoding {self.encoding!r} names no text encoding") from None
            try:
                while piece := text.read(self._ahead) + text.readline(MAX_RECORD_BYTES + 1):
                    yield piece
            except UnicodeError as error:
                raise InputError(f"{self.label}: not {self.encoding.upper()} text; {_NAME_IT}") from error
            finally:
                if not text.closed:
                    text.detach()  # standard input stays open

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, with their ends and without a BOM."""
        for number, line in enumerate(self._unread, 1):
            if len(line) > MAX_RECORD_BYTES:
                raise located(self.label, number, over_the_limit("line"))
            yield number, line.removeprefix(BOM)

    def batches(self) -> Iterator[list[str]]:
        """Many lines at a time, without their ends and a BOM. It is the faster way, but waits longer on a pipe."""
        self._ahead = _BATCH_CHARACTERS
        for piece in self._unread:
            if "\r" in piece:
                piece = piece.replace("\r\n", "\n").replace("\r", "\n")
            batch = piece.removesuffix("\n").split("\n")
            yield [line.removeprefix(BOM) for line in batch] if BOM in piece else batch

    def first_line(self) -> str:
        """The first line that is not blank, stripped. It stays to be read."""
        seen, first = [], ""
        for line in self._unread:
            seen.append(line)
            if first := line.removeprefix(BOM).strip():
                break
        self._unread = chain(seen, self._unread)
        return first

    def whole(self, check: bool = True) -> str:
        """All of the text, with its BOM. It stays to be read."""
        seen, size = [], 0
        for line in self._unread:
            seen.append(line)
            if (size := size + len(line)) > MAX_RECORD_BYTES:
                raise located(self.label, len(seen), over_the_limit("file"))
        self._unread = iter(seen)
        if check:
            self.check(seen, 1)
        return "".join(seen)

    def flaw(self, text: str) -> str:
        """Why this is no text, if it is none."""
        try:
            text.encode()
        except UnicodeEncodeError as error:
            place = len(text[: error.start].encode(self.encoding, "replace")) + 1
            return f"byte {place} is not {self.encoding.upper()} text; {_NAME_IT}"
        return f"it holds a NUL byte, so it is binary, or UTF-16 with no BOM; {_NAME_IT}" if "\0" in text else ""

    def check(self, lines: Sequence[str], first: int) -> None:
        """Refuse the first of these lines that is no text. `first` is the number of `lines[0]`."""
        if self.flaw("".join(lines)):
            number, cause = next(found for found in enumerate(map(self.flaw, lines), first) if found[1])
            raise located(self.label, number, cause)


def over_the_limit(what: str) -> str:
    return f"the {what} is over the limit of {MAX_RECORD_BYTES >> 20} MiB"


def lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """Numbered lines of UTF-8, with their ends and without a BOM."""
    file = Input(path)
    for number, line in file:
        if cause := file.flaw(line):
            raise located(file.label, number, cause.replace(_NAME_IT, "save the file as UTF-8"))
        yield number, line


def write_parts(stream: IO[bytes], parts: Iterable[str]) -> None:
    """As UTF-8. A lone surrogate is written as its escape, which JSON reads back."""
    for part in parts:
        stream.write(part.encode("utf-8", "backslashreplace"))


def _beside(path: Path, purpose: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{purpose}")


def _remove_leftovers(target: Path) -> None:
    """Those of processes that were killed as they wrote."""
    for leftover in target.parent.glob(f".{glob.escape(target.name)}.*.partial") if os.name == "posix" else ():
        with suppress(OSError, ValueError, OverflowError):
            try:
                os.kill(int(leftover.name[len(target.name) + 2 :].removesuffix(".partial")), 0)  # sends no signal
            except ProcessLookupError:
                (shutil.rmtree if leftover.is_dir() else os.unlink)(leftover)


def _digest(path: Path) -> bytes:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest().encode()


def _stamp(path: Path) -> None:
    if sys.platform == "linux":
        with suppress(OSError):  # some file systems have no extended attributes
            os.setxattr(path, _STAMP, _digest(path))


def is_as_written(path: Path) -> bool | None:
    """Whether a file is as `replacing` left it. None where that is unknown, as for a copy or another program's file."""
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(path, _STAMP) == _digest(path)
    return None


@contextmanager
def replacing(path: str | Path) -> Iterator[IO[bytes]]:
    """Write to a file with no name, which a kill cannot leave behind, and to `path` once the block has ended well."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        with open(target, "wb") as stream:
            yield stream
        return
    target = target.resolve()
    unfinished = _beside(target, "partial")
    _remove_leftovers(target)
    try:
        with tempfile.TemporaryFile(dir=target.parent) as nameless:
            if target.name.lower().endswith(".gz"):
                with gzip.GzipFile("", "wb", fileobj=nameless, mtime=0) as packed:
                    yield cast(IO[bytes], packed)
            else:
                yield nameless
            nameless.seek(0)
            with open(unfinished, "wb") as named:
                if target.exists():
                    shutil.copymode(target, unfinished)
                shutil.copyfileobj(nameless, named)
        _stamp(unfinished)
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
    _remove_leftovers(target)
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
