"""What the page knows about interop and abilities."""

from collections.abc import Sequence
from typing import Any

from serdemark.records.manifest import Manifest
from serdemark.report import formatting
from serdemark.report.text import interop
from serdemark.results.interop import InteropResult
from serdemark.results.summary import Results
from serdemark.spec import Scenario

Json = dict[str, Any]


def abilities(results: Results) -> Json:
    answers: dict[str, Json] = {}
    for row in results.abilities:
        answers.setdefault(row.library, {})[row.ability] = row.answer, row.detail
    return {"abilities": interop.ABILITIES if answers else {}, "answers": answers}


def matrices(results: Results, scenario: Scenario) -> Json | None:
    if results.run.interop is None:
        return None
    every = interop.matrices(r for r in results.interop if r.writer.scenario == scenario)
    return {own[0].format: _matrix(own, results.run.manifest) for own in every}


def untimed_scenarios(results: Results) -> list[Json]:
    """A run with no times has a scenario with no benchmarks for each payload of its interop."""
    scenarios = list(dict.fromkeys(row.writer.scenario for row in results.interop))
    if results.abilities and not scenarios:
        scenarios = [Scenario("", 1, "whole", "included", "bytes")]
    return [
        own._asdict() | {"benchmarks": [], "problems": [], "matrices": matrices(results, own)}
        for own in scenarios
    ]


def _matrix(rows: Sequence[InteropResult], manifest: Manifest) -> Json:
    tried = [row for row in rows if row.is_tried]
    labels = {end: formatting.name(end, manifest) for r in tried for end in (r.writer, r.reader)}
    details: dict[str, int] = {}
    cells: dict[str, Json] = {}
    for row in tried:
        at = details.setdefault(row.detail, len(details))
        cells.setdefault(labels[row.writer], {})[labels[row.reader]] = row.outcome, at
    return {
        "members": [
            {"label": labels[end], "library": end.library, "language": end.language}
            for end in sorted(labels, key=lambda end: labels[end])
        ],
        "cells": cells,
        "details": list(details),
        "absent": interop.not_tried(rows),
    }
