"""Percentiles of the times of single calls, and of the sizes of single messages."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate

from serdemark.iterables import of_type
from serdemark.records.events import SingleCalls
from serdemark.results.measurements import Measurements

PERCENTILES = {"p50": 50, "p99": 99, "max": 100}
_MIN_CALLS = {50: 20, 99: 1_000, 100: 1}
"""At least ten calls lie beyond a percentile."""
_MIN_MESSAGES = {50: 2, 99: 100, 100: 1}
_CLOCK_FACTOR = 5


def single_calls(measurements: Measurements) -> list[SingleCalls]:
    """Return the single calls of the quiet processes, or of all if none was quiet."""
    all_calls = list(
        filter(
            None,
            (
                process.series[measurements.operation].single_calls
                for process in measurements.processes
            ),
        )
    )
    quiet_calls = [calls for calls in all_calls if calls.is_quiet]
    return quiet_calls if quiet_calls and measurements.is_filtered else all_calls


def call_count(measurements: Measurements) -> int | None:
    return _counts(measurements).total() or None


def collection_count(measurements: Measurements) -> int | None:
    counts = of_type((calls.collections for calls in single_calls(measurements)), int)
    return sum(counts) if counts else None


def time_ns(measurements: Measurements, percent: int) -> int | None:
    """Return a percentile of the call times, unless it is too close to the clock's own cost."""
    counts = _counts(measurements)
    if counts.total() < _MIN_CALLS[percent]:
        return None
    tick_ns = max(process.clock_tick_ns for process in measurements.processes)
    ns = _percentile(counts, percent)
    return ns if ns >= _CLOCK_FACTOR * tick_ns else None


def size_bytes(measurements: Measurements, percent: int) -> int | None:
    counts = next((process.sizes for process in measurements.processes if process.sizes), {})
    is_enough = sum(counts.values()) // measurements.planned.id.scale >= _MIN_MESSAGES[percent]
    return _percentile(counts, percent) if is_enough else None


def _counts(measurements: Measurements) -> Counter[int]:
    return sum((Counter(calls.counts) for calls in single_calls(measurements)), Counter())


def _percentile(counts: Mapping[int, int], percent: int) -> int:
    """Return the smallest value that this percentage of the values do not exceed."""
    values, total = sorted(counts), sum(counts.values())
    cumulative_counts = zip(values, accumulate(counts[value] for value in values), strict=True)
    return next(value for value, count in cumulative_counts if 100 * count >= percent * total)
