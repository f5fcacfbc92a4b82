"""The lines of a PDF's page, in the order in which they are read. Lengths are in points, and `y` grows upwards."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

# In units of the font's size.
_OTHER_LINE = 0.6  # a step up or down; a footnote's mark is raised by less
_GUTTER = 0.9  # the least gap between columns
_CELL_GAP = 2.5  # justified prose has narrower gaps
_COLUMN_LINES, _COLUMN_WORDS = 3, 3  # the least lines in a column of prose, and words in each
_MOSTLY = 0.8  # of a line's characters
_LEADER = re.compile(r"\s?(?:[.·…] ?){5,}+\s?(?=[\divx-]{1,8}$)")  # the dots before a page's number


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float  # of its baseline
    size: float
    angle: int
    bold: bool
    artifact: bool


class Type(NamedTuple):
    size: float
    bold: bool


@dataclass(frozen=True, eq=False)
class Line:
    words: Sequence[Word]
    page: int

    @cached_property
    def text(self) -> str:
        """A tab parts the cells of a table's row, and stands for the dots in a table of contents."""
        gaps = ("\t" if _gap(before, word) > _CELL_GAP else " " for before, word in pairwise(self.words))
        text = "".join(gap + word.text for gap, word in zip(["", *gaps], self.words, strict=True))
        return _LEADER.sub("\t", text).lstrip()

    @cached_property
    def left(self) -> float:
        return min(word.left for word in self.words)

    @cached_property
    def right(self) -> float:
        return max(word.right for word in self.words)

    @cached_property
    def _main(self) -> Word:
        """A word of the line's usual size."""
        return sorted(self.words, key=lambda word: word.size)[len(self.words) // 2]

    @property
    def y(self) -> float:
        return self._main.y

    @property
    def size(self) -> float:
        return round(self._main.size * 2) / 2

    @cached_property
    def bold(self) -> bool:
        """A bold heading may hold a symbol in another font, but a term in bold that opens a sentence makes none."""
        plain = [word.text for word in self.words if not word.bold]
        is_mostly_bold = len("".join(plain)) <= (1 - _MOSTLY) * sum(len(word.text) for word in self.words)
        return is_mostly_bold and not any(len(text) > 1 and text.isalpha() and text.islower() for text in plain)

    @property
    def type(self) -> Type:
        return Type(self.size, self.bold)


Lines = list[Line]  # of one block


class Page(NamedTuple):
    lines: list[Line]
    aslant: list[Line]  # such as a watermark, or the label of a chart's axis
    bottom: float
    top: float
    pictured: bool


def lines_of(words: Sequence[Word], page: int) -> list[Line]:
    """In the order in which they were drawn, which for nearly every producer is that of reading."""
    rows: list[list[Word]] = []
    for word in words:
        last = rows[-1][-1] if rows else None
        if last and abs(word.y - last.y) < _OTHER_LINE * max(word.size, last.size):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [Line(row, page) for row in rows]


def by_columns(lines: list[Line]) -> list[Line]:
    """Columns that were drawn row by row are read one after the other."""
    starts = _column_starts(lines)
    if not starts:
        return lines
    ordered: list[Line] = []
    for in_columns, band in groupby(lines, key=lambda line: _leaves_gutters_free(line, starts)):
        rows = list(band)
        ordered += _columns(rows, starts) if in_columns else rows
    return ordered


def _gap(before: Word, word: Word) -> float:
    return max(word.left - before.right, before.left - word.right) / word.size


def _column_starts(lines: Sequence[Line]) -> list[float]:
    """Where several lines go on after a gap. Unlike a table's cells, they often do so in the middle of a sentence."""
    resumed: Counter[int] = Counter()
    running_on: Counter[int] = Counter()
    for words in (line.words for line in lines):
        for index in range(_COLUMN_WORDS, len(words) - _COLUMN_WORDS + 1):
            if _gap(words[index - 1], words[index]) > _GUTTER:
                resumed[round(words[index].left)] += 1
                running_on[round(words[index].left)] += words[index].text[0].islower()
    common = (left for left, count in resumed.items() if count >= max(_COLUMN_LINES, len(lines) / 5))
    return sorted(left - 1.0 for left in common if 4 * running_on[left] >= resumed[left])


def _leaves_gutters_free(line: Line, starts: Sequence[float]) -> bool:
    return not any(word.left < start < word.right + word.size / 2 for word in line.words for start in starts)


def _columns(rows: Sequence[Line], starts: Sequence[float]) -> Iterator[Line]:
    for column in range(len(starts) + 1):
        for row in rows:
            if words := [word for word in row.words if bisect_right(starts, word.left) == column]:
                yield Line(words, row.page)
