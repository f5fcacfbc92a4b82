"""From a PDF's lines to one text, whose paragraphs run on over columns and pages."""

import re
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from corefer.core.document import Span
from corefer.documents.furniture import without_furniture
from corefer.documents.levels import heading_levels
from corefer.documents.lines import Line, Lines, Page, Type, by_columns
from corefer.documents.values import MAX_HEADING_LENGTH, Block, Extracted, text_of, title_of
from corefer.languages.language import language_for
from corefer.text.prose import edited
from corefer.text.wraps import layout_changes

_BULLETS = "•◦▪▫■●○‣⁃\uf0a7\uf0b7\x7f"  # the last three are what symbol fonts map theirs to
_BULLET = re.compile(rf"^[{_BULLETS}]\s*")
_NUMBERED = re.compile(
    r"(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+|\[\d{1,3}\]|[-–*])\s"
)
_CAPTION = re.compile(r"[^\W\d]{3,}\.? (?:\d{1,3}(?:[.-]\d{1,3})?|[IVX]{1,5})(?:[.:]|$| [A-Z|–—])")
_NOTE_NUMBER = re.compile(r"^\d{1,3}(?=[A-Z][a-z]|[AI] )")
_STOPPED = re.compile(r"[.!?…:।。！？][\"”’')\]»⁰¹²³⁴-⁹]*$")
_OTHER_SIZE = 1.08  # the ratio from which two sizes of type differ
_SPACED = 1.2  # a step from line to line that is so much longer than usual parts two paragraphs
_MAX_STEP, _INDENT = 2.6, 0.7  # in units of the font's size
_SHORT = 0.6  # of its column's width
_MAX_HEADING_LINES = 3


def laid_out(pages: Sequence[Page], title: object, name: str) -> Extracted:
    flow = _Flow(pages)
    groups = flow.blocks()
    if not groups:
        return Extracted("", name)
    levels = heading_levels(groups, flow.is_heading)
    blocks = [Block("\n".join(map(flow.spelled, lines)), level) for lines, level in zip(groups, levels, strict=True)]
    text, starts = _mended(blocks)
    line_pages = list(accumulate((line.page for lines in groups for line in lines), max))
    edges = [[*starts, len(text)][bisect_right(line_pages, page - 1)] for page in range(len(pages) + 1)]
    return Extracted(text, name, title_of(blocks, title), [_stripped(text, span) for span in pairwise(edges)])


def _in_other_column(last: Line, line: Line) -> bool:
    return line.page != last.page or line.y >= last.y


def _is_item(line: Line) -> bool:
    return bool(_BULLET.match(line.text) or _NUMBERED.match(line.text))


def _is_row(line: Line) -> bool:
    """A tab after an item's mark makes no table."""
    return "\t" in (line.text.split(maxsplit=1)[-1] if _is_item(line) else line.text)


def _mended(blocks: Sequence[Block]) -> tuple[str, list[int]]:
    """The text with each paragraph on one line and no broken word, and where each of the PDF's lines starts in it."""
    wrapped = text_of(blocks)
    changes = layout_changes(wrapped, language_for("en"))
    growth = [0, *accumulate(len(change.text) - (change.end - change.start) for change in changes)]
    ends = [change.end for change in changes]
    starts = [line.start() + growth[bisect_right(ends, line.start())] for line in re.finditer(r"[^\n]+", wrapped)]
    return re.sub(r"(?<!\n)\n(?!\n)", " ", edited(wrapped, changes).text), starts


def _stripped(text: str, span: Span) -> Span:
    start, end = span
    return start, start + len(text[start:end].rstrip())


