"""What a Word file's styles say of a paragraph: its level as a heading, and its mark as an item of a list."""

import re
from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import nsmap, qn

Element = Any  # lxml's
TITLE = -1  # the level of the document's title
BULLET = "- "
_USUAL_SIZE = 22  # in half points
_BODY_TEXT = 9  # the outline level of what is no heading; the others count from 0
_MAX_BASES = 20  # styles can be based on each other in a circle
_HEADING = re.compile(r"heading ([1-9])")
_ONES, _TENS = ("", *"i ii iii iv v vi vii viii ix".split()), ("", *"x xx xxx xl l lx lxx lxxx xc".split())


def value_of(element: Element, path: str, default: str | None = None) -> str | None:
    """None if there is nothing at the path, and `default` if what is there has no value."""
    found = element.find(path, nsmap)
    return None if found is None else found.get(qn("w:val"), default)


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


class Styles:
    def __init__(self, styles: Element) -> None:
        self._by_id = {style.get(qn("w:styleId")): style for style in styles.iterfind("w:style", nsmap)}

    def level(self, paragraph: Element) -> int:
        """From 1, or `TITLE`; 0 for what is no heading. Built-in styles have English names in every language."""
        for source in self._sources(paragraph):
            name = (value_of(source, "w:name") or "").lower()
            if name in ("title", "subtitle"):
                return TITLE if name == "title" else 0
            if heading := _HEADING.fullmatch(name):
                return int(heading[1])
            if (outline := value_of(source, "w:pPr/w:outlineLvl")) is not None:
                return int(outline) + 1 if int(outline) < _BODY_TEXT else 0
        return 0

    def list_of(self, paragraph: Element) -> tuple[str | None, int]:
        """The list that the paragraph is an item of, and its depth there."""
        sources = list(self._sources(paragraph))
        number, depth = (
            next(filter(None, (value_of(source, f"w:pPr/w:numPr/w:{name}") for source in sources)), None)
            for name in ("numId", "ilvl")
        )
        return number, int(depth or 0)

    def is_bold(self, run: Element, paragraph: Element) -> bool:
        return is_on(self._of_run(run, paragraph, "w:b"))

    def size(self, run: Element, paragraph: Element) -> int:
        size = self._of_run(run, paragraph, "w:sz") or ""
        return int(size) if size.isdecimal() else _USUAL_SIZE

    def _of_run(self, run: Element, paragraph: Element, name: str) -> str | None:
        sources = (*self._sources(run, "w:rPr/w:rStyle"), *self._sources(paragraph))
        return next(filter(None, (value_of(source, f"w:rPr/{name}", default="on") for source in sources)), None)

    def _sources(self, element: Element, style: str = "w:pPr/w:pStyle") -> Iterator[Element]:
        """The paragraph or run, its style, and those that the style is based on."""
        yield element
        name = value_of(element, style)
        for _ in range(_MAX_BASES):
            if name not in self._by_id:
                return
            yield self._by_id[name]
            name = value_of(self._by_id[name], "w:basedOn")


class Numbering:
    """Word stores no item's number, so they are counted here. Contracts refer to their clauses by them."""

    def __init__(self, numbering: Element | None) -> None:
        kinds = [] if numbering is None else numbering.findall("w:abstractNum", nsmap)
        lists = [] if numbering is None else numbering.findall("w:num", nsmap)
        self._levels = {kind.get(qn("w:abstractNumId")): kind.findall("w:lvl", nsmap) for kind in kinds}
        self._unstarted = {own.get(qn("w:numId")): own for own in lists}
        self._kinds = {number: value_of(own, "w:abstractNumId") for number, own in self._unstarted.items()}
        self._counts: dict[str | None, dict[int, int]] = {}  # lists of one kind count on from each other

    def next_label(self, number: str | None, depth: int) -> str:
        kind = self._kinds.get(number)
        levels = self._levels.get(kind, [])
        if not 0 <= depth < len(levels):
            return ""
        if value_of(levels[depth], "w:numFmt") == "bullet":
            return BULLET
        counts = {level: count for level, count in self._counts.get(kind, {}).items() if level <= depth}
        counts |= self._restarts(number)
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        self._counts[kind] = counts
        label = value_of(levels[depth], "w:lvlText") or ""
        for level, definition in enumerate(levels[: depth + 1]):
            numeral = _numeral(counts.get(level, _start(definition)), value_of(definition, "w:numFmt") or "")
            label = label.replace(f"%{level + 1}", numeral)
        return f"{label} " if label.strip() else ""

    def _restarts(self, number: str | None) -> dict[int, int]:
        """The counts that a list sets before its first item."""
        own = self._unstarted.pop(number, None)
        overrides = [] if own is None else own.findall("w:lvlOverride", nsmap)
        starts = {int(level.get(qn("w:ilvl"))): value_of(level, "w:startOverride") for level in overrides}
        return {level: int(start) - 1 for level, start in starts.items() if start}


def _start(level: Element) -> int:
    return int(value_of(level, "w:start") or 1)


def _numeral(count: int, form: str) -> str:
    if form.endswith("Letter") and 0 < count <= 26:
        numeral = chr(ord("a") + count - 1)
    elif form.endswith("Roman") and 0 < count < 100:
        numeral = _TENS[count // 10] + _ONES[count % 10]
    else:
        numeral = "" if form == "none" else str(count)
    return numeral.upper() if form.startswith("upper") else numeral
