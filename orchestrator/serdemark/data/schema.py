"""The type system of datasets. `lowering` converts these types to those that a worker supports."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from dataclasses import field as attribute
from typing import ClassVar, Literal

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
    "any",
    "date",
    "hex",
    "null",
]
"""`any` is any JSON value, null included. `hex` is bytes that JSON encodes as hex."""

FEATURES = {
    "uint32": "an unsigned 32-bit integer",
    "uint64": "an unsigned 64-bit integer",
    "big": "an integer that may pass 2^53",
    "float32": "a 32-bit float",
    "bytes": "a byte string",
    "timestamp": "a timestamp",
    "micros": "a timestamp in microseconds",
    "decimal-column": "a decimal in Arrow or Parquet",
    "enum": "an enum",
    "map": "a map",
    "optional": "an optional value",
    "optional-collection": "an optional array or map",
    "optional-item": "an optional item in an array or map",
    "nested-collection": "an array or map inside another",
    "nested-map": "a map inside an array or map",
    "recursion": "a record that holds its own type",
    "list-cycle": "two or more records that hold lists of each other",
    "wide-record": "a record of 250 fields or more",
    "odd-key": "a field whose name is not an ASCII identifier",
    "empty-key": "a field whose name is empty",
    "nul-key": "a field whose name holds a NUL",
    "escaped-key": "a field whose name holds a quote, backslash or control, which JSON escapes",
    "comma-key": "a field whose name holds a comma",
    "symbol-key": "a field whose name holds a quote, backslash, comma, control or non-ASCII symbol",
    "astral-key": "a field whose name holds a character past U+FFFF, such as an emoji",
    "padded-key": "a field whose name begins or ends with white space",
    "dash-key": "a field named -",
    "inline-key": "a field named inline",
    "star-key": "a field named *",
    "proto-key": "a field named __proto__",
    "inherited-key": "a field that may be left out, named as a member of every JavaScript object",
    "case-clash": "two fields whose names differ only in case",
    "not-table": "anything but one flat record or one list of them",
}
"""The features that a schema can require. A manifest lists those that a library lacks."""

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
JS_OBJECT_MEMBERS = {
    *("__proto__", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"),
    *("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString"),
    *("toString", "valueOf"),
}


@dataclass(frozen=True)
class Scalar:
    kind: ScalarKind
    big: bool = False
    unit: Literal["ms", "us"] = "ms"
    proto_kind: Literal["varint", "zigzag", "fixed"] = "varint"


@dataclass(frozen=True)
class DateAsDays(Scalar):
    """A lowered date: days since 1970 in a row, and the format's own date type in a column."""

    kind: ScalarKind = "int32"


@dataclass(frozen=True, kw_only=True)
class DecimalAsText(Scalar):
    """A lowered decimal: a string in a row, and the format's own decimal type in a column."""

    kind: ScalarKind = "string"
    precision: int
    scale: int


@dataclass(frozen=True)
class Enum:
    kind: ClassVar = "enum"
    name: str
    symbols: tuple[str, ...]


@dataclass(frozen=True)
class Ref:
    """A reference to a record by name, which allows recursion."""

    kind: ClassVar = "record"
    name: str


@dataclass(frozen=True)
class Array:
    kind: ClassVar = "array"
    inner: "Type"


@dataclass(frozen=True)
class Map:
    kind: ClassVar = "map"
    inner: "Type"


@dataclass(frozen=True)
class Optional:
    kind: ClassVar = "optional"
    inner: "Type"


@dataclass(frozen=True)
class NullLast(Optional):
    """An optional value whose Avro union has null as its second branch."""


@dataclass(frozen=True)
class Fixed:
    kind: ClassVar = "fixed"
    name: str
    size: int


@dataclass(frozen=True)
class Decimal:
    """A number with `scale` fractional digits. Avro stores it in `fixed`, or else in bytes."""

    kind: ClassVar = "decimal"
    precision: int
    scale: int
    fixed: Fixed | None = None


