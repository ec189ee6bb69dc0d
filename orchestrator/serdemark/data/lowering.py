"""Turn a dataset's types into those that adapters have, in the way of one wire format's users.

So a new type costs no edit to an adapter. What is left for adapters is `any`, unions, and in Avro
`fixed`. docs/datasets.md has the table.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from serdemark.data import json_mapping
from serdemark.data.avsc import branch_name, identifier
from serdemark.data.schema import (
    ANY,
    NULL,
    Alternative,
    Array,
    Branch,
    Decimal,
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
from serdemark.data.values import Chosen, Value, exact_any
from serdemark.data.wire_formats import SCHEMALESS_CONVENTIONS, Convention

_BOOL, _INT = Scalar("bool"), Scalar("int32")
_DOUBLE, _STRING, _BYTES = Scalar("float64"), Scalar("string"), Scalar("bytes")
_AVRO_BRANCHES = {_BOOL, _INT, Scalar("int64"), Scalar("float32"), _DOUBLE, _STRING, _BYTES}
"""Any other branch but a record is put in a record of one field, which takes no byte in Avro."""
_TWINS = {"int": "long", "long": "int", "float": "double", "double": "float"}
"""A dynamic language could not tell from the value which of these two branches it came from."""

Convert = Callable[[Value], Value]


class UnrepresentableError(Exception):
    """A format has no way to hold one of the values."""


@dataclass(frozen=True)
class Lowered:
    """`has_unions_as_fields` tells that the library was given optional fields for a union."""

    schema: Schema
    values: tuple[Value, ...]
    has_unions_as_fields: bool


def lower(
    schema: Schema, values: Sequence[Value], convention: Convention, has_unions: bool
) -> Lowered:
    """Return the schema and the values that a library of a format is given."""
    lowering = _Lowering(schema, values, convention)
    _, convert = lowering.type(Ref(schema.root))
    records = lowering.records
    is_unchanged = records == dict(schema.records)
    lowered = Schema(schema.root, dict(schema.records) if is_unchanged else records)
    values = tuple(values if is_unchanged else map(convert, values))
    if has_unions or convention == "avro":  # There, optional fields would be other bytes.
        return Lowered(lowered, values, False)
    plain = {name: tuple(map(_plain, fields)) for name, fields in lowered.records.items()}
    is_noticed = plain != lowered.records and convention not in SCHEMALESS_CONVENTIONS
    return Lowered(Schema(schema.root, plain), values, is_noticed)


def _plain(field: Field) -> Field:
    if isinstance(field, Alternative):
        return Field(field.name, field.wire, field.type, field.number, omit_null=True)
    return field


def _oneof(field: Field) -> str | None:
    return field.oneof if isinstance(field, Alternative) else None


def _same(value: Value) -> Value:
    return value


def _optional(type_: Type) -> Type:
    return type_ if isinstance(type_, Optional) else Optional(type_)


class _Lowering:
    """Each method returns a lowered type, and the function that lowers a value of it."""

    def __init__(self, schema: Schema, values: Sequence[Value], convention: Convention) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self._values = values
        self._schema = schema
        self._convention = convention
        self._is_avro = convention == "avro"
        self._done: dict[Type, tuple[Type, Convert]] = {}
        types = (field.type for fields in schema.records.values() for field in fields)
        named = (leaf for own in types for leaf in leaves(own) if isinstance(leaf, Enum | Fixed))
        self._taken = {*schema.records, *(leaf.name for leaf in named)}

    def type(self, type_: Type) -> tuple[Type, Convert]:
        if type_ not in self._done:
            self._done[type_] = self._lowered(type_)
        return self._done[type_]

    def _lowered(self, type_: Type) -> tuple[Type, Convert]:
        def as_json(value: Value) -> Value:
            return json_mapping.to_json(self._schema, type_, value)

        match type_:
            case Ref(name):
                return self._record(name)
            case Optional(inner):
                held, convert = self.type(inner)
                if self._is_avro and isinstance(type_, NullLast):
                    held = NullLast(held)
                return _optional(held), lambda own: None if own is None else convert(own)
            case Array(inner):
                held, convert = self.type(inner)
                return Array(held), lambda items: list(map(convert, items))
            case Map(inner):
                held, convert = self.type(inner)
                return Map(held), lambda entries: {k: convert(own) for k, own in entries.items()}
            case Union() if self._convention in SCHEMALESS_CONVENTIONS:
                return ANY, lambda value: exact_any(as_json(value))
            case Union():
                return self._union(type_)
            case Scalar(kind="any") if self._is_avro:
                return self._avro_any()
            case Scalar(kind="any") if self._convention == "protobuf":
                return self._protobuf_any()
            case Scalar(kind="null") if self._is_avro:
                return self._add("Null", ()), lambda _: {}
            case Scalar(kind="null"):
                return Optional(_STRING), _same
            case Scalar(kind="date" | "hex") if self._convention in ("json", "xml"):
                return _STRING, as_json
            case Scalar(kind="date"):
                return _INT, _same
            case Scalar(kind="hex"):
                return _BYTES, bytes.fromhex
            case Decimal(fixed=fixed) if self._is_avro:
                return fixed or _BYTES, lambda number: _twos_complement(number, fixed)
            case Decimal():
                return _STRING, as_json
            case Fixed() if not self._is_avro:
                return _BYTES, _same
        return type_, _same

    def _add(self, hint: str, fields: tuple[Field, ...]) -> Ref:
        name = identifier(hint, self._taken)
        self.records[name] = fields
        return Ref(name)

    def _record(self, name: str) -> tuple[Type, Convert]:
        members: list[tuple[Field, Convert]] = []

        def convert(value: Value) -> Value:
            return None if value is None else {field.wire: own(value) for field, own in members}

        self._done[Ref(name)] = Ref(name), convert  # The record may hold itself.
        members += self._members(self._schema.records[name])
        if not members and not self._is_avro:  # Not every language has a record with no fields.
            members.append((Field("unused", "unused", Optional(_BOOL), 1, True), lambda _: None))
        self.records[name] = tuple(field for field, _ in members)
        return Ref(name), convert

    def _members(self, fields: Sequence[Field]) -> Iterator[tuple[Field, Convert]]:
        """Yield each lowered field, with the function that makes its value from the record's."""
        taken = {text for field in fields for text in (field.name, field.wire)}
        for field in fields:
            group = (
                [own for own in fields if _oneof(own) == _oneof(field)]
                if _oneof(field) is not None
                else []
            )
            if not self._is_avro:
                yield self._member(field)
            elif len(group) < 2 and field.type != NULL:
                yield self._member(_plain(field))
            elif group[:1] == [field]:
                yield self._oneof_as_union(identifier(_oneof(field) or "", taken), group)

    def _member(self, field: Field) -> tuple[Field, Convert]:
        type_, convert = self.type(_optional(field.type) if field.omit_null else field.type)
        return replace(field, type=type_), lambda record: convert(record[field.wire])

    def _oneof_as_union(self, name: str, fields: Sequence[Field]) -> tuple[Field, Convert]:
        branches = (field.type.inner for field in fields if isinstance(field.type, Optional))
        type_, convert = self._union(Union((NULL, *branches)))

        def chosen(record: Value) -> Value:
            held = (Chosen(at, record[field.wire]) for at, field in enumerate(fields, 1))
            return convert(next((own for own in held if own.value is not None), None))

        return Field(name, name, type_, fields[0].number), chosen

    def _union(self, union: Union) -> tuple[Type, Convert]:
        """A union becomes a record of alternatives, whose numbers are the branches' places."""
        ref = Ref(identifier("Choice", self._taken))
        members: dict[int, tuple[Field, Convert]] = {}

        def convert(chosen: Chosen | None) -> Value:
            return chosen and {
                field.wire: own(chosen.value) if at == chosen.branch else None
                for at, (field, own) in members.items()
            }

        lowered = self._done[union] = Optional(ref) if NULL in union.branches else ref, convert
        keys: set[str] = set()
        make = Branch if self._is_avro else Alternative
        for at, branch in enumerate(union.branches):
            if branch != NULL:
                type_, own = self._branch(branch, keys)
                key = identifier(branch_name(type_), keys)
                members[at] = make(key, key, _optional(type_), at + 1, True, oneof="kind"), own
        self.records[ref.name] = tuple(field for field, _ in members.values())
        return lowered

    def _branch(self, branch: Type, keys: set[str]) -> tuple[Type, Convert]:
        type_, convert = self.type(branch)
        is_bare = isinstance(type_, Ref) or type_ in _AVRO_BRANCHES
        name = branch_name(type_)
        if not self._is_avro or (is_bare and keys.isdisjoint({name, _TWINS.get(name)})):
            return type_, convert
        boxed = self._add(f"{type_.kind.capitalize()}Branch", (Field("value", "value", type_, 1),))
        return boxed, lambda value: {"value": convert(value)}

    def _avro_any(self) -> tuple[Type, Convert]:
        """Avro's union can only hold itself through a record."""
        ref = Ref(identifier("JsonValue", self._taken))
        branches: dict[type, Type] = {
            bool: _BOOL,
            int: Scalar("int64", big=_has_big_integer(self._values)),
            float: _DOUBLE,
            str: _STRING,
            list: Array(ANY),
            dict: Map(ANY),
        }
        places = {kind: at for at, kind in enumerate(branches, 1)}

        def convert(value: Value) -> Value:
            return {"value": choose(None if value is None else Chosen(places[type(value)], value))}

        self._done[ANY] = ref, convert
        union, choose = self._union(Union((NULL, *branches.values())))
        self.records[ref.name] = (Field("value", "value", union, 1),)
        return ref, convert

    def _protobuf_any(self) -> tuple[Type, Convert]:
        """These are the messages of google/protobuf/struct.proto."""
        ref = Ref(identifier("Value", self._taken))
        kinds: dict[str, Type] = {
            "null_value": _INT,
            "number_value": _DOUBLE,
            "string_value": _STRING,
            "bool_value": _BOOL,
            "struct_value": self._add("Struct", (Field("fields", "fields", Map(ref), 1),)),
            "list_value": self._add("ListValue", (Field("values", "values", Array(ref), 1),)),
        }
        self.records[ref.name] = tuple(
            Alternative(key, key, Optional(type_), number, True, oneof="kind")
            for number, (key, type_) in enumerate(kinds.items(), 1)
        )

        def convert(value: Value) -> Value:
            chosen: dict[str, Value]
            match value:
                case None:
                    chosen = {"null_value": 0}
                case bool():
                    chosen = {"bool_value": value}
                case str():
                    chosen = {"string_value": value}
                case list():
                    chosen = {"list_value": {"values": list(map(convert, value))}}
                case dict():
                    entries = {key: convert(item) for key, item in value.items()}
                    chosen = {"struct_value": {"fields": entries}}
                case int() if float(value) != value:
                    raise UnrepresentableError(
                        "google.protobuf.Value holds every number as a double, which would round "
                        "an integer in a field of mixed kinds. Give --as-text for that field"
                    )
                case _:
                    chosen = {"number_value": float(value)}
            return dict.fromkeys(kinds) | chosen

        return ref, convert


def _has_big_integer(node: Value) -> bool:
    if isinstance(node, dict | list | tuple):
        return any(map(_has_big_integer, node.values() if isinstance(node, dict) else node))
    return isinstance(node, int) and abs(node) > 2**53


def _twos_complement(number: int, fixed: Fixed | None) -> bytes:
    shortest = (number if number >= 0 else ~number).bit_length() // 8 + 1
    return number.to_bytes(fixed.size if fixed else shortest, signed=True)
