"""The statistics: the candle of a set of samples, and the test of whether A is slower than B.

The samples of one process are not independent, so every test here compares processes. It works on
logarithms, because times differ by factors.
"""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import Literal, NamedTuple

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
TIE = 1.03
"""Times within this factor of each other are a tie, however precise they are."""
UNCERTAIN_TIE = 1.25
"""The tie factor for a time that has no interval, or that is flagged as unreliable."""
CROSS_RUN_TIE = 1.10
"""The tie factor for times from different runs that were merged."""
MAX_TIE = 1.15
"""If a larger factor between two times cannot be ruled out, the run is too noisy to call a tie."""

MIN_PAIRS = 3

RatioVerdict = Literal["slower", "faster", "tie"]
Outcome = Literal["slower", "faster", "tie", "too noisy"]
_Logs = tuple[list[float], list[float]]


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Quantity:
    """A time or another amount, and its value in the process of each round. A size has no rounds.

    It `is_paired` if its processes were sampled in turns with the others of their round. `runs`
    are the merged runs that it was measured in.
    """

    value: float
    by_round: Mapping[int, float] | None = None
    is_paired: bool = False
    is_doubted: bool = False
    runs: frozenset[int] = frozenset({0})

    @cached_property
    def logs(self) -> dict[int, float]:
        """The logarithm of each round's value. It is empty if any value is not positive."""
        values = self.by_round or {}
        is_positive = all(value > 0 for value in values.values())
        return {round_: math.log(value) for round_, value in values.items() if is_positive}

    def scaled(self, factor: float, plus: float = 0) -> "Quantity":
        """Return this quantity times a factor, plus a constant."""
        by_round = {
            round_: factor * value + plus for round_, value in (self.by_round or {}).items()
        }
        return replace(self, value=factor * self.value + plus, by_round=by_round)


def total(parts: Sequence[Quantity]) -> Quantity:
    """Add times from one run, using only the rounds that all of them have."""
    values_by_part = [part.by_round or {} for part in parts]
    shared_rounds = sorted(set.intersection(*map(set, values_by_part)))
    return Quantity(
        round(sum(part.value for part in parts), 2),
        {round_: sum(values[round_] for values in values_by_part) for round_ in shared_rounds},
        is_paired=all(part.is_paired for part in parts),
        is_doubted=any(part.is_doubted for part in parts),
        runs=frozenset().union(*(part.runs for part in parts)),
    )


@dataclass(frozen=True)
class Ratio:
    """A divided by B. `interval` is the confidence interval, if there are enough processes.

    `bounds` contains every ratio that cannot be ruled out: the interval, widened to at least a tie.
    """

    value: float
    interval: Interval | None
    bounds: Interval
    p_value: float | None = None

    @property
    def verdict(self) -> RatioVerdict:
        return "slower" if self.bounds.low > 1 else "faster" if self.bounds.high < 1 else "tie"

    @property
    def outcome(self) -> Outcome:
        """The verdict, with a tie only where a large difference is ruled out."""
        is_wide = self.bounds.low < 1 / MAX_TIE or self.bounds.high > MAX_TIE
        return "too noisy" if self.verdict == "tie" and is_wide else self.verdict


