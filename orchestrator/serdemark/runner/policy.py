"""The method's decisions, as pure functions: block sizes, warm-up, groups and profiles."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean, median, stdev

from serdemark.records.events import Block, WarmupBlock
from serdemark.records.manifest import Profile
from serdemark.spec import BenchmarkId, Gc

LOAD_ROUNDS = 3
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
"""The fraction of benchmarks that is expected to need the second stage."""
CONTENDER_ROUNDS, CONTENDER_ROUNDS_PER_LANGUAGE = 0.6, 0.25
"""The work that `decide` is expected to add, in rounds of all the benchmarks.

Each language adds routes, and so contenders. These fit runs of two, three and seven languages.
"""
BUSY_QUIET_SHARE = 0.2
"""If fewer of the latest blocks were quiet, the whole machine is busy."""
TURN_OVERHEAD = 1.5
"""The duration of a turn relative to its samples. This time does not count as waiting."""
MAX_GROUP_PROCESSES = 48
"""Limits the open files, and the work that is repeated after an interrupt."""
SINGLE_CALL_ALLOWANCE_SECONDS = 3.0
"""The typical time of a benchmark's single calls on a quiet core. It does not count as waiting."""

_MAX_SINGLE_CALLS_PER_BLOCK = 20_000
_MIN_STEADY_RATIO = 0.97
_MAX_STEADY_JIT_SHARE = 0.04
_MIN_WINDOW = 3

_PROFILE_ROWS = (
    ("quick", 1, 0, 250, 1.0, 0),
    ("decide", 1, 0, 50, 1.0, 0, True),
    ("default", 6, 2, 50, 1.0, 3),
    ("thorough", 15, 0, 50, 3.0, 9),
    ("untimed", 0, 0, 0, 0, 0),
)
"""Name, rounds, extra rounds, samples and seconds per process, cold rounds, and `is_adaptive`."""
PROFILES = {
    row[0]: Profile.model_validate(dict(zip(Profile.model_fields, row, strict=False)))
    for row in _PROFILE_ROWS
}


@dataclass(frozen=True)
class Shape:
    """The size of a block: `lead_in` samples that warm the caches, then `samples` that count."""

    batch: int
    samples: int
    lead_in: int = 0

    @property
    def calls(self) -> int:
        return self.batch * (self.lead_in + self.samples)


