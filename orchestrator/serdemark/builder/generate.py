"""Generate a worker's sources for one schema and one set of libraries."""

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
from serdemark.errors import UserError

FORMATS = paths.SCHEMA / "formats"
_IGNORED = {"node_modules", "__pycache__", "bin", "obj", "target"}
# Jinja does not wrap the errors that a template's expressions raise.
_EXPRESSION_ERRORS = (ArithmeticError, AttributeError, RecursionError, TypeError, ValueError)
TEMPLATE_ERRORS = (jinja2.TemplateError, *_EXPRESSION_ERRORS)


class RenderError(UserError):
    """A worker's template could not be rendered."""


def files(folder: Path) -> Iterator[Path]:
    """Yield the source files below a folder, relative to it, in a fixed order."""
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        hidden = any(part.startswith(".") or part in _IGNORED for part in relative.parts[:-1])
        if path.is_file() and not hidden:
            yield relative


def inputs(worker: Worker) -> Iterator[tuple[Path, list[Path]]]:
    """Yield each input folder of a build with its files. Later files override earlier ones."""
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
    """Return the schema's template view, with names that are safe in the worker's language."""
    reserved = (FORMATS / "reserved.txt").read_text(encoding="utf-8") + " " + worker.reserved
    return SchemaView(schema, reserved.split())


def write_sources(
    worker: Worker,
    schema: Schema,
    libraries: Sequence[Library],
    context: Mapping[str, Any],
    target: Path,
    example: Value = None,
) -> None:
    """Copy the sources that these libraries need, render the templates, and add `formats/`.

    With an `example` value, the output is a standalone project for that value instead of a worker.
    """
    schema_view = view(worker, schema)
    schema_view.example = example
    needed = {source for library in libraries for source in library.sources}
    optional = {source for library in worker.buildable.values() for source in library.sources}
    optional |= set(worker.outside.shipped_sources if worker.outside else ())
    context = {**context, "schema": schema_view, "libraries": libraries, "sources": needed}
    context |= {"no_default_constructor": worker.no_default_constructor}
    for folder, sources in inputs(worker):
        destination = target / "formats" if folder == FORMATS else target
        templates = _environment(folder, worker.folder)
        for source in sources:
            is_macros = source.name.startswith("_") and source.suffix == ".j2"
            output_path = _output_path(source, worker, is_project=example is not None)
            if is_macros or source.as_posix() in optional - needed or output_path is None:
                continue
            if source.suffix == ".j2":
                for path, file_context in _renderings(output_path.with_suffix(""), context):
                    text = _render_file(templates, source, file_context)
                    _ensure_parent(destination / path).write_text(text, encoding="utf-8")
            else:
                shutil.copyfile(folder / source, _ensure_parent(destination / output_path))
    (target / "formats" / "dataset.avsc").write_text(json.dumps(schema_view.avro(), indent=2))


def _render_file(templates: jinja2.Environment, source: Path, context: Mapping[str, Any]) -> str:
    try:
        return templates.get_template(source.as_posix()).render(context)
    except TEMPLATE_ERRORS as error:
        raise RenderError(f"{error}. Fix the template {source}.") from error


def render_format(template: str, context: Mapping[str, Any]) -> str:
    """Render a template of `schema/formats/`."""
    return _environment().get_template(f"formats/{template}").render(context)


def _output_path(source: Path, worker: Worker, *, is_project: bool) -> Path | None:
    """Return the output path of a worker's file, or None if it is excluded."""
    if worker.project is None:
        return source
    if source.parts[0] == "project":
        return source.relative_to("project") if is_project else None
    globs = ["worker.toml", "reserved.txt", *worker.project.leave_out]
    is_excluded = any(fnmatchcase(source.as_posix(), glob) for glob in globs)
    return None if is_project and is_excluded else source


def _renderings(path: Path, context: Mapping[str, Any]) -> Iterator[tuple[Path, Mapping[str, Any]]]:
    """Yield the path and context of each file that a template generates.

    A path with `@libraries@` generates one file per library. One with `@records@`, or the name of
    another list in the schema view, generates one file per type in that list.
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


def _ensure_parent(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _quote_utf8(text: str | bytes) -> str:
    data = text.encode() if isinstance(text, str) else text
    safe = frozenset(range(0x20, 0x7F)) - frozenset(b'"\\?')
    return '"' + "".join(chr(byte) if byte in safe else f"\\{byte:03o}" for byte in data) + '"'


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
