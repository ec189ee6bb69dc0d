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
@click.argument("library_id", metavar="LIBRARY")
@click.option("-d", "--dataset", "name", metavar="NAME", help="A dataset.  [default: person]")
@click.option("--data", metavar="PATH", type=options.DATA_PATH, help="Your own file.")
@click.option(
    "--project",
    "is_project",
    is_flag=True,
    help="Write a standalone project that writes and reads one message.",
)
@click.option(
    "--package",
    metavar="NAME",
    help="The package of the .proto and the .avsc to adopt.  [default: the data's name]",
)
@options.out("A new folder for the files.  [default: LANGUAGE-LIBRARY-source]")
@options.workers
@options.importing
def source(
    library_id: str,
    name: str | None,
    data: Path | None,
    is_project: bool,
    package: str | None,
    out: Path | None,
    workers: tuple[Path, ...],
    **flags: Any,
) -> None:
    """Write out the adapter, the types and the .proto that LIBRARY is measured with.

    LIBRARY is an id from `serdemark list`, as in go/protobuf. Nothing is downloaded or built.
    """
    from serdemark.builder import catalogue, project, schema_export, source_export
    from serdemark.data import dataset
    from serdemark.data.importers.importer import import_files
    from serdemark.results.writer import require_unused
    from serdemark.runner.benchmark import payload_for

    worker, library = catalogue.find(catalogue.discover(workers), library_id)
    if name and data:
        raise UserError("-d and --data each name the data. Give one of them.")
    folder = out or Path(f"{library_id.replace('/', '-')}-source")
    require_unused(folder)
    imported = import_files([data] if data else [], RunSpec.parse(flags), log)
    source_dataset = imported[0].dataset if imported else dataset.find(name or "person")
    package = schema_export.package_name(source_dataset, package)
    payload, reason = payload_for(worker, library, source_dataset, 1, source_dataset.default_mode)
    if reason:
        raise UserError(f"{library_id} cannot carry this data: {reason}. Choose another library.")
    if is_project:
        paths = project.write(worker, library, payload, folder, log)
        show("\n".join(str(folder / path) for path in paths))
    else:
        adapter, *others = source_export.write(worker, library, payload.schema, folder)
        show(
            "\n".join(
                [f"{folder / adapter} (the adapter)", *(str(folder / path) for path in others)]
            )
        )
    if data or name not in (None, *dataset.built_in()):
        for path in schema_export.write(source_dataset, package, folder):
            show(f"{path} (the schema with your names, to adopt)")
    if is_project:
        tools = ", ".join(spec.replace("==", " ") for spec in (*worker.toolchain, *library.conda))
        show(f"It was measured with these, from conda-forge: {tools}.")
        show(f"With them on PATH, run: sh {shlex.quote(str(folder / project.RUN_SCRIPT))}")
