"""The five marks of a candle."""

from collections.abc import Iterable
from statistics import median
from typing import NamedTuple


class Ohlc(NamedTuple):
    low: float
    open: float
    median: float
    close: float
    high: float

    @property
    def spread(self) -> float:
        """The width of the body, as a share of the median."""
        return (self.close - self.open) / self.median if self.median else 0.0

    def rounded(self) -> "Ohlc":
        return Ohlc(*(round(mark, 2) for mark in self))


def ohlc(samples: Iterable[float]) -> Ohlc:
    """Open and close stand at indices floor(0.2 n) and floor(0.8 n): the middle 60%."""
    ordered = sorted(samples)
    count = len(ordered)
    return Ohlc(
        ordered[0], ordered[count // 5], median(ordered), ordered[4 * count // 5], ordered[-1]
    )
