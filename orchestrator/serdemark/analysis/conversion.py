"""What it costs to copy from and to the application's plain types, and when that matters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from serdemark.analysis.case import Case
from serdemark.model import Operation

Row = Mapping[Operation, Case]
"""The measured operations of one contestant."""

_COPY: dict[Operation, Operation] = {"serialize": "from_plain", "deserialize": "to_plain"}


@dataclass(frozen=True)
class Upset:
    """In one language, the fastest library is another once the copy is counted."""

    alone: Case
    with_copy: Case


def rows_of(cases: Sequence[Case]) -> list[Row]:
    """Gather the cases of one scenario and API by contestant."""
    rows: dict[tuple[str, str], dict[Operation, Case]] = {}
    for case in cases:
        rows.setdefault(case.contestant, {})[case.operation] = case
    return list(rows.values())


def total_ns(row: Row, *operations: Operation) -> float:
    """Add up the times of those of these operations that a row has."""
    return sum(row[operation].ranked_ns or 0 for operation in operations if operation in row)


def upsets(rows: Sequence[Row]) -> Iterator[Upset]:
    for operation, copy in _COPY.items():
        able = [row for row in rows if operation in row]
        for language in sorted({row[operation].language for row in able}):
            own = [row for row in able if row[operation].language == language]
            alone = min(own, key=lambda row: total_ns(row, operation))
            with_copy = min(own, key=lambda row: total_ns(row, operation, copy))
            if alone is not with_copy:
                yield Upset(alone[operation], with_copy[operation])
