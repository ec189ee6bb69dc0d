"""Respell a user's values the way a dataset's `values.jsonl` has them."""

import base64
import json
from dataclasses import dataclass, replace
from typing import Any

from serdemark.data import times
from serdemark.data.avsc import Parsed, branch_name
from serdemark.data.json_mapping import to_json
from serdemark.data.schema import (
    NULL,
    Array,
    Decimal,
    Fixed,
    Map,
    Optional,
    Ref,
    Scalar,
    Schema,
    Type,
    Union,
)
from serdemark.data.values import EPOCH, TICK, LongNumber, fits
from serdemark.spec import DateOrder


def numbered_branch(index: int) -> str:
    """Return a key that names a union's branch by its place, as no name in a schema can."""
    return f"branch {index}"


@dataclass(frozen=True)
class Conformer:
    """It leaves alone what does not fit, for the dataset's own check to name.

    With an Avro schema that is `given` by the user, a union may be in Avro's JSON form, and
    defaults stand in for absent fields. Otherwise a string may be any JSON, kept as text.
    """

    schema: Schema
    given: Parsed | None = None
    date_order: DateOrder | None = None
    is_in_default: bool = False

    def root(self, node: Any) -> Any:
        return self._value(Ref(self.schema.root), node)

    def _value(self, type_: Type, node: Any) -> Any:
        match type_, node:
            case _, None:
                return None
            case Scalar() | Fixed() | Decimal(), _:
                return self._leaf(type_, node)
            case Optional(inner), _:
                is_wrapped = (
                    isinstance(node, dict) and len(node) == 1 and self._is_wrapped(inner, node)
                )
                return self._value(inner, next(iter(node.values())) if is_wrapped else node)
            case Union(branches), _:
                return self._chosen(branches, node)
            case Array(inner), list():
                return [self._value(inner, item) for item in node]
            case Map(inner), dict():
                return {key: self._value(inner, item) for key, item in node.items()}
            case Ref(name), dict():
                return self._record(name, node)
        return node

    def _record(self, name: str, node: dict[str, Any]) -> dict[str, Any]:
        defaults, conformed = self.given.defaults if self.given else {}, dict(node)
        for member in self.schema.records[name]:
            if member.wire in node:
                conformed[member.wire] = self._value(member.type, node[member.wire])
            elif (default := defaults.get((name, member.name))) is not None:
                in_default = replace(self, is_in_default=True)
                conformed[member.wire] = in_default._value(member.type, default)
        return conformed

    def _chosen(self, branches: tuple[Type, ...], node: Any) -> Any:
        """Take the branch that a value names, or else the first that it fits."""
        readings = [(branch, node) for branch in branches]
        if isinstance(node, dict) and len(node) == 1:
            [(key, item)] = node.items()
            readings[:0] = [
                (branch, item)
                for index, branch in enumerate(branches)
                if key == numbered_branch(index) or self._is_wrapped(branch, node)
            ]
        for branch, reading in readings:
            conformed = self._value(branch, reading)
            if fits(self.schema, _widest(branch), conformed) or reading is not node:
                return None if branch == NULL else {branch_name(branch): conformed}
        return node

    def _is_wrapped(self, branch: Type, node: dict[str, Any]) -> bool:
        """Tell whether an object of one key is like `{"string": "a"}`, and not the value itself."""
        [(key, item)] = node.items()
        if self.given is None:
            return False
        if isinstance(branch, Ref) and any(f.wire == key for f in self.schema.records[branch.name]):
            return False
        if isinstance(branch, Map) and not isinstance(item, dict):
            return False
        return self.given.names.get(key, key.rpartition(".")[2]) == branch_name(branch)

    def _leaf(self, type_: Scalar | Fixed | Decimal, node: Any) -> Any:
        if self.is_in_default and type_.kind in ("bytes", "fixed", "decimal"):
            # Avro spells each byte of a default as the character of that number.
            is_spelled = isinstance(node, str) and max(node, default="") <= "\xff"
            node = node.encode("latin-1") if is_spelled else node
        match type_, node:
            case Scalar(kind="timestamp"), str() if time := times.read(node, self.date_order):
                return time.instant.isoformat()
            case Scalar(kind="timestamp", unit=unit), int() if not isinstance(node, bool):
                try:
                    return (EPOCH + node * TICK[unit]).isoformat()
                except OverflowError:
                    return node
            case Decimal(), bytes():
                return to_json(self.schema, type_, int.from_bytes(node, signed=True))
            case Decimal(), LongNumber(text=text):
                return text
            case Scalar(kind="hex"), bytes():
                return node.hex()
            case _, bytes():
                return base64.b64encode(node).decode()
            case Scalar(kind="string"), LongNumber(text=text) if not self.given:
                return text
            case Scalar(kind="string"), _ if not self.given and not isinstance(node, str):
                return json.dumps(node, ensure_ascii=False, separators=(",", ":"))
        return node


def _widest(branch: Type) -> Type:
    """A long is only later marked as one that passes 2^53."""
    return replace(branch, big=True) if branch == Scalar("int64") else branch
