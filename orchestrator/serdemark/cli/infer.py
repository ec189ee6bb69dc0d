"""`serdemark infer`."""

from pathlib import Path

import click

from serdemark.cli import reading
from serdemark.cli.report import command_line
from serdemark.intake.settings import Settings


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="A new folder for the dataset.  [default: NAME-dataset]",
)
@reading.options
def infer(file: Path, out: Path | None, settings: Settings) -> None:
    """Write a dataset folder for FILE, to edit and then run with -d.

    FILE is anything that `run --data` takes.
    """
    from serdemark.datasets import dataset
    from serdemark.store.writer import check_free

    check_free(out)
    [imported] = reading.read([file], settings)
    folder = out or Path(f"{imported.dataset.name}-dataset")
    check_free(folder)
    dataset.save(imported.dataset, imported.lines, folder)
    # A bare name would choose the built-in dataset of that name.
    path = f"./{folder}" if str(folder) in dataset.built_in() else str(folder)
    click.echo(f"The dataset is in {folder}; schema.avsc there holds its types.")
    click.echo(f"Next: {command_line('run', '-d', path, '--gc', 'included', '--profile', 'quick')}")
