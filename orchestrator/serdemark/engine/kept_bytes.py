"""Save what each library wrote, for `--keep-bytes`."""

from collections.abc import Sequence
from pathlib import Path

from serdemark import files, parallel
from serdemark.compat.restarting_worker import RestartingWorker
from serdemark.data.wire_formats import wire_format
from serdemark.errors import UserError
from serdemark.progress import Log
from serdemark.runner import verification
from serdemark.runner.benchmark import Benchmark, Launcher


def check_folder(folder: Path, out: Path | None) -> None:
    """Refuse a folder that has anything in it, or that would put the user's values into a run."""
    if out and (folder.resolve().is_relative_to(out.resolve())):
        raise UserError("a run holds none of your values. Give --keep-bytes a folder outside it.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists. Give --keep-bytes a new or empty folder.")


def save(benchmarks: Sequence[Benchmark], folder: Path, log: Log) -> None:
    """Write a file for each message of each library that could be built and wrote any."""

    def save_one(benchmark: Benchmark) -> None:
        if not isinstance(launcher := benchmark.launcher, Launcher):
            return
        with RestartingWorker(launcher, benchmark.payload) as worker:
            data = worker.write()
        if not isinstance(data, str):
            return
        own, outputs = files.subfolder(folder, _place(benchmark)), verification.to_bytes(data)
        for number, output in enumerate(outputs, 1):
            files.replace(own / f"{number:0{len(str(len(outputs)))}}.bin", output)
        if name := wire_format(benchmark.library.format).schema_file:
            files.replace(own / name, (launcher.program.folder / "formats" / name).read_bytes())

    parallel.map_in_threads(save_one, [own for own in benchmarks if "serialize" in own.operations])
    log(f"What each library wrote is in {folder}.")


def _place(benchmark: Benchmark) -> Path:
    """Return DATASET/LANGUAGE/LIBRARY, with all that is not the default in its last name."""
    own, worker = benchmark.id, benchmark.worker
    more = [
        own.runtime_name if own.runtime_name != worker.runtimes_of(benchmark.library)[0] else "",
        own.api if own.api != "bytes" else "",
        own.mode if own.mode != benchmark.dataset.usual_mode else "",
        f"x{own.scale}" if own.scale > 1 else "",
    ]
    return Path(own.dataset.lstrip(".") or "data", "-".join(filter(None, [own.library, *more])))
