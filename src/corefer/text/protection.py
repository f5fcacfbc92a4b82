"""What rewriting must leave alone, and how it may write into a page."""

import html
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence

import regex

from corefer.core.document import Document, Span

# Text that was given as plain often has Markdown's code and links, or tags. Indented code is left out: plain
# prose is indented as often.
_LIKELY_MARKUP = regex.compile(
    r"""^[\ \t>]{0,8}(`{3,}+|~{3,}+)[^`\n]*+\n (?:.*+\n)*? (?:[\ \t>]{0,8}\1|.*+\Z)
      | (?<!`)(`{1,2}+) (?:(?!'')[^`\n]|\n(?!\s*\n)){1,500}+ \2
      | \[ [^\[\]]{0,500}+ \] (?: \([^\s()]{0,2000}+[^()\n]{0,200}+\) | \[[^\[\]\n]{0,100}+\] | :\ \S++.*+ )
      | <\?(?:[^?<]|\?(?!>)|<(?!\?)){0,5000}+\?> | <(?i:pre)\b(?:[^<]|<(?!/?(?i:pre)\b))*+</(?i:pre)>
      | <[A-Za-z/][^<>\n]{0,2000}+>""",
    regex.VERBOSE | regex.MULTILINE,
)
# A rule at the very top opens front matter, unless a blank line and then prose follow it.
FRONT_MATTER = regex.compile(
    r"""\ufeff? (---|\+\+\+) [\ \t]*+\r?\n (?=\S|\s*+(?:\#[^\n]*+\s*+)*+[\w-]++\ ?[:=])
        .*? (?<=\n)(?:\1|\.\.\.) [\ \t]*+\r?(?:\n|\Z)""",
    regex.VERBOSE | regex.DOTALL,
)
_WIKI_LINK_OR_TEMPLATE = regex.compile(r"\[\[[^\[\]\n]{1,500}+\]\]|\{\{[^{}]{1,500}+\}\}|\{%[^{}]{1,500}%\}")
_QUOTED_LINE = regex.compile(r"^[ \t]{0,3}>.*", regex.MULTILINE)  # as in a reply to a mail
_MARKDOWN_SIGNS = regex.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")


class Protection:
    def __init__(self, document: Document) -> None:
        guessed = [] if document.markup else likely_markup(document.text)
        code_names = {document.offsets[word] for word in document.code}
        self._guessed = [span for span in guessed if span not in code_names]
        links = (match.span() for match in _WIKI_LINK_OR_TEMPLATE.finditer(document.text))
        quoted = [] if document.markup else [match.span() for match in _QUOTED_LINE.finditer(document.text)]
        self._spans = _merged([*document.protected, *guessed, *links, *quoted])

    def touches(self, start: int, end: int) -> bool:
        """Whether one of these characters is protected; for an empty span, whether it lies inside such a stretch."""
        return _touches(self._spans, start, end)

    def touches_markup(self, start: int, end: int) -> bool:
        """Whether they hold what looks like markup, in a text that was read as plain. Its words make no name."""
        return _touches(self._guessed, start, end)


def likely_markup(text: str) -> list[Span]:
    front_matter = FRONT_MATTER.match(text)
    found = _LIKELY_MARKUP.finditer(text, front_matter.end() if front_matter else 0)
    return [match.span() for match in (front_matter, *found) if match]


def _touches(spans: Sequence[Span], start: int, end: int) -> bool:
    before = bisect_left(spans, (end,))
    return before > 0 and spans[before - 1][1] > start


def escaped(text: str, markup: str) -> str:
    """Plain text as the markup spells it."""
    if markup == "html":
        return html.escape(text, quote=False)
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text) if markup == "markdown" else text


def with_code(text: str, code: Collection[str], markup: str) -> str:
    """As `escaped`, with the words in `code` set as code."""
    if not code:
        return escaped(text, markup)
    parts = regex.split(r"(?<!\w)(\L<code>)(?!\w)", text, code=code)
    parts[::2] = [escaped(part, markup) for part in parts[::2]]
    parts[1::2] = [f"<code>{part}</code>" if markup == "html" else f"`{part}`" for part in parts[1::2]]
    return "".join(parts)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return merged
