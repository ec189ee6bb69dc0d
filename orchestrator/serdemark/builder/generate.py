"""Lay out a worker's sources for one schema and one set of libraries."""

import functools
import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import jinja2

from serdemark import paths
from serdemark.builder.manifest import Library, Worker
from serdemark.builder.view import SchemaView
from serdemark.data.schema import Schema
from serdemark.data.values import Value

FORMATS = paths.SCHEMA / "formats"
_LITTER = {"node_modules", "__pycache__", "bin", "obj", "target"}


def files(folder: Path) -> Iterator[Path]:
    """Yield the source files below a folder, relative to it, in a fixed order."""
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        hidden = any(part.startswith(".") or part in _LITTER for part in relative.parts[:-1])
        if path.is_file() and not hidden:
            yield relative


def inputs(worker: Worker) -> Iterator[tuple[Path, list[Path]]]:
    """Yield each folder that a build is made from, with its files. A later file wins."""
    for folder in (worker.folder, FORMATS):
        yield folder, list(files(folder))
    if worker.outside:
        yield worker.outside.folder, [Path(source) for source in worker.outside.sources]


def expand(text: str, context: Mapping[str, Any]) -> str:
    """Fill in the placeholders of a string from a manifest."""
    return _compiled(text).render(context) if "{" in text else text


@functools.cache
def _compiled(text: str) -> jinja2.Template:
    return _environment().from_string(text)


def view(worker: Worker, schema: Schema) -> SchemaView:
    """Name a schema's types and fields safely for a worker and for the schema compilers."""
    reserved = (FORMATS / "reserved.txt").read_text(encoding="utf-8") + " " + worker.reserved
    return SchemaView(schema, reserved.split())


def lay_out(
    worker: Worker,
    schema: Schema,
    libraries: Sequence[Library],
    context: Mapping[str, Any],
    target: Path,
    example: Value = None,
) -> None:
    """Copy the sources that these libraries need, render the templates, and add `formats/`.

    With an `example` value, the result is the project that writes and reads it, and no worker.
    """
    model = view(worker, schema)
    model.example = example
    wanted = {source for library in libraries for source in library.sources}
    claimed = {source for library in worker.libraries.values() for source in library.sources}
    claimed |= set(worker.outside.shipped_sources if worker.outside else ())
    context = {
        **context,
        "schema": model,
        "libraries": libraries,
        "sources": wanted,
        "no_default_constructor": worker.no_default_constructor,
    }
    for folder, sources in inputs(worker):
        destination = target / "formats" if folder == FORMATS else target
        templates = _environment(folder, worker.folder)
        for source in sources:
            is_macros = source.name.startswith("_") and source.suffix == ".j2"
            place = _place(source, worker, is_project=example is not None)
            if is_macros or source.as_posix() in claimed - wanted or place is None:
                continue
            if source.suffix == ".j2":
                template = templates.get_template(source.as_posix())
                for path, own_context in _renderings(place.with_suffix(""), context):
                    text = template.render(own_context)
                    _with_folder(destination / path).write_text(text, encoding="utf-8")
            else:
                shutil.copyfile(folder / source, _with_folder(destination / place))
    (target / "formats" / "dataset.avsc").write_text(json.dumps(model.avro(), indent=2))


def _place(source: Path, worker: Worker, *, is_project: bool) -> Path | None:
    """Return where a worker's file goes, if anywhere."""
    if worker.project is None:
        return source
    if source.parts[0] == "project":
        return source.relative_to("project") if is_project else None
    globs = ["worker.toml", "reserved.txt", *worker.project.leave_out]
    is_left_out = any(fnmatchcase(source.as_posix(), glob) for glob in globs)
    return None if is_project and is_left_out else source


def _renderings(path: Path, context: Mapping[str, Any]) -> Iterator[tuple[Path, Mapping[str, Any]]]:
    """Yield each file that a template makes, with its context.

    A path that holds `@libraries@` makes one for each library, and one that holds `@records@` or
    another list of the schema's makes one for each type in that list.
    """
    marker = re.search(r"@(\w+)@", str(path))
    if marker is None:
        yield path, context
        return
    if marker[1] == "libraries":
        variable, items = "library", context["libraries"]
    else:
        variable, items = "type", getattr(context["schema"], marker[1])
    for item in items:
        yield Path(str(path).replace(marker[0], item.name)), {**context, variable: item}


def _with_folder(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _quote_utf8(text: str | bytes) -> str:
    data = text.encode() if isinstance(text, str) else text
    plain = frozenset(range(0x20, 0x7F)) - frozenset(b'"\\?')
    return '"' + "".join(chr(b) if b in plain else f"\\{b:03o}" for b in data) + '"'


def _json_escape(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _environment(*folders: Path) -> jinja2.Environment:
    shared = jinja2.PrefixLoader({"formats": jinja2.FileSystemLoader(FORMATS)})
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(folders), shared]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(quote=json.dumps, quote_utf8=_quote_utf8, json_escape=_json_escape)
    return environment
