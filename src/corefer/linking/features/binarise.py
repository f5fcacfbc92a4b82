"""From features and their conjunctions to numbered binary columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefer.core.document import Ints
from corefer.linking.features.registry import FEATURES, combined
from corefer.linking.pairs import Pairs

Template = tuple[str, ...]  # one atomic feature, or a conjunction of several
Table = Mapping[str, np.ndarray]  # each feature's codes for many pairs
NO_COLUMN = -1


def feature_table(pairs: Pairs, names: Sequence[str]) -> dict[str, Ints]:
    return {name: FEATURES[name].codes(pairs) for name in names}


@dataclass(frozen=True)
class Binariser:
    """Template `t` owns the columns `starts[t]` to `starts[t + 1]`; `keys` holds their codes, sorted."""

    templates: Sequence[Template]
    keys: Ints
    starts: Ints

    @classmethod
    def fit(cls, templates: Sequence[Template], table: Table, least: int) -> "Binariser":
        """A value needs `least` pairs to get a column. One that most pairs have gets none: the bias covers it."""
        keys = []
        for template in templates:
            codes, counts = np.unique(combined([table[name] for name in template]), return_counts=True)
            keys.append(codes[(counts >= least) & (counts <= counts.sum() / 2)])
        return cls(templates, np.concatenate(keys), np.cumsum([0, *map(len, keys)]))

    @cached_property
    def features(self) -> list[str]:
        return list(dict.fromkeys(name for template in self.templates for name in template))

    @cached_property
    def template_of(self) -> Ints:
        return np.repeat(np.arange(len(self.templates)), np.diff(self.starts))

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
        return " and ".join(f"{name} = {FEATURES[name].value(pair)}" for name in self.templates[template])
