"""The page's data on interop and abilities."""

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
    rows = (row for row in results.interop if row.writer.scenario == scenario)
    scenario_matrices = interop.matrices(rows)
    return {matrix[0].format: _matrix(matrix, results.run.manifest) for matrix in scenario_matrices}


def untimed_scenarios(results: Results) -> list[Json]:
    """Return a scenario without benchmarks for each payload that has interop results."""
    scenarios = list(dict.fromkeys(row.writer.scenario for row in results.interop))
    if results.abilities and not scenarios:
        scenarios = [Scenario("", 1, "whole", "included", "bytes")]
    empty: Json = {"benchmarks": [], "problems": [], "compatibleSets": [], "transports": {}}
    return [
        scenario._asdict() | empty | {"matrices": matrices(results, scenario)}
        for scenario in scenarios
    ]


def _matrix(rows: Sequence[InteropResult], manifest: Manifest) -> Json:
    tried = [row for row in rows if row.is_tried]
    ends = (end for row in tried for end in (row.writer, row.reader))
    labels = {end: formatting.name(end, manifest) for end in ends}
    details: dict[str, int] = {}
    cells: dict[str, Json] = {}
    for row in tried:
        detail_index = details.setdefault(row.detail, len(details))
        cells.setdefault(labels[row.writer], {})[labels[row.reader]] = row.outcome, detail_index
    return {
        "members": [
            {"label": labels[end], "library": end.library, "language": end.language}
            for end in sorted(labels, key=lambda end: labels[end])
        ],
        "cells": cells,
        "details": list(details),
        "absent": interop.not_tried(rows),
    }
