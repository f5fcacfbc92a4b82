"""pandas keeps an index of evenly spaced numbers in a Parquet file's metadata, and in no column.

One that has a name, such as `id`, is made a column, or it would be lost with the metadata or with any row.
"""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from corefer.errors import require


class RangeIndex(NamedTuple):
    name: str
    values: range
    schema: Any  # the file's with the column, as pandas would have written it

    def added(self, batch: Any, first_row: int) -> Any:
        arrow = require("pyarrow", "parquet")
        column = arrow.array(self.values[first_row : first_row + len(batch)], arrow.int64())
        return batch.append_column(self.name, column)


def named_range_index(schema: Any, rows: int) -> RangeIndex | None:
    """None also for metadata that no longer fits the file, which pandas ignores too."""
    arrow = require("pyarrow", "parquet")
    with suppress(KeyError, TypeError, ValueError):
        described = schema.pandas_metadata
        (index,) = described["index_columns"]
        name, values = index["name"], range(index["start"], index["stop"], index["step"])
        if isinstance(name, str) and name not in schema.names and len(values) == rows:
            column = {"name": name, "field_name": name, "pandas_type": "int64", "numpy_type": "int64", "metadata": None}
            described |= {"index_columns": [name], "columns": [*described["columns"], column]}
            metadata = schema.metadata | {b"pandas": json.dumps(described)}
            return RangeIndex(name, values, schema.append(arrow.field(name, arrow.int64())).with_metadata(metadata))
    return None
