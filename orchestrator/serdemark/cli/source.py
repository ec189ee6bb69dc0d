"""`serdemark source`."""

from pathlib import Path

import click

from serdemark.cli import options, reading
from serdemark.errors import UserError
from serdemark.intake.settings import Settings


@click.command()
@click.argument("library")
@click.option("-d", "--dataset", "name", metavar="NAME", help="A dataset.  [default: person]")
@click.option("--data", metavar="PATH", type=click.Path(path_type=Path), help="Your own file.")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="A new folder for the files.  [default: LANGUAGE-LIBRARY-source]",
)
@options.workers
@reading.options
def source(
    library: str,
    name: str | None,
    data: Path | None,
    out: Path | None,
    worker_folders: tuple[Path, ...],
    settings: Settings,
) -> None:
    """Write out the adapter, the types and the .proto that LIBRARY is measured with.

    LIBRARY is an id from `serdemark list`, as in go/protobuf. Nothing is downloaded or built.
    """
    from serdemark.datasets import dataset
    from serdemark.store.writer import check_free
    from serdemark.workers import handout, manifest

    worker, chosen = manifest.find(manifest.discover(worker_folders), library)
    if name and data:
        raise UserError("-d and --data each name the data. Give one of them.")
    folder = out or Path(f"{library.replace('/', '-')}-source")
    check_free(folder)
    imported = reading.read([data] if data else [], settings)
    schema = (imported[0].dataset if imported else dataset.find(name or "person")).schema
    if obstacle := chosen.obstacle(schema):
        raise UserError(f"{library} cannot carry this data: {obstacle}. Choose another library.")
    adapter, *others = handout.write(worker, chosen, schema, folder)
    click.echo("\n".join([f"{folder / adapter} (the adapter)", *(str(folder / o) for o in others)]))
