"""What one fresh process does: a timed round, or a cold first call."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn

from serdemark.measure import compression, host, policy, proof
from serdemark.measure.channel import Channel
from serdemark.measure.party import Party
from serdemark.measure.plan import Job
from serdemark.measure.probe import Floor, probe_when_idle
from serdemark.measure.protocol import Counted, Hello
from serdemark.measure.sampler import Sampler
from serdemark.model import ColdCall, Operation, Process, Profile
from serdemark.workers.manifest import Purpose


@dataclass(frozen=True)
class Runnable:
    """A job that was built, and its place in the plan."""

    index: int
    job: Job
    party: Party

    def timed_round(self, number: int, profile: Profile, floor: Floor) -> Process:
        """Prove the round trip, warm up, sample, and prove the last timed results."""
        job, subject = self.job, self.job.planned.subject
        operations = job.planned.operations
        start, stolen = time.monotonic(), host.steal_seconds()
        with self._start(subject.gc) as (channel, hello):
            data = self._round_trip(channel)
            sampler = Sampler(channel, hello, operations, job.planned.values, subject.gc, floor)
            sampler.warm_up(job.worker.least_warmup(subject.gc), job.worker.warmup_calls)
            switches = host.involuntary_switches(channel.pid)
            sampler.sample(profile)
            switches = max(0, host.involuntary_switches(channel.pid) - switches)
            outputs = proof.to_bytes(data)
            # Copies of one list would compress as no real data does.
            compressed = compression.measure(outputs) if subject.scale == 1 else {}
            proof.check_last(channel, job.payload, operations)
            calls = {operation: sampler.calls_to_count(operation) for operation in operations}
            counts = self._count(channel, data, calls)
        series = {
            operation: timed.model_copy(
                update={
                    "counted_calls": calls[operation],
                    "allocated_bytes": counts[operation].bytes,
                    "allocations": counts[operation].allocations,
                }
            )
            for operation, timed in sampler.series().items()
        }
        return Process(
            subject=self.index,
            round=number,
            runtime_version=hello.runtime,
            clock_cost_ns=hello.clock_cost_ns,
            clock_resolution_ns=hello.clock_resolution_ns,
            seconds=round(time.monotonic() - start, 3),
            steal_seconds=round(host.steal_seconds() - stolen, 2),
            involuntary_switches=switches,
            size=sum(map(len, outputs)),
            characters=_characters(outputs) if subject.api == "text" else None,
            compression=compressed,
            series=series,
        )

    def cold_calls(self, operations: Sequence[Operation], floor: Floor) -> list[ColdCall]:
        """Time the first encoding in one fresh process, and the first decoding in another."""
        payload = self.job.payload
        with self._start("cold") as (channel, _):
            before = floor.await_quiet(channel, policy.COLD_WAIT_SECONDS)
            encoded = proof.encode(channel, payload)
            writing = self._cold("serialize", encoded.first_ns, before, channel)
        with self._start("cold") as (channel, _):
            before = floor.await_quiet(channel, policy.COLD_WAIT_SECONDS)
            decoded = proof.decode(channel, payload, encoded.data)
            reading = self._cold("deserialize", decoded.first_ns, before, channel)
        return [call for call in (writing, reading) if call.operation in operations]

    def hold(self, operation: Operation, announce: Callable[[int, list[str]], None]) -> NoReturn:
        """Warm one operation up, announce the process and its command, and call it for ever."""
        job, gc = self.job, self.job.planned.subject.gc
        with self._start(gc, "hold") as (channel, hello):
            self._round_trip(channel)
            sampler = Sampler(channel, hello, [operation], job.planned.values, gc, Floor())
            sampler.warm_up(job.worker.least_warmup(gc), job.worker.warmup_calls)
            announce(channel.pid, self.party.program.launch(job.library, gc, "hold")[0])
            sampler.loop()

    def _cold(self, operation: Operation, ns: int, before: int, channel: Channel) -> ColdCall:
        probes = (before, probe_when_idle(channel)[0])
        return ColdCall(subject=self.index, operation=operation, ns=ns, probes=probes)

    @contextmanager
    def _start(self, purpose: Purpose, *more: Purpose) -> Iterator[tuple[Channel, Hello]]:
        job, subject = self.job, self.job.planned.subject
        gc = "included" if purpose == "cold" else subject.gc
        with self.party.start(purpose, *more) as channel:
            yield channel, proof.load(channel, job.library.name, subject.api, gc, job.payload)

    def _round_trip(self, channel: Channel) -> str:
        data = proof.encode(channel, self.job.payload).data
        proof.decode(channel, self.job.payload, data)
        return data

    def _count(
        self, timed: Channel, data: str, calls: dict[Operation, int]
    ) -> dict[Operation, Counted]:
        """Count allocations after the timing; or, where counting costs, in another process."""

        def count(channel: Channel) -> dict[Operation, Counted]:
            proof.decode(channel, self.job.payload, data)
            return {
                operation: channel.ask(Counted, "count", operation=operation, calls=number)
                for operation, number in calls.items()
            }

        if not self.job.worker.counts:
            return dict.fromkeys(calls, Counted())
        if "counting" not in self.job.worker.launch:
            return count(timed)
        with self._start("counting") as (channel, _):
            proof.encode(channel, self.job.payload)
            return count(channel)


def _characters(outputs: list[bytes]) -> int:
    """Count UTF-16 units, as the length of a string does in C#, Java and JavaScript."""
    return sum(len(data.decode(errors="replace").encode("utf-16-le")) // 2 for data in outputs)
