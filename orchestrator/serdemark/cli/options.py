"""The arguments and checks that several commands share."""

import sys
from pathlib import Path

import click

from serdemark.errors import UserError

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
timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="A worker that takes longer to reply has hung.",
)
cpu = click.option("--cpu", type=int, metavar="N", help="The CPU to measure on.")


def require_linux() -> None:
    if sys.platform != "linux":
        raise UserError("measuring needs Linux or WSL. From a checkout, use `make docker-run`.")
