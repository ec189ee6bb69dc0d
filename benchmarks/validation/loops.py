"""Compare each language's fastest JSON and Protobuf results with a plain timing loop.

A loop is the project of `serdemark source --project`, with a `main` from `benchmarks/loops`. It has
none of the worker's harness, and its runtime has the default settings.
"""

import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.validation.accurate import quiet_mean
from benchmarks.validation.tables import table, time_of
from benchmarks.validation.validation import ROOT, Finished, Validation, timed
from serdemark import paths
from serdemark.builder import generate, manifest, project
from serdemark.builder.program import Program
from serdemark.data import dataset
from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.runner.benchmark import payload_for

LIBRARIES = [
    *("cpp/simdjson", "cpp/protobuf+arena", "csharp/system-text-json+relaxed"),
    *("csharp/google-protobuf", "go/sonic", "go/gogo", "java/dsl-json", "java/protobuf"),
    *("node/json", "node/protobufjs", "python/msgspec-json", "python/protobuf"),
    *("rust/sonic-rs", "rust/prost"),
]
_DOCUMENTS = 200
"""The number of `person`'s documents to keep, since a project embeds its message as code."""
_REPEATS = 6
"""Each repeat runs the loop and then serdemark, so that machine drift cancels in their ratio.
A slow period can outlast either, so the median ratio is reported."""
_ITERATIONS = {"csharp": 80, "java": 80}
_DEFAULT_ITERATIONS = 30
_TRUST_STORE = Path("/etc/ssl/certs/java/cacerts")


def report(validation: Validation) -> Iterator[str]:
    data = _short_person(validation.out / "short-person")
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


def _short_person(folder: Path) -> Path:
    shutil.copytree(dataset.built_in()["person"], folder, dirs_exist_ok=True)
    person = json.loads((folder / "values.jsonl").read_bytes())
    person["Documents"] = person["Documents"][:_DOCUMENTS]
    (folder / "values.jsonl").write_text(json.dumps(person) + "\n")
    return folder


def _build(library_id: str, data: Path, folder: Path) -> Program:
    """Write a library's project with the loop as its `main`, and build it by running it once."""
    language, name = library_id.split("/")
    source = folder.with_name(f"{name}-worker")
    shutil.copytree(paths.WORKERS / language, source, dirs_exist_ok=True)
    for path in generate.files(ROOT / "benchmarks/loops" / language):
        main = source / "project" / path
        main.replace(main.with_name(f"_{main.name}"))
        shutil.copyfile(ROOT / "benchmarks/loops" / language / path, main)
    worker = manifest.load(source)
    library = worker.libraries[name]
    iterations = _ITERATIONS.get(language, _DEFAULT_ITERATIONS)
    library = library.model_copy(update={"vars": {**library.vars, "iterations": iterations}})
    program = Program(worker, worker.runtimes_of(library)[0], (library,), folder, False)
    if not (folder / "built").exists():
        payload, _ = payload_for(worker, library, dataset.load(data), 1, "whole")
        project.write(worker, library, payload, folder, print)
        timed(["sh", project.RUN_SCRIPT], folder=folder, env=_environment(program))
        (folder / "built").touch()
    return program


def _run(program: Program, cpu: int, _scratch: Path) -> Finished:
    """Run a built project, using the last line of its script."""
    start = (program.folder / project.RUN_SCRIPT).read_text().splitlines()[-1]
    start += " --no-build" if start.startswith("dotnet") else ""
    pinned = ["taskset", "-c", str(cpu), "sh", "-c", start]
    return timed(pinned, folder=program.folder, env=_environment(program))


def _environment(program: Program) -> dict[str, str]:
    """Return an environment that turns a project's debug build into a release build."""
    context, env = program.context(), program.environment()
    maven = f"-Dmaven.repo.local={context['cache']}/repository"
    maven += f" -Djavax.net.ssl.trustStore={_TRUST_STORE}" if _TRUST_STORE.exists() else ""
    rust = {
        "OPT_LEVEL": "3",
        "DEBUG_ASSERTIONS": "false",
        "OVERFLOW_CHECKS": "false",
        "LTO": "true",
    }
    rust |= {"DEBUG": "false", "INCREMENTAL": "false", "CODEGEN_UNITS": "16"}
    return env | {
        "PATH": env["PATH"] + os.pathsep + env.get("DOTNET_ROOT", ""),
        "PREFIX": context["prefixes"].get(program.libraries[0].name, ""),
        "MAVEN_OPTS": f"{os.environ.get('MAVEN_OPTS', '')} {maven}",
        # These two match the defaults on a machine with more than one CPU.
        "JDK_JAVA_OPTIONS": "-XX:+UseG1GC",
        "DOTNET_PROCESSOR_COUNT": "2",
        "Configuration": "Release",
        "CXXFLAGS": " ".join(program.worker.flags) if program.worker.language == "cpp" else "",
        **{f"CARGO_PROFILE_DEV_{key}": value for key, value in rust.items()},
    }
