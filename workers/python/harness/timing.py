"""The clock and the timed loops. `map` runs each batch, so no harness bytecode is timed."""

import gc
from collections import deque
from collections.abc import Callable, Sequence
from itertools import pairwise
from time import perf_counter_ns
from typing import Any

from harness.adapter import Call


def measure_clock() -> dict[str, float]:
    readings = [perf_counter_ns() for _ in range(2000)]
    steps = sorted(later - earlier for earlier, later in pairwise(readings))
    return {
        "clock_cost_ns": steps[len(steps) // 2],
        "clock_resolution_ns": next((step for step in steps if step), 0),
    }


def collections() -> int:
    return sum(generation["collections"] for generation in gc.get_stats())


def time_block(
    call: Call, make_batch: Callable[[], Sequence[Any]], samples: int, *, frees: bool
) -> tuple[list[int], Any]:
    """Return each sample's time, and the last result. Freeing is timed only with `frees`."""
    times = []
    results: deque[Any] = deque(maxlen=1 if frees else None)
    for _ in range(samples):
        if not frees:
            results.clear()
        inputs = make_batch()  # The reference keeps them alive until the clock is read.
        calls = map(call, inputs)
        start = perf_counter_ns()
        results.extend(calls)
        times.append(perf_counter_ns() - start)
    return times, results[-1]


def time_singly(
    call: Call, make_batch: Callable[[], Sequence[Any]], samples: int
) -> tuple[list[int], Any]:
    """Return each call's time, including freeing the previous result, and the last result."""
    times, result = [], None
    for _ in range(samples):
        for value in make_batch():
            start = perf_counter_ns()
            result = call(value)
            times.append(perf_counter_ns() - start)
    return times, result
