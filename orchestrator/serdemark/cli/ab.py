"""`serdemark ab`."""

import sys
from pathlib import Path
from typing import Any

import click

from serdemark.cli import options
from serdemark.cli.output import Display, log, show
from serdemark.errors import require_linux
from serdemark.spec import RunSpec, parse_percentage

_STATUSES = {"within the limit": 0, "too slow": 1, "broke": 1, "could not tell": 3}


@click.command()
@click.argument("library")
@click.argument("base")
@click.argument("change")
@click.option(
    "--fail-if-slower",
    "limit",
    metavar="N%",
    default="5%",
    show_default=True,
    help="How much slower the change may be.",
)
@options.output_format("text", "markdown")
@options.scenarios
@options.scales
@options.runtimes
@options.data
@options.gc
@options.cpu
@options.execution
@options.importing
def ab(
    library: str,
    base: str,
    change: str,
    limit: str,
    format_name: str,
    out: Path | None,
    **chosen: Any,
) -> None:
    """Tell whether a change makes LIBRARY slower. BASE and CHANGE are each a version or a checkout.

    The exit status is 0 when a slowdown past the limit is ruled out, 1 when one is shown or the
    change broke, and 3 when it could not tell.
    """
    require_linux()
    from serdemark.engine import ab as engine
    from serdemark.report.text import regression

    spec, share = RunSpec.parse(chosen), parse_percentage(limit)
    with Display() as display:
        found = engine.measure(spec, engine.sides(spec, library, base, change), share, out, display)
    log(f"The samples are in {found.results.run.folder}.")
    show(regression.render(found, as_markdown=format_name == "markdown"))
    sys.exit(_STATUSES[found.verdict])
