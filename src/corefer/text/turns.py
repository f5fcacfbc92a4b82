"""Who speaks each word of a raw text: from the caller's spans, or from lines that open with `Name:`."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import regex

from corefer.core.checks import Turn
from corefer.core.document import Document
from corefer.languages.language import Language
from corefer.text.words import with_line_feeds

_LABEL = regex.compile(
    r"""^[\ufeff\ \t>*-]{0,8}
    (?:\[?\d[\d:./,\ -]{3,20}(?i:[ap]m)?\]?[\ -]{1,3})?        # a time stamp
    (\p{L}[\w.'’-]{0,30}(?:\ [\p{Lu}\d][\w.'’-]{0,30}){0,3})   # the name
    (?:\ \([^()\n]{1,30}\))? \*{0,2} : \*{0,2} (?=[\ \t]+\S|[\ \t]*\r?\n\S)""",
    regex.VERBOSE | regex.MULTILINE,
)


def labelled_turns(text: str, language: Language) -> list[Turn]:
    """Turns of a transcript. Glossaries and mail headers look alike, so someone must say *I* or *you*."""
    found = _LABEL.finditer(with_line_feeds(text))
    labels = [match for match in found if match[1].lower() not in language.words.field_labels]
    counts = Counter(match[1].casefold() for match in labels)
    if len(counts) < 2 or (max(counts.values()) < 2 and text[: labels[0].start()].strip("\ufeff \t\r\n")):
        return []
    forms = (match[0].lower() for match in regex.finditer(r"\w+", text, pos=labels[0].start()))
    if not any(form in language.pronouns and language.pronouns[form].person < 3 for form in forms):
        return []
    ends = [match.start() for match in labels[1:]] + [len(text)]
    spelling: dict[str, str] = {}
    return [(m.start(), end, spelling.setdefault(m[1].casefold(), m[1])) for m, end in zip(labels, ends, strict=True)]


def with_turns(document: Document, turns: Sequence[Turn]) -> Document:
    if not turns:
        return document
    starts = [start for start, _ in document.offsets]
    speakers = [""] * len(starts)
    paragraphs = set(document.paragraph_starts)
    for start, end, name in turns:
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        speakers[first:last] = [name] * (last - first)
        paragraphs.add(first)
    return replace(document, speakers=speakers, paragraph_starts=sorted(paragraphs - {len(starts)}))
