"""`serdemark compare`."""

import sys
from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.output import log, show
from serdemark.spec import Filter, parse_percentage


@click.command()
@click.argument("old", type=options.PATH)
@click.argument("new", type=options.PATH)
@click.option(
    "--fail-if-slower",
    metavar="N%",
    help="Exit with 1 if a result is slower by more than this, beyond the noise, or broke.",
)
@click.option("--strict", is_flag=True, help="Exit with 3 if a result could not be judged.")
@options.output_format("text", "markdown")
@options.out("Where the chart and the Markdown go.  [default: NEW/compare]")
@options.filters
def compare(
    old: Path,
    new: Path,
    fail_if_slower: str | None,
    strict: bool,
    format_name: str,
    out: Path | None,
    **flags: Any,
) -> None:
    """Show what got slower or faster from one saved run to another."""
    from serdemark.report import publishing
    from serdemark.report.text import comparison
    from serdemark.results.comparison import compare as compare_runs
    from serdemark.results.filtering import open_results

    filter_ = Filter.parse(flags)
    limit = None if fail_if_slower is None else parse_percentage(fail_if_slower)
    result = compare_runs(open_results(old, filter_), open_results(new, filter_))
    folder = publishing.output_folder(new, "compare", out)
    log(f"Wrote {' and '.join(publishing.write_comparison(result, limit, folder))} in {folder}\n")
    show((comparison.markdown if format_name == "markdown" else comparison.text)(result, limit))
    if result.failures(limit):
        sys.exit(1)
    if strict and not result.could_judge(limit):
        sys.exit(3)
