"""Convert Protobuf messages from and to JSON."""

import base64
import json
from collections.abc import Callable
from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import FieldDescriptor as Proto

from serdemark.data.importers.documents import Document
from serdemark.data.importers.protobuf import traversal
from serdemark.errors import UserError


def from_json(root: Any, document: Document, has_hex_bytes: bool) -> Document:
    """Return the document with its JSON value parsed into a message."""
    node, message = document.value, message_factory.GetMessageClass(root)()
    if node is None:
        raise UserError(document.locate("null is not a message. Remove it."))
    try:
        node = _recode_bytes(root, node, _hex_to_base64) if has_hex_bytes else node
        json_format.Parse(json.dumps(node), message, descriptor_pool=root.file.pool)
    except (json_format.ParseError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())[:300].rstrip(".")
        raise UserError(document.locate(f"{cause}. Fix the value or the schema.")) from error
    return document._replace(value=message)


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
