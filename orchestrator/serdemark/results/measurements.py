"""The raw measurements of one operation of one benchmark, and which of them count."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median
from typing import Literal, NamedTuple

from serdemark import noise
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.events import Block, Codec, ColdCall, Compression, Process, Series
from serdemark.records.manifest import PlannedBenchmark, Profile


class Compressed(NamedTuple):
    """What a codec makes of one message, as a mean, in batches of some size."""

    codec: Codec
    messages_per_batch: int
    bytes_per_message: float
    compress_ns: float
    decompress_ns: float


def quiet_share(blocks: Sequence[Block], floor: int) -> float:
    return round(fmean(noise.is_undisturbed(block, floor) for block in blocks), 3)


@dataclass(frozen=True)
class Measurements:
    """Unless it `is_filtered`, every block counts, whatever the noise filter says of it."""

    planned: PlannedBenchmark
    operation: Operation
    processes: Sequence[Process]
    cold_calls: Sequence[ColdCall]
    profile: Profile
    noise_floor: int
    is_filtered: bool

    @property
    def series(self) -> list[Series]:
        return [process.series[self.operation] for process in self.processes]

    @cached_property
    def quiet(self) -> list[tuple[Process, list[Block]]]:
        """The processes that had enough quiet blocks, with those blocks."""
        gc, floor = self.planned.id.gc, self.noise_floor
        every = (noise.counted_blocks(series, gc, floor, self.profile) for series in self.series)
        return [(p, blocks) for p, blocks in zip(self.processes, every, strict=True) if blocks]

    @cached_property
    def counted(self) -> list[tuple[Process, list[Block]]]:
        """The processes and blocks that the times rest on. With no quiet process, all of them."""
        if self.is_filtered and self.quiet:
            return self.quiet
        return [(p, self._best_available(p.series[self.operation].blocks)) for p in self.processes]

    @cached_property
    def counted_blocks(self) -> list[Block]:
        return [block for _, blocks in self.counted for block in blocks]

    @cached_property
    def time_ns(self) -> float:
        """The time that ranks: the median, or with collections included the mean."""
        return self._time_of(self.counted_blocks)

    @cached_property
    def process_times(self) -> list[tuple[Process, float]]:
        return [(process, self._time_of(blocks)) for process, blocks in self.counted]

    def samples(self, blocks: Iterable[Block]) -> list[float]:
        """Return the time of one operation in each sample."""
        calls = self.planned.calls_per_operation
        return [ns * calls / block.batch for block in blocks for ns in block.ns]

    def per_operation(self, totals: Iterable[tuple[int | None, int]]) -> float | None:
        """Take the median of some totals, each given with the number of calls that it covers."""
        calls = self.planned.calls_per_operation
        known = [total * calls / of for total, of in totals if total is not None and of]
        if not known:
            return None
        middle = round(median(known), 2)
        return int(middle) if middle.is_integer() else middle

    def per_output(self, totals: Iterable[int | None]) -> float | None:
        """Take the median of each process's total over all the values, for one operation."""
        return self.per_operation((total, self.planned.values) for total in totals)

    @property
    def size_bytes(self) -> float | None:
        return self.per_output(process.size for process in self.processes)

    def compressed_bytes(self, codec: Codec) -> float | None:
        known = (p.compression[codec] for p in self.processes if codec in p.compression)
        return self.per_output(compression.size for compression in known)

    def compression_ns(self, codec: Codec, step: Literal["compress", "decompress"]) -> float | None:
        known = (p.compression[codec] for p in self.processes if codec in p.compression)
        blocks = [block for compression in known for block in getattr(compression, step)]
        return round(median(self.samples(self._best_available(blocks))), 2) if blocks else None

    def compressed(self) -> list[Compressed]:
        """Return the figures of each codec and batch size, the smallest batch first."""
        found: dict[tuple[int, Codec], list[Compression]] = {}
        for process in self.processes:
            for size, by_codec in {1: process.compression, **process.batches}.items():
                for codec, own in by_codec.items():
                    found.setdefault((size, codec), []).append(own)

        def time_ns(blocks: list[Block]) -> float:
            counted = self._best_available(blocks)
            return round(median(ns / block.batch for block in counted for ns in block.ns), 2)

        return [
            Compressed(
                codec,
                size,
                round(median(own.size / own.compress[0].batch for own in every), 2),
                time_ns([block for own in every for block in own.compress]),
                time_ns([block for own in every for block in own.decompress]),
            )
            for (size, codec), every in sorted(found.items(), key=lambda entry: entry[0][0])
        ]

    @property
    def is_writing_or_reading(self) -> bool:
        return self.operation in ROUND_TRIP_OPERATIONS

    @property
    def cold_calls_ns(self) -> list[int]:
        """The quiet cold calls, if there are several; otherwise all of them."""
        calls = [call for call in self.cold_calls if call.operation == self.operation]
        quiet = [c for c in calls if noise.is_quiet(c.calibration, self.noise_floor)]
        return [call.ns for call in (quiet if self.is_filtered and len(quiet) > 1 else calls)]

    def _time_of(self, blocks: Sequence[Block]) -> float:
        return self.planned.calls_per_operation * noise.call_ns(blocks, self.planned.id.gc)

    def _best_available(self, blocks: Sequence[Block]) -> list[Block]:
        """Return the quiet blocks, if there are a few; otherwise all of them."""
        gc = self.planned.id.gc
        quiet = noise.usable_blocks(blocks, gc, self.noise_floor) if self.is_filtered else []
        enough = len(quiet) >= min(noise.MIN_BLOCKS, len(blocks) / 2)
        return quiet if enough else noise.without_collections(blocks, gc)


MIN_BENCHMARKS = 8
"""In a smaller group, a benchmark's own luck would pass for the machine's."""


def group_factors(every: Iterable[Measurements]) -> dict[int | None, float]:
    """Return, by group, how its processes' times typically stand to their benchmarks' usual."""
    factors: defaultdict[int, list[float]] = defaultdict(list)
    members: defaultdict[int, set[int]] = defaultdict(set)
    for measurements in every:
        usual = median(ns for _, ns in measurements.process_times)
        for process, ns in measurements.process_times:
            if process.group is not None and usual and ns:
                factors[process.group].append(ns / usual)
                members[process.group].add(process.benchmark)
    return {
        group: median(own)
        for group, own in factors.items()
        if len(members[group]) >= MIN_BENCHMARKS
    }
