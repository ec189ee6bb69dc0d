"""Check the results under load against planted adapters, and against programs at a fixed rate."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from pydantic import BaseModel

from benchmarks.validation import projects
from benchmarks.validation.tables import table
from benchmarks.validation.validation import ROOT, Validation
from serdemark.builder.program import Program
from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.results.result import BenchmarkResults, by_benchmark

_PLANTED = ROOT / "orchestrator/tests/data/contended"
_PACED = ["java/jackson-json", "csharp/system-text-json", "go/json", "python/json"]
_CORES = 0.5
"""The load that each program's rate is chosen to cause."""
_WARMUP_SECONDS, _SECONDS = 10, 16
_REPEATS = 3


class _Usage(BaseModel):
    cpu_ns_per_message: float


def report(validation: Validation) -> Iterator[str]:
    yield _planted(validation)
    yield _paced(validation)


def _planted(validation: Validation) -> str:
    folder = validation.worker_with_extras("go", _PLANTED)
    libraries = ["go/computing", "go/locking", "go/burning"]
    results = validation.run(
        "threads-planted",
        libraries=libraries,
        workers=folder,
        datasets="colorgroup",
        profile="quick",
        threads=2,
    )
    rows = [
        [
            row.id.library,
            f"{result.scaling:.2f}",
            f"{result.cpu.value / 1e3:.0f}",
            " ".join(result.flags),
        ]
        for row in results.rows
        for result in row.under_load
        if row.operation == "serialize" and result.threads == 2 and result.cpu
    ]
    return table(
        ["Planted adapter", "Scaling on two threads", "CPU for a message, µs", "Flags"], rows
    )


def _paced(validation: Validation) -> str:
    data = projects.short_person(validation.out / "short-person")
    mains = ROOT / "benchmarks/paced"
    programs = {
        name: projects.build(name, data, validation.out / "paced" / name, mains, _SECONDS)
        for name in _PACED
    }
    results = validation.run(
        "threads-paced",
        libraries=_PACED,
        datasets=data,
        gc="included",
        profile="quick",
        threads="all",
    )
    rows = []
    for benchmark in by_benchmark(results.rows):
        name, load_ns = benchmark.id.library, _load_ns(benchmark)
        measure = partial(_usage, programs[name], round(_CORES * 1e9 / load_ns))
        saved_names = (f"paced-{name.replace('/', '-')}-{repeat}" for repeat in range(_REPEATS))
        actual_ns = median(
            validation.once(saved, _Usage, measure).cpu_ns_per_message for saved in saved_names
        )
        errors = (ns / actual_ns - 1 for ns in (load_ns, benchmark.first.round_trip_ns or 0))
        rows.append([name, f"{actual_ns / 1e3:.0f}", *(f"{error:+.0%}" for error in errors)])
    return table(
        ["Library", "CPU for a round trip, µs", "Estimate under load", "From one thread"], rows
    )


def _load_ns(benchmark: BenchmarkResults) -> float:
    results = (benchmark.under_load(name, with_copy=False) for name in ROUND_TRIP_OPERATIONS)
    return sum(result.cpu.value for result in results if result and result.cpu)


def _usage(program: Program, rate: int, _scratch: Path) -> _Usage:
    """Run a program that prints its count every second, and read its CPU time from the kernel."""
    env = projects.environment(program) | {"RATE": str(rate), "DOTNET_gcServer": "1"}
    command = ["sh", "-c", projects.start_command(program)]
    readings: list[tuple[int, float]] = []
    with subprocess.Popen(
        command, cwd=program.folder, env=env, stdout=subprocess.PIPE, text=True
    ) as process:
        for line in (line for line in process.stdout or () if line.startswith("done ")):
            if len(readings) < _SECONDS - 1:  # At its last line, the program is exiting.
                root = psutil.Process(process.pid)
                tree = [root, *root.children(recursive=True)]
                readings.append(
                    (int(line.split()[1]), sum(sum(member.cpu_times()[:2]) for member in tree))
                )
    (first_count, first_seconds), (last_count, last_seconds) = (
        readings[_WARMUP_SECONDS - 1],
        readings[-1],
    )
    return _Usage(
        cpu_ns_per_message=1e9 * (last_seconds - first_seconds) / (last_count - first_count)
    )
