"""The method's decisions, as pure functions: block sizes, the end of warm-up, the profiles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, median, stdev

from serdemark import gate
from serdemark.model import Block, Profile, WarmupBlock

BLOCK_NS = 10_000_000
MOST_SAMPLES = 50
CLOCK_FACTOR = 100
LEAD_IN_NS = 500_000
WARMUP_CAP_SECONDS = 8.0
WAIT_SECONDS = 4.0
COLD_WAIT_SECONDS = 0.5
LEAST_COLLECTIONS = 8
COLLECTION_SPAN_NS = 1_000_000_000
WIDE_SPREAD = 0.04

_STILL_FALLING = 0.97
_JIT_AT_REST = 0.04
_LEAST_WINDOW = 3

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
        ("default", 5, 2, 50, 1.0, 3),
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
    call_ns: float, clock_ns: float, values: int, most_samples: int, most_calls: float
) -> Shape:
    """Fit a block to about 10 ms. A sample is one pass over the values, if the clock allows."""
    pass_ns = max(call_ns, 1) * values
    passes = 1
    if pass_ns < CLOCK_FACTOR * clock_ns:
        roomy = min(BLOCK_NS / MOST_SAMPLES / pass_ns, most_calls / values / (MOST_SAMPLES + 1))
        passes = math.ceil(max(CLOCK_FACTOR * clock_ns / pass_ns, roomy))
    batch, sample_ns = passes * values, passes * pass_ns
    room = max(1, int(min(most_calls / batch, 1e9)))
    samples = max(1, min(most_samples, round(BLOCK_NS / sample_ns), room))
    lead_in = math.ceil(LEAD_IN_NS / sample_ns) if sample_ns < 4 * LEAD_IN_NS else 0
    lead_in = min(lead_in, room // 2)
    return Shape(batch, min(samples, room - lead_in), lead_in)


def shape_block_with_collections(call_ns: float, values: int) -> Shape:
    """Fill the block, and count all of it: a collection must not fall into a lead-in."""
    pass_ns = max(call_ns, 1) * values
    passes = math.ceil(BLOCK_NS / MOST_SAMPLES / pass_ns)
    return Shape(passes * values, max(1, round(BLOCK_NS / (passes * pass_ns))))


def spans_collections(blocks: Sequence[Block]) -> bool:
    """Tell whether blocks hold several collections, or are so long that one would not matter."""
    counts = [block.collections for block in blocks if block.collections is not None]
    total_ns = sum(sum(block.ns) for block in blocks)
    return not counts or sum(counts) >= LEAST_COLLECTIONS or total_ns >= COLLECTION_SPAN_NS


def has_had_least(history: Sequence[WarmupBlock], seconds: float, calls: int) -> bool:
    """Tell whether an operation has had the warm-up that its manifest asks for."""
    return (
        sum(block.total_ns for block in history) >= seconds * 1e9
        and sum(block.calls for block in history) >= calls
    )


def is_steady(history: Sequence[WarmupBlock], floor: int | None) -> bool:
    """Tell whether the timings have stopped falling and the JIT rests.

    It compares the last quarter of the blocks with the quarter before: of the quiet blocks, since
    a core that speeds up looks just like a JIT finishing, or with no floor of all of them.
    """
    judged = [b for b in history if floor is None or gate.is_quiet(b.probes, floor)]
    width = max(_LEAST_WINDOW, len(judged) // 4)
    if len(judged) < 2 * width:
        return False
    earlier, later = judged[-2 * width : -width], judged[-width:]
    if median(b.call_ns for b in later) < _STILL_FALLING * median(b.call_ns for b in earlier):
        return False
    recent = history[-max(_LEAST_WINDOW, len(history) // 4) :]
    return sum(b.jit_ns for b in recent) <= _JIT_AT_REST * sum(b.total_ns for b in recent)


def is_wide(processes: Sequence[float]) -> bool:
    """Tell whether a case's processes disagree enough to be worth the second stage."""
    return len(processes) > 1 and stdev(processes) > WIDE_SPREAD * mean(processes)
