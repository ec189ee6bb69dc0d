"""Ranks with ties: libraries that a run cannot tell apart share one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from serdemark.results.result import Result
from serdemark.results.statistics import Quantity, ratios


def beaten_by(times: Sequence[Quantity | None]) -> list[set[int]]:
    """Return, for each time, the indices of those that beat it. None takes no part."""
    pairs = list(combinations([(at, time) for at, time in enumerate(times) if time], 2))
    beaters: list[set[int]] = [set() for _ in times]
    found = ratios((a, b) for (_, a), (_, b) in pairs)
    for ((first, _), (second, _)), ratio in zip(pairs, found, strict=True):
        if ratio.verdict == "slower":
            beaters[first].add(second)
        elif ratio.verdict == "faster":
            beaters[second].add(first)
    return beaters


def ranked(rows: Sequence[Result]) -> list[Result]:
    """Give a rank to each result that has an interval: one more than the number that beat it."""
    rivals: defaultdict[object, list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        rivals[row.id.scenario, row.operation].append(at)
    ranks: dict[int, int] = {}
    for own in rivals.values():
        if any(rows[at].interval_low_ns for at in own):
            beaters = beaten_by([rows[at].time for at in own])
            ranks |= {at: 1 + len(some) for at, some in zip(own, beaters, strict=True)}
    return [replace(r, rank=ranks[at]) if r.interval_low_ns else r for at, r in enumerate(rows)]
