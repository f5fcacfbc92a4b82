"""From decided pairs to chains."""

from collections.abc import Callable

from corefer.linking.decoders.allowed_link import allowed_link
from corefer.linking.decoders.decisions import Decisions
from corefer.linking.decoders.easyfirst import easy_first, efmp
from corefer.linking.decoders.partition import Partition, connect
from corefer.linking.decoders.single_link import best_link, first_link

__all__ = [
    "DECODERS",
    "HONOURING_CONSTRAINTS",
    "Decisions",
    "Decoder",
    "Partition",
    "best_link",
    "connect",
    "easy_first",
    "efmp",
    "first_link",
]

Decoder = Callable[[int, Decisions], Partition]  # the number is that of the mentions


def _ilp(count: int, pairs: Decisions) -> Partition:
    from corefer.linking.decoders.ilp import solve  # scipy is slow to import

    return solve(count, pairs)


DECODERS: dict[str, Decoder] = {
    "efmp": easy_first,
    "best-link": best_link,
    "allowed-link": allowed_link,
    "first-link": first_link,
    "ilp": _ilp,
}
HONOURING_CONSTRAINTS = ("efmp", "allowed-link")
