"""Moved."""

from corefer.formats.csv import as_text, csv_row, from_text  # noqa: F401
