"""`serdemark recommend`."""

from pathlib import Path
from typing import Any, get_args

import click

from serdemark.advice.options import AdviceOptions, Objection
from serdemark.cli import options
from serdemark.cli.output import show, show_export
from serdemark.records.events import Codec
from serdemark.records.interop import Ability


@click.command()
@options.run_folder
@options.route
@click.option(
    "--baseline",
    multiple=True,
    metavar="LIBRARY",
    help="What a language runs now.  [default: its usual JSON library]",
)
@click.option(
    "--allow",
    multiple=True,
    type=click.Choice(get_args(Objection)),
    help="Also recommend libraries with this drawback.",
)
@click.option(
    "--can",
    "abilities",
    multiple=True,
    metavar="ABILITY",
    type=click.Choice(get_args(Ability)),
    help="Only libraries with this ability, as in nan-infinity.",
)
@click.option(
    "--without-copy",
    is_flag=True,
    help="You use a library's generated classes directly, so leave out the copy to your own.",
)
@click.option("--rate", metavar="N/s", help="Show the cost of each choice at this message rate.")
@click.option(
    "--codec",
    type=click.Choice([*get_args(Codec), "none"]),
    default="zstd",
    show_default=True,
    help="How messages are compressed.",
)
@click.option(
    "--batch",
    type=int,
    metavar="N",
    help="The messages in a batch; 1 for HTTP.  [default: the largest that was measured]",
)
@click.option(
    "--replicas", type=int, default=1, metavar="N", help="The stored copies.  [default: 1]"
)
@click.option(
    "--retention",
    default="1d",
    metavar="TIME",
    help="How long messages are stored, as in 12h or 7d.  [default: 1d]",
)
@click.option("--core-price", type=float, metavar="PRICE", help="The price of a core for a month.")
@click.option(
    "--gb-price", type=float, metavar="PRICE", help="The price of a stored gigabyte for a month."
)
@options.schema_registry
@options.output_format("text", "memo", "json", "csv", "markdown")
@options.filters
def recommend(run: Path | None, format_name: str, **flags: Any) -> None:
    """Recommend a format and libraries for the languages that write and read your messages.

    RUN is by default the newest in results/. With no languages, it shows each language's best
    choice. --format memo writes the decision as a page for a design review.
    """
    from serdemark.advice import recommendation as advice
    from serdemark.report.export import formats, tables
    from serdemark.report.text import memo, recommendation
    from serdemark.results.reader import open_run
    from serdemark.results.summary import summarize

    advice_options, results = AdviceOptions.parse(flags), summarize(open_run(run))
    recommendations = advice.recommend(results, advice_options)
    if format_name == "text":
        show(recommendation.text(recommendations, results))
    elif format_name == "memo":
        show_export([memo.text(recommendations, results)])
    else:
        show_export(
            formats.FORMATS[format_name](tables.recommendations(recommendations, advice_options))
        )
