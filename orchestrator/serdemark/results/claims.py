"""Judge the claims of a study by the results of a run."""

import math
from dataclasses import dataclass
from itertools import product
from statistics import median
from typing import Literal, get_args

from serdemark.records.base import Operation
from serdemark.records.study import AbilityClaim, Claim, Study, StudyMetric
from serdemark.results.result import BenchmarkResults, by_benchmark
from serdemark.results.statistics import Quantity, ratio
from serdemark.results.summary import Results
from serdemark.spec import language_of

ClaimVerdict = Literal["does not hold", "not measured", "too close to call", "holds"]
_WORST_FIRST: tuple[ClaimVerdict, ...] = get_args(ClaimVerdict)
_EXACT: dict[str, tuple[Operation | None, str]] = {
    "size": (None, "size_bytes"),
    "characters": (None, "characters"),
    "zlib": (None, "zlib_bytes"),
    "serialize_bytes": ("serialize", "allocated_bytes"),
    "deserialize_bytes": ("deserialize", "allocated_bytes"),
    "serialize_allocations": ("serialize", "allocations"),
    "deserialize_allocations": ("deserialize", "allocations"),
}
"""The operation and the key in `METRICS` behind each of a study's exact metrics."""


@dataclass(frozen=True)
class Finding:
    """A verdict, and the comparison that came out worst for the claim."""

    verdict: ClaimVerdict
    metric: StudyMetric
    this: str
    that: str | None = None
    ratio: float | None = None
    reason: str | None = None


def measurement(results: Results, study: Study, selector: str, metric: str) -> Quantity | str:
    """Return one metric of the benchmark that a selector names, or why there is none."""
    library, criteria = _parse(selector)
    metric = criteria.pop("metric", metric)
    benchmark = _select(results, study, stand_in(results, library), criteria)
    if benchmark is None:
        return "not in this run"
    if benchmark.first.status != "ok":
        return benchmark.first.status
    return _quantity(benchmark, metric) or "no such measurement"


def _quantity(benchmark: BenchmarkResults, metric: str) -> Quantity | None:
    if metric == "round_trip":
        return benchmark.round_trip()
    if metric in _EXACT:
        operation, key = _EXACT[metric]
        row = benchmark.by_operation.get(operation) if operation else benchmark.first
        value = row.metrics[key] if row else None
        return None if value is None else Quantity(value)
    for name, row in benchmark.by_operation.items():
        if metric == name:
            return row.time
        if metric == f"{name}_spread":
            spreads = dict(enumerate(row.process_spreads))
            return Quantity(median(spreads.values()), spreads, is_doubted="noisy" in row.flags)
        if metric == f"cold_{name}" and row.cold_calls_ns:
            return Quantity(median(row.cold_calls_ns), dict(enumerate(row.cold_calls_ns)))
    return None


def stand_in(results: Results, selector: str) -> str:
    """Return the selector of a checkout, if the run used one for an unavailable library."""
    library, space, rest = selector.partition(" ")
    statuses = {row.id.library: row.status for row in results.rows}
    local = f"{library}@local"
    is_replaced = statuses.get(library) == "unavailable" and local in statuses
    return f"{local}{space}{rest}" if is_replaced else selector


def judge(results: Results, study: Study, claim: Claim) -> Finding:
    """Return the worst finding among a claim's comparisons, since all of them must hold."""
    those: list[str | None] = [*claim.those] or [None]
    pairs = product(claim.metrics, claim.these, those)
    findings = [_compare(results, study, claim, *pair) for pair in pairs]
    findings.sort(key=lambda finding: _slack(claim, finding.ratio))
    return min(findings, key=lambda finding: _WORST_FIRST.index(finding.verdict))


def judge_ability(results: Results, claim: AbilityClaim) -> tuple[ClaimVerdict, str]:
    """Return a verdict, and the answers that led to it."""
    rows = {row.library: row for row in results.abilities if row.ability == claim.ability}
    verdicts: list[tuple[ClaimVerdict, str]] = []
    for library in (*claim.can, *claim.cannot):
        row = rows.get(library)
        if row is None or not row.is_tried:
            verdicts.append(("not measured", f"{library}: {row.detail if row else 'not tried'}"))
        else:
            is_able = row.answer == "yes"
            holds = is_able == (library in claim.can)
            verdict: ClaimVerdict = "holds" if holds else "does not hold"
            cause = f" ({row.detail[:120]})" if row.detail and verdict != "holds" else ""
            verdicts.append((verdict, f"{library}: {'yes' if is_able else 'no'}{cause}"))
    worst = min(dict(verdicts), key=_WORST_FIRST.index, default=_WORST_FIRST[1])
    return worst, "; ".join(text for verdict, text in verdicts if verdict == worst)


def _parse(selector: str) -> tuple[str, dict[str, str]]:
    """Split a selector into its library id and its terms, such as `api=text`."""
    library, *terms = selector.split(" ")
    return library, {key: value for key, _, value in (term.partition("=") for term in terms)}


def _select(
    results: Results, study: Study, library: str, criteria: dict[str, str]
) -> BenchmarkResults | None:
    """Return the matching benchmark, by default on the first runtime that was measured."""
    criteria = {"dataset": study.scenarios[0].dataset, "api": "bytes", "mode": "whole", **criteria}
    worker = results.run.manifest.workers.get(language_of(library))
    runtimes = list(worker.runtimes) if worker else []
    runtimes = [criteria.pop("runtime")] if "runtime" in criteria else runtimes
    rows = [
        row
        for runtime in runtimes
        for row in results.rows
        if (row.id.library, row.id.scale, row.id.runtime_name) == (library, 1, runtime)
        and all(getattr(row.id, key, None) == value for key, value in criteria.items())
    ]
    return next(iter(by_benchmark(rows)), None)


def _compare(
    results: Results, study: Study, claim: Claim, metric: StudyMetric, this: str, that: str | None
) -> Finding:
    if that and _parse(that)[0] == "same":
        that = that.replace("same", _parse(this)[0], 1)
    this, that = stand_in(results, this), that and stand_in(results, that)
    numerator = measurement(results, study, this, metric)
    denominator = measurement(results, study, that, metric) if that else Quantity(1)
    if isinstance(numerator, str):
        return Finding("not measured", metric, this, reason=numerator)
    if isinstance(denominator, str):
        return Finding("not measured", metric, that or this, reason=denominator)
    measured_ratio = ratio(numerator, denominator)
    low, high = measured_ratio.bounds
    below = math.inf if claim.below is None else claim.below
    verdict: ClaimVerdict = "too close to call"
    if (claim.above < low or claim.above == 0) and (high < below or claim.below is None):
        verdict = "holds"
    elif high <= claim.above or low >= below:
        verdict = "does not hold"
    return Finding(verdict, metric, this, that, measured_ratio.value)


def _slack(claim: Claim, value: float | None) -> float:
    """Return the factor by which a ratio is inside the claim's nearer bound, under 1 if outside."""
    if value is None:
        return 0
    upper_slack = claim.below / value if claim.below is not None and value else math.inf
    return min(upper_slack, value / claim.above if claim.above else math.inf)
