"""Which sentences go into which chunk."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence

from corefer.chunking.cuts import Cut, Unit
from corefer.core.document import Span


class Packer:
    """`fits` says whether a span is short enough once it is rewritten. Positions count units."""

    def __init__(self, units: Sequence[Unit], size: int, overlap: int, fits: Callable[[Span], bool]) -> None:
        self._units, self._size, self._overlap, self._fits = units, size, overlap, fits
        self._starts, self._ends = [unit.start for unit in units], [unit.end for unit in units]
        self._block_starts = [index for index, unit in enumerate(units) if unit.cut >= Cut.BLOCK] + [len(units)]

    def spans(self) -> Iterator[Span]:
        first = fresh = 0  # the units from `first` to `fresh` repeat the end of the chunk before
        while fresh < len(self._units):
            while first < fresh and not self._fits(self._span(first, fresh + 1)):
                first += 1
            stop = self._stop(first, fresh)
            yield self._span(first, stop)
            first, fresh = self._next_first(first, stop), stop

    def _span(self, first: int, stop: int) -> Span:
        return self._starts[first], self._ends[stop - 1]

    def _stop(self, first: int, fresh: int) -> int:
        """A chunk holds one section at most, and its headings stay with their first sentence if both fit."""
        units = self._units
        most = bisect_right(self._ends, self._starts[first] + self._size)
        least = next((index for index in range(fresh, most) if not units[index].in_heading), most - 1) + 1
        most = next((index for index in range(least, most) if units[index].cut == Cut.HEADING), most)
        stop = self._best_stop(least, most)
        while stop > least and not self._fits(self._span(first, stop)):
            stop = self._best_stop(least, stop - 1)
        return stop

    def _best_stop(self, least: int, most: int) -> int:
        """The last of the best cuts. A paragraph that has to be cut anyway may begin in this chunk."""
        if most == len(self._units):
            return most
        block = bisect_right(self._block_starts, most) - 1
        start, end = self._span(*self._block_starts[block : block + 2])
        enough = Cut.BLOCK if end - start <= self._size else Cut.SENTENCE
        return max(range(least, most + 1), key=lambda stop: (min(self._units[stop].cut, enough), stop))

    def _next_first(self, first: int, stop: int) -> int:
        """The overlap is of whole sentences, and does not reach back over a heading."""
        if stop == len(self._units) or self._units[stop].cut == Cut.HEADING:
            return stop
        earliest = max(bisect_left(self._starts, self._ends[stop - 1] - self._overlap), first + 1)
        whole = min(self._units[stop].cut, Cut.SENTENCE)
        starts = (index for index in range(earliest, stop) if self._units[index].cut >= whole)
        return next((index for index in starts if not self._units[index].in_heading), stop)
