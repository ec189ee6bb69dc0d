"""Turn a `RunSpec` into the benchmarks to measure, and the profile to measure them with."""

import platform
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product

from serdemark.builder import catalogue, overrides
from serdemark.builder.manifest import Library, Worker
from serdemark.data import dataset as datasets
from serdemark.data import studies as study_files
from serdemark.data.dataset import Dataset
from serdemark.data.importers.importer import import_files
from serdemark.engine import like
from serdemark.errors import UserError
from serdemark.progress import Log
from serdemark.records.manifest import Manifest, Profile
from serdemark.records.study import Study
from serdemark.results.reader import open_run
from serdemark.runner import host
from serdemark.runner.benchmark import Benchmark, payload_for
from serdemark.runner.client import Limits
from serdemark.runner.policy import PROFILES
from serdemark.spec import Api, BenchmarkId, Filter, Gc, RunSpec, matches

Libraries = Sequence[tuple[Worker, Library]]


@dataclass(frozen=True)
class Plan:
    """A spec, resolved against this machine's workers and files."""

    spec: RunSpec
    benchmarks: list[Benchmark]
    profile: Profile
    studies: dict[str, Study] = field(default_factory=dict)
    cpu_count: int = field(default_factory=lambda: len(host.cpus_by_preference()))

    @property
    def limits(self) -> Limits:
        return Limits.of(self.spec.timeout, self.spec.memory_limit)

    @property
    def thread_counts(self) -> list[int]:
        """The numbers of threads to measure on this machine. Scaling is relative to one."""
        available = self.cpu_count
        counts = {available if count == "all" else count for count in self.spec.threads}
        if max(counts, default=0) > available:
            raise UserError(
                f"--threads {max(counts)} needs as many CPUs, and this process may use only "
                f"{available}. Give at most {available}, or all."
            )
        return sorted({1, *counts}) if counts else []

    @property
    def ability_benchmarks(self) -> list[Benchmark]:
        """The benchmarks whose abilities are tested: all, or those that a study names."""
        claimed = {name for study in self.studies.values() for name in study.ability_libraries}
        if self.spec.abilities:
            return self.benchmarks
        return [benchmark for benchmark in self.benchmarks if benchmark.id.library in claimed]


def make_plan(spec: RunSpec, log: Log, extra_datasets: Sequence[Dataset] = ()) -> Plan:
    """Read the manifests and the data. Bad input is rejected here, before any time is spent."""
    host.cpus_by_preference(spec.cpu)
    host.require_open_files()
    spec = replace(spec, keep_bytes=spec.keep_bytes.absolute()) if spec.keep_bytes else spec
    studies = study_files.find(spec.studies)
    earlier = open_run(spec.like).manifest if spec.like else None
    spec = like.inherit(spec, earlier) if earlier else spec
    workers = catalogue.discover(spec.workers)
    selected = catalogue.select(workers, spec)
    overridden = overrides.resolve_all(workers, spec.others)
    loaded_datasets = [*load_datasets(spec, log), *extra_datasets]
    profile = PROFILES[spec.profile or "default"]
    if earlier:
        benchmarks = list(_like(earlier, selected, overridden, loaded_datasets, log))
        profile = profile if spec.profile else earlier.profile
    else:
        libraries = [*selected.values(), *overridden]
        _require_runtimes_used(spec, libraries)
        loaded_datasets = loaded_datasets or ([] if studies else [datasets.find("person")])
        benchmarks = list(combinations(libraries, loaded_datasets, spec, spec.gc_mode))
        benchmarks = _applicable(benchmarks, spec)
        benchmarks += _of_studies(spec, studies, workers, libraries)
    if spec.data and not (spec.gc or earlier):
        log("Times include garbage collection. --gc excluded leaves it out.")
    benchmarks = _with_batches(_distinct(benchmarks), spec)
    return Plan(spec, benchmarks, _with_cold_rounds(profile, spec, studies), studies)


def load_datasets(spec: RunSpec, log: Log) -> list[Dataset]:
    """Import the user's files, and load the dataset folders that a spec names."""
    names = chain(*(datasets.built_in() if name == "all" else [name] for name in spec.datasets))
    imported = [result.dataset for result in import_files(spec.data, spec, log)]
    return [*imported, *map(datasets.find, dict.fromkeys(names))]


def combinations(
    libraries: Libraries, loaded_datasets: Sequence[Dataset], filter_: Filter, gc: Gc
) -> Iterator[Benchmark]:
    """Yield each library on each dataset, in all the filter's scales, modes, APIs and runtimes."""
    requested_apis = filter_.apis or ("bytes",)
    for dataset, scale in product(loaded_datasets, filter_.scales or (1,)):
        for mode in filter_.modes or [dataset.default_mode]:
            for worker, library in libraries:
                payload, payload_reason = payload_for(worker, library, dataset, scale, mode)
                # A library has no row for an API that it lacks, unless that would leave it none.
                apis = [api for api in requested_apis if api in library.apis] or requested_apis[:1]
                for runtime, api in product(_runtimes(worker, library, filter_), apis):
                    benchmark_id = BenchmarkId(
                        dataset=dataset.name,
                        scale=scale,
                        library=worker.id_of(library),
                        runtime=worker.runtimes[runtime].title,
                        runtime_name=runtime,
                        api=api,
                        mode=mode,
                        gc=gc,
                    )
                    reason = (
                        dataset.unsupported_reason(scale, mode)
                        or _unsupported_reason(worker, library, runtime, api)
                        or payload_reason
                    )
                    yield Benchmark(benchmark_id, worker, library, dataset, payload, reason)


