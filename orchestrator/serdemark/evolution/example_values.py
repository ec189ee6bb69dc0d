"""Make up values for a schema that comes with none, such that any mix-up of fields shows."""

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
_DEEPEST = 100


def examples(schema: Schema, enums: EnumNumbers) -> tuple[Value, ...]:
    """Every field, symbol and branch has a value in some; in the last, all that may be is empty."""
    types = [field.type for fields in schema.records.values() for field in fields]
    choices = [
        len(own.symbols) for type_ in types for own in leaves(type_) if isinstance(own, Enum)
    ]
    choices += [sum(1 for _ in leaves(type_)) + 1 for type_ in types]
    choices += [sum(isinstance(f, Alternative) for f in own) for own in schema.records.values()]
    turns = range(min(_MAX_VALUES, max([*choices, *map(len, enums.values()), 1])))
    root = Ref(schema.root)
    full = (_Maker(schema, enums, turn).value(root, ()) for turn in turns)
    return (*full, _Maker(schema, enums, 0, is_sparse=True).value(root, ()))


class _Maker:
    """`above` names the records on the way to a value. `turn` picks among symbols and branches."""

    def __init__(
        self, schema: Schema, enums: EnumNumbers, turn: int, *, is_sparse: bool = False
    ) -> None:
        self._schema, self._enums, self._turn, self._is_sparse = schema, enums, turn, is_sparse
        self._numbers = count(1)

    def value(self, type_: Type, above: tuple[str, ...], symbols: tuple[int, ...] = ()) -> Value:
        match type_:
            case Optional() | Array() | Map() if self._is_sparse or _recurs(type_, above):
                return {"array": [], "map": {}}.get(type_.kind)
            case Optional(inner):
                return self.value(inner, above, symbols)
            case Array(inner):
                return [self.value(inner, above, symbols)]
            case Map(inner):
                return {"1": self.value(inner, above, symbols)}
            case Union(branches):
                able = [at for at, own in enumerate(branches) if not _recurs(own, above)] or [0]
                at = able[self._turn % len(able)]
                return (
                    None
                    if branches[at] == NULL
                    else UnionValue(at, self.value(branches[at], above))
                )
            case Ref(name) if len(above) > _DEEPEST:
                raise UserError(f"{name} must hold itself, so it has no value. Make that optional.")
            case Ref(name):
                fields = self._schema.records[name]
                return {field.wire: self._member(name, field, (*above, name)) for field in fields}
            case Enum():
                return type_.symbols[self._turn % len(type_.symbols)]
        return symbols[self._turn % len(symbols)] if symbols else self._scalar(type_)

    def _member(self, record: str, field: Field, above: tuple[str, ...]) -> Value:
        if isinstance(field, Alternative):
            fields = (own for own in self._schema.records[record] if isinstance(own, Alternative))
            group = [own for own in fields if own.oneof == field.oneof]
            if group[self._turn % len(group)] != field:
                return None
        return self.value(field.type, above, tuple(self._enums.get((record, field.wire), ())))

    def _scalar(self, type_: Type) -> Value:
        """A number is too wide for the next narrower type."""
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


def _recurs(type_: Type, above: tuple[str, ...]) -> bool:
    return any(isinstance(leaf, Ref) and leaf.name in above for leaf in leaves(type_))
