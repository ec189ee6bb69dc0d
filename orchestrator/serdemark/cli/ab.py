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
    **flags: Any,
) -> None:
    """Test whether a change makes LIBRARY slower. BASE and CHANGE are versions or checkouts.

    The exit status is 0 when a slowdown beyond the limit is ruled out, 1 when one is shown or the
    change broke, and 3 when the result is inconclusive.
    """
    require_linux()
    from serdemark.engine import ab as engine
    from serdemark.report.text import regression

    spec, max_slowdown = RunSpec.parse(flags), parse_percentage(limit)
    with Display() as display:
        sides = engine.sides(spec, library, base, change)
        result = engine.measure(spec, sides, max_slowdown, out, display)
    log(f"The samples are in {result.results.run.folder}.")
    show(regression.render(result, as_markdown=format_name == "markdown"))
    sys.exit(_STATUSES[result.verdict])
