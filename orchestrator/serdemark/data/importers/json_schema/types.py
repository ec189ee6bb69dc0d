"""Convert a JSON Schema to the types of a dataset."""

from collections import defaultdict
from collections.abc import Sequence

from serdemark.data.avsc import WRAPPER, identifier, singular, type_name
from serdemark.data.importers import symbols
from serdemark.data.importers.json_schema.model import Discriminator, JsonSchema, Shape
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
    non_null,
)
from serdemark.data.values import child

_STRING = Scalar("string")
_FORMATS = {
    ("string", "date-time"): Scalar("timestamp"),
    ("string", "date"): Scalar("date"),
    ("string", "byte"): Scalar("bytes"),
    ("integer", "int32"): Scalar("int32"),
    ("integer", "uint32"): Scalar("uint32"),
    ("integer", "int64"): Scalar("int64"),
    ("integer", "uint64"): Scalar("uint64", big=True),
    ("number", "float"): Scalar("float32"),
}
_SCALARS = {
    "string": _STRING,
    "integer": Scalar("int64"),
    "number": Scalar("float64"),
    "boolean": Scalar("bool"),
}
_TYPING_KEYWORDS = ("type", "properties", "items", "enum", "const", "oneOf", "anyOf")


class Converter:
    """`findings` maps each kind of compromise to the paths that it applies to."""

    def __init__(self, json_schema: JsonSchema) -> None:
        self.findings: defaultdict[str, list[str]] = defaultdict(list)
        self._json_schema = json_schema
        self._records: dict[str, tuple[Field, ...]] = {}
        self._types: dict[object, Type] = {}
        self._used_names: set[str] = set()

    def convert(self, hint: str) -> tuple[Schema, str | None]:
        """Return the schema, and the field that wraps a message if that is not an object."""
        type_ = self._type(self._json_schema.root_shape, "", hint)
        if isinstance(record := non_null(type_), Ref):
            return Schema(record.name, self._records).rooted_at(record.name), None
        name = type_name(hint, self._used_names)
        self._records[name] = (Field(WRAPPER, WRAPPER, type_, 1),)
        return Schema(name, self._records).rooted_at(name), WRAPPER

    def _type(self, shape: Shape, path: str, hint: str) -> Type:
        type_ = self._types.get(shape.key)
        if type_ is None:
            self._types[shape.key] = ANY  # Only a record can hold itself.
            type_ = self._types[shape.key] = self._new_type(shape, path, self._name(shape) or hint)
        elif type_ == ANY:
            self.findings["untyped"].append(path)
        return _optional(type_) if _allows_null(shape) else type_

    def _name(self, shape: Shape) -> str | None:
        """Return the name of the first part that has a type, or of the component that lists it."""
        for part in shape.parts:
            name = self._json_schema.names.get(id(part))
            if name or not part.keys().isdisjoint(_TYPING_KEYWORDS):
                title = part.get("title")
                return name or (title if isinstance(title, str) and len(title) <= 40 else None)
        return None

    def _new_type(self, shape: Shape, path: str, hint: str) -> Type:
        if shape.discriminator:
            return self._tagged_record(shape, shape.discriminator, path, hint)
        if shape.choice:
            return self._choice(shape, path, hint)
        types = shape.types - {"null"} - ({"integer"} if "number" in shape.types else set())
        if len(types) != 1:
            return self._untyped(path) if types else Optional(_STRING)
        [kind] = types
        if kind == "object":
            return self._object(shape, path, hint)
        if kind == "array":
            if shape.all("prefixItems") or any(
                isinstance(items, list) for items in shape.all("items")
            ):
                return Array(self._untyped(f"{path}[]"))
            return Array(self._type(shape.inner("items"), f"{path}[]", singular(hint)))
        if kind == "string" and shape.values and shape.all("enum"):
            return self._enum(shape.values, path, hint)
        if kind == "string" and shape.first("contentEncoding") == "base64":
            return Scalar("bytes")
        default = Scalar("int32") if kind == "integer" and _fits_int32(shape) else _SCALARS[kind]
        return _FORMATS.get((kind, str(shape.first("format"))), default)

    def _untyped(self, path: str) -> Type:
        self.findings["untyped"].append(path)
        return ANY

    def _enum(self, values: Sequence[object], path: str, hint: str) -> Type:
        strings = list(dict.fromkeys(value for value in values if isinstance(value, str)))
        if symbols.can_be_enum(strings):
            return Enum(type_name(hint, self._used_names), tuple(strings))
        self.findings["odd symbols"].append(path)
        return _STRING

    def _choice(self, shape: Shape, path: str, hint: str) -> Type:
        """Type a `oneOf` or an `anyOf` that has no discriminator."""
        assert shape.choice
        nodes = shape.choice.get("oneOf") or shape.choice.get("anyOf") or []
        alone = [self._json_schema.shape(node) for node in nodes]
        typed = [branch for branch in alone if branch.types - {"null"}]
        is_wrapper = shape.key[0] == {id(shape.choice)} and not shape.properties
        if shape.properties and not any(branch.properties for branch in typed):
            return self._type(shape.narrowed([]), path, hint)  # The branches only constrain it.
        if len(typed) == 1:
            del self._types[shape.key]  # So that a record can hold itself through this choice.
            is_bare = is_wrapper and shape.choice.keys().isdisjoint({"type", "items", "format"})
            return self._type(typed[0] if is_bare else shape.narrowed(typed[0].parts), path, hint)
        branches = [shape.narrowed(branch.parts) for branch in typed]
        types = set().union(*(branch.types for branch in branches)) - {"null"}
        if types == {"string"} and all(branch.values for branch in branches):
            values = [value for branch in branches for value in branch.values or ()]
            return self._enum(values, path, hint)
        if types == {"integer", "number"}:
            return _SCALARS["number"]
        scalar = _SCALARS.get(types.pop()) if len(types) == 1 else None
        return scalar or self._untyped(path)

    def _object(self, shape: Shape, path: str, hint: str) -> Type:
        patterns = [node for nodes in shape.all("patternProperties") for node in nodes.values()]
        others = [node for node in shape.all("additionalProperties") if node is not False]
        is_closed = False in shape.all("additionalProperties") and not patterns
        has_typed_others = patterns or any(node not in (True, {}) for node in others)
        if is_closed or (shape.properties and not has_typed_others):
            ref = self._types[shape.key] = Ref(type_name(hint, self._used_names))
            self._records[ref.name] = tuple(self._fields(shape, shape.properties, path, set()))
            return ref
        if shape.properties or len(patterns) + bool(others) != 1:
            return Map(self._untyped(f"{path}{{}}"))
        values = self._json_schema.shape(*patterns, *others)
        return Map(self._type(values, f"{path}{{}}", singular(hint)))

    def _fields(
        self, shape: Shape, keys: Sequence[str], path: str, used_names: set[str]
    ) -> list[Field]:
        fields = []
        for number, key in enumerate(keys, 1):
            type_ = self._type(shape.member(key), child(path, key), key)
            is_optional = key not in shape.required
            omit_null = is_optional and not isinstance(type_, Optional)
            type_ = _optional(type_) if is_optional else type_
            fields.append(Field(identifier(key, used_names), key, type_, number, omit_null))
        return fields

    def _tagged_record(self, shape: Shape, tags: Discriminator, path: str, hint: str) -> Type:
        """Return a record of the keys that no branch declares, and of a case for each tag."""
        branches = {tag: shape.narrowed([node]) for tag, node in tags.branches.items()}
        if any(branch.choice and not branch.properties for branch in branches.values()):
            return self._untyped(path)
        ref = self._types[shape.key] = Ref(type_name(hint, self._used_names))
        common = [
            key
            for key in shape.properties
            if key != tags.key
            and all(branch.member(key).key == shape.member(key).key for branch in branches.values())
        ]
        used_names = {tags.key}
        fields = self._fields(shape, common, path, used_names)
        used_names |= set(common)
        records: dict[object, Ref] = {}
        for tag, branch in branches.items():
            if branch.key not in records:
                name = self._name(self._json_schema.shape(tags.branches[tag])) or tag
                record = records[branch.key] = Ref(type_name(name, self._used_names))
                keys = [key for key in branch.properties if key not in (tags.key, *common)]
                self._records[record.name] = tuple(self._fields(branch, keys, path, set()))
            name, type_ = identifier(tag, used_names), Optional(records[branch.key])
            fields.append(Case(name, name, type_, len(fields) + 1, True, oneof=tags.key, tag=tag))
        self._records[ref.name] = tuple(fields)
        return ref


def _optional(type_: Type) -> Type:
    return type_ if is_nullable(type_) else Optional(type_)


def _allows_null(shape: Shape) -> bool:
    if shape.is_nullable or not shape.choice or "null" not in shape.types:
        return "null" in shape.types
    return any(map(_allows_null, shape.branches()))


def _fits_int32(shape: Shape) -> bool:
    return shape.lower_bound.integer >= -(2**31) and -shape.negated_upper_bound.integer < 2**31
