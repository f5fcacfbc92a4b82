"""The headings of a plain text, and the context that any text's headings give."""

import re
from bisect import bisect_right

from corefer.core.document import Heading, Outline, Span
from corefer.text.protection import likely_markup
from corefer.text.sentences import STOPS
from corefer.text.words import with_line_feeds

_HEADING = re.compile(r"(?:^|(?<=\f)|(?<=\A\ufeff))(#{1,6}) +(\S[^\r\n]{0,300})\r?$", re.MULTILINE)
_LONE_FIRST_LINE = re.compile(r"[\ufeff\s]*+(\w[^\r\n]{0,150})\r?\n[^\S\n]*\n")
_NO_TITLE = re.compile(
    r"|\(?(?:untitled|anonymous|unknown|none|title|(?:word )?document|powerpoint presentation)\)?[ \d]*"
    r"|microsoft \w+ - .*|.*\.(?:docx?|pdf|odt|rtf|tex|dvi|indd|qxd|html?|txt|md)",
    re.IGNORECASE,
)
_TAG = re.compile(r"<[^<>]*>")
_BETWEEN_HEADINGS = " > "
_NO_END_OF_A_TITLE = STOPS - {"?"} | set(",:;\"”'’")


def plain_outline(text: str) -> Outline:
    """Headings are written as in Markdown. A short first line that stands alone, and is no sentence, is one too."""
    lines = with_line_feeds(text)
    marked = list(_HEADING.finditer(lines))
    edges = [edge for span in likely_markup(text) for edge in span] if marked else []
    outside_code = (found for found in marked if bisect_right(edges, found.start()) % 2 == 0)
    headings = [Heading(*found.span(2), len(found[1]), found[2].strip()) for found in outside_code]
    first = _LONE_FIRST_LINE.match(lines)
    if first and not headings and first[1].rstrip()[-1] not in _NO_END_OF_A_TITLE:
        headings = [Heading(*first.span(1), 1, first[1].strip())]
    return Outline(headings=headings)


def given_title(value: object) -> str | None:
    """A file's properties often hold a placeholder or a file name where the title should be."""
    return value.strip() if isinstance(value, str) and not _NO_TITLE.fullmatch(value.strip()) else None


class Contexts:
    """The title and the headings above each place of a text."""

    def __init__(self, outline: Outline, title: str | None = None) -> None:
        """`title` outranks the text's own."""
        self._headings = headings = outline.headings
        self._starts = [heading.start for heading in headings]
        self.title = " ".join((title or outline.title).split())
        self._paths: list[list[Heading]] = [[]]
        for heading in headings:
            above = [earlier for earlier in self._paths[-1] if earlier.level < heading.level]
            self._paths.append([*above, heading])

    def of(self, text: str, span: Span) -> str:
        """The headings with which the span opens count as above it."""
        reached, end = span
        number = bisect_right(self._starts, reached)
        if number:
            reached = max(reached, self._headings[number - 1].end)
        while (
            number < len(self._starts) and self._starts[number] < end and _is_bare(text[reached : self._starts[number]])
        ):
            reached, number = self._headings[number].end, number + 1
        parts = [self.title, *(heading.text for heading in self._paths[number])]
        distinct = {part.casefold(): part for part in parts if part}
        return _BETWEEN_HEADINGS.join(distinct.values())


def _is_bare(gap: str) -> bool:
    return not any(map(str.isalnum, _TAG.sub("", gap)))
