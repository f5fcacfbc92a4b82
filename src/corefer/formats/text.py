"""Running text: the file is one record."""

from collections.abc import Iterable, Iterator

from corefer.core.checks import check_length
from corefer.errors import InputError
from corefer.formats.base import Format, Output, Record, Takes
from corefer.formats.files import Input, write_parts
from corefer.text.markup import markup_of_file


def records(file: Input, markup: str | None = None) -> Iterator[Record]:
    parts, length = [], 0
    try:
        for number, line in file:
            parts.append(line)
            check_length(length := length + len(line))
            file.check([line], number)
    except InputError as error:
        yield Record(file.label, len(parts) or 1, "text", {"id": file.path}, fault=str(error))
    else:
        fields = {"id": file.path, file.column: "".join(parts)}
        yield Record(file.label, 1, "text", fields, markup=markup or markup_of_file(file.path))


def write(texts: Iterable[str], output: Output) -> None:
    write_parts(output.stream, texts)


FORMAT = Format(
    name="text",
    aliases=("txt",),
    endings=(".txt", ".text", ".md", ".markdown"),
    read=records,
    takes=Takes.TEXTS,
    write=write,
)
