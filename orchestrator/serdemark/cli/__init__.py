"""The command line. Each command imports its stages itself, so that the others start fast."""

import sys

import click

from serdemark import __version__
from serdemark.cli.cache import cache
from serdemark.cli.check import check
from serdemark.cli.compare import compare
from serdemark.cli.doctor import doctor
from serdemark.cli.export import export
from serdemark.cli.infer import infer
from serdemark.cli.listing import list_
from serdemark.cli.report import report
from serdemark.cli.run import run
from serdemark.cli.source import source
from serdemark.cli.trying import abilities, interop
from serdemark.errors import StoppedError, UserError


class _Commands(click.Group):
    """Shows bad input and a refusing file system without a traceback."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UserError as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(2)
        except StoppedError as error:
            click.echo(error, err=True)
            sys.exit(error.status)
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            click.echo(
                f"Error: {where}{error.strerror or error}. Check that you may write there and that "
                "the disk has room. --out moves the output, and SERDEMARK_CACHE the cache.",
                err=True,
            )
            sys.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Measure serialization libraries across languages. Start with `serdemark run`."""


for command in (
    *(run, interop, abilities, infer, source),
    *(report, compare, export),
    *(list_, check, doctor, cache),
):
    main.add_command(command)
