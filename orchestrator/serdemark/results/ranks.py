"""Ranks with ties: libraries that a run cannot tell apart share one."""

from collections import Counter, defaultdict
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
    """Give a rank to each result that has an interval: one more than the number that beat it.

    Its worst rank is the last place that the results which it beats leave to it.
    """
    rivals: defaultdict[object, list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        rivals[row.id.scenario, row.operation].append(at)
    places: dict[int, tuple[int, int]] = {}
    for own in rivals.values():
        if any(rows[at].interval_low_ns for at in own):
            beaters = beaten_by([rows[at].time for at in own])
            wins = Counter(winner for some in beaters for winner in some)
            timed = sum(rows[at].time is not None for at in own)
            places |= {at: (1 + len(beaters[n]), timed - wins[n]) for n, at in enumerate(own)}
    return [
        replace(row, rank=places[at][0], worst_rank=places[at][1]) if row.interval_low_ns else row
        for at, row in enumerate(rows)
    ]
