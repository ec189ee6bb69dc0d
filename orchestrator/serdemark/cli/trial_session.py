"""Carry out `interop` or `abilities`: as a run of its own, or for a saved one."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from serdemark.analysis.narrowing import Filters, narrow
from serdemark.analysis.summary import summarize
from serdemark.cli import options, selecting, session
from serdemark.cli.progress import say
from serdemark.cli.report import present_trials
from serdemark.cli.selecting import Choice
from serdemark.cli.session import Conduct
from serdemark.datasets import studies
from serdemark.errors import UserError
from serdemark.measure import cores, describe, host
from serdemark.measure.channel import Limits
from serdemark.measure.plan import Job
from serdemark.measure.policy import UNTIMED
from serdemark.model import Abilities, Controls, End, Interop, Study
from serdemark.store.reader import Run, open_run
from serdemark.store.writer import RunWriter, check_free, new_folder
from serdemark.trials import interop, specimens
from serdemark.workers.prepare import Built

Kind = Literal["interop", "abilities"]
_ADVICE = "The finished builds are kept, so give the same command again."


def execute(
    kind: Kind,
    folder: Path | None,
    *,
    out: Path | None,
    system_toolchains: bool,
    timeout: float,
    memory_limit: int | None,
    **chosen: Any,
) -> int:
    """Return the exit status: 1 if nothing could be tried."""
    choice = Choice(**chosen)
    conduct = Conduct(system_toolchains=system_toolchains, limits=Limits.of(timeout, memory_limit))
    claims = {
        name: study.model_copy(update={"claims": [], "published": []})
        for name, study in studies.find(choice.studies).items()
        if study.abilities
    }
    if choice.studies and not claims:
        raise UserError("that study claims nothing about abilities. The study `java` does.")
    if folder is None:
        run, filters = _begin(kind, choice, replace(conduct, studies=claims), out), Filters()
    elif out:
        raise UserError("--out names a new run, and RUN a saved one. Give one of them.")
    else:
        run = open_run(folder)
        run = run if getattr(run, kind) else _add(kind, run, choice, conduct)
        filters = Filters(choice.languages, choice.libraries, choice.formats, choice.datasets)
    summary = summarize(run)
    present_trials(kind, summary, narrow(summary, filters), claims)
    tried = summary.crossings if kind == "interop" else summary.capacities
    return 0 if any(row.is_tried for row in tried) else 1


def _begin(kind: Kind, choice: Choice, conduct: Conduct, out: Path | None) -> Run:
    check_free(out)
    jobs = _jobs(kind, choice, conduct.studies)
    with session.stoppable(_ADVICE):
        found, built = _attempt(kind, jobs, conduct)
        controls = Controls(cpu=host.cpus_by_merit()[0], nice=0, priority_raised=False)
        head = describe.manifest(jobs, built, UNTIMED, controls, conduct.system_toolchains)
        with RunWriter(new_folder(out)) as writer:
            writer.save(found)
            writer.begin(
                head.model_copy(update={"studies": conduct.studies}), describe.sources(jobs)
            )
            writer.append(End(seconds=0))
            writer.finish()
    return open_run(writer.folder)


def _add(kind: Kind, run: Run, choice: Choice, conduct: Conduct) -> Run:
    """The trials must be of the very libraries and adapters that the run timed."""
    head = run.manifest
    everything = replace(choice, languages=(), libraries=(), formats=(), studies=())
    if kind == "interop" and head.plan:
        jobs = _jobs(kind, replace(everything, like=run.folder), {})
    else:
        pinned = [name for name in head.libraries if "@" not in name]
        jobs = _jobs(kind, replace(everything, libraries=pinned), {})
    jobs = [job for job in jobs if job.planned.subject.library in head.libraries]
    adapters = describe.sources(jobs)
    for job in jobs:
        name = job.planned.subject.library
        then = head.libraries[name]
        source = adapters.get(then.adapter, b"").decode(errors="replace")
        if then.version != job.library.version or run.adapter(name) != source:
            raise UserError(
                f"{run.folder} has another version or adapter of {name} than this serdemark. "
                "Leave RUN out, or make a new run."
            )
    conduct = replace(conduct, system_toolchains=head.system_toolchains)
    with RunWriter(run.folder) as writer, session.stoppable(_ADVICE):
        writer.save(_attempt(kind, jobs, conduct)[0])
    return open_run(run.folder)


def _jobs(kind: Kind, choice: Choice, claims: dict[str, Study]) -> list[Job]:
    options.require_linux()
    choice = replace(choice, gc=None if choice.like else "included")
    if kind == "interop":
        return selecting.select(choice, {})[0]
    named = [name for study in claims.values() for name in study.examined]
    choice = replace(choice, libraries=choice.libraries or named)
    return selecting.select(choice, {}, [specimens.DATASET])[0]


def _attempt(
    kind: Kind, jobs: list[Job], conduct: Conduct
) -> tuple[Interop | Abilities, list[Built]]:
    if kind == "abilities":
        return session.examine(jobs, conduct)
    with cores.working(say):
        built = conduct.preparation([job.order for job in jobs]).build()
        return interop.cross(jobs, built, conduct.limits, say), built
