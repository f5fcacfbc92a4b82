"""What the readers of documents give."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corefer.core.document import Span
from corefer.errors import InputError
from corefer.text.outline import given_title
from corefer.text.prose import BLOCK_BREAK

MAX_BYTES = 256 * 2**20  # of a file, and of what it unpacks to
MAX_HEADING_LENGTH = 200  # of a heading that only its type shows to be one
_DEEPEST = 6
_LIKE_A_MARKER = re.compile(r"^(?=#+\s)", re.MULTILINE)


@dataclass(frozen=True)
class Extracted:
    """A file's text. In that of a PDF or a Word file, a blank line parts the blocks, and `#` opens a heading."""

    text: str
    name: str = ""
    title: str = ""
    pages: Sequence[Span] = ()  # the characters of each page
    markup: str | None = None


class Block(NamedTuple):
    text: str
    level: int = 0  # of a heading, from 1

    @property
    def written(self) -> str:
        """A line that opens with `#` by itself, as a comment in code does, is indented so that it is no heading."""
        marker = "#" * min(self.level, _DEEPEST) + " " if self.level else ""
        return marker + _LIKE_A_MARKER.sub(" ", self.text)


def text_of(blocks: Sequence[Block]) -> str:
    return BLOCK_BREAK.join(block.written for block in blocks)


def title_of(blocks: Sequence[Block], in_properties: object) -> str:
    """An opening heading that outranks all others. Properties come second, since templates leave stale ones."""
    first, *rest = blocks
    if first.level and all(not 0 < block.level <= first.level for block in rest):
        return " ".join(first.text.split())
    return given_title(in_properties) or ""


def check_unpacked(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"the file unpacks to more than the limit of {MAX_BYTES >> 20} MiB; split it")
