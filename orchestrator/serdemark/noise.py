"""The noise filter, which decides the blocks that count.

It judges a block by the calibration loop around it and by counters, never by its samples.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import median
from typing import TypeVar

from serdemark.records.events import (
    Block,
    Calibration,
    Codec,
    ColdCall,
    Compression,
    Event,
    Process,
    Series,
    WarmupBlock,
)
from serdemark.records.manifest import Profile
from serdemark.spec import Gc

TOLERANCE = 1.12
FLOOR_QUANTILE = 0.05
MIN_BLOCKS = 5
_OTHERS_SHARE = 0.02
_OTHERS_NS = 50_000

_Calibrated = TypeVar("_Calibrated", Block, WarmupBlock, ColdCall)
_WithBlocks = TypeVar("_WithBlocks", Series, Compression)


def floor_of(calibrations: Iterable[int]) -> int:
    """Return the noise floor, which is the calibration loop's time on a quiet core.

    It is a low quantile and not the least, so that a brief turbo cannot set it.
    """
    ordered = sorted(calibrations)
    return ordered[int(FLOOR_QUANTILE * len(ordered))] if ordered else 0


def calibrations_of(processes: Iterable[Process]) -> Iterator[int]:
    """Yield the calibration loop's times on the measuring core. A group warms up on all cores."""
    for process in processes:
        for series in process.series.values():
            if process.group is None:
                yield from (ns for block in series.warmup for ns in block.calibration)
            yield from (ns for block in series.blocks for ns in block.calibration)


def normalized(events: Sequence[Event]) -> list[Event]:
    """Scale the calibration loop's times, so that every origin has the same noise floor.

    Each machine is then judged against its own quiet core. No sample is changed.
    """
    floors = _floors_by_origin(events)
    if len(floors) < 2:
        return list(events)
    factors = {origin: min(floors.values()) / floor for origin, floor in floors.items()}

    def scaled(own: _Calibrated, origin: str) -> _Calibrated:
        calibration = tuple(round(ns * factors.get(origin, 1)) for ns in own.calibration)
        return own.model_copy(update={"calibration": calibration})

    def with_blocks(own: _WithBlocks, origin: str, *keys: str) -> _WithBlocks:
        blocks = {key: [scaled(block, origin) for block in getattr(own, key)] for key in keys}
        return own.model_copy(update=blocks)

    def process(own: Process) -> Process:
        def codecs(found: Mapping[Codec, Compression]) -> dict[Codec, Compression]:
            steps = ("compress", "decompress")
            return {codec: with_blocks(one, own.origin, *steps) for codec, one in found.items()}

        series = {
            k: with_blocks(one, own.origin, "blocks", "warmup") for k, one in own.series.items()
        }
        batches = {size: codecs(found) for size, found in own.batches.items()}
        update = {"series": series, "compression": codecs(own.compression), "batches": batches}
        return own.model_copy(update=update)

    def event(own: Event) -> Event:
        if isinstance(own, ColdCall):
            return scaled(own, own.origin)
        return process(own) if isinstance(own, Process) else own

    return list(map(event, events))


def _floors_by_origin(events: Sequence[Event]) -> dict[str, int]:
    processes: dict[str, list[Process]] = {}
    for process in (event for event in events if isinstance(event, Process)):
        processes.setdefault(process.origin, []).append(process)
    return {origin: max(1, floor_of(calibrations_of(own))) for origin, own in processes.items()}


def is_quiet(calibration: Calibration, floor: int) -> bool:
    return floor / TOLERANCE <= min(calibration) and max(calibration) <= floor * TOLERANCE


def passes(block: Block, floor: int) -> bool:
    """Tell whether the core was quiet around a block, and ran nothing else during it.

    The calibration loop is too short to meet another process that takes turns on the same core.
    """
    is_alone = block.others_ns <= _OTHERS_NS + _OTHERS_SHARE * sum(block.ns)
    return is_alone and is_quiet(block.calibration, floor)


def without_collections(blocks: Sequence[Block], gc: Gc) -> list[Block]:
    """Drop the blocks that a collection spoiled, unless it is too common to keep out."""
    clean = [block for block in blocks if gc == "included" or not block.collections]
    return clean if 2 * len(clean) > len(blocks) else list(blocks)


def usable(blocks: Sequence[Block], gc: Gc, floor: int) -> list[Block]:
    """Return the blocks of one series that statistics may use."""
    return [block for block in without_collections(blocks, gc) if passes(block, floor)]


def suffice(blocks: Sequence[Block], samples: int) -> bool:
    return len(blocks) >= MIN_BLOCKS and sum(len(block.ns) for block in blocks) >= samples


def counted(series: Series, gc: Gc, floor: int, profile: Profile) -> list[Block]:
    """Return the usable blocks of one process, or none if it had too few."""
    blocks = usable(series.blocks, gc, floor)
    return (
        blocks if suffice(blocks, 1 if series.out_of_time else profile.samples_per_process) else []
    )


def call_ns(blocks: Sequence[Block], gc: Gc) -> float:
    """Return the time of a call that ranks: the median, or with collections included the mean.

    The mean also counts the work that a concurrent collector finishes after a block.
    """
    if gc == "excluded":
        return median(ns / block.batch for block in blocks for ns in block.ns)
    total = sum(sum(block.ns) + block.background_ns for block in blocks)
    return total / sum(len(block.ns) * block.batch for block in blocks)
