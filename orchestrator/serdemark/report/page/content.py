"""What the page knows about a run. `web/types.d.ts` describes each record."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from serdemark.advice.recommendation import Candidates
from serdemark.records.manifest import Manifest
from serdemark.report import findings, formatting
from serdemark.report.page import interop, rankings
from serdemark.report.text import cost, messages, recommendation
from serdemark.results.metrics import METRICS
from serdemark.results.quality import quality_of
from serdemark.results.result import BenchmarkResults, Result, by_scenario
from serdemark.results.summary import Results
from serdemark.spec import Scenario, language_of

Json = dict[str, Any]


def of(results: Results) -> Json:
    manifest = results.run.manifest
    ids = [row.id for row in results.rows]
    ids += [end for row in results.interop for end in (row.writer, row.reader)]
    libraries = dict.fromkeys(
        [*(own.library for own in ids), *(r.library for r in results.abilities)]
    )
    datasets = list(dict.fromkeys([own.dataset for own in ids] or manifest.datasets))
    subject = ", ".join(datasets) if 0 < len(datasets) <= 3 else f"{len(datasets)} datasets"
    scenarios, quality = by_scenario(results.rows), quality_of(results)

    def order(own: Scenario) -> tuple[int, int, bool, str, str]:
        return datasets.index(own.dataset), own.scale, own.mode != "whole", own.gc, own.api

    return {
        "title": f"{subject} · {manifest.started[:10]}",
        "provenance": formatting.provenance(manifest),
        "quality": quality and quality._asdict(),
        "conditions": list(findings.conditions(results)),
        "lossy": findings.lossy(results),
        "doubts": findings.doubts(results),
        "departures": formatting.DEPARTURES,
        "avroNote": recommendation.AVRO_NOTE,
        "runtimesNote": recommendation.RUNTIMES_NOTE,
        "batchNote": messages.BATCH_NOTE,
        "costNote": cost.ASSUMPTIONS,
        "operations": formatting.OPERATIONS,
        "metrics": [
            {
                "key": own.key,
                "label": own.label,
                "unit": own.unit,
                "perOperation": own.per_operation,
            }
            for own in METRICS.values()
            if "page" in own.tables
        ],
        "machine": list(_machine(results)),
        "languages": {
            name: worker.model_dump(include={"title", "toolchain", "flags", "settings"})
            | {"colour": formatting.colour(name, manifest)}
            for name, worker in manifest.workers.items()
            if name in map(language_of, libraries)
        },
        "libraries": {name: _library(name, manifest) for name in libraries},
        "sources": {manifest.libraries[n].adapter: results.run.adapter(n) for n in libraries},
        "scenarios": [_scenario(scenarios[key], results) for key in sorted(scenarios, key=order)]
        + _untimed_scenarios(results, scenarios),
        "isTimed": bool(results.rows),
        **interop.abilities(results),
    }


def key_of(row: Result) -> str:
    """Return a short name for a result that is the same in every page, so that links last."""
    own = row.id
    identity = repr((own.scenario[:4], (own.library, own.runtime), own.api, row.operation))
    return hashlib.sha256(identity.encode()).hexdigest()[:10]


def _library(name: str, manifest: Manifest) -> Json:
    library = manifest.libraries[name]
    shown = library.model_dump(include={"title", "note", "guide", "adapter", "unmaintained"})
    return shown | {"differs": formatting.caveats(library)}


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
    measured = [own for own in benchmarks if own.first.status == "ok"]
    first = (measured or benchmarks)[0].first
    scenario, candidates = first.id.scenario, Candidates(measured, results)
    times, ids = rankings.times(measured), [own.id for own in measured]
    return {
        **scenario._asdict(),
        "description": manifest.datasets[scenario.dataset].description,
        "payload": formatting.payload(first),
        "benchmarks": [
            _named(own.first, manifest)
            | times[at]
            | {
                "index": at,
                "differs": formatting.caveats(own.first.library),
                "note": own.first.library.note,
                "version": own.first.version,
                "runtime": own.id.runtime,
                "size": own.first.size_bytes,
                "baseline": own in candidates.baselines.values(),
                "codecs": dict(_codecs(own.first)),
                "results": {name: _result(row) for name, row in own.by_operation.items()},
            }
            for at, own in enumerate(measured)
        ],
        **rankings.choices(candidates),
        "typical": [ids.index(row.id) for row in messages.typical(measured)],
        "copyNotes": [
            recommendation.copy_note(scenario.api, with_copy=counts, switch="the “Classes” menu")
            for counts in (False, True)
        ],
        "matrices": interop.matrices(results, scenario),
        "problems": [
            _named(own.first, manifest) | {"status": own.first.status, "reason": own.first.reason}
            for own in benchmarks
            if own not in measured
        ],
    }


def _named(row: Result, manifest: Manifest) -> Json:
    return {
        "library": row.id.library,
        "language": row.id.language,
        "format": row.library.format,
        "label": formatting.name(row.id, manifest),
    }


def _codecs(row: Result) -> Iterator[tuple[str, list[float]]]:
    """Name each by its codec and, unless each message is alone, the size of a batch."""
    for codec, batch, *values in row.compressed:
        name = codec if batch == 1 else f"{codec}:{batch}"
        yield name, [value * (row.items or 1) for value in values]


def _result(row: Result) -> Json:
    shown = (key for key, metric in METRICS.items() if "page" in metric.tables)
    values = {
        "key": key_of(row),
        "marks": row.candle,
        "margin": None if row.margin is None else round(row.margin, 4),
        "metrics": {key: row.metrics[key] for key in shown if row.metrics[key] is not None},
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
    yield "Profile", f"{profile.name}; fresh processes for each benchmark: {profile.rounds}"
    yield "Started", manifest.started
    yield "serdemark", manifest.serdemark
