"""The results as JSON, CSV or Markdown."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, fields
from typing import Any

from serdemark import gate
from serdemark.analysis.case import Case
from serdemark.analysis.summary import Summary
from serdemark.model import Problem, Process
from serdemark.report import layout

Table = Sequence[dict[str, Any]]

CASE_KEYS = [field.name for field in fields(Case)]
SAMPLE_KEYS = (
    *("library", "runtime", "dataset", "scale", "api", "mode", "gc", "operation"),
    *("process", "block", "quiet", "collections", "batch", "ns"),
)
_MARKDOWN_KEYS = (
    *("library", "version", "runtime", "dataset", "scale", "operation", "api", "mode", "status"),
    *(
        "low_ns",
        "open_ns",
        "median_ns",
        "close_ns",
        "high_ns",
        "mean_ns",
        "rank",
        "size_bytes",
        "flags",
        "reason",
    ),
)


def export(summary: Summary, format_name: str, *, raw: bool) -> str:
    """Return one row for each case, or with `raw` for each sample."""
    if raw:
        return FORMATS[format_name](SAMPLE_KEYS, list(_samples(summary)))
    keys = _MARKDOWN_KEYS if format_name == "markdown" else CASE_KEYS
    return FORMATS[format_name](keys, [asdict(case) for case in summary.cases])


def _samples(summary: Summary) -> Iterator[dict[str, Any]]:
    """A subject that went wrong in a later process shows no number from an earlier one."""
    spoiled = {event.subject for event in summary.run.events if isinstance(event, Problem)}
    for process in summary.run.events:
        if not isinstance(process, Process) or process.subject in spoiled:
            continue
        planned = summary.run.manifest.plan[process.subject]
        calls = planned.calls_per_operation
        for operation, series in process.series.items():
            for number, block in enumerate(series.blocks):
                shared = planned.subject.model_dump() | {
                    "operation": operation,
                    "process": process.round,
                    "block": number,
                    "quiet": gate.is_quiet(block.probes, summary.floor_ns),
                    "collections": block.collections,
                    "batch": block.batch // calls,
                }
                yield from (shared | {"ns": ns * calls / block.batch} for ns in block.ns)


def _json(_: Sequence[str], table: Table) -> str:
    return "[\n" + ",\n".join(json.dumps(row) for row in table) + "\n]\n"


def _csv(keys: Sequence[str], table: Table) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(keys)
    for row in table:
        cells = (_text(row[key]) for key in keys)
        # A spreadsheet would run a cell that starts like a formula.
        writer.writerow(
            f"'{cell}" if cell.startswith(tuple("=+-@\t\r")) else cell for cell in cells
        )
    return text.getvalue()


def _markdown(keys: Sequence[str], table: Table) -> str:
    rows = [[layout.escape(_text(row[key])) for key in keys] for row in table]
    left = [at for at, key in enumerate(keys) if not key.endswith(("ns", "bytes"))]
    return layout.markdown(keys, rows, left) + "\n"


def _text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return "" if value is None else str(value)


FORMATS: dict[str, Callable[[Sequence[str], Table], str]] = {
    "json": _json,
    "csv": _csv,
    "markdown": _markdown,
}
