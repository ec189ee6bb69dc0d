"""Split a binary file into Protobuf messages, by whichever framing it has."""

import io
import re
import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from google.protobuf import empty_pb2, message_factory, proto
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from serdemark.data.importers import files
from serdemark.data.importers.documents import Document, too_deep_error
from serdemark.data.importers.limits import MAX_DEPTH
from serdemark.errors import UserError

_GRPC_HEADER = struct.Struct(">BI")
_CONFLUENT_HEADER = re.compile(rb"\0\0.{3}(?P<indexes>\0|\x02.|\x04.{2}|\x06.{3})", re.DOTALL)
"""A zero, the schema's id, and the message type's indexes in its file, as zigzag varints."""
_MIN_TAG = 8
_FRAMING_REMEDY = "Save each as a file, or put each after its length as a varint."


class FrameReader:
    """Reads messages of the type that `root` describes."""

    def __init__(self, root: Any) -> None:
        self._root = root
        self._message_class = message_factory.GetMessageClass(root)

    def read(self, data: bytes, notes: list[str], *, is_in_folder: bool) -> Iterator[Document]:
        if frames := _grpc_frames(data):
            notes.append("It is read as binary messages in gRPC frames.")
            yield from self._parse_all(frames)
        elif header := _CONFLUENT_HEADER.match(data):
            notes.append("It is read as binary messages, each after Confluent's header.")
            self._check_type(header["indexes"])
            yield self._parse(data[header.end() :], "", header[0])
        elif data.startswith(bytes(3)):
            raise UserError("it starts with a gRPC frame, but ends within one. Copy it again.")
        elif not is_in_folder and (messages := self._parse_delimited(data)):
            notes.append("It is read as binary messages, each after its length as a varint.")
            yield from messages
        else:
            notes += [] if is_in_folder else ["It is read as one binary message."]
            yield self._parse(data, "")

    def _check_type(self, indexes: bytes) -> None:
        named, candidates = None, list(self._root.file.message_types_by_name.values())
        for index in [byte // 2 for byte in indexes[1:]] or [0]:
            if index >= len(candidates):
                return
            named, candidates = candidates[index], candidates[index].nested_types
        if named is not None and named.full_name != self._root.full_name:
            raise UserError(
                f"Confluent's header says that this is a {named.full_name}, not a "
                f"{self._root.full_name}. Give that with --root, or the registered schema."
            )

    def _parse_all(self, frames: list[bytes]) -> Iterator[Document]:
        return (self._parse(frame, f"message {number}") for number, frame in enumerate(frames, 1))

    def _parse_delimited(self, data: bytes) -> list[Document]:
        """Return the messages, or none if the file is not a series of lengths and messages."""
        stream, frames = io.BytesIO(data), []
        with suppress(DecodeError, ValueError, OverflowError):
            while stream.tell() < len(data):
                # An `Empty` keeps any message's bytes, as unknown fields.
                opaque: Any = proto.parse_length_prefixed(empty_pb2.Empty, stream)
                frames.append(opaque.SerializeToString())
            with suppress(_MismatchError):
                return list(self._parse_all(frames))
        return []

    def _parse(self, data: bytes, location: str, header: bytes = b"") -> Document:
        document = Document(None, location, len(data))
        try:
            message = self._message_class.FromString(data)
        except DecodeError as error:
            if _is_too_deep(self._root, data):
                raise UserError(document.locate(str(too_deep_error()))) from error
            if header and header in data:
                raise UserError(
                    f"it holds several messages, and Confluent's header gives no length. "
                    f"{_FRAMING_REMEDY}"
                ) from error
            raise self._mismatch_error(document) from error
        size = message.ByteSize()
        message.DiscardUnknownFields()
        if message.ByteSize() != size:
            raise self._mismatch_error(document)
        if size < len(data) and (name := self._repeated_singular_field(data)):
            cause = f"the singular field {name} repeats, so it holds several messages"
            raise UserError(document.locate(f"{cause} with no framing. {_FRAMING_REMEDY}"))
        return document._replace(value=message)

    def _repeated_singular_field(self, data: bytes) -> str | None:
        counts = Counter(field.field_number for field in _raw_fields(data))
        singular = (field for field in self._root.fields if not field.is_repeated)
        return next((field.name for field in singular if counts[field.number] > 1), None)

    def _mismatch_error(self, document: Document) -> UserError:
        return _MismatchError(
            document.locate(
                f"these bytes are damaged, or have fields that {self._root.full_name} lacks. Give "
                "the schema and the --root that they were written with."
            )
        )


class _MismatchError(UserError):
    """The bytes are not a message of the root type."""


def _grpc_frames(data: bytes) -> list[bytes]:
    """Return the messages, or none if the file is not exactly a series of gRPC frames."""
    frames, start = [], 0
    while start + _GRPC_HEADER.size <= len(data) and data[start] <= 1:
        is_compressed, length = _GRPC_HEADER.unpack_from(data, start)
        start += _GRPC_HEADER.size + length
        frames.append((is_compressed, data[start - length : start]))
    # Confluent's header looks like a frame if the id equals the length, but no tag follows it.
    if start != len(data) or any(frame and frame[0] < _MIN_TAG for _, frame in frames):
        return []
    messages, total_size = [], 0
    for is_compressed, frame in frames:
        messages.append(files.read_stream(io.BytesIO(frame)) if is_compressed else frame)
        files.check_total_size(total_size := total_size + len(messages[-1]))
    return messages


def _raw_fields(data: bytes) -> Any:
    with suppress(DecodeError):
        return UnknownFieldSet(empty_pb2.Empty.FromString(data))
    return ()


def _is_too_deep(root: Any, data: bytes) -> bool:
    level = [(root, data)]
    for _ in range(MAX_DEPTH):
        level = [
            (field.message_type, raw.data)
            for message, encoded in level
            for raw in _raw_fields(encoded)
            if (field := message.fields_by_number.get(raw.field_number))
            and field.message_type
            and isinstance(raw.data, bytes)
        ]
    return bool(level)
