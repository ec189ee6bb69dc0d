"""`make validate`, or `python -m benchmarks.validation [PART]...`."""

import sys
from pathlib import Path

import click

from benchmarks.validation import accurate, honest, repeatable, unbiased
from benchmarks.validation.sitting import Sitting
from serdemark.errors import UserError

PARTS = {
    "accurate": accurate.report,
    "repeatable": repeatable.report,
    "honest": honest.report,
    "unbiased": unbiased.report,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("-l", "--language", "languages", multiple=True, help="Only this language.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results/validation",
    show_default=True,
    help="What this folder already holds is not measured again.",
)
def main(parts: tuple[str, ...], languages: tuple[str, ...], out: Path) -> None:
    """Measure each PART, by default all, and print its figures as Markdown."""
    try:
        sitting = Sitting(out, languages)
        for part in parts or PARTS:
            click.echo(f"## {part.capitalize()}\n\n" + "\n\n".join(PARTS[part](sitting)) + "\n")
    except UserError as error:
        sys.exit(f"Error: {error}")


main()
