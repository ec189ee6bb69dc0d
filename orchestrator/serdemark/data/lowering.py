"""Converter a dataset's types to those that adapters support, by a wire format's convention.

A new type therefore needs no change to any adapter. Adapters only handle `any`, unions and, in
Avro, `fixed`. docs/datasets.md has the table of conversions.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from serdemark.data import json_mapping
from serdemark.data.avsc import branch_name, identifier
from serdemark.data.schema import (
    ANY,
    NULL,
    Alternative,
    Array,
    Branch,
    DateAsDays,
    Decimal,
    DecimalAsText,
    Enum,
    Field,
    Fixed,
    Map,
    NullLast,
    Optional,
    Ref,
    Scalar,
    Schema,
    Type,
    Union,
    leaves,
)
from serdemark.data.values import UnionValue, Value, canonical_any
from serdemark.data.wire_formats import SCHEMALESS_CONVENTIONS, TABLE_CONVENTIONS, Convention

_BOOL, _INT = Scalar("bool"), Scalar("int32")
_DOUBLE, _STRING, _BYTES = Scalar("float64"), Scalar("string"), Scalar("bytes")
_AVRO_BRANCHES = {_BOOL, _INT, Scalar("int64"), Scalar("float32"), _DOUBLE, _STRING, _BYTES}
"""Other non-record branches are boxed in a one-field record, which adds no bytes in Avro."""
_CONFUSABLE = {"int": "long", "long": "int", "float": "double", "double": "float"}
"""Pairs of branches that a dynamic language cannot tell apart by the value alone."""
_MAX_COLUMN_PRECISION = 38
"""The digits of a 128-bit decimal, the widest that every Arrow and Parquet library has."""

Converter = Callable[[Value], Value]


class UnrepresentableError(Exception):
    """A wire format cannot represent one of the values."""


def lower(
    schema: Schema,
    values: Sequence[Value],
    convention: Convention,
    has_unions: bool,
    *,
    keeps_logical_types: bool = False,
) -> tuple[Schema, tuple[Value, ...], bool]:
    """Return the lowered schema and values, and whether unions became optional fields.

    `keeps_logical_types` leaves dates and decimals as they are, for a schema that no worker gets.
    """
    lowering = _Lowering(schema, values, convention, keeps_logical_types)
    _, convert = lowering.type(Ref(schema.root))
    records = lowering.records
    is_unchanged = records == dict(schema.records)
    lowered = Schema(schema.root, dict(schema.records) if is_unchanged else records)
    values = tuple(values if is_unchanged else map(convert, values))
    if has_unions or convention == "avro":  # In Avro, optional fields would change the bytes.
        return lowered, values, False
    flattened = lowered.map_fields(lambda _, field: _without_oneof(field))
    return flattened, values, flattened != lowered and convention not in SCHEMALESS_CONVENTIONS


def _without_oneof(field: Field) -> Field:
    if isinstance(field, Alternative):
        return Field(field.name, field.wire, field.type, field.number, omit_null=True)
    return field


def _oneof(field: Field) -> str | None:
    return field.oneof if isinstance(field, Alternative) else None


def _identity(value: Value) -> Value:
    return value


def _optional(type_: Type) -> Type:
    return type_ if isinstance(type_, Optional) else Optional(type_)


class _Lowering:
    """Lowers one schema. Each method returns a lowered type and a converter for its values."""

    def __init__(
        self,
        schema: Schema,
        values: Sequence[Value],
        convention: Convention,
        keeps_logical_types: bool,
    ) -> None:
        self._keeps_logical_types = keeps_logical_types
        self.records: dict[str, tuple[Field, ...]] = {}
        self._values = values
        self._schema = schema
        self._convention = convention
        self._is_avro = convention == "avro"
        self._cache: dict[Type, tuple[Type, Converter]] = {}
        leaf_types = (leaf for _, field in schema.fields() for leaf in leaves(field.type))
        names = (leaf.name for leaf in leaf_types if isinstance(leaf, Enum | Fixed))
        self._used_names = {*schema.records, *names}

    def type(self, type_: Type) -> tuple[Type, Converter]:
        if type_ not in self._cache:
            self._cache[type_] = self._lower(type_)
        return self._cache[type_]

    def _lower(self, type_: Type) -> tuple[Type, Converter]:
        def as_json(value: Value) -> Value:
            return json_mapping.to_json(self._schema, type_, value)

        match type_:
            case Ref(name):
                return self._record(name)
            case Optional(inner):
                lowered, convert = self.type(inner)
                if self._is_avro and isinstance(type_, NullLast):
                    lowered = NullLast(lowered)
                return _optional(lowered), lambda value: None if value is None else convert(value)
            case Array(inner):
                lowered, convert = self.type(inner)
                return Array(lowered), lambda items: list(map(convert, items))
            case Map(inner):
                lowered, convert = self.type(inner)
                return Map(lowered), lambda entries: {key: convert(entries[key]) for key in entries}
            case Union() if self._convention in SCHEMALESS_CONVENTIONS:
                return ANY, lambda value: canonical_any(as_json(value))
            case Union():
                return self._union(type_)
            case Scalar(kind="any") if self._is_avro:
                return self._avro_any()
            case Scalar(kind="any") if self._convention == "protobuf":
                return self._protobuf_any()
            case Scalar(kind="null") if self._is_avro:
                return self._define("Null", ()), lambda _: {}
            case Scalar(kind="null"):
                return Optional(_STRING), _identity
            case Scalar(kind="date") | Decimal() if self._keeps_logical_types:
                pass
            case Scalar(kind="date" | "hex") if self._convention in ("json", "xml", "csv"):
                return _STRING, as_json
            case Enum() if self._convention in TABLE_CONVENTIONS:
                return _STRING, _identity
            case Scalar(kind="date") if self._convention == "columns":
                return DateAsDays(), _identity
            case Decimal(precision, scale) if (
                self._convention == "columns" and precision <= _MAX_COLUMN_PRECISION
            ):
                return DecimalAsText(precision=precision, scale=scale), as_json
            case Scalar(kind="date"):
                return _INT, _identity
            case Scalar(kind="hex"):
                return _BYTES, bytes.fromhex
            case Decimal(fixed=fixed) if self._is_avro:
                return fixed or _BYTES, lambda number: _twos_complement(number, fixed)
            case Decimal():
                return _STRING, as_json
            case Fixed() if not self._is_avro:
                return _BYTES, _identity
        return type_, _identity

    def _define(self, hint: str, fields: tuple[Field, ...]) -> Ref:
        name = identifier(hint, self._used_names)
        self.records[name] = fields
        return Ref(name)

    def _record(self, name: str) -> tuple[Type, Converter]:
        members: list[tuple[Field, Converter]] = []

        def convert(value: Value) -> Value:
            return None if value is None else {field.wire: get(value) for field, get in members}

        self._cache[Ref(name)] = Ref(name), convert  # The record may be recursive.
        members += self._members(self._schema.records[name])
        if not members and not self._is_avro:  # Some languages forbid empty records.
            members.append((Field("unused", "unused", Optional(_BOOL), 1, True), lambda _: None))
        self.records[name] = tuple(field for field, _ in members)
        return Ref(name), convert

    def _members(self, fields: Sequence[Field]) -> Iterator[tuple[Field, Converter]]:
        """Yield each lowered field, with a function that gets its value from the record's."""
        used_names = {name for field in fields for name in (field.name, field.wire)}
        for field in fields:
            oneof = _oneof(field)
            group = [] if oneof is None else [peer for peer in fields if _oneof(peer) == oneof]
            if not self._is_avro:
                yield self._member(field)
            elif len(group) < 2 and field.type != NULL:
                yield self._member(_without_oneof(field))
            elif group[:1] == [field]:
                yield self._oneof_as_union(identifier(oneof or "", used_names), group)

    def _member(self, field: Field) -> tuple[Field, Converter]:
        type_, convert = self.type(_optional(field.type) if field.omit_null else field.type)
        return replace(field, type=type_), lambda record: convert(record[field.wire])

    def _oneof_as_union(self, name: str, fields: Sequence[Field]) -> tuple[Field, Converter]:
        branches = (field.type.inner for field in fields if isinstance(field.type, Optional))
        type_, convert = self._union(Union((NULL, *branches)))

        def get_union(record: Value) -> Value:
            cases = (UnionValue(index, record[field.wire]) for index, field in enumerate(fields, 1))
            return convert(next((case for case in cases if case.value is not None), None))

        return Field(name, name, type_, fields[0].number), get_union

    def _union(self, union: Union) -> tuple[Type, Converter]:
        """Lower a union to a record of alternatives, numbered by the position of each branch."""
        ref = Ref(identifier("Choice", self._used_names))
        members: dict[int, tuple[Field, Converter]] = {}

        def convert(case: UnionValue | None) -> Value:
            return case and {
                field.wire: converter(case.value) if index == case.branch else None
                for index, (field, converter) in members.items()
            }

        lowered = self._cache[union] = Optional(ref) if NULL in union.branches else ref, convert
        keys: set[str] = set()
        field_class = Branch if self._is_avro else Alternative
        for index, branch in enumerate(union.branches):
            if branch != NULL:
                type_, converter = self._branch(branch, keys)
                key = identifier(branch_name(type_), keys)
                field = field_class(key, key, _optional(type_), index + 1, True, oneof="kind")
                members[index] = field, converter
        self.records[ref.name] = tuple(field for field, _ in members.values())
        return lowered

    def _branch(self, branch: Type, keys: set[str]) -> tuple[Type, Converter]:
        type_, convert = self.type(branch)
        is_bare = isinstance(type_, Ref) or type_ in _AVRO_BRANCHES
        name = branch_name(type_)
        if not self._is_avro or (is_bare and keys.isdisjoint({name, _CONFUSABLE.get(name)})):
            return type_, convert
        fields = (Field("value", "value", type_, 1),)
        boxed = self._define(f"{type_.kind.capitalize()}Branch", fields)
        return boxed, lambda value: {"value": convert(value)}

    def _avro_any(self) -> tuple[Type, Converter]:
        """Lower `any` to a union in a record, since Avro allows recursion only in records."""
        ref = Ref(identifier("JsonValue", self._used_names))
        branches: dict[type, Type] = {
            bool: _BOOL,
            int: Scalar("int64", big=_has_big_integer(self._values)),
            float: _DOUBLE,
            str: _STRING,
            list: Array(ANY),
            dict: Map(ANY),
        }
        positions = {kind: position for position, kind in enumerate(branches, 1)}

        def convert(value: Value) -> Value:
            case = None if value is None else UnionValue(positions[type(value)], value)
            return {"value": convert_union(case)}

        self._cache[ANY] = ref, convert
        union, convert_union = self._union(Union((NULL, *branches.values())))
        self.records[ref.name] = (Field("value", "value", union, 1),)
        return ref, convert

    def _protobuf_any(self) -> tuple[Type, Converter]:
        """Lower `any` to the messages of google/protobuf/struct.proto."""
        ref = Ref(identifier("Value", self._used_names))
        kinds: dict[str, Type] = {
            "null_value": _INT,
            "number_value": _DOUBLE,
            "string_value": _STRING,
            "bool_value": _BOOL,
            "struct_value": self._define("Struct", (Field("fields", "fields", Map(ref), 1),)),
            "list_value": self._define("ListValue", (Field("values", "values", Array(ref), 1),)),
        }
        self.records[ref.name] = tuple(
            Alternative(key, key, Optional(type_), number, True, oneof="kind")
            for number, (key, type_) in enumerate(kinds.items(), 1)
        )

        def convert(value: Value) -> Value:
            set_field: dict[str, Value]
            match value:
                case None:
                    set_field = {"null_value": 0}
                case bool():
                    set_field = {"bool_value": value}
                case str():
                    set_field = {"string_value": value}
                case list():
                    set_field = {"list_value": {"values": list(map(convert, value))}}
                case dict():
                    entries = {key: convert(item) for key, item in value.items()}
                    set_field = {"struct_value": {"fields": entries}}
                case int() if float(value) != value:
                    raise UnrepresentableError(
                        "google.protobuf.Value holds every number as a double, which would round "
                        "an integer in a field of mixed kinds. Give --as-text for that field"
                    )
                case _:
                    set_field = {"number_value": float(value)}
            return dict.fromkeys(kinds) | set_field

        return ref, convert


def _has_big_integer(node: Value) -> bool:
    if isinstance(node, dict | list | tuple):
        return any(map(_has_big_integer, node.values() if isinstance(node, dict) else node))
    return isinstance(node, int) and abs(node) > 2**53


def _twos_complement(number: int, fixed: Fixed | None) -> bytes:
    min_length = (number if number >= 0 else ~number).bit_length() // 8 + 1
    return number.to_bytes(fixed.size if fixed else min_length, signed=True)
