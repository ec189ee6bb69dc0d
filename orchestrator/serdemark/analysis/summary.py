"""Derive every figure of a run from its raw events."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, median
from typing import Any

from serdemark import gate
from serdemark.analysis.case import Case
from serdemark.analysis.ohlc import ohlc
from serdemark.model import (
    BOTH_WAYS,
    Block,
    ColdCall,
    Manifest,
    Operation,
    Planned,
    Problem,
    Process,
    Series,
)
from serdemark.store.reader import Run

_LONG_CALL_NS = 1e9


@dataclass(frozen=True)
class Summary:
    run: Run
    cases: list[Case]
    floor_ns: int
    quiet_share: float | None
    gated: bool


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
    return Summary(run, cases, floor, _quiet_share(blocks, floor) if blocks else None, gated)


def calls_per_operation(planned: Planned) -> int:
    """In mode `each`, one operation is a pass over all the items."""
    return planned.values if planned.subject.mode == "each" else 1


def _quiet_share(blocks: Sequence[Block], floor: int) -> float:
    return round(fmean(gate.is_quiet(block.probes, floor) for block in blocks), 3)


@dataclass(frozen=True)
class _Subject:
    manifest: Manifest
    planned: Planned
    results: _Results
    floor: int
    gated: bool

    def cases(self) -> list[Case]:
        cases = [self._case(operation) for operation in self.planned.operations]
        medians = {case.operation: case.median_ns for case in cases}
        writing, reading = medians.get("serialize"), medians.get("deserialize")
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
        case = replace(case, **self._times(operation), **self._memory(operation), **self._sizes())
        if operation in BOTH_WAYS and case.size_bytes and case.median_ns:
            throughput = round(1e3 * case.size_bytes / case.median_ns, 2)
            case = replace(case, megabytes_per_second=throughput, **self._cold(operation))
        return case

    def _times(self, operation: Operation) -> dict[str, Any]:
        every = [process.series[operation] for process in self.results.processes]
        chosen = [(series, blocks) for series in every if (blocks := self._enough_quiet(series))]
        flags = set()
        wanted = min(self.manifest.profile.rounds, len(every))
        if 2 * len(chosen) <= wanted:
            flags.add("noisy")
        if not chosen or not self.gated:
            chosen = [(series, self._best_available(series.blocks)) for series in every]
        by_process = [list(self._samples(blocks)) for _, blocks in chosen]
        samples = [sample for process in by_process for sample in process]
        used = [block for _, blocks in chosen for block in blocks]
        counters = [block.collections for block in used if block.collections is not None]
        marks, calls = ohlc(samples), calls_per_operation(self.planned)
        doubts = {
            "unsettled": not all(series.settled for series, _ in chosen),
            "collection": self.planned.subject.gc == "excluded" and any(counters),
            "time-budget": any(series.out_of_time for series, _ in chosen),
            "long-call": marks.median > _LONG_CALL_NS,
            "partial": len(every) < self.manifest.profile.rounds,
        }
        each = self.planned.subject.mode == "each"
        return {
            **{f"{mark}_ns": round(ns, 2) for mark, ns in marks._asdict().items()},
            "mean_ns": round(fmean(samples), 2),
            "flags": sorted(flags | {flag for flag, applies in doubts.items() if applies}),
            "processes": len(chosen),
            "samples": len(samples),
            "batch": max(block.batch for block in used) // calls,
            "process_medians_ns": [round(median(process), 2) for process in by_process],
            "process_spreads": [round(ohlc(process).spread, 4) for process in by_process],
            "quiet_share": _quiet_share([b for s in every for b in s.blocks], self.floor),
            "collections": sum(counters) if counters else None,
            "items": calls if each else None,
            "per_item_ns": round(marks.median / calls, 2) if each else None,
        }

    def _enough_quiet(self, series: Series) -> list[Block]:
        blocks = gate.usable(series.blocks, self.planned.subject.gc, self.floor)
        samples = 1 if series.out_of_time else self.manifest.profile.samples_per_process
        return blocks if gate.suffice(blocks, samples) else []

    def _best_available(self, blocks: Sequence[Block]) -> list[Block]:
        """The quiet blocks, if there are a few; otherwise all of them."""
        quiet = gate.usable(blocks, self.planned.subject.gc, self.floor) if self.gated else []
        enough = len(quiet) >= min(gate.LEAST_BLOCKS, len(blocks) / 2)
        return quiet if enough else gate.without_collections(blocks, self.planned.subject.gc)

    def _samples(self, blocks: Iterable[Block]) -> Iterator[float]:
        calls = calls_per_operation(self.planned)
        return (ns * calls / block.batch for block in blocks for ns in block.ns)

    def _per_operation(self, totals: Iterable[tuple[int | None, int]]) -> float | None:
        """Take the median of totals, each with the number of calls that it covers."""
        calls = calls_per_operation(self.planned)
        known = [total * calls / covered for total, covered in totals if total is not None]
        if not known:
            return None
        middle = round(median(known), 2)
        return int(middle) if middle.is_integer() else middle

    def _memory(self, operation: Operation) -> dict[str, Any]:
        every = [process.series[operation] for process in self.results.processes]
        return {
            "allocated_bytes": self._per_operation(
                (series.allocated_bytes, series.counted_calls) for series in every
            ),
            "allocations": self._per_operation((s.allocations, s.counted_calls) for s in every),
        }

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
                samples = self._samples(self._best_available(blocks))
                figures[f"{codec}_{step}_ns"] = round(median(samples), 2)
        return figures

    def _cold(self, operation: Operation) -> dict[str, Any]:
        calls = [call for call in self.results.cold if call.operation == operation]
        quiet = [call for call in calls if self.gated and gate.is_quiet(call.probes, self.floor)]
        times = [call.ns for call in (quiet if len(quiet) > 1 else calls)]
        return {"cold_ns": median(times), "cold_calls_ns": times} if times else {}
