"""The options of a run, the filter that selects benchmarks, and a benchmark's identity."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass as plain_dataclass
from dataclasses import field, fields, replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal, NamedTuple, Protocol, Self, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from serdemark.errors import UserError, explain, unknown_name

Api = Literal["bytes", "text", "stream"]
Mode = Literal["whole", "each"]
Gc = Literal["excluded", "included"]
ProfileName = Literal["quick", "decide", "default", "thorough"]
DateOrder = Literal["day-first", "month-first"]
Decimal = Literal["point", "comma"]

VERSION = re.compile(r"v?\d[\w.+-]*", re.ASCII)
"""The form of a version in `--with`. Anything else is the path of a checkout."""

_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1}
_STRICT = ConfigDict(extra="forbid")
_T = TypeVar("_T")


class Scenario(NamedTuple):
    """The work that a benchmark does. Only benchmarks of one scenario are ranked together."""

    dataset: str
    scale: int
    mode: Mode
    gc: Gc
    api: Api


@plain_dataclass(frozen=True, kw_only=True)
class BenchmarkId:
    """One library, on one runtime, in one scenario.

    `runtime_name` is the value for `--runtime`. `runtime` is that runtime's title, which changes
    with its version, so it is displayed but ignored in comparisons.
    """

    dataset: str
    scale: int
    library: str
    runtime: str = field(compare=False)
    api: Api
    mode: Mode
    gc: Gc
    runtime_name: str

    @property
    def language(self) -> str:
        return language_of(self.library)

    @property
    def scenario(self) -> Scenario:
        return Scenario(self.dataset, self.scale, self.mode, self.gc, self.api)


def language_of(library_id: str) -> str:
    return library_id.partition("/")[0]


def matches(library_id: str, globs: Iterable[str]) -> bool:
    """Return whether a glob matches a library's id, or its name without the language."""
    names = (library_id, library_id.partition("/")[2])
    return any(fnmatchcase(name, glob.lower()) for glob in globs for name in names)


def parse_percentage(text: str) -> float:
    """Parse a percentage such as `10%` into a fraction."""
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?%", str(text)):
        raise UserError(f"{text!r} is not a percentage. Write it as in 10%.")
    return float(text[:-1]) / 100


def _as_sequence(value: object) -> object:
    return (value,) if isinstance(value, str | int | PurePath) else value


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, PurePath) else value


def _as_character(value: object) -> object:
    character = "\t" if value in ("tab", r"\t") else value
    if isinstance(character, str) and (len(character) != 1 or character in '"\r\n'):
        raise ValueError("give one character, as in ';', or the word tab")
    return character


def _as_threads(value: object) -> object:
    if not re.fullmatch(r"all|0*[1-9][0-9]{0,5}", str(value)):
        raise ValueError("give a number of threads, as in 4, or the word all")
    return value


def _as_seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not re.fullmatch(r"(\d+(\.\d+)?[hms])+", value):
        raise ValueError("write a time with its unit, as in 90s, 5m or 1h30m")
    parts = re.findall(r"([\d.]+)([hms])", value)
    return sum(float(number) * _UNIT_SECONDS[unit] for number, unit in parts)


Repeatable = Annotated[tuple[_T, ...], BeforeValidator(_as_sequence)]
"""An option that can be given several times. From Python, one value needs no list around it."""
NameOrPath = Annotated[str, BeforeValidator(_as_text)]
FieldPath = Annotated[str, BeforeValidator(lambda path: "" if path == "." else path)]
"""A path in the user's values, as in `orders[].code`. A dot stands for the top level."""
Count = Annotated[int, Field(ge=0)]
PositiveCount = Annotated[int, Field(ge=1)]


class LibraryTraits(Protocol):
    """The properties that a filter reads, from a worker's manifest or a saved run."""

    @property
    def format(self) -> str: ...
    @property
    def format_family(self) -> str | None: ...
    @property
    def does_standard_job(self) -> bool: ...


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class Filter:
    """Selects benchmarks. An empty field matches everything."""

    languages: Repeatable[str] = ()
    libraries: Repeatable[str] = ()
    formats: Repeatable[str] = ()
    standard_job: bool = False
    datasets: Repeatable[NameOrPath] = ()
    studies: Repeatable[NameOrPath] = ()
    apis: Repeatable[Api] = ()
    modes: Repeatable[Mode] = ()
    scales: Repeatable[PositiveCount] = ()
    runtimes: Repeatable[str] = ()

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> Self:
        """Validate options from the command line or from Python."""
        names = {option.name for option in fields(cls)}
        if unknown_options := options.keys() - names:
            raise unknown_name("option", min(unknown_options), names)
        try:
            return TypeAdapter(cls).validate_python(dict(options))
        except ValidationError as error:
            raise UserError(f"{explain(error)}.") from error

    def keeps_library(self, library_id: str, traits: LibraryTraits) -> bool:
        return (
            _allows(self.languages, language_of(library_id))
            and _allows(self.formats, traits.format, traits.format_family)
            and matches(library_id, self.libraries or ["*"])
            and (traits.does_standard_job or not self.standard_job)
        )

    def keeps_scenario(self, scenario: Scenario) -> bool:
        return (
            _allows(self.dataset_names, scenario.dataset)
            and _allows(self.scales, scenario.scale)
            and _allows(self.modes, scenario.mode)
            and _allows(self.apis, scenario.api)
        )

    def runtimes_among(self, available: Iterable[str]) -> list[str]:
        """Return those of a language's runtimes that the filter names, which may be none."""
        return [name for name in available if name in self.runtimes or "all" in self.runtimes]

    @property
    def dataset_names(self) -> list[str]:
        return [] if "all" in self.datasets else [PurePath(name).name for name in self.datasets]

    def require_known(
        self, libraries: Mapping[str, LibraryTraits], runtimes: Iterable[str], source: str = ""
    ) -> None:
        """Reject a name that matches nothing, since it is probably a typing mistake."""
        formats = [library.format for library in libraries.values()]
        formats += filter(None, (library.format_family for library in libraries.values()))
        globs = self.libraries
        unmatched = [glob for glob in globs if not any(matches(name, [glob]) for name in libraries)]
        require_among("language", self.languages, map(language_of, libraries), source)
        require_among("wire format", self.formats, formats, source)
        require_among("runtime", self.runtimes, ["all", *runtimes], source)
        require_among("library", unmatched, libraries, source)


