"""Write down what a run measures, and with what, for its manifest."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime

from serdemark import __version__
from serdemark.builder.manifest import Launch, Library, Worker
from serdemark.builder.program import Program
from serdemark.builder.targets import Built
from serdemark.engine.plan import Plan
from serdemark.records.manifest import Controls, DatasetInfo, LibraryInfo, Manifest, WorkerInfo
from serdemark.runner import host
from serdemark.runner.benchmark import Benchmark


def manifest(
    plan: Plan, built: Sequence[Built], controls: Controls, build_keys: Sequence[str] = ()
) -> Manifest:
    benchmarks = plan.benchmarks
    workers = {own.worker.language: own.worker for own in benchmarks}
    datasets = {own.dataset.name: own.dataset for own in benchmarks}
    programs = list({p.folder: p for p in built if isinstance(p, Program)}.values())
    return Manifest(
        serdemark=__version__,
        started=now(),
        seed=random.randrange(2**32),
        profile=plan.profile,
        system_toolchains=plan.spec.system_toolchains,
        machine=host.describe(controls.cpu),
        controls=controls,
        workers={language: _worker(worker, programs) for language, worker in workers.items()},
        libraries={own.id.library: _library(own.worker, own.library) for own in benchmarks},
        datasets={
            name: DatasetInfo(description=dataset.description, digest=dataset.digest)
            for name, dataset in datasets.items()
        },
        plan=[own.planned for own in benchmarks] if plan.profile.rounds else [],
        builds=list(build_keys),
        studies=plan.studies,
        spec=plan.spec.without_paths(),
    )


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def sources(benchmarks: Sequence[Benchmark]) -> dict[str, bytes]:
    """Return the adapters and schemas that a run keeps, by their paths in its folder."""
    kept = {f"datasets/{own.dataset.name}.avsc": own.dataset.avsc.encode() for own in benchmarks}
    for own in benchmarks:
        adapter = own.worker.path_of(own.library.sources[0])
        kept[_adapter_path(own.worker, own.library)] = adapter.read_bytes()
    return kept


def _adapter_path(worker: Worker, library: Library) -> str:
    """An outside library's file may have the name of a shipped one."""
    folder = f"{worker.language}/{library.name}" if worker.outside else worker.language
    return f"workers/{folder}/{library.sources[0]}"


def _worker(worker: Worker, programs: Sequence[Program]) -> WorkerInfo:
    """Settings are kept as the manifest spells them, so they hold no path of this machine."""
    own = [program for program in programs if program.worker.language == worker.language]
    pinned = [program for program in own if program.other is None]
    specs = [spec for program in pinned for specs in program.prefixes for spec in specs]
    installed = own[0].prefixes.get(tuple(worker.toolchain)) if own else None
    always = Launch(args=worker.run, env=worker.env)
    of_runtimes = {
        f"{purpose} on {name}": launch
        for name, runtime in worker.runtimes.items()
        for purpose, launch in runtime.launch.items()
    }
    return WorkerInfo(
        title=worker.title,
        colour=worker.colour,
        runtimes={name: runtime.title for name, runtime in worker.runtimes.items()},
        toolchain=(installed.versions if installed else {})
        | {name: version for name, _, version in (spec.partition("==") for spec in specs)},
        flags=worker.flags,
        settings={
            purpose: [*launch.args, *(f"{name}={value}" for name, value in launch.env.items())]
            for purpose, launch in [
                ("always", always),
                *worker.launch.items(),
                *of_runtimes.items(),
            ]
        },
        warmup_seconds=worker.warmup_seconds,
        warmup_calls=worker.warmup_calls,
    )


def _library(worker: Worker, library: Library) -> LibraryInfo:
    return LibraryInfo(
        **library.model_dump(include=set(LibraryInfo.model_fields)),
        version=library.version,
        adapter=_adapter_path(worker, library),
    )
