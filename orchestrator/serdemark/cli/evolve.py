"""`serdemark evolve`."""

import sys
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.output import log, show, show_export
from serdemark.spec import RunSpec

_EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("old", type=_EXISTING)
@click.argument("new", type=_EXISTING)
@click.option(
    "--reference-only",
    is_flag=True,
    help="Give only the reference verdict, which needs no toolchain.",
)
@click.option("--strict", is_flag=True, help="Exit with status 1 unless every verdict is safe.")
@options.route
@options.libraries
@options.schema_registry
@options.output_format("text", "json", "csv", "markdown")
@options.workers
@options.system_toolchains
@options.verbose
@options.importing
def evolve(old: Path, new: Path, strict: bool, format_name: str, **flags: Any) -> None:
    """Test whether old code reads new data, and new code reads old data.

    OLD and NEW are two .proto files, two .avsc files, two JSON Schemas or OpenAPI documents, or two
    samples of data. The output ends with the order in which to deploy. The exit status is 1 if
    nothing could be tried.
    """
    from serdemark.evolution import execution, text
    from serdemark.evolution.verdicts import Rollout

    names = [option.name for option in fields(execution.EvolveOptions)]
    evolve_options = execution.EvolveOptions(**{name: flags.pop(name) for name in names})
    evolution = execution.evolve(old, new, RunSpec.parse(flags), evolve_options, log)
    if format_name == "text":
        show(text.text(evolution))
    else:
        from serdemark.report.export import formats
        from serdemark.report.export.tables import Table

        rows = (rollout.model_dump() for rollout in evolution.rollouts)
        show_export(formats.FORMATS[format_name](Table(list(Rollout.model_fields), rows)))
        log("\n".join(text.advice(evolution)))
    verdicts = {rollout.verdict for rollout in evolution.rollouts}
    is_untried = verdicts == {"not tried"} and not evolution.has_schemas
    sys.exit(1 if is_untried or (strict and verdicts != {"safe"}) else 0)
