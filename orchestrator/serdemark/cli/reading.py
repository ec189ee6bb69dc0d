"""The options that settle how a user's file is read, for every command that reads one."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from serdemark.errors import UserError
from serdemark.intake.settings import DateOrder, Decimal, Settings

if TYPE_CHECKING:
    from serdemark.intake.importing import Imported


def _delimiter(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    character = "\t" if text in ("tab", r"\t") else text
    if character is not None and (len(character) != 1 or character in '"\r\n'):
        raise click.BadParameter("give one character, as in ';', or the word tab.")
    return character


_OPTIONS = [
    click.option(
        "--schema",
        metavar="FILE",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Your .avsc or .proto for the JSON values, instead of inference.",
    ),
    click.option("--root", metavar="NAME", help="The schema's record or message that they are."),
    click.option(
        "--as-text",
        multiple=True,
        metavar="PATH",
        help="Carry this field as a string, as in 'orders[].code'.",
    ),
    click.option(
        "--sample",
        type=click.IntRange(1),
        metavar="N",
        help="Measure at most N of the messages.  [default: 1000, within 2 MB]",
    ),
    click.option("--encoding", metavar="NAME", help="The file's encoding, as in cp1251."),
    click.option("--delimiter", metavar="CHAR", callback=_delimiter, help="A table's delimiter."),
    click.option(
        "--header-row",
        type=click.IntRange(0),
        metavar="LINE",
        help="The line of a table's header, or 0 for none.",
    ),
    click.option("--decimal", type=click.Choice(get_args(Decimal)), help="A table's decimal mark."),
    click.option(
        "--date-order", type=click.Choice(get_args(DateOrder)), help="How to read 3/4/2025."
    ),
]


def options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which gets them together as `settings`."""

    @functools.wraps(command)
    def gathering(**chosen: Any) -> None:
        command(**gathered(chosen))

    return functools.reduce(lambda inner, option: option(inner), reversed(_OPTIONS), gathering)


def gathered(chosen: dict[str, Any]) -> dict[str, Any]:
    own = {field.name: chosen[field.name] for field in dataclasses.fields(Settings)}
    return {key: chosen[key] for key in chosen.keys() - own.keys()} | {"settings": Settings(**own)}


def read(paths: Sequence[Path], settings: Settings) -> list["Imported"]:
    """Import each file, and say on stderr what was made of it."""
    from serdemark.intake.importing import import_file

    if not paths and settings != Settings():
        given = next(name for name, value in vars(settings).items() if value not in (None, ()))
        raise UserError(f"--{given.replace('_', '-')} goes with a file. Give one with --data.")
    if settings.root and not settings.schema:
        raise UserError("--root names a record of a schema. Give that with --schema.")
    every = [import_file(path, settings) for path in paths]
    for imported in every:
        click.echo("\n  ".join(imported.notes), err=True)
    return every
