"""`serdemark recommend`."""

from pathlib import Path
from typing import Any, get_args

import click

from serdemark.cli import options
from serdemark.cli.output import show, show_export
from serdemark.records.interop import Ability
from serdemark.spec import Filter


@click.command()
@options.run_folder
@click.option("--from", "writer", metavar="LANGUAGE", help="The language that writes.")
@click.option("--to", "reader", metavar="LANGUAGE", help="The language that reads.")
@click.option(
    "--without-copy",
    is_flag=True,
    help="You use a library's generated classes directly, so leave out the copy to your own.",
)
@click.option(
    "--can",
    "abilities",
    multiple=True,
    metavar="ABILITY",
    type=click.Choice(get_args(Ability)),
    help="Only libraries with this ability, as in added-new-data.",
)
@click.option("--rate", metavar="N/s", help="Show the cost of each choice at this message rate.")
@click.option(
    "--baseline",
    multiple=True,
    metavar="LIBRARY",
    help="What you run now, at one end or at each.  [default: standard JSON]",
)
@options.schema_registry
@options.output_format("text", "json", "csv", "markdown")
@options.filters
def recommend(
    run: Path | None,
    writer: str | None,
    reader: str | None,
    without_copy: bool,
    abilities: tuple[Ability, ...],
    rate: str | None,
    baseline: tuple[str, ...],
    schema_registry: bool,
    format_name: str,
    **flags: Any,
) -> None:
    """Recommend a format and libraries for the languages that you give with -l.

    RUN is by default the newest in results/. Only libraries that have read each other are paired.
    """
    from serdemark.advice import recommendation as advice
    from serdemark.advice.cost import parse_rate
    from serdemark.report.export import formats, tables
    from serdemark.report.text import recommendation
    from serdemark.results.reader import open_run
    from serdemark.results.summary import summarize

    per_second = None if rate is None else parse_rate(rate)
    filter_, results = Filter.parse(flags), summarize(open_run(run))
    recommendations = advice.recommend(
        results,
        filter_,
        writer,
        reader,
        with_copy=not without_copy,
        abilities=abilities,
        baseline=baseline,
        has_schema_registry=schema_registry,
    )
    if format_name == "text":
        show(recommendation.text(recommendations, results, per_second))
    else:
        table = tables.recommendations(recommendations, per_second)
        show_export(formats.FORMATS[format_name](table))
