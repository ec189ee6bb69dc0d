"""Read `worker.toml`. docs/workers.md describes every key."""

import platform
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from serdemark.data.schema import FEATURES, Schema
from serdemark.errors import UserError, explain
from serdemark.records.base import COMBINED, COPIES, ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.events import Sharing
from serdemark.records.interop import Ability
from serdemark.records.manifest import COLOUR, Caveat
from serdemark.spec import Api, Gc

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9._+-]*$")]
Purpose = Literal["excluded", "included", "counting", "cold", "hold", "server"]
Tables = dict[str, dict[str, Any]]

LOCAL = "local"
"""The version of a package that a manifest specifies by path instead of from a registry."""

_DEFAULT_TYPES = [
    *("bool", "int32", "uint32", "int64", "uint64", "float32", "float64", "string", "bytes"),
    *("timestamp", "enum", "record", "array", "map", "optional"),
]
"""The types that a library supports if its manifest has no `types`. Never add to this list."""
_TRANSCODER_KEYS = (
    "title",
    "format",
    "guide",
    "timestamps",
    "packages",
    "conda",
    "runtimes",
    "platforms",
)
"""The keys that a transcoder inherits from its library."""


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Step(_Table):
    """A command of the fetch or the build, for all libraries or only for some."""

    run: list[str] = Field(min_length=1)
    only: list[str] = ["*"]
    when: Literal["version", "checkout", "outside"] | None = None

    def applies_to(self, library: "Library") -> bool:
        return any(fnmatchcase(library.model or library.name, glob) for glob in self.only)


class Project(_Table):
    """The files that `source --project` omits, as globs. It also adds those in `project/`.

    A file that matches `only_if_named` is kept only if another file refers to it.
    """

    leave_out: list[str] = []
    only_if_named: list[str] = []


class Starter(_Table):
    """What `serdemark new` writes, in addition to the adapter in the worker's `_starter.j2`."""

    model: Name
    adapter: str
    package: str
    vars: dict[str, str] = {}


class Outside(_Table):
    """An outside library's folder and sources, and the shipped libraries' sources to omit."""

    folder: Path
    sources: list[str]
    shipped_sources: list[str]


class Launch(_Table):
    """Runtime settings for the processes of one purpose."""

    warmup_seconds: float = Field(default=0, ge=0)
    args: list[str] = []
    env: dict[str, str] = {}


class Runtime(_Table):
    """One of the runtimes that a worker's libraries can run on."""

    label: str
    architecture: str = platform.machine()
    platforms: list[str] | None = None
    conda: list[str] = []
    env: dict[str, str] = {}
    toolchain_env: dict[str, str] = {}
    launch: dict[Purpose, Launch] = {}
    """Replaces the worker's `args` and `env` for these purposes."""
    vars: dict[str, Any] = {}

    @property
    def title(self) -> str:
        return f"{self.label} {self.architecture}"


class Refusal(_Table):
    """An error with which a library reports that it does not support a value."""

    error: re.Pattern[str]
    reason: str


class Override(_Table):
    """A version or checkout that replaces a library's first package.

    The label is appended to the library's id. It is empty if the manifest itself names a checkout.
    """

    label: str
    package: str
    version: str | None = None
    checkout: str | None = None
    stamp: str = ""


