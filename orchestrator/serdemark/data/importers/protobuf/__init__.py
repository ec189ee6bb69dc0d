"""Give values the user's own `.proto`.

Protobuf libraries get the messages as they are on the wire. All others get them as Protobuf's JSON
mapping has them, where a `Duration` is a string and a `Struct` any JSON object.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from serdemark.data.dataset import PROTOBUF_FORM
from serdemark.data.importers.documents import Document
from serdemark.data.importers.protobuf import json_form, wire_form
from serdemark.data.importers.typed import Typed


def typed(
    root: Any,
    messages: Sequence[Document],
    documents: Sequence[Document],
    has_hex_bytes: bool,
    said: list[str],
) -> Typed:
    """`root` is the descriptor of the `messages`, and `documents` are the same ones in JSON."""
    on_wire = wire_form.typed(root, messages, said)
    general = json_form.typed(root, documents, has_hex_bytes, said)
    return replace(general, forms={PROTOBUF_FORM: on_wire})
