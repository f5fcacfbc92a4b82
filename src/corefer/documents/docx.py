"""Word's files, read as they are with every tracked change accepted."""

import io
import logging
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from corefer.core.checks import check_length
from corefer.documents.values import MAX_HEADING_LENGTH, Block, Extracted, check_unpacked, text_of, title_of
from corefer.documents.word_styles import BULLET, TITLE, Element, Numbering, Styles, is_on, value_of
from corefer.errors import InputError

log = logging.getLogger(__name__)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the container of an encrypted file, and of Word 97's
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_SAVE_IT = "save it as .docx or .pdf, or a spreadsheet as .csv"
_STRICT = b"http://purl.oclc.org/ooxml/"
_EMBEDDED = "the file embeds text in another format, which is not read; open it in Word and save it again"
_PARAGRAPH, _TEXT_BOX = qn("w:p"), qn("w:txbxContent")
_TEXTS = (qn("w:t"), qn("m:t"))
_CHARACTERS = {qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a second copy, for old programs
_UNREAD = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("w:rt"), _FALLBACK}
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OpcError, SyntaxError, KeyError, ValueError, AttributeError)


def read(data: bytes, label: str) -> Extracted:
    if data.startswith(_COMPOUND_FILE):
        if _ENCRYPTED in data:
            raise InputError("the file is encrypted; save a copy without its password")
        raise InputError(f"the file is in a format of Office 97; {_SAVE_IT}")
    try:
        _check_archive(data)
        document = docx.Document(io.BytesIO(data))
        reader = _Reader(document)
        blocks = [block for part in (document.element.body, *_notes(document)) for block in reader.blocks(part)]
        in_properties = _title_property(document)
    except InputError:
        raise
    except (*_DAMAGED, RuntimeError):
        raise InputError(f"the file is damaged, or is no Word document; {_SAVE_IT}") from None
    if document.element.xpath("//w:altChunk"):
        if not blocks:
            raise InputError(_EMBEDDED)
        log.warning("%s: %s", label, _EMBEDDED)
    if not blocks:
        raise InputError("the file holds no text; if it holds scanned pages, run them through OCR first")
    if any(block.level == TITLE for block in blocks):
        blocks = [block._replace(level=max(block.level, 0) + 1) if block.level else block for block in blocks]
    text = text_of(blocks)
    check_length(len(text))
    return Extracted(text, label, title_of(blocks, in_properties))


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        if archive.testzip():  # which also finds a member that is larger than it says
            raise zipfile.BadZipFile
        if _STRICT in archive.read("_rels/.rels"):
            raise InputError("the file is in Strict Open XML; save it as an ordinary Word document")


def _related(owner: Any, *kinds: str) -> list[Any]:
    return [relation.target_part for relation in owner.rels.values() if relation.reltype in kinds]


def _title_property(document: Any) -> str:
    """python-docx makes up a title for a file without properties."""
    has_properties = _related(document.part.package, RELATIONSHIP_TYPE.CORE_PROPERTIES)
    return document.core_properties.title if has_properties else ""


def _notes(document: Any) -> Iterator[Element]:
    """Footnotes and endnotes, but for those whose mark was deleted."""
    for name, kind in (("footnote", RELATIONSHIP_TYPE.FOOTNOTES), ("endnote", RELATIONSHIP_TYPE.ENDNOTES)):
        marks = document.element.xpath(f"//w:{name}Reference[not(ancestor::w:del or ancestor::w:moveFrom)]/@w:id")
        kept = set(marks)
        for part in _related(document.part, kind):
            yield from (note for note in parse_xml(part.blob) if note.get(qn("w:id")) in kept)


def _is_gone(element: Element) -> bool:
    """Deleted, moved away or hidden."""
    if element.tag == qn("w:r"):
        return is_on(value_of(element, "w:rPr/w:vanish", default="1"))
    if element.tag in (qn("w:tr"), qn("w:tc")):
        return any(value_of(element, path, default="") is not None for path in ("w:trPr/w:del", "w:tcPr/w:cellDel"))
    return element.tag in _UNREAD


def _outermost(element: Element, tag: str) -> Iterator[Element]:
    for child in element:
        if child.tag == tag:
            yield child
        elif not _is_gone(child):
            yield from _outermost(child, tag)


def _characters(elements: Iterable[Element]) -> Iterator[str]:
    for element in elements:
        if element.tag in _TEXTS:
            yield element.text or ""
        elif element.tag in _CHARACTERS:
            yield _CHARACTERS[element.tag]
        elif element.tag != _TEXT_BOX and not _is_gone(element):
            yield from _characters(element)


def _text(element: Element) -> str:
    return "".join(_characters([element])).strip()


def _joins_the_next(paragraph: Element) -> bool:
    """Its mark was deleted."""
    marks = (value_of(paragraph, f"w:pPr/w:rPr/w:{change}", default="") for change in ("del", "moveFrom"))
    following = paragraph.getnext()
    return any(mark is not None for mark in marks) and following is not None and following.tag == _PARAGRAPH


class _Reader:
    def __init__(self, document: Any) -> None:
        self._styles = Styles(document.styles.element)
        lists = _related(document.part, RELATIONSHIP_TYPE.NUMBERING)
        self._numbering = Numbering(lists[0].element if lists else None)
        paragraphs = _outermost(document.element.body, _PARAGRAPH)
        is_styled = any(self._styles.level(paragraph) > 0 for paragraph in paragraphs)
        self._bold_levels = {} if is_styled else self._levels_by_type(document.element.body)

    def _levels_by_type(self, body: Element) -> dict[Element, int]:
        """Many authors use no heading styles, and set a short line in bold. Larger type ranks higher."""
        paragraphs = [paragraph for paragraph in body.iterchildren(_PARAGRAPH) if _text(paragraph)]
        sizes = {paragraph: self._heading_size(paragraph) for paragraph in paragraphs}
        if all(sizes.values()):
            return {}
        ranked = sorted(set(sizes.values()), reverse=True)
        return {paragraph: ranked.index(size) + 1 for paragraph, size in sizes.items() if size}

    def _heading_size(self, paragraph: Element) -> float:
        """0 unless it looks like a heading."""
        text = _text(paragraph)
        if len(text) > MAX_HEADING_LENGTH or text[-1] in ".,:;" or "\n" in text or not any(map(str.isalpha, text)):
            return 0
        runs = [run for run in _outermost(paragraph, qn("w:r")) if _text(run)]
        if not runs or not all(self._styles.is_bold(run, paragraph) for run in runs):
            return 0
        return self._styles.size(runs[0], paragraph)

    def blocks(self, part: Element) -> Iterator[Block]:
        """Each paragraph is a block, in a table's cell too. A text box follows the paragraph that holds it."""
        text = ""
        for paragraph in _outermost(part, _PARAGRAPH):
            text += "".join(_characters(paragraph))
            if not _joins_the_next(paragraph):
                if text.strip():
                    yield self._block(paragraph, text)
                text = ""
            for box in _outermost(paragraph, _TEXT_BOX):
                yield from self.blocks(box)

    def _block(self, paragraph: Element, text: str) -> Block:
        label = self._numbering.next_label(*self._styles.list_of(paragraph))
        level = self._styles.level(paragraph) or (0 if label == BULLET else self._bold_levels.get(paragraph, 0))
        return Block(label + (" ".join(text.split()) if level else text.strip()), level)
