"""One run from start to end: build, measure, save, report."""

import random
import signal
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from serdemark import paths
from serdemark.analysis.summary import Summary, summarize
from serdemark.cli.progress import Display, about, say
from serdemark.cli.report import command_line, present
from serdemark.measure import describe, host
from serdemark.measure.channel import TIMEOUT_SECONDS
from serdemark.measure.plan import Job
from serdemark.measure.prepare import Built, Preparation
from serdemark.measure.process import Runnable
from serdemark.measure.schedule import Schedule, estimate_seconds
from serdemark.model import End, Problem, Profile, Study
from serdemark.store.reader import Run, open_run
from serdemark.store.writer import RunWriter
from serdemark.workers.build import NotBuilt

_INTERRUPTED = 130


@dataclass(frozen=True)
class Conduct:
    """How to carry out a plan, and where to save it."""

    out: Path | None = None
    cpu: int | None = None
    system_toolchains: bool = False
    timeout: float = TIMEOUT_SECONDS
    studies: dict[str, Study] = field(default_factory=dict)


def execute(jobs: Sequence[Job], profile: Profile, conduct: Conduct, *, strict: bool) -> int:
    """Carry out a run, and return the exit status."""
    run = record(jobs, profile, conduct)
    if run is None:
        say("Interrupted. The finished builds are kept.")
        return _INTERRUPTED
    if not run.is_complete:
        say(f"Interrupted. What was measured is kept: {command_line('report', str(run.folder))}")
        return _INTERRUPTED
    summary = summarize(run)
    present(summary, None)
    return _exit_status(summary, strict)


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
