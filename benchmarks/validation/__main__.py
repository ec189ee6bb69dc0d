"""`make validate`, or `python -m benchmarks.validation [PART]...`."""

import sys
from pathlib import Path

import click

from benchmarks.validation import (
    accurate,
    decide,
    estimate,
    fast,
    loops,
    regression,
    repeatable,
    threads,
    unbiased,
)
from benchmarks.validation.validation import Validation
from serdemark.errors import UserError

PARTS = {
    "fast": fast.report,
    "decide": decide.report,
    "repeatable": repeatable.report,
    "regression": regression.report,
    "accurate": accurate.report,
    "loops": loops.report,
    "unbiased": unbiased.report,
    "threads": threads.report,
    "estimate": estimate.report,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("-l", "--language", "languages", multiple=True, help="Only this language.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default="results/validation",
    show_default=True,
    help="Output folder. Measurements that it already contains are reused.",
)
def main(parts: tuple[str, ...], languages: tuple[str, ...], out: Path) -> None:
    """Measure each PART, by default all, and print its figures as Markdown."""
    try:
        validation = Validation(out, languages)
        for part in parts or PARTS:
            click.echo(f"## {part.capitalize()}\n\n" + "\n\n".join(PARTS[part](validation)) + "\n")
    except UserError as error:
        sys.exit(f"Error: {error}")


main()
