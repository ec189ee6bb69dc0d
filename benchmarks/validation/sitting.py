"""The libraries under test, and the folder that keeps each run as soon as it is done."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.validation import natives
from serdemark.results.result import Result
from serdemark.results.summary import Results, summarize
from serdemark.cli import session
from serdemark.data import dataset
from serdemark.errors import UserError, unknown
from serdemark.runner import host
from serdemark.engine.plan import Job, Selection, plan
from serdemark.runner.policy import PROFILES
from serdemark.records import Gc, Profile
from serdemark.results.reader import MANIFEST, open_run
from serdemark.results.writer import RunWriter, new_folder
from serdemark.builder import manifest

EXTRAS = Path(__file__).parents[1] / "extras"
WARM_ONLY = PROFILES["default"].model_copy(update={"cold_rounds": 0})


class Sitting:
    def __init__(self, out: Path, languages: Sequence[str]) -> None:
        every = natives.discover()
        if strange := set(languages) - every.keys():
            raise unknown("language", min(strange), every)
        self.out = out
        self.cpu = host.cpus_by_merit()[0]
        self.harnesses = [own for name, own in every.items() if name in (languages or every)]
        self.libraries = [library for own in self.harnesses for library in own.library_ids]
        self._scratch = tempfile.TemporaryDirectory()

    def jobs(self, datasets: Sequence[str], gc: Gc, libraries: Sequence[str] = ()) -> list[Job]:
        found = [dataset.find(name) for name in datasets]
        chosen = Selection(found, libraries=libraries or self.libraries, gc=gc)
        return plan(manifest.discover(), [chosen])

    def extra_jobs(self, language: str, names: Sequence[str]) -> list[Job]:
        """Plan adapters from `extras/`, in a copy of their worker."""
        folder = Path(self._scratch.name, language)
        if not folder.exists():
            shutil.copytree(natives.worker_of(language).folder, folder)
            shutil.copytree(EXTRAS / language, folder, dirs_exist_ok=True)
            with (folder / "worker.toml").open("a") as file:
                file.write("\n" + (folder / "libraries.toml").read_text())
        return plan([manifest.load(folder)], [Selection([dataset.find("person")], libraries=names)])

    def has(self, name: str) -> bool:
        return (self.out / name / MANIFEST).exists() and open_run(self.out / name).is_complete

    def run(self, name: str, jobs: Sequence[Job], profile: Profile = WARM_ONLY) -> Results:
        """Measure as `serdemark run` does, unless the folder has a whole run of this name."""
        if not self.has(name):
            if (self.out / name / MANIFEST).exists():
                shutil.rmtree(self.out / name)
            with RunWriter(new_folder(self.out / name)) as writer:
                session.record(jobs, profile, session.Conduct(cpu=self.cpu), writer)
        summary = summarize(open_run(self.out / name))
        if case := next((case for case in summary.cases if case.status != "ok"), None):
            raise UserError(
                f"{case.library} is {case.status}: {case.reason}. Mend that, and remove "
                f"{self.out / name}."
            )
        if {p.subject for p in summary.run.manifest.plan} != {j.planned.subject for j in jobs}:
            raise UserError(f"{self.out / name} holds other cases. Give --out a new folder.")
        return summary


def label(case: Result) -> str:
    return f"{case.library} {case.dataset} {case.operation}"


def time_of(case: Result) -> float:
    assert case.time_ns is not None
    return case.time_ns


def widths(cases: Sequence[Result]) -> str:
    """What keeps a target from being met by doubting everything."""
    margin = median(case.margin for case in cases if case.margin is not None)
    noisy = sum("noisy" in case.flags for case in cases)
    return f"median interval ±{margin:.1%}, {noisy} of {len(cases)} noisy"


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
