"""Warm up and sample the operations of one loaded worker."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NoReturn

from serdemark import gate
from serdemark.measure import host, policy, proof
from serdemark.measure.channel import Channel
from serdemark.measure.policy import Shape
from serdemark.measure.probe import Floor, probe_when_idle
from serdemark.measure.protocol import Hello, Reply, Timed
from serdemark.model import Block, Gc, Operation, Profile, Series, WarmupBlock

_WARMUP_SAMPLES = 5_000


@dataclass
class _Track:
    """What is known so far of one operation."""

    operation: Operation
    call_ns: float = 0.0
    call_bytes: float = 0.0
    warmup: list[WarmupBlock] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    settled: bool = False
    out_of_time: bool = False


def _seconds(blocks: Sequence[Block]) -> float:
    return sum(sum(block.ns) for block in blocks) / 1e9


class Sampler:
    """The operations take turns, block by block, so that all meet the same JIT and machine."""

    def __init__(
        self,
        channel: Channel,
        hello: Hello,
        operations: Sequence[Operation],
        values: int,
        gc: Gc,
        floor: Floor,
    ) -> None:
        self._channel = channel
        self._clock_ns = max(hello.clock_cost_ns, hello.clock_resolution_ns, 1)
        self._tracks = [_Track(operation) for operation in operations]
        self._values = values
        self._gc = gc
        self._floor = floor
        self._headroom = (gc == "excluded" and hello.headroom_bytes) or math.inf
        self._allocated = 0.0 if self._headroom == math.inf else math.inf
        self._jit_ns = 0
        self._probe, _ = probe_when_idle(channel)

    def warm_up(self, least_seconds: float, least_calls: int) -> None:
        """Run each operation for at least this long, and then until it is steady or time is up."""
        spent = dict.fromkeys((track.operation for track in self._tracks), 0.0)
        cap = max(policy.WARMUP_CAP_SECONDS, 4 * least_seconds)
        patience = least_seconds + policy.WAIT_SECONDS / len(self._tracks)
        while waiting := [t for t in self._tracks if not t.settled and spent[t.operation] < cap]:
            for track in waiting:
                start = time.monotonic()
                track.warmup.append(self._warmup_block(track))
                spent[track.operation] += time.monotonic() - start
                floor = self._floor.ns if spent[track.operation] < patience else None
                track.settled = policy.has_had_least(
                    track.warmup, least_seconds, least_calls
                ) and policy.is_steady(track.warmup, floor)

    def sample(self, profile: Profile) -> None:
        """Take blocks until enough were quiet, or the budget for timing or waiting is spent."""
        per_block = math.ceil(profile.samples_per_process / gate.LEAST_BLOCKS)
        start = time.monotonic()
        waiting = self._tracks
        while waiting:
            for track in waiting:
                shape = self._shape(track, min(per_block, policy.MOST_SAMPLES))
                track.blocks.append(self._block(track, shape)[0])
            usable = [gate.usable(t.blocks, self._gc, self._floor.ns) for t in self._tracks]
            lost = time.monotonic() - start - sum(map(_seconds, usable))
            waiting = [
                track
                for track, blocks in zip(self._tracks, usable, strict=True)
                if self._wants_more(track, blocks, profile)
                and (lost < policy.WAIT_SECONDS or len(track.blocks) < gate.LEAST_BLOCKS)
            ]

    def loop(self) -> NoReturn:
        """Take blocks for ever, and keep none."""
        while True:
            for track in self._tracks:
                self._block(track, self._shape(track, _WARMUP_SAMPLES))

    def series(self) -> dict[Operation, Series]:
        return {
            track.operation: Series(
                warmup=track.warmup,
                settled=track.settled,
                blocks=track.blocks,
                out_of_time=track.out_of_time,
            )
            for track in self._tracks
        }

    def calls_to_count(self, operation: Operation) -> int:
        """Return as many calls as two blocks' time and half the headroom hold, up to 1,000."""
        track = next(track for track in self._tracks if track.operation == operation)
        fit = min(2 * policy.BLOCK_NS / max(track.call_ns, 1), self._most_calls(track) / 2, 1_000)
        return max(1, int(fit) // self._values) * self._values

    def _wants_more(self, track: _Track, usable: list[Block], profile: Profile) -> bool:
        if gate.suffice(usable, profile.samples_per_process):
            return self._gc == "included" and not policy.spans_collections(usable)
        is_spent = _seconds(usable) >= profile.seconds_per_process
        track.out_of_time = is_spent and gate.suffice(usable, 1)
        return not track.out_of_time

    def _most_calls(self, track: _Track) -> float:
        return 0.9 * self._headroom / max(track.call_bytes, 1)

    def _shape(self, track: _Track, most_samples: int) -> Shape:
        if not track.warmup:
            return Shape(self._values, 1)
        if self._gc == "included":
            return policy.shape_block_with_collections(track.call_ns, self._values)
        return policy.shape_block(
            track.call_ns, self._clock_ns, self._values, most_samples, self._most_calls(track)
        )

    def _warmup_block(self, track: _Track) -> WarmupBlock:
        full = self._shape(track, _WARMUP_SAMPLES)
        shape = Shape(full.batch, full.samples + full.lead_in)
        block, jit_ns = self._block(track, shape)
        return WarmupBlock(
            calls=shape.calls,
            total_ns=sum(block.ns),
            call_ns=round(track.call_ns, 1),
            jit_ns=jit_ns,
            probes=block.probes,
        )

    def _block(self, track: _Track, shape: Shape) -> tuple[Block, int]:
        """Time a block between two probes. Also returns what the runtime spent on compiling."""
        channel, count = self._channel, shape.lead_in + shape.samples
        if self._allocated + 1.1 * track.call_bytes * shape.calls > self._headroom:
            channel.ask(Reply, "collect")
            self._allocated = 0
            self._probe, _ = probe_when_idle(channel)
        faults, before = host.page_faults(channel.pid), self._probe
        used, start = channel.cpu_ns() + time.process_time_ns(), time.perf_counter_ns()
        timed = channel.ask(
            Timed, "time", operation=track.operation, samples=count, batch=shape.batch
        )
        elapsed = time.perf_counter_ns() - start
        used = channel.cpu_ns() + time.process_time_ns() - used
        self._probe, background_ns = probe_when_idle(channel)
        if false := proof.false_times(timed, count, elapsed):
            raise channel.fault(f"broke the protocol on time: {false[1]}")
        faults_after = host.page_faults(channel.pid)
        block = Block(
            ns=timed.ns[shape.lead_in :],
            batch=shape.batch,
            probes=(before, self._probe),
            lead_in=shape.lead_in,
            collections=timed.collections,
            faults=None if faults is None or faults_after is None else faults_after - faults,
            background_ns=background_ns,
            others_ns=max(0, elapsed - used),
        )
        self._floor.add(block.probes)
        track.call_ns = median(block.ns) / shape.batch
        self._account(track, shape, timed)
        compiled_ns, self._jit_ns = (timed.jit_ns or 0) - self._jit_ns, timed.jit_ns or 0
        return block, max(compiled_ns, 0 if timed.collections else background_ns)

    def _account(self, track: _Track, shape: Shape, timed: Timed) -> None:
        """Learn what a call allocates, to collect only when the next block would not fit."""
        if self._headroom == math.inf:
            return
        if timed.allocated_bytes is not None:
            self._allocated += timed.allocated_bytes
            track.call_bytes = max(timed.allocated_bytes / shape.calls, 0.8 * track.call_bytes)
        else:
            self._allocated = math.inf
        if timed.collections:
            self._allocated = math.inf
            track.call_bytes = max(1.5 * track.call_bytes, self._headroom / shape.calls)
