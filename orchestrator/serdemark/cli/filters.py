"""The options of `run` that choose cases, for the commands that read a saved run."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import click

from serdemark.model import Api, Mode

_several = partial(click.option, multiple=True)
_OPTIONS = (
    _several("-l", "--language", "languages", metavar="NAME", help="Keep this language."),
    _several("--library", "libraries", metavar="GLOB", help="Keep these, as in 'go/*json*'."),
    _several("--wire-format", "formats", metavar="NAME", help="Keep this format."),
    _several("-d", "--dataset", "datasets", metavar="NAME", help="Keep this dataset."),
    _several("--study", "studies", metavar="NAME", help="Keep the cases of this study."),
    _several("--api", "apis", type=click.Choice(get_args(Api)), help="Keep this API."),
    _several("--mode", "modes", type=click.Choice(get_args(Mode)), help="Keep this mode."),
    _several("--scale", "scales", type=click.IntRange(1), metavar="N", help="Keep this scale."),
    _several("--runtime", "runtimes", metavar="NAME", help="Keep this runtime of its language."),
)


def filters(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options. Their values are the fields of `analysis.narrowing.Filters`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
