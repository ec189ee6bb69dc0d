"""The libraries under test, and the folder that caches each completed measurement."""

import shutil
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

import serdemark
from benchmarks.validation import natives
from serdemark.errors import UserError, unknown_name
from serdemark.results.reader import MANIFEST, open_run
from serdemark.results.summary import Results, summarize
from serdemark.runner import host

ROOT = Path(__file__).parents[2]
EXTRAS = ROOT / "benchmarks" / "extras"

_Model = TypeVar("_Model", bound=BaseModel)


class Finished(BaseModel):
    """The duration, exit status and output of a command."""

    seconds: float
    status: int
    output: str


class Validation:
    def __init__(self, out: Path, languages: Sequence[str]) -> None:
        available = natives.discover()
        if unknown_languages := set(languages) - available.keys():
            raise unknown_name("language", min(unknown_languages), available)
        self.out = out
        self.cpu = host.cpus_by_preference()[0]
        self.harnesses = [
            harness for name, harness in available.items() if name in (languages or available)
        ]
        self.libraries = [library for harness in self.harnesses for library in harness.library_ids]
        out.mkdir(parents=True, exist_ok=True)

    def once(self, name: str, kind: type[_Model], measure: Callable[[Path], _Model]) -> _Model:
        """Return the measurement cached under a name, or else call `measure` and cache it."""
        saved, folder = self.out / f"{name}.json", self.out / name
        if not saved.exists():
            shutil.rmtree(folder, ignore_errors=True)
            saved.write_text(measure(folder).model_dump_json())
        return kind.model_validate_json(saved.read_text())

    def run(self, name: str, **options: Any) -> Results:
        """Time the libraries' warm calls with the options of `serdemark.run`."""
        options.setdefault("libraries", self.libraries)
        return self.record(
            name, lambda folder: serdemark.run(out=folder, cold=0, interop=False, **options)
        )

    def record(self, name: str, measure: Callable[[Path], object]) -> Results:
        """Call `measure` to save a run, unless its folder already has a complete one."""
        folder = self.out / name
        if not ((folder / MANIFEST).exists() and open_run(folder).is_complete):
            shutil.rmtree(folder, ignore_errors=True)
            measure(folder)
        return self.results(name)

    def results(self, name: str) -> Results:
        results = summarize(open_run(self.out / name))
        if row := next((row for row in results.rows if row.status != "ok"), None):
            raise UserError(
                f"{row.id.library} is {row.status}: {row.reason}. Fix that, and remove "
                f"{self.out / name}*."
            )
        return results

    def worker_with_extras(self, language: str, extras: Path | None = None) -> Path:
        """Return a copy of a worker that also has the adapters of `extras`, or of `extras/`."""
        extras = extras or EXTRAS / language
        folder = self.out / "workers" / extras.name
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(natives.worker_of(language).folder, folder)
        shutil.copytree(extras, folder, dirs_exist_ok=True)
        with (folder / "worker.toml").open("a") as file:
            file.write("\n" + (folder / "libraries.toml").read_text())
        return folder


def timed(
    command: Sequence[str | Path],
    *,
    statuses: Sequence[int] = (0,),
    folder: Path = ROOT,
    env: Mapping[str, str] | None = None,
) -> Finished:
    """Run a command, which must end with one of the exit statuses."""
    start = time.monotonic()
    completed = subprocess.run(
        command, cwd=folder, env=env, capture_output=True, text=True, check=False
    )
    if completed.returncode not in statuses:
        raise UserError(f"{' '.join(map(str, command))} failed: {completed.stderr[-2000:]}")
    return Finished(
        seconds=time.monotonic() - start, status=completed.returncode, output=completed.stdout
    )
