"""Pair the results of two saved runs, and judge which got slower or faster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from scipy.stats import false_discovery_control

from serdemark import noise
from serdemark.errors import UserError
from serdemark.results import setup_differences
from serdemark.results.result import Result
from serdemark.results.setup_differences import SetupDifference
from serdemark.results.statistics import CONFIDENCE, TIE, Ratio, ratio
from serdemark.results.summary import Results

MAX_FLOOR_RATIO = 1.05

ComparisonVerdict = Literal["broke", "slower", "faster", "no verdict", "within noise"]
VERDICTS: tuple[ComparisonVerdict, ...] = get_args(ComparisonVerdict)


@dataclass(frozen=True)
class Change:
    """One result in both runs. `ratio` is the new time divided by the old.

    `reason` says why it broke or has no verdict.
    """

    old: Result
    new: Result
    verdict: ComparisonVerdict
    ratio: Ratio | None = None
    reason: str | None = None

    def fails(self, limit: float) -> bool:
        is_over = self.ratio is not None and self.ratio.value > 1 + limit
        return self.verdict == "broke" or (self.verdict == "slower" and is_over)

    def is_undecided(self, limit: float | None) -> bool:
        """Return whether it has no verdict, or is not shown to be over or within the limit."""
        if self.verdict == "no verdict" or limit is None or self.ratio is None:
            return self.verdict == "no verdict"
        return not self.fails(limit) and self.ratio.bounds.high > 1 + limit


@dataclass(frozen=True)
class Comparison:
    old: Results
    new: Results
    changes: list[Change]
    only_old: list[Result]
    only_new: list[Result]
    machines: list[SetupDifference]
    settings: list[SetupDifference]

    @property
    def floors_disagree(self) -> bool:
        return floor_gap(self.old, self.new) > MAX_FLOOR_RATIO

    def failures(self, limit: float | None) -> list[Change]:
        """Return the results that broke, or that are slower by more than this fraction."""
        return [change for change in self.changes if limit is not None and change.fails(limit)]

    def undecided(self, limit: float | None) -> list[Change]:
        return [change for change in self.changes if change.is_undecided(limit)]

    def could_judge(self, limit: float | None) -> bool:
        return bool(self.changes) and not self.undecided(limit)


def compare(old: Results, new: Results) -> Comparison:
    """Compare two runs. Results are paired regardless of version, so that upgrades compare."""
    old_rows = {(row.id, row.operation): row for row in old.rows}
    new_rows = {(row.id, row.operation): row for row in new.rows}
    pairs = [(old_rows[key], row) for key, row in new_rows.items() if key in old_rows]
    if not pairs:
        raise UserError(
            f"{old.run.folder} and {new.run.folder} have no benchmark in common. Make both runs "
            "with the same datasets, libraries, APIs, modes and --gc."
        )
    measured = (pair for pair in pairs if any(row.status == "ok" for row in pair))
    changes = _without_chance_findings([_judge(*pair, old, new) for pair in measured])
    changes.sort(key=lambda change: -change.ratio.value if change.ratio else 0)
    changes.sort(key=lambda change: VERDICTS.index(change.verdict))
    return Comparison(
        old,
        new,
        changes,
        only_old=[row for key, row in old_rows.items() if key not in new_rows],
        only_new=[row for key, row in new_rows.items() if key not in old_rows],
        machines=setup_differences.of_machines(old.run.manifest, new.run.manifest),
        settings=setup_differences.of_settings(
            old.run, new.run, {row.id.library for row, _ in pairs}
        ),
    )


def floor_gap(old: Results, new: Results) -> float:
    low, high = sorted((old.noise_floor_ns, new.noise_floor_ns))
    return high / low if low else 1.0


def _judge(old_row: Result, new_row: Result, old: Results, new: Results) -> Change:
    if len({side.run.manifest.datasets[new_row.id.dataset].digest for side in (old, new)}) > 1:
        return Change(old_row, new_row, "no verdict", reason="the data differs")
    if new_row.time is None:
        broke = new_row.status in ("failed", "lossy")
        verdict: ComparisonVerdict = "broke" if broke else "no verdict"
        return Change(old_row, new_row, verdict, reason=f"now {new_row.status}: {new_row.reason}")
    if old_row.time is None:
        return Change(old_row, new_row, "no verdict", reason=f"it was {old_row.status}")
    gap = floor_gap(old, new)
    # A library may follow the core's speed more steeply than the calibration loop does.
    drift = gap**2 if gap > MAX_FLOOR_RATIO else gap
    # A lone process may have run at either end of the noise filter's tolerance.
    rows = old_row, new_row
    has_intervals = all(row.margin is not None and "unsettled" not in row.flags for row in rows)
    drift *= TIE if has_intervals else noise.TOLERANCE
    # The rounds of two runs ran at different times, so they are not paired.
    unpaired = replace(new_row.time, is_paired=False, runs=old_row.time.runs)
    time_ratio = ratio(unpaired, old_row.time, tie=1, drift=drift)
    # Noise only ever adds time, so it cannot explain a difference when the faster side has it.
    if "noisy" in (new_row if time_ratio.value > 1 else old_row).flags:
        return Change(old_row, new_row, "no verdict", time_ratio, "the slower side is noisy")
    if time_ratio.verdict != "tie":
        return Change(old_row, new_row, time_ratio.verdict, time_ratio)
    if gap > MAX_FLOOR_RATIO:
        return Change(old_row, new_row, "no verdict", time_ratio, "the noise floors disagree")
    return Change(old_row, new_row, "within noise", time_ratio)


def _without_chance_findings(changes: Sequence[Change]) -> list[Change]:
    """Control the false discovery rate, since one interval in twenty misses by chance."""
    ratios = {index: change.ratio for index, change in enumerate(changes) if change.ratio}
    p_values = {index: ratios[index].p_value for index in ratios if ratios[index].p_value}
    adjusted = false_discovery_control([*p_values.values()]).tolist() if p_values else []
    corrected = list(changes)
    for index, p_value in zip(p_values, adjusted, strict=True):
        if p_value >= 1 - CONFIDENCE and changes[index].verdict in ("slower", "faster"):
            corrected[index] = replace(changes[index], verdict="within noise")
    return corrected
