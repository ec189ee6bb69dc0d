"""The raw samples behind a result, and which of them its times are based on."""

from dataclasses import dataclass
from typing import Literal

from serdemark import noise
from serdemark.records.events import Block
from serdemark.results.result import Result
from serdemark.results.summary import Results

Use = Literal["counted", "noisy", "collection", "spare"]
"""A spare block was quiet, but had page faults, or its process did not count."""


@dataclass(frozen=True)
class BlockSamples:
    """A block, with its samples in nanoseconds for one operation."""

    use: Use
    quiet: bool
    collections: int | None
    batch: int
    ns: list[float]
    background_ns: float
    """The collector's work after the block that the mean counts, for one operation."""


@dataclass(frozen=True)
class ProcessSamples:
    """One operation in one process. Warm-up keeps one time for each of its blocks."""

    round: int
    origin: str
    warmup_ns: list[float]
    blocks: list[BlockSamples]


def samples_of(row: Result, results: Results) -> list[ProcessSamples]:
    """Return the samples of a result that is `ok`, process by process."""
    measurements = results.measurements[row.id, row.operation]
    counted_ids = set(map(id, measurements.counted_blocks))
    calls = measurements.planned.calls_per_operation

    def described(block: Block) -> BlockSamples:
        quiet = noise.is_undisturbed(block, measurements.noise_floor)
        use: Use = "spare" if quiet else "noisy"
        if id(block) in counted_ids:
            use = "counted"
        elif block.collections and row.id.gc == "excluded":
            use = "collection"
        samples = measurements.samples([block])
        background_ns = (
            block.background_ns * (row.id.gc == "included") * calls / block.batch / len(samples)
        )
        return BlockSamples(
            use, quiet, block.collections, block.batch // calls, samples, background_ns
        )

    return [
        ProcessSamples(
            process.round,
            process.origin,
            [block.call_ns * calls for block in series.warmup],
            list(map(described, series.blocks)),
        )
        for process in measurements.processes
        for series in [process.series[row.operation]]
    ]
