"""The noise filter, which decides the blocks that count.

It judges a block by the calibration loop around it and by counters, never by its samples.
"""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from serdemark.records import Block, Calibration, Process, Profile, Series
from serdemark.spec import Gc

TOLERANCE = 1.12
FLOOR_QUANTILE = 0.05
LEAST_BLOCKS = 5
_OTHERS_SHARE = 0.02
_OTHERS_NS = 50_000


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
    return len(blocks) >= LEAST_BLOCKS and sum(len(block.ns) for block in blocks) >= samples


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
