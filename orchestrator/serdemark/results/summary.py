"""Derive the results of a run from its raw events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from statistics import fmean

from serdemark import noise
from serdemark.iterables import group_by, of_type
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.events import ColdCall, LoadProcess, Problem, Process
from serdemark.records.manifest import (
    NOT_DECLARED,
    OTHER_DOCUMENT,
    UNIONS_AS_FIELDS,
    LibraryInfo,
    PlannedBenchmark,
)
from serdemark.results import interop, tails
from serdemark.results.codec_times import with_pooled_codec_times
from serdemark.results.interop import AbilityResult, InteropResult
from serdemark.results.load import load_results
from serdemark.results.measurements import Measurements, group_factors
from serdemark.results.metrics import METRICS
from serdemark.results.ranks import ranked
from serdemark.results.reader import Run
from serdemark.results.result import Result, by_benchmark
from serdemark.results.statistics import Quantity, ohlc, ratio
from serdemark.spec import BenchmarkId

_LONG_CALL_NS = 1e9
_PROBLEM_KEYS = ("status", "reason", "changes", "is_fetch_failure")


@dataclass(frozen=True)
class Results:
    """Everything that is derived from a run. Only rows that are `ok` have `measurements`."""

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
        """Whether something was measured and nothing failed. `--strict` tolerates less."""
        spec = self.run.manifest.spec
        tolerated = {"ok", "unsupported"}
        tolerated |= set() if spec and spec.strict else {"unavailable", "lossy", "skipped"}
        return bool(self.measured) and all(row.status in tolerated for row in self.rows)


def summarize(run: Run, *, all_samples: bool = False) -> Results:
    """Return a row for each operation of each benchmark that the run reached.

    A problem discards all the measurements of its benchmark, including earlier ones.
    """
    manifest = run.manifest
    events = noise.normalized(run.events)
    all_processes = of_type(events, Process)
    processes = group_by(all_processes, attrgetter("benchmark"))
    cold_calls = group_by(of_type(events, ColdCall), attrgetter("benchmark"))
    loads = group_by(of_type(events, LoadProcess), attrgetter("benchmark"))
    problems = {problem.benchmark: problem for problem in of_type(events, Problem)}
    floor = noise.floor_of(noise.calibrations_of(all_processes))
    measurements = {}
    for index, planned in enumerate(manifest.plan):
        raw = processes.get(index, []), cold_calls.get(index, [])
        for operation in planned.operations if index in processes and index not in problems else ():
            measurements[planned.id, operation] = Measurements(
                planned, operation, *raw, manifest.profile, floor, not all_samples
            )
    factors = group_factors(measurements.values())
    run_numbers = {origin.name: origin.run for origin in run.origins}
    rows = []
    for index, planned in enumerate(manifest.plan):
        benchmark_processes = processes.get(index, [])
        library = manifest.libraries[planned.id.library]
        library = _with_caveats(library, planned, benchmark_processes)
        runtime_versions = (process.runtime_version for process in benchmark_processes)
        version = library.version or next(runtime_versions, None)
        for operation in planned.operations:
            row = Result(planned.id, operation, library, version, rounds_times=planned.rounds_times)
            if problem := problems.get(index):
                rows.append(replace(row, **{key: getattr(problem, key) for key in _PROBLEM_KEYS}))
            elif measured := measurements.get((planned.id, operation)):
                row = replace(row, under_load=list(load_results(loads.get(index, []), operation)))
                rows.append(_with_measurements(row, measured, factors, run_numbers))
    blocks = [block for process in all_processes for block in process.blocks]
    return Results(
        run,
        ranked(with_pooled_codec_times(_with_round_trips(rows))),
        measurements,
        floor,
        noise.quiet_share(blocks, floor) if blocks else None,
        not all_samples,
        list(interop.interop_results(run)),
        list(interop.ability_results(run)),
    )


def _with_caveats(
    library: LibraryInfo, planned: PlannedBenchmark, processes: Sequence[Process]
) -> LibraryInfo:
    """Add the caveats that apply to a library only on this benchmark's data."""
    declared = [NOT_DECLARED] if library.differs is None else library.differs
    mismatch = next((process.other_document for process in processes if process.other_document), "")
    labels = [UNIONS_AS_FIELDS] if planned.has_unions_as_fields else []
    if mismatch and not {"integer times", "bytes as numbers"} & {*declared}:
        labels.append(OTHER_DOCUMENT)
    update = {"differs": [*declared, *labels], "note": f"{library.note} {mismatch}".strip()}
    return library.model_copy(update=update) if labels else library


def _with_measurements(
    row: Result,
    measurements: Measurements,
    factors: Mapping[int | None, float],
    run_numbers: Mapping[str, int],
) -> Result:
    """Fill in a row's measurements. `run_numbers` maps an origin to its run in a merge."""
    planned, blocks = measurements.planned, measurements.counted_blocks
    samples = measurements.samples(blocks)
    collection_counts = [block.collections for block in blocks if block.collections is not None]
    counted_series = [process.series[measurements.operation] for process, _ in measurements.counted]
    profile, timed_count = measurements.profile, len(measurements.timed)
    expected_count = timed_count if profile.is_adaptive else min(profile.rounds, timed_count)
    flag_conditions = {
        "noisy": 2 * len(measurements.quiet) <= expected_count,
        "unsettled": not all(series.settled for series in counted_series),
        "collection": planned.id.gc == "excluded" and any(collection_counts),
        "time-budget": any(series.out_of_time for series in counted_series),
        "long-call": ohlc(samples).median > _LONG_CALL_NS,
        "noisy-tail": not all(calls.is_quiet for calls in tails.single_calls(measurements)),
        "partial": len(measurements.processes) < measurements.profile.rounds,
    }
    unadjusted = {process.round: ns for process, ns in measurements.process_times}
    interval = ratio(Quantity(measurements.time_ns, unadjusted), Quantity(1)).interval
    interval = interval if profile.rounds > 1 or profile.is_adaptive else None
    return replace(
        row,
        flags=[flag for flag, applies in flag_conditions.items() if applies],
        time=Quantity(
            round(measurements.time_ns, 2),
            {
                process.round: ns / factors.get(process.group, 1)
                for process, ns in measurements.process_times
            },
            is_paired=measurements.processes[0].group is not None,
            is_doubted=flag_conditions["noisy"] or flag_conditions["unsettled"],
            runs=frozenset(
                run_numbers.get(process.origin, 0) for process in measurements.processes
            ),
        ),
        candle=ohlc(samples).rounded(),
        mean_ns=round(measurements.time_ns if planned.id.gc == "included" else fmean(samples), 2),
        interval_low_ns=interval and round(interval.low, 2),
        interval_high_ns=interval and round(interval.high, 2),
        processes=len(measurements.counted),
        samples=len(samples),
        batch=max(block.batch for block in blocks) // planned.calls_per_operation,
        process_ns=[round(ns, 2) for _, ns in measurements.process_times],
        process_spreads=[
            round(ohlc(measurements.samples(process_blocks)).spread, 4)
            for _, process_blocks in measurements.counted
        ],
        cold_calls_ns=measurements.cold_calls_ns,
        quiet_share=noise.quiet_share(
            [block for series in measurements.series for block in series.blocks],
            measurements.noise_floor,
        ),
        collections=sum(collection_counts) if collection_counts else None,
        messages=None if planned.is_full_pass else planned.values,
        items=planned.calls_per_operation if planned.is_full_pass else None,
        metrics={key: metric.measure(measurements) for key, metric in METRICS.items()},
        compressed=list(measurements.compressed()),
        in_kafka=list(measurements.in_kafka()),
    )


def _with_round_trips(rows: list[Result]) -> list[Result]:
    times = {benchmark.id: benchmark.round_trip() for benchmark in by_benchmark(rows)}
    return [
        replace(row, round_trip_ns=time.value)
        if row.operation in ROUND_TRIP_OPERATIONS and (time := times[row.id])
        else row
        for row in rows
    ]
