"""Files and folders in any format, as one stream of records."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from corefer.core.checks import check_length, checked_span, words_document
from corefer.core.document import Document, Marked, Source
from corefer.errors import InputError, located
from corefer.formats import conll2012, conllu, files

INPUT_FORMATS = ("text", "jsonl", "conllu", "conll2012", "csv", "parquet")
FORMAT_OF_SUFFIX = {
    ".txt": "text", ".text": "text", ".md": "text", ".jsonl": "jsonl", ".jsonlines": "jsonl", ".ndjson": "jsonl",
    ".conllu": "conllu", ".conll": "conll2012", ".csv": "csv", ".tsv": "csv", ".parquet": "parquet",
}  # fmt: skip
_ALIASES = {
    "txt": "text",
    "conll": "conll2012",
    "conll-2012": "conll2012",
    "corefud": "conllu",
    "conll-u": "conllu",
    "e2e": "jsonl",
    "tsv": "csv",
}
_FIRST_LINES = {
    "jsonl": re.compile(rb'\{\s*"'),
    "conll2012": re.compile(rb"#\s*begin\s+document", re.IGNORECASE),
    "conllu": re.compile(rb"#\s*(newdoc|newpar\b|sent_id|global\.|text\s*=)|1(-\d+)?(\t[^\t]*){9}", re.IGNORECASE),
}


@dataclass(frozen=True)
class Record:
    """A text, a JSON line, a table's row or a corpus's document. One that cannot be read has a `fault`."""

    source: str
    line: int
    format: str
    fields: dict[str, Any] = field(default_factory=dict)
    document: Document | None = None
    fault: str = ""
    schema: Any = None  # a Parquet file's own

    @property
    def name(self) -> str:
        if self.document is not None:
            return self.document.name
        return str(self.fields.get("doc_key", self.fields.get("id", f"{Path(self.source).name}:{self.line}")))

    def error(self, cause: object) -> InputError:
        if str(cause).startswith(self.source):
            return InputError(str(cause))
        return InputError(f"{self.source}, {'row' if self.format == 'parquet' else 'line'} {self.line}: {cause}")


def format_name(name: str, choices: Sequence[str]) -> str:
    canonical = name.lower() if name.lower() in choices else _ALIASES.get(name.lower(), "")
    if canonical not in choices:
        raise InputError(f"format {name!r} is not one of: {', '.join(choices)}")
    return canonical


def format_of(path: str | Path) -> str | None:
    ending = files.suffix(path)
    return "conll2012" if ending.endswith("_conll") else FORMAT_OF_SUFFIX.get(ending)


def expand(paths: Iterable[str | Path], skipped: list[str] | None = None) -> list[str]:
    """A folder stands for the files under it whose endings name a format. The others are added to `skipped`."""
    found = []
    for path in map(str, paths):
        if Path(path).is_dir():
            inside = [p for p in sorted(Path(path).rglob("*")) if p.is_file()]
            inside = [p for p in inside if not any(part.startswith(".") for part in p.relative_to(path).parts)]
            if not any(map(format_of, inside)):
                raise InputError(f"{path}: the folder holds no file that ends in {', '.join(FORMAT_OF_SUFFIX)}")
            found += [str(p) for p in inside if format_of(p)]
            if skipped is not None:
                skipped += [str(p) for p in inside if not format_of(p)]
        elif path == files.STANDARD_STREAM or Path(path).exists():
            found.append(path)
        else:
            raise InputError(f"{path}: no such file or folder")
    return found


def _json_records(lines: Iterable[tuple[int, bytes]], source: str) -> Iterator[Record]:
    for number, line in lines:
        try:
            if not (text := files.decode(line, source, number)).strip():
                continue
            fields = json.loads(text)
            fault = "" if isinstance(fields, dict) else "a record must be a JSON object"
        except InputError as error:
            fault = str(error)
        except json.JSONDecodeError as error:
            fault = f"not valid JSON at column {error.pos + 1}: {error.msg}"
        except (RecursionError, ValueError):
            fault = "the JSON is nested too deeply, or holds an endless number"
        yield Record(
            source, number, "jsonl", {"raw": line.decode(errors="backslashreplace")} if fault else fields, fault=fault
        )


def _text_record(lines: Iterable[tuple[int, str]], path: str, source: str) -> Record:
    parts, length = [], 0
    try:
        for _, line in lines:
            parts.append(line)
            check_length(length := length + len(line))
    except InputError as error:
        return Record(source, len(parts) or 1, "text", {"id": path}, fault=str(error))
    return Record(source, 1, "text", {"id": path, "text": "".join(parts)})


def read_records(path: str, form: str | None = None, column: str = "text") -> Iterator[Record]:
    """Without `form`, the file's ending tells the format, or failing that its first line."""
    if (form or format_of(path)) == "parquet":
        from corefer.formats.tables import read_parquet

        return read_parquet(path)
    return records_of_lines(files.byte_lines(path), path, form, column)


