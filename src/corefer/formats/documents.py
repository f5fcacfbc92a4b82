"""PDF and Word files. Each is one record, of its text."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from corefer.documents import extracted
from corefer.documents.values import Extracted
from corefer.errors import InputError
from corefer.formats.base import Format, Record
from corefer.formats.files import Input

# A zip archive, or the container of Office 97. The reader says what is wrong with one that is no Word file.
_OFFICE_FILE = re.compile("PK\x03\x04|\udcd0\udccf\x11")


def records(file: Input, kind: str) -> Iterator[Record]:
    try:
        found = extracted(file.data(), kind, file.label)
    except InputError as error:
        yield Record(file.label, 1, "text", {"id": file.path}, fault=str(error))
    else:
        yield Record(file.label, 1, "text", {"id": file.path} | fields_of(found, file.column))


def fields_of(found: Extracted, column: str = "text") -> dict[str, Any]:
    return {"title": found.title, "pages": [list(page) for page in found.pages], column: found.text}


PDF = Format(name="pdf", endings=(".pdf",), opening=re.compile("%PDF-"), read=partial(records, kind="pdf"))
DOCX = Format(name="docx", endings=(".docx",), opening=_OFFICE_FILE, read=partial(records, kind="docx"))
