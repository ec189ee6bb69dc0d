"""Write a table as JSON, CSV or Markdown, in chunks, since raw samples number in the millions."""

import csv
import io
import json
from collections.abc import Iterator
from itertools import chain

from serdemark.advice.options import AdviceOptions
from serdemark.advice.recommendation import recommend
from serdemark.errors import UserError
from serdemark.report import layout
from serdemark.report.export import benchstat, readme, tables
from serdemark.report.export.tables import Table
from serdemark.results.filtering import filtered
from serdemark.results.summary import Results
from serdemark.spec import Filter
from serdemark.text import printable

_FORMULA_STARTS = tuple("=+-@\t\r")
_MARKDOWN_KEYS = (
    *("library", "version", "runtime", "dataset", "scale", "operation", "api", "mode", "status"),
    *("low_ns", "open_ns", "median_ns", "close_ns", "high_ns", "mean_ns"),
    *("rank", "size_bytes", "flags", "reason"),
)


def export(
    all_results: Results,
    filter_: Filter,
    format_name: str,
    table: str,
    *,
    raw: bool,
    baseline: str | None = None,
) -> Iterator[str]:
    """Write the named table. With `raw`, the table `cases` has a row for each sample."""
    if table != "cases" and (raw or format_name == "benchstat"):
        raise UserError(f"{table} has no samples. Leave out --raw and --format benchstat.")
    if format_name == "readme":
        if raw or table != "cases":
            raise UserError("--format readme is a table of times. Leave out --raw and --table.")
        return readme.lines(filtered(all_results, filter_), all_results, baseline)
    if baseline:
        raise UserError("--baseline goes with --format readme. Give that too.")
    if table == "recommendation":
        options = AdviceOptions(**vars(filter_))
        return FORMATS[format_name](
            tables.recommendations(recommend(all_results, options), options)
        )
    results = filtered(all_results, filter_)
    if table == "compression":
        return FORMATS[format_name](tables.compression(results))
    if table == "load":
        if not results.run.manifest.threads:
            raise UserError(
                "this run was not measured under load. Run it again with --threads all."
            )
        return FORMATS[format_name](tables.load(results))
    if table != "cases":
        if getattr(results.run, table) is None:
            command = f"serdemark {table} {results.run.folder}"
            raise UserError(f"this run has no {table}. Add it with `{command}`.")
        flatten = tables.interop if table == "interop" else tables.abilities
        return FORMATS[format_name](flatten(results))
    if format_name == "benchstat":
        if raw:
            raise UserError(
                "benchstat would take the samples of one process to be independent, and they are "
                "not. Leave out --raw, or choose another format."
            )
        return benchstat.lines(results)
    if raw:
        return FORMATS[format_name](tables.samples(results))
    keys, rows = tables.cases(results)
    return FORMATS[format_name](Table(_MARKDOWN_KEYS if format_name == "markdown" else keys, rows))


def _json(table: Table) -> Iterator[str]:
    yield "["
    for index, row in enumerate(table.rows):
        yield f"{',' if index else ''}\n{json.dumps(row)}"
    yield "\n]\n"


def _csv(table: Table) -> Iterator[str]:
    rows = ([_csv_cell(key, row[key]) for key in table.keys] for row in table.rows)
    for cells in chain([table.keys], rows):
        line = io.StringIO()
        csv.writer(line, lineterminator="\n").writerow(cells)
        yield line.getvalue()


def _csv_cell(key: str, value: object) -> str:
    """Return a cell, with an apostrophe before text that a spreadsheet would run as a formula."""
    text = _text(key, value)
    is_formula = text.startswith(_FORMULA_STARTS) and not isinstance(value, int | float)
    return printable(f"'{text}" if is_formula else text, "\n\t")


def _markdown(table: Table) -> Iterator[str]:
    left = [index for index, key in enumerate(table.keys) if not key.endswith(("ns", "bytes"))]
    yield layout.markdown(table.keys, [], left) + "\n"
    for row in table.rows:
        cells = [layout.escape(_text(key, row[key])) for key in table.keys]
        yield layout.markdown_row(cells) + "\n"


def _text(key: str, value: object) -> str:
    if isinstance(value, list):
        return ("; " if key == "differs" else " ").join(map(str, value))  # A label holds spaces.
    return "" if value is None else str(value)


FORMATS = {"json": _json, "csv": _csv, "markdown": _markdown}
