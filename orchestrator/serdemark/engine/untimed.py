"""Carry out `interop` or `abilities` without timing: as a run of its own, or for a saved run."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from serdemark.builder.targets import Built
from serdemark.compat import ability_values
from serdemark.compat.abilities import try_abilities
from serdemark.compat.interop import try_interop
from serdemark.data import studies
from serdemark.engine import describe
from serdemark.engine.builds import build_benchmarks, using_cache
from serdemark.engine.plan import Plan, make_plan
from serdemark.errors import UserError
from serdemark.progress import Log
from serdemark.records.events import End
from serdemark.records.interop import Abilities, Interop
from serdemark.records.manifest import Controls
from serdemark.results.reader import Run, open_run
from serdemark.results.writer import RunWriter, new_folder, require_unused
from serdemark.runner import cores, host
from serdemark.runner.benchmark import programs_of
from serdemark.runner.policy import UNTIMED
from serdemark.spec import RunSpec

Kind = Literal["interop", "abilities"]


def start(kind: Kind, spec: RunSpec, out: Path | None, log: Log) -> Run:
    """Make a run that holds no times."""
    require_unused(out)
    claims = studies.ability_claims(spec.studies)
    named = tuple(name for study in claims.values() for name in study.ability_libraries)
    spec = replace(spec, studies=(), libraries=spec.libraries or named)
    planned = replace(_plan(kind, spec, log), profile=UNTIMED, studies=claims)
    with using_cache():
        found, built = _try(kind, planned, log)
        controls = Controls(cpu=host.cpus_by_preference()[0], nice=0, priority_raised=False)
        with RunWriter(new_folder(out)) as writer:
            writer.save(found)
            manifest = describe.manifest(planned, built, controls)
            writer.begin(manifest, describe.sources(planned.benchmarks))
            writer.append(End(seconds=0))
            writer.finish()
    return open_run(writer.folder)


def add(kind: Kind, run: Run, spec: RunSpec, log: Log) -> Run:
    """Add to a saved run. The libraries and adapters must be the very ones that it timed."""
    saved = run.manifest
    spec = replace(spec, languages=(), libraries=(), formats=(), studies=(), standard_job=False)
    if kind == "interop" and saved.plan:
        spec = replace(spec, like=run.folder)
    else:
        spec = replace(spec, libraries=tuple(name for name in saved.libraries if "@" not in name))
    planned = _plan(kind, replace(spec, system_toolchains=saved.system_toolchains), log)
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
        writer.save(_try(kind, replace(planned, benchmarks=benchmarks), log)[0])
    return open_run(run.folder)


def _plan(kind: Kind, spec: RunSpec, log: Log) -> Plan:
    spec = replace(spec, gc=None if spec.like else "included")
    return make_plan(spec, log, [ability_values.DATASET] if kind == "abilities" else [])


def _try(kind: Kind, planned: Plan, log: Log) -> tuple[Interop | Abilities, Sequence[Built]]:
    if kind == "abilities":
        with cores.working(log):
            return try_abilities(
                planned.benchmarks, planned.spec.system_toolchains, planned.limits, log
            )
    benchmarks = build_benchmarks(planned, log)
    with cores.working(log):
        return try_interop(benchmarks, log), programs_of(benchmarks)
