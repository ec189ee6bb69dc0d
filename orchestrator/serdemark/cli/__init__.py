"""The command line, which only parses and prints.

Each command imports what it calls, so that the others start fast.
"""

import errno
import signal
import sys
from typing import NoReturn

import click

from serdemark import __version__
from serdemark.cli.ab import ab
from serdemark.cli.cache import cache
from serdemark.cli.check import check
from serdemark.cli.compare import compare
from serdemark.cli.doctor import doctor
from serdemark.cli.evolve import evolve
from serdemark.cli.export import export
from serdemark.cli.help import GroupedCommands
from serdemark.cli.infer import infer
from serdemark.cli.interop import abilities, interop
from serdemark.cli.listing import list_
from serdemark.cli.merge import merge
from serdemark.cli.new import new
from serdemark.cli.output import log
from serdemark.cli.recommend import recommend
from serdemark.cli.report import report
from serdemark.cli.run import run
from serdemark.cli.source import source
from serdemark.errors import ClusterError, DiskFullError, UserError

_RELOCATE_HINT = "--out moves the output, and SERDEMARK_CACHE the cache."
_REMEDIES = {
    (errno.ENOSPC, errno.EDQUOT, errno.EFBIG): f"Free some space on that disk. {_RELOCATE_HINT}",
    (errno.EACCES, errno.EPERM, errno.EROFS): f"Check the permissions there. {_RELOCATE_HINT}",
    (errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.ELOOP): "Check that path.",
    (errno.ENAMETOOLONG,): "Use a shorter name.",
    (errno.EMFILE, errno.ENFILE): "Allow more open files, as with `ulimit -n 1024`.",
    (errno.ENOMEM, errno.EAGAIN): "Close other programs, or raise the limits of `ulimit -a`.",
}


class _Commands(GroupedCommands):
    """Turns an error or an interrupt into a message and an exit status, with no traceback.

    An exception's notes say how to resume.
    """

    def invoke(self, ctx: click.Context) -> object:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except UserError as error:
            _exit_with(error, f"Error: {error}", 2)
        except (ClusterError, DiskFullError) as error:
            _exit_with(error, f"Error: {error}", 1)
        except KeyboardInterrupt as error:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            _exit_with(error, "Interrupted.", 130)
        except MemoryError as error:
            _exit_with(error, "Error: out of memory. Give less data, or allow more memory.", 1)
        except BrokenPipeError:
            raise
        except OSError as error:
            prefix = f"{error.filename}: " if error.filename else ""
            remedy = next((text for codes, text in _REMEDIES.items() if error.errno in codes), "")
            _exit_with(error, f"Error: {prefix}{error.strerror or error}. {remedy}".rstrip(), 1)


def _exit_with(error: BaseException, message: str, status: int) -> NoReturn:
    log(" ".join([message, *getattr(error, "__notes__", [])]))
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Measure serialization libraries across languages. Start with `serdemark run`."""


for command in (
    *(run, ab, interop, abilities, evolve, infer, source),
    *(recommend, report, compare, merge, export),
    *(list_, new, check, doctor, cache),
):
    main.add_command(command)
