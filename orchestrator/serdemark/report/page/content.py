"""What the page knows about a run. `web/types.d.ts` describes each record."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, get_args

from serdemark.analysis import choice, conversion, quality
from serdemark.analysis.case import Case
from serdemark.analysis.conversion import Row
from serdemark.analysis.intervals import TIE, UNSURE
from serdemark.analysis.ohlc import Ohlc
from serdemark.analysis.ranks import is_slower
from serdemark.analysis.summary import Summary
from serdemark.model import Codec, Manifest
from serdemark.report import findings, words
from serdemark.report.page import trials

Json = dict[str, Any]


def of(summary: Summary) -> Json:
    manifest, cases = summary.run.manifest, summary.cases
    tried = [*(row.writer for row in summary.crossings), *(row.reader for row in summary.crossings)]
    tried += [row.library for row in summary.capacities]
    libraries = dict.fromkeys([*(case.library for case in cases), *tried])
    languages = {name.partition("/")[0] for name in libraries}
    datasets = dict.fromkeys([case.dataset for case in cases] or manifest.datasets)
    ordered = sorted(cases, key=lambda case: ([*datasets].index(case.dataset), _contest(case)))
    subject = ", ".join(datasets) if 0 < len(datasets) <= 3 else f"{len(datasets)} datasets"
    return {
        "title": f"{subject} · {manifest.started[:10]}",
        "provenance": words.provenance(manifest),
        "quality": quality.verdict(summary),
        "conditions": list(findings.conditions(summary)),
        "lossy": findings.lossy(summary),
        "doubts": findings.doubts(summary),
        "operations": words.OPERATIONS,
        "baselineFormat": choice.BASELINE_FORMAT,
        "tie": TIE,
        "unsure": UNSURE,
        "machine": list(_machine(summary)),
        "languages": {
            name: worker.model_dump(include={"title", "colour", "toolchain", "flags", "settings"})
            for name, worker in manifest.workers.items()
            if name in languages
        },
        "libraries": {
            name: manifest.libraries[name].model_dump(include={"title", "note", "guide", "adapter"})
            for name in libraries
        },
        "sources": {manifest.libraries[n].adapter: summary.run.adapter(n) for n in libraries},
        "contests": [_described(list(own), summary) for _, own in groupby(ordered, _contest)]
        or trials.untimed_contests(summary),
        "isTimed": bool(cases),
        **trials.abilities(summary),
    }


def key_of(case: Case) -> str:
    """A short name for a case, the same in every page, so that a link to it lasts."""
    identity = repr((case.scenario, case.contestant, case.api, case.operation))
    return hashlib.sha256(identity.encode()).hexdigest()[:10]


def _contest(case: Case) -> tuple[int, bool, str, str, str]:
    return case.scale, case.mode != "whole", case.gc, case.api, case.dataset


def _described(cases: Sequence[Case], summary: Summary) -> Json:
    """Cases that do the same job through the same API, and so can be compared."""
    manifest = summary.run.manifest
    first = next((case for case in cases if case.status == "ok"), cases[0])
    rows = conversion.rows_of([case for case in cases if case.status == "ok"])
    timed = [_timed(row) for row in rows]
    trips = [own["round_trip"] for own in timed if "round_trip" in own]
    standard = {case.contestant for case in choice.baselines(trips, manifest)}
    problems = {case.contestant: case for case in cases if case.status != "ok"}
    entries = []
    for row, own in zip(rows, timed, strict=True):
        case = next(iter(row.values()))
        entries.append(
            {
                **_named(case, manifest),
                "version": case.version,
                "runtime": case.runtime,
                "size": case.size_bytes,
                "baseline": case.contestant in standard,
                "codecs": dict(_codecs(case)),
                "times": {name: _ranked(name, own[name], timed) for name in own},
                "cases": {operation: _figures(each) for operation, each in row.items()},
            }
        )
    return {
        "dataset": first.dataset + (f" × {first.scale}" if first.scale > 1 else ""),
        "description": manifest.datasets[first.dataset].description,
        "job": words.job(first),
        **{key: getattr(first, key) for key in ("mode", "api", "gc")},
        "entries": entries,
        "matrices": trials.matrices(summary, (first.dataset, first.scale, first.mode, first.api)),
        "problems": [
            _named(case, manifest) | {"status": case.status, "reason": case.reason}
            for case in problems.values()
        ],
    }


def _named(case: Case, manifest: Manifest) -> Json:
    names = {key: getattr(case, key) for key in ("library", "language", "format")}
    return names | {"label": words.label(case, manifest)}


def _timed(row: Row) -> dict[str, Case]:
    trip = choice.round_trip(row)
    return {str(name): case for name, case in row.items()} | ({"round_trip": trip} if trip else {})


def _ranked(name: str, case: Case, timed: Sequence[dict[str, Case]]) -> Json:
    """The page filters, and so finds places itself. Bit N says that entry N beats this one."""
    beaten = sum(
        1 << at for at, own in enumerate(timed) if name in own and is_slower(case, own[name])
    )
    return {"ns": case.ranked_ns, "beatenBy": f"{beaten:x}"}


def _codecs(case: Case) -> Iterator[tuple[str, list[float]]]:
    for codec in get_args(Codec):
        keys = (f"{codec}_{key}" for key in ("bytes", "compress_ns", "decompress_ns"))
        if None not in (figures := [getattr(case, key) for key in keys]):
            yield codec, figures


def _figures(case: Case) -> Json:
    figures = {
        "key": key_of(case),
        "marks": [getattr(case, f"{mark}_ns") for mark in Ohlc._fields],
        "margin": None if case.margin is None else round(case.margin, 4),
        "allocated": case.allocated_bytes,
        "cold": case.cold_ns,
        **{key: getattr(case, key) for key in ("flags", "processes", "samples", "batch")},
    }
    return {key: value for key, value in figures.items() if value is not None}


def _machine(summary: Summary) -> Iterator[tuple[str, str]]:
    manifest = summary.run.manifest
    machine, controls, profile = manifest.machine, manifest.controls, manifest.profile
    yield "Processor", f"{machine.cpu_model}, {machine.architecture}, {machine.logical_cpus} CPUs"
    yield "Memory", f"{machine.memory_bytes / 2**30:.1f} GiB"
    yield "System", f"{machine.system}, kernel {machine.kernel}"
    if not manifest.plan:
        return
    yield "Governor", machine.governor or "not known"
    yield "Controls", f"pinned to CPU {controls.cpu}, nice {controls.nice}"
    yield "Probe floor", words.duration(summary.floor_ns or None) or "not known"
    yield "Profile", f"{profile.name}; fresh processes a case: {profile.rounds}"
    yield "Started", manifest.started
    yield "serdemark", manifest.serdemark
