"""Build a run's manifest, which records what it measures and with which settings."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime

from serdemark import __version__, paths
from serdemark.builder.manifest import Launch, Library, Worker
from serdemark.builder.program import Program
from serdemark.builder.targets import BuildResult
from serdemark.engine.plan import Plan
from serdemark.records.manifest import Controls, DatasetInfo, LibraryInfo, Manifest, WorkerInfo
from serdemark.runner import host
from serdemark.runner.benchmark import Benchmark


def manifest(
    plan: Plan, built: Sequence[BuildResult], controls: Controls, build_keys: Sequence[str] = ()
) -> Manifest:
    benchmarks = plan.benchmarks
    workers = {benchmark.worker.language: benchmark.worker for benchmark in benchmarks}
    datasets = {benchmark.dataset.name: benchmark.dataset for benchmark in benchmarks}
    programs = list({build.folder: build for build in built if isinstance(build, Program)}.values())
    return Manifest(
        serdemark=__version__,
        started=now(),
        seed=random.randrange(2**32),
        profile=plan.profile,
        system_toolchains=plan.spec.system_toolchains,
        machine=host.describe(controls.cpu),
        controls=controls,
        workers={language: _worker(worker, programs, plan) for language, worker in workers.items()},
        libraries={
            benchmark.id.library: _library(benchmark.worker, benchmark.library)
            for benchmark in benchmarks
        },
        datasets={
            name: DatasetInfo(description=dataset.description, digest=dataset.digest)
            for name, dataset in datasets.items()
        },
        plan=[benchmark.planned for benchmark in benchmarks] if plan.profile.rounds else [],
        builds=list(build_keys),
        studies=plan.studies,
        spec=plan.spec.without_paths(),
        threads=plan.thread_counts,
    )


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def sources(benchmarks: Sequence[Benchmark]) -> dict[str, bytes]:
    """Return the adapters and schemas that a run saves, by their paths in its folder."""
    contents = {}
    for benchmark in benchmarks:
        contents[f"datasets/{benchmark.dataset.name}.avsc"] = benchmark.dataset.avsc.encode()
        adapter = benchmark.worker.path_of(benchmark.library.sources[0])
        contents[_adapter_path(benchmark.worker, benchmark.library)] = adapter.read_bytes()
    return contents


def _adapter_path(worker: Worker, library: Library) -> str:
    """Return an adapter's path in a run. An outside library's file gets its own folder."""
    folder = f"{worker.language}/{library.name}" if worker.outside else worker.language
    return f"workers/{folder}/{library.sources[0]}"


def _worker(worker: Worker, programs: Sequence[Program], plan: Plan) -> WorkerInfo:
    """Describe a worker. Its settings are saved unexpanded, so they contain no local path."""
    programs = [program for program in programs if program.worker.language == worker.language]
    pinned = [program for program in programs if program.other is None]
    specs = [spec for program in pinned for specs in program.prefixes for spec in specs]
    installed = programs[0].prefixes.get(tuple(worker.toolchain)) if programs else None
    base_launch = Launch(args=worker.run, env=worker.env)
    runtime_launches = {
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
                ("always", base_launch),
                *worker.launch.items(),
                *runtime_launches.items(),
            ]
            if plan.spec.threads or purpose != "server"
        },
        warmup_seconds=worker.warmup_seconds,
        warmup_calls=worker.warmup_calls,
        usual_json=worker.usual_json,
    )


def _library(worker: Worker, library: Library) -> LibraryInfo:
    return LibraryInfo(
        **library.model_dump(include=set(LibraryInfo.model_fields) - {"packages"}),
        packages=library.published_packages
        | dict(spec.partition("==")[::2] for spec in library.conda),
        is_users_own=bool(worker.outside)
        or not worker.folder.is_relative_to(paths.WORKERS.resolve()),
        version=library.version,
        adapter=_adapter_path(worker, library),
    )
