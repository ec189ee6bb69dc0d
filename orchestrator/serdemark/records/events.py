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
UNDER_LOAD = "under load"
"""The start of the reason of a problem that appeared only under load."""
Sharing = Literal["shared", "instance", "process"]
"""How a library uses several CPUs: one instance, one for each thread, or one for each process."""
Calibration = tuple[Int, Int]
"""The nanoseconds that the calibration loop took before something, and after it."""


class Block(Record):
    """Consecutive samples of `batch` calls each, after `lead_in` samples that warm the caches.

    `background_ns` is the CPU time that the worker's collector used after its reply. `others_ns` is
    the time during the block in which the core ran neither the worker nor the driver.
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
    """A block of warm-up. `jit_ns` is the runtime's compilation or background time."""

    calls: Int
    total_ns: Int
    call_ns: float
    jit_ns: Int
    calibration: Calibration = saved_as("probes")


class SingleCalls(Record):
    """Individually timed calls. `counts` is a histogram of their times, rounded within 1%."""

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
    """One codec's result. The size and each sample cover a block's `batch` of outputs."""

    size: Int
    compress: list[Block] = Field(min_length=1)
    decompress: list[Block] = Field(min_length=1)


class KafkaBatches(Record):
    """`messages` outputs as Kafka's record batches. `size` is their total without compression."""

    messages_per_batch: PositiveInt
    has_registry_header: bool
    messages: PositiveInt
    size: Int
    compression: dict[Codec, Compression]


class Process(Record):
    """A fresh process whose round trips were all verified. Sizes are sums over the values.

    Processes with the same `group` were sampled in turns; in run format 1, each ran alone. A
    benchmark's first process describes in `other_document` any difference between its JSON and the
    data. For messages, it also has a histogram of `sizes`, and the compression of `batches`, both
    bare and as `kafka` frames them. The time of one that `is_screening` counts only if it is the
    benchmark's last.
    """

    event: Literal["process"] = "process"
    benchmark: Int = saved_as("subject")
    round: Int
    group: Int | None = None
    is_screening: bool = False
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
    kafka: list[KafkaBatches] = []
    sizes: dict[NonNegativeInt, PositiveInt] = {}
    series: dict[Operation, Series]

    @property
    def blocks(self) -> list[Block]:
        return [block for series in self.series.values() for block in series.blocks]

    @property
    def clock_tick_ns(self) -> float:
        return max(self.clock_cost_ns, self.clock_resolution_ns)


class ColdCall(Record):
    """The setup and first call of a fresh process."""

    event: Literal["cold"] = "cold"
    benchmark: Int = saved_as("subject")
    operation: Operation
    origin: str = ""
    ns: Int
    calibration: Calibration = saved_as("probes")


class LoadSeries(Record):
    """One operation under load. `cpu_ns` is the CPU time of every thread, for all the `calls`."""

    calls: PositiveInt
    calls_per_second: float = Field(gt=0, allow_inf_nan=False)
    cpu_ns: PositiveInt
    is_quiet: bool


class LoadProcess(Record):
    """One round of a benchmark on `threads` CPUs at once. With an `error`, it has no series."""

    event: Literal["load"] = "load"
    benchmark: Int = saved_as("subject")
    round: Int
    threads: PositiveInt
    sharing: Sharing
    origin: str = ""
    has_siblings: bool = False
    series: dict[Operation, LoadSeries] = {}
    peak_resident_bytes: NonNegativeInt = 0
    error: str = ""


class Change(Record):
    """One value that a round trip changed: its path, and both versions as text."""

    path: str
    expected: str
    got: str


class Problem(Record):
    """Why a benchmark has no measurements. A lossy one has the first change in each field.

    `is_fetch_failure` marks a benchmark that is unavailable because a download failed.
    """

    event: Literal["problem"] = "problem"
    benchmark: Int = saved_as("subject")
    status: Literal["lossy", "unsupported", "unavailable", "failed", "skipped"]
    reason: str
    changes: list[Change] = []
    is_fetch_failure: bool = False


class OverBudget(Record):
    """The work that a run omitted in order to finish within `--budget`."""

    event: Literal["over-budget"] = "over-budget"
    left_out: list[str]


class Resume(Record):
    """The run was interrupted before this event, and resumed at this time."""

    event: Literal["resume"] = "resume"
    time: str = saved_as("at")


class Origin(Record):
    """Where the events with this `name` were measured, in a cluster's run or a merged one.

    The name does not identify the host. `run` numbers the merged runs from 0.
    """

    event: Literal["origin"] = "origin"
    name: str
    run: NonNegativeInt = 0
    started: str
    machine: Machine
    controls: Controls


class TaskEnd(Record):
    """Marks the end of the events of one cluster task.

    `shared_host` is set if the task was timed on a host that had another Dask worker.
    """

    event: Literal["task-end"] = "task-end"
    task: str
    shared_host: bool = False


class End(Record):
    """The last event of a finished run."""

    event: Literal["end"] = "end"
    seconds: float


Event = Annotated[
    Process | ColdCall | LoadProcess | Problem | OverBudget | Resume | Origin | TaskEnd | End,
    Field(discriminator="event"),
]
