"""Carry out `interop` or `abilities` without timing: as a run of its own, or for a saved run."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from serdemark.builder.targets import BuildPlan, Built
from serdemark.compat import ability_values
from serdemark.compat.abilities import try_abilities
from serdemark.compat.interop import try_interop
from serdemark.data import studies
from serdemark.engine import describe
from serdemark.engine.execution import using_cache, with_builds
from serdemark.engine.plan import Plan, plan
from serdemark.errors import UserError
from serdemark.progress import Say
from serdemark.records import Abilities, Controls, End, Interop
from serdemark.results.reader import Run, open_run
from serdemark.results.writer import RunWriter, check_free, new_folder
from serdemark.runner import cores, host
from serdemark.runner.policy import UNTIMED
from serdemark.spec import RunSpec

Kind = Literal["interop", "abilities"]


def start(kind: Kind, spec: RunSpec, out: Path | None, say: Say) -> Run:
    """Make a run that holds no times."""
    check_free(out)
    claims = studies.ability_claims(spec.studies)
    named = tuple(name for study in claims.values() for name in study.ability_libraries)
    spec = replace(spec, studies=(), libraries=spec.libraries or named)
    planned = replace(_plan(kind, spec, say), profile=UNTIMED, studies=claims)
    with using_cache():
        found, built = _try(kind, planned, say)
        controls = Controls(cpu=host.cpus_by_merit()[0], nice=0, priority_raised=False)
        with RunWriter(new_folder(out)) as writer:
            writer.save(found)
            manifest = describe.manifest(planned, built, controls)
            writer.begin(manifest, describe.sources(planned.benchmarks))
            writer.append(End(seconds=0))
            writer.finish()
    return open_run(writer.folder)


def add(kind: Kind, run: Run, spec: RunSpec, say: Say) -> Run:
    """Add to a saved run. The libraries and adapters must be the very ones that it timed."""
    saved = run.manifest
    spec = replace(spec, languages=(), libraries=(), formats=(), studies=(), standard_job=False)
    if kind == "interop" and saved.plan:
        spec = replace(spec, like=run.folder)
    else:
        spec = replace(spec, libraries=tuple(name for name in saved.libraries if "@" not in name))
    planned = _plan(kind, replace(spec, system_toolchains=saved.system_toolchains), say)
    benchmarks = [own for own in planned.benchmarks if own.id.library in saved.libraries]
    adapters = describe.sources(benchmarks)
    for own in benchmarks:
        then = saved.libraries[own.id.library]
        source = adapters.get(then.adapter, b"").decode(errors="replace")
        if then.version != own.library.version or run.adapter(own.id.library) != source:
            raise UserError(
                f"{run.folder} has another version or adapter of {own.id.library} than this "
                "serdemark. Leave RUN out, or make a new run."
            )
    with RunWriter(run.folder) as writer, using_cache():
        writer.save(_try(kind, replace(planned, benchmarks=benchmarks), say)[0])
    return open_run(run.folder)


def _plan(kind: Kind, spec: RunSpec, say: Say) -> Plan:
    spec = replace(spec, gc=None if spec.like else "included")
    return plan(spec, say, [ability_values.DATASET] if kind == "abilities" else [])


def _try(kind: Kind, planned: Plan, say: Say) -> tuple[Interop | Abilities, list[Built]]:
    system = planned.spec.system_toolchains
    with cores.working(say):
        if kind == "abilities":
            return try_abilities(planned.benchmarks, system, planned.limits, say)
        built = BuildPlan([own.target for own in planned.benchmarks], system, say).build()
        return try_interop(with_builds(planned, built), say), built
