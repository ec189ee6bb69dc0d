"""The results under load: one for each operation and number of threads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from serdemark.iterables import group_by
from serdemark.records.base import LOAD_OPERATIONS, Operation
from serdemark.records.events import LoadProcess, Sharing
from serdemark.results.statistics import Interval, Quantity, ratio

POOR_EFFICIENCY = 0.6
"""A library scales badly if each thread adds less than this fraction of one thread's speed."""
FLAGS = {
    "noisy": "the CPUs were quiet in at most half of its processes, or of those with one thread",
    "siblings": "some of its CPUs are threads of one core, which limits its scaling",
}


@dataclass(frozen=True)
class LoadResult:
    """One operation on `threads` CPUs. `cpu` is the whole process's time for one message.

    It has no figures if it has a `reason`.
    """

    threads: int
    sharing: Sharing
    flags: Sequence[str] = ()
    reason: str | None = None
    messages_per_second: float | None = None
    scaling: float | None = None
    cpu: Quantity | None = None
    interval: Interval | None = None
    peak_resident_bytes: int | None = None

    @property
    def scales_badly(self) -> bool:
        """Whether it scales badly for a reason other than the machine."""
        return not self.flags and (self.scaling or self.threads) < POOR_EFFICIENCY * self.threads


def load_results(processes: Sequence[LoadProcess], operation: Operation) -> Iterator[LoadResult]:
    """Yield the results of one benchmark's operation, the fewest threads first."""
    single_rate, is_single_noisy = None, False
    for threads, group in sorted(group_by(processes, lambda process: process.threads).items()):
        sharing = group[0].sharing
        reason = next((process.error for process in group if process.error), None)
        if reason and operation in LOAD_OPERATIONS:
            yield LoadResult(threads, sharing, reason=reason)
            continue
        all_series = {
            process.round: process.series[operation]
            for process in group
            if operation in process.series
        }
        if reason or not all_series:
            continue
        quiet = {round_: series for round_, series in all_series.items() if series.is_quiet}
        is_noisy = 2 * len(quiet) <= len(all_series)
        counted = all_series if is_noisy else quiet
        rate = median(series.calls_per_second for series in counted.values())
        by_round = {round_: series.cpu_ns / series.calls for round_, series in counted.items()}
        cpu = Quantity(round(median(by_round.values()), 2), by_round, is_doubted=is_noisy)
        if threads == 1:
            single_rate, is_single_noisy = rate, is_noisy
        yield LoadResult(
            threads,
            sharing,
            flags=["noisy"] * (is_noisy or is_single_noisy)
            + ["siblings"] * any(process.has_siblings for process in group),
            messages_per_second=round(rate, 2),
            scaling=round(rate / single_rate, 3) if single_rate else None,
            cpu=cpu,
            interval=ratio(cpu, Quantity(1)).interval,
            peak_resident_bytes=max(process.peak_resident_bytes for process in group),
        )
