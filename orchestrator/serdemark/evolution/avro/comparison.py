"""Compare what an Avro writer wrote with what a reader of another schema has."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

from serdemark.data.values import EPOCH, child
from serdemark.evolution.avro.generator import TICKS_PER_MILLISECOND
from serdemark.evolution.avro.schemas import Node, branch_name, branches, resolution, source_field
from serdemark.evolution.verdicts import Finding, format_value, misread


@dataclass(frozen=True)
class Comparison:
    """Compares values of underlying types.

    For a library it also checks defaults and logical types, which the rules decide for the
    reference.
    """

    is_library: bool

    def compare(
        self, writer: Node, sent: Any, reader: Node, read: Any, path: str = ""
    ) -> Iterator[Finding]:
        if writer["type"] == "union":
            name, sent = sent
            writer = next(branch for branch in writer["branches"] if branch_name(branch) == name)
        # A lenient library may accept a branch that the specification does not.
        match = resolution(writer, reader)
        candidates = [match] if match else branches(reader)
        attempts = [
            list(self._compare_branch(writer, sent, branch, read, path)) for branch in candidates
        ]
        yield from min(attempts, key=len, default=[])

    def _compare_branch(
        self, writer: Node, sent: Any, reader: Node, read: Any, path: str
    ) -> Iterator[Finding]:
        match writer["type"], reader["type"], read:
            case "record", "record", dict():
                yield from self._compare_record(writer, sent, reader, read, path)
            case "array", "array", list() if len(sent) == len(read):
                for sent_item, read_item in zip(sent, read, strict=True):
                    yield from self.compare(
                        writer["items"], sent_item, reader["items"], read_item, f"{path}[]"
                    )
            case "map", "map", dict() if sent.keys() == read.keys():
                for key in sent:
                    yield from self.compare(
                        writer["values"], sent[key], reader["values"], read[key], f"{path}{{}}"
                    )
            case "enum", "enum", str() if sent not in reader["symbols"] and read == reader.get(
                "default"
            ):
                pass
            case _:
                yield from self._compare_scalar(writer, sent, reader, _narrowed(reader, read), path)

    def _compare_record(
        self, writer: Node, sent: Any, reader: Node, read: Any, path: str
    ) -> Iterator[Finding]:
        for field in reader["fields"]:
            source, type_ = source_field(writer, field), field["type"]
            field_path = child(path, (source or field)["name"])
            if field["name"] not in read:
                yield Finding(
                    "silently wrong", field_path, "It is read as a record of another type."
                )
            elif source:
                yield from self.compare(
                    source["type"], sent[source["name"]], type_, read[field["name"]], field_path
                )
            elif self.is_library and "default" not in field:
                value = format_value(read[field["name"]])
                detail = f"The writer lacks it and it has no default, but it is read as {value}."
                yield Finding("silently wrong", field_path, detail)
            elif self.is_library:
                default = _default_value(type_, field["default"])
                for finding in self.compare(type_, default, type_, read[field["name"]], field_path):
                    yield finding._replace(detail=f"Its default is not applied: {finding.detail}")

    def _compare_scalar(
        self, writer: Node, sent: Any, reader: Node, read: Any, path: str
    ) -> Iterator[Finding]:
        cause = ""
        if self.is_library and "logicalType" in writer and "logicalType" in reader:
            sent, read = _logical_value(writer, sent), _logical_value(reader, read)
        elif writer["type"] in ("int", "long") and reader["type"] in ("float", "double"):
            cause = f", since a {reader['type']} has fewer significant digits"
        encoded = [value.encode() if isinstance(value, str) else value for value in (sent, read)]
        if encoded[0] != encoded[1] or isinstance(sent, bool) != isinstance(read, bool):
            yield misread(path, format_value(sent), format_value(read), cause)


def _narrowed(node: Node, value: Any) -> Any:
    """Round a number to a floating-point type, since Python's reader leaves an integer exact."""
    if node["type"] not in ("float", "double") or type(value) not in (int, float):
        return value
    return (
        struct.unpack("f", struct.pack("f", value))[0] if node["type"] == "float" else float(value)
    )


def _logical_value(node: Node, value: Any) -> Any:
    """Return the decimal, the instant or the time of day that an underlying value stands for."""
    kind, _, unit = str(node["logicalType"]).removeprefix("local-").partition("-")
    with suppress(OverflowError):
        match kind, value:
            case "decimal", bytes():
                return Decimal(f"{int.from_bytes(value, signed=True)}e-{node.get('scale', 0)}")
            case "date", int():
                return EPOCH + timedelta(days=value)
            case "time" | "timestamp", int() if unit in TICKS_PER_MILLISECOND:
                time = timedelta(microseconds=1_000 * value // TICKS_PER_MILLISECOND[unit])
                return EPOCH + time if kind == "timestamp" else time
    return f"{value} as {node['logicalType']}" if isinstance(value, int) else value


def _default_value(node: Node, default: Any) -> Any:
    """Convert a field's default from JSON to the form of a generated value."""
    match node["type"], default:
        case "union", _:
            branch = next(
                (branch for branch in node["branches"] if _accepts(branch, default)),
                node["branches"][0],
            )
            return branch_name(branch), _default_value(branch, default)
        case "record", dict():
            return {
                field["name"]: _default_value(
                    field["type"], default.get(field["name"], field.get("default"))
                )
                for field in node["fields"]
            }
        case "array", list():
            return [_default_value(node["items"], item) for item in default]
        case "map", dict():
            return {key: _default_value(node["values"], item) for key, item in default.items()}
        case "bytes" | "fixed", str():
            return default.encode("latin-1", errors="replace")
    return _narrowed(node, default)


def _accepts(node: Node, default: Any) -> bool:
    """Return whether a default's JSON type suits a union's branch."""
    types_by_json_type = {
        type(None): ("null",),
        bool: ("boolean",),
        int: ("int", "long", "float", "double"),
        float: ("float", "double"),
        str: ("string", "bytes", "fixed", "enum"),
        list: ("array",),
        dict: ("record", "map"),
    }
    return any(
        isinstance(default, json_type) and node["type"] in types
        for json_type, types in types_by_json_type.items()
    )
