"""The libraries under test, and the folder that keeps each measurement as soon as it is done."""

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
    """How a command ended."""

    seconds: float
    status: int
    output: str


class Validation:
    def __init__(self, out: Path, languages: Sequence[str]) -> None:
        every = natives.discover()
        if strange := set(languages) - every.keys():
            raise unknown_name("language", min(strange), every)
        self.out = out
        self.cpu = host.cpus_by_preference()[0]
        self.harnesses = [own for name, own in every.items() if name in (languages or every)]
        self.libraries = [library for own in self.harnesses for library in own.library_ids]
        out.mkdir(parents=True, exist_ok=True)

    def once(self, name: str, kind: type[_Model], measure: Callable[[Path], _Model]) -> _Model:
        """Return what was saved under a name, or else measure it. `measure` may fill a folder."""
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
        """Let `measure` save a run in a folder, unless that holds a whole one."""
        folder = self.out / name
        if not ((folder / MANIFEST).exists() and open_run(folder).is_complete):
            shutil.rmtree(folder, ignore_errors=True)
            measure(folder)
        return self.results(name)

    def results(self, name: str) -> Results:
        results = summarize(open_run(self.out / name))
        if row := next((row for row in results.rows if row.status != "ok"), None):
            raise UserError(
                f"{row.id.library} is {row.status}: {row.reason}. Mend that, and remove "
                f"{self.out / name}*."
            )
        return results

    def worker_with_extras(self, language: str) -> Path:
        """Return a copy of a worker that also has the adapters in `extras/`."""
        folder = self.out / "workers" / language
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(natives.worker_of(language).folder, folder)
        shutil.copytree(EXTRAS / language, folder, dirs_exist_ok=True)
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
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        raise UserError(f"{' '.join(map(str, command))} failed: {done.stderr[-2000:]}")
    return Finished(seconds=time.monotonic() - start, status=done.returncode, output=done.stdout)
