"""Generate values for a schema that has none, such that any confusion of fields is visible."""

from collections.abc import Mapping
from itertools import count

from serdemark.data.schema import (
    NULL,
    Alternative,
    Array,
    Decimal,
    Enum,
    Field,
    Fixed,
    Map,
    Optional,
    Ref,
    Schema,
    Type,
    Union,
    leaves,
)
from serdemark.data.values import UnionValue, Value
from serdemark.errors import UserError

EnumNumbers = Mapping[tuple[str, str], Mapping[int, str]]
"""The symbols of each integer field that is a Protobuf enum, by its record and its key."""

_MAX_VALUES = 256
_MAX_DEPTH = 100


def examples(schema: Schema, enums: EnumNumbers) -> tuple[Value, ...]:
    """Return values that together set every field, symbol and branch, and one minimal value."""
    types = [field.type for _, field in schema.fields()]
    leaf_types = (leaf for type_ in types for leaf in leaves(type_))
    choices = [len(leaf.symbols) for leaf in leaf_types if isinstance(leaf, Enum)]
    choices += [sum(1 for _ in leaves(type_)) + 1 for type_ in types]
    for fields in schema.records.values():
        choices.append(sum(isinstance(field, Alternative) for field in fields))
    variants = range(min(_MAX_VALUES, max([*choices, *map(len, enums.values()), 1])))
    root = Ref(schema.root)
    full = (_Generator(schema, enums, variant).value(root, ()) for variant in variants)
    return (*full, _Generator(schema, enums, 0, is_sparse=True).value(root, ()))


class _Generator:
    """Generates one value. `variant` selects among enum symbols and union branches."""

    def __init__(
        self, schema: Schema, enums: EnumNumbers, variant: int, *, is_sparse: bool = False
    ) -> None:
        self._schema, self._enums = schema, enums
        self._variant, self._is_sparse = variant, is_sparse
        self._numbers = count(1)

    def value(self, type_: Type, parents: tuple[str, ...], symbols: tuple[int, ...] = ()) -> Value:
        match type_:
            case Optional() | Array() | Map() if self._is_sparse or _is_recursive(type_, parents):
                return {"array": [], "map": {}}.get(type_.kind)
            case Optional(inner):
                return self.value(inner, parents, symbols)
            case Array(inner):
                return [self.value(inner, parents, symbols)]
            case Map(inner):
                return {"1": self.value(inner, parents, symbols)}
            case Union(branches):
                finite = [branch for branch in branches if not _is_recursive(branch, parents)]
                branch = finite[self._variant % len(finite)] if finite else branches[0]
                index = branches.index(branch)
                return None if branch == NULL else UnionValue(index, self.value(branch, parents))
            case Ref(name) if len(parents) > _MAX_DEPTH:
                raise UserError(f"{name} must hold itself, so it has no value. Make that optional.")
            case Ref(name):
                fields = self._schema.records[name]
                return {field.wire: self._member(name, field, (*parents, name)) for field in fields}
            case Enum():
                return type_.symbols[self._variant % len(type_.symbols)]
        return symbols[self._variant % len(symbols)] if symbols else self._scalar(type_)

    def _member(self, record: str, field: Field, parents: tuple[str, ...]) -> Value:
        if isinstance(field, Alternative):
            fields = self._schema.records[record]
            group = [member for member in fields if getattr(member, "oneof", None) == field.oneof]
            if group[self._variant % len(group)] != field:
                return None
        return self.value(field.type, parents, tuple(self._enums.get((record, field.wire), ())))

    def _scalar(self, type_: Type) -> Value:
        """Return a distinct scalar. A number is too wide for the next narrower type."""
        number = next(self._numbers)
        if isinstance(type_, Fixed):
            return bytes([number % 255 + 1]) * type_.size
        if isinstance(type_, Decimal):
            return number % 9 + 1
        by_kind: dict[str, Value] = {
            "bool": True,
            "int32": -100_000 - number,
            "uint32": 3_000_000_000 + number,
            "int64": -5_000_000_000 - number,
            "uint64": 5_000_000_000 + number,
            "float32": number + 0.5,
            "float64": number + 0.1,
            "bytes": f"bytes {number}".encode(),
            "timestamp": 1_700_000_000_001 + 1_000 * number,
            "date": 19_000 + number,
            "hex": f"{number:08x}",
            "null": None,
        }
        return by_kind.get(type_.kind, f"text {number}")


def _is_recursive(type_: Type, parents: tuple[str, ...]) -> bool:
    return any(isinstance(leaf, Ref) and leaf.name in parents for leaf in leaves(type_))
