"""A linguist's work in a file that is about to be replaced, and whether the new content keeps it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from corefer.errors import InputError
from corefer.formats import emille, files
from corefer.formats.records import records_of
from corefer.hindi.annotation import REVIEWED, Annotated, Demonstrative
from corefer.hindi.corrections import following_antecedent, merged
from corefer.hindi.grammar import Grammar
from corefer.hindi.records import FIELD, read
from corefer.hindi.sheet import COLUMNS
from corefer.hindi.tags import AntecedentType

# As EMILLE, CoNLL-U and JSON have them.
_TAG = re.compile(rf'{emille.HAS_TAGS.pattern}|[\t|]DemTag=|"{FIELD}":\s*\[', re.IGNORECASE)
_CORRECTION = re.compile(rf'rule="{REVIEWED}"|DemRule={REVIEWED}\b|"rule":\s*"{REVIEWED}"')
_STRUCK = re.compile(rf'<\?corefer [^<>]*struck=|DemStruck=|"{emille.STRUCK}":\s*\[\s*\[')
_CHARACTERS_BEFORE_A_TAG = 2**20


class Tags(Enum):
    NONE = auto()
    SOME = auto()
    REVIEWED = auto()  # at least one of them


def tags_in(path: Path) -> Tags:
    found, size = Tags.NONE, 0
    if files.suffix(path) in (".html", ".htm"):  # the viewer shows tags, but nobody edits them there
        return found
    with suppress(InputError):
        for _, line in files.Input(path):
            found = Tags.SOME if _TAG.search(line) else found
            if (found is Tags.SOME and _CORRECTION.search(line)) or _STRUCK.search(line):
                return Tags.REVIEWED
            if found is Tags.NONE and (size := size + len(line)) > _CHARACTERS_BEFORE_A_TAG:
                break
    return found


def _is_merged(found: Demonstrative, corrected: Demonstrative) -> bool:
    """A cell may still show what another overruled: an antecedent that the letters deny, or the old letters."""
    if corrected == found or found.rule != REVIEWED:
        return corrected == found
    denied = found.tag.antecedent_type is AntecedentType.NONE
    followed = corrected.tag, following_antecedent(corrected).tag
    same_tag = found.tag in followed and corrected.case == found.case
    return same_tag and (denied or corrected.antecedent == found.antecedent)


def keeps_sheet(documents: Sequence[Annotated], sheet: Path, grammar: Grammar) -> bool:
    """Whether every correction of the sheet is in the documents already, and it has no notes beside them."""
    try:
        rows = records_of(files.Input(sheet, column="key"), "csv")
        if any(cell and name.casefold() not in COLUMNS for row in rows for name, cell in row.fields.items()):
            return False
        corrected = merged(documents, sheet, grammar, checks=False)
    except InputError:
        return False
    before, after = ([found for text in side for found in text.demonstratives] for side in (documents, corrected))
    same_words = [found.span for found in before] == [found.span for found in after]
    return same_words and all(map(_is_merged, before, after))


def _keeps(new: Demonstrative | None, old: Demonstrative) -> bool:
    if new is None:
        return False
    return new.tag == old.tag and new.extra == old.extra and (not old.noted or new.antecedent == old.antecedent)


def keeps_tags(documents: Sequence[Annotated], path: Path) -> bool:
    """Whether the documents have the file's texts and tags, or a reviewer's later word on them.

    Of a file that nobody touched, only corrections count.
    """
    present = {(new.text, found.start): found for new in documents for found in new.demonstratives}
    struck = {(new.text, start) for new in documents for start, _ in new.struck}
    settled = struck | {place for place, found in present.items() if found.rule == REVIEWED}
    untouched = files.is_as_written(path)

    def is_kept(old: Annotated) -> bool:
        counting = (found for found in old.demonstratives if found.rule == REVIEWED or not untouched)
        unsettled = (found for found in counting if (old.text, found.start) not in settled)
        keeps_struck = all((old.text, start) in settled for start, _ in old.struck)
        return keeps_struck and all(_keeps(present.get((old.text, found.start)), found) for found in unsettled)

    try:
        return all(map(is_kept, read(str(path))))
    except InputError:
        return False
