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
    """A codec's mean size and times for one message, in batches of a given size."""

    codec: Codec
    messages_per_batch: int
    bytes_per_message: float
    compress_ns: float
    decompress_ns: float


def quiet_share(blocks: Sequence[Block], floor: int) -> float:
    return round(fmean(noise.is_undisturbed(block, floor) for block in blocks), 3)


@dataclass(frozen=True)
class Measurements:
    """One operation's processes and cold calls. Unless `is_filtered`, every block counts."""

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
        blocks_by_process = (
            noise.counted_blocks(series, gc, floor, self.profile) for series in self.series
        )
        return [
            (process, blocks)
            for process, blocks in zip(self.processes, blocks_by_process, strict=True)
            if blocks
        ]

    @cached_property
    def counted(self) -> list[tuple[Process, list[Block]]]:
        """The processes and blocks that the times are based on; all if none was quiet."""
        if self.is_filtered and self.quiet:
            return self.quiet
        return [
            (process, self._best_available(process.series[self.operation].blocks))
            for process in self.processes
        ]

    @cached_property
    def counted_blocks(self) -> list[Block]:
        return [block for _, blocks in self.counted for block in blocks]

    @cached_property
    def time_ns(self) -> float:
        """The ranked time: the median, or the mean if collections are included."""
        return self._time_of(self.counted_blocks)

    @cached_property
    def process_times(self) -> list[tuple[Process, float]]:
        return [(process, self._time_of(blocks)) for process, blocks in self.counted]

    def samples(self, blocks: Iterable[Block]) -> list[float]:
        """Return the time of one operation in each sample."""
        calls = self.planned.calls_per_operation
        return [ns * calls / block.batch for block in blocks for ns in block.ns]

    def per_operation(self, totals: Iterable[tuple[int | None, int]]) -> float | None:
        """Return the median per operation of totals, each paired with its number of calls."""
        calls = self.planned.calls_per_operation
        values = [
            total * calls / covered_calls
            for total, covered_calls in totals
            if total is not None and covered_calls
        ]
        if not values:
            return None
        median_value = round(median(values), 2)
        return int(median_value) if median_value.is_integer() else median_value

    def per_output(self, totals: Iterable[int | None]) -> float | None:
        """Return the median per operation of each process's total over all the values."""
        return self.per_operation((total, self.planned.values) for total in totals)

    @property
    def size_bytes(self) -> float | None:
        return self.per_output(process.size for process in self.processes)

    def compressed_bytes(self, codec: Codec) -> float | None:
        compressions = (
            process.compression[codec] for process in self.processes if codec in process.compression
        )
        return self.per_output(compression.size for compression in compressions)

    def compression_ns(self, codec: Codec, step: Literal["compress", "decompress"]) -> float | None:
        compressions = (
            process.compression[codec] for process in self.processes if codec in process.compression
        )
        blocks = [block for compression in compressions for block in getattr(compression, step)]
        return round(median(self.samples(self._best_available(blocks))), 2) if blocks else None

    def compressed(self) -> list[Compressed]:
        """Return the figures of each codec and batch size, the smallest batch first."""
        by_batch_and_codec: dict[tuple[int, Codec], list[Compression]] = {}
        for process in self.processes:
            for size, by_codec in {1: process.compression, **process.batches}.items():
                for codec, compression in by_codec.items():
                    by_batch_and_codec.setdefault((size, codec), []).append(compression)

        def time_ns(blocks: list[Block]) -> float:
            counted = self._best_available(blocks)
            return round(median(ns / block.batch for block in counted for ns in block.ns), 2)

        return [
            Compressed(
                codec,
                size,
                round(
                    median(
                        compression.size / compression.compress[0].batch
                        for compression in compressions
                    ),
                    2,
                ),
                time_ns([block for compression in compressions for block in compression.compress]),
                time_ns(
                    [block for compression in compressions for block in compression.decompress]
                ),
            )
            for (size, codec), compressions in sorted(
                by_batch_and_codec.items(), key=lambda entry: entry[0][0]
            )
        ]

    @property
    def is_writing_or_reading(self) -> bool:
        return self.operation in ROUND_TRIP_OPERATIONS

    @property
    def cold_calls_ns(self) -> list[int]:
        """The quiet cold calls, if there are several; otherwise all of them."""
        calls = [call for call in self.cold_calls if call.operation == self.operation]
        quiet = [call for call in calls if noise.is_quiet(call.calibration, self.noise_floor)]
        return [call.ns for call in (quiet if self.is_filtered and len(quiet) > 1 else calls)]

    def _time_of(self, blocks: Sequence[Block]) -> float:
        return self.planned.calls_per_operation * noise.call_ns(blocks, self.planned.id.gc)

    def _best_available(self, blocks: Sequence[Block]) -> list[Block]:
        """Return the quiet blocks, if there are a few; otherwise all of them."""
        gc = self.planned.id.gc
        quiet = noise.usable_blocks(blocks, gc, self.noise_floor) if self.is_filtered else []
        is_enough = len(quiet) >= min(noise.MIN_BLOCKS, len(blocks) / 2)
        return quiet if is_enough else noise.without_collections(blocks, gc)


_MIN_GROUP_BENCHMARKS = 8
"""In a smaller group, one benchmark's variation would be mistaken for the machine's."""


def group_factors(all_measurements: Iterable[Measurements]) -> dict[int | None, float]:
    """Return each group's drift: the median ratio of its times to their benchmarks' medians.

    The machine's drift cancels within a group, and these factors let it cancel between groups too.
    They are used only in ratios: no displayed time is scaled.
    """
    factors: defaultdict[int, list[float]] = defaultdict(list)
    members: defaultdict[int, set[int]] = defaultdict(set)
    for measurements in all_measurements:
        typical_ns = median(ns for _, ns in measurements.process_times)
        for process, ns in measurements.process_times:
            if process.group is not None and typical_ns and ns:
                factors[process.group].append(ns / typical_ns)
                members[process.group].add(process.benchmark)
    return {
        group: median(group_ratios)
        for group, group_ratios in factors.items()
        if len(members[group]) >= _MIN_GROUP_BENCHMARKS
    }
