"""`serdemark infer`."""

from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.output import command_line, log, show
from serdemark.spec import RunSpec


@click.command()
@click.argument("file", type=options.DATA_PATH)
@options.out("A new folder for the dataset.  [default: NAME-dataset]")
@options.importing
def infer(file: Path, out: Path | None, **flags: Any) -> None:
    """Write a dataset folder for FILE, to edit and then run with -d.

    FILE is anything that `run --data` takes.
    """
    from serdemark.data import dataset
    from serdemark.data.importers.importer import import_files
    from serdemark.results.writer import require_unused

    require_unused(out)
    [imported] = import_files([file], RunSpec.parse(flags), log)
    folder = out or Path(f"{imported.dataset.name}-dataset")
    require_unused(folder)
    dataset.save(imported.dataset, folder)
    # A bare name would choose the built-in dataset of that name.
    path = f"./{folder}" if str(folder) in dataset.built_in() else str(folder)
    show(f"The dataset is in {folder}; schema.avsc there holds its types.")
    show(f"Next: {command_line('run', '-d', path, '--gc', 'included', '--profile', 'quick')}")
