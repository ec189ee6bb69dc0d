"""Write a standalone project that serializes and deserializes one message with one library."""

import math
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from serdemark.builder import generate
from serdemark.builder.manifest import Library, Worker
from serdemark.data.dataset import Payload
from serdemark.data.values import Value
from serdemark.errors import UserError
from serdemark.progress import Log

RUN_SCRIPT = "run.sh"
_MAX_NODES = 2_000
"""Compilers are slow with a longer literal, and Java's rejects it."""
_MAX_ITEMS = 3


def write(worker: Worker, library: Library, payload: Payload, target: Path, log: Log) -> list[Path]:
    """Write the files, and return their paths within the target."""
    if worker.project is None:
        raise UserError(f"the {worker.title} worker has no [project] table. Leave out --project.")
    if library.is_local:
        raise UserError(f"a project needs a published version of {library.title}. Give one.")
    context = {
        "cache": "$PWD/.cache",
        "prefixes": defaultdict(lambda: "$PREFIX"),
        "runtime": worker.runtimes[worker.runtimes_of(library)[0]],
        "library": library,
        "other": None,
        "outside": worker.outside is not None,
    }
    compilers = (step for step in worker.build if step.only != ["*"] and step.applies_to(library))
    commands = ([generate.expand(argument, context) for argument in step.run] for step in compilers)
    context["schema_commands"] = [" ".join(map(_shell_quote, command)) for command in commands]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        example = _example_value(payload.values, log)
        generate.write_sources(worker, payload.schema, [library], context, folder, example)
        needed = _needed_files(folder, ["formats/*", *worker.project.only_if_named])
        for path in needed:
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / path, target / path)
    return sorted(needed)


def _shell_quote(argument: str) -> str:
    """Quote with double quotes, so that the script's variables in an argument still expand."""
    return argument if re.fullmatch(r"[\w./=:,+-]+", argument) else f'"{argument}"'


def _needed_files(folder: Path, globs: Sequence[str]) -> list[Path]:
    """Return a folder's files, omitting those that match `globs` unless referenced."""
    optional = {path.relative_to(folder) for glob in globs for path in folder.glob(glob)}
    all_files = list(generate.files(folder))
    while True:
        needed = [path for path in all_files if optional.isdisjoint([path, *path.parents])]
        text = "".join((folder / path).read_text(encoding="utf-8") for path in needed)
        referenced = {path for path in optional if re.search(_reference_pattern(path), text)}
        if not referenced:
            return needed
        optional -= referenced


def _reference_pattern(path: Path) -> str:
    """Return a pattern for references to a package, schema file, module or class."""
    if not path.suffix:
        return "[./]".join(map(re.escape, path.parts[-2:])) + r"\b"
    return rf"\b{re.escape(path.name if path.parts[0] == 'formats' else path.stem)}\b"


def _example_value(values: Sequence[Value], log: Log) -> Value:
    """Return the first value that can be a literal, with its lists truncated if it is large."""
    for value in values:
        if all(math.isfinite(node) for node in _nodes(value) if isinstance(node, float)):
            if sum(1 for _ in _nodes(value)) <= _MAX_NODES:
                return value
            log(f"The message is long, so the project has only {_MAX_ITEMS} items of each list.")
            return _truncate_lists(value)
    raise UserError("every message holds a NaN or an infinity. Give one that has none.")


def _nodes(value: Value) -> Iterator[Value]:
    yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _nodes(item)


def _truncate_lists(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _truncate_lists(item) for key, item in value.items()}
    return list(map(_truncate_lists, value[:_MAX_ITEMS])) if isinstance(value, list) else value
