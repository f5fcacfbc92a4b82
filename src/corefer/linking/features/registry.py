"""How a feature is declared. Stored models know a feature by its name and its values, so neither may change."""

import logging
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from corefer.core.document import Ints
from corefer.errors import InputError
from corefer.linking.pairs import Pairs
from corefer.mentions.table import Mentions

log = logging.getLogger(__name__)

PairFunction = Callable[[Pairs], Any]
MentionFunction = Callable[[Mentions, int], object]


class Feature(NamedTuple):
    name: str
    family: str
    description: str
    # For each pair a whole number, equal for equal values in any document; or the real number that a user's gives.
    codes: Callable[[Pairs], np.ndarray]
    value: Callable[[Pairs], str]  # the first pair's value, in words
    atomic: bool = True  # or a conjunction of others, made by hand


FEATURES: dict[str, Feature] = {}
_OWN_FAMILY = "user"
_MULTIPLIER = 0x5851F42D4C957F2D  # large and odd, so that combinations which overflow seldom collide


def _hashed(values: Iterable[object]) -> Ints:
    strings = list(map(str, values))
    codes = {string: zlib.crc32(string.encode("utf-8", "replace")) for string in set(strings)}
    return np.array([codes[string] for string in strings], np.int64)


def combined(columns: Sequence[np.ndarray]) -> Ints:
    """One code for each combination of values."""
    code = columns[0].astype(np.int64)
    for column in columns[1:]:
        code = code * _MULTIPLIER + column + 1
    return code


def declare(name: str, family: str, description: str, function: PairFunction, labels: Sequence[str] = ()) -> None:
    def codes(pairs: Pairs) -> np.ndarray:
        values = np.asarray(function(pairs))
        if values.shape != (len(pairs),):
            raise InputError(f"the feature {name} must give one string, number or truth value for each pair")
        if values.dtype.kind == "f":
            return values.astype(np.float64)
        return values.astype(np.int64, copy=False) if values.dtype.kind in "biu" else _hashed(values)

    def value(pairs: Pairs) -> str:
        return labels[function(pairs)[0]] if labels else str(function(pairs)[0])

    FEATURES[name] = Feature(name, family, description, codes, value)


def relation(family: str) -> Callable[[PairFunction], PairFunction]:
    def register(function: PairFunction) -> PairFunction:
        declare(function.__name__, family, (function.__doc__ or "").strip(), function)
        return function

    return register


def feature(function: PairFunction) -> PairFunction:
    """Declare your own feature, named after the function, which gives one value for each pair.

    Models that are already loaded keep the features that they have.
    """
    if function.__name__ in FEATURES and FEATURES[function.__name__].family != _OWN_FAMILY:
        log.warning("Your feature %s hides the built-in one from models that are loaded from now on", function.__name__)
    return relation(_OWN_FAMILY)(function)


def conjunction(name: str, family: str, parts: Sequence[str]) -> None:
    features = [FEATURES[part] for part in parts]
    FEATURES[name] = Feature(
        name,
        family,
        description=" with ".join(parts),
        codes=lambda pairs: combined([part.codes(pairs) for part in features]),
        value=lambda pairs: " / ".join(part.value(pairs) for part in features),
        atomic=False,
    )


def attribute(family: str, name: str, description: str, function: MentionFunction, paired: bool = False) -> None:
    """A property of one mention gives `antecedent_…` and `anaphor_…`; if `paired`, also `same_…` and `both_…`."""

    def column(m: Mentions) -> Ints:
        if name not in m.cache:
            m.cache[name] = _hashed(function(m, index) for index in range(len(m)))
        return m.cache[name]

    def add(side: str, index: Callable[[Pairs], Ints]) -> None:
        FEATURES[f"{side}_{name}"] = Feature(
            f"{side}_{name}",
            family,
            f"The {side}: {description}",
            lambda pairs: column(pairs.mentions)[index(pairs)],
            lambda pairs: str(function(pairs.mentions, int(index(pairs)[0]))),
        )

    add("antecedent", lambda pairs: pairs.i)
    add("anaphor", lambda pairs: pairs.j)
    if paired:
        declare(
            f"same_{name}",
            family,
            f"Equal in: {description}",
            lambda p: column(p.mentions)[p.i] == column(p.mentions)[p.j],
        )
        conjunction(f"both_{name}", family, [f"antecedent_{name}", f"anaphor_{name}"])


def named_features(names: Sequence[str]) -> list[str]:
    """A name is a feature, a family such as "soon" or "syntax", "atomic" or "all"."""

    def goes_by(item: Feature, name: str) -> bool:
        return name in ("all", item.name, item.family) or (name == "atomic" and item.atomic)

    chosen = []
    for name in names:
        matching = [item.name for item in FEATURES.values() if goes_by(item, name)]
        if not matching:
            families = ", ".join(dict.fromkeys(item.family for item in FEATURES.values()))
            raise InputError(
                f"no feature or family ({families}) is called {name!r}. Import your own first, or use --plugin"
            )
        chosen += matching
    return list(dict.fromkeys(chosen))
