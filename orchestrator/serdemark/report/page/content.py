"""The data that the page shows about a run. `web/types.d.ts` describes each record."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import Any

from serdemark.advice.candidates import Candidates
from serdemark.iterables import unique
from serdemark.records.manifest import Manifest
from serdemark.report import findings, formatting
from serdemark.report.page import advice, interop
from serdemark.report.text import messages
from serdemark.results.metrics import METRICS
from serdemark.results.quality import quality_of
from serdemark.results.result import BenchmarkResults, Result, by_scenario
from serdemark.results.statistics import ratios
from serdemark.results.summary import Results
from serdemark.spec import Scenario, language_of

Json = dict[str, Any]


def of(results: Results) -> Json:
    manifest = results.run.manifest
    ids = [row.id for row in results.rows]
    ids += [end for row in results.interop for end in (row.writer, row.reader)]
    libraries = [benchmark_id.library for benchmark_id in ids]
    libraries = unique([*libraries, *(row.library for row in results.abilities)])
    datasets = unique([benchmark_id.dataset for benchmark_id in ids] or manifest.datasets)
    subject = ", ".join(datasets) if 0 < len(datasets) <= 3 else f"{len(datasets)} datasets"
    scenarios, quality = by_scenario(results.rows), quality_of(results)

    def order(scenario: Scenario) -> tuple[int, int, bool, str, str]:
        dataset, scale, mode, gc, api = scenario
        return datasets.index(dataset), scale, mode != "whole", gc, api

    return {
        "title": f"{subject} · {manifest.started[:10]}",
        "provenance": formatting.provenance(manifest),
        "quality": quality and quality._asdict(),
        "conditions": list(findings.conditions(results)),
        "lossy": findings.lossy(results),
        "doubts": findings.doubts(results),
        "departures": formatting.CAVEATS,
        "batchNote": messages.BATCH_NOTE,
        **advice.of_run(manifest),
        "operations": formatting.OPERATIONS,
        "metrics": [
            {
                "key": metric.key,
                "label": metric.label,
                "unit": metric.unit,
                "perOperation": metric.per_operation,
            }
            for metric in METRICS.values()
            if "page" in metric.tables
        ],
        "machine": list(_machine(results)),
        "languages": {
            name: worker.model_dump(include={"title", "colour", "toolchain", "flags", "settings"})
            | {"usualJson": manifest.usual_json(name)}
            for name, worker in manifest.workers.items()
            if name in map(language_of, libraries)
        },
        "libraries": {name: _library(name, manifest) for name in libraries},
        "sources": {
            manifest.libraries[name].adapter: results.run.adapter(name) for name in libraries
        },
        "scenarios": [_scenario(scenarios[key], results) for key in sorted(scenarios, key=order)]
        + _untimed_scenarios(results, scenarios),
        "isTimed": bool(results.rows),
        **interop.abilities(results),
    }


def key_of(row: Result) -> str:
    """Return a short key for a result that is the same in every page, so that links are stable."""
    benchmark_id = row.id
    library = benchmark_id.library, benchmark_id.runtime
    identity = repr((benchmark_id.scenario[:4], library, benchmark_id.api, row.operation))
    return hashlib.sha256(identity.encode()).hexdigest()[:10]


def _library(name: str, manifest: Manifest) -> Json:
    library = manifest.libraries[name]
    fields = library.model_dump(
        include={"title", "note", "guide", "adapter", "unmaintained", "unsafe"}
    )
    return fields | {"differs": formatting.caveats(library)}


def _untimed_scenarios(results: Results, timed: Collection[Scenario]) -> list[Json]:
    """Return the scenarios with no timings. In a timed run, only a merge can add one."""
    return [
        entry
        for entry in interop.untimed_scenarios(results)
        if not timed
        or (entry["matrices"] and tuple(entry[key] for key in Scenario._fields) not in timed)
    ]


def _scenario(benchmarks: Sequence[BenchmarkResults], results: Results) -> Json:
    manifest = results.run.manifest
    measured = [benchmark for benchmark in benchmarks if benchmark.first.status == "ok"]
    first = (measured or benchmarks)[0].first
    scenario, candidates = first.id.scenario, Candidates(measured, results)
    transports, ids = advice.transports(measured), [benchmark.id for benchmark in measured]
    return {
        **scenario._asdict(),
        "description": manifest.datasets[scenario.dataset].description,
        "payload": formatting.payload(first),
        "benchmarks": [
            _identity(benchmark.first, manifest)
            | advice.of_benchmark(benchmark, candidates, transports)
            | {
                "index": index,
                "differs": formatting.caveats(benchmark.first.library),
                "note": benchmark.first.library.note,
                "version": benchmark.first.version,
                "runtime": benchmark.id.runtime,
                "size": benchmark.first.size_bytes,
                "times": _times(benchmark),
                "codecs": dict(_codecs(benchmark.first)),
                "results": {name: _result(row) for name, row in benchmark.by_operation.items()},
            }
            for index, benchmark in enumerate(measured)
        ],
        **advice.of_scenario(candidates, scenario.api),
        "minRatios": _min_ratios(measured),
        "typical": [ids.index(row.id) for row in messages.typical(measured)],
        "matrices": interop.matrices(results, scenario),
        "problems": [
            _identity(benchmark.first, manifest)
            | {"status": benchmark.first.status, "reason": benchmark.first.reason}
            for benchmark in benchmarks
            if benchmark not in measured
        ],
    }


def _times(benchmark: BenchmarkResults) -> dict[str, float | None]:
    times: dict[str, float | None] = {
        name: row.time_ns for name, row in benchmark.by_operation.items()
    }
    return times | ({"round_trip": time.value} if (time := benchmark.round_trip()) else {})


def _min_ratios(benchmarks: Sequence[BenchmarkResults]) -> list[list[float | None]]:
    """Return the lower bound of each round trip's ratio to each other one."""
    trips = [benchmark.round_trip() for benchmark in benchmarks]
    pair_ratios = iter(ratios((a, b) for a, b in product(trips, repeat=2) if a and b))
    lows = (float(f"{ratio.bounds.low:.4g}") for ratio in pair_ratios)
    return [[next(lows) if a and b else None for b in trips] for a in trips]


