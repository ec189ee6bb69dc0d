"""The noise filter, which selects the blocks that statistics may use.

It judges a block by the calibration loop around it and by counters, never by its samples.
"""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Any

from serdemark.iterables import group_by, of_type
from serdemark.records.events import (
    Block,
    Calibration,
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


def floor_of(calibrations: Iterable[int]) -> int:
    """Return the noise floor, which is the calibration loop's time on a quiet core.

    It is a low quantile rather than the minimum, so that a brief turbo boost cannot set it.
    """
    ordered = sorted(calibrations)
    return ordered[int(FLOOR_QUANTILE * len(ordered))] if ordered else 0


def calibrations_of(processes: Iterable[Process]) -> Iterator[int]:
    """Yield the calibration times taken on the measuring core, so not a group's warm-up."""
    for process in processes:
        for series in process.series.values():
            if process.group is None:
                yield from (ns for block in series.warmup for ns in block.calibration)
            yield from (ns for block in series.blocks for ns in block.calibration)


def normalized(events: Sequence[Event]) -> list[Event]:
    """Scale the calibration loop's times, so that every origin has the same noise floor.

    Each machine is then judged against its own quiet core. No sample is changed.
    """
    floors = floors_by_origin(events)
    if len(floors) < 2:
        return list(events)
    factors = {origin: min(floors.values()) / floor for origin, floor in floors.items()}

    return [_rescaled(event, factors.get(getattr(event, "origin", ""), 1)) for event in events]


def _rescaled(value: Any, factor: float) -> Any:
    """Return a copy of a record, at any depth of which the calibration times are scaled."""
    match value:
        case Block() | WarmupBlock() | ColdCall():
            calibration = tuple(round(ns * factor) for ns in value.calibration)
            return value.model_copy(update={"calibration": calibration})
        case Process() | Series() | Compression():
            return value.model_copy(update=_rescaled(dict(value), factor))
        case dict():
            return {key: _rescaled(child, factor) for key, child in value.items()}
        case list():
            return [_rescaled(child, factor) for child in value]
    return value


def floors_by_origin(events: Sequence[Event]) -> dict[str, int]:
    """Return the noise floor of each machine that measured a process."""
    groups = group_by(of_type(events, Process), lambda process: process.origin)
    return {origin: max(1, floor_of(calibrations_of(group))) for origin, group in groups.items()}


def is_quiet(calibration: Calibration, floor: int) -> bool:
    return floor / TOLERANCE <= min(calibration) and max(calibration) <= floor * TOLERANCE


def is_undisturbed(block: Block, floor: int) -> bool:
    """Return whether the core was quiet around a block, and ran nothing else during it.

    The calibration loop is too short to detect another process that shares the core.
    """
    is_alone = block.others_ns <= _OTHERS_NS + _OTHERS_SHARE * sum(block.ns)
    return is_alone and is_quiet(block.calibration, floor)


def without_collections(blocks: Sequence[Block], gc: Gc) -> list[Block]:
    """Drop the blocks that contain a collection, unless half or more of them do."""
    clean = [block for block in blocks if gc == "included" or not block.collections]
    return clean if 2 * len(clean) > len(blocks) else list(blocks)


def usable_blocks(blocks: Sequence[Block], gc: Gc, floor: int) -> list[Block]:
    """Return the blocks of one series that statistics may use."""
    return [block for block in without_collections(blocks, gc) if is_undisturbed(block, floor)]


def has_enough_samples(blocks: Sequence[Block], samples: int) -> bool:
    return len(blocks) >= MIN_BLOCKS and sum(len(block.ns) for block in blocks) >= samples


def counted_blocks(series: Series, gc: Gc, floor: int, profile: Profile) -> list[Block]:
    """Return the usable_blocks blocks of one process, or none if it had too few."""
    blocks = usable_blocks(series.blocks, gc, floor)
    min_samples = 1 if series.out_of_time else profile.samples_per_process
    return blocks if has_enough_samples(blocks, min_samples) else []


def call_ns(blocks: Sequence[Block], gc: Gc) -> float:
    """Return the ranked time of one call: the median, or the mean if collections are included.

    The mean also counts the work that a concurrent collector finishes after a block.
    """
    if gc == "excluded":
        return median(ns / block.batch for block in blocks for ns in block.ns)
    total = sum(sum(block.ns) + block.background_ns for block in blocks)
    return total / sum(len(block.ns) * block.batch for block in blocks)
