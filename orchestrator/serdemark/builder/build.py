"""Build workers in the cache, isolating failures so that each affects only its own library."""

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

from serdemark import __version__, paths
from serdemark.builder import cache, command, generate, naming, toolchain, view
from serdemark.builder.fetching import FetchTimeoutError
from serdemark.builder.manifest import Library, Step, Worker
from serdemark.builder.program import Program
from serdemark.data.schema import Schema
from serdemark.progress import Detail, Log

_RECEIPT = "serdemark-receipt.json"


@dataclass(frozen=True)
class BuildFailure:
    """Why a library has no program. `output` is the full build log, with local paths."""

    status: Literal["unsupported", "unavailable", "failed"]
    reason: str
    output: str = ""
    is_fetch_failure: bool = False


Outcomes = dict[str, Program | BuildFailure]


class _FetchError(Exception):
    def __init__(self, output: str, *, offline: bool) -> None:
        self.output = output
        self.offline = offline


class Builder:
    """Builds one worker for one runtime, and remembers which libraries are unavailable."""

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
        self._use_system = system_toolchains
        self._log = log
        self._unavailable: Outcomes = {}
        self._has_announced = False

    def build(self, schema: Schema, libraries: Sequence[Library]) -> Outcomes:
        """Return each library's program, or the reason why it has none, by library name."""
        root = paths.cache() / "builds" / self.key(schema)
        outcomes = {**self._unavailable, **self._cached_programs(root)}
        if any(library.name not in outcomes for library in libraries):
            # A language's builds share a package folder, which not every tool locks.
            with cache.locked(paths.cache() / "packages" / f"{self._worker.language}.lock"):
                outcomes |= self._cached_programs(root)
                missing = [library for library in libraries if library.name not in outcomes]
                outcomes |= self._install_toolchains(missing)
                missing = [library for library in missing if library.name not in outcomes]
                outcomes |= self._build_isolating_failures(schema, missing, root)
        for name, outcome in outcomes.items():
            if isinstance(outcome, BuildFailure) and outcome.status == "unavailable":
                self._unavailable[name] = outcome
        return {library.name: outcomes[library.name] for library in libraries}

    def downloads(self, libraries: Sequence[Library]) -> list[str]:
        """Return the toolchains and packages that these libraries need and the cache lacks."""
        conda = [*self._toolchains(), *(library.conda for library in libraries)]
        names = [spec for specs in conda if not toolchain.is_installed(specs) for spec in specs]
        unfetched = (library for library in libraries if not self._is_fetched(library))
        names += [name for library in unfetched for name in library.published_packages]
        return list(dict.fromkeys(names))

    def lacks_toolchain(self) -> bool:
        return not all(map(toolchain.is_installed, self._toolchains()))

    def key(self, schema: Schema) -> str:
        """Return a digest of everything that a build depends on, including the generators."""
        inputs = __version__, schema, self._runtime, self._use_system, _cpu_features()
        digest = hashlib.sha256(repr(inputs).encode())
        not_in_repr = [field.retired_before for _, field in schema.fields()]
        digest.update(repr(not_in_repr).encode())
        digest.update(self._worker.build_config.encode())
        for generator in (Schema, Program, Worker, generate, naming, view):
            digest.update(Path(inspect.getfile(generator)).read_bytes())
        for folder, sources in generate.inputs(self._worker):
            for source in sources:
                content = b"" if source.name == "worker.toml" else (folder / source).read_bytes()
                digest.update(repr((source.as_posix(), content)).encode())
        return f"{self._worker.language}-{digest.hexdigest()[:16]}"

    def _announce(self, step: Literal["installing", "building"], detail: str) -> None:
        """Log one summary line for the language's first step, and every step as a detail."""
        if not self._has_announced:
            steps = "installing and building" if step == "installing" else step
            self._log(f"{steps} the libraries for {self._worker.runtimes[self._runtime].title}")
            self._has_announced = True
        self._log(Detail(detail))

    def _toolchains(self) -> list[list[str]]:
        toolchains = [self._worker.toolchain, self._worker.runtimes[self._runtime].conda]
        return [] if self._use_system else [specs for specs in toolchains if specs]

    def _program(self, root: Path, libraries: Sequence[Library]) -> Program:
        names = " ".join(library.name for library in libraries)
        folder = root / hashlib.sha256(names.encode()).hexdigest()[:8]
        return Program(self._worker, self._runtime, tuple(libraries), folder, self._use_system)

    def _cached_programs(self, root: Path) -> Outcomes:
        outcomes: Outcomes = {}
        for receipt in sorted(root.glob(f"*/{_RECEIPT}")):
            names = json.loads(receipt.read_text())
            libraries = [self._worker.buildable[name] for name in names]
            conda = [*self._toolchains(), *(lib.conda for lib in libraries if lib.conda)]
            if all(map(toolchain.is_installed, conda)):
                outcomes |= dict.fromkeys(names, self._program(root, libraries))
        return outcomes

    def _install_toolchains(self, libraries: Sequence[Library]) -> Outcomes:
        """Install the conda-forge packages, and return the libraries for which that failed."""
        errors: dict[tuple[str, ...], str] = {}
        outcomes: Outcomes = {}
        for library in libraries:
            for specs in map(tuple, (*self._toolchains(), library.conda)):
                if specs and specs not in errors and not toolchain.is_installed(specs):
                    self._announce("installing", f"installing {', '.join(specs)}")
                    try:
                        toolchain.install(specs)
                    except toolchain.ToolchainError as error:
                        errors[specs] = command.excerpt(str(error))
                if specs in errors:
                    outcomes[library.name] = BuildFailure("unavailable", errors[specs])
                    break
        return outcomes

    def _build_isolating_failures(
        self, schema: Schema, libraries: Sequence[Library], root: Path
    ) -> Outcomes:
        if not libraries:
            return {}
        program = self._program(root, libraries)
        blamed = libraries if len(libraries) == 1 else []
        try:
            self._build(schema, program)
        except command.NotFoundError as error:
            blamed, failure = libraries, BuildFailure("unavailable", command.excerpt(str(error)))
        except _FetchError as error:
            blamed = self._blame(error, libraries) or blamed
            outcomes: Outcomes = {lib.name: _fetch_failure(lib, error.output) for lib in blamed}
            return outcomes | self._build_remaining(schema, libraries, blamed, root)
        except (command.CommandError, generate.RenderError, *generate.TEMPLATE_ERRORS) as error:
            output = str(error).replace(f"{program.folder}/", "")
            failure = BuildFailure("failed", f"the build failed: {command.excerpt(output)}", output)
            if blamed:
                self._log(f"{failure.reason}\nThe build is in {program.folder}")
        else:
            return {library.name: program for library in libraries}
        outcomes = {library.name: failure for library in blamed}
        return outcomes | self._build_remaining(schema, libraries, blamed, root)

    def _build_remaining(
        self, schema: Schema, libraries: Sequence[Library], blamed: Sequence[Library], root: Path
    ) -> Outcomes:
        """Build the libraries that were not blamed: together, or separately if none was."""
        remaining = [library for library in libraries if library not in blamed]
        outcomes: Outcomes = {}
        for group in [remaining] if blamed else [[library] for library in remaining]:
            outcomes |= self._build_isolating_failures(schema, group, root)
        return outcomes

    def _blame(self, error: _FetchError, libraries: Sequence[Library]) -> list[Library]:
        if error.offline:
            never_fetched = [library for library in libraries if not self._is_fetched(library)]
            return never_fetched or [lib for lib in libraries if lib.packages] or list(libraries)
        return [library for library in libraries if _errors_about(library, error.output)]

    def _build(self, schema: Schema, program: Program) -> None:
        count = len(program.libraries)
        subject = program.libraries[0].name if count == 1 else f"{count} libraries"
        label = self._worker.runtimes[self._runtime].title
        self._announce("building", f"building {subject} for {schema.root} on {label}")
        shutil.rmtree(program.folder, ignore_errors=True)
        context = program.context()
        generate.write_sources(self._worker, schema, program.libraries, context, program.folder)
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
        names = (f"{name}-{version}" for name, version in library.packages.items())
        return [folder / re.sub(r"[^\w.-]", "_", name) for name in names]

    def _is_fetched(self, library: Library) -> bool:
        return all(marker.exists() for marker in self._markers(library))


