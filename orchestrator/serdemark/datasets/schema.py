"""The types that a dataset is made of."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

ScalarKind = Literal[
    "bool",
    "int32",
    "uint32",
    "int64",
    "uint64",
    "float32",
    "float64",
    "string",
    "bytes",
    "timestamp",
]

FEATURES = {
    "uint32": "an unsigned 32-bit integer",
    "uint64": "an unsigned 64-bit integer",
    "big": "an integer that may pass 2^53",
    "float32": "a 32-bit float",
    "bytes": "a byte string",
    "timestamp": "a timestamp",
    "micros": "a timestamp in microseconds",
    "enum": "an enum",
    "map": "a map",
    "optional": "an optional value",
    "optional-collection": "an optional array or map",
    "optional-item": "an optional item in an array or map",
    "nested-collection": "an array or map inside another",
    "recursion": "a record that holds its own type",
    "odd-key": "a field whose name is not an ASCII identifier",
    "case-clash": "two fields whose names differ only in case",
    "not-table": "anything but one flat record or one list of them",
}
"""What a schema may ask of a library. A manifest names those that a library lacks."""

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Scalar:
    kind: ScalarKind
    big: bool = False
    unit: Literal["ms", "us"] = "ms"
    proto_kind: Literal["varint", "zigzag", "fixed"] = "varint"


@dataclass(frozen=True)
class Enum:
    name: str
    symbols: tuple[str, ...]


@dataclass(frozen=True)
class Ref:
    """A record, by its name, so that it can hold itself."""

    name: str


@dataclass(frozen=True)
class Array:
    inner: "Type"


@dataclass(frozen=True)
class Map:
    inner: "Type"


@dataclass(frozen=True)
class Optional:
    inner: "Type"


Type = Scalar | Enum | Ref | Array | Map | Optional


@dataclass(frozen=True)
class Field:
    name: str
    wire: str
    type: Type
    number: int
    omit_null: bool = False


def layers(type_: Type) -> Iterator[Type]:
    """Yield a type and those it wraps, down to the scalar, enum or record."""
    yield type_
    if isinstance(type_, Array | Map | Optional):
        yield from layers(type_.inner)


@dataclass(frozen=True)
class Schema:
    """A root record, and the fields of every record that it reaches, dependencies first."""

    root: str
    records: Mapping[str, tuple[Field, ...]]

    def rooted_at(self, root: str) -> "Schema":
        """Return the part of this schema that one of its records reaches."""
        kept = self.reach(root) | {root}
        return Schema(root, {name: fields for name, fields in self.records.items() if name in kept})

    def reach(self, record: str) -> set[str]:
        """Return the records that a record's fields lead to: itself too, if it is recursive."""
        found: set[str] = set()
        waiting = [record]
        while waiting:
            for field in self.records[waiting.pop()]:
                *_, leaf = layers(field.type)
                if isinstance(leaf, Ref) and leaf.name not in found:
                    found.add(leaf.name)
                    waiting.append(leaf.name)
        return found

    def features(self) -> dict[str, str]:
        """Map each of the `FEATURES` that this schema uses to the first field that uses it."""
        used: dict[str, str] = {}
        for record, fields in self.records.items():
            for field in fields:
                for feature in sorted(self.field_features(record, field)):
                    used.setdefault(feature, f"{record}.{field.wire}")
        return used

    def field_features(self, record: str, field: Field) -> set[str]:
        """Return the `FEATURES` that one field uses."""
        stack = list(layers(field.type))
        leaf = stack[-1]
        collections = [at for at, layer in enumerate(stack) if isinstance(layer, Array | Map)]
        optionals = [at for at, layer in enumerate(stack) if isinstance(layer, Optional)]
        is_rows = (
            record == self.root
            and len(self.records[record]) == 1
            and isinstance(field.type, Array)
            and isinstance(field.type.inner, Ref)
            and field.type.inner.name != record
        )
        siblings = [other.wire.casefold() for other in self.records[record]]
        found = {
            "big": isinstance(leaf, Scalar) and leaf.big,
            "micros": isinstance(leaf, Scalar) and leaf.unit == "us",
            "enum": isinstance(leaf, Enum),
            "map": any(isinstance(layer, Map) for layer in stack),
            "optional": bool(optionals),
            "optional-collection": any(at + 1 in collections for at in optionals),
            "optional-item": any(at > 0 for at in optionals),
            "nested-collection": len(collections) > 1,
            "recursion": isinstance(leaf, Ref) and record in self.reach(leaf.name),
            "odd-key": not IDENTIFIER.fullmatch(field.wire),
            "case-clash": siblings.count(field.wire.casefold()) > 1,
            "not-table": (bool(collections) or isinstance(leaf, Ref)) and not is_rows,
        }
        if isinstance(leaf, Scalar) and leaf.kind in FEATURES:
            found[leaf.kind] = True
        return {feature for feature, used in found.items() if used}
