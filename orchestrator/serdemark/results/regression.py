"""Judge a change against its base, from one run in which the two were sampled in turns."""

from dataclasses import dataclass
from typing import Literal, get_args

from serdemark.results.result import Result
from serdemark.results.statistics import Ratio, ratio
from serdemark.results.summary import Results

LOOKS = (6, 9, 14, 21, 32)
"""The numbers of rounds after which the result is tested. The first decisive look ends the run."""
CONFIDENCE = 1 - 2 * 0.05 / len(LOOKS)
"""A Bonferroni correction: the looks share the 5% error rate allowed in each direction."""
BASE, CHANGE = "base", "change"

RegressionVerdict = Literal["broke", "too slow", "could not tell", "within the limit"]
_WORST_FIRST: tuple[RegressionVerdict, ...] = get_args(RegressionVerdict)


@dataclass(frozen=True)
class Finding:
    """One operation on both sides. `ratio` is the change's time over the base's."""

    base: Result
    change: Result
    verdict: RegressionVerdict
    ratio: Ratio | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Regression:
    results: Results
    limit: float
    findings: list[Finding]

    @property
    def verdict(self) -> RegressionVerdict:
        return min((finding.verdict for finding in self.findings), key=_WORST_FIRST.index)

    @property
    def needs_more_rounds(self) -> bool:
        undecided = (finding for finding in self.findings if finding.verdict == "could not tell")
        is_undecided = any(finding.ratio for finding in undecided)
        return is_undecided and self.verdict == "could not tell"


def judge(results: Results, limit: float) -> Regression:
    """Judge the change. `limit` is the fraction by which it may be slower."""
    base = [row for row in results.rows if row.id.library.endswith(f"@{BASE}")]
    change = [row for row in results.rows if row.id.library.endswith(f"@{CHANGE}")]
    findings = [_judge(*pair, limit) for pair in zip(base, change, strict=True)]
    return Regression(results, limit, findings)


def _judge(base: Result, change: Result, limit: float) -> Finding:
    if base.time is None:
        reason = f"the base is {base.status}: {base.reason}"
        return Finding(base, change, "could not tell", reason=reason)
    if change.time is None:
        verdict: RegressionVerdict = "could not tell" if change.status == "unavailable" else "broke"
        reason = f"the change is {change.status}: {change.reason}"
        return Finding(base, change, verdict, reason=reason)
    time_ratio = ratio(change.time, base.time, tie=1, confidence=CONFIDENCE)
    if time_ratio.bounds.low > 1 + limit:
        return Finding(base, change, "too slow", time_ratio)
    if time_ratio.bounds.high < 1 + limit:
        return Finding(base, change, "within the limit", time_ratio)
    flags = sorted({"noisy", "unsettled"} & {*base.flags, *change.flags})
    reason = f"it is {' and '.join(flags)}" if flags else "the interval spans the limit"
    return Finding(base, change, "could not tell", time_ratio, reason)
