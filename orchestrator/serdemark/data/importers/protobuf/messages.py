"""Read Protobuf messages from JSON or from binary files."""

import base64
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from google.protobuf import json_format, message_factory, proto
from google.protobuf.descriptor import FieldDescriptor as Proto
from google.protobuf.message import DecodeError

from serdemark.data.importers import files
from serdemark.data.importers.documents import Document
from serdemark.data.importers.protobuf import traversal
from serdemark.data.importers.source import JSON_SUFFIXES, uncompressed_name
from serdemark.errors import UserError

_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*[\[{]\s*["{}\]]|\xff\xfe|\xfe\xff')


def from_json(root: Any, document: Document, has_hex_bytes: bool) -> Document:
    """Return the document with its JSON value parsed into a message."""
    node, message = document.value, message_factory.GetMessageClass(root)()
    try:
        node = _recode_bytes(root, node, _hex_to_base64) if has_hex_bytes else node
        json_format.Parse(json.dumps(node), message, descriptor_pool=root.file.pool)
    except (json_format.ParseError, ValueError) as error:
        cause = " ".join(str(error).split())[:300].rstrip(".")
        raise UserError(document.locate(f"{cause}. Fix the value or the schema.")) from error
    return document._replace(value=message)


def is_binary(path: Path) -> bool:
    """Whether a file, or a folder's files, look like JSON in neither name nor content."""
    paths = _files_in(path) if path.is_dir() else [path]
    if not paths or any(uncompressed_name(file).suffix.lower() in JSON_SUFFIXES for file in paths):
        return False
    return not _JSON_START.match(files.read_bytes(paths[0]))


def read_binary(root: Any, path: Path, notes: list[str]) -> Iterator[Document]:
    """Yield the messages of a file, or one message from each file of a folder."""
    message_class = message_factory.GetMessageClass(root)
    if path.is_dir():
        total_size = 0
        for file in _files_in(path):
            data = files.read_bytes(file)
            files.check_total_size(total_size := total_size + len(data))
            message = _parse_message(message_class, data, f"{file.name}: ")
            yield Document(message, file.name, len(data))
    elif delimited := _parse_delimited(message_class, data := files.read_bytes(path)):
        notes.append("It is read as binary messages, each after its length as a varint.")
        for number, message in enumerate(delimited, 1):
            yield Document(message, f"message {number}", message.ByteSize())
    else:
        notes.append("It is read as one binary message.")
        yield Document(_parse_message(message_class, data, ""), "", len(data))


def to_json(root: Any, document: Document, has_hex_bytes: bool) -> Document:
    """Return the document with its message converted to JSON."""
    try:
        node = json_format.MessageToDict(document.value, descriptor_pool=root.file.pool)
    except (json_format.Error, TypeError, ValueError) as error:
        raise UserError(
            f"{document.location or 'the message'} has no JSON form ({error}). If it holds an Any, "
            "import that type in the schema."
        ) from error
    node = _recode_bytes(root, node, _base64_to_hex) if has_hex_bytes else node
    return document._replace(value=node)


def _files_in(folder: Path) -> list[Path]:
    visible = (file for file in sorted(folder.iterdir()) if not file.name.startswith("."))
    return [file for file in visible if file.is_file() and file.suffix != ".proto"]


def _parse_delimited(message_class: Any, data: bytes) -> list[Any]:
    stream, messages = io.BytesIO(data), []
    with suppress(DecodeError, ValueError, OverflowError):
        while stream.tell() < len(data):
            messages.append(proto.parse_length_prefixed(message_class, stream))
        return [] if any(map(_has_unknown_fields, messages)) else messages
    return []


def _parse_message(message_class: Any, data: bytes, prefix: str) -> Any:
    with suppress(DecodeError):
        if not _has_unknown_fields(message := message_class.FromString(data)):
            return message
    raise UserError(
        f"{prefix}these bytes are damaged, or have fields that "
        f"{message_class.DESCRIPTOR.full_name} lacks. Give the schema and the --root that they "
        "were written with."
    )


def _has_unknown_fields(message: Any) -> bool:
    size = message.ByteSize()
    message.DiscardUnknownFields()
    return bool(message.ByteSize() != size)


def _recode_bytes(root: Any, node: Any, recode: Callable[[str], str]) -> Any:
    def recode_leaf(field: Any, item: Any) -> Any:
        is_bytes = traversal.scalar_field(traversal.item_field(field)).type == Proto.TYPE_BYTES
        return recode(item) if is_bytes and isinstance(item, str) else item

    return traversal.map_leaves(root, node, recode_leaf)


def _hex_to_base64(text: str) -> str:
    try:
        return base64.b64encode(bytes.fromhex(text)).decode()
    except ValueError as error:
        raise ValueError(f"{text[:40]!r} is not hex, which --hex-bytes asks for") from error


def _base64_to_hex(text: str) -> str:
    return base64.b64decode(text).hex()
