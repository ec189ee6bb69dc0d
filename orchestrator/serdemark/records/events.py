"""The events of a run's append-only log, and the measurements that they contain."""

from typing import Annotated, Literal

from pydantic import Field

from serdemark.records.base import (
    Int,
    NonNegativeInt,
    Operation,
    PositiveInt,
    Record,
    saved_as,
)
from serdemark.records.manifest import Controls, Machine

Status = Literal["ok", "lossy", "unsupported", "unavailable", "failed", "skipped"]
Codec = Literal["zlib", "zstd", "lz4", "snappy"]
Calibration = tuple[Int, Int]
"""The nanoseconds that the calibration loop took before something, and after it."""


class Block(Record):
    """Samples of `batch` calls each, taken at once after `lead_in` more that warm the caches.

    `background_ns` is the CPU time that the worker went on to use after its reply, and
    `others_ns` the time during the block in which the core ran neither it nor the driver.
    """

    ns: list[NonNegativeInt] = Field(min_length=1)
    batch: PositiveInt
    calibration: Calibration = saved_as("probes")
    lead_in: Int = 0
    collections: Int | None = None
    faults: Int | None = None
    background_ns: Int = 0
    others_ns: Int = 0


class WarmupBlock(Record):
    """`jit_ns` is the time that the runtime compiled or worked in the background."""

    calls: Int
    total_ns: Int
    call_ns: float
    jit_ns: Int
    calibration: Calibration = saved_as("probes")


class SingleCalls(Record):
    """Calls that were each timed by themselves. `counts` is by the time, rounded within 1%."""

    counts: dict[NonNegativeInt, PositiveInt] = Field(min_length=1)
    collections: Int | None
    is_quiet: bool


class Series(Record):
    """One operation in one process. The allocations are for all `counted_calls`."""

    warmup: list[WarmupBlock]
    settled: bool
    blocks: list[Block] = Field(min_length=1)
    out_of_time: bool
    counted_calls: Int = 0
    allocated_bytes: Int | None = None
    allocations: Int | None = None
    single_calls: SingleCalls | None = None


class Compression(Record):
    """The size and each sample are for as many outputs as a block's `batch` says."""

    size: Int
    compress: list[Block] = Field(min_length=1)
    decompress: list[Block] = Field(min_length=1)


class Process(Record):
    """A fresh process whose round trips were all verified. Sizes are sums over the values.

    Processes with the same `group` were sampled in turns. In run format 1 each was alone. A
    benchmark's first process says under `other_document` how its JSON differs from the data, if so.
    For messages, it also counts them by their `sizes`, and has them compressed in `batches`.
    """

    event: Literal["process"] = "process"
    benchmark: Int = saved_as("subject")
    round: Int
    group: Int | None = None
    origin: str = ""
    resident_bytes: Int = 0
    runtime_version: str
    clock_cost_ns: float
    clock_resolution_ns: float
    seconds: float
    steal_seconds: float
    involuntary_switches: Int
    size: Int
    characters: Int | None
    other_document: str = ""
    compression: dict[Codec, Compression]
    batches: dict[PositiveInt, dict[Codec, Compression]] = {}
    sizes: dict[NonNegativeInt, PositiveInt] = {}
    series: dict[Operation, Series]


class ColdCall(Record):
    """The set-up and first call of a fresh process."""

    event: Literal["cold"] = "cold"
    benchmark: Int = saved_as("subject")
    operation: Operation
    origin: str = ""
    ns: Int
    calibration: Calibration = saved_as("probes")


class Change(Record):
    """One value that a round trip changed: where it is, and both sides as text."""

    path: str
    expected: str
    got: str


class Problem(Record):
    """Why a benchmark has no measurements. A lossy one has the first change in each field."""

    event: Literal["problem"] = "problem"
    benchmark: Int = saved_as("subject")
    status: Literal["lossy", "unsupported", "unavailable", "failed", "skipped"]
    reason: str
    changes: list[Change] = []


class OverBudget(Record):
    """What a run left out in order to end within `--budget`."""

    event: Literal["over-budget"] = "over-budget"
    left_out: list[str]


class Resume(Record):
    """The run was cut short before this event, and went on at this time."""

    event: Literal["resume"] = "resume"
    at: str


class Origin(Record):
    """Where the events that carry this `name` were measured, in a cluster's run or a merged one.

    The name tells nothing of the host. `run` counts the runs that were merged, from 0.
    """

    event: Literal["origin"] = "origin"
    name: str
    run: NonNegativeInt = 0
    started: str
    machine: Machine
    controls: Controls


class TaskEnd(Record):
    """All that one task of a cluster measured stands before this event.

    With `shared_host`, it was timed on a host that had a further Dask worker.
    """

    event: Literal["task-end"] = "task-end"
    task: str
    shared_host: bool = False


class End(Record):
    """The last event of a run that came to its end."""

    event: Literal["end"] = "end"
    seconds: float


Event = Annotated[
    Process | ColdCall | Problem | OverBudget | Resume | Origin | TaskEnd | End,
    Field(discriminator="event"),
]
