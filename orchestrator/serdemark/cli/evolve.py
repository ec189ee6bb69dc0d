"""`serdemark evolve`."""

import sys
from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.output import log, show, show_export
from serdemark.errors import require_linux
from serdemark.spec import RunSpec

_EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("old", type=_EXISTING)
@click.argument("new", type=_EXISTING)
@options.libraries
@options.schema_registry
@options.output_format("text", "json", "csv", "markdown")
@options.workers
@options.system_toolchains
@options.verbose
@options.importing
def evolve(old: Path, new: Path, schema_registry: bool, format_name: str, **flags: Any) -> None:
    """Test whether old code reads new data, and new code reads old data.

    OLD and NEW are two .proto files, two .avsc files, or two samples of data. The exit status is 1
    if nothing could be tried.
    """
    require_linux()
    from serdemark.evolution import execution as engine
    from serdemark.evolution import text
    from serdemark.report.export import formats

    spec = RunSpec.parse(flags)
    changes, rollouts = engine.evolve(old, new, spec, log, has_schema_registry=schema_registry)
    if format_name == "text":
        show(text.text(changes, rollouts))
    else:
        show_export(formats.FORMATS[format_name](text.export_table(rollouts)))
    sys.exit(0 if any(rollout.verdict != "not tried" for rollout in rollouts) else 1)
