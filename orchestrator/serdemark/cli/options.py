"""The arguments that several commands share."""

from pathlib import Path

import click

run_folder = click.argument("run", required=False, type=click.Path(path_type=Path))
all_samples = click.option(
    "--all-samples", is_flag=True, help="Use every block, not just those on a quiet core."
)
workers = click.option(
    "--worker",
    "worker_folders",
    multiple=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Add the worker in this folder.",
)
