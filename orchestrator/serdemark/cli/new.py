"""`serdemark new`."""

import shlex
from pathlib import Path

import click

from serdemark.cli import options
from serdemark.cli.output import show


@click.command()
@click.argument("library", metavar="LANGUAGE/NAME")
@options.out("A new folder for the files.  [default: NAME]")
def new(library: str, out: Path | None) -> None:
    """Write a folder that adds a library of your own.

    It holds a manifest and one adapter, which work as they are around a usual serializer of that
    language. The lines to change are marked CHANGE.
    """
    from serdemark.builder import catalogue, starter
    from serdemark.results.writer import require_unused

    files = starter.files(catalogue.discover(), library)
    folder = out or Path(library.partition("/")[2])
    require_unused(folder)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
        show(str(folder / path))
    quoted, language = shlex.quote(str(folder)), library.partition("/")[0]
    show("Change the lines that are marked CHANGE. Then test it, and measure it beside the others:")
    show(f"  serdemark check {quoted}\n  serdemark run --worker {quoted} -l {language}")
