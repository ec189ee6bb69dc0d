"""Decide the order in which to deploy readers and writers."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from serdemark.evolution.verdicts import (
    NEW_READS_OLD,
    OLD_READS_NEW,
    REFERENCE,
    Direction,
    Rollout,
    at_field,
)
from serdemark.iterables import unique
from serdemark.report.formatting import joined

_MAX_NAMED_READERS = 3


class _Assessment(NamedTuple):
    status: Literal["works", "fails", "unknown"]
    reason: str


def advice(rollouts: Sequence[Rollout], *, has_schemas: bool) -> str:
    """Return what to do about the rollouts of one format, with the reason."""
    old_reads, new_reads = (
        _assess(direction, rollouts, has_schemas) for direction in (OLD_READS_NEW, NEW_READS_OLD)
    )
    match old_reads.status, new_reads.status:
        case "works", "works":
            action = "Deploy in any order"
        case _, "works":
            action = "Deploy readers first, then writers"
        case "works", _:
            action = "Deploy writers first, then readers once no old data is left to read"
        case "fails", "fails":
            action = "Do not deploy this change"
        case _:
            action = "No order is known to be safe"
    untried = [
        rollout
        for rollout in rollouts
        if rollout.verdict == "not tried" and rollout.reader != REFERENCE
    ]
    is_promise = "works" in (old_reads.status, new_reads.status)
    limit = " This does not cover the pairs of libraries that were not tried." * (
        is_promise and bool(untried)
    )
    return f"{action}. {new_reads.reason}. {old_reads.reason}.{limit}"


def _assess(direction: Direction, rollouts: Sequence[Rollout], has_schemas: bool) -> _Assessment:
    rows = [rollout for rollout in rollouts if rollout.direction == direction]
    if failures := [row for row in rows if row.verdict in ("error", "silently wrong")]:
        return _Assessment("fails", _failure_reason(failures))
    has_safe_library = any(row.verdict == "safe" and row.reader != REFERENCE for row in rows)
    doubts = [row for row in rows if row.verdict == "not tried" and row.reader == REFERENCE]
    # Where the specification leaves a change to the libraries, their trials settle it.
    if doubts and not (has_schemas and has_safe_library):
        return _Assessment(
            "unknown", f"It is not known whether {direction}{at_field(doubts[0].field)}"
        )
    if not any(row.verdict == "safe" for row in rows):
        return _Assessment("unknown", f"Nothing tested whether {direction}")
    return _Assessment("works", direction.capitalize())


def _failure_reason(failures: Sequence[Rollout]) -> str:
    first = failures[0]
    code, _, data = first.direction.capitalize().partition(" reads ")
    verb = "fails on" if first.verdict == "error" else "misreads"
    reason = f"{code} {verb} {data}{at_field(first.field)}"
    if first.reader == REFERENCE:
        return reason
    readers = unique(failure.reader for failure in failures if failure.verdict == first.verdict)
    is_long = len(readers) > _MAX_NAMED_READERS
    return f"{reason}, in {f'{len(readers)} libraries' if is_long else joined(readers)}"
