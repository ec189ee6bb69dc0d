"""The options that choose libraries and data, for the commands that start workers."""

from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from typing import get_args

import click

from serdemark.cli import options
from serdemark.model import Api, Mode

Command = Callable[..., None]
_several = partial(click.option, multiple=True)


def _together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, add: add(inner), reversed(decorators), command)


libraries = _together(
    _several("-l", "--language", "languages", metavar="NAME", help="Only this language."),
    _several(
        "--library", "libraries", metavar="GLOB", help="Only these libraries, as in 'go/*json*'."
    ),
    _several("--wire-format", "formats", metavar="NAME", help="Only this format, as in protobuf."),
    _several("--runtime", "runtimes", metavar="NAME", help="A runtime from `list`, or all."),
    _several(
        "--with",
        "others",
        metavar="ID=VERSION|PATH",
        help="Also a library at another version, or from a local checkout.",
    ),
    options.workers,
)
data = _together(
    _several(
        "-d",
        "--dataset",
        "datasets",
        metavar="NAME",
        help="A dataset's name or folder, or all.  [default: person]",
    ),
    _several(
        "--data",
        metavar="PATH",
        type=click.Path(path_type=Path),
        help="Your own JSON, JSON Lines, CSV, TSV or Avro file, or a folder of JSON files.",
    ),
    _several("--api", "apis", type=click.Choice(get_args(Api)), help="[default: bytes]"),
    _several(
        "--mode",
        "modes",
        type=click.Choice(get_args(Mode)),
        help="The main list in one call, or item by item.  [default: whole; each for messages]",
    ),
)
conduct = _together(
    click.option("--system-toolchains", is_flag=True, help="Use the toolchains on PATH."),
    options.timeout,
    click.option(
        "--memory-limit",
        type=click.IntRange(64),
        metavar="MIB",
        help="A worker that holds more is stopped.  [default: half of the machine's]",
    ),
    click.option(
        "--out",
        metavar="DIR",
        type=click.Path(path_type=Path),
        help="A new folder for the run.  [default: results/DATE-TIME]",
    ),
)
