"""`serdemark run`: its options, and what they select."""

import sys
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from serdemark.cli import options, reading
from serdemark.model import Api, Gc, Mode

_several = partial(click.option, multiple=True)


@click.command()
@_several("-l", "--language", "languages", metavar="NAME", help="Only this language.")
@_several("--library", "libraries", metavar="GLOB", help="Only these libraries, as in 'go/*json*'.")
@_several("--wire-format", "formats", metavar="NAME", help="Only this format, as in protobuf.")
@_several(
    "-d",
    "--dataset",
    "datasets",
    metavar="NAME",
    help="A dataset's name or folder, or all.  [default: person]",
)
@_several(
    "--data",
    metavar="PATH",
    type=click.Path(path_type=Path),
    help="Your own JSON, JSON Lines, CSV, TSV or Avro file, or a folder of JSON files.",
)
@_several("--study", "studies", metavar="NAME", help="Repeat a published study, or all of them.")
@_several("--api", "apis", type=click.Choice(get_args(Api)), help="[default: bytes]")
@_several(
    "--mode",
    "modes",
    type=click.Choice(get_args(Mode)),
    help="The main list in one call, or item by item.  [default: whole; each for messages]",
)
@_several(
    "--scale",
    "scales",
    type=click.IntRange(1),
    metavar="N",
    help="Repeat the main list N times.  [default: 1]",
)
@_several("--runtime", "runtimes", metavar="NAME", help="A runtime from `list`, or all.")
@click.option(
    "--profile",
    type=click.Choice(["quick", "default", "thorough"]),
    default="default",
    show_default=True,
    help="1, 5 or 15 fresh processes a case.",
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
@options.cpu
@options.workers
@click.option("--system-toolchains", is_flag=True, help="Use the toolchains on PATH.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="A worker that takes longer to reply has hung.",
)
@click.option("--strict", is_flag=True, help="Also fail on an unavailable or lossy library.")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="A new folder for the run.  [default: results/DATE-TIME]",
)
@reading.options
def run(**chosen: Any) -> None:
    """Build the workers, measure, save the run and draw its charts.

    Options that choose what to measure can be given several times.
    """
    options.require_linux()
    from serdemark.cli.session import Request, execute

    sys.exit(execute(Request(**chosen)))