class Library(_Table):
    name: Name
    title: str
    format: Name
    sources: list[str] = Field(min_length=1)
    guide: str
    timestamps: Literal["native", "text", "integer"]
    needs_schema: bool = False
    apis: list[Api] = ["bytes"]
    operations: list[Operation] = ["serialize", "deserialize"]
    partner: str | None = None
    model: Name | None = None
    packages: dict[str, str] = {}
    conda: list[str] = []
    runtimes: list[str] | None = None
    platforms: list[str] | None = None
    types: list[str] = _DEFAULT_TYPES
    extra_types: list[Literal["any", "union", "fixed"]] = []
    tables_only: bool = False
    cannot: dict[str, str] = {}
    refuses: list[Refusal] = []
    differs: list[Caveat] | None = None
    unmaintained: str = ""
    unsafe: str = ""
    fixed_schema: bool = False
    threads: Sharing = "process"
    format_family: Name | None = None
    note: str = ""
    unknown_fields: str = ""
    vars: dict[str, Any] = {}
    other: Override | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if unknown := self.cannot.keys() - FEATURES.keys():
            raise ValueError(f"cannot.{min(unknown)} is not one of {', '.join(FEATURES)}")
        if listed := set(COMBINED.values()) & set(self.operations):
            raise ValueError(f"{min(listed)} is declared by the worker's combines_copies")
        if set(ROUND_TRIP_OPERATIONS) - set(self.operations) and self.partner is None:
            raise ValueError("a library that only reads or only writes must name its partner")
        return self

    @property
    def does_standard_job(self) -> bool:
        return self.differs == []

    @property
    def is_local(self) -> bool:
        return self.other is not None and self.other.checkout is not None

    @property
    def published_packages(self) -> dict[str, str]:
        return {name: version for name, version in self.packages.items() if version != LOCAL}

    @property
    def version(self) -> str | None:
        """The version of its first package, or None if it is part of the runtime."""
        if self.other and self.other.label:
            return (self.other.version or self.other.label).removeprefix("v")
        versions = [*self.packages.values(), *(spec.partition("==")[2] for spec in self.conda)]
        return versions[0].removeprefix("v").partition("+")[0] if versions else None

    def supports(self, kind: str) -> bool:
        return kind in (*self.types, *self.extra_types)

    def applies_to(self, schema: Schema) -> bool:
        return schema.is_table or not self.tables_only

    def refusal(self, error: str) -> str | None:
        """Return the reason that this library's manifest gives for an error, if any."""
        return next((entry.reason for entry in self.refuses if entry.error.search(error)), None)

    def unsupported_reason(self, schema: Schema) -> str | None:
        """Return why this library cannot run on this machine or represent a schema, if so."""
        if self.platforms is not None and platform.machine() not in self.platforms:
            return f"it runs only on {', '.join(self.platforms)}"
        if not self.applies_to(schema):
            return "it takes only a table, which is one list of flat records in mode whole"
        for kind, field in schema.kinds().items():
            if kind == "any" and not self.supports(kind):
                return (
                    f"its adapter has no type for any JSON value ({field}); --as-text PATH carries "
                    "such a field as a string"
                )
            if not self.supports(kind):
                return f"its adapter does not carry the type {kind} ({field})"
        for feature, field in schema.features().items():
            if feature in self.cannot:
                return f"{self.cannot[feature]} ({field})"
        return None


