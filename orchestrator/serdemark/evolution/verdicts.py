"""The verdicts of `evolve`, and the findings that they are based on."""

import json
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from serdemark.data.differences import truncate
from serdemark.records.base import Record

Direction = Literal["old code reads new data", "new code reads old data"]
OLD_READS_NEW: Direction = "old code reads new data"
NEW_READS_OLD: Direction = "new code reads old data"
RolloutVerdict = Literal["safe", "error", "silently wrong", "not tried"]
REFERENCE = "reference"
"""The writer and the reader of the verdict that comes from the format's specification."""

REJECTS_UNKNOWN_FIELDS = "It rejects unknown fields."

_WORST_FIRST: tuple[RolloutVerdict, ...] = ("silently wrong", "error", "not tried", "safe")


class Finding(NamedTuple):
    """What happens to one field. One that is `safe` is a note on a harmless difference."""

    verdict: RolloutVerdict
    field: str
    detail: str


class Change(NamedTuple):
    """A difference between the two versions. `description` completes "PATH is ..."."""

    path: str
    description: str


class Rollout(Record):
    """The verdict on a reader of one version, given a writer's data in the other version.

    `field` is where it went wrong. `size_bytes` is the mean size of that data's messages.
    """

    direction: Direction
    format: str
    writer: str
    reader: str
    verdict: RolloutVerdict
    field: str = ""
    detail: str = ""
    needs_writer_schema: bool = False
    size_bytes: float | None = None


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """Return the first finding of each verdict and field, the worst verdicts first."""
    distinct: dict[object, Finding] = {}
    for finding in findings:
        is_note = finding.verdict == "safe"
        distinct.setdefault(finding if is_note else (finding.verdict, finding.field), finding)
    located = {finding.detail for finding in distinct.values() if finding.field}
    kept = (
        finding for finding in distinct.values() if finding.field or finding.detail not in located
    )
    return sorted(kept, key=lambda finding: _WORST_FIRST.index(finding.verdict))


def overall(findings: Iterable[Finding]) -> Finding:
    """Return the worst finding, or a safe one with all the notes."""
    ordered = worst_first(findings)
    if ordered and ordered[0].verdict != "safe":
        return ordered[0]
    return Finding("safe", "", " ".join(finding.detail for finding in ordered))


def at_field(field: str) -> str:
    return f" at {field}" if field else ""


def mean_size(messages: Sequence[bytes]) -> float | None:
    return round(fmean(map(len, messages)), 2) if messages else None


def misread(path: str, written: str, read: str, cause: str = "") -> Finding:
    """Return the finding that a value, described by `written`, is read as another."""
    outcome = "another value that starts the same" if read == written else read
    return Finding("silently wrong", path, f"{written} is read as {outcome}{cause}.")


def format_value(value: object) -> str:
    """Describe a decoded value, in terms that do not depend on any schema."""
    match value:
        case bytes():
            return truncate(f"the bytes {value.hex(' ')}", 60) if value else "empty bytes"
        case dict():
            return "an object"
        case list():
            return f"a list of {len(value)}"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return truncate(text.encode(errors="backslashreplace").decode(), 60)
