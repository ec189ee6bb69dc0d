"""Did it get slower? Pairs the cases of two runs, and judges each pair."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Literal

from scipy.stats import false_discovery_control, ttest_ind_from_stats

from serdemark.analysis import differences
from serdemark.analysis.case import Case
from serdemark.analysis.differences import Difference
from serdemark.analysis.intervals import CONFIDENCE, TIE, Interval, ratio_interval
from serdemark.analysis.narrowing import runtime_name
from serdemark.analysis.summary import Summary
from serdemark.errors import UserError

FLOORS_AGREE = 1.05
LONE = 1.4
"""Stands in for the noise of a case with one process, or an unsettled one."""

Verdict = Literal["broke", "slower", "faster", "no verdict", "within noise"]
VERDICTS: tuple[Verdict, ...] = ("broke", "slower", "faster", "no verdict", "within noise")


@dataclass(frozen=True)
class Change:
    """`ratio` is the new time over the old. `reason` says why a case broke or has no verdict."""

    old: Case
    new: Case
    verdict: Verdict
    ratio: float | None = None
    interval: Interval | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Comparison:
    old: Summary
    new: Summary
    changes: list[Change]
    only_old: list[Case]
    only_new: list[Case]
    machines: list[Difference]
    settings: list[Difference]

    @property
    def floors_disagree(self) -> bool:
        return _drift(self.old, self.new) > FLOORS_AGREE

    def failures(self, limit: float) -> list[Change]:
        """The cases that broke, or that are slower by more than this share."""
        return [
            change
            for change in self.changes
            if change.verdict == "broke"
            or (change.verdict == "slower" and (change.ratio or 0) > 1 + limit)
        ]


def compare(old: Summary, new: Summary) -> Comparison:
    """Cases pair up whatever their versions, since an upgrade is what one wants to judge."""
    before, after = _keyed(old), _keyed(new)
    pairs = [(before[key], case) for key, case in after.items() if key in before]
    if not pairs:
        raise UserError(
            f"{old.run.folder} and {new.run.folder} have no case in common. Make both runs with "
            "the same datasets, libraries, APIs, modes and --gc."
        )
    changes = [_pair(was, now, old, new) for was, now in pairs if "ok" in (was.status, now.status)]
    changes = _judged(changes, TIE * _drift(old, new))
    changes.sort(key=lambda change: (VERDICTS.index(change.verdict), -(change.ratio or 0)))
    libraries = {case.library for case, _ in pairs}
    manifests = old.run.manifest, new.run.manifest
    return Comparison(
        old,
        new,
        changes,
        only_old=[case for key, case in before.items() if key not in after],
        only_new=[case for key, case in after.items() if key not in before],
        machines=differences.of_machines(*manifests),
        settings=differences.of_settings(*manifests, libraries) + _adapters(old, new, libraries),
    )


def _keyed(summary: Summary) -> dict[object, Case]:
    manifest = summary.run.manifest
    return {
        (case.scenario, case.library, runtime_name(case, manifest), case.api, case.operation): case
        for case in summary.cases
    }


def _drift(old: Summary, new: Summary) -> float:
    low, high = sorted((old.floor_ns, new.floor_ns))
    return high / low if low else 1.0


def _pair(was: Case, now: Case, old: Summary, new: Summary) -> Change:
    digests = {side.run.manifest.datasets[now.dataset].digest for side in (old, new)}
    if len(digests) > 1:
        return Change(was, now, "no verdict", reason="the data differs")
    if now.status != "ok":
        verdict: Verdict = "broke" if now.status in ("failed", "lossy") else "no verdict"
        return Change(was, now, verdict, reason=f"now {now.status}: {now.reason}")
    if not was.ranked_ns or not now.ranked_ns:
        return Change(was, now, "no verdict", reason=f"it was {was.status}")
    ratio = now.ranked_ns / was.ranked_ns
    has_intervals = was.interval_low_ns and now.interval_low_ns
    interval = ratio_interval(ratio, now.process_ns, was.process_ns) if has_intervals else None
    if _drift(old, new) > FLOORS_AGREE:
        return Change(was, now, "no verdict", ratio, interval, "the floors disagree")
    # Noise only ever adds time, so it cannot explain a difference when the faster side has it.
    if "noisy" in (now if ratio > 1 else was).flags:
        return Change(was, now, "no verdict", ratio, interval, "the slower side is noisy")
    return Change(was, now, "within noise", ratio, interval)


def _judged(changes: Sequence[Change], tie: float) -> list[Change]:
    """A whole interval must lie beyond a tie.

    One interval in twenty misses by chance, so this also corrects for how many cases there are.
    """
    tested = [c for c in changes if c.verdict == "within noise" and c.interval]
    chances = [_chance(change) for change in tested]
    chances = list(false_discovery_control(chances)) if chances else []
    sure = {id(c) for c, chance in zip(tested, chances, strict=True) if chance < 1 - CONFIDENCE}

    def judge(change: Change) -> Change:
        ratio, interval = change.ratio, change.interval
        if change.verdict != "within noise" or ratio is None:
            return change
        if interval and (id(change) not in sure or max(interval.low, 1 / interval.high) <= tie):
            return change
        is_lone = not interval or "unsettled" in change.old.flags + change.new.flags
        if is_lone and max(ratio, 1 / ratio) <= LONE:
            return change
        return replace(change, verdict="slower" if ratio > 1 else "faster")

    return [judge(change) for change in changes]


def _chance(change: Change) -> float:
    """Welch's p-value, on the logarithms of the processes' figures."""
    was, now = ([math.log(ns) for ns in case.process_ns] for case in (change.old, change.new))
    if stdev(was) == stdev(now) == 0:
        return float(was[0] == now[0])
    result = ttest_ind_from_stats(
        fmean(was), stdev(was), len(was), fmean(now), stdev(now), len(now), equal_var=False
    )
    return float(result.pvalue)


def _adapters(old: Summary, new: Summary, libraries: set[str]) -> list[Difference]:
    found = []
    for library in sorted(libraries):
        sources = [side.run.adapter(library) for side in (old, new)]
        if sources[0] != sources[1]:
            digests = (
                hashlib.sha256(s.encode()).hexdigest()[:12] if s else "none" for s in sources
            )
            found.append(Difference(f"{library} adapter source", *digests))
    return found
