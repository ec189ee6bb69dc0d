"""Tagged objects, whose shape follows the string under a key such as `type`.

A schema describes one as a record with a `Case` for each shape, and formats that have unions carry
it that way. In JSON the tag and the fields of its shape are beside the common fields, so formats
without a schema carry one flat record with the fields of all shapes.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from serdemark.data.avsc import identifier, type_name
from serdemark.data.schema import (
    ANY,
    Array,
    Case,
    Enum,
    Field,
    Map,
    Optional,
    Ref,
    Scalar,
    Schema,
    Type,
    is_nullable,
    leaves,
    non_null,
)
from serdemark.errors import UserError
from serdemark.iterables import unique

_STRING = Scalar("string")
_Object = dict[str, Any]


def has_cases(schema: Schema) -> bool:
    return any(isinstance(field, Case) for _, field in schema.fields())


def nest(schema: Schema, node: Any) -> Any:
    """Return a JSON value with each tag and the fields of its shape moved under the case's key."""

    def nest_record(name: str, members: _Object) -> _Object:
        fields = schema.records[name]
        if cases := _cases(fields):
            members = _nest_members(fields, cases, members)
        return _map_members(fields, members, nest_record)

    return _map_records(Ref(schema.root), node, nest_record)


def unnest(schema: Schema, node: Any) -> Any:
    """Return the JSON value that `nest` would turn into this one."""

    def unnest_record(name: str, members: _Object) -> _Object:
        members = _map_members(schema.records[name], members, unnest_record)
        for case in _cases(schema.records[name]):
            if (shape := members.pop(case.wire, None)) is not None:
                shape = shape if case.body is None else {case.body: shape}
                members = {case.oneof: case.tag} | members | shape
        return members

    return _map_records(Ref(schema.root), node, unnest_record)


def flatten(schema: Schema) -> Schema:
    """Return the schema of the unnested values."""
    flattener = _Flattener(schema)
    return Schema(flattener.record([schema.root]).name, flattener.records)


def _cases(fields: Sequence[Field]) -> list[Case]:
    return [field for field in fields if isinstance(field, Case)]


def _nest_members(fields: Sequence[Field], cases: Sequence[Case], members: _Object) -> _Object:
    tag_key = cases[0].oneof
    case = next((case for case in cases if case.tag == members.get(tag_key)), None)
    if case is None:
        tags = ", ".join(case.tag for case in cases)
        raise UserError(f"{tag_key} must be one of {tags}. Correct the value or the schema.")
    common_keys = {field.wire for field in fields if not isinstance(field, Case)}
    common = {key: members[key] for key in members if key in common_keys}
    shape = {key: members[key] for key in members if key != tag_key and key not in common_keys}
    if case.body is None:
        return common | {case.wire: shape}
    if (body := shape.pop(case.body, None)) is None:
        raise UserError(f"{case.body} is null or absent. Correct the value or the schema.")
    return common | shape | {case.wire: body}


def _map_members(
    fields: Sequence[Field], members: _Object, convert: Callable[[str, _Object], _Object]
) -> _Object:
    present = (field for field in fields if field.wire in members)
    return members | {
        field.wire: _map_records(field.type, members[field.wire], convert) for field in present
    }


def _map_records(type_: Type, node: Any, convert: Callable[[str, _Object], _Object]) -> Any:
    match non_null(type_), node:
        case Array(inner), list():
            return [_map_records(inner, item, convert) for item in node]
        case Map(inner), dict():
            return {key: _map_records(inner, item, convert) for key, item in node.items()}
        case Ref(name), dict():
            return convert(name, node)
    return node


class _Flattener:
    def __init__(self, schema: Schema) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self._schema = schema
        self._refs: dict[frozenset[str], Ref] = {}
        leaf_types = (leaf for _, field in schema.fields() for leaf in leaves(field.type))
        enums = (leaf.name for leaf in leaf_types if isinstance(leaf, Enum))
        self._used_names = {*schema.records, *enums}

    def record(self, names: Sequence[str], hint: str = "") -> Ref:
        """Return a record that holds the values of any of these."""
        key = frozenset(names)
        if key not in self._refs:
            name = names[0] if len(key) == 1 else type_name(hint, self._used_names)
            self._refs[key] = Ref(name)
            self.records[name] = self._fields(unique(names))
        return self._refs[key]

    def _fields(self, names: Sequence[str]) -> tuple[Field, ...]:
        if len(names) == 1 and not _cases(fields := self._schema.records[names[0]]):
            return tuple(
                replace(field, type=self._common_type([field.type], field.wire)) for field in fields
            )
        shapes = [shape for name in names for shape in self._shapes(name)]
        by_key: defaultdict[str, list[Field]] = defaultdict(list)
        for field in (field for shape in shapes for field in shape):
            by_key[field.wire].append(field)
        used_names: set[str] = set()
        merged = []
        for number, (key, peers) in enumerate(by_key.items(), 1):
            type_ = self._common_type([field.type for field in peers], key)
            is_absent = len(peers) < len(shapes)
            type_ = Optional(type_) if is_absent and not is_nullable(type_) else type_
            omit_null = is_absent or any(field.omit_null for field in peers)
            merged.append(Field(identifier(key, used_names), key, type_, number, omit_null))
        return tuple(merged)

    def _shapes(self, name: str) -> list[list[Field]]:
        """Return the flat fields of each shape of a record, with the tag at its first case."""
        fields = self._schema.records[name]
        if not (cases := _cases(fields)):
            return [list(fields)]
        common = [field for field in fields if not isinstance(field, Case)]
        common.insert(fields.index(cases[0]), Field("", cases[0].oneof, _STRING, 0))
        shapes = []
        for case in cases:
            shape = non_null(case.type)
            if case.body is not None:
                shapes.append([*common, Field("", case.body, shape, 0)])
            else:
                assert isinstance(shape, Ref), "the parser requires a record"
                shapes += [[*common, *inner] for inner in self._shapes(shape.name)]
        return shapes

    def _common_type(self, types: Sequence[Type], hint: str) -> Type:
        """Return the narrowest type that holds the JSON values of all these."""
        if optional := next((type_ for type_ in types if isinstance(type_, Optional)), None):
            inner = self._common_type(list(map(non_null, types)), hint)
            return inner if inner == ANY else replace(optional, inner=inner)
        first, kinds = types[0], {type_.kind for type_ in types}
        if kinds == {"record"}:
            return self.record([type_.name for type_ in types if isinstance(type_, Ref)], hint)
        if len(kinds) == 1 and isinstance(first, Array | Map):
            items = [type_.inner for type_ in types if isinstance(type_, Array | Map)]
            return replace(first, inner=self._common_type(items, hint))
        if len(set(types)) == 1:
            return first
        if kinds == {"timestamp"}:
            return Scalar("timestamp", unit="us")
        if kinds <= {"string", "enum", "timestamp", "date"}:
            return _STRING
        is_big = any(isinstance(type_, Scalar) and type_.big for type_ in types)
        if kinds <= {"int32", "uint32", "int64"}:
            return Scalar("int64", big=is_big)
        if kinds <= {"int32", "uint32", "int64", "float32", "float64"} and not is_big:
            return Scalar("float64")
        return ANY
