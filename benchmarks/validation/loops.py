"""Compare each language's fastest JSON and Protobuf results with a plain timing loop.

A loop is the project of `serdemark source --project`, with a `main` from `benchmarks/loops`. It has
none of the worker's harness, and its runtime has the default settings.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.validation import projects
from benchmarks.validation.accurate import quiet_mean
from benchmarks.validation.tables import table, time_of
from benchmarks.validation.validation import ROOT, Finished, Validation, timed
from serdemark.builder.program import Program
from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.spec import language_of

LIBRARIES = [
    *("cpp/simdjson", "cpp/protobuf+arena", "csharp/system-text-json+relaxed"),
    *("csharp/google-protobuf", "go/sonic", "go/gogo", "java/dsl-json", "java/protobuf"),
    *("node/json", "node/protobufjs", "python/msgspec-json", "python/protobuf"),
    *("rust/sonic-rs", "rust/prost"),
]
_REPEATS = 6
"""Each repeat runs the loop and then serdemark, so that machine drift cancels in their ratio.
A slow period can outlast either, so the median ratio is reported."""
_ITERATIONS = {"csharp": 80, "java": 80}
_DEFAULT_ITERATIONS = 30


def report(validation: Validation) -> Iterator[str]:
    data = projects.short_person(validation.out / "short-person")
    loops = {name: _build(name, data, validation.out / "loops" / name) for name in LIBRARIES}
    ratios: defaultdict[str, list[float]] = defaultdict(list)
    for repeat in range(_REPEATS):
        for name, loop in loops.items():
            saved = f"loop-{name.replace('/', '-')}-{repeat}"
            output = validation.once(saved, Finished, partial(_run, loop, validation.cpu)).output
            measured = validation.run(
                f"{saved}-ours", libraries=name, datasets=data, gc="included", profile="quick"
            )
            for row in (row for row in measured.rows if row.operation in ROUND_TRIP_OPERATIONS):
                iterations = re.findall(rf"^{row.operation} (\d+)$", output, re.MULTILINE)
                loop_ns = quiet_mean([float(ns) for ns in iterations])
                ratios[f"{name} {row.operation}"].append(time_of(row) / loop_ns)
    gaps = {result: median(result_ratios) - 1 for result, result_ratios in ratios.items()}
    yield table(
        ["Result", "Off by", "Min", "Max"],
        [
            [
                result,
                *(
                    f"{gap:+.1%}"
                    for gap in (gaps[result], min(result_ratios) - 1, max(result_ratios) - 1)
                ),
            ]
            for result, result_ratios in ratios.items()
        ],
    )
    yield f"{sum(abs(gap) <= 0.1 for gap in gaps.values())} of {len(gaps)} are within 10%."


def _build(library_id: str, data: Path, folder: Path) -> Program:
    iterations = _ITERATIONS.get(language_of(library_id), _DEFAULT_ITERATIONS)
    return projects.build(library_id, data, folder, ROOT / "benchmarks/loops", iterations)


def _run(program: Program, cpu: int, _scratch: Path) -> Finished:
    pinned = ["taskset", "-c", str(cpu), "sh", "-c", projects.start_command(program)]
    return timed(pinned, folder=program.folder, env=projects.environment(program))
