"""`serdemark run`."""

import sys
from pathlib import Path
from typing import Any, get_args

import click

from serdemark.cli import choosing, options, reading
from serdemark.errors import UserError
from serdemark.model import Gc, Operation


class _Remembered(click.Command):
    """Keeps its arguments as they were typed, for `--resume`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.obj = list(args)
        return super().parse_args(ctx, args)


@click.command(cls=_Remembered)
@choosing.libraries
@choosing.data
@click.option(
    "--study",
    "studies",
    multiple=True,
    metavar="NAME",
    help="Repeat a published study, or all of them.",
)
@click.option(
    "--scale",
    "scales",
    multiple=True,
    type=click.IntRange(1),
    metavar="N",
    help="Repeat the main list N times.  [default: 1]",
)
@click.option(
    "--like",
    metavar="RUN",
    type=click.Path(path_type=Path),
    help="Repeat a saved run's cases, with their settings and profile.",
)
@click.option(
    "--resume",
    metavar="RUN",
    type=click.Path(path_type=Path),
    help="Go on with a run that was stopped. It takes no other option.",
)
@click.option(
    "--hold",
    type=click.Choice(get_args(Operation)),
    help="Measure nothing, but hold one case in a loop for a profiler.",
)
@click.option(
    "--profile",
    type=click.Choice(["quick", "default", "thorough"]),
    help="1, 5 or 15 fresh processes a case.  [default: default]",
)
@click.option(
    "--cold",
    type=click.IntRange(0),
    metavar="N",
    help="Time the cold first call in N fresh processes.  [default: 0, 3 or 9 by profile]",
)
@click.option(
    "--gc",
    type=click.Choice(get_args(Gc)),
    help="Keep garbage collection out of the times, or count it and rank by the mean.  "
    "[default: excluded; included with --data]",
)
@click.option("--abilities", is_flag=True, help="Also try what each library can do.")
@click.option("--no-interop", is_flag=True, help="Do not give the libraries each other's bytes.")
@click.option("--strict", is_flag=True, help="Also fail on an unavailable or lossy library.")
@options.cpu
@choosing.conduct
@reading.options
def run(resume: Path | None, **chosen: Any) -> None:
    """Build the workers, measure, save the run and draw its charts.

    Options that choose what to measure can be given several times.
    """
    options.require_linux()
    from serdemark.cli import starting

    arguments = click.get_current_context().obj
    if resume is None:
        sys.exit(starting.start(arguments, **chosen))
    if len(arguments) > (1 if arguments[0].startswith("--resume=") else 2):
        raise UserError("--resume takes all its options from the run. Leave the others out.")
    sys.exit(starting.resume(resume, _parsed))


def _parsed(arguments: list[str]) -> dict[str, Any]:
    given = run.make_context("run", list(arguments)).params
    del given["resume"]
    return reading.gathered(given)
