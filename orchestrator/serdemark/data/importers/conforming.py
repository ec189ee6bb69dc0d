"""Respell a user's values the way a dataset's `values.jsonl` has them."""

import base64
import json
from dataclasses import dataclass, field
from typing import Any

from serdemark.data.avsc import Defaults
from serdemark.data.importers import times
from serdemark.data.schema import Array, Enum, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.data.values import EPOCH, TICK
from serdemark.spec import DateOrder

_BRANCHES = {"boolean", "int", "long", "float", "double", "string", "bytes", "array", "map"}


@dataclass(frozen=True)
class Conformer:
    """It leaves alone what does not fit, for the dataset's own check to name.

    With a schema that `is_given` by the user, a union may be in Avro's JSON form, and
    `defaults` stand in for absent fields. Otherwise a string may be any JSON, kept as text.
    """

    schema: Schema
    is_given: bool
    date_order: DateOrder | None = None
    defaults: Defaults = field(default_factory=dict)

    def root(self, node: Any) -> Any:
        return self._value(Ref(self.schema.root), node)

    def _value(self, type_: Type, node: Any) -> Any:
        if node is None:
            return None
        match type_, node:
            case Scalar() as scalar, _:
                return self._scalar(scalar, node)
            case Optional(inner), _:
                return self._value(inner, self._branch(inner, node))
            case Array(inner), list():
                return [self._value(inner, item) for item in node]
            case Map(inner), dict():
                return {key: self._value(inner, item) for key, item in node.items()}
            case Ref(name), dict():
                known = {}
                for member in self.schema.records[name]:
                    item = node.get(member.wire, self.defaults.get((name, member.name)))
                    if item is not None:
                        known[member.wire] = self._value(member.type, item)
                return node | known
        return node

    def _branch(self, inner: Type, node: Any) -> Any:
        """Unwrap `{"string": "a"}`, unless that could be the value itself."""
        if not (self.is_given and isinstance(node, dict) and len(node) == 1):
            return node
        [(key, item)] = node.items()
        match inner:
            case Ref(name):
                is_field = any(member.wire == key for member in self.schema.records[name])
                is_branch = key.rpartition(".")[2] == name and not is_field
            case Enum(name):
                is_branch = key.rpartition(".")[2] == name
            case Map():
                is_branch = key == "map" and isinstance(item, dict)
            case _:
                is_branch = key in _BRANCHES
        return item if is_branch else node

    def _scalar(self, type_: Scalar, node: Any) -> Any:
        match type_.kind, node:
            case "timestamp", str() if time := times.read(node, self.date_order):
                return time.instant.isoformat()
            case "timestamp", int() if not isinstance(node, bool):
                try:
                    return (EPOCH + node * TICK[type_.unit]).isoformat()
                except OverflowError:
                    return node
            case "bytes", bytes():
                return base64.b64encode(node).decode()
            case "string", _ if not self.is_given and not isinstance(node, str):
                return json.dumps(node, ensure_ascii=False, separators=(",", ":"))
        return node
