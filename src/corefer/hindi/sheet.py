"""The concordance that a linguist corrects in a spreadsheet."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from corefer import migrations
from corefer.formats import emille
from corefer.formats.base import Row
from corefer.hindi.annotation import Annotated, Demonstrative
from corefer.hindi.tags import ADDED, NULL
from corefer.languages.hi.search import excerpt

VERSION = migrations.SHEET_FORMAT
COLUMNS = (
    "confidence",
    "before",
    "pronoun",
    "after",
    "letters",
    *ADDED,
    "antecedent",
    "case",
    "rule",
    "document",
    "key",
)
KEY = re.compile(r"v(\d+)-[0-9a-f]{12}-\d+")
_CONTEXT = 70  # characters


class Keys:
    """A row's key is the sheet's version, a digest of its document, and its offset.

    No spreadsheet takes it for a number. Documents must be given in the order of the export.
    """

    def __init__(self, version: int = VERSION) -> None:
        self._version, self._seen = version, Counter[str]()

    def of(self, annotated: Annotated) -> list[str]:
        """Those of the demonstratives, and then those of the words that are struck out."""
        text, starts = annotated.text, [found.start for found in annotated.demonstratives]
        starts += [start for start, _ in annotated.struck]
        record = annotated.record
        if record.format == emille.NAME and (markup := migrations.keyed_markup(record.origin.source, self._version)):
            fields = emille.parse(markup, record.source).fields
            text, starts = fields["text"], [item["start"] for item in fields["demonstratives"]]
        digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
        self._seen[digest] += 1
        digest = hashlib.sha256(f"{digest} {self._seen[digest]}".encode()).hexdigest()[:12]
        return [f"v{self._version}-{digest}-{start}" for start in starts]


def antecedent_cell(text: str, found: Demonstrative) -> str:
    return excerpt(text, found.antecedent) if found.antecedent else NULL


def _context(text: str, found: Demonstrative) -> tuple[str, str]:
    """The words before and after, without one that the limit cuts."""
    before = text[max(found.start - _CONTEXT, 0) : found.start].split()
    after = text[found.end : found.end + _CONTEXT].split()
    whole_before = before[1:] if found.start > _CONTEXT else before
    whole_after = after[:-1] if found.end + _CONTEXT < len(text) else after
    return " ".join(whole_before), " ".join(whole_after)


def _row(annotated: Annotated, found: Demonstrative, key: str) -> Row:
    before, after = _context(annotated.text, found)
    return Row(
        {
            "confidence": round(100 * found.confidence),
            "before": before,
            "pronoun": annotated.word(found),
            "after": after,
            "letters": found.tag.letters,
            **{name: getattr(found.tag, name) or NULL for name in ADDED},
            "antecedent": antecedent_cell(annotated.text, found),
            "case": found.case,
            "rule": found.rule,
            "document": annotated.record.name,
            "key": key,
        }
    )


def concordance(documents: Iterable[Annotated]) -> Iterator[Row]:
    """The lowest confidence first. With no demonstrative there is one blank row, so that the sheet has its header."""
    keys = Keys()
    rows = [
        _row(annotated, found, key)
        for annotated in documents
        for found, key in zip(annotated.demonstratives, keys.of(annotated), strict=False)
    ]
    yield from sorted(rows, key=lambda row: row.fields["confidence"]) or [Row(dict.fromkeys(COLUMNS, ""))]
