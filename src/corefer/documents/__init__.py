"""The text of PDF and Word files. Their libraries are the extra `documents`, and are imported on first use."""

from corefer.documents.values import MAX_BYTES, Extracted
from corefer.errors import InputError, needing


def extracted(data: bytes, kind: str, label: str) -> Extracted:
    """`kind` is "pdf" or "docx", and `label` names the file in messages."""
    with needing("documents"):
        if kind == "pdf":
            from corefer.documents.pdf import read
        else:
            from corefer.documents.docx import read
    try:
        if len(data) > MAX_BYTES:
            raise InputError(f"the file is over the limit of {MAX_BYTES >> 20} MiB")
        if not data:
            raise InputError("the file is empty")
        return read(data, label)
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
