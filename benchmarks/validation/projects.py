"""Standalone programs: the projects of `serdemark source --project`, each with another `main`."""

import json
import os
import shutil
from pathlib import Path

from benchmarks.validation.validation import timed
from serdemark import paths
from serdemark.builder import generate, manifest, project
from serdemark.builder.program import Program
from serdemark.data import dataset
from serdemark.runner.benchmark import payload_for

_DOCUMENTS = 200
"""The number of `person`'s documents to keep, since a project embeds its message as code."""
_TRUST_STORE = Path("/etc/ssl/certs/java/cacerts")


def short_person(folder: Path) -> Path:
    shutil.copytree(dataset.built_in()["person"], folder, dirs_exist_ok=True)
    person = json.loads((folder / "values.jsonl").read_bytes())
    person["Documents"] = person["Documents"][:_DOCUMENTS]
    (folder / "values.jsonl").write_text(json.dumps(person) + "\n")
    return folder


def build(library_id: str, data: Path, folder: Path, mains: Path, iterations: int) -> Program:
    """Write a library's project with its `main` from `mains`, and build it by running it once."""
    language, name = library_id.split("/")
    source = folder.with_name(f"{name}-worker")
    shutil.copytree(paths.WORKERS / language, source, dirs_exist_ok=True)
    for path in generate.files(mains / language):
        main = source / "project" / path
        main.replace(main.with_name(f"_{main.name}"))
        shutil.copyfile(mains / language / path, main)
    worker = manifest.load(source)
    library = worker.libraries[name]
    library = library.model_copy(update={"vars": {**library.vars, "iterations": iterations}})
    program = Program(worker, worker.runtimes_of(library)[0], (library,), folder, False)
    if not (folder / "built").exists():
        payload, _ = payload_for(worker, library, dataset.load(data), 1, "whole")
        project.write(worker, library, payload, folder, print)
        timed(["sh", project.RUN_SCRIPT], folder=folder, env=environment(program) | {"RATE": "1"})
        (folder / "built").touch()
    return program


def start_command(program: Program) -> str:
    """Return the shell command that starts a built project: the last line of its script."""
    start = (program.folder / project.RUN_SCRIPT).read_text().splitlines()[-1]
    return f"{start} --no-build" if start.startswith("dotnet") else start


def environment(program: Program) -> dict[str, str]:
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
