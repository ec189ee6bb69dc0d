"""Derive the results of a run from its raw events."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from serdemark import noise
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.events import ColdCall, Problem, Process
from serdemark.records.manifest import (
    NOT_DECLARED,
    OTHER_DOCUMENT,
    UNIONS_AS_FIELDS,
    LibraryInfo,
    PlannedBenchmark,
)
from serdemark.results import interop, tails
from serdemark.results.interop import AbilityResult, InteropResult
from serdemark.results.measurements import Measurements, group_factors, quiet_share
from serdemark.results.metrics import METRICS
from serdemark.results.ranks import ranked
from serdemark.results.reader import Run
from serdemark.results.result import Result, by_benchmark
from serdemark.results.statistics import Quantity, ohlc, ratio
from serdemark.spec import BenchmarkId

_LONG_CALL_NS = 1e9


@dataclass(frozen=True)
class Results:
    """All that is derived from a run. Only the rows that are `ok` have `measurements`."""

    run: Run
    rows: list[Result]
    measurements: Mapping[tuple[BenchmarkId, Operation], Measurements]
    noise_floor_ns: int
    quiet_share: float | None
    is_filtered: bool
    interop: list[InteropResult]
    abilities: list[AbilityResult]

    @property
    def measured(self) -> list[Result]:
        return [row for row in self.rows if row.status == "ok"]

    @property
    def succeeded(self) -> bool:
        """Whether something was measured and nothing failed. A strict run allows fewer excuses."""
        spec = self.run.manifest.spec
        excused = {"ok", "unsupported"}
        excused |= set() if spec and spec.strict else {"unavailable", "lossy", "skipped"}
        return bool(self.measured) and all(row.status in excused for row in self.rows)


def summarize(run: Run, *, all_samples: bool = False) -> Results:
    """Return a row for each operation of each benchmark that the run came to.

    A problem takes away all the measurements of its benchmark, the earlier ones too.
    """
    manifest = run.manifest
    processes: defaultdict[int, list[Process]] = defaultdict(list)
    cold: defaultdict[int, list[ColdCall]] = defaultdict(list)
    for event in noise.normalized(run.events):
        if isinstance(event, Process):
            processes[event.benchmark].append(event)
        elif isinstance(event, ColdCall):
            cold[event.benchmark].append(event)
    problems = {event.benchmark: event for event in run.events if isinstance(event, Problem)}
    every = [process for own in processes.values() for process in own]
    floor = noise.floor_of(noise.calibrations_of(every))
    measurements = {
        (planned.id, operation): Measurements(
            planned, operation, processes[at], cold[at], manifest.profile, floor, not all_samples
        )
        for at, planned in enumerate(manifest.plan)
        if processes[at] and at not in problems
        for operation in planned.operations
    }
    factors = group_factors(measurements.values())
    runs = {origin.name: origin.run for origin in run.origins}
    rows = []
    for at, planned in enumerate(manifest.plan):
        library = _labelled(manifest.libraries[planned.id.library], planned, processes[at])
        version = library.version or next((p.runtime_version for p in processes[at]), None)
        for operation in planned.operations:
            row = Result(planned.id, operation, library, version)
            if own := problems.get(at):
                rows.append(replace(row, status=own.status, reason=own.reason, changes=own.changes))
            elif processes[at]:
                rows.append(_measured(row, measurements[planned.id, operation], factors, runs))
    blocks = [b for process in every for series in process.series.values() for b in series.blocks]
    return Results(
        run,
        ranked(_with_round_trips(rows)),
        measurements,
        floor,
        quiet_share(blocks, floor) if blocks else None,
        not all_samples,
        list(interop.interop_results(run)),
        list(interop.ability_results(run)),
    )


def _labelled(
    library: LibraryInfo, planned: PlannedBenchmark, processes: Sequence[Process]
) -> LibraryInfo:
    """Add the ways in which a library's work differs on this benchmark's data alone."""
    declared = [NOT_DECLARED] if library.differs is None else library.differs
    how = next((process.other_document for process in processes if process.other_document), "")
    labels = [UNIONS_AS_FIELDS] if planned.has_unions_as_fields else []
    if how and not {"integer times", "bytes as numbers"} & {*declared}:
        labels.append(OTHER_DOCUMENT)
    update = {"differs": [*declared, *labels], "note": f"{library.note} {how}".strip()}
    return library.model_copy(update=update) if labels else library


def _measured(
    row: Result, own: Measurements, factors: Mapping[int | None, float], runs: Mapping[str, int]
) -> Result:
    """`runs` tells, by origin, from which of the runs that were merged a process is."""
    planned, blocks = own.planned, own.counted_blocks
    samples = own.samples(blocks)
    counters = [block.collections for block in blocks if block.collections is not None]
    counted = [process.series[own.operation] for process, _ in own.counted]
    doubts = {
        "noisy": 2 * len(own.quiet) <= min(own.profile.rounds, len(own.processes)),
        "unsettled": not all(series.settled for series in counted),
        "collection": planned.id.gc == "excluded" and any(counters),
        "time-budget": any(series.out_of_time for series in counted),
        "long-call": ohlc(samples).median > _LONG_CALL_NS,
        "noisy-tail": not all(calls.is_quiet for calls in tails.single_calls(own)),
        "partial": len(own.processes) < own.profile.rounds,
    }
    as_measured = Quantity(own.time_ns, {process.round: ns for process, ns in own.process_times})
    interval = ratio(as_measured, Quantity(1)).interval if own.profile.rounds > 1 else None
    return replace(
        row,
        flags=[flag for flag, applies in doubts.items() if applies],
        time=Quantity(
            round(own.time_ns, 2),
            {p.round: ns / factors.get(p.group, 1) for p, ns in own.process_times},
            is_paired=own.processes[0].group is not None,
            is_doubted=doubts["noisy"] or doubts["unsettled"],
            runs=frozenset(runs.get(process.origin, 0) for process in own.processes),
        ),
        candle=ohlc(samples).rounded(),
        mean_ns=round(own.time_ns if planned.id.gc == "included" else fmean(samples), 2),
        interval_low_ns=interval and round(interval.low, 2),
        interval_high_ns=interval and round(interval.high, 2),
        processes=len(own.counted),
        samples=len(samples),
        batch=max(block.batch for block in blocks) // planned.calls_per_operation,
        process_ns=[round(ns, 2) for _, ns in own.process_times],
        process_spreads=[round(ohlc(own.samples(some)).spread, 4) for _, some in own.counted],
        cold_calls_ns=own.cold_calls_ns,
        quiet_share=quiet_share([b for s in own.series for b in s.blocks], own.noise_floor),
        collections=sum(counters) if counters else None,
        messages=None if planned.is_full_pass else planned.values,
        items=planned.calls_per_operation if planned.is_full_pass else None,
        metrics={key: metric.measure(own) for key, metric in METRICS.items()},
        compressed=own.compressed(),
    )


def _with_round_trips(rows: list[Result]) -> list[Result]:
    trips = {own.id: trip.value for own in by_benchmark(rows) if (trip := own.round_trip())}
    return [
        replace(r, round_trip_ns=trips.get(r.id)) if r.operation in ROUND_TRIP_OPERATIONS else r
        for r in rows
    ]
