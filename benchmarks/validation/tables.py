"""Write figures as Markdown."""

from collections.abc import Sequence
from statistics import median

from serdemark.results.result import Result


def label(row: Result) -> str:
    return f"{row.id.library} {row.id.dataset} {row.operation}"


def time_of(row: Result) -> float:
    assert row.time_ns is not None
    return row.time_ns


def doubts(rows: Sequence[Result]) -> str:
    """Summarize the intervals and flags, since flagging everything would meet most targets."""
    margin = median(row.margin for row in rows if row.margin is not None)
    flagged = sum(bool(row.flags) for row in rows)
    return f"median interval ±{margin:.1%}, {flagged} of {len(rows)} flagged"


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
