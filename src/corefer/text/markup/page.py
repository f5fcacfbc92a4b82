"""Collects the prose of a page, as a parser of either markup walks through it."""

from collections import Counter

from corefer.core.document import Span
from corefer.text.prose import BLOCK_BREAK, STAND_IN, Piece, Prose

# Elements go by their names in HTML.
UNREAD = frozenset("pre blockquote script style textarea template svg math noscript iframe object select".split())
CODE = frozenset("code kbd samp var tt".split())
READ_BUT_PROTECTED = frozenset({"a", "q", "title"})
INLINE = CODE | frozenset(
    """a q abbr acronym b bdi bdo big cite data del dfn em font i img ins mark nobr s small span strike strong time u
    wbr sub sup br math svg script style""".split()
)
_SEPARATORS = {"br": "\n", "img": " ", "sup": " "}  # a footnote's mark is no part of the word before it
_MAX_CODE = 60  # characters of code that the model is shown


class Page:
    def __init__(self, source: str) -> None:
        self._length = len(source)
        self._pieces: list[Piece] = []
        self._editable: list[Span] = []
        self._code: dict[int, str] = {}
        self._open: Counter[str] = Counter()
        self._in_code = False  # the last piece is a stand-in whose element is still open

    def open(self, element: str, at: int) -> None:
        self._edge(element, at)
        self._open[element] = 1 if element == "a" else self._open[element] + 1  # links do not nest

    def close(self, element: str, at: int) -> None:
        self._open[element] = max(self._open[element] - 1, 0)
        self._edge(element, at)

    def close_stray_tags(self) -> None:
        """A tag that a sentence merely names, such as <script>, must not hide the rest of the page."""
        self._open = Counter(blockquote=self._open["blockquote"])

    def _edge(self, element: str, at: int) -> None:
        self._in_code &= self._inside(CODE)
        if element not in INLINE:
            self._in_code = False
            for unclosed in CODE:
                self._open[unclosed] = 0
        separator = _SEPARATORS.get(element, "") if element in INLINE else BLOCK_BREAK
        if separator and self._pieces and not self._in_code:
            self._pieces.append(Piece(at, at, separator))

    def _inside(self, elements: frozenset[str]) -> bool:
        return any(self._open[element] for element in elements)

    def read(self, piece: Piece) -> None:
        if not piece.text or self._inside(UNREAD):
            return
        if self._inside(CODE):
            self._read_code(piece)
            return
        self._pieces.append(piece)
        if not self._inside(READ_BUT_PROTECTED):
            self._editable.append((piece.start, piece.end))

    def _read_code(self, piece: Piece) -> None:
        start = self._pieces.pop().start if self._in_code else piece.start
        self._pieces.append(Piece(start, piece.end, STAND_IN))
        self._code[start] = (self._code.get(start, "") + piece.text)[:_MAX_CODE]
        self._in_code = True

    def prose(self) -> Prose:
        ends = [0, *(end for _, end in self._editable)]
        starts = [*(start for start, _ in self._editable), self._length]
        protected = [(end, start) for end, start in zip(ends, starts, strict=True) if end < start]
        code = {start: " ".join(text.split()) or STAND_IN for start, text in self._code.items()}
        return Prose(self._pieces, protected, code)
