"""What the commands show on a terminal, and where their output goes."""

import io
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from corefer.cli.overwriting import check_no_work_lost
from corefer.formats.files import STANDARD_STREAM, replacing

_COLOURS = ("cyan", "yellow", "green", "magenta", "bright_blue", "red", "bright_cyan", "bright_green", "bright_magenta")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_WARNINGS_SHOWN = 20


def harmless(text: str) -> str:
    """Without the control characters by which a text could command the terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def warn(message: str, kind: str = "warning") -> None:
    print(f"corefer: {kind}: {harmless(message)}", file=sys.stderr)


class LogLines(logging.Handler):
    """Shows what the library logs."""

    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage(), record.levelname.lower())


def warn_all(messages: Sequence[str]) -> None:
    for message in messages[:_WARNINGS_SHOWN]:
        warn(message)
    if len(messages) > _WARNINGS_SHOWN:
        warn(f"and {len(messages) - _WARNINGS_SHOWN} more like these")


def is_terminal(output: Path | None) -> bool:
    return (output is None or str(output) == STANDARD_STREAM) and sys.stdout.isatty()


class _Terminal(io.RawIOBase):
    """Shows the UTF-8 that is written to it, and obeys none of it."""

    def write(self, data: Any) -> int:
        print(harmless(bytes(data).decode(errors="replace")), end="", flush=True)
        return len(data)


@contextmanager
def output_stream(path: Path | None, coloured: bool = False, *, keeps_work: bool = False) -> Iterator[IO[bytes]]:
    """`coloured` lets escape codes through to a terminal, for output whose text has been made harmless.

    A file that a person has worked in is refused, unless the caller has found that the output `keeps_work`.
    """
    if is_terminal(path) and not coloured:
        yield cast(IO[bytes], _Terminal())
    elif path is None or str(path) == STANDARD_STREAM:
        sys.stdout.flush()
        yield sys.stdout.buffer
    else:
        if not keeps_work:
            check_no_work_lost(path)
        with replacing(path) as stream:
            yield stream
            if not keeps_work:
                check_no_work_lost(path)  # a job may have run for hours


@contextmanager
def progress_bar(description: str, total: float | None, wanted: bool = True) -> Iterator[Callable[..., None]]:
    """Gives a function that takes the work done, and perhaps a new description. Off a terminal it does nothing."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda *_: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
    )
    with progress.Progress(
        *columns, progress.TimeElapsedColumn(), console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done, text=None: bar.update(task, completed=done, description=text)


def pretty(view: dict[str, Any], colour: bool) -> str:
    """Mentions in brackets with their entity's number, so that colour is never needed, then the entities."""
    from rich.console import Console
    from rich.text import Text

    from corefer.viewer.view import pieces

    shown, styles = Text(), [""]
    shown.append(harmless(view["title"]) + "\n\n", "bold")
    for kind, item in pieces(view | {"text": view["text"].rstrip()}):
        if kind == "open":
            styles.append(_COLOURS[item["entity"] % len(_COLOURS)])
            shown.append("[", styles[-1])
        elif kind == "close":
            shown.append(f"]{item['entity'] + 1}" + (f" {item['flag']}" if item.get("flag") else ""), styles.pop())
        else:
            shown.append(harmless(item), styles[-1])
    forms: list[list[str]] = [[] for _ in view["entities"]]
    for item in view["marks"]:
        forms[item["entity"]].append(" ".join(view["text"][item["start"] : item["end"]].split()))
    shown.append("\n\nEntities\n" if forms else "\n\nNo two words refer to the same thing.\n", "bold")
    for number, (name, mentions) in enumerate(zip(view["entities"], forms, strict=True)):
        others = ", ".join(dict.fromkeys(form for form in mentions if form != name))
        shown.append(f"{number + 1:>3}  {harmless(' '.join(name.split()))}", _COLOURS[number % len(_COLOURS)])
        shown.append(f"  ×{len(mentions)}  {harmless(others[:70])}{'…' * (len(others) > 70)}".rstrip() + "\n", "dim")
    console = Console(force_terminal=colour)
    with console.capture() as captured:
        console.print(shown, soft_wrap=True)
    return captured.get()


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Plain columns: the first aligned left, the others right, with two decimals."""
    cells = [
        [f"{cell:.2f}" if isinstance(cell, float) else harmless(str(cell)) for cell in row] for row in (header, *rows)
    ]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header))]
    lines = (
        "  ".join([row[0].ljust(widths[0]), *(c.rjust(w) for c, w in zip(row[1:], widths[1:], strict=True))])
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)
