"""Estimate how fast the machine was while each group of processes was sampled.

Two benchmarks of one group meet the same machine, so its drift cancels in their ratio. These
factors let it cancel between groups too. They serve only ratios: no time that is shown is scaled.
"""

from collections import defaultdict
from collections.abc import Iterable
from statistics import median

from serdemark.results.measurements import Measurements

LEAST_BENCHMARKS = 8
"""In a smaller group, a benchmark's own luck would pass for the machine's."""


def group_factors(every: Iterable[Measurements]) -> dict[int | None, float]:
    """Return, by group, how its processes' times typically stand to their benchmarks' usual."""
    factors: defaultdict[int, list[float]] = defaultdict(list)
    members: defaultdict[int, set[int]] = defaultdict(set)
    for measurements in every:
        usual = median(ns for _, ns in measurements.process_times)
        for process, ns in measurements.process_times:
            if process.group is not None and usual and ns:
                factors[process.group].append(ns / usual)
                members[process.group].add(process.benchmark)
    return {
        group: median(own)
        for group, own in factors.items()
        if len(members[group]) >= LEAST_BENCHMARKS
    }
