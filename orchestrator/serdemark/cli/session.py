"""One run from start to end: plan, build, measure, save, report."""

import random
import signal
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from serdemark import paths
from serdemark.analysis.summary import Summary, summarize
from serdemark.cli import reading
from serdemark.cli.progress import Display, about, say
from serdemark.cli.report import command_line, present
from serdemark.datasets import dataset, studies
from serdemark.errors import UserError
from serdemark.intake.settings import Settings
from serdemark.measure import describe, host
from serdemark.measure.channel import TIMEOUT_SECONDS
from serdemark.measure.plan import Job, Selection, choose, plan
from serdemark.measure.policy import PROFILES
from serdemark.measure.prepare import Built, Preparation
from serdemark.measure.process import Runnable
from serdemark.measure.schedule import Schedule, estimate_seconds
from serdemark.model import Api, End, Gc, Mode, Problem, Profile, Study
from serdemark.store.reader import Run, open_run
from serdemark.store.writer import RunWriter, check_free
from serdemark.workers import manifest
from serdemark.workers.build import NotBuilt

_INTERRUPTED = 130


@dataclass(frozen=True)
class Request:
    """The options of `serdemark run`."""

    languages: Sequence[str]
    libraries: Sequence[str]
    formats: Sequence[str]
    datasets: Sequence[str]
    data: Sequence[Path]
    settings: Settings
    studies: Sequence[str]
    apis: Sequence[Api]
    modes: Sequence[Mode]
    scales: Sequence[int]
    runtimes: Sequence[str]
    profile: str
    cold: int | None
    gc: Gc | None
    cpu: int | None
    worker_folders: Sequence[Path]
    system_toolchains: bool
    timeout: float
    strict: bool
    out: Path | None


@dataclass(frozen=True)
class Conduct:
    """How to carry out a plan, and where to save it."""

    out: Path | None = None
    cpu: int | None = None
    system_toolchains: bool = False
    timeout: float = TIMEOUT_SECONDS
    studies: dict[str, Study] = field(default_factory=dict)


def execute(request: Request) -> int:
    """Carry out a run, and return the exit status."""
    check_free(request.out)
    chosen_studies = studies.find(request.studies)
    conduct = Conduct(
        request.out, request.cpu, request.system_toolchains, request.timeout, chosen_studies
    )
    run = record(_jobs(request, chosen_studies), _profile(request, chosen_studies), conduct)
    if run is None:
        say("Interrupted. The finished builds are kept.")
        return _INTERRUPTED
    if not run.is_complete:
        say(f"Interrupted. What was measured is kept: {command_line('report', str(run.folder))}")
        return _INTERRUPTED
    summary = summarize(run)
    present(summary, None)
    return _exit_status(summary, request.strict)


def record(jobs: Sequence[Job], profile: Profile, conduct: Conduct) -> Run | None:
    """Build, measure and save. An interrupt leaves a partial run, or during the builds none."""
    cpu = host.choose_cpu(conduct.cpu)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    preparation = Preparation(jobs, conduct.system_toolchains, say)
    seconds = estimate_seconds([job for job in jobs if job.obstacle is None], profile)
    say(
        f"{len({job.planned.subject.library for job in jobs})} libraries, {profile.name} profile, "
        f"CPU {cpu}. After any builds, measuring takes about {about(seconds)}."
    )
    if downloads := preparation.downloads():
        say(f"To download into {paths.cache()}: {', '.join(downloads)}")
    try:
        built = preparation.build()
    except KeyboardInterrupt:
        return None
    return open_run(_measure(conduct, jobs, built, profile, cpu))


def _jobs(request: Request, chosen_studies: dict[str, Study]) -> list[Job]:
    """A study brings its own datasets and libraries; the user's filters narrow them."""
    workers = manifest.discover(request.worker_folders)
    own_data = [imported.dataset for imported in reading.read(request.data, request.settings)]
    gc = request.gc or ("included" if own_data else "excluded")
    if own_data and request.gc is None:
        say("A service pays for its garbage, so collections count. --gc excluded keeps them out.")
    usual = [] if chosen_studies or own_data else ["person"]
    asked = Selection(
        datasets=[*own_data, *_datasets(request.datasets or usual)],
        languages=request.languages,
        libraries=request.libraries,
        formats=request.formats,
        runtimes=request.runtimes,
        apis=request.apis or ("bytes",),
        modes=request.modes,
        scales=request.scales or (1,),
        gc=gc,
    )
    if not asked.datasets and (request.apis or request.modes or request.scales or request.runtimes):
        raise UserError(
            "a study sets its own APIs, modes, scale and runtimes. Leave those options out, or "
            "add -d DATASET to measure that as well."
        )
    allowed = {worker.id_of(library) for worker, library in choose(workers, asked)}
    selections = [asked]
    for scenario in (each for study in chosen_studies.values() for each in study.scenarios):
        own = Selection(
            datasets=_datasets([scenario.dataset]),
            libraries=scenario.libraries,
            runtimes=scenario.runtimes,
            apis=scenario.apis,
            modes=scenario.modes,
            gc=gc,
        )
        ids = [worker.id_of(library) for worker, library in choose(workers, own)]
        if kept := [name for name in ids if name in allowed]:
            selections.append(replace(own, libraries=kept))
    return plan(workers, selections)


def _datasets(names: Sequence[str]) -> list[dataset.Dataset]:
    every = (each for name in names for each in (dataset.built_in() if name == "all" else [name]))
    return [dataset.find(name) for name in dict.fromkeys(every)]


def _profile(request: Request, chosen_studies: dict[str, Study]) -> Profile:
    profile, cold = PROFILES[request.profile], request.cold
    claims = [claim for study in chosen_studies.values() for claim in study.claims]
    if cold is None and any("cold_serialize" in claim.metrics for claim in claims):
        cold = max(profile.cold_rounds, PROFILES["default"].cold_rounds)
    return profile if cold is None else profile.model_copy(update={"cold_rounds": cold})


def _measure(
    conduct: Conduct, jobs: Sequence[Job], built: Sequence[Built], profile: Profile, cpu: int
) -> Path:
    """Measure and save, up to the end or an interrupt. Returns the run's folder."""
    seed, start = random.randrange(2**32), time.monotonic()
    with host.pinned(cpu) as controls:
        if not controls.priority_raised:
            say("No right to raise the priority (that takes root or CAP_SYS_NICE). Going on.")
        head = describe.manifest(jobs, built, profile, controls, seed, conduct.system_toolchains)
        head = head.model_copy(update={"studies": conduct.studies})
        with RunWriter(conduct.out, head, describe.sources(jobs)) as writer, Display() as display:
            runnables = []
            for index, (job, program) in enumerate(zip(jobs, built, strict=True)):
                if isinstance(program, NotBuilt):
                    writer.append(
                        Problem(subject=index, status=program.status, reason=program.reason)
                    )
                else:
                    runnables.append(Runnable(index, job, program, conduct.timeout))
            try:
                for event in Schedule(runnables, profile, seed, display).events():
                    writer.append(event)
                writer.append(End(seconds=round(time.monotonic() - start, 1)))
            except KeyboardInterrupt:
                # A second one must not stop the saving.
                signal.signal(signal.SIGINT, signal.SIG_IGN)
    return writer.folder


def _exit_status(summary: Summary, strict: bool) -> int:
    statuses = {case.status for case in summary.cases}
    fatal = {"failed", "unavailable", "lossy"} if strict else {"failed"}
    return 1 if statuses & fatal or "ok" not in statuses else 0
