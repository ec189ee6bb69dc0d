"""The records that a saved run is made of. docs/runs.md describes the folder that holds them.

Saved keys never change their spelling, so a few fields are saved under another name.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from serdemark.spec import Api, BenchmarkId, Mode, RunSpec

FORMAT_VERSION = 2
COLOUR = r"^#[0-9A-Fa-f]{6}$"

Int = Annotated[int, Field(gt=-(2**64), lt=2**64)]
"""A larger number comes only from damage, and would overflow the statistics."""
NonNegativeInt = Annotated[Int, Field(ge=0)]
PositiveInt = Annotated[Int, Field(ge=1)]

Operation = Literal["serialize", "deserialize", "open", "from_plain", "to_plain"]
BOTH_WAYS: tuple[Operation, Operation] = ("serialize", "deserialize")
Status = Literal["ok", "lossy", "unsupported", "unavailable", "failed", "skipped"]
Codec = Literal["zlib", "zstd", "lz4", "snappy"]
Departure = Literal[
    "untyped tree",
    "lazy",
    "generated classes",
    "borrowed",
    "reused buffer",
    "unchecked",
    "integer times",
    "bytes as numbers",
    "shared state",
]
"""A way in which a library's work differs from the standard job of docs/method.md."""
NOT_DECLARED = "not declared"
OTHER_DOCUMENT, UNIONS_AS_FIELDS = "other document", "unions as fields"
"""The labels that the driver gives to a row by itself."""
REGISTRY_HEADER_BYTES = {"avro": 5, "protobuf": 6}
"""What Confluent's schema registry puts before a message: a zero, an id, and a message's index."""
Ability = Literal[
    "added-old-data",
    "added-new-data",
    "removed-old-data",
    "removed-new-data",
    "null-values",
    "null-root",
    "big-integers",
    "nan-infinity",
    "astral-text",
    "milliseconds",
    "microseconds",
    "large-object",
    "truncation",
    "shared-references",
    "cycles",
    "no-default-constructor",
    "untyped-reader",
]
Answer = Literal["yes", "no", "silent", "not tried"]
"""`silent` is a no that came with no error: the library returned something else."""
Outcome = Literal["same", "changed", "refused", "not tried"]
Direction = Literal["old code reads new data", "new code reads old data"]
RolloutVerdict = Literal["safe", "error", "silently wrong", "not tried"]
Calibration = tuple[Int, Int]
"""The nanoseconds that the calibration loop took before something, and after it."""


def _saved_as(key: str) -> Any:
    return Field(validation_alias=key, serialization_alias=key)


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        validate_by_name=True,
        serialize_by_alias=True,
        allow_inf_nan=False,
    )


class PlannedBenchmark(Record):
    """A benchmark as a run keeps it: its id, its operations, and how many values it takes."""

    subject: BenchmarkId
    operations: list[Operation] = Field(min_length=1)
    values: PositiveInt
    messages: bool = False
    has_unions_as_fields: bool = False

    @property
    def id(self) -> BenchmarkId:
        return self.subject

    @property
    def is_a_pass(self) -> bool:
        """In mode `each`, one operation is a pass over all the items, unless they are messages."""
        return self.id.mode == "each" and not self.messages

    @property
    def has_tails(self) -> bool:
        """Whether it takes several messages in turn, of which some may be slower or larger."""
        return self.messages and self.values > 1

    @property
    def calls_per_operation(self) -> int:
        return self.values if self.is_a_pass else 1


class Machine(Record):
    cpu_model: str
    architecture: str
    logical_cpus: Int
    memory_bytes: Int
    system: str
    kernel: str
    governor: str | None


class Controls(Record):
    """The controls that took effect."""

    cpu: Int
    nice: Int
    priority_raised: bool


class Profile(Record):
    name: str
    rounds: Int
    extra_rounds: Int
    samples_per_process: Int
    seconds_per_process: float
    cold_rounds: Int


class WorkerInfo(Record):
    """`runtimes` maps each runtime's name to its title, the default first."""

    title: str
    colour: str = Field(pattern=COLOUR)
    runtimes: dict[str, str] = Field(min_length=1)
    toolchain: dict[str, str]
    flags: list[str]
    settings: dict[str, list[str]]
    warmup_seconds: float
    warmup_calls: Int

    def with_toolchain_of(self, other: "WorkerInfo") -> "WorkerInfo":
        """Add the packages that only the other installed."""
        return self.model_copy(update={"toolchain": other.toolchain | self.toolchain})


class LibraryInfo(Record):
    """`differs` is empty for the standard job, and None where the manifest did not declare it."""

    title: str
    version: str | None
    format: str
    timestamps: str
    needs_schema: bool
    partner: str | None
    guide: str
    note: str
    adapter: str
    differs: list[str] | None = None
    unmaintained: str = ""
    format_family: str | None = None

    @property
    def does_standard_job(self) -> bool:
        return self.differs == []


