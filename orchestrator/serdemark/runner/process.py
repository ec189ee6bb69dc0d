"""One fresh process of a benchmark: a timed round, or a cold first call."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from serdemark.data.wire_formats import wire_format
from serdemark.records.base import Operation
from serdemark.records.events import Codec, ColdCall, Compression, KafkaBatches, Process, Series
from serdemark.records.manifest import Profile
from serdemark.runner import compression, output_checks, policy, verification
from serdemark.runner.benchmark import Benchmark, encode_stretches
from serdemark.runner.calibration import Clock, NoiseFloor, calibrate_when_idle
from serdemark.runner.client import WorkerClient
from serdemark.runner.protocol import Counted
from serdemark.runner.redaction import redacted_path
from serdemark.runner.sampler import Sampler
from serdemark.runner.single_calls import SingleCallTimer


class WarmProcess:
    """A process that has been verified and warmed up. Between its turns it is paused."""

    def __init__(self, benchmark: Benchmark, round_: int, clock: Clock, scope: ExitStack) -> None:
        """Start, verify and warm up on the calling thread's CPU. Closing `scope` kills it."""
        self._benchmark, self._round, self._clock = benchmark, round_, clock
        start, gc, payload = clock.seconds(), benchmark.id.gc, benchmark.payload
        self._client, self._hello = scope.enter_context(benchmark.start(gc))
        self._data = verification.round_trip(self._client, payload)
        self._outputs = verification.to_bytes(self._data)
        self._other_document = ""
        if round_ == 0:
            format_name = benchmark.library.format
            output_checks.verify_keys(format_name, payload, self._outputs)
            output_checks.verify_user_schema(payload, self._outputs)
            self._other_document = output_checks.json_mismatch(
                format_name,
                payload,
                self._outputs,
                partial(redacted_path, dataset=benchmark.dataset),
            )
        operations, value_count = benchmark.operations, len(payload.values)
        self.sampler = Sampler(
            self._client,
            self._hello,
            operations,
            value_count,
            gc,
            clock,
            has_compiler=benchmark.worker.warmup_calls > 0,
        )
        self.sampler.warm_up(benchmark.worker.min_warmup_seconds(gc), benchmark.worker.warmup_calls)
        self._single_calls = SingleCallTimer(self._client, value_count, clock)
        if benchmark.planned.has_tails and gc == "included":
            self._single_calls.warm_up(self.sampler.call_times())
        self._client.pause()
        self._switches = self._client.involuntary_switches()
        self._compression: dict[Codec, Compression] = {}
        self._batches: dict[int, dict[Codec, Compression]] = {}
        self._kafka: list[KafkaBatches] = []
        self.seconds = clock.seconds() - start

    def move_here(self) -> None:
        """Pin all its threads to the CPU of the calling thread."""
        self._client.move_here()

    def take_turn(
        self, operations: Sequence[Operation], profile: Profile, floor: NoiseFloor, wait: float
    ) -> None:
        with self._resumed():
            self.sampler.take_turn(operations, profile, floor, wait)

    def time_single_calls(self, profile: Profile, floor: NoiseFloor, deadline: float) -> None:
        if self._single_calls.is_possible:
            with self._resumed():
                self._single_calls.measure(profile, floor, deadline)

    def time_compression(self) -> None:
        benchmark, outputs = self._benchmark, self._outputs
        if benchmark.id.scale > 1:  # Repeated copies compress unrealistically well.
            return
        self._compression = compression.measure([[output] for output in outputs], self._clock)
        if self._round == 0 and benchmark.batch_sizes and benchmark.dataset.stretches:
            outputs = encode_stretches(benchmark)
        for size in benchmark.batch_sizes if self._round == 0 and outputs else ():
            batches = [outputs[batch] for batch in benchmark.dataset.batches(size)]
            self._batches[size] = compression.measure(batches, self._clock)
            for header_bytes in sorted(
                {0, wire_format(benchmark.library.format).registry_header_bytes}
            ):
                self._kafka.append(compression.measure_in_kafka(batches, header_bytes, self._clock))

    def finish(self, index: int, group: int, steal_seconds: float) -> Process:
        """Verify the last timed results, count allocations, and return all that was measured."""
        benchmark, client = self._benchmark, self._client
        switches, resident = client.involuntary_switches(), client.resident_bytes()
        has_sizes = benchmark.planned.has_tails and self._round == 0
        with self._resumed():
            verification.check_last(client, benchmark.payload, benchmark.operations)
            series = self._with_allocations(self.sampler.series(self._single_calls.results))
        return Process(
            benchmark=index,
            round=self._round,
            group=group,
            resident_bytes=resident,
            runtime_version=self._hello.runtime,
            clock_cost_ns=self._hello.clock_cost_ns,
            clock_resolution_ns=self._hello.clock_resolution_ns,
            seconds=round(self.seconds, 3),
            steal_seconds=round(steal_seconds, 2),
            involuntary_switches=max(0, switches - self._switches),
            size=sum(map(len, self._outputs)),
            characters=_characters(self._outputs) if benchmark.id.api == "text" else None,
            other_document=self._other_document,
            compression=self._compression,
            batches=self._batches,
            kafka=self._kafka,
            sizes=Counter(map(len, self._outputs)) if has_sizes else {},
            series=series,
        )

    @contextmanager
    def _resumed(self) -> Iterator[None]:
        start = self._clock.seconds()
        self._client.resume()
        yield
        self._client.pause()
        self.seconds += self._clock.seconds() - start

    def _with_allocations(self, timed: dict[Operation, Series]) -> dict[Operation, Series]:
        """Count allocations after the timing, in another process if counting slows it."""
        worker, payload = self._benchmark.worker, self._benchmark.payload

        def count(client: WorkerClient) -> Iterator[tuple[Operation, Series]]:
            verification.decode(client, payload, self._data)
            for name, series in timed.items():
                reply = client.ask(Counted, "count", operation=name, calls=series.counted_calls)
                counts = {"allocated_bytes": reply.bytes, "allocations": reply.allocations}
                yield name, series.model_copy(update=counts)

        if not worker.counts:
            return timed
        if "counting" not in worker.launch:
            return dict(count(self._client))
        with self._benchmark.start("counting") as (counting, _):
            verification.encode(counting, payload)
            return dict(count(counting))


def cold_calls(index: int, benchmark: Benchmark, floor: NoiseFloor, clock: Clock) -> list[ColdCall]:
    """Time the first encoding in one fresh process, and the first decoding in another."""

    def record(operation: Operation, ns: int, before: int, client: WorkerClient) -> ColdCall:
        calibration = (before, calibrate_when_idle(client, clock)[0])
        return ColdCall(benchmark=index, operation=operation, ns=ns, calibration=calibration)

    with benchmark.start("cold") as (client, _):
        before = floor.await_quiet(client, clock, policy.COLD_WAIT_SECONDS)
        encoded = verification.encode(client, benchmark.payload)
        cold_write = record("serialize", encoded.first_ns, before, client)
    with benchmark.start("cold") as (client, _):
        before = floor.await_quiet(client, clock, policy.COLD_WAIT_SECONDS)
        decoded = verification.decode(client, benchmark.payload, encoded.data)
        return [cold_write, record("deserialize", decoded.first_ns, before, client)]


def _characters(outputs: list[bytes]) -> int:
    """Count UTF-16 units, as the length of a string does in C#, Java and JavaScript."""
    return sum(len(data.decode(errors="replace").encode("utf-16-le")) // 2 for data in outputs)
