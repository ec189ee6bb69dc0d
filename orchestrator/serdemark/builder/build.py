"""Build workers in the cache, so that one library's trouble costs only its own rows."""

import hashlib
import inspect
import json
import platform
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import jinja2

from serdemark import __version__, paths
from serdemark.builder import cache, command, generate, naming, toolchain, view
from serdemark.builder.fetching import FetchTimeoutError
from serdemark.builder.manifest import Library, Step, Worker
from serdemark.builder.program import Program
from serdemark.data.schema import Schema
from serdemark.progress import Detail, Log

_RECEIPT = "serdemark-receipt.json"
# Jinja lets the errors of a template's expressions through as they are.
_TEMPLATE_ERRORS = (
    jinja2.TemplateError,
    ArithmeticError,
    AttributeError,
    RecursionError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True)
class NotBuilt:
    """`output` is all that a failed build printed. It names this machine's folders."""

    status: Literal["unsupported", "unavailable", "failed"]
    reason: str
    output: str = ""


Outcomes = dict[str, Program | NotBuilt]


class _FetchError(Exception):
    def __init__(self, output: str, *, offline: bool) -> None:
        self.output = output
        self.offline = offline


class Builder:
    """Builds one worker for one runtime, and remembers what could not be had."""

    def __init__(
        self,
        worker: Worker,
        runtime: str,
        *,
        system_toolchains: bool = False,
        log: Log = lambda _: None,
    ) -> None:
        self._worker = worker
        self._runtime = runtime
        self._system = system_toolchains
        self._log = log
        self._unavailable: Outcomes = {}
        self._has_told = False

    def build(self, schema: Schema, libraries: Sequence[Library]) -> Outcomes:
        """Return, by name, each library's program or the reason why there is none."""
        home = paths.cache() / "builds" / self.key(schema)
        outcomes = {**self._unavailable, **self._finished(home)}
        if any(library.name not in outcomes for library in libraries):
            # A language's builds share its package folder, which not every tool guards.
            with cache.locked(paths.cache() / "packages" / f"{self._worker.language}.lock"):
                outcomes |= self._finished(home)
                missing = [library for library in libraries if library.name not in outcomes]
                outcomes |= self._install_toolchains(missing)
                missing = [library for library in missing if library.name not in outcomes]
                outcomes |= self._build_apart_on_failure(schema, missing, home)
        for name, outcome in outcomes.items():
            if isinstance(outcome, NotBuilt) and outcome.status == "unavailable":
                self._unavailable[name] = outcome
        return {library.name: outcomes[library.name] for library in libraries}

    def downloads(self, libraries: Sequence[Library]) -> list[str]:
        """Name the toolchains and packages that these libraries need and the cache lacks."""
        conda = [*self._toolchains(), *(library.conda for library in libraries)]
        names = [spec for specs in conda if not toolchain.is_installed(specs) for spec in specs]
        lacking = (library for library in libraries if not self._fetched(library))
        names += [name for library in lacking for name in library.published_packages]
        return list(dict.fromkeys(names))

    def lacks_toolchain(self) -> bool:
        return not all(map(toolchain.is_installed, self._toolchains()))

    def key(self, schema: Schema) -> str:
        """Name a build by all that it depends on, the driver's code generators included."""
        digest = hashlib.sha256(
            repr((__version__, schema, self._runtime, self._system, _instruction_set())).encode()
        )
        members = (field for fields in schema.records.values() for field in fields)
        digest.update(repr([(own.retired_before, own.avro_options) for own in members]).encode())
        digest.update(self._worker.recipe.encode())
        for generator in (Schema, Program, generate, naming, view):
            digest.update(Path(inspect.getfile(generator)).read_bytes())
        for folder, sources in generate.inputs(self._worker):
            for source in sources:
                content = b"" if source.name == "worker.toml" else (folder / source).read_bytes()
                digest.update(repr((source.as_posix(), content)).encode())
        return f"{self._worker.language}-{digest.hexdigest()[:16]}"

    def _tell(self, step: Literal["installing", "building"], detail: str) -> None:
        """One line stands for all of a language's steps, and the rest are details."""
        if not self._has_told:
            steps = "installing and building" if step == "installing" else step
            self._log(f"{steps} the libraries for {self._worker.runtimes[self._runtime].title}")
            self._has_told = True
        self._log(Detail(detail))

    def _toolchains(self) -> list[list[str]]:
        wanted = [self._worker.toolchain, self._worker.runtimes[self._runtime].conda]
        return [] if self._system else [specs for specs in wanted if specs]

    def _program(self, home: Path, libraries: Sequence[Library]) -> Program:
        names = " ".join(library.name for library in libraries)
        folder = home / hashlib.sha256(names.encode()).hexdigest()[:8]
        return Program(self._worker, self._runtime, tuple(libraries), folder, self._system)

    def _finished(self, home: Path) -> Outcomes:
        outcomes: Outcomes = {}
        for receipt in sorted(home.glob(f"*/{_RECEIPT}")):
            names = json.loads(receipt.read_text())
            libraries = [self._worker.libraries[name] for name in names]
            conda = [*self._toolchains(), *(lib.conda for lib in libraries if lib.conda)]
            if all(map(toolchain.is_installed, conda)):
                outcomes |= dict.fromkeys(names, self._program(home, libraries))
        return outcomes

    def _install_toolchains(self, libraries: Sequence[Library]) -> Outcomes:
        """Install what comes from conda-forge, and return the libraries that lack something."""
        errors: dict[tuple[str, ...], str] = {}
        outcomes: Outcomes = {}
        for library in libraries:
            for specs in map(tuple, (*self._toolchains(), library.conda)):
                if specs and specs not in errors and not toolchain.is_installed(specs):
                    self._tell("installing", f"installing {', '.join(specs)}")
                    try:
                        toolchain.install(specs)
                    except toolchain.ToolchainError as error:
                        errors[specs] = command.excerpt(str(error))
                if specs in errors:
                    outcomes[library.name] = NotBuilt("unavailable", errors[specs])
                    break
        return outcomes

    def _build_apart_on_failure(
        self, schema: Schema, libraries: Sequence[Library], home: Path
    ) -> Outcomes:
        if not libraries:
            return {}
        program = self._program(home, libraries)
        blamed = libraries if len(libraries) == 1 else []
        try:
            self._build(schema, program)
        except command.NotFoundError as error:
            blamed, failure = libraries, NotBuilt("unavailable", command.excerpt(str(error)))
        except _FetchError as error:
            blamed = self._blame(error, libraries) or blamed
            outcomes: Outcomes = {lib.name: _unfetched(lib, error.output) for lib in blamed}
            return outcomes | self._build_rest(schema, libraries, blamed, home)
        except (command.CommandError, *_TEMPLATE_ERRORS) as error:
            output = str(error).replace(f"{program.folder}/", "")
            failure = NotBuilt("failed", f"the build failed: {command.excerpt(output)}", output)
            if blamed:
                self._log(f"{failure.reason}\nThe build is in {program.folder}")
        else:
            return {library.name: program for library in libraries}
        outcomes = {library.name: failure for library in blamed}
        return outcomes | self._build_rest(schema, libraries, blamed, home)

    def _build_rest(
        self, schema: Schema, libraries: Sequence[Library], blamed: Sequence[Library], home: Path
    ) -> Outcomes:
        """Build those that are not to blame: together, or singly when nobody knows who is."""
        rest = [library for library in libraries if library not in blamed]
        outcomes: Outcomes = {}
        for group in [rest] if blamed else [[library] for library in rest]:
            outcomes |= self._build_apart_on_failure(schema, group, home)
        return outcomes

    def _blame(self, error: _FetchError, libraries: Sequence[Library]) -> list[Library]:
        if error.offline:
            never_fetched = [library for library in libraries if not self._fetched(library)]
            return never_fetched or [lib for lib in libraries if lib.packages] or list(libraries)
        return [library for library in libraries if _lines_about(library, error.output)]

    def _build(self, schema: Schema, program: Program) -> None:
        count = len(program.libraries)
        what = program.libraries[0].name if count == 1 else f"{count} libraries"
        label = self._worker.runtimes[self._runtime].title
        self._tell("building", f"building {what} for {schema.root} on {label}")
        shutil.rmtree(program.folder, ignore_errors=True)
        generate.lay_out(self._worker, schema, program.libraries, program.context(), program.folder)
        try:
            _run_steps(self._worker.fetch, program, download=True)
        except command.NotFoundError:
            raise
        except FetchTimeoutError as error:
            raise _FetchError(str(error), offline=True) from error
        except command.CommandError as error:
            offline = bool(self._worker.offline and self._worker.offline.search(str(error)))
            raise _FetchError(str(error), offline=offline) from error
        for marker in (path for library in program.libraries for path in self._markers(library)):
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
        _run_steps(self._worker.build, program, download=False)
        names = [library.name for library in program.libraries]
        cache.write_receipt(program.folder / _RECEIPT, json.dumps(names))

    def _markers(self, library: Library) -> list[Path]:
        folder = paths.cache() / "packages" / self._worker.language / "fetched"
        return [
            folder / re.sub(r"[^\w.-]", "_", f"{name}-{version}")
            for name, version in library.packages.items()
        ]

    def _fetched(self, library: Library) -> bool:
        return all(marker.exists() for marker in self._markers(library))


