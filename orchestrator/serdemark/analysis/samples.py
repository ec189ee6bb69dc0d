"""The raw samples behind a summary's cases, and which of them its figures rest on."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from serdemark import gate
from serdemark.analysis.case import Case
from serdemark.analysis.summary import Summary
from serdemark.analysis.timing import Timing
from serdemark.model import Block, Process, Subject

Use = Literal["counted", "noisy", "collection", "spare"]
"""A spare block was quiet itself, in a process with too few such."""


@dataclass(frozen=True)
class Sampled:
    """A block, with its samples in nanoseconds for one operation."""

    use: Use
    quiet: bool
    collections: int | None
    batch: int
    ns: list[float]


@dataclass(frozen=True)
class Trace:
    """One case in one process. Warm-up keeps one time for each of its blocks."""

    round: int
    warmup_ns: list[float]
    blocks: list[Sampled]


def traces(summary: Summary) -> Iterator[tuple[Case, list[Trace]]]:
    """Only `ok` cases have any: a late problem takes away the earlier numbers."""
    manifest = summary.run.manifest
    processes: defaultdict[int, list[Process]] = defaultdict(list)
    for event in summary.run.events:
        if isinstance(event, Process):
            processes[event.subject].append(event)
    places = {planned.subject: at for at, planned in enumerate(manifest.plan)}
    for case in summary.cases:
        if case.status == "ok":
            at = places[Subject(**{key: getattr(case, key) for key in Subject.model_fields})]
            timing = Timing(manifest.plan[at], manifest.profile, summary.floor_ns, summary.gated)
            yield case, _traces(case, processes[at], timing)


def _traces(case: Case, processes: list[Process], timing: Timing) -> list[Trace]:
    every = [process.series[case.operation] for process in processes]
    counted = {id(block) for _, blocks in timing.chosen(every) for block in blocks}
    calls = timing.planned.calls_per_operation

    def sampled(block: Block) -> Sampled:
        quiet = gate.passes(block, timing.floor)
        use: Use = "spare" if quiet else "noisy"
        if id(block) in counted:
            use = "counted"
        elif block.collections and case.gc == "excluded":
            use = "collection"
        return Sampled(use, quiet, block.collections, block.batch // calls, timing.samples([block]))

    return [
        Trace(
            process.round,
            [block.call_ns * calls for block in series.warmup],
            [sampled(block) for block in series.blocks],
        )
        for process, series in zip(processes, every, strict=True)
    ]
