"""How a sieve is declared and applied. The first that fires on a pair decides it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.errors import InputError
from corefer.linking.pairs import Pairs

Verdict = Literal["negative", "positive", "irrelevant"]
VERDICTS = ("negative", "positive", "irrelevant")
UNDECIDED = -1


@dataclass(frozen=True)
class Distances:
    """The paper's thresholds, in sentences."""

    thr1: int = 3
    thr2: int = 4


class Sieve(NamedTuple):
    name: str
    verdict: Verdict
    fires: Callable[[Pairs, Distances], Mask]
    description: str
    own: bool = False  # declared by a user


SIEVES: dict[str, Sieve] = {}


def declare(name: str, verdict: Verdict) -> Callable[[Callable[[Pairs, Distances], Mask]], None]:
    def register(function: Callable[[Pairs, Distances], Mask]) -> None:
        SIEVES[name] = Sieve(name, verdict, function, (function.__doc__ or name).split("\n")[0])

    return register


def sieve(verdict: Verdict) -> Callable[[Callable[[Pairs], Mask]], Callable[[Pairs], Mask]]:
    """Declare your own sieve, named after the function, which says for each pair whether it fires."""
    if verdict not in VERDICTS:
        raise InputError(f"a sieve's verdict is one of {', '.join(VERDICTS)}, not {verdict!r}")

    def register(function: Callable[[Pairs], Mask]) -> Callable[[Pairs], Mask]:
        name = function.__name__
        SIEVES[name] = Sieve(name, verdict, lambda pairs, _: function(pairs), (function.__doc__ or name).strip(), True)
        return function

    return register


def named_sieves(names: Sequence[str]) -> list[Sieve]:
    """In the order in which they fire: negative, positive, irrelevant."""
    known = {name.lower(): found for name, found in SIEVES.items()}
    if unknown := [name for name in names if name.lower() not in known]:
        raise InputError(
            f"no sieve is called {unknown[0]!r}. There are: {', '.join(SIEVES)}. Import your own first, or use --plugin"
        )
    return sorted((known[name.lower()] for name in names), key=lambda found: VERDICTS.index(found.verdict))


def first_to_fire(pairs: Pairs, sieves: Sequence[Sieve], distances: Distances) -> Ints:
    """For each pair an index into `sieves`, or `UNDECIDED`."""
    fired = np.full(len(pairs), UNDECIDED)
    for index in reversed(range(len(sieves))):
        fired[np.asarray(sieves[index].fires(pairs, distances), np.bool_)] = index
    return fired


def has_verdict(fired: np.ndarray, sieves: Sequence[Sieve], verdict: Verdict) -> Mask:
    return np.array([found.verdict == verdict for found in sieves] + [False])[fired]
