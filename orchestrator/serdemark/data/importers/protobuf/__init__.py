"""Apply the user's `.proto` schema to imported values.

Protobuf libraries get the messages in their wire form. All others get Protobuf's JSON mapping, in
which a `Duration` is a string and a `Struct` is any JSON object.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from serdemark.data.dataset import PROTOBUF_FORM
from serdemark.data.importers.documents import Document
from serdemark.data.importers.protobuf import compiler, json_form, messages, wire_form
from serdemark.data.importers.protobuf.frames import FrameReader
from serdemark.data.importers.typed import Typed, UserFormat
from serdemark.spec import ImportOptions


class ProtobufFormat(UserFormat):
    has_record_root = True

    def __init__(self, path: Path, options: ImportOptions) -> None:
        self._root = compiler.compile_root(path, options.root, options.proto_path)
        self._has_hex_bytes = bool(options.hex_bytes)
        self.binary = FrameReader(self._root)

    def apply(self, documents: Sequence[Document], is_binary: bool, notes: list[str]) -> Typed:
        root, has_hex_bytes = self._root, self._has_hex_bytes
        if is_binary:
            parsed = documents
            documents = [messages.to_json(root, message, has_hex_bytes) for message in parsed]
        else:
            parsed = [messages.from_json(root, document, has_hex_bytes) for document in documents]
        on_wire = wire_form.apply_schema(root, parsed, notes)
        in_json = json_form.apply_schema(root, documents, has_hex_bytes, notes)
        return replace(in_json, originals=documents, forms={PROTOBUF_FORM: on_wire})
