"""How sure a figure is. Samples of one process are not independent, so this compares processes."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from scipy.special import stdtrit

CONFIDENCE = 0.95
TIE = 1.03
"""Times within this factor of each other are a tie, however sure they are."""
UNSURE = 1.25
"""Stands in for the interval of a time that rests on a single process."""


class Interval(NamedTuple):
    low: float
    high: float


def ratio_interval(
    ratio: float, above: Sequence[float], below: Sequence[float] = (1, 1)
) -> Interval | None:
    """Put Welch's interval, on the logarithms of two sets of per-process figures, around a ratio.

    Without `below`, it is the interval of one figure. One process gives none.
    """
    if min(len(above), len(below)) < 2 or min(*above, *below) <= 0:
        return None
    logs = [[math.log(figure) for figure in side] for side in (above, below)]
    terms = [(_variance(side) / len(side), len(side) - 1) for side in logs]
    total = sum(term for term, _ in terms)
    if total < 1e-18:
        return Interval(ratio, ratio)
    freedom = total**2 / sum(term**2 / degrees for term, degrees in terms)
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * math.sqrt(total)
    # Skewed processes pull the mean from the median. The interval must still hold the median.
    centre = fmean(logs[0]) - fmean(logs[1])
    return Interval(min(ratio, math.exp(centre - margin)), max(ratio, math.exp(centre + margin)))


def _variance(values: Sequence[float]) -> float:
    """In floats: `statistics.variance` uses fractions, too slow for every pair of a ranking."""
    centre = fmean(values)
    return math.fsum((value - centre) ** 2 for value in values) / (len(values) - 1)
