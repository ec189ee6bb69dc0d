"""One run from start to end, or from where it stopped: build, measure, try, save, report."""

import errno
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from serdemark.analysis.summary import Summary, summarize
from serdemark.cli.progress import Display, about, say
from serdemark.cli.report import present
from serdemark.errors import StoppedError
from serdemark.measure import continuity, cores, describe
from serdemark.measure.channel import Limits
from serdemark.measure.party import Party
from serdemark.measure.plan import Job
from serdemark.measure.process import Runnable
from serdemark.measure.schedule import Schedule, estimate_seconds
from serdemark.model import (
    Abilities,
    Controls,
    End,
    Manifest,
    Problem,
    Process,
    Profile,
    Resume,
    Study,
)
from serdemark.store import reader
from serdemark.store.reader import Run, open_run
from serdemark.store.writer import RunWriter
from serdemark.trials import interop
from serdemark.trials.abilities import Examination
from serdemark.workers import cache
from serdemark.workers.build import NotBuilt
from serdemark.workers.prepare import Built, Order, Preparation

INTERRUPTED = 130


@dataclass(frozen=True)
class Conduct:
    """How to carry out a plan, and which trials follow the timing."""

    cpu: int | None = None
    system_toolchains: bool = False
    limits: Limits = field(default_factory=Limits)
    studies: dict[str, Study] = field(default_factory=dict)
    interop: bool = False
    abilities: bool = False

    def preparation(self, orders: Sequence[Order]) -> Preparation:
        return Preparation(orders, self.system_toolchains, say)


@contextmanager
def stoppable(advice: str) -> Iterator[None]:
    """Use the cache, and turn an interrupt or a full disk into a message that ends in `advice`."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with cache.in_use():
            yield
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise StoppedError(f"Interrupted. {advice}", INTERRUPTED) from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        where = f"{error.filename}: " if error.filename else ""
        raise StoppedError(f"Error: {where}{error.strerror}. Make room. {advice}", 1) from error


def conclude(run: Run, *, strict: bool) -> int:
    """Report on a whole run, and return the exit status."""
    summary = summarize(run)
    with cores.working(say):
        present(summary, None)
    return _exit_status(summary, strict)


def record(jobs: Sequence[Job], profile: Profile, conduct: Conduct, writer: RunWriter) -> Run:
    """Do what the writer's folder lacks of a whole run."""
    start = time.monotonic()
    earlier = open_run(writer.folder) if (writer.folder / reader.MANIFEST).exists() else None
    preparation = conduct.preparation([job.order for job in jobs])

    def described(built: Sequence[Built], controls: Controls) -> Manifest:
        head = describe.manifest(jobs, built, profile, controls, conduct.system_toolchains)
        return head.model_copy(update={"studies": conduct.studies, "builds": preparation.keys()})

    if earlier:
        conduct = replace(conduct, cpu=earlier.manifest.controls.cpu)
        continuity.require_same(earlier.manifest, described([], earlier.manifest.controls))
    else:
        _foretell(jobs, profile)
    with cores.working(say):
        built = preparation.build()
    with cores.measuring(conduct.cpu, say) as controls:
        if not controls.priority_raised:
            say("No right to raise the priority (that takes root or CAP_SYS_NICE). Going on.")
        if earlier:
            continuity.require_same(earlier.manifest, described(built, controls))
            continuity.require_built(earlier.events, jobs, built)
            writer.reopen()
            writer.append(Resume(at=describe.now()))
        else:
            writer.begin(described(built, controls), describe.sources(jobs))
        run = open_run(writer.folder)
        _measure(run, jobs, built, conduct.limits, writer)
    if conduct.interop and run.interop is None:
        with cores.working(say):
            writer.save(interop.cross(jobs, built, conduct.limits, say))
    claimed = {name for study in conduct.studies.values() for name in study.examined}
    examined = [job for job in jobs if conduct.abilities or job.planned.subject.library in claimed]
    if examined and run.abilities is None:
        writer.save(examine(examined, conduct)[0])
    before = sum(event.seconds for event in run.events if isinstance(event, Process))
    writer.append(End(seconds=round(before + time.monotonic() - start, 1)))
    writer.finish()
    return open_run(writer.folder)


def examine(jobs: Sequence[Job], conduct: Conduct) -> tuple[Abilities, list[Built]]:
    """Try the abilities of the jobs' libraries, and return the builds that this took."""
    examination = Examination(jobs)
    with cores.working(say):
        built = conduct.preparation(examination.orders).build()
        return examination.run(built, conduct.limits, say), built


def _foretell(jobs: Sequence[Job], profile: Profile) -> None:
    seconds = estimate_seconds([job for job in jobs if job.obstacle is None], profile)
    say(
        f"{len({job.planned.subject.library for job in jobs})} libraries, {profile.name} profile. "
        f"After any builds, measuring takes about {about(seconds)}."
    )


def _measure(
    run: Run, jobs: Sequence[Job], built: Sequence[Built], limits: Limits, writer: RunWriter
) -> None:
    settled = {event.subject for event in run.events if isinstance(event, Problem)}
    runnables = []
    for index, (job, program) in enumerate(zip(jobs, built, strict=True)):
        if not isinstance(program, NotBuilt):
            party = Party(program, job.library, job.planned.subject.api, limits)
            runnables.append(Runnable(index, job, party))
        elif index not in settled:
            writer.append(Problem(subject=index, status=program.status, reason=program.reason))
    head = run.manifest
    with Display() as display:
        for event in Schedule(runnables, head.profile, head.seed, display, run.events).events():
            writer.append(event)


def _exit_status(summary: Summary, strict: bool) -> int:
    statuses = {case.status for case in summary.cases}
    fatal = {"failed", "unavailable", "lossy"} if strict else {"failed"}
    return 1 if statuses & fatal or "ok" not in statuses else 0
