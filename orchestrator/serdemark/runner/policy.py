"""The method's decisions, as pure functions: block sizes, warm-up, groups and profiles."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean, median, stdev

from serdemark.records.events import Block, WarmupBlock
from serdemark.records.manifest import Profile
from serdemark.spec import BenchmarkId, Gc

BLOCK_NS = 10_000_000
MAX_SAMPLES = 50
CLOCK_FACTOR = 100
LEAD_IN_NS = 500_000
WARMUP_CAP_SECONDS = 8.0
FIRST_FLOOR_SECONDS = 0.3
COLD_WAIT_SECONDS = 0.5
MIN_COLLECTIONS = 8
COLLECTION_SPAN_NS = 1_000_000_000
WIDE_SPREAD = 0.04
SECOND_STAGE_SHARE = 0.25
"""The share of benchmarks that an estimate expects to need the second stage."""
TURN_OVERHEAD = 1.5
"""Turns take about this many times as long as their samples, so that much is not lost to noise."""
MAX_GROUP_PROCESSES = 48
"""It bounds the open files, and the work that is done again after a stop."""
SINGLE_CALL_ALLOWANCE_SECONDS = 3.0
"""About what a benchmark's single calls take on a quiet core, so that much is not lost to noise."""

_MAX_SINGLE_CALLS_IN_A_BLOCK = 20_000
_STILL_FALLING = 0.97
_JIT_AT_REST = 0.04
_MIN_WINDOW = 3

PROFILES = {
    name: Profile(
        name=name,
        rounds=rounds,
        extra_rounds=extra,
        samples_per_process=samples,
        seconds_per_process=seconds,
        cold_rounds=cold,
    )
    for name, rounds, extra, samples, seconds, cold in (
        ("quick", 1, 0, 250, 1.0, 0),
        ("default", 6, 2, 50, 1.0, 3),
        ("thorough", 15, 0, 50, 3.0, 9),
    )
}
UNTIMED = Profile(
    name="untimed",
    rounds=0,
    extra_rounds=0,
    samples_per_process=0,
    seconds_per_process=0,
    cold_rounds=0,
)


@dataclass(frozen=True)
class Shape:
    """A block: `lead_in` samples that warm the caches, then `samples` that count."""

    batch: int
    samples: int
    lead_in: int = 0

    @property
    def calls(self) -> int:
        return self.batch * (self.lead_in + self.samples)


def shape_block(
    call_ns: float, clock_ns: float, values: int, max_samples: int, max_calls: float
) -> Shape:
    """Fit a block to about 10 ms. A sample is one pass over the values, if the clock allows."""
    pass_ns = max(call_ns, 1) * values
    passes = 1
    if pass_ns < CLOCK_FACTOR * clock_ns:
        roomy = min(BLOCK_NS / MAX_SAMPLES / pass_ns, max_calls / values / (MAX_SAMPLES + 1))
        passes = math.ceil(max(CLOCK_FACTOR * clock_ns / pass_ns, roomy))
    batch, sample_ns = passes * values, passes * pass_ns
    room = max(1, int(min(max_calls / batch, 1e9)))
    samples = max(1, min(max_samples, round(BLOCK_NS / sample_ns), room))
    lead_in = math.ceil(LEAD_IN_NS / sample_ns) if sample_ns < 4 * LEAD_IN_NS else 0
    lead_in = min(lead_in, room // 2)
    return Shape(batch, min(samples, room - lead_in), lead_in)


def shape_block_with_collections(call_ns: float, values: int) -> Shape:
    """Fill the block, and count all of it: a collection must not fall into a lead-in."""
    pass_ns = max(call_ns, 1) * values
    passes = math.ceil(BLOCK_NS / MAX_SAMPLES / pass_ns)
    return Shape(passes * values, max(1, round(BLOCK_NS / (passes * pass_ns))))


def spans_collections(blocks: Sequence[Block]) -> bool:
    """Tell whether blocks hold several collections, or are so long that one would not matter."""
    counts = [block.collections for block in blocks if block.collections is not None]
    total_ns = sum(sum(block.ns) for block in blocks)
    return not counts or sum(counts) >= MIN_COLLECTIONS or total_ns >= COLLECTION_SPAN_NS


def passes_of_single_calls(call_ns: float, values: int) -> int:
    """Return how many passes over the values fill a block. Each call is a number in the reply."""
    calls = min(BLOCK_NS / max(call_ns, 1), _MAX_SINGLE_CALLS_IN_A_BLOCK)
    return max(1, int(calls / values))


def has_enough_single_calls(calls: int, ns: int, collections: int | None, rounds: int) -> bool:
    """A process's share of what shows a 99th percentile and, where that is affordable, a pause."""
    has_paused = collections is None or collections * rounds >= 4
    is_long = ns * rounds >= 0.4e9 or calls * rounds >= 400_000
    return (calls * rounds >= 5_000 and (has_paused or is_long)) or ns * rounds >= 2e9


def min_warmup_done(history: Sequence[WarmupBlock], seconds: float, calls: int) -> bool:
    """Tell whether an operation has had the warm-up that its manifest asks for."""
    return (
        sum(block.total_ns for block in history) >= seconds * 1e9
        and sum(block.calls for block in history) >= calls
    )


def is_steady(history: Sequence[WarmupBlock]) -> bool:
    """Tell whether the timings have stopped falling and the JIT rests.

    It compares the last quarter of the blocks with the quarter before. A slow spell could hide a
    fall, so the timings must be flat both as measured and relative to the calibration loop.
    """
    width = max(_MIN_WINDOW, len(history) // 4)
    if len(history) < 2 * width:
        return False
    earlier, recent = history[-2 * width : -width], history[-width:]
    measured = [median(b.call_ns for b in blocks) for blocks in (earlier, recent)]
    relative = [
        median(b.call_ns / fmean(b.calibration) for b in blocks) for blocks in (earlier, recent)
    ]
    if any(now < _STILL_FALLING * before for before, now in (measured, relative)):
        return False
    return sum(b.jit_ns for b in recent) <= _JIT_AT_REST * sum(b.total_ns for b in recent)


def is_wide(processes: Sequence[float]) -> bool:
    """Tell whether a benchmark's processes disagree enough to be worth the second stage."""
    return len(processes) > 1 and stdev(processes) > WIDE_SPREAD * fmean(processes)


def shuffled_by_scenario(ids: Mapping[int, BenchmarkId], shuffler: random.Random) -> list[int]:
    """Shuffle benchmarks, but keep those that are ranked together next to each other."""
    order = shuffler.sample(sorted(ids), len(ids))
    scenarios = list(dict.fromkeys(ids[index].scenario for index in order))
    return sorted(order, key=lambda index: scenarios.index(ids[index].scenario))


def group_size(sizes: Sequence[int], budget: int) -> int:
    """Return how many of the first processes form a group, given the bytes that each will hold.

    The groups of a round come out about equal, so that the last is not left with a handful.
    """
    fitting = sum(total <= budget for total in accumulate(sizes[:MAX_GROUP_PROCESSES]))
    groups = math.ceil(len(sizes) / max(1, fitting))
    return math.ceil(len(sizes) / groups)


def patience_seconds(processes: int) -> float:
    """Return how long a group may lose to noise before it takes whatever blocks it can get."""
    return min(4 * processes, 10 + processes / 2)


def blocks_per_turn(gc: Gc, pass_ns: float) -> int:
    """With collections included there is no lead-in, so a longer turn dilutes its cold start."""
    return 4 if gc == "included" and pass_ns < BLOCK_NS else 1
