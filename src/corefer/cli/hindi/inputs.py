"""The files that Hindi's commands read."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from corefer.cli.terminal import warn
from corefer.errors import InputError
from corefer.formats.files import STANDARD_STREAM
from corefer.formats.records import files_under
from corefer.hindi.annotation import Annotated
from corefer.hindi.records import read
from corefer.languages.hi.script import has_devanagari


class File(NamedTuple):
    path: str
    name: Path  # within the folder that was given, or else the file's own

    def texts(self, form: str | None, encoding: str | None) -> Iterator[Annotated]:
        for annotated in read(self.path, form, encoding):
            if not has_devanagari(annotated.text):
                warn(str(annotated.record.error("the text holds no Devanagari")))
            yield annotated


def listed(names: Iterable[str], output: str | None = None) -> list[File]:
    """EMILLE's files have many endings, so a folder stands for all of its files but those under `output`."""
    files = []
    for name in names:
        if Path(name).is_dir():
            inside = [Path(path) for path in files_under(name)]
            if output and Path(name).resolve() in Path(output).resolve().parents:
                inside = [path for path in inside if Path(output).resolve() not in path.resolve().parents]
            if not inside:
                raise InputError(f"{name}: the folder holds no file")
            files += [File(str(path), path.relative_to(name)) for path in inside]
        elif name == STANDARD_STREAM or Path(name).exists():
            files.append(File(name, Path(Path(name).name)))
        else:
            raise InputError(f"{name}: no such file or folder")
    return files
