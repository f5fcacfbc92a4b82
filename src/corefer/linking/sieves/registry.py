"""How a sieve is declared and applied. The first that fires on a pair decides it."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from corefer import migrations
from corefer.core.document import Ints, Mask
from corefer.errors import InputError
from corefer.linking.pairs import Pairs

log = logging.getLogger(__name__)

Rule = Callable[[Pairs], Mask]
Threshold = Literal["thr1", "thr2"]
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
    rule: Rule
    description: str
    beyond: Threshold | None = None  # it fires only on mentions that are further apart than this
    own: bool = False  # declared by a user

    def fires(self, pairs: Pairs, distances: Distances) -> Mask:
        holds = np.asarray(self.rule(pairs), np.bool_)
        if holds.shape not in ((), (len(pairs),)):
            raise InputError(f"the sieve {self.name} must give one truth value for each pair")
        return holds & (pairs.distance > getattr(distances, self.beyond)) if self.beyond else holds


SIEVES: dict[str, Sieve] = {}


def _description(rule: Rule) -> str:
    return (rule.__doc__ or rule.__name__).strip()


def built_in(verdict: Verdict, beyond: Threshold | None = None) -> Callable[[Rule], Rule]:
    """Declare a sieve, named after the function. Stored models know it by that name, so its rule may never change."""

    def register(rule: Rule) -> Rule:
        SIEVES[rule.__name__] = Sieve(rule.__name__, verdict, rule, _description(rule).splitlines()[0], beyond)
        return rule

    return register


def sieve(verdict: Verdict) -> Callable[[Rule], Rule]:
    """Declare your own sieve, named after the function, which says for each pair whether it fires.

    Models that are already loaded keep the sieves that they have.
    """
    if verdict not in VERDICTS:
        raise InputError(f"a sieve's verdict is one of {', '.join(VERDICTS)}, not {verdict!r}")

    def register(rule: Rule) -> Rule:
        name = rule.__name__
        if any(known.lower() == name.lower() and not found.own for known, found in SIEVES.items()):
            log.warning("Your sieve %s hides the built-in one from models that are loaded from now on", name)
        SIEVES[name] = Sieve(name, verdict, rule, _description(rule), own=True)
        return rule

    return register


def named_sieves(names: Sequence[str]) -> list[Sieve]:
    """What the names stand for now, in the order in which they fire: negative, positive, irrelevant."""
    known = {name.lower(): found for name, found in SIEVES.items()}
    names = [name if name.lower() in known else migrations.sieve_name(name) for name in names]
    if unknown := [name for name in names if name.lower() not in known]:
        raise InputError(
            f"no sieve is called {unknown[0]!r}. There are: {', '.join(SIEVES)}. Import your own first, or use --plugin"
        )
    return sorted((known[name.lower()] for name in names), key=lambda found: VERDICTS.index(found.verdict))


def first_to_fire(pairs: Pairs, sieves: Sequence[Sieve], distances: Distances) -> Ints:
    """For each pair an index into `sieves`, or `UNDECIDED`."""
    fired = np.full(len(pairs), UNDECIDED)
    for index in reversed(range(len(sieves))):
        fired[sieves[index].fires(pairs, distances)] = index
    return fired


def has_verdict(fired: np.ndarray, sieves: Sequence[Sieve], verdict: Verdict) -> Mask:
    """False where `fired` is negative, and so names no sieve."""
    has_it = np.array([*(found.verdict == verdict for found in sieves), False])
    return has_it[np.maximum(fired, UNDECIDED)]
