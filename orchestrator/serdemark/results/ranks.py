"""Ranks with ties: libraries that a run cannot distinguish share a rank."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TypeVar

from serdemark.iterables import group_by
from serdemark.records.base import Operation
from serdemark.results.result import BenchmarkResults, Result
from serdemark.results.statistics import Quantity, ratios

_Key = TypeVar("_Key")


def beaten_by(times: Sequence[Quantity | None]) -> list[set[int]]:
    """Return, for each time, the indices of those that beat it. None is ignored."""
    pairs = list(combinations([(index, time) for index, time in enumerate(times) if time], 2))
    beaters: list[set[int]] = [set() for _ in times]
    pair_ratios = ratios((a, b) for (_, a), (_, b) in pairs)
    for ((first, _), (second, _)), ratio in zip(pairs, pair_ratios, strict=True):
        if ratio.verdict == "slower":
            beaters[first].add(second)
        elif ratio.verdict == "faster":
            beaters[second].add(first)
    return beaters


def fastest(times: Mapping[_Key, Quantity]) -> list[_Key]:
    """Return the key of the shortest time, followed by those of all the times that none beats."""
    keys = sorted(times, key=lambda key: times[key].value)
    beaters = beaten_by([times[key] for key in keys])
    return [key for index, key in enumerate(keys) if index == 0 or not beaters[index]]


def fastest_benchmarks(
    benchmarks: Iterable[BenchmarkResults], *operations: Operation, with_copy: bool
) -> list[BenchmarkResults]:
    """Return the fastest of the benchmarks that have these operations, and those that tie."""
    times = {entry: entry.time(*operations, with_copy=with_copy) for entry in benchmarks}
    return fastest({benchmark: time for benchmark, time in times.items() if time})


def ranked(rows: Sequence[Result]) -> list[Result]:
    """Give a rank to each result that has an interval: one more than the number that beat it.

    Its worst rank is the last place that the results which it beats leave to it.
    """
    ranked_rows = list(rows)
    keys = [(row.id.scenario, row.operation) for row in rows]
    groups = group_by(range(len(rows)), keys.__getitem__)
    for indices in groups.values():
        if not any(rows[index].interval_low_ns for index in indices):
            continue
        beaters = beaten_by([rows[index].time for index in indices])
        wins = Counter(winner for row_beaters in beaters for winner in row_beaters)
        timed = sum(rows[index].time is not None for index in indices)
        for position, index in enumerate(indices):
            if rows[index].interval_low_ns:
                rank, worst_rank = 1 + len(beaters[position]), timed - wins[position]
                ranked_rows[index] = replace(rows[index], rank=rank, worst_rank=worst_rank)
    return ranked_rows
