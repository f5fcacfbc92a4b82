"""Parquet. A file has one schema, which only the last row settles, so rows wait in a temporary file."""

import io
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any, NamedTuple

from corefer.errors import InputError, require
from corefer.formats import files
from corefer.formats.base import Format, Output, Record, Row, Takes
from corefer.formats.labelled_spans import as_lists, as_structs
from corefer.formats.range_index import named_range_index

_ROWS_PER_GROUP = 1024
_EXACT_AS_FLOAT = 2**53

Route = tuple[str, ...]  # the keys that lead to a value within a cell


class Place(NamedTuple):
    """Where a record stands in Arrow's memory. Its values are written back from there, with their exact types."""

    batch: Any
    row: int
    schema: Any  # the file's, with its metadata


def _arrow() -> Any:
    return require("pyarrow", "parquet")


def _without_nanoseconds(kind: Any) -> Any:
    """Python's times end at microseconds, so finer ones are read as strings, and durations as numbers."""
    arrow = _arrow()
    if getattr(kind, "unit", None) == "ns":
        return arrow.int64() if arrow.types.is_duration(kind) else arrow.string()
    if arrow.types.is_struct(kind):
        return arrow.struct([part.with_type(_without_nanoseconds(part.type)) for part in kind])
    if arrow.types.is_map(kind):
        return arrow.map_(_without_nanoseconds(kind.key_type), _without_nanoseconds(kind.item_type))
    if kind.num_fields == 1 and (inner := _without_nanoseconds(kind.value_type)) != kind.value_type:
        return arrow.large_list(inner)
    return kind


def _values(column: Any) -> list[Any]:
    readable = _without_nanoseconds(column.type)
    return (column if readable == column.type else column.cast(readable)).to_pylist()


def records(file: files.Input) -> Iterator[Record]:
    arrow, parquet = _arrow(), require("pyarrow.parquet", "parquet")
    number = 0
    with files.open_bytes(file.path) as stream:
        try:
            table = parquet.ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
            index = named_range_index(table.schema_arrow, table.metadata.num_rows)
            file.schema = schema = index.schema if index else table.schema_arrow
            file.columns = names = schema.names
            if len(set(names)) < len(names):
                raise InputError(f"{file.label}: two columns are called {max(names, key=names.count)!r}")
            for stored in table.iter_batches(_ROWS_PER_GROUP):
                batch = index.added(stored, number) if index else stored
                for row, values in enumerate(zip(*map(_values, batch.columns), strict=True)):
                    fields = {name: as_lists(name, value) for name, value in zip(names, values, strict=True)}
                    number += 1
                    yield Record(file.label, number, "parquet", fields, origin=Place(batch, row, schema))
        except (arrow.ArrowException, OSError, OverflowError, UnicodeError) as error:
            raise InputError(f"{file.label}, row {number + 1}: not a readable Parquet file: {error}") from error


def _place(row: Row) -> Place | None:
    return row.record.origin if row.record and isinstance(row.record.origin, Place) else None


def _storable(kind: Any) -> Any:
    """Parquet has no type for an object that never has a key, so that becomes null."""
    arrow = _arrow()
    if arrow.types.is_struct(kind):
        fields = [field.with_type(_storable(field.type)) for field in kind]
        return arrow.struct(fields) if fields else arrow.null()
    if arrow.types.is_list(kind):
        return arrow.list_(kind.value_field.with_type(_storable(kind.value_type)))
    return kind


def _stored(value: Any, kind: Any) -> Any:
    """A value as one of the storable type `kind`."""
    if kind == _arrow().null():
        return None
    if isinstance(value, dict):
        return {key: _stored(item, kind.field(key).type) for key, item in value.items()}
    return [_stored(item, kind.value_type) for item in value] if isinstance(value, list) else value


def _stored_table(table: Any, schema: Any) -> Any:
    arrow = _arrow()
    columns = [
        column if column.type == kind else arrow.array([_stored(value, kind) for value in column.to_pylist()], kind)
        for column, kind in zip(table.columns, schema.types, strict=True)
    ]
    return arrow.table(columns, schema=schema)


