"""Say in a few lines what was made of a user's data."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from serdemark.data.schema import Optional, Schema, layers
from serdemark.text import quantity

_FINDINGS = {
    "timestamp": "Timestamps",
    "utc": "Timestamps with no zone, taken as UTC",
    "date": "Dates that stay strings, as JSON has them; --as-time PATH makes one a timestamp",
    "big": "Integers past 2^53",
    "map": "Maps; --as-record PATH makes one a record",
    "free-form": "Free-form objects, carried as maps of any JSON value",
    "any": "Of mixed kinds, so carried as any JSON value",
    "recursion": "Recursive",
    "unknown": "Always null or empty, so typed as strings",
    "text": "Kept as text",
}
_WORDS = {"int32": "int", "int64": "long", "float64": "double", "float32": "float"}
_MAX_LISTED = 4
_MAX_NAMES = 20
_LONGEST_NAME = 40


def outline(schema: Schema) -> str:
    fields = [field for own in schema.records.values() for field in own]
    leaves = [list(layers(field.type))[-1] for field in fields]
    kinds = Counter(_WORDS.get(leaf.kind, leaf.kind) for leaf in leaves if leaf.kind != "record")
    listed = ", ".join(f"{number} {kind}" for kind, number in kinds.most_common())
    optional = sum(isinstance(field.type, Optional) for field in fields)
    records = quantity(len(schema.records), "record type")
    return f"{records}, {quantity(len(fields), 'field')} ({listed}); {optional} optional."


def findings(paths: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{label}: {listing(paths[key])}." for key, label in _FINDINGS.items() if key in paths]


def header(line: int, cells: Sequence[str], names: Mapping[int, str]) -> str:
    """Show the names that a table's columns got. `line` is 0 for a table with no header."""
    if not line:
        return f"There is no header, so the columns are {listing(list(names.values()))}."
    shown = [
        name[:_LONGEST_NAME] if cells[place].strip() else f"no name (called {name})"
        for place, name in names.items()
    ]
    return (
        f"The header is line {line}: {listing(shown, _MAX_NAMES)}. If it is not, give "
        "--header-row N, or --header-row 0 for none."
    )


def respelled(
    columns: Mapping[str, Sequence[str]], rows: Sequence[Mapping[str, Any]]
) -> Iterator[str]:
    """Show one cell beside its value for each column whose spelling changed.

    A cell that became null says little of the others, so it is the last choice.
    """
    for name, cells in columns.items():
        example = None
        for cell, row in zip(cells, rows, strict=True):
            value = row[name]
            if value == cell or not cell.strip() or (value is None and example):
                continue
            spelled = value if isinstance(value, str) else json.dumps(value)
            if spelled != cell.strip():
                example = f"In column {name!r}, {cell.strip()!r} is read as {spelled}."
                if value is not None:
                    break
        if example:
            yield example


def listing(paths: Sequence[str], most: int = _MAX_LISTED) -> str:
    shown = [path if path.isprintable() else ascii(path) for path in paths[:most]]
    more = f" and {len(paths) - most} more" if paths[most:] else ""
    return ", ".join(path or "the top level" for path in shown) + more
