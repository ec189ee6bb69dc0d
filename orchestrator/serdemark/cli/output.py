"""All the output of the commands. Control characters in untrusted text are escaped."""

import shlex
import shutil
import sys
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import click
from rich import progress as bars
from rich.console import Console

from serdemark.progress import Detail, Progress, rough_duration
from serdemark.text import printable

_verbose = threading.Event()


def set_verbose(is_verbose: bool) -> None:
    (_verbose.set if is_verbose else _verbose.clear)()


def show(text: str = "") -> None:
    """Print a result, on stdout."""
    click.echo(printable(text, keep="\n"))


def log(message: str) -> None:
    """Print progress or an error, on stderr."""
    if _verbose.is_set() or not isinstance(message, Detail):
        click.echo(printable(message, keep="\n"), err=True)


def show_export(pieces: Iterable[str]) -> None:
    """Print an export, which does its own escaping, as UTF-8 in any locale."""
    sys.stdout.buffer.writelines(map(str.encode, pieces))
    sys.stdout.flush()


def command_line(*arguments: object) -> str:
    """Format a command so that it works when pasted, even if serdemark is not on PATH."""
    program = Path(sys.argv[0])
    on_path = shutil.which("serdemark")
    if program.name != "serdemark":
        prefix = [sys.executable, "-m", "serdemark"]
    else:
        prefix = ["serdemark" if on_path and Path(on_path).samefile(program) else sys.argv[0]]
    return shlex.join([*prefix, *map(str, arguments)])


class Display:
    """Shows progress on stderr: as a bar on a terminal, and as plain lines anywhere else.

    It draws only when it is called, since a thread of its own would disturb the measurement.
    """

    def __init__(self) -> None:
        self._start: float | None = None
        self._bar = bars.Progress(
            bars.BarColumn(bar_width=20),
            bars.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
        )
        self._task = self._bar.add_task("")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.live.stop()

    def __call__(self, progress: Progress) -> None:
        if progress.seconds_left is None:
            self._bar.live.stop()
            log(progress.message)
            return
        text = f"about {rough_duration(progress.seconds_left)} left; {progress.message}"
        if not sys.stderr.isatty():
            log(text)
            return
        self._start = self._start or time.monotonic()
        elapsed = time.monotonic() - self._start
        total = elapsed + progress.seconds_left
        self._bar.start()
        description = printable(text)
        self._bar.update(self._task, description=description, completed=elapsed, total=total)
        self._bar.refresh()
