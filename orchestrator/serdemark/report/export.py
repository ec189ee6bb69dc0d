"""The results as JSON, CSV or Markdown, in pieces, since raw samples run to millions."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from itertools import chain
from typing import Any

from serdemark.analysis.case import Case
from serdemark.analysis.samples import traces
from serdemark.analysis.summary import Summary
from serdemark.analysis.tried import Capacity, Crossing
from serdemark.errors import UserError
from serdemark.model import Subject
from serdemark.report import benchstat, layout

Table = Iterable[dict[str, Any]]

CASE_KEYS = [field.name for field in fields(Case)]
OPTIONAL_NUMBERS = [f.name for f in fields(Case) if f.type in (int | None, float | None)]
SAMPLE_KEYS = (
    *("library", "runtime", "dataset", "scale", "api", "mode", "gc", "operation"),
    *("process", "block", "quiet", "counted", "collections", "batch", "ns"),
)
_FORMULA_STARTS = tuple("=+-@\t\r")
_MARKDOWN_KEYS = (
    *("library", "version", "runtime", "dataset", "scale", "operation", "api", "mode", "status"),
    *("low_ns", "open_ns", "median_ns", "close_ns", "high_ns", "mean_ns"),
    *("rank", "size_bytes", "flags", "reason"),
)


def export(summary: Summary, format_name: str, *, raw: bool, table: str = "cases") -> Iterator[str]:
    """Give one row for each case, or with `raw` for each sample; or those of another table."""
    if table != "cases":
        if raw or format_name == "benchstat":
            raise UserError(f"{table} has no samples. Leave out --raw and --format benchstat.")
        if getattr(summary.run, table) is None:
            raise UserError(
                f"this run has no {table}. Add it with `serdemark {table} {summary.run.folder}`."
            )
        return FORMATS[format_name](*trials(summary, table))
    if format_name == "benchstat":
        if raw:
            raise UserError(
                "benchstat would take the samples of one process to be independent, and they are "
                "not. Leave out --raw, or choose another format."
            )
        return benchstat.lines(summary)
    if raw:
        return FORMATS[format_name](SAMPLE_KEYS, samples(summary))
    keys = _MARKDOWN_KEYS if format_name == "markdown" else CASE_KEYS
    return FORMATS[format_name](keys, cases(summary))


def cases(summary: Summary) -> list[dict[str, Any]]:
    return [asdict(case) for case in summary.cases]


def trials(summary: Summary, table: str) -> tuple[list[str], list[dict[str, Any]]]:
    """Return the keys and the rows of `interop` or `abilities`."""
    if table == "interop":
        return [key.name for key in fields(Crossing)], list(map(asdict, summary.crossings))
    return [key.name for key in fields(Capacity)], list(map(asdict, summary.capacities))


def samples(summary: Summary) -> Iterator[dict[str, Any]]:
    for case, own in traces(summary):
        names = {key: getattr(case, key) for key in (*Subject.model_fields, "operation")}
        for trace in own:
            for number, block in enumerate(trace.blocks):
                shared = names | {
                    "process": trace.round,
                    "block": number,
                    "quiet": block.quiet,
                    "counted": block.use == "counted",
                    "collections": block.collections,
                    "batch": block.batch,
                }
                yield from (shared | {"ns": ns} for ns in block.ns)


def _json(_: Sequence[str], table: Table) -> Iterator[str]:
    yield "["
    yield from (f"{',' if at else ''}\n{json.dumps(row)}" for at, row in enumerate(table))
    yield "\n]\n"


def _csv(keys: Sequence[str], table: Table) -> Iterator[str]:
    for cells in chain([keys], ([_text(row[key]) for key in keys] for row in table)):
        line = io.StringIO()
        # A spreadsheet would run a cell that starts like a formula.
        csv.writer(line, lineterminator="\n").writerow(
            f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell for cell in cells
        )
        yield line.getvalue()


def _markdown(keys: Sequence[str], table: Table) -> Iterator[str]:
    left = [at for at, key in enumerate(keys) if not key.endswith(("ns", "bytes"))]
    yield layout.markdown(keys, [], left) + "\n"
    for row in table:
        yield layout.markdown_row([layout.escape(_text(row[key])) for key in keys]) + "\n"


def _text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return "" if value is None else str(value)


FORMATS: dict[str, Callable[[Sequence[str], Table], Iterator[str]]] = {
    "json": _json,
    "csv": _csv,
    "markdown": _markdown,
}