def _run_steps(steps: Sequence[Step], program: Program, *, download: bool) -> None:
    env = program.environment()
    override_kind = program.other and ("checkout" if program.other.checkout else "version")
    conditions = (None, override_kind, "outside" if program.worker.outside else None)
    for step in (step for step in steps if step.when in conditions):
        if any(map(step.applies_to, program.libraries)):
            command.run(program.arguments(step.run), program.folder, env, download=download)


def _errors_about(library: Library, output: str) -> list[str]:
    """Return the error lines of a failed fetch that mention one of a library's packages."""
    patterns = [rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)" for name in library.packages]
    errors = filter(re.compile(r"(?i)error|not found|forbidden").search, output.splitlines())
    return [line for line in errors if any(re.search(pattern, line) for pattern in patterns)]


def _fetch_failure(library: Library, output: str) -> BuildFailure:
    packages = ", ".join(f"{name} {version}" for name, version in library.packages.items())
    cause = command.excerpt("\n".join(_errors_about(library, output)) or output, lines=1)
    reason = f"could not fetch {packages or 'its build dependencies'}: {cause}"
    return BuildFailure("unavailable", reason, is_fetch_failure=True)


def _cpu_features() -> str:
    """Return what `-march=native` depends on, since a cache may move between machines."""
    flags = re.search(r"^(?:flags|Features)\s*:.*$", Path("/proc/cpuinfo").read_text(), re.M)
    return f"{platform.machine()} {flags.group() if flags else ''}"
