"""Keeping a spreadsheet from running a cell. It runs what opens with = + - or @, unless an apostrophe comes first."""

import re

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(
    r"""\ *[+-]                          # a sign, which may stand alone for a missing value
    (?: inf | infinity
      | [$€£¥₹]? [.,]? \d+ (?:[.,'\ \u00a0\u202f]\d+)* \.?  # digits, grouped as in any locale
        (?:e[+-]?\d+)? \ ?[%$€£]?
    )?\ *""",
    re.VERBOSE | re.IGNORECASE,
)


def _needs_guard(cell: str) -> bool:
    """Apostrophes that a text has of its own do not count, so that `from_text` gives every text back."""
    bare = cell.lstrip("'")
    return bool(_FORMULA.match(bare)) and not _NUMBER.fullmatch(bare)


def as_text(cell: str) -> str:
    return "'" + cell if _needs_guard(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell
