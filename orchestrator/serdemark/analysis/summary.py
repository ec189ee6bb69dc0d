"""Derive every figure of a run from its raw events."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median
from typing import Any

from serdemark import gate
from serdemark.analysis import tried
from serdemark.analysis.case import Case
from serdemark.analysis.ranks import ranked
from serdemark.analysis.timing import Timing, quiet_share
from serdemark.model import (
    BOTH_WAYS,
    ColdCall,
    Manifest,
    Operation,
    Planned,
    Problem,
    Process,
    Series,
)
from serdemark.store.reader import Run


@dataclass(frozen=True)
class Summary:
    run: Run
    cases: list[Case]
    floor_ns: int
    quiet_share: float | None
    gated: bool
    crossings: list[tried.Crossing]
    capacities: list[tried.Capacity]


@dataclass
class _Results:
    processes: list[Process] = field(default_factory=list)
    cold: list[ColdCall] = field(default_factory=list)
    problem: Problem | None = None


def summarize(run: Run, *, gated: bool = True) -> Summary:
    """Return a case for each operation of each subject that the run came to."""
    results: defaultdict[int, _Results] = defaultdict(_Results)
    for event in run.events:
        match event:
            case Process():
                results[event.subject].processes.append(event)
            case ColdCall():
                results[event.subject].cold.append(event)
            case Problem():
                results[event.subject].problem = event
    processes = [process for result in results.values() for process in result.processes]
    floor = gate.floor_of(probe for process in processes for probe in gate.probes_of(process))
    cases = [
        case
        for index, planned in enumerate(run.manifest.plan)
        if index in results
        for case in _Subject(run.manifest, planned, results[index], floor, gated).cases()
    ]
    blocks = [b for process in processes for s in process.series.values() for b in s.blocks]
    quiet = quiet_share(blocks, floor) if blocks else None
    found = list(tried.crossings(run)), list(tried.capacities(run))
    return Summary(run, ranked(cases), floor, quiet, gated, *found)


@dataclass(frozen=True)
class _Subject:
    manifest: Manifest
    planned: Planned
    results: _Results
    floor: int
    gated: bool

    def cases(self) -> list[Case]:
        cases = [self._case(operation) for operation in self.planned.operations]
        times = {case.operation: case.ranked_ns for case in cases}
        writing, reading = times.get("serialize"), times.get("deserialize")
        if writing is None or reading is None:
            return cases
        total = round(writing + reading, 2)
        return [replace(c, round_trip_ns=total) if c.operation in BOTH_WAYS else c for c in cases]

    def _case(self, operation: Operation) -> Case:
        subject, processes, problem = (
            self.planned.subject,
            self.results.processes,
            self.results.problem,
        )
        library = self.manifest.libraries[subject.library]
        case = Case(
            **subject.model_dump(),
            language=subject.language,
            version=library.version or (processes[0].runtime_version if processes else None),
            format=library.format,
            timestamps=library.timestamps,
            operation=operation,
            status="ok",
        )
        if problem:
            return replace(case, status=problem.status, reason=problem.reason)
        every = [process.series[operation] for process in processes]
        case = replace(case, **self._timing.figures(every), **self._memory(every), **self._sizes)
        if not self.planned.is_a_pass:
            case = replace(case, messages=self.planned.values)
        if operation in BOTH_WAYS and case.size_bytes and case.ranked_ns:
            throughput = round(1e3 * case.size_bytes / case.ranked_ns, 2)
            case = replace(case, megabytes_per_second=throughput, **self._cold(operation))
        return case

    @cached_property
    def _timing(self) -> Timing:
        return Timing(self.planned, self.manifest.profile, self.floor, self.gated)

    def _per_operation(self, totals: Iterable[tuple[int | None, int]]) -> float | None:
        """Take the median of totals, each with the number of calls that it covers."""
        calls = self.planned.calls_per_operation
        known = [total * calls / covered for total, covered in totals if total is not None]
        if not known:
            return None
        middle = round(median(known), 2)
        return int(middle) if middle.is_integer() else middle

    def _memory(self, every: Sequence[Series]) -> dict[str, Any]:
        return {
            "allocated_bytes": self._per_operation(
                (series.allocated_bytes, series.counted_calls) for series in every
            ),
            "allocations": self._per_operation((s.allocations, s.counted_calls) for s in every),
        }

    @cached_property
    def _sizes(self) -> dict[str, Any]:
        processes, values = self.results.processes, self.planned.values
        figures = {
            "size_bytes": self._per_operation((p.size, values) for p in processes),
            "characters": self._per_operation((p.characters, values) for p in processes),
        }
        for codec in processes[0].compression:
            runs = [process.compression[codec] for process in processes]
            figures[f"{codec}_bytes"] = self._per_operation((run.size, values) for run in runs)
            for step, blocks in (
                ("compress", [block for run in runs for block in run.compress]),
                ("decompress", [block for run in runs for block in run.decompress]),
            ):
                samples = self._timing.samples(self._timing.best_available(blocks))
                figures[f"{codec}_{step}_ns"] = round(median(samples), 2)
        return figures

    def _cold(self, operation: Operation) -> dict[str, Any]:
        calls = [call for call in self.results.cold if call.operation == operation]
        quiet = [call for call in calls if self.gated and gate.is_quiet(call.probes, self.floor)]
        times = [call.ns for call in (quiet if len(quiet) > 1 else calls)]
        return {"cold_ns": median(times), "cold_calls_ns": times} if times else {}
