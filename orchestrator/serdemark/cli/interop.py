"""`serdemark interop` and `serdemark abilities`."""

import sys
from pathlib import Path
from typing import Any, Literal

import click

from serdemark.cli import options
from serdemark.cli.output import command_line, log, show
from serdemark.cli.report import show_page
from serdemark.errors import UserError, require_linux
from serdemark.spec import Filter, RunSpec


@click.command()
@options.run_folder
@options.libraries
@options.others
@options.scenarios
@options.data
@options.execution
@options.importing
def interop(run: Path | None, out: Path | None, **flags: Any) -> None:
    """Within each format, give every writer's bytes to every reader.

    Without RUN, it makes a run that holds no times. With RUN, it shows that run's matrices, and
    first adds them if they are missing.
    """
    _test_and_show("interop", run, out, RunSpec.parse(flags))


@click.command()
@options.run_folder
@options.libraries
@options.others
@options.studies
@options.execution
def abilities(run: Path | None, out: Path | None, **flags: Any) -> None:
    """Test each library's abilities: schema evolution, edge-case values, truncated input and more.

    Without RUN, it makes a run that holds no times. With RUN, it shows the answers for that run's
    libraries, and first adds them if they are missing. --study judges a study's table.
    """
    _test_and_show("abilities", run, out, RunSpec.parse(flags))


def _test_and_show(
    kind: Literal["interop", "abilities"], folder: Path | None, out: Path | None, spec: RunSpec
) -> None:
    """Run the tests unless the run has their results, and print them. Exit 1 if none ran."""
    from serdemark.data.studies import ability_claims
    from serdemark.report import publishing
    from serdemark.report.text import interop, studies
    from serdemark.results.filtering import filtered
    from serdemark.results.reader import open_run
    from serdemark.results.summary import summarize

    claims = ability_claims(spec.studies)
    if folder and out:
        raise UserError("--out names a new run, and RUN a saved one. Give one of them.")
    run = open_run(folder) if folder else None
    if run is None or getattr(run, kind) is None:
        require_linux()
        from serdemark.engine import untimed as engine

        run = engine.add(kind, run, spec, log) if run else engine.start(kind, spec, out, log)
    results = summarize(run)
    charts = publishing.output_folder(run.folder, "charts")
    publishing.write_page(results, charts)
    filter_ = Filter(
        languages=spec.languages,
        libraries=spec.libraries,
        formats=spec.formats,
        standard_job=spec.standard_job,
        datasets=spec.datasets,
    )
    shown = filtered(results, filter_) if folder else results
    show(interop.interop(shown) if kind == "interop" else interop.abilities(shown))
    for study in claims.values():
        show(f"\n{studies.text(results, study)}")
    show()
    show_page(charts)
    show(f"Next: {command_line('export', run.folder, '--table', kind, '--format', 'csv')}")
    sys.exit(0 if any(row.is_tried for row in getattr(results, kind)) else 1)
