"""Take the schema from a `.proto` file, and read values in Protobuf's JSON form."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from google.protobuf.descriptor import FieldDescriptor as Proto

from serdemark.data.avsc import identifier
from serdemark.data.importers.documents import Document
from serdemark.data.schema import Array, Enum, Field, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.errors import UserError, require_utf8, unknown

_SCALARS = {
    Proto.TYPE_BOOL: Scalar("bool"),
    Proto.TYPE_FLOAT: Scalar("float32"),
    Proto.TYPE_DOUBLE: Scalar("float64"),
    Proto.TYPE_STRING: Scalar("string"),
    Proto.TYPE_BYTES: Scalar("bytes"),
    Proto.TYPE_INT32: Scalar("int32"),
    Proto.TYPE_SINT32: Scalar("int32", proto_kind="zigzag"),
    Proto.TYPE_SFIXED32: Scalar("int32", proto_kind="fixed"),
    Proto.TYPE_UINT32: Scalar("uint32"),
    Proto.TYPE_FIXED32: Scalar("uint32", proto_kind="fixed"),
    Proto.TYPE_INT64: Scalar("int64"),
    Proto.TYPE_SINT64: Scalar("int64", proto_kind="zigzag"),
    Proto.TYPE_SFIXED64: Scalar("int64", proto_kind="fixed"),
    Proto.TYPE_UINT64: Scalar("uint64", big=True),
    Proto.TYPE_FIXED64: Scalar("uint64", big=True, proto_kind="fixed"),
}
_TIMESTAMP = "google.protobuf.Timestamp"
_UNTYPED = {f"google.protobuf.{name}" for name in ("Any", "Struct", "Value", "ListValue")}


def compile_root(path: Path, root: str | None) -> Any:
    """Return the descriptor of the named message, or of the only one that no other holds."""
    require_utf8(path.resolve())
    with tempfile.TemporaryDirectory() as folder:
        output, source = Path(folder, "descriptors"), path.resolve()
        # An import is relative to the top of a project, which may be any folder above the file.
        tops = [f"--proto_path={top}" for top in source.parents[:-1] or source.parents]
        arguments = [*tops, "--include_imports", f"--descriptor_set_out={output}", str(source)]
        done = subprocess.run(
            [sys.executable, "-m", "grpc_tools.protoc", *arguments],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode:
            raise UserError(f"{done.stderr.strip().splitlines()[0]} Mend the schema there.")
        compiled = descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes()).file
    pool = descriptor_pool.DescriptorPool()
    for file in compiled:
        pool.Add(file)
    messages = pool.FindFileByName(compiled[-1].name).message_types_by_name
    if root is not None:
        if root.rpartition(".")[2] not in messages:
            raise unknown("message", root, messages)
        return messages[root.rpartition(".")[2]]
    held = {inner for own in messages.values() for inner in _held(own) if inner is not own}
    outermost = [message for message in messages.values() if message not in held]
    if len(outermost) != 1:
        raise UserError(f"say which message the values are with --root: {', '.join(messages)}.")
    return outermost[0]


def _held(message: Any) -> Iterator[Any]:
    yield from (field.message_type for field in message.fields if field.message_type)
    for nested in message.nested_types:
        yield from _held(nested)


def read(root: Any, documents: Sequence[Document]) -> tuple[Schema, list[Document]]:
    """Return the schema, with each field named as the values name it, and the values."""
    translator = _Translator({key for document in documents for key in _keys(document.value)})
    schema = Schema(translator.record(root).name, translator.records)
    make = message_factory.GetMessageClass(root)
    converted = []
    for document in documents:
        try:
            message = json_format.Parse(json.dumps(document.value), make())
        except json_format.ParseError as error:
            cause = " ".join(str(error).split())[:300].rstrip(".")
            raise UserError(f"{document.where}: {cause}. Mend the value or the schema.") from error
        converted.append(document._replace(value=translator.value(message)))
    return schema, converted


def _keys(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        yield from node
    if isinstance(node, dict | list):
        for item in node.values() if isinstance(node, dict) else node:
            yield from _keys(item)


def _is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


class _Translator:
    def __init__(self, keys: set[str]) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self._keys = keys
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()

    def record(self, message: Any) -> Ref:
        if message.full_name in _UNTYPED or not message.fields:
            raise UserError(
                f"{message.full_name} has no fixed fields, so it has no typed model. Replace it "
                "in the schema, or leave out --schema."
            )
        is_new = message.full_name not in self._names
        name = self._name(message)
        if is_new:
            self.records[name] = tuple(map(self._field, message.fields))
        return Ref(name)

    def value(self, message: Any) -> Any:
        if message.DESCRIPTOR.full_name == _TIMESTAMP:
            return message.ToJsonString()
        fields = message.DESCRIPTOR.fields
        return {self._wire(field): self._field_value(message, field) for field in fields}

    def _name(self, named: Any) -> str:
        if named.full_name not in self._names:
            self._names[named.full_name] = identifier(named.name, self._taken)
        return self._names[named.full_name]

    def _wire(self, field: Any) -> str:
        return str(field.json_name if field.json_name in self._keys else field.name)

    def _field(self, field: Any) -> Field:
        type_: Type
        if _is_map(field):
            type_ = Map(self._single(field.message_type.fields_by_name["value"]))
        elif field.is_repeated:
            type_ = Array(self._single(field))
        else:
            type_ = Optional(self._single(field)) if field.has_presence else self._single(field)
        return Field(
            field.name, self._wire(field), type_, field.number, isinstance(type_, Optional)
        )

    def _single(self, field: Any) -> Type:
        if field.enum_type:
            symbols = tuple(symbol.name for symbol in field.enum_type.values)
            return Enum(self._name(field.enum_type), symbols)
        if field.message_type is None:
            return _SCALARS[field.type]
        is_time = field.message_type.full_name == _TIMESTAMP
        return Scalar("timestamp") if is_time else self.record(field.message_type)

    def _field_value(self, message: Any, field: Any) -> Any:
        held = getattr(message, field.name)
        if _is_map(field):
            inner = field.message_type.fields_by_name["value"]
            return {str(key): self._single_value(inner, held[key]) for key in sorted(held)}
        if field.is_repeated:
            return [self._single_value(field, item) for item in held]
        is_unset = field.has_presence and not message.HasField(field.name)
        return None if is_unset else self._single_value(field, held)

    def _single_value(self, field: Any, held: Any) -> Any:
        if field.enum_type:
            symbol = field.enum_type.values_by_number.get(held)
            return symbol.name if symbol else held
        return self.value(held) if field.message_type else held
