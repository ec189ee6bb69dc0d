"""Convert a user's values to the JSON form of a dataset's `values.jsonl`."""

import base64
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from serdemark.data import times
from serdemark.data.avsc import Parsed, branch_name
from serdemark.data.importers.documents import Document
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
from serdemark.data.values import EPOCH, TICK, HighPrecisionFloat, conforms
from serdemark.spec import DateOrder


def numbered_branch(index: int) -> str:
    """Return a key that identifies a union branch by index and cannot clash with a name."""
    return f"branch {index}"


@dataclass(frozen=True)
class Normalizer:
    """Normalizes values for a schema, leaving invalid ones for `from_json` to report.

    With a `user_schema`, a union may be in Avro's JSON encoding, and absent fields get their
    defaults. Without one, a string field accepts any JSON value and keeps it as text.
    `is_avro_json` reads bytes in Avro's JSON encoding, which defaults always use. `byte_strings`
    collects the kind and the text of each string that could be in that encoding.
    """

    schema: Schema
    user_schema: Parsed | None = None
    date_order: DateOrder | None = None
    is_avro_json: bool = False
    byte_strings: list[tuple[str, str]] | None = None

    def normalize(self, node: Any, wrapper: str | None) -> Any:
        return self._value(Ref(self.schema.root), {wrapper: node} if wrapper else node)

    def normalize_all(self, documents: Iterable[Document], wrapper: str | None) -> list[Document]:
        return [document.map(self.normalize, wrapper) for document in documents]

    def _value(self, type_: Type, node: Any) -> Any:
        match type_, node:
            case _, None:
                return None
            case Scalar() | Fixed() | Decimal(), _:
                return self._leaf(type_, node)
            case Optional(inner), _:
                has_one_key = isinstance(node, dict) and len(node) == 1
                is_wrapped = has_one_key and self._is_wrapped(inner, node)
                return self._value(inner, next(iter(node.values())) if is_wrapped else node)
            case Union(branches), _:
                return self._union(branches, node)
            case Array(inner), list():
                return [self._value(inner, item) for item in node]
            case Map(inner), dict():
                return {key: self._value(inner, item) for key, item in node.items()}
            case Ref(name), dict():
                return self._record(name, node)
        return node

    def _record(self, name: str, node: dict[str, Any]) -> dict[str, Any]:
        defaults, normalized = self.user_schema.defaults if self.user_schema else {}, dict(node)
        for member in self.schema.records[name]:
            if member.wire in node:
                normalized[member.wire] = self._value(member.type, node[member.wire])
            elif (default := defaults.get((name, member.name))) is not None:
                in_default = replace(self, is_avro_json=True)
                normalized[member.wire] = in_default._value(member.type, default)
        return normalized

    def _union(self, branches: tuple[Type, ...], node: Any) -> Any:
        """Use the branch that the value names, or else the first that it conforms to."""
        candidates = [(branch, node) for branch in branches]
        if isinstance(node, dict) and len(node) == 1:
            [(key, item)] = node.items()
            candidates[:0] = [
                (branch, item)
                for index, branch in enumerate(branches)
                if key == numbered_branch(index) or self._is_wrapped(branch, node)
            ]
        for branch, candidate in candidates:
            normalized = self._value(branch, candidate)
            if conforms(self.schema, _widest(branch), normalized) or candidate is not node:
                return None if branch == NULL else {branch_name(branch): normalized}
        return node

    def _is_wrapped(self, branch: Type, node: dict[str, Any]) -> bool:
        """Whether a one-key object is a union wrapper such as `{"string": "a"}`."""
        [(key, item)] = node.items()
        if self.user_schema is None:
            return False
        fields = self.schema.records[branch.name] if isinstance(branch, Ref) else ()
        if any(field.wire == key for field in fields):
            return False
        if isinstance(branch, Map) and not isinstance(item, dict):
            return False
        return self.user_schema.names.get(key, key.rpartition(".")[2]) == branch_name(branch)

    def _leaf(self, type_: Scalar | Fixed | Decimal, node: Any) -> Any:
        if type_.kind in ("bytes", "fixed", "decimal") and isinstance(node, str):
            if self.is_avro_json:  # Each byte is the character with that code point.
                node = node.encode("latin-1") if max(node, default="") <= "\xff" else node
            elif self.byte_strings is not None:
                self.byte_strings.append((type_.kind, node))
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
            case Decimal(), HighPrecisionFloat(text=text):
                return text
            case Scalar(kind="hex"), bytes():
                return node.hex()
            case _, bytes():
                return base64.b64encode(node).decode()
            case Scalar(kind="string"), HighPrecisionFloat(text=text) if not self.user_schema:
                return text
            case Scalar(kind="string"), _ if not self.user_schema and not isinstance(node, str):
                return json.dumps(node, ensure_ascii=False, separators=(",", ":"))
        return node


def _widest(branch: Type) -> Type:
    """Let a long exceed 2^53, since `widen` marks it as `big` only later."""
    return replace(branch, big=True) if branch == Scalar("int64") else branch
