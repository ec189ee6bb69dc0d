"""`serdemark report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from serdemark.cli import options
from serdemark.cli.output import command_line, show
from serdemark.spec import Filter

if TYPE_CHECKING:
    from serdemark.results.summary import Results


@click.command()
@options.run_folder
@options.out("Where the page and the charts go.  [default: RUN/charts]")
@options.all_samples
@options.no_charts
@options.filters
def report(
    run: Path | None, out: Path | None, all_samples: bool, no_charts: bool, **flags: Any
) -> None:
    """Print a run's table, and write its page and charts.

    RUN is by default the newest in results/. The filters are those of `run`; with any, the output
    goes to RUN/charts-filtered.
    """
    from serdemark.results.filtering import open_results
    from serdemark.results.reader import parts_of

    filter_ = Filter.parse(flags)
    if run and parts_of(run) and filter_ == Filter() and not all_samples:
        present_parts(run, out, with_charts=not no_charts)
        return
    name = "charts-all-samples" if all_samples else "charts"
    results = open_results(run, filter_, all_samples=all_samples)
    name = name if filter_ == Filter() else "charts-filtered"
    present(results, out, name, with_charts=not no_charts)


def present(
    results: "Results",
    out: Path | None,
    name: str = "charts",
    *,
    with_charts: bool,
    is_brief: bool = False,
) -> None:
    """Write the report and print it. Writing comes first, so a closed pipe cannot lose it."""
    from serdemark.report import publishing
    from serdemark.report.text import results_table, run_summary, studies

    run = results.run.folder
    folder = publishing.output_folder(run, name, out)
    charts = publishing.write_report(results, folder, with_charts=with_charts)
    show(run_summary.text(results) if is_brief else results_table.render(results))
    for study in results.run.manifest.studies.values():
        show(f"\n{studies.text(results, study)}")
    show()
    show_page(folder)
    if charts:
        show(f"{charts} charts, as PNG and SVG, are beside it.")
    if results.measured:
        show(f"What to use, with -l for each of your languages: {command_line('recommend', run)}")
    if is_brief:
        show(f"Every row and reason: {command_line('report', run)}")
        return
    if results.interop:
        show(f"Who reads whom: {command_line('interop', run)}")
    show(f"What each library can do: {command_line('abilities', run)}")
    if results.rows:
        show(f"Next: {command_line('export', run, '--format', 'csv')}")


def present_parts(root: Path, out: Path | None, *, with_charts: bool) -> list["Results"]:
    """Write the report of each run in a folder, show them side by side, and return them."""
    from serdemark.report import publishing
    from serdemark.report.text import side_by_side
    from serdemark.results.filtering import open_results
    from serdemark.results.reader import parts_of

    runs = [open_results(part, Filter()) for part in parts_of(root)]
    folder = publishing.output_folder(root, "charts", out)
    publishing.write_side_by_side(runs, folder, with_charts=with_charts)
    show(f"{side_by_side.text(runs)}\n")
    show_page(folder)
    return runs


def show_page(folder: Path) -> None:
    from serdemark.report import page

    show(f"Start with the page: {(folder / page.NAME).absolute().as_uri()}")