def shape_block(
    call_ns: float, clock_ns: float, value_count: int, max_samples: int, max_calls: float
) -> Shape:
    """Fit a block to about 10 ms. A sample is one pass over the values, if the clock allows."""
    pass_ns = max(call_ns, 1) * value_count
    passes = 1
    if pass_ns < CLOCK_FACTOR * clock_ns:
        max_passes = max_calls / value_count / (MAX_SAMPLES + 1)
        filling_passes = min(BLOCK_NS / MAX_SAMPLES / pass_ns, max_passes)
        passes = math.ceil(max(CLOCK_FACTOR * clock_ns / pass_ns, filling_passes))
    batch, sample_ns = passes * value_count, passes * pass_ns
    affordable_samples = max(1, int(min(max_calls / batch, 1e9)))
    samples = max(1, min(max_samples, round(BLOCK_NS / sample_ns), affordable_samples))
    lead_in = math.ceil(LEAD_IN_NS / sample_ns) if sample_ns < 4 * LEAD_IN_NS else 0
    lead_in = min(lead_in, affordable_samples // 2)
    return Shape(batch, min(samples, affordable_samples - lead_in), lead_in)


def shape_block_with_collections(call_ns: float, value_count: int) -> Shape:
    """Fill a block with no lead-in, so that every collection is counted."""
    pass_ns = max(call_ns, 1) * value_count
    passes = math.ceil(BLOCK_NS / MAX_SAMPLES / pass_ns)
    return Shape(passes * value_count, max(1, round(BLOCK_NS / (passes * pass_ns))))


def spans_collections(blocks: Sequence[Block]) -> bool:
    """Return whether blocks contain several collections, or are too long for one to matter."""
    counts = [block.collections for block in blocks if block.collections is not None]
    total_ns = sum(sum(block.ns) for block in blocks)
    return not counts or sum(counts) >= MIN_COLLECTIONS or total_ns >= COLLECTION_SPAN_NS


def passes_of_single_calls(call_ns: float, value_count: int) -> int:
    """Return how many passes over the values fill a block. Each call is a number in the reply."""
    calls = min(BLOCK_NS / max(call_ns, 1), _MAX_SINGLE_CALLS_PER_BLOCK)
    return max(1, int(calls / value_count))


def has_enough_single_calls(calls: int, ns: int, collections: int | None, rounds: int) -> bool:
    """Return whether a process has its share of calls for a 99th percentile and a pause.

    It stops waiting for collections when they would take too long to occur.
    """
    has_paused = collections is None or collections * rounds >= 4
    is_long = ns * rounds >= 0.4e9 or calls * rounds >= 400_000
    return (calls * rounds >= 5_000 and (has_paused or is_long)) or ns * rounds >= 2e9


def min_warmup_done(history: Sequence[WarmupBlock], seconds: float, calls: int) -> bool:
    """Return whether an operation has had the minimum warm-up of its manifest."""
    total_ns = sum(block.total_ns for block in history)
    return total_ns >= seconds * 1e9 and sum(block.calls for block in history) >= calls


def is_steady(history: Sequence[WarmupBlock]) -> bool:
    """Return whether the timings have stopped falling and JIT compilation has finished.

    It compares the last quarter of the blocks with the quarter before. A slow period could hide a
    fall, so the timings must be flat both as measured and relative to the calibration loop.
    """
    width = max(_MIN_WINDOW, len(history) // 4)
    if len(history) < 2 * width:
        return False
    earlier, recent = history[-2 * width : -width], history[-width:]
    measured = [median(block.call_ns for block in blocks) for blocks in (earlier, recent)]
    relative = [
        median(block.call_ns / fmean(block.calibration) for block in blocks)
        for blocks in (earlier, recent)
    ]
    if any(after < _MIN_STEADY_RATIO * before for before, after in (measured, relative)):
        return False
    jit_ns = sum(block.jit_ns for block in recent)
    return jit_ns <= _MAX_STEADY_JIT_SHARE * sum(block.total_ns for block in recent)


def is_wide(process_times: Sequence[float]) -> bool:
    """Return whether a benchmark's processes differ enough to need the second stage."""
    return len(process_times) > 1 and stdev(process_times) > WIDE_SPREAD * fmean(process_times)


def further_rounds(profile: Profile, ids: Iterable[BenchmarkId]) -> float:
    """Return the work that is expected after a profile's rounds, in rounds of all benchmarks."""
    if not profile.is_adaptive:
        return SECOND_STAGE_SHARE * profile.extra_rounds
    languages = {benchmark_id.language for benchmark_id in ids}
    return CONTENDER_ROUNDS + CONTENDER_ROUNDS_PER_LANGUAGE * len(languages)


def shuffled_by_scenario(ids: Mapping[int, BenchmarkId], rng: random.Random) -> list[int]:
    """Shuffle benchmarks, but keep those that are ranked together next to each other."""
    order = rng.sample(sorted(ids), len(ids))
    scenarios = list(dict.fromkeys(ids[index].scenario for index in order))
    return sorted(order, key=lambda index: scenarios.index(ids[index].scenario))


def group_size(sizes: Sequence[int], budget: int) -> int:
    """Return how many of the first processes form a group, given the memory of each.

    The groups of a round are about equal in size, so that the last is not much smaller.
    """
    fitting = sum(total <= budget for total in accumulate(sizes[:MAX_GROUP_PROCESSES]))
    groups = math.ceil(len(sizes) / max(1, fitting))
    return math.ceil(len(sizes) / groups)


def patience_seconds(processes: int) -> float:
    """Return how long a group may wait for a quiet core before it accepts noisy blocks."""
    return min(4 * processes, 10 + processes / 2)


def blocks_per_turn(gc: Gc, pass_ns: float) -> int:
    """Return the blocks in a turn. Without a lead-in, more blocks dilute its cold start."""
    return 4 if gc == "included" and pass_ns < BLOCK_NS else 1
