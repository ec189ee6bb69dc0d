"""`serdemark compare`."""

import re
import sys
from pathlib import Path
from typing import Any

import click

from serdemark.cli.filters import filters


def _share(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?%", text):
        raise click.BadParameter(f"{text!r} is not a percentage. Write it as in 10%.")
    return float(text[:-1]) / 100


@click.command()
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option(
    "--fail-if-slower",
    "limit",
    metavar="N%",
    callback=_share,
    help="Exit with 1 if a case is slower by more than this, beyond the noise, or broke.",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "markdown"]),
    default="text",
    show_default=True,
)
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the chart and the Markdown go.  [default: NEW/compare]",
)
@filters
def compare(
    old: Path, new: Path, limit: float | None, format_name: str, out: Path | None, **chosen: Any
) -> None:
    """Tell which cases got slower or faster from one run to another."""
    from serdemark.analysis import comparison
    from serdemark.analysis.narrowing import Filters, narrow
    from serdemark.analysis.summary import summarize
    from serdemark.report import changes, drawing
    from serdemark.store.reader import open_run

    before, after = (narrow(summarize(open_run(run)), Filters(**chosen)) for run in (old, new))
    found = comparison.compare(before, after)
    markdown = changes.markdown(found, limit)
    click.echo(markdown if format_name == "markdown" else changes.text(found, limit))

    folder = out or new / "compare"
    charts = changes.charts(found)
    drawing.save_all(charts, folder)
    (folder / "compare.md").write_text(f"{markdown}\n", encoding="utf-8")
    written = ["compare.md", *(f"{chart.name}.png" for chart in charts)]
    click.echo(f"\nWrote {' and '.join(written)} in {folder}", err=True)
    if limit is not None and found.failures(limit):
        sys.exit(1)
