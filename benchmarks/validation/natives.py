"""Build and run each language's native harness, with its worker's toolchain and packages."""

import json
import re
import shutil
import subprocess
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from pydantic import BaseModel

from serdemark import paths
from serdemark.builder import manifest
from serdemark.builder.build import Builder, BuildFailure
from serdemark.builder.manifest import Purpose, Step, Worker
from serdemark.builder.program import Program
from serdemark.cli.output import log
from serdemark.data import dataset
from serdemark.errors import UserError
from serdemark.runner import host

NATIVE = Path(__file__).parents[1] / "native"
DATASETS = ("person", "colorgroup")
_ARTIFACTS = "BenchmarkDotNet.Artifacts"

Iterations = Iterator[tuple[str, float]]
"""A benchmark's name in its harness, and the mean nanoseconds of a call in one iteration."""


class HarnessRun(BaseModel):
    """The iterations of each benchmark, in one run of a harness."""

    iterations: dict[str, list[float]]


class Harness(BaseModel):
    """A `harness.toml`. `libraries` maps a keyword in its benchmarks' names to a library."""

    language: str
    title: str
    libraries: dict[str, str]
    conda: list[str] = []
    fetch: list[list[str]] = []
    build: list[list[str]] = []
    runs: list[list[str]]
    repeats: int = 3
    launch: Purpose = "cold"

    @property
    def library_ids(self) -> list[str]:
        return [f"{self.language}/{name}" for name in self.libraries.values()]

    def program(self) -> Program:
        worker = worker_of(self.language)
        shipped = [worker.libraries[name] for name in self.libraries.values()]
        libraries = [
            library.model_copy(update={"sources": [], "conda": library.conda + self.conda})
            for library in shipped
        ]
        folders = {"WORKER": str(worker.folder), "DATASETS": str(paths.SCHEMA / "datasets")}
        native = worker.model_copy(
            update={
                "folder": NATIVE / self.language,
                "env": worker.env | folders,
                "fetch": [Step(run=command) for command in self.fetch],
                "build": [Step(run=command) for command in self.build],
                "libraries": {library.name: library for library in libraries},
            }
        )
        builder = Builder(native, next(iter(worker.runtimes)), log=log)
        built = builder.build(dataset.find(DATASETS[0]).schema, libraries)[libraries[0].name]
        if isinstance(built, BuildFailure):
            raise UserError(f"{self.title} could not be built: {built.reason}")
        return built

    def run(self, cpu: int) -> HarnessRun:
        """Run the harness on a CPU, with the settings of its worker's `launch` purpose."""
        program = self.program()
        log(f"running {self.title}")
        shutil.rmtree(program.folder / _ARTIFACTS, ignore_errors=True)
        output = ""
        for arguments in self.runs:
            worker = program.worker.model_copy(update={"run": arguments})
            command, env = Program(
                worker, program.runtime, program.libraries, program.folder, False
            ).launch(program.libraries[0], self.launch)
            with host.pinned(cpu):
                completed = subprocess.run(
                    command,
                    cwd=program.folder,
                    env=env,
                    capture_output=True,
                    text=True,
                    check=False,
                )
            output += completed.stdout
            if completed.returncode:
                raise UserError(
                    f"{self.title} failed: {(completed.stdout + completed.stderr)[-2000:]}"
                )
        iterations = defaultdict(list)
        for name, ns in _READERS[self.language](program.folder, output):
            iterations[self._label(name.lower())].append(ns)
        if len(iterations) != 2 * len(DATASETS) * len(self.libraries):
            raise UserError(f"{self.title} did not report every benchmark: {output[-2000:]}")
        return HarnessRun(iterations=iterations)

    def _label(self, name: str) -> str:
        [library] = (
            library_name
            for keyword, library_name in self.libraries.items()
            if keyword.lower() in name
        )
        [dataset_name] = (dataset_name for dataset_name in DATASETS if dataset_name in name)
        operation = "deserialize" if "deserialize" in name else "serialize"
        return f"{self.language}/{library} {dataset_name} {operation}"


def worker_of(language: str) -> Worker:
    return manifest.load(paths.WORKERS / language)


def discover() -> dict[str, Harness]:
    return {
        path.parent.name: Harness(language=path.parent.name, **tomllib.loads(path.read_text()))
        for path in sorted(NATIVE.glob("*/harness.toml"))
    }


def _go_format(_: Path, output: str) -> Iterations:
    for name, ns in re.findall(r"^(Benchmark\S+)\s+\d+\s+([\d.]+) ns/op", output, re.M):
        yield name, float(ns)


def _benchmark_dot_net(folder: Path, _: str) -> Iterations:
    for path in (folder / _ARTIFACTS).glob("results/*-report-full.json"):
        for case in json.loads(path.read_text(encoding="utf-8-sig"))["Benchmarks"]:
            for ns in (case["Statistics"] or {}).get("OriginalValues", []):
                yield case["FullName"], ns


def _jmh(folder: Path, _: str) -> Iterations:
    for case in json.loads((folder / "result.json").read_text()):
        for ns in (ns for fork in case["primaryMetric"]["rawData"] for ns in fork):
            yield f"{case['benchmark']} {case['params']['dataset']}", ns


def _google_benchmark(folder: Path, _: str) -> Iterations:
    for case in json.loads((folder / "result.json").read_text())["benchmarks"]:
        if case["run_type"] == "iteration":
            yield case["name"], case["real_time"]


_READERS: dict[str, Callable[[Path, str], Iterations]] = {
    "cpp": _google_benchmark,
    "csharp": _benchmark_dot_net,
    "go": _go_format,
    "java": _jmh,
    "node": _go_format,
}
