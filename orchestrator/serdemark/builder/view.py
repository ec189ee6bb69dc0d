"""The resolved model of a schema that templates read. docs/workers.md lists its attributes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from serdemark.builder.naming import FOR_TYPES, NO_AFFIXES, Identifier, Scope, xml_name
from serdemark.data.schema import (
    IDENTIFIER,
    JS_OBJECT_MEMBERS,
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
    has_symbol,
)

_COMPOSITES = {"array": "ListOf", "map": "MapOf", "optional": "Maybe"}
_AVRO = {"bool": "boolean", "int32": "int", "float32": "float", "float64": "double"}
_AVRO |= dict.fromkeys(("uint32", "int64", "uint64"), "long")


@dataclass(frozen=True)
class SymbolView(Identifier):
    wire: str
    index: int


@dataclass(frozen=True)
class FieldView(Identifier):
    wire: str
    avro: str
    number: int
    omit_null: bool
    type: "TypeView"
    slot: int
    retired: list["TypeView"]
    oneof: Identifier | None = None

    @property
    def xml(self) -> str:
        return xml_name(self.wire)

    @property
    def avro_options(self) -> dict[str, Any]:
        """The `default` of its Avro field, if any. A union's default is of its first type."""
        defaults_to_null = self.omit_null and self.type.branches[:1] == [None]
        return {"default": None} if defaults_to_null else {}

    @property
    def has_symbol(self) -> bool:
        return has_symbol(self.wire)

    @property
    def inherited(self) -> bool:
        return self.wire in JS_OBJECT_MEMBERS


@dataclass(eq=False)
class TypeView:
    kind: str
    name: str
    upper: str = ""
    big: bool = False
    unit: str = ""
    proto_kind: str = ""
    inner: "TypeView | None" = None
    symbols: list[SymbolView] = field(default_factory=list)
    fields: list[FieldView] = field(default_factory=list)
    recursive: bool = False
    size: int | None = None
    is_union: bool = False
    is_null_last: bool = False
    logical: dict[str, Any] = field(default_factory=dict)

    @property
    def oneofs(self) -> list[tuple[Identifier, list[FieldView]]]:
        """Each oneof of a record, with its fields."""
        names = dict.fromkeys(field.oneof for field in self.fields if field.oneof)
        return [(name, [field for field in self.fields if field.oneof == name]) for name in names]

    @property
    def branches(self) -> "list[TypeView | None]":
        """The branches of the Avro union that this type is, if any. None represents null."""
        if self.is_union:
            return [member.type.inner for member in self.fields]
        if self.kind != "optional" or self.inner is None:
            return []
        if not self.inner.is_union:
            return [self.inner, None] if self.is_null_last else [None, self.inner]
        by_position = {member.number: member.type.inner for member in self.inner.fields}
        return [by_position.get(position) for position in range(1, len(by_position) + 2)]

    @property
    def avro_name(self) -> str:
        """Avro's name for a scalar or a named type."""
        is_named = self.kind in ("record", "enum") or self.size is not None
        return self.name if is_named else _AVRO.get(self.kind, self.kind)

    @property
    def collection(self) -> bool:
        return self.kind in ("array", "map")

    @property
    def boxes_inner(self) -> bool:
        """Whether formats without nested or optional collections wrap `inner` in a message."""
        if self.inner is None:
            return False
        return self.inner.collection or (self.collection and self.inner.kind == "optional")

    @property
    def box(self) -> str:
        return f"{self.name}Box"

    @property
    def leaf(self) -> "TypeView":
        return self if self.inner is None else self.inner.leaf

    def holds(self, traits: Iterable[str]) -> bool:
        """Whether a value can contain one of these kinds or traits, at any depth."""
        trait_set, seen, pending = set(traits), {self.leaf}, [self.leaf]
        while pending:
            view = pending.pop()
            unit = view.unit if view.kind == "timestamp" else ""
            flags = {"big" if view.big else "", "recursive" if view.recursive else ""}
            if trait_set & {view.kind, unit, *flags}:
                return True
            pending += {member.type.leaf for member in view.fields} - seen
            seen.update(pending)
        return False


