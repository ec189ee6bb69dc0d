"""Percentiles of the times of single calls, and of the sizes of single messages."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate

from serdemark.records.events import SingleCalls
from serdemark.results.measurements import Measurements

PERCENTILES = {"p50": 50, "p99": 99, "max": 100}
_MIN_CALLS = {50: 20, 99: 1_000, 100: 1}
"""At least ten calls lie beyond a percentile."""
_MIN_MESSAGES = {50: 2, 99: 100, 100: 1}
_CLOCK_FACTOR = 5


def single_calls(own: Measurements) -> list[SingleCalls]:
    """Return those of the processes that met a quiet core, or of all if none did."""
    every = [series.single_calls for series in own.series if series.single_calls]
    return [calls for calls in every if calls.is_quiet and own.is_filtered] or every


def call_count(own: Measurements) -> int | None:
    return _counts(own).total() or None


def collection_count(own: Measurements) -> int | None:
    known = [calls.collections for calls in single_calls(own) if calls.collections is not None]
    return sum(known) if known else None


def time_ns(own: Measurements, percent: int) -> int | None:
    """Each time holds one reading of the clock, so one that is not much longer says nothing."""
    counts = _counts(own)
    if counts.total() < _MIN_CALLS[percent]:
        return None
    tick_ns = max(max(p.clock_cost_ns, p.clock_resolution_ns) for p in own.processes)
    ns = _percentile(counts, percent)
    return ns if ns >= _CLOCK_FACTOR * tick_ns else None


def size_bytes(own: Measurements, percent: int) -> int | None:
    counts = next((process.sizes for process in own.processes if process.sizes), {})
    is_enough = sum(counts.values()) // own.planned.id.scale >= _MIN_MESSAGES[percent]
    return _percentile(counts, percent) if is_enough else None


def _counts(own: Measurements) -> Counter[int]:
    return sum((Counter(calls.counts) for calls in single_calls(own)), Counter())


def _percentile(counts: Mapping[int, int], percent: int) -> int:
    """Return the least value that this percentage of all are at or below."""
    values, total = sorted(counts), sum(counts.values())
    running = zip(values, accumulate(counts[value] for value in values), strict=True)
    return next(value for value, so_far in running if 100 * so_far >= percent * total)
