"""Progress on stderr: a bar on a terminal, and plain lines anywhere else."""

import sys
import time
from typing import Self

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from serdemark.measure.plan import Job


def say(message: str) -> None:
    click.echo(message, err=True)


def about(seconds: float) -> str:
    return f"{max(5, 5 * round(seconds / 5))} s" if seconds < 90 else f"{round(seconds / 60)} min"


class Display:
    """It draws only between processes: a thread of its own would disturb the measurement."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._bar = Progress(
            BarColumn(bar_width=20),
            TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            disable=not sys.stderr.isatty(),
        )
        self._task = self._bar.add_task("")

    def __enter__(self) -> Self:
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def __call__(self, stage: str, job: Job, seconds_left: float) -> None:
        subject = job.planned.subject
        text = f"about {about(seconds_left)} left; {stage}: {subject.library}, {subject.dataset}"
        text += "" if subject.api == "bytes" else f", {subject.api}"
        if self._bar.disable:
            say(text)
        else:
            done = time.monotonic() - self._start
            self._bar.update(
                self._task,
                description=text,
                completed=done,
                total=done + seconds_left,
                refresh=True,
            )
