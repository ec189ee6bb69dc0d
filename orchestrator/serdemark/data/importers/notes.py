"""Format the notes that tell the user how their data was imported."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from serdemark.data.schema import Optional, Schema, layers
from serdemark.text import quantity

_LABELS = {
    "timestamp": "Timestamps",
    "utc": "Timestamps with no zone, taken as UTC",
    "date": "Dates that stay strings, as JSON has them; --as-time PATH makes one a timestamp",
    "big": "Integers past 2^53",
    "map": "Maps; --as-record PATH makes one a record",
    "free-form": "Free-form objects, carried as maps of any JSON value",
    "any": "Of mixed kinds, so carried as any JSON value",
    "untyped": "With no typed equivalent, so carried as any JSON value",
    "undeclared": "Not in the schema, so carried as any JSON value",
    "local time": "Times that are not all in UTC, so carried as strings",
    "odd symbols": "Enums whose values are not all identifiers, so carried as strings",
    "enum": "Enums",
    "few strings": "Strings with few distinct values; --as-enum PATH makes one an enum",
    "recursion": "Recursive",
    "unknown": "Always null or empty, so typed as strings",
    "text": "Kept as text",
}
_AVRO_NAMES = {"int32": "int", "int64": "long", "float64": "double", "float32": "float"}
_MAX_LISTED = 4
_MAX_NAMES = 20
_MAX_NAME_LENGTH = 40
_MANY_ROWS = 10_000


def schema_summary(schema: Schema) -> str:
    fields = [field for _, field in schema.fields()]
    leaf_kinds = (list(layers(field.type))[-1].kind for field in fields)
    kinds = Counter(_AVRO_NAMES.get(kind, kind) for kind in leaf_kinds if kind != "record")
    breakdown = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    optional_count = sum(isinstance(field.type, Optional) for field in fields)
    records = quantity(len(schema.records), "record type")
    return f"{records}, {quantity(len(fields), 'field')} ({breakdown}); {optional_count} optional."


def finding_notes(paths: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{_LABELS[key]}: {format_paths(paths[key])}." for key in _LABELS if key in paths]


def describe_table(row_count: int, total_rows: int, notes: list[str]) -> str:
    """Describe a table of which `row_count` rows are measured, and note what that implies."""
    if row_count < total_rows:
        notes.append(
            "The rows are a seeded random sample; --sample sets how many. Times, sizes and costs "
            "are those of the sample, and not of the whole table."
        )
        return f"A table of {row_count:,} of the {quantity(total_rows, 'row')}"
    if row_count > _MANY_ROWS:
        notes.append(
            "Every call takes the whole table, so measuring is slow. For a first answer, give "
            "--sample 2000, and then measure the best formats whole with --wire-format."
        )
    return f"A table of {quantity(total_rows, 'row')}"


def header_note(line: int, cells: Sequence[str], names: Mapping[int, str]) -> str:
    """Describe a table's column names. `line` is 0 for a table with no header."""
    if not line:
        return f"There is no header, so the columns are {format_paths(list(names.values()))}."
    labels = [
        name[:_MAX_NAME_LENGTH] if cells[index].strip() else f"no name (called {name})"
        for index, name in names.items()
    ]
    return (
        f"The header is line {line}: {format_paths(labels, _MAX_NAMES)}. If it is not, give "
        "--header-row N, or --header-row 0 for none."
    )


def conversion_notes(
    columns: Mapping[str, Sequence[str]], rows: Sequence[Mapping[str, Any]]
) -> Iterator[str]:
    """Yield an example for each column whose cells differ from their parsed values.

    A cell that became null says little about the others, so it is used only as a last resort.
    """
    for name, cells in columns.items():
        example = None
        for cell, row in zip(cells, rows, strict=True):
            value = row[name]
            if value == cell or not cell.strip() or (value is None and example):
                continue
            formatted = value if isinstance(value, str) else json.dumps(value)
            if formatted != cell.strip():
                example = f"In column {name!r}, {cell.strip()!r} is read as {formatted}."
                if value is not None:
                    break
        if example:
            yield example


def format_paths(paths: Sequence[str], limit: int = _MAX_LISTED) -> str:
    printable = [path if path.isprintable() else ascii(path) for path in paths[:limit]]
    suffix = f" and {len(paths) - limit} more" if paths[limit:] else ""
    return ", ".join(path or "the top level" for path in printable) + suffix
