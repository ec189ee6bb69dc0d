"""Write a small project that stands alone, and writes and reads one message with one library."""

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
_MAX_PARTS = 2_000
"""Compilers are slow with a longer literal, and Java's refuses it."""
_KEPT_ITEMS = 3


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
    compilers = (own for own in worker.build if own.only != ["*"] and own.is_for(library))
    commands = ([generate.expand(word, context) for word in step.run] for step in compilers)
    context["schema_commands"] = [" ".join(map(_quoted, words)) for words in commands]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        example = _example(payload.values, log)
        generate.lay_out(worker, payload.schema, [library], context, folder, example)
        kept = _used(folder, ["formats/*", *worker.project.only_if_named])
        for path in kept:
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / path, target / path)
    return sorted(kept)


def _quoted(word: str) -> str:
    """A word of the manifest may hold one of the script's variables, which must stay alive."""
    return word if re.fullmatch(r"[\w./=:,+-]+", word) else f'"{word}"'


def _used(folder: Path, globs: Sequence[str]) -> list[Path]:
    """Return the files, but of those that the globs match only the ones that the rest lead to."""
    optional = {path.relative_to(folder) for glob in globs for path in folder.glob(glob)}
    every = list(generate.files(folder))
    while True:
        kept = [path for path in every if optional.isdisjoint([path, *path.parents])]
        text = "".join((folder / path).read_text(encoding="utf-8") for path in kept)
        named = {path for path in optional if re.search(_mention(path), text)}
        if not named:
            return kept
        optional -= named


def _mention(path: Path) -> str:
    """Return the pattern by which code names a package, a schema file, or a module or class."""
    if not path.suffix:
        return "[./]".join(map(re.escape, path.parts[-2:])) + r"\b"
    return rf"\b{re.escape(path.name if path.parts[0] == 'formats' else path.stem)}\b"


def _example(values: Sequence[Value], log: Log) -> Value:
    """Return the first value that source code can spell, with its lists cut if it is long."""
    for value in values:
        if all(math.isfinite(part) for part in _parts(value) if isinstance(part, float)):
            if sum(1 for _ in _parts(value)) <= _MAX_PARTS:
                return value
            log(f"The message is long, so the project has only {_KEPT_ITEMS} items of each list.")
            return _shortened(value)
    raise UserError("every message holds a NaN or an infinity. Give one that has none.")


def _parts(value: Value) -> Iterator[Value]:
    yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)


def _shortened(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _shortened(item) for key, item in value.items()}
    return list(map(_shortened, value[:_KEPT_ITEMS])) if isinstance(value, list) else value
