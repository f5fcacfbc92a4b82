"""Which format to write, from `--to` and the ending of `--output`."""

from collections.abc import Sequence
from pathlib import Path

from corefer.cli.terminal import is_terminal, warn
from corefer.errors import InputError
from corefer.formats import files
from corefer.formats.table import FORMATS, format_name, format_of

# Other programs would fail to open what corefer wrote under these.
_FOREIGN = (
    ".xlsx .xlsm .xls .ods .docx .doc .odt .rtf .pdf .xml .yaml .yml .toml .db .sqlite .sqlite3 .duckdb .feather "
    ".arrow .avro .orc .pkl .pickle .npy .npz .h5 .spacy .zip .tar .tgz .bz2 .xz .zst .7z .png .svg .jpg"
).split()


def output_format(to: str | None, output: Path | None, choices: Sequence[str], default: str | None) -> str:
    """`default` is for output whose name tells nothing."""
    name = _asked(to, output, choices) if to else _by_ending(output, choices, default)
    if name in FORMATS and FORMATS[name].binary and is_terminal(output):
        raise InputError(f"{name.title()} is binary; name a file for it with --output")
    return name


def _asked(to: str, output: Path | None, choices: Sequence[str]) -> str:
    name = format_name(to, choices)
    return "tsv" if name == "csv" and output and format_of(output, choices) == "tsv" else name


def _by_ending(output: Path | None, choices: Sequence[str], default: str | None) -> str:
    ending = files.suffix(output) if output else ""
    named = format_of(output, FORMATS) if output else None
    if named in choices:
        return str(named)
    if named or ending in _FOREIGN:
        raise InputError(f"{output}: {ending} cannot be written; give another ending, or --to: {', '.join(choices)}")
    if default is None:
        raise InputError(f"say which format to write, with --to: {', '.join(choices)}")
    if ending:
        warn(f"{output}: {ending} names no format, so it gets {default}; choose one with --to")
    return default
