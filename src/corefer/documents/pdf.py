"""PDF. PDFium gives each character and its place, from which this makes the lines of each page."""

import ctypes
import logging
import math
import re
import threading
import unicodedata
import zlib
from base64 import a85decode
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corefer.core.checks import check_length
from corefer.documents.flow import laid_out
from corefer.documents.lines import Line, Page, Word, lines_of
from corefer.documents.values import Extracted, check_unpacked
from corefer.errors import InputError

log = logging.getLogger(__name__)
MAX_PAGES = 10_000
_PDFIUM = threading.Lock()  # it must not run in two threads at once
_HEADER_REACH = 1024  # bytes within which a PDF says that it is one
_STREAM = re.compile(rb">>\s*stream\r?\n")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_STEP = 2**20
_MAX_PACKINGS = 4
_LINE_END_HYPHENS = "\x02\ufffe"  # PDFium's marks for a hyphen that breaks a word
_WORD = re.compile(rf"[^\s\0{_LINE_END_HYPHENS}]+[{_LINE_END_HYPHENS}]?|[{_LINE_END_HYPHENS}]")
_SPELLING = str.maketrans(dict.fromkeys(map(chr, range(32)), "") | dict.fromkeys(_LINE_END_HYPHENS, "-"))
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# TeX draws an accent by itself, over its letter.
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_BOLD = re.compile(rb"bold|black|heavy|demi|medi\b|cmbx|sfbx", re.IGNORECASE)
_FONT_NAME_BYTES = 128


def read(data: bytes, label: str) -> Extracted:
    if b"%PDF" not in data[:_HEADER_REACH]:
        raise InputError("the file is not a PDF, whatever its name says")
    _check_streams(data)
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            pages, title = list(_pages(document)), document.get_metadata_value("Title")
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("the PDF is encrypted; save a copy without its password") from None
        raise InputError("the PDF is damaged, and cannot be read") from None
    found = laid_out(pages, title, label)
    if not found.text:
        raise InputError("the PDF holds no text; if it is a scan, run it through OCR first")
    if scanned := [str(n) for n, (start, end) in enumerate(found.pages, 1) if start == end and pages[n - 1].pictured]:
        log.warning("%s: these pages hold a picture and no text, so they may need OCR: %s", label, ", ".join(scanned))
    return found


def _check_streams(data: bytes) -> None:
    """PDFium unpacks a page's content whole, however large. It leaves pictures packed."""
    size = done = 0
    while stream := _STREAM.search(data, done):
        end = data.find(b"endstream", stream.end())
        is_image = _IMAGE.search(data, max(data.rfind(b" obj", done, stream.start()), done), stream.start())
        done = len(data) if end < 0 else end
        content = b"" if is_image else data[stream.end() : done]
        if content.rstrip().endswith(b"~>"):
            with suppress(ValueError):
                content = a85decode(content.strip(), adobe=True)
        with suppress(zlib.error):  # it is not packed, or no more
            for _ in range(_MAX_PACKINGS):
                content = _inflated(content, size)
                size += len(content)


def _inflated(packed: bytes, size: int) -> bytes:
    """`size` is what the file has unpacked to so far."""
    inflater, parts = zlib.decompressobj(), []
    while part := inflater.decompress(packed, _STEP):
        check_unpacked(size := size + len(part))
        parts.append(part)
        packed = inflater.unconsumed_tail
    return b"".join(parts)


def _pages(document: pdfium.PdfDocument) -> Iterator[Page]:
    if len(document) > MAX_PAGES:
        raise InputError(f"the PDF is over the limit of {MAX_PAGES:,} pages; split it")
    length = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            check_length(length := length + text.count_chars())
            pictured = any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            yield _page(list(_Characters(text).words()), page.get_bbox(), number, pictured)


def _page(words: list[Word], box: tuple[float, ...], number: int, pictured: bool) -> Page:
    """Upright is the direction of most words, however the page is turned."""
    upright = max(angles := Counter(word.angle for word in words), key=angles.__getitem__, default=0)
    heights = [_turned(x, y, upright)[1] for x in box[::2] for y in box[1::2]]
    aslant: list[Line] = []
    for angle in sorted(angles.keys() - {upright}):
        aslant += lines_of([word for word in words if word.angle == angle], number)
    lines = lines_of([word for word in words if word.angle == upright], number)
    return Page(lines, aslant, min(heights), max(heights), pictured)


def _turned(x: float, y: float, angle: int) -> tuple[float, float]:
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, y * cosine - x * sine


class _Glyph(NamedTuple):
    x: float
    y: float
    size: float
    angle: int


class _Characters:
    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page, self._handle = page, page.raw
        codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(page.count_chars()))
        self._text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)

    def words(self) -> Iterator[Word]:
        for word in _WORD.finditer(self._text):
            start, end = word.span()
            first = self._glyph(start)
            left, bottom, right, top = self._page.get_charbox(end - 1, loose=True)
            reach = [first.x, *(_turned(x, y, first.angle)[0] for x, y in ((left, bottom), (right, top)))]
            if text := self._spelled(start, end, first):
                bold, artifact = self._is_bold(start), self._is_artifact(start)
                yield Word(text, min(reach), max(reach), first.y, first.size, first.angle, bold, artifact)

    def _glyph(self, index: int) -> _Glyph:
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.a, matrix.b)
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15  # the text of a scan is never quite level
        return _Glyph(*_turned(x.value, y.value, angle), size or 1.0, angle)

    def _spelled(self, start: int, end: int, first: _Glyph) -> str:
        """A footnote's raised number stays raised, so that it does not become part of a name."""
        level = end
        while level > start + 1 and self._text[level - 1].isdigit():
            glyph = self._glyph(level - 1)
            if glyph.y - first.y < first.size / 5:
                break
            level -= 1
        text = (self._accented(start, level) + self._text[level:end].translate(_RAISED)).translate(_SPELLING)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _accented(self, start: int, end: int) -> str:
        if _ACCENTS.keys().isdisjoint(self._text[start:end]):
            return self._text[start:end]
        characters = {index: self._text[index] for index in range(start, end)}
        for accent in [index for index, character in characters.items() if character in _ACCENTS]:
            letters = (index for index in (accent + 1, accent - 1) if characters.get(index, "")[:1].isalpha())
            if (letter := next((index for index in letters if self._is_over(accent, index)), None)) is not None:
                marked = characters[letter].replace("ı", "i") + _ACCENTS[characters.pop(accent)]
                characters[letter] = unicodedata.normalize("NFC", marked)
        return "".join(characters.values())

    def _is_over(self, accent: int, letter: int) -> bool:
        accent_left, _, accent_right, _ = self._page.get_charbox(accent)
        left, _, right, _ = self._page.get_charbox(letter, loose=True)
        return bool(left < (accent_left + accent_right) / 2 < right)

    def _is_bold(self, index: int) -> bool:
        name = ctypes.create_string_buffer(_FONT_NAME_BYTES)
        raw.FPDFText_GetFontInfo(self._handle, index, name, _FONT_NAME_BYTES, None)
        return bool(_BOLD.search(name.value))

    def _is_artifact(self, index: int) -> bool:
        """A tagged PDF so marks what is no part of its content."""
        holder = raw.FPDFText_GetTextObject(self._handle, index)
        name, length = (raw.FPDF_WCHAR * _FONT_NAME_BYTES)(), ctypes.c_ulong()
        for number in range(raw.FPDFPageObj_CountMarks(holder)):
            raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(holder, number), name, ctypes.sizeof(name), length)
            if bytes(name)[: length.value].decode("utf-16-le", "replace").rstrip("\0") == "Artifact":
                return True
        return False
