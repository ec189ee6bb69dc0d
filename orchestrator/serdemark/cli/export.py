"""`serdemark export`."""

import sys
from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.filters import filters


@click.command()
@options.run_folder
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["json", "csv", "markdown", "benchstat"]),
    default="json",
    show_default=True,
)
@click.option(
    "--table",
    type=click.Choice(["cases", "interop", "abilities"]),
    default="cases",
    show_default=True,
    help="The times, a row for each writer and reader, or one for each library and ability.",
)
@click.option("--raw", is_flag=True, help="A row for each sample instead.")
@options.all_samples
@filters
def export(
    run: Path | None, format_name: str, table: str, raw: bool, all_samples: bool, **chosen: Any
) -> None:
    """Print a row for each case of a run. RUN is by default the newest in results/."""
    from serdemark.analysis.narrowing import Filters, narrow
    from serdemark.analysis.summary import summarize
    from serdemark.report import export as formats
    from serdemark.store.reader import open_run

    summary = narrow(summarize(open_run(run), gated=not all_samples), Filters(**chosen))
    if not summary.run.is_complete:
        click.echo("This run is partial: it was stopped before its end.", err=True)
    pieces = formats.export(summary, format_name, table=table, raw=raw)
    sys.stdout.buffer.writelines(map(str.encode, pieces))
    sys.stdout.flush()
