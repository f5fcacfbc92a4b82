"""Files and folders in any format, as one stream of records, and what a record holds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from corefer.core.checks import check_length, checked_span
from corefer.core.document import Document, Marked, Source, Span
from corefer.documents.values import Extracted
from corefer.errors import InputError, located
from corefer.formats import files
from corefer.formats.base import Record
from corefer.formats.e2e import from_e2e
from corefer.formats.fields import decoded, marked_turns
from corefer.formats.raw import raw_document
from corefer.formats.table import FORMATS, INPUT_FORMATS, WHOLE_FILES, format_name, format_of, told_from
from corefer.languages.language import load_language
from corefer.text.markup import MARKUPS


def files_under(folder: str | Path) -> list[str]:
    """At any depth, in order, without the hidden ones, such as the lock that Word keeps beside an open file."""
    inside = (path for path in sorted(Path(folder).rglob("*")) if path.is_file())
    hidden = (".", "~$")
    return [str(path) for path in inside if not any(part.startswith(hidden) for part in path.relative_to(folder).parts)]


def expand(paths: Iterable[str | Path], skipped: list[str] | None = None, form: str | None = None) -> list[str]:
    """A folder stands for the files under it whose endings name a format. The others are added to `skipped`."""
    choices = [name for name in INPUT_FORMATS if FORMATS[name].in_folders or name == form]
    found = []
    for path in map(str, paths):
        if Path(path).is_dir():
            inside = files_under(path)
            readable = [file for file in inside if format_of(file, choices)]
            readable = readable or [file for file in inside if format_of(file)]
            if not readable:
                endings = ", ".join(ending for name in INPUT_FORMATS for ending in FORMATS[name].endings)
                raise InputError(f"{path}: the folder holds no file that ends in {endings}")
            found += readable
            if skipped is not None:
                skipped += sorted(set(inside) - set(readable))
        elif path == files.STANDARD_STREAM or Path(path).exists():
            found.append(path)
        else:
            raise InputError(f"{path}: no such file or folder")
    return found


def records_of(file: files.Input, form: str | None = None) -> Iterator[Record]:
    """Without `form`, the file's ending tells the format, or failing that its first line."""
    read = FORMATS[format_name(form, INPUT_FORMATS) if form else told_from(file)].read
    assert read is not None
    yield from read(file)


def read_records(
    path: str | Path, form: str | None = None, column: str = "text", encoding: str | None = None
) -> Iterator[Record]:
    return records_of(files.Input(path, encoding=encoding, column=column), form)


def read_document(path: str | Path, *, encoding: str | None = None) -> Extracted:
    """The text of a PDF, a Word file, a page of HTML or Markdown, or a text file."""
    file = files.Input(path, encoding=encoding)
    if (form := told_from(file)) not in WHOLE_FILES:
        raise InputError(f"{path}: a {form} file holds records, and not one document")
    (record,) = records_of(file, form)
    if record.fault:
        raise record.error(record.fault)
    pages = [(start, end) for start, end in record.fields.get("pages", ())]
    return Extracted(text_of(record), record.name, record.fields.get("title", ""), pages, record.markup)


def field_of(record: Record, name: str) -> Any:
    if (key := record.key(name)) is None:
        raise InputError(f"the record has no {name!r}; it has: {', '.join(record.fields) or 'nothing'}")
    return record.fields[key]


def text_of(record: Record, column: str = "text") -> str:
    if not isinstance(text := field_of(record, column), str):
        raise InputError(f"{column!r} must be a string, not {'null' if text is None else type(text).__name__}")
    return text


def given_words(record: Record, column: str = "text") -> Document | None:
    """The document of a record that brings its own words."""
    if record.fault:
        raise InputError(record.fault)
    if record.document is not None or record.key("sentences") is None:
        return record.document
    tokenised = record.key("doc_key") is not None and isinstance(decoded(record.get("sentences")), list)
    return from_e2e(record) if tokenised or record.key(column) is None else None


def _marked_spans(record: Record, key: str, length: int) -> list[list[Span]]:
    clusters = decoded(field_of(record, key))
    if not isinstance(clusters, list) or not all(isinstance(cluster, list) for cluster in clusters):
        raise InputError(f"{key!r} must be a list of lists of [start, end]")
    return [[checked_span(span, length, key) for span in cluster] for cluster in clusters]


def annotated(record: Record, predicted: bool = False) -> Document:
    """A record with its clusters. Raw text is split as English is; `raw.in_words` does it for another language."""
    key = "predicted_clusters" if predicted and "predicted_clusters" in record.fields else "clusters"
    try:
        document = given_words(record)
        if document is None:
            text = text_of(record)
            check_length(len(text))
            clusters = _marked_spans(record, key, len(text))
            markup = next((known for known in MARKUPS if known == str(record.get("markup")).lower()), "")
            document = raw_document(text, clusters, load_language("en"), marked_turns(record, len(text)), markup)
            return replace(document, name=record.name, source=Source("jsonl", record.source, record.line, (), {}))
        if record.document is not None:
            return document
        clusters = _marked_spans(record, key, len(document.words) - 1)
        return document.with_clusters([[Marked(first, last + 1) for first, last in cluster] for cluster in clusters])
    except InputError as error:
        raise record.error(error) from None


def read_corpus(
    path: str | Path, form: str | None = None, predicted: bool = False, *, marks_only: bool = False
) -> list[Document]:
    """With `marks_only`, a document may lack its text, tags and trees. A folder's pages are no part of a corpus."""
    names = (
        name
        for name in expand([path], form=form)
        if name == str(path) or format_of(name) not in ("html", "pdf", "docx")
    )
    records = (record for name in names for record in records_of(files.Input(name, marks_only=marks_only), form))
    documents = [annotated(record, predicted) for record in records]
    if not documents:
        raise located(files.label(path), 1, "the file holds no document")
    return documents