class _Flow:
    def __init__(self, pages: Sequence[Page]) -> None:
        styles: Counter[Type] = Counter()
        for line in (line for page in pages for line in page.lines):
            styles[line.type] += len(line.text)
        self._size, self._bold = max(styles, key=styles.__getitem__, default=Type(0.0, False))
        self._pages = [page._replace(lines=by_columns(page.lines)) for page in without_furniture(pages, self._size)]
        pairs = (pair for page in self._pages for pair in pairwise(page.lines))
        inside_sentences = ((a, b) for a, b in pairs if a.size == b.size and not _STOPPED.search(a.text))
        steps = Counter((a.size, round(a.y - b.y)) for a, b in inside_sentences if 0 < a.y - b.y < _MAX_STEP * a.size)
        self._usual_step = {size: step for (size, step), _ in reversed(steps.most_common())}

    def blocks(self) -> list[Lines]:
        """Figures and footnotes cut no paragraph. They follow it, but for the notes of the page where it begins."""
        done: list[Lines] = []
        current: Lines = []
        waiting: list[Lines] = []
        for page in self._pages:
            body, notes = self._without_notes(page.lines)
            unread = deque(body)
            while unread:
                if current and (height := self._figure_lines(current[-1], unread)):
                    waiting += self._paragraphs([unread.popleft() for _ in range(height)])
                elif current and not self._goes_on(current, unread[0]):
                    done += [current, *waiting]
                    current, waiting = [], []
                current.append(unread.popleft())
            aside = [*self._paragraphs(notes), *([line] for line in page.aslant)]
            is_cut = bool(body) and current[0].page == body[0].page and not _STOPPED.search(current[-1].text)
            (done if is_cut and page is not self._pages[-1] else waiting).extend(aside)
        return [lines for lines in (*done, current, *waiting) if lines]

    def is_heading(self, lines: Lines) -> bool:
        first, text = lines[0], " ".join(line.text for line in lines[:_MAX_HEADING_LINES])
        if len(lines) > _MAX_HEADING_LINES or len(text) > MAX_HEADING_LENGTH or _is_row(first) or _BULLET.match(text):
            return False
        if sum(map(str.isalpha, text)) < 2 or first in self._pages[first.page].aslant:
            return False
        stands_out = first.bold and not self._bold and first.size >= self._size and text[-1] not in ".,:;"
        return stands_out or (first.size > _OTHER_SIZE * self._size and (len(lines) == 1 or text[-1] != "."))

    def spelled(self, line: Line) -> str:
        """A footnote's number is set apart from its first word."""
        text = _BULLET.sub("- ", line.text)
        opens_small = self._is_small(line) or line.words[0].size * _OTHER_SIZE < line.size
        return _NOTE_NUMBER.sub(r"\g<0> ", text) if opens_small else text

    def _is_small(self, line: Line) -> bool:
        return line.size * _OTHER_SIZE < self._size

    def _without_notes(self, lines: Lines) -> tuple[Lines, Lines]:
        """Notes are in small type, and no larger type stands below them in their column."""
        large = [line for line in lines if not self._is_small(line)]

        def is_note(line: Line) -> bool:
            column = [other.y for other in large if other.left < line.right and line.left < other.right]
            return self._is_small(line) and bool(column) and line.y < min(column)

        notes = list(filter(is_note, lines))
        return [line for line in lines if line not in notes], notes

    def _figure_lines(self, last: Line, following: Sequence[Line]) -> int:
        """How many are a figure or a table, with its caption, that tops a column in the middle of a sentence."""
        if not _in_other_column(last, following[0]) or _STOPPED.search(last.text) or self._is_short(last):
            return 0
        has_caption = False
        for count, (before, line) in enumerate(pairwise([last, *following])):
            fills_column = line.right - line.left > _SHORT * (last.right - last.left)
            is_prose = line.size == last.size and not _is_row(line) and (fills_column or _STOPPED.search(line.text))
            if _CAPTION.match(line.text):
                has_caption = True
            elif is_prose and (not count or self._is_spaced(before, line)):
                return count if has_caption and line.text[0].islower() else 0
        return 0

    def _is_spaced(self, last: Line, line: Line) -> bool:
        return last.y - line.y > _SPACED * self._usual_step.get(last.size, _MAX_STEP * last.size / 2) + 1

    def _paragraphs(self, lines: Lines) -> Iterator[Lines]:
        current: Lines = []
        for line in lines:
            if current and not self._goes_on(current, line):
                yield current
                current = []
            current.append(line)
        if current:
            yield current

    def _goes_on(self, block: Lines, line: Line) -> bool:
        last = block[-1]
        stopped, runs_on = bool(_STOPPED.search(last.text)), line.text[0].islower()
        if max(last.size, line.size) > _OTHER_SIZE * min(last.size, line.size) or _is_row(last) or _is_row(line):
            return False
        if _BULLET.match(line.text) or (_is_item(line) and (stopped or _is_item(block[0]) or self._is_short(last))):
            return False
        if last.bold != line.bold and not runs_on and (stopped or len(block) == 1):
            return False
        if _in_other_column(last, line):
            return runs_on or not (stopped or self.is_heading(block) or self._ends_early(last, line, other_column=True))
        if self._is_spaced(last, line):
            return runs_on and not stopped and last.y - line.y < _MAX_STEP * last.size and not self._is_short(last)
        if runs_on or self.is_heading(block):
            return True
        is_indented = line.left - last.left > _INDENT * line.size and not (len(block) == 1 and _is_item(last))
        return not (stopped and is_indented) and not self._ends_early(last, line, other_column=False)

    def _ends_early(self, last: Line, following: Line, other_column: bool) -> bool:
        """Whether the line's end is its paragraph's, since the next word would have fitted."""
        if not _STOPPED.search(last.text):
            is_cut_off = other_column and last.text.split()[-1].islower()
            return self._is_short(last) and not is_cut_off
        word = following.words[0]
        return self._room(last) > word.right - word.left + last.size

    def _is_short(self, line: Line) -> bool:
        width = line.right - line.left
        return width < _SHORT * (width + self._room(line))

    def _room(self, line: Line) -> float:
        """What is left to the line's right, by the lines near it in its column."""
        near = (other for other in self._pages[line.page].lines if abs(other.y - line.y) < 8 * line.size)
        fellows = (other for other in near if other.size == line.size and abs(other.left - line.left) < 4 * line.size)
        return max((other.right for other in fellows), default=line.right) - line.right
