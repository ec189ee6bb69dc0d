"""Say in a few lines what was made of a user's data."""

from collections import Counter
from collections.abc import Mapping, Sequence

from serdemark.data.schema import Enum, Optional, Scalar, Schema, layers

_FINDINGS = {
    "timestamp": "Timestamps",
    "utc": "Timestamps with no zone, taken as UTC",
    "big": "Integers past 2^53",
    "map": "Maps",
    "recursion": "Recursive",
    "unknown": "Always null or empty, so typed as strings",
    "text": "Kept as text",
}
_WORDS = {"int32": "int", "int64": "long", "float64": "double", "float32": "float"}
_MOST_LISTED = 4


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def outline(schema: Schema) -> str:
    fields = [field for own in schema.records.values() for field in own]
    leaves = [list(layers(field.type))[-1] for field in fields]
    kinds = Counter(
        _WORDS.get(leaf.kind, leaf.kind) if isinstance(leaf, Scalar) else "enum"
        for leaf in leaves
        if isinstance(leaf, Scalar | Enum)
    )
    listed = ", ".join(f"{number} {kind}" for kind, number in kinds.most_common())
    optional = sum(isinstance(field.type, Optional) for field in fields)
    records = count(len(schema.records), "record type")
    return f"{records}, {count(len(fields), 'field')} ({listed}); {optional} optional."


def findings(paths: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{label}: {_list(paths[key])}." for key, label in _FINDINGS.items() if key in paths]


def _list(paths: Sequence[str]) -> str:
    shown = [path if path.isprintable() else ascii(path) for path in paths[:_MOST_LISTED]]
    more = f" and {len(paths) - _MOST_LISTED} more" if paths[_MOST_LISTED:] else ""
    return ", ".join(path or "the top level" for path in shown) + more