def _applicable(benchmarks: Sequence[Benchmark], filter_: Filter) -> list[Benchmark]:
    """Drop the table-only libraries from other data, except those that were asked for by name.

    A glob such as `python/*` names none of them, since it matches other libraries too.
    """
    general = {
        benchmark.id.library for benchmark in benchmarks if not benchmark.library.tables_only
    }
    globs = [
        glob for glob in filter_.libraries if not any(matches(name, [glob]) for name in general)
    ]
    return [
        benchmark
        for benchmark in benchmarks
        if benchmark.library.applies_to(benchmark.payload.schema)
        or benchmark.library.format in filter_.formats
        or benchmark.library.other
        or matches(benchmark.id.library, globs)
    ]


def _like(
    earlier: Manifest,
    selected: dict[str, tuple[Worker, Library]],
    overridden: Libraries,
    loaded_datasets: Sequence[Dataset],
    log: Log,
) -> Iterator[Benchmark]:
    versions = {name: library.version for name, (_, library) in selected.items()}
    for benchmark_id, dataset in like.benchmarks_of(earlier, versions, loaded_datasets, log):
        variants = _with_pinned_ids(overridden, [benchmark_id.library])
        _, scale, mode, gc, api = benchmark_id.scenario
        runtimes = (benchmark_id.runtime_name,)
        filter_ = Filter(scales=(scale,), modes=(mode,), apis=(api,), runtimes=runtimes)
        yield from combinations([selected[benchmark_id.library], *variants], [dataset], filter_, gc)


def _of_studies(
    spec: RunSpec, studies: dict[str, Study], workers: Sequence[Worker], libraries: Libraries
) -> Iterator[Benchmark]:
    """Yield the benchmarks of studies, which name their own datasets and libraries."""
    if studies and spec.sets_scenario and not (spec.data or spec.datasets):
        raise UserError(
            "a study sets its own APIs, modes, scale and runtimes. Leave those options out, or "
            "add -d DATASET to measure that as well."
        )
    for scenario in chain.from_iterable(study.scenarios for study in studies.values()):
        filter_ = Filter.parse(scenario.model_dump(exclude={"dataset"}))
        ids = catalogue.select(workers, filter_)
        dataset = datasets.find(scenario.dataset)
        yield from combinations(_with_pinned_ids(libraries, ids), [dataset], filter_, spec.gc_mode)


def _with_pinned_ids(libraries: Libraries, ids: Collection[str]) -> Libraries:
    """Return the libraries that are, or are versions of, those with these ids."""
    return [(owner, library) for owner, library in libraries if owner.pinned_id_of(library) in ids]


def _distinct(benchmarks: Sequence[Benchmark]) -> list[Benchmark]:
    digests: dict[str, str] = {}
    for dataset in (benchmark.dataset for benchmark in benchmarks):
        if digests.setdefault(dataset.name, dataset.digest) != dataset.digest:
            raise UserError(f"two datasets are named {dataset.name}. Rename one.")
    if not benchmarks:
        raise UserError("no library passes all the filters. `serdemark list` shows what there is.")
    return list({benchmark.id: benchmark for benchmark in benchmarks}.values())


def _with_batches(benchmarks: Sequence[Benchmark], spec: RunSpec) -> list[Benchmark]:
    """Give each benchmark of messages the batch sizes that its messages can fill."""

    def sizes(benchmark: Benchmark) -> tuple[int, ...]:
        is_batched = benchmark.planned.messages and benchmark.id.scale == 1
        sizes = spec.batch_sizes if is_batched else ()
        return tuple(filter(benchmark.dataset.batches, sizes))

    batched = [replace(benchmark, batch_sizes=sizes(benchmark)) for benchmark in benchmarks]
    filled = {size for benchmark in batched for size in benchmark.batch_sizes}
    if unfilled := sorted({*spec.compress_batches} - {1, *filled}):
        raise UserError(
            f"--compress-batch {unfilled[0]} needs that many consecutive messages, taken one by "
            "one at scale 1. Give such a file as JSON Lines, a larger --sample, or a smaller batch."
        )
    return batched


def _with_cold_rounds(profile: Profile, spec: RunSpec, studies: dict[str, Study]) -> Profile:
    rounds = profile.cold_rounds
    claims = (claim for study in studies.values() for claim in study.claims)
    if any("cold_serialize" in claim.metrics for claim in claims):
        rounds = max(rounds, PROFILES["default"].cold_rounds)
    return profile.model_copy(update={"cold_rounds": rounds if spec.cold is None else spec.cold})


def _require_runtimes_used(spec: RunSpec, libraries: Libraries) -> None:
    available = {"all", *(name for worker, _ in libraries for name in worker.runtimes)}
    if libraries and (unused := [name for name in spec.runtimes if name not in available]):
        raise UserError(
            f"--runtime {unused[0]} belongs to none of the chosen languages. Leave it out, or add "
            "its language; `serdemark list` shows which that is."
        )


def _runtimes(worker: Worker, library: Library, filter_: Filter) -> list[str]:
    """Return the runtimes that get a row. One requested by name does, even if unsupported."""
    supported = worker.runtimes_of(library)
    available = supported if "all" in filter_.runtimes else worker.runtimes
    return filter_.runtimes_among(available) or supported[:1]


def _unsupported_reason(worker: Worker, library: Library, runtime: str, api: Api) -> str | None:
    platforms = worker.runtimes[runtime].platforms
    if platforms is not None and platform.machine() not in platforms:
        return f"{worker.runtimes[runtime].title} runs only on {', '.join(platforms)}"
    if runtime not in worker.runtimes_of(library):
        titles = (worker.runtimes[name].title for name in worker.runtimes_of(library))
        return f"it runs only on {', '.join(titles)}"
    if api not in library.apis:
        return f"it has no {api} API, only {' and '.join(library.apis)}"
    return None