class SchemaView:
    """A schema's distinct types, with names that avoid the reserved words.

    With a `root_name` it is for the user's own schema files, and no generated code. A name then
    changes only if it clashes with another.
    """

    def __init__(
        self, schema: Schema, reserved: Iterable[str], *, root_name: str | None = None
    ) -> None:
        self._reserved = list(reserved)
        self._keeps_names = keeps_names = root_name is not None
        self._type_names = Scope(self._reserved, "type", NO_AFFIXES if keeps_names else FOR_TYPES)
        self._views: dict[Type, TypeView] = {}
        for name in schema.records:
            self._views[Ref(name)] = self._named_view(
                "record", (name == schema.root and root_name) or name
            )
        for name, fields in schema.records.items():
            record = self._views[Ref(name)]
            record.recursive = name in schema.reachable_from(name)
            record.fields = self._fields(record, fields)
            record.is_union = any(isinstance(member, Branch) for member in fields)
        self.example: Any = None
        self.root = self._views[Ref(schema.root)]
        self.features = set(schema.features())
        self.types = list(self._views.values())
        self.records = [view for view in self.types if view.kind == "record"]
        self.enums = [view for view in self.types if view.kind == "enum"]
        self.fixed = [view for view in self.types if view.size is not None]
        self.unions = [view for view in self.records if view.is_union]
        self.composites = [view for view in self.types if view.inner is not None]
        self.boxes = list(dict.fromkeys(view.inner for view in self.types if view.boxes_inner))

    def avro(self) -> Any:
        """Return the schema as standard Avro, with the safe names."""
        defined: set[str] = set()

        def render(view: TypeView) -> Any:
            if view.branches:
                return [render(branch) if branch else "null" for branch in view.branches]
            if view.inner is not None:
                inner = render(view.inner)
                return {"type": view.kind, "items" if view.kind == "array" else "values": inner}
            if view.kind == "timestamp":
                unit = "millis" if view.unit == "ms" else "micros"
                return {"type": "long", "logicalType": f"timestamp-{unit}"}
            if view.logical and view.size is None:
                return {"type": view.avro_name, **view.logical}
            if view.avro_name != view.name or view.name in defined:
                return view.avro_name
            defined.add(view.name)
            if view.size is not None:
                return {"type": "fixed", "name": view.name, "size": view.size, **view.logical}
            head = {"type": view.kind, "name": view.name}
            if view.kind == "enum":
                return {**head, "symbols": [symbol.wire for symbol in view.symbols]}
            fields = [
                {"name": member.avro, "type": render(member.type), **member.avro_options}
                | (
                    {"default": None}
                    if self._keeps_names and member.type.branches[:1] == [None]
                    else {}
                )
                for member in view.fields
            ]
            return {**head, "fields": fields}

        return render(self.root)

    def _named_view(self, kind: str, text: str) -> TypeView:
        name = self._type_names.claim(text)
        is_kept = (
            self._keeps_names and kind in ("record", "enum") and name.pascal.lower() == text.lower()
        )
        return TypeView(kind, text if is_kept else name.pascal, name.upper)

    def _member_scope(self, owner: TypeView, suffix: str) -> Scope:
        if self._keeps_names:
            return Scope(self._reserved, suffix, NO_AFFIXES)
        return Scope([*self._reserved, owner.name], suffix)

    def _fields(self, record: TypeView, fields: tuple[Field, ...]) -> list[FieldView]:
        scope = self._member_scope(record, "field")
        names = [scope.claim(member.name) for member in fields]
        groups = (member.oneof for member in fields if isinstance(member, Alternative))
        oneofs = {group: scope.claim(group) for group in dict.fromkeys(groups)}
        wires = {member.wire for member in fields}
        views: list[FieldView] = []
        for member, name in zip(fields, names, strict=True):
            avro = member.wire
            if not IDENTIFIER.fullmatch(avro):
                avro = name.snake
                while avro in wires:
                    avro += "_"
            retired = [self._view(type_) for type_ in member.retired_before]
            views.append(
                FieldView(
                    name.words,
                    wire=member.wire,
                    avro=avro,
                    number=member.number,
                    omit_null=member.omit_null,
                    type=self._view(member.type),
                    slot=(views[-1].slot + 1 if views else 0) + len(retired),
                    retired=retired,
                    oneof=oneofs[member.oneof] if isinstance(member, Alternative) else None,
                )
            )
        return views

    def _view(self, type_: Type) -> TypeView:
        if type_ in self._views:
            return self._views[type_]
        match type_:
            case Scalar(kind="date"):
                view = TypeView("int32", "Date", logical={"logicalType": "date"})
            case Decimal(precision, scale, fixed):
                view = self._view(fixed) if fixed else TypeView("bytes", "Decimal")
                view.logical = {"logicalType": "decimal", "precision": precision, "scale": scale}
            case DateAsDays():
                view = self._named_view("int32", "DateAsDays")
                view.proto_kind, view.logical = type_.proto_kind, {"logicalType": "date"}
            case DecimalAsText(precision=precision, scale=scale):
                view = self._named_view("string", "DecimalAsText")
                view.logical = {"logicalType": "decimal", "precision": precision, "scale": scale}
            case Scalar(kind, big, unit, proto_kind):
                traits = [
                    "big" if big and kind == "int64" else "",
                    "" if proto_kind == "varint" else proto_kind,
                    kind,
                    "json" if kind == "any" else "",
                    "micros" if unit == "us" else "",
                ]
                name = "".join(trait.capitalize() for trait in traits)
                view = TypeView(kind, name, big=big, unit=unit, proto_kind=proto_kind)
            case Fixed(name, size):
                view = self._named_view("bytes", name)
                view.size = size
            case Enum(name, symbols):
                view = self._named_view("enum", name)
                scope = self._member_scope(view, "value")
                view.symbols = [
                    SymbolView(scope.claim(symbol).words, symbol, index)
                    for index, symbol in enumerate(symbols)
                ]
            case Array(inner) | Map(inner) | Optional(inner):
                inner_view = self._view(inner)
                view = self._named_view(type_.kind, _COMPOSITES[type_.kind] + inner_view.name)
                view.inner, view.is_null_last = inner_view, isinstance(type_, NullLast)
        self._views[type_] = view
        return view
