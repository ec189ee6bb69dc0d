"""What the page knows about interoperability and abilities."""

from collections.abc import Sequence
from typing import Any

from serdemark.analysis.summary import Summary
from serdemark.analysis.tried import Crossing
from serdemark.model import Manifest
from serdemark.report import trials, words

Json = dict[str, Any]


def abilities(summary: Summary) -> Json:
    answers: dict[str, Json] = {}
    for row in summary.capacities:
        answers.setdefault(row.library, {})[row.ability] = row.answer, row.detail
    return {"abilities": trials.ABILITIES if answers else {}, "answers": answers}


def matrices(summary: Summary, contest: tuple[object, ...]) -> Json | None:
    if summary.run.interop is None:
        return None
    rows = (row for row in summary.crossings if row.contest == contest)
    return {own[0].format: _matrix(own, summary.run.manifest) for own in trials.matrices(rows)}


def untimed_contests(summary: Summary) -> list[Json]:
    """A run of trials alone has a contest with no entries for each payload that was crossed."""
    contests = dict.fromkeys(row.contest for row in summary.crossings)
    if summary.capacities and not contests:
        contests = {("", 1, "whole", "bytes"): None}
    return [
        {
            **dict(zip(("dataset", "scale", "mode", "api"), contest, strict=True)),
            **{"entries": [], "problems": [], "matrices": matrices(summary, contest)},
        }
        for contest in contests
    ]


def _matrix(rows: Sequence[Crossing], manifest: Manifest) -> Json:
    tried = [row for row in rows if row.is_tried]
    parties = sorted({party for row in tried for party in (row.source, row.target)})
    labels = {party: words.name(*party, manifest) for party in parties}
    details: dict[str, int] = {}
    cells: dict[str, Json] = {}
    for row in tried:
        place = details.setdefault(row.detail, len(details))
        cells.setdefault(labels[row.source], {})[labels[row.target]] = row.outcome, place
    return {
        "parties": [
            {"label": label, "language": library.partition("/")[0]}
            for (library, _), label in labels.items()
        ],
        "cells": cells,
        "details": list(details),
        "absent": [f"{row.writer}: {row.detail}" for row in rows if not row.is_tried],
    }