@dataclass(frozen=True)
class Union:
    """One of several types, in Avro's order. `NULL` may be among them."""

    kind: ClassVar = "union"
    branches: tuple["Type", ...]


Type = Scalar | Enum | Ref | Array | Map | Optional | Fixed | Decimal | Union

ANY = Scalar("any")
NULL = Scalar("null")


@dataclass(frozen=True)
class Field:
    """A field of a record. `wire` is its name in the serialized data.

    `retired_before` has the types of removed fields, whose slots must stay unused.
    """

    name: str
    wire: str
    type: Type
    number: int
    omit_null: bool = False
    retired_before: tuple[Type, ...] = attribute(default=(), repr=False)


@dataclass(frozen=True)
class Alternative(Field):
    """An optional field. Of those in a record that share a `oneof`, at most one has a value."""

    oneof: str = ""


@dataclass(frozen=True)
class Branch(Alternative):
    """A field of a record that represents an Avro union. Its number is its position there."""


@dataclass(frozen=True)
class Case(Alternative):
    """The shape that an object has if its key `oneof` holds the string `tag`.

    In JSON the shape's fields are the object's own, unless they are under the key `body`.
    """

    tag: str = ""
    body: str | None = None


def non_null(type_: Type) -> Type:
    return type_.inner if isinstance(type_, Optional) else type_


def is_nullable(type_: Type) -> bool:
    is_in_union = isinstance(type_, Union) and NULL in type_.branches
    return isinstance(type_, Optional) or type_ in (ANY, NULL) or is_in_union


def has_symbol(key: str) -> bool:
    """Whether a key has anything but letters, digits, spaces and safe ASCII punctuation."""
    safe_punctuation = " !#$%&()*+-./:;<=>?@[]^_{|}~"
    return not all(char.isalpha() or char.isdecimal() or char in safe_punctuation for char in key)


def layers(type_: Type) -> Iterator[Type]:
    """Yield a type and those it wraps, down to the scalar, enum or record."""
    yield type_
    if isinstance(type_, Array | Map | Optional):
        yield from layers(type_.inner)


def leaves(type_: Type) -> Iterator[Type]:
    """Yield the innermost type, or for a union the innermost type of each branch."""
    *_, innermost = layers(type_)
    if isinstance(innermost, Union):
        for branch in innermost.branches:
            yield from leaves(branch)
    else:
        yield innermost


def _item_record(field: Field) -> str | None:
    match field.type:
        case Array(item) | Optional(Array(item)):
            item = item.inner if isinstance(item, Optional) else item
            return item.name if isinstance(item, Ref) else None
    return None