class Worker(_Table):
    folder: Path
    language: Name
    title: str
    colour: str = Field(default="#999999", pattern=COLOUR)
    toolchain: list[str] = []
    toolchain_env: dict[str, str] = {}
    env: dict[str, str] = {}
    unset_env: list[str] = []
    reserved: str = ""
    flags: list[str] = []
    offline: re.Pattern[str] | None = None
    fetch: list[Step] = []
    build: list[Step] = []
    run: list[str] = Field(min_length=1)
    launch: dict[Purpose, Launch] = {}
    counts: bool = False
    combines_copies: bool = False
    any_holds_doubles: bool = False
    times_hold_milliseconds: bool = False
    fixtures: list[Ability] = []
    disk_megabytes: int = Field(default=0, ge=0)
    checkout: str | None = None
    project: Project | None = None
    starter: Starter | None = None
    outside: Outside | None = None
    warmup_seconds: float = Field(ge=0)
    warmup_calls: int = Field(default=0, ge=0)
    runtimes: dict[Name, Runtime] = Field(min_length=1)
    libraries: dict[Name, Library] = Field(min_length=1)
    transcoders: dict[Name, Library] = {}
    usual_json: Name | None = None
    no_default_constructor: bool = False

    @model_validator(mode="after")
    def _check(self) -> Self:
        for library in self.buildable.values():
            for source in library.sources:
                if not self.path_of(source).is_file():
                    raise ValueError(f"{library.name}: there is no file {source}")
            if unknown := set(library.runtimes or ()) - self.runtimes.keys():
                raise ValueError(f"{library.name}: there is no runtime {min(unknown)}")
        return self

    @property
    def build_config(self) -> str:
        """The manifest keys that a build depends on, as JSON."""
        ignored = ["folder", "colour", "run", "launch", "counts", "fixtures", "disk_megabytes"]
        ignored += ["checkout", "starter", "outside", "warmup_seconds", "warmup_calls"]
        ignored += ["any_holds_doubles", "times_hold_milliseconds", "usual_json", "combines_copies"]
        descriptive = {"title", "guide", "note", "refuses", "differs", "unmaintained"}
        descriptive |= {"unknown_fields", "unsafe", "fixed_schema", "threads"}
        exclude: dict[str, Any] = dict.fromkeys(ignored, True)
        exclude |= {table: {"__all__": descriptive} for table in ("libraries", "transcoders")}
        return self.model_dump_json(exclude=exclude, exclude_defaults=True)

    @property
    def buildable(self) -> dict[str, Library]:
        """The libraries and the transcoders, by the name that a program knows them by."""
        return self.libraries | {
            transcoder.name: transcoder for transcoder in self.transcoders.values()
        }

    def path_of(self, source: str) -> Path:
        """Return the path of one of a library's `sources`."""
        if self.outside and source in self.outside.sources:
            return self.outside.folder / source
        return self.folder / source

    def min_warmup_seconds(self, gc: Gc) -> float:
        """Return the minimum warm-up. A self-sizing heap may need longer than the JIT."""
        return max(self.warmup_seconds, self.launch.get(gc, Launch()).warmup_seconds)

    def operations_of(self, library: Library, api: Api) -> list[Operation]:
        """Return a library's operations for an API. Only `bytes` has the API-independent ones."""
        if api != "bytes":
            return [name for name in library.operations if name in ROUND_TRIP_OPERATIONS]
        combined = [
            COMBINED[name]
            for name, copy in COPIES.items()
            if self.combines_copies and {name, copy} <= set(library.operations)
        ]
        return [*library.operations, *combined]

    def id_of(self, library: Library) -> str:
        label = library.other.label if library.other else ""
        return self.pinned_id_of(library) + (f"@{label}" if label else "")

    def pinned_id_of(self, library: Library) -> str:
        return f"{self.language}/{library.name}"

    def runtimes_of(self, library: Library) -> list[str]:
        """Return the runtimes that a library works on, its default first."""
        return library.runtimes or list(self.runtimes)


def load(folder: Path) -> Worker:
    """Read the manifest in a worker's folder."""
    with reading(folder) as document:
        shared = {"types": document.pop("types")} if "types" in document else {}
        libraries = inherit(document.get("libraries", {}), shared)
        transcoders = _transcoders(inherit(document.get("transcoders", {}), {}), libraries)
        document |= {"folder": folder.resolve(), "libraries": libraries, "transcoders": transcoders}
        return Worker.model_validate(document)


def _transcoders(tables: Tables, libraries: Tables) -> Tables:
    """Complete each transcoder's table with the packages and runtimes of its library."""
    completed = {}
    for name, table in tables.items():
        if name not in libraries:
            raise ValueError(f"transcoders.{name} must have the name of a library")
        inherited = {
            key: value for key, value in libraries[name].items() if key in _TRANSCODER_KEYS
        }
        completed[name] = {**inherited, **table, "name": f"transcoder-{name}"}
    return completed


@contextmanager
def reading(folder: Path) -> Iterator[dict[str, Any]]:
    """Parse a folder's manifest, and report errors in it or in the block as `UserError`."""
    path = folder / "worker.toml"
    try:
        yield tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Give the folder of a worker.") from error
    except ValidationError as error:
        raise UserError(f"{path}: {explain(error)}. See docs/workers.md.") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: {error}. Fix it; see docs/workers.md.") from error


def inherit(libraries: object, shared: dict[str, Any]) -> Tables:
    """Complete each library's table with its name, and with its parent's or the shared keys."""
    if not isinstance(libraries, dict) or set(map(type, libraries.values())) - {dict}:
        raise ValueError("write each library as a table, [libraries.NAME]")
    resolved: Tables = {}
    for name, table in libraries.items():
        keys = dict(table)
        parent = str(keys.pop("extends", ""))
        if parent and parent not in resolved:
            raise ValueError(f"{name} extends {parent}, which must be defined before it")
        inherited = dict(resolved.get(parent, shared))
        if "sources" in keys:  # Another adapter may not be thread-safe.
            inherited.pop("threads", None)
        resolved[name] = {**inherited, **keys, "name": name}
    return resolved