def records_of_lines(
    lines: Iterator[tuple[int, bytes]], path: str, form: str | None, column: str = "text"
) -> Iterator[Record]:
    source = files.label(path)
    by_first_line = form is None and format_of(path) in (None, "conll2012")
    form = form or format_of(path) or "text"
    if by_first_line:
        seen = []
        for number, line in lines:
            seen.append((number, line))
            if first := line.removeprefix(b"\xef\xbb\xbf").strip():
                form = next((name for name, start in _FIRST_LINES.items() if start.match(first)), form)
                break
        lines = chain(seen, lines)
    decoded = ((number, files.decode(line, source, number)) for number, line in lines)
    if form == "jsonl":
        yield from _json_records(lines, source)
    elif form == "text":
        yield _text_record(decoded, path, source)
    elif form == "csv":
        from corefer.formats.tables import read_csv

        yield from read_csv(decoded, source, column)
    else:
        for document in (conllu if form == "conllu" else conll2012).read(decoded, source):
            assert document.source is not None
            yield Record(source, document.source.first_line, form, document=document)


def field_of(record: Record, name: str) -> Any:
    """A field, whatever its letter case and the spaces around its name."""
    alike = (key for key in record.fields if key.strip().casefold() == name.casefold())
    if (key := name if name in record.fields else next(alike, None)) is None:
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
    if (
        record.document is not None
        or "sentences" not in record.fields
        or (column in record.fields and "doc_key" not in record.fields)
    ):
        return record.document
    if "subtoken_map" in record.fields:
        raise InputError("the record has a subtoken_map, so its sentences hold word pieces; give words")
    document = words_document(record.fields["sentences"], record.fields.get("speakers"))
    return replace(document, name=record.name, source=Source("jsonl", record.source, record.line, (), {}))


def annotated(record: Record, predicted: bool = False) -> Document:
    """A record with its clusters. In a record of raw text, each character counts as a word."""
    try:
        document = given_words(record)
        if document is not None and record.document is not None:
            return document
        key = "predicted_clusters" if predicted and "predicted_clusters" in record.fields else "clusters"
        inclusive = document is not None
        if document is None:
            document = Document(
                text_of(record), record.name, source=Source("jsonl", record.source, record.line, (), {})
            )
        clusters = field_of(record, key)
        if not isinstance(clusters, list) or not all(isinstance(cluster, list) for cluster in clusters):
            raise InputError(f"{key!r} must be a list of lists of [start, end]")
        spans = [[checked_span(span, len(document.words) - inclusive, key) for span in cluster] for cluster in clusters]
        return document.with_clusters([[Marked(start, end + inclusive) for start, end in cluster] for cluster in spans])
    except InputError as error:
        raise record.error(error) from None


def read_corpus(path: str | Path, form: str | None = None, predicted: bool = False) -> list[Document]:
    documents = [annotated(record, predicted) for file in expand([path]) for record in read_records(file, form)]
    if not documents:
        raise located(files.label(path), 1, "the file holds no document")
    return documents
