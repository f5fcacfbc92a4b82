"""From features and their conjunctions to numbered binary columns."""

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from corefer.core.document import Ints
from corefer.linking.features.registry import FEATURES, Feature, combined
from corefer.linking.pairs import Pairs

Template = tuple[str, ...]  # one atomic feature, or a conjunction of several
Table = Mapping[str, np.ndarray]  # each feature's codes for many pairs
Edges = Mapping[str, np.ndarray]  # for each feature of real numbers, the upper ends of its ranges
NO_COLUMN = -1
_RANGES = 12
_NOT_A_NUMBER = -1
_EDGES_PREFIX = "edges of "


def feature_table(pairs: Pairs, names: Sequence[str]) -> dict[str, np.ndarray]:
    return {name: FEATURES[name].codes(pairs) for name in names}


def range_edges(table: Table) -> dict[str, np.ndarray]:
    """Each range holds about as many distinct values, so that one very common value does not use them all up."""

    def edges(values: np.ndarray) -> np.ndarray:
        distinct = np.unique(values[~np.isnan(values)])
        return distinct[:: len(distinct) // _RANGES + 1]

    return {name: edges(values) for name, values in table.items() if values.dtype.kind == "f"}


def in_ranges(table: Table, edges: Edges) -> dict[str, Ints]:
    """The table with each real number replaced by the number of its range."""

    def codes(name: str, values: np.ndarray) -> Ints:
        if name not in edges:
            return values.astype(np.int64, copy=False)
        return np.where(np.isnan(values), _NOT_A_NUMBER, np.searchsorted(edges[name], values))

    return {name: codes(name, values) for name, values in table.items()}


@dataclass(frozen=True)
class Binariser:
    """Template `t` owns the columns `starts[t]` to `starts[t + 1]`; `keys` holds their codes, sorted."""

    templates: Sequence[Template]
    keys: Ints
    starts: Ints
    edges: Edges = field(default_factory=dict)
    # The features as they were when this was made: a later declaration does not change a loaded model.
    declared: Mapping[str, Feature] = field(default_factory=FEATURES.copy, repr=False)

    @classmethod
    def fit(cls, templates: Sequence[Template], table: Table, least: int, edges: Edges | None = None) -> "Binariser":
        """A value needs `least` pairs to get a column. One that most pairs have gets none: the bias covers it."""
        keys = []
        for template in templates:
            codes, counts = np.unique(combined([table[name] for name in template]), return_counts=True)
            keys.append(codes[(counts >= least) & (counts <= counts.sum() / 2)])
        return cls(templates, np.concatenate(keys), np.cumsum([0, *map(len, keys)]), edges or {})

    def to_arrays(self) -> dict[str, np.ndarray]:
        edges = {_EDGES_PREFIX + name: values for name, values in self.edges.items()}
        return {"keys": self.keys, "starts": self.starts, **edges}

    @classmethod
    def from_arrays(cls, templates: Sequence[Template], arrays: MutableMapping[str, np.ndarray]) -> "Binariser":
        """Takes its own arrays out of `arrays`, and leaves the others."""
        stored = [name for name in arrays if name.startswith(_EDGES_PREFIX)]
        edges = {name.removeprefix(_EDGES_PREFIX): arrays.pop(name) for name in stored}
        return cls(templates, arrays.pop("keys"), arrays.pop("starts"), edges)

    @cached_property
    def features(self) -> list[str]:
        return list(dict.fromkeys(name for template in self.templates for name in template))

    @cached_property
    def template_of(self) -> Ints:
        return np.repeat(np.arange(len(self.templates)), np.diff(self.starts))

    def table(self, pairs: Pairs) -> Table:
        return in_ranges({name: self.declared[name].codes(pairs) for name in self.features}, self.edges)

    def columns(self, table: Table) -> Iterator[np.ndarray]:
        """For each template, the column that each pair sets, or `NO_COLUMN`."""
        for template, start, end in zip(self.templates, self.starts, self.starts[1:], strict=False):
            codes, keys = combined([table[name] for name in template]), self.keys[start:end]
            if len(keys) < 2:
                yield np.where(codes == keys[0], start, NO_COLUMN) if len(keys) else np.full(len(codes), NO_COLUMN)
            else:
                places = np.searchsorted(keys[:-1], codes)
                yield np.where(keys[places] == codes, places + start, NO_COLUMN)

    def grid(self, table: Table) -> np.ndarray:
        """Templates × pairs."""
        return np.stack([column.astype(np.int32) for column in self.columns(table)])

    def in_words(self, template: int, pair: Pairs) -> str:
        return " and ".join(f"{name} = {self.declared[name].value(pair)}" for name in self.templates[template])
