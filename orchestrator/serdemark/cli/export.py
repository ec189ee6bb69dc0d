"""`serdemark export`."""

from pathlib import Path

import click

from serdemark.cli import options


@click.command()
@options.run_folder
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["json", "csv", "markdown"]),
    default="json",
    show_default=True,
)
@click.option("--raw", is_flag=True, help="A row for each sample instead.")
@options.all_samples
def export(run: Path | None, format_name: str, raw: bool, all_samples: bool) -> None:
    """Print a row for each case of a run. RUN is by default the newest in results/."""
    from serdemark.analysis.summary import summarize
    from serdemark.report import export as formats
    from serdemark.store.reader import open_run

    summary = summarize(open_run(run), gated=not all_samples)
    if not summary.run.is_complete:
        click.echo("This run is partial: it was stopped before its end.", err=True)
    click.echo(formats.export(summary, format_name, raw=raw).encode(), nl=False)
