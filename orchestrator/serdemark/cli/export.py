"""`serdemark export`."""

from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.output import log, show_export
from serdemark.spec import Filter


@click.command()
@options.run_folder
@options.output_format("json", "csv", "markdown", "readme", "benchstat")
@click.option(
    "--table",
    type=click.Choice(["cases", "interop", "abilities", "recommendation", "compression", "load"]),
    default="cases",
    show_default=True,
    help="The times; a row for each writer and reader; one for each library and ability; what "
    "`recommend` gives; a row for each library, codec and size of a batch; or a row for each "
    "operation and number of threads.",
)
@click.option("--raw", is_flag=True, help="A row for each sample instead.")
@click.option(
    "--baseline",
    metavar="LIBRARY",
    help="What --format readme compares the others with.  [default: the usual JSON]",
)
@options.all_samples
@options.filters
def export(
    run: Path | None,
    format_name: str,
    table: str,
    raw: bool,
    baseline: str | None,
    all_samples: bool,
    **flags: Any,
) -> None:
    """Print a row for each result of a run. RUN is by default the newest in results/."""
    from serdemark.report.export import formats as formats
    from serdemark.results.reader import open_run
    from serdemark.results.summary import summarize

    results = summarize(open_run(run), all_samples=all_samples)
    if not results.run.is_complete:
        log("This run is partial: it was interrupted.")
    filter_ = Filter.parse(flags)
    show_export(formats.export(results, filter_, format_name, table, raw=raw, baseline=baseline))