def ratios(
    pairs: Iterable[tuple[Quantity, Quantity]],
    *,
    tie: float = TIE,
    drift: float = 1.0,
    confidence: float = CONFIDENCE,
) -> list[Ratio]:
    """Return the ratio of each pair. It takes many at once, since a ranking has thousands.

    Paired times get a paired t-test, in which the machine's drift cancels, and others get Welch's.
    `drift` is a further factor by which the machine alone may have moved the two apart.
    """
    pairs = list(pairs)
    logs = [_logs(a, b) for a, b in pairs]
    tests = _t_tests(logs, confidence)
    results = []
    for index, (a, b) in enumerate(pairs):
        value = a.value / b.value if b.value else math.inf if a.value else 1.0
        interval, p_value = tests.get(index, (None, None))
        if interval and _are_paired(a, b):
            value = math.sqrt(interval.low * interval.high)
        elif interval:
            # Skewed processes shift the mean, and the interval must contain the median.
            interval = Interval(min(interval.low, value), max(interval.high, value))
        tie_factor = UNCERTAIN_TIE if interval is None or a.is_doubted or b.is_doubted else tie
        if a.runs != b.runs and b.by_round is not None:
            tie_factor = max(tie_factor, CROSS_RUN_TIE)
        tie_factor = 1 if a.by_round is None and b.by_round is None else tie_factor
        low, high = interval or (value, value)
        low, high = min(low, value / tie_factor), max(high, value * tie_factor)
        bounds = Interval(low / drift, high * drift)
        results.append(Ratio(value, interval, bounds, p_value))
    return results


def ratio(a: Quantity, b: Quantity, **options: float) -> Ratio:
    """Return one ratio. The options are those of `ratios`."""
    return ratios([(a, b)], **options)[0]


def _are_paired(a: Quantity, b: Quantity) -> bool:
    return a.is_paired and b.is_paired and len(a.logs.keys() & b.logs.keys()) >= MIN_PAIRS


def _logs(a: Quantity, b: Quantity) -> _Logs | None:
    """Return two samples to compare, or one sample of ratios and an empty list."""
    if _are_paired(a, b):
        return [log - b.logs[round_] for round_, log in a.logs.items() if round_ in b.logs], []
    if len(a.logs) > 1 and b.by_round is None and b.value > 0:
        return [log - math.log(b.value) for log in a.logs.values()], []
    return ([*a.logs.values()], [*b.logs.values()]) if min(len(a.logs), len(b.logs)) > 1 else None


def _t_tests(logs: Sequence[_Logs | None], confidence: float) -> dict[int, tuple[Interval, float]]:
    """Return an interval and a p-value by index, calling SciPy once for each sample size."""
    by_sample_sizes: defaultdict[tuple[int, int], dict[int, _Logs]] = defaultdict(dict)
    for index, samples in enumerate(logs):
        if samples:
            by_sample_sizes[len(samples[0]), len(samples[1])][index] = samples
    results = {}
    for same_sized in by_sample_sizes.values():
        numerators, denominators = map(np.array, zip(*same_sized.values(), strict=True))
        with warnings.catch_warnings(action="ignore"):  # Equal values have no variance.
            centre = numerators.mean(axis=1)
            if denominators.size:
                test = stats.ttest_ind(numerators, denominators, axis=1, equal_var=False)
                centre -= denominators.mean(axis=1)
            else:
                test = stats.ttest_1samp(numerators, 0, axis=1)
            interval = test.confidence_interval(confidence)
            ends = [np.where(np.isnan(end), centre, end) for end in interval]
            lows, highs = np.exp(ends).tolist()
        p_values = np.nan_to_num(test.pvalue, nan=1).tolist()
        for index, low, high, p_value in zip(same_sized, lows, highs, p_values, strict=True):
            results[index] = Interval(low, high), p_value
    return results


class Ohlc(NamedTuple):
    """The five marks of a candle."""

    low: float
    open: float
    median: float
    close: float
    high: float

    @property
    def spread(self) -> float:
        """The width of the body, as a fraction of the median."""
        return (self.close - self.open) / self.median if self.median else 0.0

    def rounded(self) -> "Ohlc":
        return Ohlc(*(round(mark, 2) for mark in self))


def ohlc(samples: Iterable[float]) -> Ohlc:
    """Return the candle of samples. Open and close are at indices floor(0.2 n) and floor(0.8 n)."""
    ordered = sorted(samples)
    count = len(ordered)
    open_, close = ordered[count // 5], ordered[4 * count // 5]
    return Ohlc(ordered[0], open_, median(ordered), close, ordered[-1])