def _identity(row: Result, manifest: Manifest) -> Json:
    names = {"library": row.id.library, "label": formatting.name(row.id, manifest)}
    return names | {"language": row.id.language, "format": row.library.format}


def _codecs(row: Result) -> Iterator[tuple[str, list[float]]]:
    """Yield each codec's figures, keyed by the codec and any batch size above 1."""
    for codec, batch, *values in row.compressed:
        name = codec if batch == 1 else f"{codec}:{batch}"
        yield name, [value * (row.items or 1) for value in values]


def _result(row: Result) -> Json:
    metric_keys = (key for key, metric in METRICS.items() if "page" in metric.tables)
    values = {
        "key": key_of(row),
        "marks": row.candle,
        "margin": None if row.margin is None else round(row.margin, 4),
        "metrics": {key: row.metrics[key] for key in metric_keys if row.metrics[key] is not None},
        **{key: getattr(row, key) for key in ("flags", "processes", "samples", "batch")},
    }
    return {key: value for key, value in values.items() if value is not None}


def _machine(results: Results) -> Iterator[tuple[str, str]]:
    manifest = results.run.manifest
    machine, controls, profile = manifest.machine, manifest.controls, manifest.profile
    yield "Processor", f"{machine.cpu_model}, {machine.architecture}, {machine.logical_cpus} CPUs"
    yield "Memory", f"{machine.memory_bytes / 2**30:.1f} GiB"
    yield "System", f"{machine.system}, kernel {machine.kernel}"
    if not manifest.plan:
        return
    yield "Governor", machine.governor or "not known"
    yield "Controls", f"pinned to CPU {controls.cpu}, nice {controls.nice}"
    yield "Noise floor", formatting.duration(results.noise_floor_ns or None) or "not known"
    yield (
        "Profile",
        f"{profile.name}; fresh processes for each benchmark: {profile.rounds}"
        + ", and more for close calls" * profile.is_adaptive,
    )
    yield "Started", manifest.started
    yield "serdemark", manifest.serdemark
