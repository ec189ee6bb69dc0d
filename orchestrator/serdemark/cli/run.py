"""`serdemark run`: its options, and what they select."""

import sys
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from serdemark.cli import options, reading
from serdemark.model import Api, Gc, Mode, Operation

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
@_several(
    "--with",
    "others",
    metavar="ID=VERSION|PATH",
    help="Also measure a library at another version, or from a local checkout.",
)
@click.option(
    "--like",
    metavar="RUN",
    type=click.Path(path_type=Path),
    help="Repeat a saved run's cases, with their settings and profile.",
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
@options.cpu
@options.workers
@click.option("--system-toolchains", is_flag=True, help="Use the toolchains on PATH.")
@options.timeout
@click.option("--strict", is_flag=True, help="Also fail on an unavailable or lossy library.")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="A new folder for the run.  [default: results/DATE-TIME]",
)
@reading.options
def run(
    *,
    out: Path | None,
    cpu: int | None,
    system_toolchains: bool,
    timeout: float,
    strict: bool,
    hold: Operation | None,
    **chosen: Any,
) -> None:
    """Build the workers, measure, save the run and draw its charts.

    Options that choose what to measure can be given several times.
    """
    options.require_linux()
    from serdemark.cli import holding, selecting, session
    from serdemark.datasets import studies
    from serdemark.store.writer import check_free

    check_free(out)
    choice = selecting.Choice(**chosen)
    conduct = session.Conduct(out, cpu, system_toolchains, timeout, studies.find(choice.studies))
    jobs, profile = selecting.select(choice, conduct.studies)
    if hold:
        sys.exit(holding.hold(jobs, hold, conduct))
    sys.exit(session.execute(jobs, profile, conduct, strict=strict))
