"""Apply the user's Avro schema to imported values."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from serdemark.data import avsc, tagged
from serdemark.data.importers.annotations import widen
from serdemark.data.importers.avro_binary import Decoder
from serdemark.data.importers.documents import Document
from serdemark.data.importers.normalizer import Normalizer
from serdemark.data.importers.typed import Typed, UserFormat
from serdemark.data.schema import Alternative, Schema, is_nullable, leaves
from serdemark.spec import ImportOptions

_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/=_-]")
_NOT_PRINTABLE = re.compile(r"[^ -~]")


class AvroFormat(UserFormat):
    """`schema_json` is the schema as the user wrote it."""

    def __init__(self, schema_json: Any, parsed: avsc.Parsed, options: ImportOptions) -> None:
        self._schema_json, self._parsed = schema_json, parsed
        self._normalizer = Normalizer(parsed.schema, parsed, options.date_order)
        self.has_record_root = not parsed.is_wrapped
        top = parsed.schema.records[parsed.schema.root]
        self.allows_null = parsed.is_wrapped and is_nullable(top[0].type)
        self.binary = None if _has_annotations(parsed.schema) else self._decoder

    @cached_property
    def _decoder(self) -> Decoder:
        names, root = self._parsed.names, self._parsed.schema.root
        return Decoder(self._schema_json, next((key for key in names if names[key] == root), None))

    def apply(self, documents: Sequence[Document], is_binary: bool, notes: list[str]) -> Typed:
        schema, normalizer = self._parsed.schema, self._normalizer
        wrapper = None if self.has_record_root else avsc.WRAPPER
        if wrapper:
            notes.append(f"Formats other than Avro get a record around it: {wrapper}.")
        nested = documents
        if tagged.has_cases(schema):
            nested = [document.map(lambda node: tagged.nest(schema, node)) for document in nested]
        byte_strings: list[tuple[str, str]] = []
        normalized = replace(normalizer, byte_strings=byte_strings).normalize_all(nested, wrapper)
        if any(_is_avro_json(kind, text) for kind, text in byte_strings):
            notes.append("Bytes and decimals are read in Avro's JSON encoding: a character a byte.")
            normalized = replace(normalizer, is_avro_json=True).normalize_all(nested, wrapper)
        elif any(kind != "decimal" for kind, _ in byte_strings):
            notes.append("Bytes are read as Base64, since none has any other character.")
        schema = widen(schema, (document.value for document in normalized))
        typed = Typed(schema, normalized, wrapper, originals=() if is_binary else documents)
        if _has_annotations(schema):
            return typed

        def read(data: bytes) -> Any:
            return normalizer.normalize(self._decoder.decode(data), wrapper)

        return replace(typed, format="avro", read=read)


def _is_avro_json(kind: str, text: str) -> bool:
    """Whether a string can only be bytes in Avro's JSON encoding, and not Base64 or a number."""
    return bool((_NOT_PRINTABLE if kind == "decimal" else _NOT_BASE64).search(text))


def _has_annotations(schema: Schema) -> bool:
    """Whether the schema uses serdemark's annotations, which an Avro reader would ignore."""
    return any(
        field.wire != field.name
        or isinstance(field, Alternative)
        or any(leaf.kind in ("uint32", "uint64", "any") for leaf in leaves(field.type))
        for _, field in schema.fields()
    )
