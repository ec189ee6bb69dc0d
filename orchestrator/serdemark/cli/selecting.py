"""From the options of `serdemark run` to jobs and a profile."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from serdemark.cli import reading
from serdemark.cli.progress import say
from serdemark.datasets import dataset
from serdemark.datasets.dataset import Dataset
from serdemark.errors import UserError
from serdemark.intake.settings import Settings
from serdemark.measure import repeat
from serdemark.measure.plan import Job, Selection, choose, plan
from serdemark.measure.policy import PROFILES
from serdemark.model import Api, Gc, Mode, Profile, Study
from serdemark.store.reader import open_run
from serdemark.workers import manifest, overrides
from serdemark.workers.manifest import Worker


@dataclass(frozen=True)
class Choice:
    """The options that choose what to measure."""

    languages: Sequence[str] = ()
    libraries: Sequence[str] = ()
    formats: Sequence[str] = ()
    datasets: Sequence[str] = ()
    data: Sequence[Path] = ()
    settings: Settings = field(default_factory=Settings)
    studies: Sequence[str] = ()
    apis: Sequence[Api] = ()
    modes: Sequence[Mode] = ()
    scales: Sequence[int] = ()
    runtimes: Sequence[str] = ()
    others: Sequence[str] = ()
    like: Path | None = None
    profile: str | None = None
    cold: int | None = None
    gc: Gc | None = None
    worker_folders: Sequence[Path] = ()

    @property
    def sets_scenario(self) -> bool:
        return bool(self.apis or self.modes or self.scales or self.runtimes)


def select(
    choice: Choice, studies: dict[str, Study], more: Sequence[Dataset] = ()
) -> tuple[list[Job], Profile]:
    workers = manifest.discover(choice.worker_folders)
    own_data = [imported.dataset for imported in reading.read(choice.data, choice.settings)]
    asked = Selection(
        datasets=[*own_data, *_datasets(choice.datasets), *more],
        languages=choice.languages,
        libraries=choice.libraries,
        formats=choice.formats,
        runtimes=choice.runtimes,
        apis=choice.apis or ("bytes",),
        modes=choice.modes,
        scales=choice.scales or (1,),
        gc=choice.gc or ("included" if own_data else "excluded"),
        others=overrides.resolve(workers, choice.others),
    )
    profile = PROFILES[choice.profile or "default"]
    if choice.like:
        if choice.sets_scenario or choice.gc or studies:
            raise UserError(
                "--like takes its APIs, modes, scales, runtimes and collector mode from the run. "
                "Leave those options and --study out."
            )
        earlier = open_run(choice.like).manifest
        selections = repeat.selections(earlier, workers, asked, say)
        profile = profile if choice.profile else earlier.profile
    elif studies:
        selections = [asked, *_of_studies(choice, studies, workers, asked)]
        claims = [claim for study in studies.values() for claim in study.claims]
        if any("cold_serialize" in claim.metrics for claim in claims):
            least = max(profile.cold_rounds, PROFILES["default"].cold_rounds)
            profile = profile.model_copy(update={"cold_rounds": least})
    else:
        selections = [replace(asked, datasets=asked.datasets or _datasets(["person"]))]
    if own_data and not (choice.gc or choice.like):
        say("A service pays for its garbage, so collections count. --gc excluded keeps them out.")
    if choice.cold is not None:
        profile = profile.model_copy(update={"cold_rounds": choice.cold})
    return plan(workers, selections), profile


def _of_studies(
    choice: Choice, studies: dict[str, Study], workers: Sequence[Worker], asked: Selection
) -> list[Selection]:
    """A study brings its own datasets and libraries; the user's filters narrow them."""
    if choice.sets_scenario and not asked.datasets:
        raise UserError(
            "a study sets its own APIs, modes, scale and runtimes. Leave those options out, or "
            "add -d DATASET to measure that as well."
        )
    allowed = {worker.id_of(library) for worker, library in choose(workers, asked)}
    selections = []
    for scenario in (each for study in studies.values() for each in study.scenarios):
        own = Selection(
            datasets=_datasets([scenario.dataset]),
            libraries=scenario.libraries,
            runtimes=scenario.runtimes,
            apis=scenario.apis,
            modes=scenario.modes,
            gc=asked.gc,
        )
        ids = [worker.id_of(library) for worker, library in choose(workers, own)]
        if kept := [name for name in ids if name in allowed]:
            others = [(w, other) for w, other in asked.others if w.pinned_id_of(other) in kept]
            selections.append(replace(own, libraries=kept, others=others))
    return selections


def _datasets(names: Sequence[str]) -> list[Dataset]:
    every = (each for name in names for each in (dataset.built_in() if name == "all" else [name]))
    return [dataset.find(name) for name in dict.fromkeys(every)]