class DatasetInfo(Record):
    description: str
    digest: str


class StudyScenario(Record):
    """What a study measured on one dataset."""

    dataset: str
    libraries: list[str]
    apis: list[Api] = ["bytes"]
    modes: list[Mode] = ["whole"]
    runtimes: list[str] = []


StudyMetric = Literal[
    "serialize",
    "deserialize",
    "open",
    "round_trip",
    "cold_serialize",
    "serialize_spread",
    "deserialize_spread",
    "size",
    "characters",
    "zlib",
    "serialize_bytes",
    "deserialize_bytes",
    "serialize_allocations",
    "deserialize_allocations",
]


class Published(Record):
    """A study's own measurements of one metric, by the selector of today's benchmark."""

    metric: StudyMetric
    unit: str
    figures: dict[str, float]


class Claim(Record):
    """For every metric, each of `these` divided by each of `those` lies within the bounds.

    With no `those`, the bounds are on the measurement itself. docs/studies.md has the details.
    """

    text: str
    metrics: list[StudyMetric]
    these: list[str]
    those: list[str] = []
    above: float = 0
    below: float | None = None


class AbilityClaim(Record):
    """Each library of `can` has an ability, and each of `cannot` lacks it."""

    text: str
    ability: Ability
    can: list[str] = []
    cannot: list[str] = []


class Study(Record):
    title: str
    credit: str
    note: str = ""
    scenarios: list[StudyScenario] = Field(min_length=1)
    published: list[Published] = []
    claims: list[Claim]
    abilities: list[AbilityClaim] = []

    @property
    def ability_libraries(self) -> list[str]:
        return [name for claim in self.abilities for name in (*claim.can, *claim.cannot)]


class Manifest(Record):
    """`run.json`. An event names a benchmark by its index in `plan`, as does `builds`."""

    format_version: Literal[1, 2] = 2
    serdemark: str
    started: str
    seed: Int
    profile: Profile
    system_toolchains: bool
    machine: Machine
    controls: Controls
    workers: dict[str, WorkerInfo]
    libraries: dict[str, LibraryInfo]
    datasets: dict[str, DatasetInfo]
    plan: list[PlannedBenchmark]
    builds: list[str] = []
    studies: dict[str, Study] = {}
    spec: RunSpec | None = None


class Unfinished(Record):
    """`unfinished.json`: a run's spec with its paths, and the folder that those start from."""

    folder: str
    spec: RunSpec
    is_on_cluster: bool = False


class Block(Record):
    """Samples of `batch` calls each, taken at once after `lead_in` more that warm the caches.

    `background_ns` is the CPU time that the worker went on to use after its reply, and
    `others_ns` the time during the block in which the core ran neither it nor the driver.
    """

    ns: list[NonNegativeInt] = Field(min_length=1)
    batch: PositiveInt
    calibration: Calibration = _saved_as("probes")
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
    calibration: Calibration = _saved_as("probes")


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
    benchmark: Int = _saved_as("subject")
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
    benchmark: Int = _saved_as("subject")
    operation: Operation
    origin: str = ""
    ns: Int
    calibration: Calibration = _saved_as("probes")


class Change(Record):
    """One value that a round trip changed: where it is, and both sides as text."""

    path: str
    expected: str
    got: str


class Problem(Record):
    """Why a benchmark has no measurements. A lossy one has the first change in each field."""

    event: Literal["problem"] = "problem"
    benchmark: Int = _saved_as("subject")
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


class Cell(Record):
    """What one library made of another's bytes. Each is named by its index in the matrix."""

    writer: Int
    reader: Int
    outcome: Outcome
    detail: str = ""


class Matrix(Record):
    """The libraries of one format on one payload. `absent` says why some wrote or read nothing."""

    format: str
    benchmarks: list[BenchmarkId] = _saved_as("parties")
    cells: list[Cell]
    absent: dict[Int, str] = {}


class Interop(Record):
    """`interop.json.xz`."""

    matrices: list[Matrix]


class AbilityAnswer(Record):
    library: str
    ability: Ability
    answer: Answer
    detail: str = ""


class Abilities(Record):
    """`abilities.json.xz`."""

    answers: list[AbilityAnswer] = _saved_as("trials")


class Rollout(Record):
    """What a reader of one version of a schema made of a writer's data in the other version.

    `field` is where it went wrong. `size_bytes` is the mean size of that data's messages.
    """

    direction: Direction
    format: str
    writer: str
    reader: str
    verdict: RolloutVerdict
    field: str = ""
    detail: str = ""
    needs_writer_schema: bool = False
    size_bytes: float | None = None
