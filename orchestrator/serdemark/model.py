"""The records that a run is made of. docs/runs.md describes the folder that holds them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 1

Api = Literal["bytes", "text", "stream"]
Mode = Literal["whole", "each"]
Gc = Literal["excluded", "included"]
Operation = Literal["serialize", "deserialize", "open", "from_plain", "to_plain"]
BOTH_WAYS: tuple[Operation, Operation] = ("serialize", "deserialize")
Status = Literal["ok", "lossy", "unsupported", "unavailable", "failed"]
Codec = Literal["zlib", "zstd"]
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
Outcome = Literal["same", "changed", "refused"]
Probes = tuple[int, int]
"""The nanoseconds that the probe took before something, and after it."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Subject(Record):
    """What one process measures. With an operation and the library's version, it is a case."""

    dataset: str
    scale: int
    library: str
    runtime: str
    api: Api
    mode: Mode
    gc: Gc

    @property
    def language(self) -> str:
        return self.library.partition("/")[0]


class Planned(Record):
    """A subject, its operations, and how many values its calls take in turn."""

    subject: Subject
    operations: list[Operation]
    values: int
    messages: bool = False

    @property
    def is_a_pass(self) -> bool:
        """In mode `each`, one operation is a pass over all the items, unless they are messages."""
        return self.subject.mode == "each" and not self.messages

    @property
    def calls_per_operation(self) -> int:
        return self.values if self.is_a_pass else 1


class Machine(Record):
    cpu_model: str
    architecture: str
    logical_cpus: int
    memory_bytes: int
    system: str
    kernel: str
    governor: str | None


class Controls(Record):
    """The controls that took effect."""

    cpu: int
    nice: int
    priority_raised: bool


class Profile(Record):
    name: str
    rounds: int
    extra_rounds: int
    samples_per_process: int
    seconds_per_process: float
    cold_rounds: int


class WorkerInfo(Record):
    """`runtimes` maps each runtime's name to its title, the default first."""

    title: str
    colour: str
    runtimes: dict[str, str]
    toolchain: dict[str, str]
    flags: list[str]
    settings: dict[str, list[str]]
    warmup_seconds: float
    warmup_calls: int


class LibraryInfo(Record):
    title: str
    version: str | None
    format: str
    timestamps: str
    needs_schema: bool
    partner: str | None
    guide: str
    note: str
    adapter: str


class DatasetInfo(Record):
    description: str
    digest: str


class Scenario(Record):
    """What a study measured on one dataset."""

    dataset: str
    libraries: list[str]
    apis: list[Api] = ["bytes"]
    modes: list[Mode] = ["whole"]
    runtimes: list[str] = []


Metric = Literal[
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
    """A study's own figures for one metric, by the selector of today's case."""

    metric: Metric
    unit: str
    figures: dict[str, float]


class Claim(Record):
    """For every metric, each of `these` divided by each of `those` lies within the bounds.

    With no `those`, the bounds are on the figure itself. docs/studies.md has the details.
    """

    text: str
    metrics: list[Metric]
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
    scenarios: list[Scenario] = Field(min_length=1)
    published: list[Published] = []
    claims: list[Claim]
    abilities: list[AbilityClaim] = []

    @property
    def examined(self) -> list[str]:
        return [name for claim in self.abilities for name in (*claim.can, *claim.cannot)]


class Manifest(Record):
    """`run.json`. Events name a subject by its place in `plan`, and `builds` has its digest."""

    format_version: Literal[1] = 1
    serdemark: str
    started: str
    seed: int
    profile: Profile
    system_toolchains: bool
    machine: Machine
    controls: Controls
    workers: dict[str, WorkerInfo]
    libraries: dict[str, LibraryInfo]
    datasets: dict[str, DatasetInfo]
    plan: list[Planned]
    builds: list[str] = []
    studies: dict[str, Study] = {}


class Invocation(Record):
    """`unfinished.json`: the arguments of `serdemark run`, and where they were given."""

    folder: str
    arguments: list[str]


class Block(Record):
    """Samples of `batch` calls each, taken in one go after `lead_in` more that warm the caches.

    `background_ns` is the CPU time that the worker went on to use after its reply, and
    `others_ns` the time during the block in which the core ran neither it nor the driver.
    """

    ns: list[int]
    batch: int
    probes: Probes
    lead_in: int = 0
    collections: int | None = None
    faults: int | None = None
    background_ns: int = 0
    others_ns: int = 0


class WarmupBlock(Record):
    """`jit_ns` is the time that the runtime compiled or worked in the background."""

    calls: int
    total_ns: int
    call_ns: float
    jit_ns: int
    probes: Probes


class Series(Record):
    """One operation in one process. The allocation figures are for all `counted_calls`."""

    warmup: list[WarmupBlock]
    settled: bool
    blocks: list[Block]
    out_of_time: bool
    counted_calls: int = 0
    allocated_bytes: int | None = None
    allocations: int | None = None


class Compression(Record):
    size: int
    compress: list[Block]
    decompress: list[Block]


class Process(Record):
    """A fresh process whose round trips all passed. Sizes are sums over the values."""

    event: Literal["process"] = "process"
    subject: int
    round: int
    runtime_version: str
    clock_cost_ns: float
    clock_resolution_ns: float
    seconds: float
    steal_seconds: float
    involuntary_switches: int
    size: int
    characters: int | None
    compression: dict[Codec, Compression]
    series: dict[Operation, Series]


class ColdCall(Record):
    """The set-up and first call of a fresh process."""

    event: Literal["cold"] = "cold"
    subject: int
    operation: Operation
    ns: int
    probes: Probes


class Problem(Record):
    """Why a subject has no figures."""

    event: Literal["problem"] = "problem"
    subject: int
    status: Status
    reason: str


class Resume(Record):
    """The run was cut short before this event, and went on at this time."""

    event: Literal["resume"] = "resume"
    at: str


class End(Record):
    """The last event of a run that came to its end."""

    event: Literal["end"] = "end"
    seconds: float


Event = Annotated[Process | ColdCall | Problem | Resume | End, Field(discriminator="event")]


class Cell(Record):
    """What one party made of another's bytes. Each is named by its place in `parties`."""

    writer: int
    reader: int
    outcome: Outcome
    detail: str = ""


class Matrix(Record):
    """The libraries of one format on one payload. `absent` says why some wrote or read nothing."""

    format: str
    parties: list[Subject]
    cells: list[Cell]
    absent: dict[int, str] = {}


class Interop(Record):
    """`interop.json.xz`."""

    matrices: list[Matrix]


class Trial(Record):
    library: str
    ability: Ability
    answer: Answer
    detail: str = ""


class Abilities(Record):
    """`abilities.json.xz`."""

    trials: list[Trial]
