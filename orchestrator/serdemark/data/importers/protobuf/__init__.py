"""Apply the user's `.proto` schema to imported values.

Protobuf libraries get the messages in their wire form. All others get Protobuf's JSON mapping, in
which a `Duration` is a string and a `Struct` is any JSON object.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from serdemark.data.dataset import PROTOBUF_FORM
from serdemark.data.importers.documents import Document
from serdemark.data.importers.protobuf import json_form, wire_form
from serdemark.data.importers.typed import Typed


def apply_schema(
    root: Any,
    messages: Sequence[Document],
    documents: Sequence[Document],
    has_hex_bytes: bool,
    notes: list[str],
) -> Typed:
    """Type both forms of the `messages`. `root` describes them, and `documents` is their JSON."""
    on_wire = wire_form.apply_schema(root, messages, notes)
    in_json = json_form.apply_schema(root, documents, has_hex_bytes, notes)
    return replace(in_json, forms={PROTOBUF_FORM: on_wire})