def _numbers(value: Any, route: Route = ()) -> Iterator[tuple[Route, bool | int | float]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _numbers(item, (*route, key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _numbers(item, route)
    elif isinstance(value, int | float):
        yield route, value


def _check_booleans(value: Any) -> None:
    """Arrow would store true as 1.0 after a float."""
    is_boolean: dict[Route, bool] = {}
    for route, number in _numbers(value):
        if is_boolean.setdefault(route, isinstance(number, bool)) != isinstance(number, bool):
            raise ValueError("it mixes numbers with true or false")


def _cell(row: Row, name: str) -> Any:
    """An Arrow array of the one value."""
    arrow, value, place = _arrow(), row.fields[name], _place(row)
    if place and row.record and name in row.record.fields and value is row.record.fields[name]:
        return place.batch.column(name).slice(place.row, 1)
    _check_booleans(value)
    cell = arrow.array([as_structs(name, value)])
    no_clusters = name.endswith("clusters") and value == []
    return arrow.array([value], _added_type(name)) if no_clusters else cell


def _added_type(name: str) -> Any:
    """Of a column that corefer adds, where no value shows it."""
    arrow = _arrow()
    if name.endswith("clusters"):
        return arrow.list_(arrow.list_(arrow.list_(arrow.int64())))
    is_text = name.endswith(("resolved", "query")) and not name.endswith("unresolved")
    return arrow.string() if is_text else arrow.null()


def _schema_without_rows(output: Output) -> Any:
    """A table that extends the input's keeps its types and its metadata."""
    arrow, names = _arrow(), output.columns()
    given = arrow.schema([]) if output.schema() is None else output.schema()
    extends = set(given.names) <= set(names)
    kept = {field.name: field for field in given if extends}
    fields = [kept[name] if name in kept else arrow.field(name, _added_type(name)) for name in names]
    return arrow.schema(fields, given.metadata if extends else None)


def _common(name: str, kind: Any, other: Any) -> Any:
    """The type that holds both: 1 and 1.5 are floats, null fits anything, and objects pool their keys."""
    if kind is None or kind == other:
        return other
    arrow = _arrow()
    schemas = [arrow.schema([(name, kind)]), arrow.schema([(name, other)])]
    return arrow.unify_schemas(schemas, promote_options="permissive").field(name).type


def _widened(column: Any, kind: Any) -> Any:
    if column.type == kind:
        return column
    # A cast cannot add keys to a struct.
    return _arrow().array(column.to_pylist(), kind) if kind.num_fields else column.cast(kind)


class _Columns:
    """The types of the rows so far."""

    def __init__(self) -> None:
        self.kinds: dict[str, Any] = {}
        self._sources: list[Any] = []
        # Cells with an integer that a wider type might not hold. The row that asks for that type is then refused.
        self._large: dict[str, dict[tuple[Route, int], Any]] = defaultdict(dict)

    def admitted(self, rows: Iterable[Row], output: Output) -> Iterator[dict[str, Any]]:
        arrow = _arrow()
        for row in rows:
            cells, kinds = {}, {}
            try:
                for name in row.fields:
                    name.encode()
                    cells[name] = _cell(row, name)
                    kinds[name] = _common(name, self.kinds.get(name), cells[name].type)
                    earlier = self._large[name].values() if kinds[name] != self.kinds.get(name) else ()
                    for cell in (cells[name], *earlier):
                        _widened(cell, kinds[name])
            except (arrow.ArrowException, OverflowError, RecursionError, TypeError, ValueError) as error:
                output.refuse(row, f"the field {name!r} does not fit a Parquet column ({error}); write JSON Lines")
            else:
                self.kinds |= kinds
                self._remember(row, cells)
                yield cells

    def _remember(self, row: Row, cells: dict[str, Any]) -> None:
        if (place := _place(row)) and not any(place.schema is known for known in self._sources[-1:]):
            self._sources.append(place.schema)
        for name, cell in cells.items():
            for route, number in _numbers(row.fields[name]):
                if isinstance(number, int) and abs(number) > _EXACT_AS_FLOAT:
                    self._large[name].setdefault((route, number.bit_length()), cell)

    def schema(self) -> Any:
        """With the metadata of the Parquet files that the rows came from, where the first outranks the others."""
        arrow, last_first = _arrow(), self._sources[::-1]
        of_table = {key: value for source in last_first for key, value in (source.metadata or {}).items()}
        of_column = {field.name: field.metadata for source in last_first for field in source}
        fields = [arrow.field(name, _storable(kind), metadata=of_column.get(name)) for name, kind in self.kinds.items()]
        return arrow.schema(fields, of_table or None)

    def table(self, columns: dict[str, list[Any]]) -> Any:
        """Of each column's pieces, with the types as they now stand."""
        arrow, whole = _arrow(), {}
        for name, kind in self.kinds.items():
            try:
                runs = (arrow.concat_arrays(list(run)) for _, run in groupby(columns[name], lambda piece: piece.type))
                whole[name] = arrow.concat_arrays([_widened(run, kind) for run in runs])
            except (arrow.ArrowException, OverflowError, TypeError, ValueError) as error:
                cause = f"the values of {name!r} do not fit one Parquet column ({error})"
                raise InputError(f"{cause}; write JSON Lines") from error
        return arrow.table(whole)


def write(rows: Iterable[Row], output: Output) -> None:
    arrow, parquet = _arrow(), require("pyarrow.parquet", "parquet")
    columns, sizes, null = _Columns(), [], arrow.nulls(1)
    admitted = columns.admitted(rows, output)
    with tempfile.TemporaryFile() as waiting:
        while group := list(islice(admitted, _ROWS_PER_GROUP)):
            table = columns.table({name: [cells.get(name, null) for cells in group] for name in columns.kinds})
            start = waiting.tell()
            with arrow.ipc.new_stream(waiting, table.schema) as spool:
                spool.write_table(table)
            sizes.append(waiting.tell() - start)
        waiting.seek(0)
        schema = columns.schema() if sizes else _schema_without_rows(output)
        try:
            with parquet.ParquetWriter(output.stream, schema) as writer:
                for size in sizes:
                    table = arrow.ipc.open_stream(waiting.read(size)).read_all()
                    pieces = {name: [arrow.nulls(len(table))] for name in columns.kinds}
                    pieces |= {name: table[name].chunks for name in table.column_names}
                    writer.write_table(_stored_table(columns.table(pieces), schema))
        except arrow.ArrowException as error:
            raise InputError(f"the records do not fit one Parquet table ({error}); write JSON Lines") from error


FORMAT = Format(name="parquet", endings=(".parquet",), binary=True, read=records, takes=Takes.ROWS, write=write)