def require_among(kind: str, names: Iterable[object], valid: Iterable[object], source: str) -> None:
    valid_names = set(map(str, valid))
    for name in map(str, names):
        if name not in valid_names:
            raise unknown_name(kind, name, valid_names, source)


def _allows(allowed: Iterable[object], *values: object) -> bool:
    return not allowed or any(value in values for value in allowed)


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class ImportOptions:
    """How to read a user's file. An option that is None is detected, unless it is ambiguous."""

    schema: Path | None = None
    root: str | None = None
    proto_path: Repeatable[Path] = ()
    hex_bytes: bool | None = None
    as_text: Repeatable[str] = ()
    as_time: Repeatable[str] = ()
    as_map: Repeatable[FieldPath] = ()
    as_record: Repeatable[FieldPath] = ()
    as_enum: Repeatable[str] = ()
    select: FieldPath | None = None
    sample: PositiveCount | None = None
    compress_batches: Repeatable[PositiveCount] = ()
    encoding: str | None = None
    delimiter: Annotated[str | None, BeforeValidator(_as_character)] = None
    header_row: Count | None = None
    decimal: Decimal | None = None
    date_order: DateOrder | None = None

    @property
    def batch_sizes(self) -> tuple[int, ...]:
        """The numbers of messages to compress together, in addition to each one alone."""
        return tuple(sorted({*(self.compress_batches or (10, 100))} - {1}))

    def explicit_import_options(self) -> dict[str, Any]:
        values = {option.name: getattr(self, option.name) for option in fields(ImportOptions)}
        return {name: value for name, value in values.items() if value not in (None, ())}


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class RunSpec(Filter, ImportOptions):
    """All the options of a run. docs/usage.md describes the flag behind each field."""

    data: Repeatable[Path] = ()
    others: Repeatable[str] = ()
    workers: Repeatable[Path] = ()
    like: Path | None = None
    keep_bytes: Path | None = None
    profile: ProfileName | None = None
    cold: Count | None = None
    threads: Repeatable[
        Annotated[PositiveCount | Literal["all"], BeforeValidator(_as_threads)]
    ] = ()
    gc: Gc | None = None
    budget: Annotated[Annotated[float, Field(gt=0)] | None, BeforeValidator(_as_seconds)] = None
    interop: bool = True
    abilities: bool = False
    strict: bool = False
    each_machine: bool = False
    cpu: int | None = None
    system_toolchains: bool = False
    timeout: Annotated[float, Field(gt=0, le=86_400)] | None = None
    memory_limit: Annotated[int, Field(ge=64)] | None = None

    @property
    def gc_mode(self) -> Gc:
        """The collector mode. On the user's data, times include garbage collection by default."""
        return self.gc or ("included" if self.data else "excluded")

    @property
    def sets_scenario(self) -> bool:
        return bool(self.apis or self.modes or self.scales or self.runtimes)

    @property
    def paths(self) -> list[str | Path]:
        """All the option values that may name a file or a folder."""
        single = [path for path in (self.like, self.schema, self.keep_bytes) if path]
        names_or_paths = (*self.datasets, *self.studies, *self.others)
        return [*names_or_paths, *self.data, *self.workers, *self.proto_path, *single]

    def without_paths(self) -> Self:
        """Return the spec as a finished run saves it, with paths reduced to file names."""
        overrides = (text.partition("=") for text in self.others)
        return replace(
            self,
            datasets=tuple(PurePath(name).name for name in self.datasets),
            studies=tuple(PurePath(name).stem for name in self.studies),
            data=tuple(Path(path.name) for path in self.data),
            others=tuple(
                f"{name}={target if VERSION.fullmatch(target) else 'local'}"
                for name, _, target in overrides
            ),
            workers=(),
            like=None,
            schema=None,
            proto_path=(),
            keep_bytes=None,
        )
