"""Rewrite the generated parts of the manual, and the run format's JSON Schema."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import TypeAdapter

from serdemark.builder import catalogue, manifest
from serdemark.data import studies as built_in
from serdemark.records.events import Event
from serdemark.records.interop import Abilities, Interop
from serdemark.records.manifest import Manifest, Unfinished
from serdemark.report import layout
from serdemark.report.text import studies
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize

ROOT = Path(__file__).parents[1]
_GENERATED = re.compile(r"(?<=<!-- `make docs` writes the rest of this page. -->\n).*", re.DOTALL)


def library_tables() -> Iterator[str]:
    header = ["Library", "Format", "Version", "APIs", "Schema", "Times", "Differs", "Notes"]
    for worker in catalogue.discover():
        rows = [
            [
                f"[{library.name}]({library.guide})",
                library.format,
                library.version or "built in",
                ", ".join(library.apis),
                "needed" if library.needs_schema else "",
                library.timestamps,
                ", ".join(library.differs or ()),
                layout.escape(" ".join(_notes(library))),
            ]
            for library in worker.libraries.values()
        ]
        runtimes = ", ".join(f"`{name}`" for name in worker.runtimes)
        yield f"## {worker.title}\n\nIds start with `{worker.language}/`. Runtimes: {runtimes}."
        yield layout.markdown(header, rows, range(len(header)))


def _notes(library: manifest.Library) -> Iterator[str]:
    if library.note:
        yield library.note
    if library.partner:
        yield f"Only {library.operations[0]}; verification uses {library.partner}."
    if library.unmaintained:
        yield f"Not maintained. {library.unmaintained}"
    if library.runtimes:
        yield f"Only on {', '.join(library.runtimes)}."
    if library.cannot:
        yield f"Cannot express: {', '.join(library.cannot)}."


def study_pages() -> Iterator[str]:
    results = summarize(open_run(ROOT / "results" / "studies"))
    second = summarize(open_run(ROOT / "results" / "source-builds"))
    for study in built_in.find(list(results.run.manifest.studies)).values():
        yield studies.markdown(results, study, "##", second).rstrip()


def generated() -> dict[Path, str]:
    """Return what each file should hold."""
    schema = TypeAdapter(Manifest | Event | Interop | Abilities | Unfinished).json_schema(
        by_alias=True
    )
    files = {ROOT / "schema" / "run.schema.json": json.dumps(schema, indent=1) + "\n"}
    for name, parts in (("libraries.md", library_tables()), ("studies.md", study_pages())):
        path = ROOT / "docs" / name
        head = _GENERATED.sub("", path.read_text(encoding="utf-8"))
        files[path] = head + "\n" + "\n\n".join(parts) + "\n"
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
