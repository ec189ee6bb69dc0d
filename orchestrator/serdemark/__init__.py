"""A cross-language serialization benchmark: `run`, `load`, `recommend` and `compare`.

Each function imports what it needs, so that importing the package stays quick.
"""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from serdemark.errors import DiskFullError, SerdemarkError, UserError, require_linux
from serdemark.progress import OnProgress, Progress

if TYPE_CHECKING:
    from serdemark.report.export.frames import Advice, ComparisonFrames, Frames

__all__ = [
    "DiskFullError",
    "Progress",
    "SerdemarkError",
    "UserError",
    "compare",
    "load",
    "recommend",
    "run",
]
__version__ = "0.3.0"

_Folder = str | PathLike[str]


def run(
    *,
    out: _Folder | None = None,
    resume: _Folder | None = None,
    trust: bool = False,
    on_progress: OnProgress = lambda _: None,
    **options: Any,
) -> "Frames":
    """Build, measure, save the run with its report, and return it as `load` would.

    The options are those of `serdemark run`, by their names in `serdemark.spec.RunSpec`. It prints
    nothing. Bad input raises `UserError`. A library that fails only gets rows that say so.
    """
    require_linux()
    from serdemark.engine.execution import Execution
    from serdemark.report import publishing
    from serdemark.report.export.frames import Frames
    from serdemark.results.summary import summarize
    from serdemark.runner import cores
    from serdemark.spec import RunSpec

    saved_run = Execution(on_progress).run(RunSpec.parse(options), _path(out), _path(resume), trust)
    results = summarize(saved_run)
    with cores.working(lambda message: on_progress(Progress(message))):
        publishing.write_report(results, publishing.output_folder(saved_run.folder, "charts"))
    return Frames(results)


def load(run: _Folder | None = None, *, all_samples: bool = False) -> "Frames":
    """Open a saved run as pandas frames: by default, the newest in `results/`."""
    from serdemark.report.export.frames import Frames
    from serdemark.results.reader import open_run
    from serdemark.results.summary import summarize

    return Frames(summarize(open_run(_path(run)), all_samples=all_samples))


def recommend(run: "_Folder | Frames | None" = None, **options: Any) -> "Advice":
    """Recommend a format and libraries, as `serdemark recommend` does.

    The options are the fields of `serdemark.advice.options.AdviceOptions`, such as `writers`,
    `readers`, `baseline` and `rate`.
    """
    from serdemark.advice import recommendation
    from serdemark.advice.options import AdviceOptions
    from serdemark.report.export.frames import Advice, Frames

    advice_options = AdviceOptions.parse(options)
    results = (run if isinstance(run, Frames) else load(run)).results
    return Advice(recommendation.recommend(results, advice_options), results)


def compare(
    old: "_Folder | Frames",
    new: "_Folder | Frames",
    *,
    fail_if_slower: str | None = None,
    **filters: Any,
) -> "ComparisonFrames":
    """Compare two runs, as `serdemark compare` does, without writing any file.

    `fail_if_slower` is a percentage such as "10%", and the filters are those of `run`.
    """
    from serdemark.report.export.frames import ComparisonFrames, Frames
    from serdemark.results import comparison
    from serdemark.results.filtering import filtered
    from serdemark.spec import Filter, parse_percentage

    filter_ = Filter.parse(filters)
    limit = None if fail_if_slower is None else parse_percentage(fail_if_slower)
    sides = (side if isinstance(side, Frames) else load(side) for side in (old, new))
    result = comparison.compare(*(filtered(side.results, filter_) for side in sides))
    return ComparisonFrames(result, limit)


def _path(folder: _Folder | None) -> Path | None:
    return None if folder is None else Path(folder).expanduser()
