"""`serdemark evolve`."""

import sys
from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.output import say, show, show_export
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
def evolve(old: Path, new: Path, schema_registry: bool, format_name: str, **chosen: Any) -> None:
    """Try whether old code reads new data, and new code reads old data.

    OLD and NEW are two .proto files, two .avsc files, or two samples of data. The exit status is 1
    if nothing could be tried.
    """
    require_linux()
    from serdemark.engine import evolution as engine
    from serdemark.report import evolution, export, tables

    spec = RunSpec.parse(chosen)
    changes, rollouts = engine.evolve(old, new, spec, say, has_schema_registry=schema_registry)
    if format_name == "text":
        show(evolution.text(changes, rollouts))
    else:
        show_export(export.FORMATS[format_name](tables.rollouts(rollouts)))
    sys.exit(0 if any(own.verdict != "not tried" for own in rollouts) else 1)
