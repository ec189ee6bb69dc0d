"""Usage: lint.py [LANGUAGE]... Runs the linters and type checkers, by default all of them.

A worker's sources import generated code, so `.ci/lint-LANGUAGE` gets a finished build, and
runs with that worker's toolchain. A second build, if any, holds the table-only libraries.
"""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from serdemark import parallel
from serdemark.builder import catalogue, manifest, toolchain
from serdemark.builder.build import Builder
from serdemark.builder.program import Program
from serdemark.compat.conformance.all_types import ALL_TYPES, common_table
from serdemark.data import dataset
from serdemark.data.schema import Schema

Check = tuple[list[str], Mapping[str, str] | None]
SLOW_TABLE_BUILDS = ("rust",)
"""These take minutes to build their table-only libraries, which get only the formatter."""


def python_checks() -> Iterator[Check]:
    for command in ("ruff format --check . .ci", "ruff check . .ci", "mypy"):
        yield [sys.executable, "-m", *command.split()], None
    yield [str(Path(sys.executable).with_name("lint-imports")), "--no-cache"], None
    tools = toolchain.install(["shellcheck==0.11.0", "actionlint==1.7.12"]).path / "bin"
    yield [str(tools / "actionlint"), "examples/compare.yml"], None
    scripts = [".ci/run", *Path(".ci").glob("lint-*"), *Path("scripts").glob("*.sh")]
    yield [str(tools / "shellcheck"), *map(str, scripts)], None


def worker_check(worker: manifest.Worker) -> Check:
    """Use builds that the tests made, unless one lacks a library, which the linter would miss."""
    general = [library for library in worker.libraries.values() if not library.tables_only]
    schema = dataset.load(ALL_TYPES).schema
    if any(library.unsupported_reason(schema) for library in general):
        schema = dataset.find("northwind").schema
    programs = [largest_program(worker, general, schema)]
    tabular = [library for library in worker.libraries.values() if library.tables_only]
    if tabular and worker.language not in SLOW_TABLE_BUILDS:
        programs.append(largest_program(worker, tabular, common_table(tabular).schema))
    folders = (str(program.folder) for program in programs)
    return ["bash", f".ci/lint-{worker.language}", *folders], programs[0].environment()


def largest_program(
    worker: manifest.Worker, libraries: list[manifest.Library], schema: Schema
) -> Program:
    runtime = next(iter(worker.runtimes))
    supported = [
        library
        for library in libraries
        if worker.runtimes_of(library)[0] == runtime and not library.unsupported_reason(schema)
    ]
    built = Builder(worker, runtime).build(schema, supported).values()
    programs = [program for program in built if isinstance(program, Program)]
    return max(programs, key=lambda program: len(program.libraries))


def checks(languages: list[str]) -> Iterator[Check]:
    if "python" in languages or not languages:
        yield from python_checks()
    for worker in catalogue.discover():
        if worker.language in languages or not languages:
            yield worker_check(worker)


def passes(check: Check) -> bool:
    """Print a check's output in one piece, since several run at once."""
    command, env = check
    result = subprocess.run(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    print(f"$ {' '.join(command)}\n{result.stdout}", end="", flush=True)
    return result.returncode == 0


def main() -> int:
    all_checks = list(checks(sys.argv[1:]))
    outcomes = zip(all_checks, parallel.map_in_threads(passes, all_checks), strict=True)
    failed = [" ".join(command) for (command, _), passed in outcomes if not passed]
    print("\n".join(f"Failed: {command}" for command in failed) or "The linters found nothing.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
