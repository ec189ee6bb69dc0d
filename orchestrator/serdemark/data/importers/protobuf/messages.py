"""Read Protobuf messages: from their JSON form, or from files of their binary form."""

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
from serdemark.data.importers.source import JSON_SUFFIXES, unpacked_name
from serdemark.errors import UserError

_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*[\[{]\s*["{}\]]|\xff\xfe|\xfe\xff')


def of_json(root: Any, document: Document, has_hex_bytes: bool) -> Document:
    """Return a document with the message that it spells as its value."""
    node, message = document.value, message_factory.GetMessageClass(root)()
    try:
        node = _respelled(root, node, _hex_to_base64) if has_hex_bytes else node
        json_format.Parse(json.dumps(node), message, descriptor_pool=root.file.pool)
    except (json_format.ParseError, ValueError) as error:
        cause = " ".join(str(error).split())[:300].rstrip(".")
        place = f"{document.where}: " if document.where else ""
        raise UserError(f"{place}{cause}. Mend the value or the schema.") from error
    return document._replace(value=message)


def is_binary(path: Path) -> bool:
    """Tell whether a file, or a folder's files, are neither named as JSON nor start as it does."""
    paths = _files_in(path) if path.is_dir() else [path]
    if not paths or any(unpacked_name(own).suffix.lower() in JSON_SUFFIXES for own in paths):
        return False
    return not _JSON_START.match(files.content(paths[0]))


def of_binary(root: Any, path: Path, said: list[str]) -> Iterator[Document]:
    """Yield the message in each file of a folder, or those of one file."""
    make = message_factory.GetMessageClass(root)
    if path.is_dir():
        total = 0
        for own in _files_in(path):
            data = files.content(own)
            files.check_total(total := total + len(data))
            yield Document(_only_message(make, data, f"{own.name}: "), own.name, len(data))
    elif delimited := _delimited(make, data := files.content(path)):
        said.append("It is read as binary messages, each after its length as a varint.")
        for number, message in enumerate(delimited, 1):
            yield Document(message, f"message {number}", message.ByteSize())
    else:
        said.append("It is read as one binary message.")
        yield Document(_only_message(make, data, ""), "", len(data))


def as_json(root: Any, document: Document, has_hex_bytes: bool) -> Document:
    """Return a document with the JSON form of its message as its value."""
    try:
        node = json_format.MessageToDict(document.value, descriptor_pool=root.file.pool)
    except (json_format.Error, TypeError, ValueError) as error:
        raise UserError(
            f"{document.where or 'the message'} has no JSON form ({error}). If it holds an Any, "
            "import that type in the schema."
        ) from error
    node = _respelled(root, node, _base64_to_hex) if has_hex_bytes else node
    return document._replace(value=node)


def _files_in(folder: Path) -> list[Path]:
    visible = (own for own in sorted(folder.iterdir()) if not own.name.startswith("."))
    return [own for own in visible if own.is_file() and own.suffix != ".proto"]


def _delimited(make: Any, data: bytes) -> list[Any]:
    stream, messages = io.BytesIO(data), []
    with suppress(DecodeError, ValueError, OverflowError):
        while stream.tell() < len(data):
            messages.append(proto.parse_length_prefixed(make, stream))
        return [] if any(map(_has_unknown_fields, messages)) else messages
    return []


def _only_message(make: Any, data: bytes, place: str) -> Any:
    with suppress(DecodeError):
        if not _has_unknown_fields(message := make.FromString(data)):
            return message
    raise UserError(
        f"{place}these bytes are damaged, or have fields that {make.DESCRIPTOR.full_name} lacks. "
        "Give the schema and the --root that they were written with."
    )


def _has_unknown_fields(message: Any) -> bool:
    size = message.ByteSize()
    message.DiscardUnknownFields()
    return bool(message.ByteSize() != size)


def _respelled(root: Any, node: Any, respell: Callable[[str], str]) -> Any:
    def leaf(field: Any, item: Any) -> Any:
        is_bytes = traversal.scalar_field(traversal.item_field(field)).type == Proto.TYPE_BYTES
        return respell(item) if is_bytes and isinstance(item, str) else item

    return traversal.mapped(root, node, leaf)


def _hex_to_base64(text: str) -> str:
    try:
        return base64.b64encode(bytes.fromhex(text)).decode()
    except ValueError as error:
        raise ValueError(f"{text[:40]!r} is not hex, which --hex-bytes asks for") from error


def _base64_to_hex(text: str) -> str:
    return base64.b64decode(text).hex()
