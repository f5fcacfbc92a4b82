"""How many pairs each sieve decides, and how many of them rightly. Every pair counts, as in the paper."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from corefer.linking.evidence import built_pairs
from corefer.linking.settings import Settings
from corefer.linking.sieves import AS_PRINTED, Sieve, named_sieves
from corefer.training.tuning import Sample


@dataclass
class Coverage:
    pairs: int = 0
    fired: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)

    def precision(self, sieve: Sieve) -> float | None:
        """In percent; None for a sieve that never fired."""
        return 100 * self.right[sieve.name] / self.fired[sieve.name] if self.fired[sieve.name] else None


def with_printed_forms(names: Sequence[str]) -> list[tuple[Sieve, list[Sieve]]]:
    """Each sieve and its printed form, with the sieves among which it is measured."""
    sieves = named_sieves(names)
    rows = []
    for sieve in sieves:
        rows.append((sieve, sieves))
        if sieve.name in AS_PRINTED:
            (printed,) = named_sieves([AS_PRINTED[sieve.name]])
            rows.append((printed, [printed if other is sieve else other for other in sieves]))
    return rows


def coverage(samples: Sequence[Sample], settings: Settings) -> Coverage:
    """A pair counts for the first sieve that fires. It is right if it corefers just when the verdict is positive."""
    counted, rows = Coverage(), with_printed_forms(settings.sieves)
    for sample in samples:
        for pairs in built_pairs(sample.mentions, all_pairs=True):
            together = sample.together(pairs.i, pairs.j)
            fires = {sieve.name: sieve.fires(pairs, settings.distances) for sieve, _ in rows}
            counted.pairs += len(pairs)
            for sieve, among in rows:
                first = fires[sieve.name].copy()
                for earlier in among[: among.index(sieve)]:
                    first &= ~fires[earlier.name]
                counted.fired[sieve.name] += int(first.sum())
                counted.right[sieve.name] += int((together[first] == (sieve.verdict == "positive")).sum())
    return counted
