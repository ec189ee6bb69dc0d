"""What a run is asked for, which benchmarks a filter keeps, and what identifies a benchmark."""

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
ProfileName = Literal["quick", "default", "thorough"]
DateOrder = Literal["day-first", "month-first"]
Decimal = Literal["point", "comma"]

VERSION = re.compile(r"v?\d[\w.+-]*", re.ASCII)
"""What `--with` takes for a version. Anything else is the path of a checkout."""

_SECONDS = {"h": 3600, "m": 60, "s": 1}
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

    `runtime_name` is what `--runtime` takes. `runtime` is that runtime's title, which changes with
    its version, so it is shown but plays no part in equality.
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
    """Tell whether a glob matches a library's id, or its name without the language."""
    names = (library_id, library_id.partition("/")[2])
    return any(fnmatchcase(name, glob.lower()) for glob in globs for name in names)


def parse_percentage(text: str) -> float:
    """Return the share that a text such as `10%` stands for."""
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


def _as_seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not re.fullmatch(r"(\d+(\.\d+)?[hms])+", value):
        raise ValueError("write a time with its unit, as in 90s, 5m or 1h30m")
    return sum(float(n) * _SECONDS[unit] for n, unit in re.findall(r"([\d.]+)([hms])", value))


Several = Annotated[tuple[_T, ...], BeforeValidator(_as_sequence)]
"""An option that can be given several times. From Python, one value needs no list around it."""
NameOrPath = Annotated[str, BeforeValidator(_as_text)]
FieldPath = Annotated[str, BeforeValidator(lambda path: "" if path == "." else path)]
"""A place in the user's values, as in `orders[].code`. A dot stands for the top level."""
Count = Annotated[int, Field(ge=0)]
PositiveCount = Annotated[int, Field(ge=1)]


class LibraryTraits(Protocol):
    """What a filter needs to know of a library, whether a manifest or a saved run describes it."""

    @property
    def format(self) -> str: ...
    @property
    def format_family(self) -> str | None: ...
    @property
    def does_standard_job(self) -> bool: ...


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class Filter:
    """Which benchmarks to keep. A field that is empty lets everything through."""

    languages: Several[str] = ()
    libraries: Several[str] = ()
    formats: Several[str] = ()
    standard_job: bool = False
    datasets: Several[NameOrPath] = ()
    studies: Several[NameOrPath] = ()
    apis: Several[Api] = ()
    modes: Several[Mode] = ()
    scales: Several[PositiveCount] = ()
    runtimes: Several[str] = ()

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> Self:
        """Check options that come from the command line or from Python."""
        if strange := options.keys() - {each.name for each in fields(cls)}:
            raise unknown_name("option", min(strange), (each.name for each in fields(cls)))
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

    def runtimes_among(self, offered: Iterable[str]) -> list[str]:
        """Return the runtimes of one language that the filter names. It may name none of them."""
        return [name for name in offered if name in self.runtimes or "all" in self.runtimes]

    @property
    def dataset_names(self) -> list[str]:
        return [] if "all" in self.datasets else [PurePath(name).name for name in self.datasets]

    def require_known(
        self, libraries: Mapping[str, LibraryTraits], runtimes: Iterable[str], where: str = ""
    ) -> None:
        """Refuse a name that matches nothing, since it is more likely a slip than a wish."""
        formats = [
            name for own in libraries.values() for name in (own.format, own.format_family) if name
        ]
        unmatched = [g for g in self.libraries if not any(matches(name, [g]) for name in libraries)]
        require_among("language", self.languages, map(language_of, libraries), where)
        require_among("wire format", self.formats, formats, where)
        require_among("runtime", self.runtimes, ["all", *runtimes], where)
        require_among("library", unmatched, libraries, where)


def require_among(kind: str, wanted: Iterable[object], known: Iterable[object], where: str) -> None:
    names = set(map(str, known))
    for name in map(str, wanted):
        if name not in names:
            raise unknown_name(kind, name, names, where)


def _allows(wanted: Iterable[object], *values: object) -> bool:
    return not wanted or any(value in values for value in wanted)


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class ImportOptions:
    """How to read a user's file. What is None is told from the file, unless that is a guess."""

    schema: Path | None = None
    root: str | None = None
    proto_path: Several[Path] = ()
    hex_bytes: bool | None = None
    as_text: Several[str] = ()
    as_time: Several[str] = ()
    as_map: Several[FieldPath] = ()
    as_record: Several[FieldPath] = ()
    sample: PositiveCount | None = None
    compress_batches: Several[PositiveCount] = ()
    encoding: str | None = None
    delimiter: Annotated[str | None, BeforeValidator(_as_character)] = None
    header_row: Count | None = None
    decimal: Decimal | None = None
    date_order: DateOrder | None = None

    @property
    def batch_sizes(self) -> tuple[int, ...]:
        """The numbers of messages to compress together, beside each one alone."""
        return tuple(sorted({*(self.compress_batches or (10, 100))} - {1}))

    def explicit_import_options(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(ImportOptions)}
        return {name: value for name, value in values.items() if value not in (None, ())}


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class RunSpec(Filter, ImportOptions):
    """All that a run was asked for. docs/usage.md describes the option behind each field."""

    data: Several[Path] = ()
    others: Several[str] = ()
    workers: Several[Path] = ()
    like: Path | None = None
    keep_bytes: Path | None = None
    profile: ProfileName | None = None
    cold: Count | None = None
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
        """A service pays for its garbage, so on the user's data collections count by default."""
        return self.gc or ("included" if self.data else "excluded")

    @property
    def sets_scenario(self) -> bool:
        return bool(self.apis or self.modes or self.scales or self.runtimes)

    @property
    def paths(self) -> list[str | Path]:
        """All that may name a file or a folder."""
        single = [path for path in (self.like, self.schema, self.keep_bytes) if path]
        return [
            *self.datasets,
            *self.studies,
            *self.others,
            *self.data,
            *self.workers,
            *self.proto_path,
            *single,
        ]

    def without_paths(self) -> Self:
        """Return the spec as a finished run keeps it, with files reduced to their names."""
        others = (text.partition("=") for text in self.others)
        return replace(
            self,
            datasets=tuple(PurePath(name).name for name in self.datasets),
            studies=tuple(PurePath(name).stem for name in self.studies),
            data=tuple(Path(path.name) for path in self.data),
            others=tuple(
                f"{name}={to if VERSION.fullmatch(to) else 'local'}" for name, _, to in others
            ),
            workers=(),
            like=None,
            schema=None,
            proto_path=(),
            keep_bytes=None,
        )
