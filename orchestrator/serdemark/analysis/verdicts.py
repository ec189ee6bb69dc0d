"""Judge a study's claims by a run's figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from statistics import median
from typing import Literal, cast

from serdemark.analysis.case import Case
from serdemark.analysis.intervals import TIE, UNSURE, Interval, ratio_interval
from serdemark.analysis.summary import Summary
from serdemark.model import BOTH_WAYS, AbilityClaim, Claim, Metric, Study

Verdict = Literal["does not hold", "not measured", "too close to call", "holds"]
_WORST_FIRST: tuple[Verdict, ...] = ("does not hold", "not measured", "too close to call", "holds")


@dataclass(frozen=True)
class Figure:
    """`processes` holds its value in each process; a figure without them is exact."""

    value: float
    processes: Sequence[float] | None = None
    doubted: bool = False


@dataclass(frozen=True)
class Finding:
    """A verdict, and the comparison that came out worst for the claim."""

    verdict: Verdict
    metric: Metric
    this: str
    that: str | None = None
    ratio: float | None = None
    reason: str | None = None


def figure(summary: Summary, study: Study, selector: str, metric: Metric) -> Figure | str:
    """Return one figure of the case that a selector names, or why there is none."""
    library, wanted = _parse(selector)
    library = stand_in(summary, library)
    metric = cast(Metric, wanted.pop("metric", metric))
    cases = {case.operation: case for case in _select(summary, study, library, wanted)}
    if not cases:
        return "not in this run"
    first = next(iter(cases.values()))
    if first.status != "ok":
        return first.status
    if metric == "round_trip" and first.round_trip_ns is not None:
        pairs = zip(*(cases[op].process_ns for op in BOTH_WAYS), strict=False)
        noisy = any("noisy" in case.flags for case in cases.values())
        return Figure(first.round_trip_ns, [sum(pair) for pair in pairs], noisy)
    case = next((c for name, c in cases.items() if name in metric.split("_")), None)
    value = {"size": first.size_bytes, "characters": first.characters, "zlib": first.zlib_bytes}
    if case is not None and case.ranked_ns is not None:
        noisy = "noisy" in case.flags
        if metric == case.operation:
            return Figure(case.ranked_ns, case.process_ns, noisy)
        if metric.endswith("_spread"):
            return Figure(median(case.process_spreads), case.process_spreads, noisy)
        if metric.startswith("cold_") and case.cold_ns is not None:
            return Figure(case.cold_ns, case.cold_calls_ns)
        value = {
            f"{case.operation}_bytes": case.allocated_bytes,
            f"{case.operation}_allocations": case.allocations,
        }
    exact = value.get(metric)
    return "no such figure" if exact is None else Figure(exact)


def stand_in(summary: Summary, selector: str) -> str:
    """Where a library is unavailable and the run has it from a checkout, name that instead."""
    library, space, rest = selector.partition(" ")
    statuses = {case.library: case.status for case in summary.cases}
    local = f"{library}@local"
    is_replaced = statuses.get(library) == "unavailable" and local in statuses
    return f"{local}{space}{rest}" if is_replaced else selector


def judge(summary: Summary, study: Study, claim: Claim) -> Finding:
    """A claim holds only if all of its comparisons do."""
    those: list[str | None] = [*claim.those] or [None]
    pairs = product(claim.metrics, claim.these, those)
    findings = [_compare(summary, study, claim, *pair) for pair in pairs]
    return min(findings, key=lambda f: (_WORST_FIRST.index(f.verdict), _room(claim, f.ratio)))


def judge_ability(summary: Summary, claim: AbilityClaim) -> tuple[Verdict, str]:
    """Return a verdict, and the answers that contradict the claim or are missing, or else all."""
    rows = {row.library: row for row in summary.capacities if row.ability == claim.ability}
    found: list[tuple[Verdict, str]] = []
    for library in (*claim.can, *claim.cannot):
        row = rows.get(library)
        if row is None or not row.is_tried:
            found.append(("not measured", f"{library}: {row.detail if row else 'not tried'}"))
        else:
            is_able = row.answer == "yes"
            verdict: Verdict = "holds" if is_able == (library in claim.can) else "does not hold"
            cause = f" ({row.detail[:120]})" if row.detail and verdict != "holds" else ""
            found.append((verdict, f"{library}: {'yes' if is_able else 'no'}{cause}"))
    worst = next((v for v in _WORST_FIRST if any(v == own for own, _ in found)), _WORST_FIRST[1])
    return worst, "; ".join(text for verdict, text in found if verdict == worst)


def _parse(selector: str) -> tuple[str, dict[str, str]]:
    """A selector is a library's id, then words such as `api=text`."""
    library, *words = selector.split(" ")
    return library, {key: value for key, _, value in (word.partition("=") for word in words)}


def _select(summary: Summary, study: Study, library: str, wanted: dict[str, str]) -> list[Case]:
    wanted = {"dataset": study.scenarios[0].dataset, "api": "bytes", "mode": "whole", **wanted}
    worker = summary.run.manifest.workers.get(library.partition("/")[0])
    runtimes = worker.runtimes if worker else {}
    name = wanted.pop("runtime", None)
    cases = [
        case
        for case in summary.cases
        if (case.library, case.scale) == (library, 1)
        and all(getattr(case, key, None) == value for key, value in wanted.items())
    ]
    for title in [runtimes.get(name)] if name else runtimes.values():
        if found := [case for case in cases if case.runtime == title]:
            return found
    return []


def _compare(
    summary: Summary, study: Study, claim: Claim, metric: Metric, this: str, that: str | None
) -> Finding:
    if that and _parse(that)[0] == "same":
        that = that.replace("same", _parse(this)[0], 1)
    this, that = stand_in(summary, this), that and stand_in(summary, that)
    top = figure(summary, study, this, metric)
    bottom = figure(summary, study, that, metric) if that else Figure(1)
    if isinstance(top, str):
        return Finding("not measured", metric, this, reason=top)
    if isinstance(bottom, str):
        return Finding("not measured", metric, that or this, reason=bottom)
    ratio = top.value / bottom.value if bottom.value else math.inf if top.value else 1.0
    low, high = _interval(ratio, top, bottom)
    below = math.inf if claim.below is None else claim.below
    verdict: Verdict = "too close to call"
    if (claim.above < low or claim.above == 0) and (high < below or claim.below is None):
        verdict = "holds"
    elif high <= claim.above or low >= below:
        verdict = "does not hold"
    return Finding(verdict, metric, this, that, ratio)


def _interval(ratio: float, top: Figure, bottom: Figure) -> Interval:
    if top.processes is None:
        return Interval(ratio, ratio)
    measured = ratio_interval(ratio, top.processes, bottom.processes or (1, 1))
    least = UNSURE if measured is None or top.doubted or bottom.doubted else TIE
    low, high = measured or (ratio, ratio)
    return Interval(min(low, ratio / least), max(high, ratio * least))


def _room(claim: Claim, ratio: float | None) -> float:
    """By what factor a ratio is inside the claim's nearer bound. Under 1, it is outside."""
    if ratio is None:
        return 0
    under = claim.below / ratio if claim.below is not None and ratio else math.inf
    return min(under, ratio / claim.above if claim.above else math.inf)
