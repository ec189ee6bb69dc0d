"""Write a report's files: the charts, the studies' verdicts and the page."""

from collections.abc import Sequence
from pathlib import Path

from serdemark import files
from serdemark.report import formatting, page
from serdemark.report.charts import drawing, selection
from serdemark.report.text import comparison, side_by_side, studies
from serdemark.results.comparison import Comparison
from serdemark.results.summary import Results


def output_folder(run: Path, name: str, out: Path | None = None) -> Path:
    """Create the folder that the user chose, or else the one of this name inside the run."""
    return files.subfolder(out, "") if out else files.subfolder(run, name)


def write_report(results: Results, folder: Path, *, with_charts: bool = True) -> int:
    """Write the whole report, and return the number of its charts."""
    write_page(results, folder)
    for name, study in results.run.manifest.studies.items():
        path = folder / f"{formatting.file_name('study', name)}.md"
        files.replace(path, studies.markdown(results, study).encode())
    charts = selection.charts_for(results) if with_charts else []
    drawing.save_all(charts, folder)
    return len(charts)


def write_page(results: Results, folder: Path) -> None:
    files.replace(folder / page.NAME, page.render(results).encode(errors="replace"))


def write_side_by_side(runs: Sequence[Results], folder: Path, *, with_charts: bool) -> None:
    """Write each run's report in a folder of its name, and the page that links to them."""
    for results in runs:
        write_report(
            results, files.subfolder(folder, results.run.folder.name), with_charts=with_charts
        )
    files.replace(folder / page.NAME, side_by_side.html(runs).encode(errors="replace"))


def write_comparison(run_comparison: Comparison, limit: float | None, folder: Path) -> list[str]:
    """Write the Markdown and the chart, and return the names of those files."""
    charts = comparison.charts(run_comparison)
    drawing.save_all(charts, folder)
    files.replace(folder / "compare.md", f"{comparison.markdown(run_comparison, limit)}\n".encode())
    return ["compare.md", *(f"{chart.name}.png" for chart in charts)]