def _run_steps(steps: Sequence[Step], program: Program, *, download: bool) -> None:
    env = program.environment()
    kind = program.other and ("checkout" if program.other.checkout else "version")
    cases = (None, kind, "outside" if program.worker.outside else None)
    for step in (step for step in steps if step.when in cases):
        if any(map(step.is_for, program.libraries)):
            command.run(program.arguments(step.run), program.folder, env, download=download)


def _lines_about(library: Library, output: str) -> list[str]:
    """Return the lines of a failed fetch that name one of a library's packages in an error."""
    patterns = [rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)" for name in library.packages]
    return [
        line
        for line in output.splitlines()
        if re.search(r"(?i)error|not found|forbidden", line)
        and any(re.search(pattern, line) for pattern in patterns)
    ]


def _unfetched(library: Library, output: str) -> NotBuilt:
    packages = ", ".join(f"{name} {version}" for name, version in library.packages.items())
    cause = command.excerpt("\n".join(_lines_about(library, output)) or output, lines=1)
    return NotBuilt("unavailable", f"could not fetch {packages or 'what it builds with'}: {cause}")


def _instruction_set() -> str:
    """What `-march=native` depends on, for a cache that moves between machines."""
    found = re.search(r"^(?:flags|Features)\s*:.*$", Path("/proc/cpuinfo").read_text(), re.M)
    return f"{platform.machine()} {found.group() if found else ''}"
