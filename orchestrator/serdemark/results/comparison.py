"""Pair the results of two saved runs, and tell which got slower."""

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

FLOORS_AGREE = 1.05

ComparisonVerdict = Literal["broke", "slower", "faster", "no verdict", "within noise"]
VERDICTS: tuple[ComparisonVerdict, ...] = get_args(ComparisonVerdict)


@dataclass(frozen=True)
class Change:
    """`ratio` is the new time over the old. `reason` says why a result broke or has no verdict."""

    old: Result
    new: Result
    verdict: ComparisonVerdict
    ratio: Ratio | None = None
    reason: str | None = None

    def fails(self, limit: float) -> bool:
        is_over = self.ratio is not None and self.ratio.value > 1 + limit
        return self.verdict == "broke" or (self.verdict == "slower" and is_over)

    def is_undecided(self, limit: float | None) -> bool:
        """Tell whether it has no verdict, or neither fails a limit nor is shown to be within it."""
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
        return floor_gap(self.old, self.new) > FLOORS_AGREE

    def failures(self, limit: float | None) -> list[Change]:
        """Return the results that broke, or that are slower by more than this share."""
        return [change for change in self.changes if limit is not None and change.fails(limit)]

    def undecided(self, limit: float | None) -> list[Change]:
        return [change for change in self.changes if change.is_undecided(limit)]

    def could_judge(self, limit: float | None) -> bool:
        return bool(self.changes) and not self.undecided(limit)


def compare(old: Results, new: Results) -> Comparison:
    """Results pair up whatever their versions, since an upgrade is what one wants to judge."""
    before, after = ({(row.id, row.operation): row for row in side.rows} for side in (old, new))
    pairs = [(before[key], row) for key, row in after.items() if key in before]
    if not pairs:
        raise UserError(
            f"{old.run.folder} and {new.run.folder} have no benchmark in common. Make both runs "
            "with the same datasets, libraries, APIs, modes and --gc."
        )
    changes = [_judge(was, now, old, new) for was, now in pairs if "ok" in (was.status, now.status)]
    changes = _without_chance_findings(changes)
    changes.sort(key=lambda c: (VERDICTS.index(c.verdict), -c.ratio.value if c.ratio else 0))
    return Comparison(
        old,
        new,
        changes,
        only_old=[row for key, row in before.items() if key not in after],
        only_new=[row for key, row in after.items() if key not in before],
        machines=setup_differences.of_machines(old.run.manifest, new.run.manifest),
        settings=setup_differences.of_settings(
            old.run, new.run, {row.id.library for row, _ in pairs}
        ),
    )


def floor_gap(old: Results, new: Results) -> float:
    low, high = sorted((old.noise_floor_ns, new.noise_floor_ns))
    return high / low if low else 1.0


def _judge(was: Result, now: Result, old: Results, new: Results) -> Change:
    if len({side.run.manifest.datasets[now.id.dataset].digest for side in (old, new)}) > 1:
        return Change(was, now, "no verdict", reason="the data differs")
    if now.time is None:
        verdict: ComparisonVerdict = "broke" if now.status in ("failed", "lossy") else "no verdict"
        return Change(was, now, verdict, reason=f"now {now.status}: {now.reason}")
    if was.time is None:
        return Change(was, now, "no verdict", reason=f"it was {was.status}")
    gap = floor_gap(old, new)
    # A library may follow the core's speed more steeply than the calibration loop does.
    drift = gap**2 if gap > FLOORS_AGREE else gap
    # A lone process may have run at either end of the noise filter's tolerance.
    is_sure = all(row.margin is not None and "unsettled" not in row.flags for row in (was, now))
    drift *= TIE if is_sure else noise.TOLERANCE
    # The rounds of two runs did not meet the same machine, so they are no pairs.
    found = ratio(
        replace(now.time, is_paired=False, runs=was.time.runs), was.time, tie=1, drift=drift
    )
    # Noise only ever adds time, so it cannot explain a difference when the faster side has it.
    if "noisy" in (now if found.value > 1 else was).flags:
        return Change(was, now, "no verdict", found, "the slower side is noisy")
    if found.verdict != "tie":
        return Change(was, now, found.verdict, found)
    if gap > FLOORS_AGREE:
        return Change(was, now, "no verdict", found, "the noise floors disagree")
    return Change(was, now, "within noise", found)


def _without_chance_findings(changes: Sequence[Change]) -> list[Change]:
    """One interval in twenty misses by chance, so correct for how many results there are."""
    tested = {at: c.ratio.p_value for at, c in enumerate(changes) if c.ratio and c.ratio.p_value}
    adjusted = false_discovery_control([*tested.values()]).tolist() if tested else []
    chance = {at for at, p_value in zip(tested, adjusted, strict=True) if p_value >= 1 - CONFIDENCE}
    return [
        replace(change, verdict="within noise")
        if at in chance and change.verdict in ("slower", "faster")
        else change
        for at, change in enumerate(changes)
    ]
