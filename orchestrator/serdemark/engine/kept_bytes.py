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


def require_usable_folder(folder: Path, out: Path | None) -> None:
    """Reject a folder that is not empty, or that would put the user's values into a run."""
    if out and (folder.resolve().is_relative_to(out.resolve())):
        raise UserError("a run holds none of your values. Give --keep-bytes a folder outside it.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists. Give --keep-bytes a new or empty folder.")


def save(benchmarks: Sequence[Benchmark], folder: Path, log: Log) -> None:
    """Write a file for each message of each library that could be built and wrote any."""

    def save_outputs(benchmark: Benchmark) -> None:
        if not isinstance(launcher := benchmark.launcher, Launcher):
            return
        with RestartingWorker(launcher, benchmark.payload) as worker:
            data = worker.write()
        if not isinstance(data, str):
            return
        library_folder = files.subfolder(folder, _relative_folder(benchmark))
        outputs = verification.to_bytes(data)
        for number, output in enumerate(outputs, 1):
            files.replace(library_folder / f"{number:0{len(str(len(outputs)))}}.bin", output)
        if schema_file := wire_format(benchmark.library.format).schema_file:
            schema = (launcher.program.folder / "formats" / schema_file).read_bytes()
            files.replace(library_folder / schema_file, schema)

    writers = [benchmark for benchmark in benchmarks if "serialize" in benchmark.operations]
    parallel.map_in_threads(save_outputs, writers)
    log(f"What each library wrote is in {folder}.")


def _relative_folder(benchmark: Benchmark) -> Path:
    """Return DATASET/LANGUAGE/LIBRARY, with a suffix for each setting that is not the default."""
    benchmark_id, worker = benchmark.id, benchmark.worker
    suffixes = [
        benchmark_id.runtime_name
        if benchmark_id.runtime_name != worker.runtimes_of(benchmark.library)[0]
        else "",
        benchmark_id.api if benchmark_id.api != "bytes" else "",
        benchmark_id.mode if benchmark_id.mode != benchmark.dataset.default_mode else "",
        f"x{benchmark_id.scale}" if benchmark_id.scale > 1 else "",
    ]
    name = "-".join(filter(None, [benchmark_id.library, *suffixes]))
    return Path(benchmark_id.dataset.lstrip(".") or "data", name)
