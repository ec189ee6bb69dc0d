"""`serdemark interop` and `serdemark abilities`."""

import sys
from pathlib import Path
from typing import Any

import click

from serdemark.cli import choosing, options, reading


@click.command()
@options.run_folder
@choosing.libraries
@choosing.data
@choosing.conduct
@reading.options
def interop(run: Path | None, **chosen: Any) -> None:
    """Within each format, give every writer's bytes to every reader.

    Without RUN, it makes a run that holds no times. With RUN, it shows that run's matrices, and
    first adds them if they are missing.
    """
    from serdemark.cli import trial_session

    sys.exit(trial_session.execute("interop", run, **chosen))


@click.command()
@options.run_folder
@choosing.libraries
@click.option("--study", "studies", multiple=True, metavar="NAME", help="Judge a study's table.")
@choosing.conduct
def abilities(run: Path | None, **chosen: Any) -> None:
    """Try what each library can do: schema evolution, odd values, cut input and more.

    Without RUN, it makes a run that holds no times. With RUN, it shows the answers for that run's
    libraries, and first adds them if they are missing.
    """
    from serdemark.cli import trial_session

    sys.exit(trial_session.execute("abilities", run, **chosen))
