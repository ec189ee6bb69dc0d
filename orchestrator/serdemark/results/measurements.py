"""The raw measurements of one operation of one benchmark, and which of them count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from statistics import median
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


class InKafka(NamedTuple):
    """The same for Kafka's record batches. The codec can be `none`."""

    codec: str
    messages_per_batch: int
    has_registry_header: bool
    bytes_per_message: float
    compress_ns: float = 0
    decompress_ns: float = 0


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

    @cached_property
    def timed(self) -> Sequence[Process]:
        """The processes that may count: those after the screening, or else the last screening."""
        return [
            process for process in self.processes if not process.is_screening
        ] or self.processes[-1:]

    @property
    def series(self) -> list[Series]:
        return [process.series[self.operation] for process in self.timed]

    @cached_property
    def quiet(self) -> list[tuple[Process, list[Block]]]:
        """The processes that had enough quiet blocks, with those blocks."""
        gc, floor = self.planned.id.gc, self.noise_floor
        quiet_blocks = partial(noise.counted_blocks, gc=gc, floor=floor, profile=self.profile)
        pairs = zip(self.timed, map(quiet_blocks, self.series), strict=True)
        return [(process, blocks) for process, blocks in pairs if blocks]

    @cached_property
    def counted(self) -> list[tuple[Process, list[Block]]]:
        """The processes and blocks that the times are based on; all if none was quiet."""
        if self.is_filtered and self.quiet:
            return self.quiet
        blocks = (self._best_available(series.blocks) for series in self.series)
        return list(zip(self.timed, blocks, strict=True))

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
        values = [total * calls / count for total, count in totals if total is not None and count]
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
        compressions = self._compressions.get((1, codec), [])
        return self.per_output(compression.size for compression in compressions)

    def compression_ns(self, codec: Codec, step: Literal["compress", "decompress"]) -> float | None:
        compressions = self._compressions.get((1, codec), [])
        blocks = [block for compression in compressions for block in getattr(compression, step)]
        return round(median(self.samples(self._best_available(blocks))), 2) if blocks else None

    def compressed(self) -> Iterator[Compressed]:
        """Yield the figures of each codec and batch size, the smallest batch first."""
        for size, codec in sorted(self._compressions, key=lambda key: key[0]):
            yield Compressed(codec, size, *self._per_message(self._compressions[size, codec]))

    def in_kafka(self) -> Iterator[InKafka]:
        for batches in next((process.kafka for process in self.processes if process.kafka), []):
            key = batches.messages_per_batch, batches.has_registry_header
            yield InKafka("none", *key, round(batches.size / batches.messages, 2))
            for codec, compression in batches.compression.items():
                yield InKafka(codec, *key, *self._per_message([compression]))

    def _per_message(self, results: Sequence[Compression]) -> tuple[float, float, float]:
        """Return one message's compressed size, and the times to compress and decompress it."""

        def time_ns(blocks: Iterable[Block]) -> float:
            counted = self._best_available(list(blocks))
            return round(median(ns / block.batch for block in counted for ns in block.ns), 2)

        return (
            round(median(result.size / result.compress[0].batch for result in results), 2),
            time_ns(block for result in results for block in result.compress),
            time_ns(block for result in results for block in result.decompress),
        )

    @cached_property
    def _compressions(self) -> dict[tuple[int, Codec], list[Compression]]:
        """Each process's compression results, by batch size and codec."""
        results: dict[tuple[int, Codec], list[Compression]] = {}
        for process in self.processes:
            for size, by_codec in {1: process.compression, **process.batches}.items():
                for codec, compression in by_codec.items():
                    results.setdefault((size, codec), []).append(compression)
        return results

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
        return quiet if is_enough else noise.without_harness_effects(blocks, gc)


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
    large_groups = (group for group in factors if len(members[group]) >= _MIN_GROUP_BENCHMARKS)
    return {group: median(factors[group]) for group in large_groups}
