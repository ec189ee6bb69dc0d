"""Execute `interop` or `abilities` without timing, as a new run or for a saved one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from serdemark.builder.targets import BuildResult
from serdemark.compat import ability_values
from serdemark.compat.abilities import check_abilities
from serdemark.compat.interop import check_interop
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
from serdemark.runner.policy import PROFILES
from serdemark.spec import RunSpec

Kind = Literal["interop", "abilities"]


def start(kind: Kind, spec: RunSpec, out: Path | None, log: Log) -> Run:
    """Create a run that contains no times."""
    require_unused(out)
    claims = studies.ability_claims(spec.studies)
    claimed_libraries = tuple(name for study in claims.values() for name in study.ability_libraries)
    spec = replace(spec, studies=(), libraries=spec.libraries or claimed_libraries)
    plan = replace(_plan(kind, spec, log), profile=PROFILES["untimed"], studies=claims)
    with using_cache():
        answers, builds = _test(kind, plan, log)
        controls = Controls(cpu=host.cpus_by_preference()[0], nice=0, priority_raised=False)
        with RunWriter(new_folder(out)) as writer:
            writer.save(answers)
            manifest = describe.manifest(plan, builds, controls)
            writer.begin(manifest, describe.sources(plan.benchmarks))
            writer.append(End(seconds=0))
            writer.finish()
    return open_run(writer.folder)


def add(kind: Kind, run: Run, spec: RunSpec, log: Log) -> Run:
    """Add to a saved run, whose libraries and adapters must be exactly the current ones."""
    manifest = run.manifest
    spec = replace(spec, languages=(), libraries=(), formats=(), studies=(), standard_job=False)
    if kind == "interop" and manifest.plan:
        spec = replace(spec, like=run.folder)
    else:
        pinned = tuple(name for name in manifest.libraries if "@" not in name)
        spec = replace(spec, libraries=pinned)
    plan = _plan(kind, replace(spec, system_toolchains=manifest.system_toolchains), log)
    saved_ids = manifest.libraries.keys()
    benchmarks = [benchmark for benchmark in plan.benchmarks if benchmark.id.library in saved_ids]
    adapters = describe.sources(benchmarks)
    for benchmark in benchmarks:
        saved_library = manifest.libraries[benchmark.id.library]
        source = adapters.get(saved_library.adapter, b"").decode(errors="replace")
        is_same_version = saved_library.version == benchmark.library.version
        if not is_same_version or run.adapter(benchmark.id.library) != source:
            raise UserError(
                f"{run.folder} has another version or adapter of {benchmark.id.library} than this "
                "serdemark. Leave RUN out, or make a new run."
            )
    with RunWriter(run.folder) as writer, using_cache():
        writer.save(_test(kind, replace(plan, benchmarks=benchmarks), log)[0])
    return open_run(run.folder)


def _plan(kind: Kind, spec: RunSpec, log: Log) -> Plan:
    spec = replace(spec, gc=None if spec.like else "included")
    return make_plan(spec, log, [ability_values.DATASET] if kind == "abilities" else [])


def _test(kind: Kind, plan: Plan, log: Log) -> tuple[Interop | Abilities, Sequence[BuildResult]]:
    if kind == "abilities":
        with cores.working(log):
            return check_abilities(plan.benchmarks, plan.spec.system_toolchains, plan.limits, log)
    benchmarks = build_benchmarks(plan, log)
    with cores.working(log):
        return check_interop(benchmarks, log), programs_of(benchmarks)
