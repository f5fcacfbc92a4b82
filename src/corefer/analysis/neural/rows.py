"""A table that grows in place. Joining a book's windows at the end would hold its largest arrays twice."""

import numpy as np


class GrowingRows:
    def __init__(self) -> None:
        self._bytes = bytearray()
        self._empty = np.zeros((0, 1))

    def take(self, rows: np.ndarray) -> np.ndarray:
        """Returns an array like `rows` with none of them, to stand in their place."""
        self._bytes += rows.tobytes()
        self._empty = rows[:0].copy()
        return self._empty

    def table(self) -> np.ndarray:
        return np.frombuffer(self._bytes, self._empty.dtype).reshape(-1, *self._empty.shape[1:])
