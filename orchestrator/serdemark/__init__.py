"""A cross-language serialization benchmark."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from serdemark.frames import Frames

__version__ = "0.1.0"


def load(run: str | PathLike[str] | None = None, *, all_samples: bool = False) -> "Frames":
    """Open a saved run as pandas frames: by default, the newest in `results/`."""
    from serdemark.analysis.summary import summarize
    from serdemark.frames import Frames
    from serdemark.store.reader import open_run

    folder = None if run is None else Path(run).expanduser()
    return Frames(summarize(open_run(folder), gated=not all_samples))
