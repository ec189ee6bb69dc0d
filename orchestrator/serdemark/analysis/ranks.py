"""Places with ties: libraries that a run cannot tell apart share one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from serdemark.analysis.case import Case
from serdemark.analysis.intervals import TIE, UNSURE, ratio_interval


def is_slower(case: Case, other: Case) -> bool:
    """Tell whether a case is slower by more than a tie, and by more than its processes vary."""
    if not case.ranked_ns or not other.ranked_ns or case.ranked_ns <= TIE * other.ranked_ns:
        return False
    ratio = case.ranked_ns / other.ranked_ns
    interval = ratio_interval(ratio, case.process_ns, other.process_ns)
    return interval.low > 1 if interval else ratio > UNSURE


def ranked(cases: Sequence[Case]) -> list[Case]:
    """Give a place to each case that has an interval: one more than the cases that beat it."""
    rivals: defaultdict[object, list[Case]] = defaultdict(list)
    for case in cases:
        rivals[case.scenario, case.api, case.operation].append(case)

    def place(case: Case) -> int:
        others = rivals[case.scenario, case.api, case.operation]
        return 1 + sum(is_slower(case, other) for other in others)

    return [replace(case, rank=place(case)) if case.interval_low_ns else case for case in cases]
