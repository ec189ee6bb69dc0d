"""`serdemark report`."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from serdemark.cli import options
from serdemark.cli.filters import filters

if TYPE_CHECKING:
    from serdemark.analysis.summary import Summary
    from serdemark.model import Study


@click.command()
@options.run_folder
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the page and the charts go.  [default: RUN/charts]",
)
@options.all_samples
@filters
def report(run: Path | None, out: Path | None, all_samples: bool, **chosen: Any) -> None:
    """Print a run's table, and write its page and charts.

    RUN is by default the newest in results/. The filters are those of `run`; with any, the output
    goes to RUN/charts-filtered.
    """
    from serdemark.analysis.narrowing import Filters, narrow
    from serdemark.analysis.summary import summarize
    from serdemark.store.reader import open_run

    summary = narrow(summarize(open_run(run), gated=not all_samples), Filters(**chosen))
    if out is None and any(chosen.values()):
        out = summary.run.folder / "charts-filtered"
    present(summary, out)


def present(summary: "Summary", out: Path | None) -> None:
    """Print the tables, write the page and the charts, and say what to do next."""
    from serdemark.report import charts, drawing, studies, terminal, words

    folder = out or summary.run.folder / ("charts" if summary.gated else "charts-all-samples")
    click.echo(terminal.render(summary))
    planned = charts.plan(summary)
    drawing.save_all(planned, folder)
    for name, study in summary.run.manifest.studies.items():
        click.echo(f"\n{studies.text(summary, study)}")
        verdicts = folder / f"{words.file_name('study', name)}.md"
        verdicts.write_text(studies.markdown(summary, study), encoding="utf-8")
    if planned:
        click.echo(f"\n{len(planned)} charts, as PNG and SVG, are in {folder}")
    else:
        click.echo("\nNothing was timed, so there are no charts.")
    _write_page(summary, folder)
    run = str(summary.run.folder)
    if summary.crossings:
        click.echo(f"Who reads whom: {command_line('interop', run)}")
    click.echo(f"What each library can do: {command_line('abilities', run)}")
    if summary.cases:
        click.echo(f"Next: {command_line('export', run, '--format', 'csv')}")


def present_trials(
    kind: str, whole: "Summary", shown: "Summary", claims: dict[str, "Study"]
) -> None:
    """Print the matrices or the abilities, and write the run's page with them."""
    from serdemark.report import studies, trials

    click.echo(trials.interop(shown) if kind == "interop" else trials.abilities(shown))
    for study in claims.values():
        click.echo(f"\n{studies.text(whole, study)}")
    click.echo()
    _write_page(whole, whole.run.folder / "charts")
    exported = command_line("export", str(whole.run.folder), "--table", kind, "--format", "csv")
    click.echo(f"Next: {exported}")


def _write_page(summary: "Summary", folder: Path) -> None:
    from serdemark.report import page

    folder.mkdir(parents=True, exist_ok=True)
    (folder / page.NAME).write_text(page.render(summary), encoding="utf-8")
    click.echo(f"Start with the page: {(folder / page.NAME).absolute().as_uri()}")


def command_line(*arguments: str) -> str:
    """Spell a command so that it works as pasted, also where serdemark is not on PATH."""
    own = Path(sys.argv[0])
    found = shutil.which("serdemark")
    if own.name != "serdemark":
        start = [sys.executable, "-m", "serdemark"]
    else:
        start = ["serdemark" if found and Path(found).samefile(own) else sys.argv[0]]
    return shlex.join([*start, *arguments])
