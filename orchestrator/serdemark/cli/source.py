"""`serdemark source`."""

import shlex
from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.output import log, show
from serdemark.errors import UserError
from serdemark.spec import RunSpec


@click.command()
@click.argument("library")
@click.option("-d", "--dataset", "name", metavar="NAME", help="A dataset.  [default: person]")
@click.option("--data", metavar="PATH", type=options.PATH, help="Your own file.")
@click.option(
    "--project",
    "is_project",
    is_flag=True,
    help="Write a project that stands alone, and writes and reads one message.",
)
@options.out("A new folder for the files.  [default: LANGUAGE-LIBRARY-source]")
@options.workers
@options.importing
def source(
    library: str,
    name: str | None,
    data: Path | None,
    is_project: bool,
    out: Path | None,
    workers: tuple[Path, ...],
    **chosen: Any,
) -> None:
    """Write out the adapter, the types and the .proto that LIBRARY is measured with.

    LIBRARY is an id from `serdemark list`, as in go/protobuf. Nothing is downloaded or built.
    """
    from serdemark.builder import catalogue, project, source_export
    from serdemark.data import dataset
    from serdemark.data.importers.importer import import_files
    from serdemark.results.writer import require_unused
    from serdemark.runner.benchmark import payload_for

    worker, found = catalogue.find(catalogue.discover(workers), library)
    if name and data:
        raise UserError("-d and --data each name the data. Give one of them.")
    folder = out or Path(f"{library.replace('/', '-')}-source")
    require_unused(folder)
    imported = import_files([data] if data else [], RunSpec.parse(chosen), log)
    given = imported[0].dataset if imported else dataset.find(name or "person")
    payload, reason = payload_for(worker, found, given, 1, given.usual_mode)
    if reason:
        raise UserError(f"{library} cannot carry this data: {reason}. Choose another library.")
    if is_project:
        show(
            "\n".join(
                str(folder / own) for own in project.write(worker, found, payload, folder, log)
            )
        )
        tools = ", ".join(spec.replace("==", " ") for spec in (*worker.toolchain, *found.conda))
        show(f"It was measured with these, from conda-forge: {tools}.")
        show(f"With them on PATH, run: sh {shlex.quote(str(folder / project.RUN_SCRIPT))}")
        return
    adapter, *others = source_export.write(worker, found, payload.schema, folder)
    show("\n".join([f"{folder / adapter} (the adapter)", *(str(folder / o) for o in others)]))