@dataclass(frozen=True)
class Schema:
    """A root record and the fields of every record reachable from it, dependencies first."""

    root: str
    records: Mapping[str, tuple[Field, ...]]

    def fields(self) -> Iterator[tuple[str, Field]]:
        """Yield every field, with the name of its record."""
        return ((record, field) for record, fields in self.records.items() for field in fields)

    @property
    def is_table(self) -> bool:
        """Whether the root is one list of flat records, and nothing else."""
        match self.records[self.root]:
            case [Field(type=Array(Ref(row)))]:
                nested = {"record", "array", "map", "union", "any"}
                return nested.isdisjoint(non_null(field.type).kind for field in self.records[row])
        return False

    def map_fields(self, change: Callable[[str, Field], Field]) -> "Schema":
        """Return this schema with each field replaced by `change(record, field)`."""
        records = self.records.items()
        changed = {name: tuple(change(name, field) for field in fields) for name, fields in records}
        return Schema(self.root, changed)

    def rooted_at(self, root: str) -> "Schema":
        """Return the part of this schema that is reachable from one of its records."""
        names = self.reachable_from(root) | {root}
        return Schema(root, {name: self.records[name] for name in self.records if name in names})

    def reachable_from(self, record: str) -> set[str]:
        """Return the records that a record's fields lead to, including itself if recursive."""
        reachable: set[str] = set()
        pending = [record]
        while pending:
            for field in self.records[pending.pop()]:
                referenced = {leaf.name for leaf in leaves(field.type) if isinstance(leaf, Ref)}
                pending += referenced - reachable
                reachable |= referenced
        return reachable

    def _lists_reach(self, field: Field, record: str) -> bool:
        """Whether a field leads to a record through lists of records alone."""
        visited: set[str] = set()
        pending = [field]
        while pending:
            if (item := _item_record(pending.pop())) is not None and item not in visited:
                visited.add(item)
                pending += self.records[item]
        return record in visited

    def kinds(self) -> dict[str, str]:
        """Map each kind of type that this schema uses to the first field that uses it."""
        first_use: dict[str, str] = {}
        for record, field in self.fields():
            for layer in layers(field.type):
                first_use.setdefault(layer.kind, f"{record}.{field.wire}")
                if isinstance(layer, NullLast):
                    first_use.setdefault("union", f"{record}.{field.wire}")
            if isinstance(field, Alternative):
                first_use.setdefault("union", f"{record}.{field.wire}")
        return first_use

    def features(self) -> dict[str, str]:
        """Map each of the `FEATURES` that this schema uses to the first field that uses it."""
        first_use: dict[str, str] = {}
        for record, field in self.fields():
            for feature in sorted(self.field_features(record, field)):
                first_use.setdefault(feature, f"{record}.{field.wire}")
        return first_use

    def field_features(self, record: str, field: Field) -> set[str]:
        """Return the `FEATURES` that one field uses."""
        stack = list(layers(field.type))
        leaf = stack[-1]
        collections = [depth for depth, layer in enumerate(stack) if isinstance(layer, Array | Map)]
        optionals = [depth for depth, layer in enumerate(stack) if isinstance(layer, Optional)]
        is_table = (
            record == self.root
            and len(self.records[record]) == 1
            and isinstance(field.type, Array)
            and isinstance(field.type.inner, Ref)
            and field.type.inner.name != record
        )
        folded_keys = [sibling.wire.casefold() for sibling in self.records[record]]
        usage = {
            "big": isinstance(leaf, Scalar) and leaf.big,
            "micros": isinstance(leaf, Scalar) and leaf.unit == "us",
            "decimal-column": isinstance(leaf, DecimalAsText),
            "enum": isinstance(leaf, Enum),
            "map": any(isinstance(layer, Map) for layer in stack),
            "optional": bool(optionals),
            "optional-collection": any(depth + 1 in collections for depth in optionals),
            "optional-item": any(depth > 0 for depth in optionals),
            "nested-collection": len(collections) > 1,
            "nested-map": any(isinstance(stack[depth], Map) for depth in collections[1:]),
            "recursion": isinstance(leaf, Ref) and record in self.reachable_from(leaf.name),
            "list-cycle": _item_record(field) not in (None, record)
            and self._lists_reach(field, record),
            "wide-record": len(self.records[record]) >= 250,
            "odd-key": not IDENTIFIER.fullmatch(field.wire),
            "empty-key": not field.wire,
            "nul-key": "\0" in field.wire,
            "escaped-key": any(char in '"\\' or char < " " for char in field.wire),
            "comma-key": "," in field.wire,
            "symbol-key": has_symbol(field.wire),
            "astral-key": any(char > "\uffff" for char in field.wire),
            "padded-key": field.wire != field.wire.strip(),
            "dash-key": field.wire == "-",
            "inline-key": field.wire == "inline",
            "star-key": field.wire == "*",
            "proto-key": field.wire == "__proto__",
            "inherited-key": field.omit_null and field.wire in JS_OBJECT_MEMBERS,
            "case-clash": folded_keys.count(field.wire.casefold()) > 1,
            "not-table": (bool(collections) or isinstance(leaf, Ref)) and not is_table,
        }
        if isinstance(leaf, Scalar) and leaf.kind in FEATURES:
            usage[leaf.kind] = True
        return {feature for feature, is_used in usage.items() if is_used}
