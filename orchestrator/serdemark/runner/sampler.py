"""Warm up and sample the operations of one loaded worker."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NoReturn

from serdemark import noise
from serdemark.records.base import Operation
from serdemark.records.events import Block, Series, SingleCalls, WarmupBlock
from serdemark.records.manifest import Profile
from serdemark.runner import policy, verification
from serdemark.runner.calibration import Clock, NoiseFloor, calibrate_when_idle
from serdemark.runner.client import WorkerClient
from serdemark.runner.policy import Shape
from serdemark.runner.protocol import Hello, Reply, Timed
from serdemark.spec import Gc

_WARMUP_SAMPLES = 5_000


@dataclass
class _OperationState:
    """The measurements and estimates of one operation so far."""

    operation: Operation
    call_ns: float = 0.0
    call_bytes: float = 0.0
    warmup: list[WarmupBlock] = field(default_factory=list)
    warmup_seconds: float = 0.0
    blocks: list[Block] = field(default_factory=list)
    settled: bool = False
    out_of_time: bool = False


def _seconds(blocks: Sequence[Block]) -> float:
    return sum(sum(block.ns) for block in blocks) / 1e9


class Sampler:
    """Warms up and samples one worker's operations.

    They alternate, block by block, so that all see the same JIT state and machine conditions.
    """

    def __init__(
        self,
        client: WorkerClient,
        hello: Hello,
        operations: Sequence[Operation],
        value_count: int,
        gc: Gc,
        clock: Clock,
        *,
        has_compiler: bool = True,
    ) -> None:
        self._client = client
        self._clock = clock
        self._tick_ns = max(hello.clock_cost_ns, hello.clock_resolution_ns, 1)
        self._states = [_OperationState(operation) for operation in operations]
        self._value_count = value_count
        self._gc = gc
        self._headroom = (gc == "excluded" and hello.headroom_bytes) or math.inf
        self._allocated = 0.0 if self._headroom == math.inf else math.inf
        self._jit_ns = 0
        self._has_compiler = has_compiler
        self._last_sampled: _OperationState | None = None
        self._calibration, _ = calibrate_when_idle(client, clock)

    def warm_up(self, min_seconds: float, min_calls: int) -> None:
        """Run each operation for the minimum, and then until it is steady or time is up.

        If the minimum calls do not fit in the time, steadiness alone decides when it is up.
        """
        max_seconds = max(policy.WARMUP_CAP_SECONDS, 4 * min_seconds)
        waiting = self._states
        while waiting:
            for state in waiting:
                start = self._clock.seconds()
                state.warmup.append(self._warmup_block(state))
                state.warmup_seconds += self._clock.seconds() - start
                is_long_enough = state.warmup_seconds >= max_seconds or policy.min_warmup_done(
                    state.warmup, min_seconds, min_calls
                )
                state.settled = is_long_enough and policy.is_steady(state.warmup)
            waiting = [state for state in waiting if not state.settled]
            waiting = [state for state in waiting if state.warmup_seconds < max_seconds]

    def unfinished(self, profile: Profile, floor: int, *, needs_quiet: bool) -> list[Operation]:
        """Return the operations that need more blocks. Without `needs_quiet`, noisy ones count."""
        return [
            state.operation
            for state in self._states
            if self._needs_more(state, noise.usable_blocks(state.blocks, self._gc, floor), profile)
            and (needs_quiet or len(state.blocks) < noise.MIN_BLOCKS)
        ]

    def take_turn(
        self, operations: Sequence[Operation], profile: Profile, floor: NoiseFloor, wait: float
    ) -> None:
        """Wait up to `wait` seconds for a quiet core, and then sample each of these operations."""
        max_samples = math.ceil(profile.samples_per_process / noise.MIN_BLOCKS)
        self._calibration = floor.await_quiet(self._client, self._clock, wait)
        for state in (state for state in self._states if state.operation in operations):
            for _ in range(policy.blocks_per_turn(self._gc, state.call_ns * self._value_count)):
                shape = self._shape(state, min(max_samples, policy.MAX_SAMPLES))
                state.blocks.append(self._block(state, shape)[0])
                self._last_sampled = state
                floor.add(state.blocks[-1].calibration)

    def usable_seconds(self, floor: int) -> float:
        usable = (noise.usable_blocks(state.blocks, self._gc, floor) for state in self._states)
        return sum(map(_seconds, usable))

    def loop(self) -> NoReturn:
        """Run blocks forever, and discard them."""
        while True:
            for state in self._states:
                self._block(state, self._shape(state, _WARMUP_SAMPLES))

    def call_times(self) -> dict[Operation, float]:
        """Return the approximate nanoseconds of one call of each operation."""
        return {state.operation: state.call_ns for state in self._states}

    def series(self, single_calls: Mapping[Operation, SingleCalls]) -> dict[Operation, Series]:
        """Return the blocks, with the number of calls that allocations should be counted over."""
        return {
            state.operation: Series(
                warmup=state.warmup,
                settled=state.settled,
                blocks=state.blocks,
                out_of_time=state.out_of_time,
                counted_calls=self._calls_to_count(state),
                single_calls=single_calls.get(state.operation),
            )
            for state in self._states
        }

    def _calls_to_count(self, state: _OperationState) -> int:
        """Return the calls that fit two blocks' time and half the headroom, up to 1,000."""
        calls = min(2 * policy.BLOCK_NS / max(state.call_ns, 1), self._max_calls(state) / 2, 1_000)
        return max(1, int(calls) // self._value_count) * self._value_count

    def _needs_more(self, state: _OperationState, usable: list[Block], profile: Profile) -> bool:
        if noise.has_enough_samples(usable, profile.samples_per_process):
            return self._gc == "included" and not policy.spans_collections(usable)
        is_over_time = _seconds(usable) >= profile.seconds_per_process
        state.out_of_time = is_over_time and noise.has_enough_samples(usable, 1)
        return not state.out_of_time

    def _max_calls(self, state: _OperationState) -> float:
        return 0.9 * self._headroom / max(state.call_bytes, 1)

    def _shape(self, state: _OperationState, max_samples: int) -> Shape:
        if not state.warmup:
            return Shape(self._value_count, 1)
        if self._gc == "included":
            return policy.shape_block_with_collections(state.call_ns, self._value_count)
        return policy.shape_block(
            state.call_ns, self._tick_ns, self._value_count, max_samples, self._max_calls(state)
        )

    def _warmup_block(self, state: _OperationState) -> WarmupBlock:
        sampling_shape = self._shape(state, _WARMUP_SAMPLES)
        shape = Shape(sampling_shape.batch, sampling_shape.samples + sampling_shape.lead_in)
        block, jit_ns = self._block(state, shape)
        return WarmupBlock(
            calls=shape.calls,
            total_ns=sum(block.ns),
            call_ns=round(state.call_ns, 1),
            jit_ns=jit_ns,
            calibration=block.calibration,
        )

    def _block(self, state: _OperationState, shape: Shape) -> tuple[Block, int]:
        """Time a block between two calibrations. Return it with the runtime's compilation time."""
        client, clock, count = self._client, self._clock, shape.lead_in + shape.samples
        if self._allocated + 1.1 * state.call_bytes * shape.calls > self._headroom:
            client.ask(Reply, "collect")
            self._allocated = 0
            self._calibration, _ = calibrate_when_idle(client, clock)
        faults_before, calibration_before = client.page_faults(), self._calibration
        cpu_ns, start = client.cpu_ns() + clock.thread_cpu_ns(), clock.now_ns()
        operation = state.operation
        timed = client.ask(Timed, "time", operation=operation, samples=count, batch=shape.batch)
        elapsed = clock.now_ns() - start
        cpu_ns = client.cpu_ns() + clock.thread_cpu_ns() - cpu_ns
        self._calibration, background_ns = calibrate_when_idle(client, clock)
        if violation := verification.validate_timings(timed, count, elapsed):
            raise client.fault(f"broke the protocol on time: {violation[1]}")
        faults_after = client.page_faults()
        block = Block(
            ns=timed.ns[shape.lead_in :],
            batch=shape.batch,
            calibration=(calibration_before, self._calibration),
            lead_in=shape.lead_in,
            collections=timed.collections,
            faults=None
            if faults_before is None or faults_after is None
            else faults_after - faults_before,
            background_ns=background_ns if timed.collections or not self._has_compiler else 0,
            others_ns=max(0, elapsed - cpu_ns),
        )
        state.call_ns = median(block.ns) / shape.batch
        self._track_allocations(state, shape, timed)
        compiled_ns, self._jit_ns = (timed.jit_ns or 0) - self._jit_ns, timed.jit_ns or 0
        self._discount_compilation(compiled_ns)
        return block, max(compiled_ns, 0 if timed.collections else background_ns)

    def _discount_compilation(self, compiled_ns: int) -> None:
        """Remove from the previous block's background work what has since proved to be the JIT."""
        if self._last_sampled and compiled_ns > 0:
            blocks = self._last_sampled.blocks
            collector_ns = max(0, blocks[-1].background_ns - compiled_ns)
            blocks[-1] = blocks[-1].model_copy(update={"background_ns": collector_ns})

    def _track_allocations(self, state: _OperationState, shape: Shape, timed: Timed) -> None:
        """Estimate a call's allocations, to collect only when the next block would not fit."""
        if self._headroom == math.inf:
            return
        if timed.allocated_bytes is not None:
            self._allocated += timed.allocated_bytes
            state.call_bytes = max(timed.allocated_bytes / shape.calls, 0.8 * state.call_bytes)
        else:
            self._allocated = math.inf
        if timed.collections:
            self._allocated = math.inf
            state.call_bytes = max(1.5 * state.call_bytes, self._headroom / shape.calls)
