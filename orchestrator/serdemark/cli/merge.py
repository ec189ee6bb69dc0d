"""`serdemark merge`."""

from pathlib import Path

import click

from serdemark.cli import options
from serdemark.cli.report import present, present_parts
from serdemark.spec import Filter


@click.command()
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=options.PATH)
@click.option("--out", metavar="DIR", required=True, type=options.PATH, help="A new folder.")
@options.no_charts
def merge(runs: tuple[Path, ...], out: Path, no_charts: bool) -> None:
    """Merge saved runs into one report.

    Runs from one kind of machine with the same settings become one run. Any others are shown side
    by side, and never ranked together.
    """
    from serdemark.results import merging
    from serdemark.results.filtering import open_results
    from serdemark.results.reader import parts_of

    merging.merge(runs, out)
    if parts_of(out):
        present_parts(out, None, with_charts=not no_charts)
    else:
        present(open_results(out, Filter()), None, with_charts=not no_charts, is_brief=True)
