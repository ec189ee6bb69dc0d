"""What a choice costs at the user's message rate."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from serdemark.advice.choice import Choice, Load
from serdemark.advice.options import SECONDS_PER_DAY, AdviceOptions
from serdemark.advice.recommendation import compare
from serdemark.data.wire_formats import wire_format
from serdemark.errors import UserError
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.results.result import Result
from serdemark.results.statistics import Outcome, Quantity, total


class Transport(NamedTuple):
    """How messages are compressed. `is_framed` is set if the batches have Kafka's framing."""

    codec: str
    batch: int
    is_framed: bool


class Cost(NamedTuple):
    """CPU time and bytes, scaled to a rate. docs/runs.md describes each key."""

    writer_cores: float
    reader_cores: float
    bytes_per_second: float
    bytes_per_day: float
    compressed_bytes_per_day: float | None
    compress_cores: float
    decompress_cores: float
    cores: float
    sent_bytes_per_day: float
    stored_bytes: float
    monthly_cost: float | None
    cost_threads: int | None
    peak_resident_bytes: int | None


class Saving(NamedTuple):
    """What one choice saves over another. It has no `cores` if the run is too noisy to tell."""

    outcome: Outcome
    cores: float | None
    sent_bytes_per_day: float
    stored_bytes: float
    monthly_cost: float | None


class Message(NamedTuple):
    """One message in transit. `bare_bytes` is its compressed size without any framing."""

    sent_bytes: float
    bare_bytes: float = 0
    compress_ns: float = 0
    decompress_ns: float = 0


def transport_of(row: Result, options: AdviceOptions) -> Transport:
    """Return the compression that the options ask for, as far as the run measured it."""
    batches = sorted({1, *(entry.messages_per_batch for entry in row.compressed)})
    batch = options.batch or batches[-1]
    if batch not in batches:
        raise UserError(
            f"--batch {batch} was not measured. Give one of {', '.join(map(str, batches))}."
        )
    codecs = {entry.codec for entry in row.compressed}
    if codecs and options.codec not in {"none", *codecs}:
        raise UserError(
            f"--codec {options.codec} was not measured. Give one of none, "
            f"{', '.join(sorted(codecs))}."
        )
    is_framed = any(entry.messages_per_batch == batch for entry in row.in_kafka)
    return Transport(options.codec if codecs else "none", batch, is_framed)


def message_in_transit(row: Result, options: AdviceOptions, header_bytes: int = 0) -> Message:
    """Return a writer's message, with a registry's header if `header_bytes` is above zero."""
    codec, batch, _ = transport_of(row, options)
    uncompressed = Message((row.size_bytes or 0) / (row.items or 1) + header_bytes)
    if wire_format(row.library.format).has_own_compression:
        return uncompressed
    bare = next((entry for entry in row.compressed if entry[:2] == (codec, batch)), None)
    bare_bytes = bare.bytes_per_message if bare else 0
    for framed in row.in_kafka:
        if framed[:3] == (codec, batch, bool(header_bytes)):
            return Message(framed.bytes_per_message, bare_bytes, *framed[4:])
    if bare is None:
        return uncompressed
    # In a batch, the repeated header compresses to almost nothing.
    sent_bytes = bare_bytes + header_bytes * (batch == 1)
    return Message(sent_bytes, bare_bytes, bare.compress_ns, bare.decompress_ns)


@dataclass(frozen=True)
class Estimate:
    """The cost of one choice, at `rate` messages a second.

    With `use_load`, its cores are from the CPU times under load, if the choice has them.
    """

    choice: Choice
    options: AdviceOptions
    rate: float
    use_load: bool = True

    @property
    def loads(self) -> list[Load]:
        return self.choice.loads if self.use_load else []

    def on_basis_of(self, *others: "Estimate") -> "Estimate":
        """Return an estimate comparable with the others: under load only if they all are."""
        return replace(self, use_load=self.use_load and all(other.loads for other in others))

    @property
    def transport(self) -> Transport:
        return transport_of(self.choice.writers[0].benchmark.first, self.options)

    @property
    def cost(self) -> Cost:
        choice, options, per_day = self.choice, self.options, self.rate * SECONDS_PER_DAY
        times = [self._message_time(operation).value for operation in ROUND_TRIP_OPERATIONS]
        write, read, compress, decompress = (
            self.rate * ns / 1e9 for ns in (*times, *self._codec_ns)
        )
        size, cores = choice.size_bytes / choice.items, write + read + compress + decompress
        sent = per_day * self._mean(lambda message: message.sent_bytes)
        stored = sent * options.replicas * options.retention
        price = cores * (options.core_price or 0) + stored / 1e9 * (options.gb_price or 0)
        return Cost(
            writer_cores=write,
            reader_cores=read,
            bytes_per_second=self.rate * size,
            bytes_per_day=per_day * size,
            compressed_bytes_per_day=per_day * self._mean(lambda message: message.bare_bytes)
            or None,
            compress_cores=compress,
            decompress_cores=decompress,
            cores=cores,
            sent_bytes_per_day=sent,
            stored_bytes=stored,
            monthly_cost=price if options.has_prices else None,
            cost_threads=max((load.result.threads for load in self.loads), default=None),
            peak_resident_bytes=max(
                (load.result.peak_resident_bytes or 0 for load in self.loads), default=None
            ),
        )

    def saving_over(self, other: "Estimate") -> Saving:
        option, other = self.on_basis_of(other), other.on_basis_of(self)
        outcome = compare(option.choice, other.choice, (option._time, other._time))
        cost, other_cost = option.cost, other.cost
        cores = (
            None
            if outcome == "too noisy"
            else 0
            if outcome == "tie"
            else other_cost.cores - cost.cores
        )
        stored = other_cost.stored_bytes - cost.stored_bytes
        money = (cores or 0) * (self.options.core_price or 0) + stored / 1e9 * (
            self.options.gb_price or 0
        )
        sent = other_cost.sent_bytes_per_day - cost.sent_bytes_per_day
        return Saving(outcome, cores, sent, stored, money if self.options.has_prices else None)

    @property
    def _codec_ns(self) -> tuple[float, float]:
        """The time to compress a message once, and to decompress it in every reader."""
        reads = sum(pick.role.read_share for pick in self.choice.readers)
        return self._mean(lambda message: message.compress_ns), reads * self._mean(
            lambda message: message.decompress_ns
        )

    @property
    def _time(self) -> Quantity:
        return self._message_time(*ROUND_TRIP_OPERATIONS).scaled(1, plus=sum(self._codec_ns))

    def _message_time(self, *operations: Operation) -> Quantity:
        if not self.loads:
            return self.choice.time_of(*operations).scaled(1 / self.choice.items)
        loads = (load for load in self.loads if load.operation in operations)
        return total([load.result.cpu.scaled(load.share) for load in loads if load.result.cpu])

    def _mean(self, measure: Callable[[Message], float]) -> float:
        writers = self.choice.writers
        return sum(
            pick.role.write_share
            * measure(
                message_in_transit(pick.benchmark.first, self.options, self.choice.header_bytes)
            )
            for pick in writers
        )
