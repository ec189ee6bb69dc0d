"""The noise filter, which selects the blocks that statistics may use.

It judges a block by the calibration loop around it and by counters, never by its samples.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean, median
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
_MAX_BOOST = 1.25
"""A boost speeds a core up by less than this. A busy sibling thread slows it by more."""
_MIN_FAULTS = 100
_FAULT_NS = 500
"""A low estimate of one page fault's cost."""


def floor_of(calibrations: Iterable[int]) -> int:
    """Return the noise floor, which is the calibration loop's time on a quiet core.

    It is a low quantile rather than the minimum, so that a brief turbo boost cannot set it. A
    longer boost does not set it either, if most of the run was at a slightly slower, steady speed.
    """
    ordered = sorted(calibrations)
    if not ordered:
        return 0
    lowest = ordered[int(FLOOR_QUANTILE * len(ordered))]
    slower = ordered[bisect_right(ordered, lowest * TOLERANCE) :]
    usual = slower[int(FLOOR_QUANTILE * len(slower))] if slower else lowest
    is_steady = bisect_right(slower, usual * TOLERANCE) > 0.6 * len(ordered)
    return usual if is_steady and usual <= _MAX_BOOST * lowest else lowest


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


def quiet_share(blocks: Sequence[Block], floor: int) -> float:
    return round(fmean(is_undisturbed(block, floor) for block in blocks), 3)


def without_harness_effects(blocks: Sequence[Block], gc: Gc) -> list[Block]:
    """Drop the blocks with a collection, and those that page faults slowed by 2% or more.

    Either stays in if half or more of the blocks have it, since it is then the library's own cost.
    With collections included, both are part of the time.
    """
    return _without(_has_page_faults, _without(_has_collection, blocks, gc), gc)


def _without(is_affected: Callable[[Block], bool], blocks: Sequence[Block], gc: Gc) -> list[Block]:
    clean = [block for block in blocks if not is_affected(block)]
    return clean if gc == "excluded" and 2 * len(clean) > len(blocks) else list(blocks)


def _has_collection(block: Block) -> bool:
    return bool(block.collections)


def _has_page_faults(block: Block) -> bool:
    return (block.faults or 0) >= _MIN_FAULTS and _FAULT_NS * (block.faults or 0) > 0.02 * sum(
        block.ns
    )


def usable_blocks(blocks: Sequence[Block], gc: Gc, floor: int) -> list[Block]:
    """Return the blocks of one series that statistics may use."""
    return [block for block in without_harness_effects(blocks, gc) if is_undisturbed(block, floor)]


def has_enough_samples(blocks: Sequence[Block], samples: int) -> bool:
    return len(blocks) >= MIN_BLOCKS and sum(len(block.ns) for block in blocks) >= samples


def counted_blocks(series: Series, gc: Gc, floor: int, profile: Profile) -> list[Block]:
    """Return the usable blocks of one process, or none if it had too few quiet ones.

    Blocks with page faults count towards that minimum, as a saved process may have no others.
    """
    quiet = [
        block
        for block in _without(_has_collection, series.blocks, gc)
        if is_undisturbed(block, floor)
    ]
    min_samples = 1 if series.out_of_time else profile.samples_per_process
    return usable_blocks(series.blocks, gc, floor) if has_enough_samples(quiet, min_samples) else []


def call_ns(blocks: Sequence[Block], gc: Gc) -> float:
    """Return the ranked time of one call: the median, or the mean if collections are included.

    The mean also counts the work that a concurrent collector finishes after a block.
    """
    if gc == "excluded":
        return median(ns / block.batch for block in blocks for ns in block.ns)
    total = sum(sum(block.ns) + block.background_ns for block in blocks)
    return total / sum(len(block.ns) * block.batch for block in blocks)
