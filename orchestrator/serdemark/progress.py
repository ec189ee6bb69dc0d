"""The callbacks through which the engine reports progress. It prints nothing itself."""

from collections.abc import Callable
from dataclasses import dataclass


class Detail(str):
    """A message that the command line shows only with `--verbose`."""


@dataclass(frozen=True)
class Progress:
    """A message for the user. While benchmarks are measured, it has the estimated time left."""

    message: str
    seconds_left: float | None = None


OnProgress = Callable[[Progress], None]
Log = Callable[[str], None]


def log_to(on_progress: OnProgress) -> Log:
    return lambda message: on_progress(Progress(message))


def rough_duration(seconds: float) -> str:
    return f"{max(5, 5 * round(seconds / 5))} s" if seconds < 90 else f"{round(seconds / 60)} min"
