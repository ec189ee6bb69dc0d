"""The description of a run: its plan, machine, workers, libraries and datasets."""

import math
from typing import Literal

from pydantic import Field

from serdemark.records.base import Int, Operation, PositiveInt, Record
from serdemark.records.study import Study
from serdemark.spec import BenchmarkId, RunSpec, language_of

FORMAT_VERSION = 3
COLOUR = r"^#[0-9A-Fa-f]{6}$"
Caveat = Literal[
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
"""The caveats that the driver detects, as opposed to those that a manifest declares."""


class PlannedBenchmark(Record):
    """A benchmark in a saved run: its id, its operations, and its number of values."""

    subject: BenchmarkId
    operations: list[Operation] = Field(min_length=1)
    values: PositiveInt
    messages: bool = False
    has_unions_as_fields: bool = False
    rounds_times: bool = False
    """Whether the data has microseconds, and the language's usual time type does not."""

    @property
    def id(self) -> BenchmarkId:
        return self.subject

    @property
    def is_full_pass(self) -> bool:
        """Whether one operation covers all the items, as in mode `each` without messages."""
        return self.id.mode == "each" and not self.messages

    @property
    def has_tails(self) -> bool:
        """Whether it cycles through several messages, of which some may be slower or larger."""
        return self.messages and self.values > 1

    @property
    def calls_per_operation(self) -> int:
        return self.values if self.is_full_pass else 1


class Machine(Record):
    cpu_model: str
    architecture: str
    logical_cpus: Int
    memory_bytes: Int
    system: str
    kernel: str
    governor: str | None

    @property
    def fingerprint(self) -> dict[str, object]:
        """The traits that are equal for machines whose times can be pooled.

        Memory is rounded up, since the kernel reserves a slightly different amount at each boot.
        """
        memory = f"{math.ceil(self.memory_bytes / 2**30)} GiB"
        return self.model_dump(exclude={"memory_bytes"}) | {"memory": memory}


class Controls(Record):
    """The CPU pinning and the priority that took effect."""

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
    is_adaptive: bool = False
    """Whether further rounds go to the close calls of a recommendation."""


class WorkerInfo(Record):
    """A language's worker. `runtimes` maps each runtime's name to its title, the default first."""

    title: str
    colour: str = Field(pattern=COLOUR)
    runtimes: dict[str, str] = Field(min_length=1)
    toolchain: dict[str, str]
    flags: list[str]
    settings: dict[str, list[str]]
    warmup_seconds: float
    warmup_calls: Int
    usual_json: str | None = None

    def with_toolchain_of(self, other: "WorkerInfo") -> "WorkerInfo":
        """Return a copy that also lists the packages that only `other` installed."""
        return self.model_copy(update={"toolchain": other.toolchain | self.toolchain})


class LibraryInfo(Record):
    """A library as its manifest describes it.

    `differs` lists its caveats. It is None if the manifest did not declare them.
    """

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
    unsafe: str = ""
    fixed_schema: bool = False
    unknown_fields: str = ""
    packages: dict[str, str] = {}
    is_users_own: bool = False

    @property
    def does_standard_job(self) -> bool:
        return self.differs == []


class DatasetInfo(Record):
    description: str
    digest: str


class Manifest(Record):
    """The content of `run.json`. Events and `builds` refer to benchmarks by index in `plan`."""

    format_version: Literal[1, 2, 3] = 3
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
    threads: list[PositiveInt] = []
    """The numbers of threads that are measured under load, in ascending order."""

    def usual_json(self, language: str) -> str | None:
        """Return the id of a language's usual JSON library, whether or not the run has it."""
        name = self.workers[language].usual_json
        return name and f"{language}/{name}"

    def languages_of(self, format_name: str) -> set[str]:
        libraries = self.libraries.items()
        return {language_of(name) for name, library in libraries if library.format == format_name}


class Unfinished(Record):
    """The content of `unfinished.json`: the full spec, and the base folder of its paths."""

    folder: str
    spec: RunSpec
    is_on_cluster: bool = False
