"""Apply the user's Avro schema to imported values."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from serdemark.data import avsc
from serdemark.data.importers import container
from serdemark.data.importers.annotations import widen
from serdemark.data.importers.documents import Document
from serdemark.data.importers.normalizer import Normalizer
from serdemark.data.importers.typed import Typed
from serdemark.data.schema import Alternative, Schema, leaves
from serdemark.spec import DateOrder


def apply_schema(
    schema_json: Any, parsed: avsc.Parsed, documents: Sequence[Document], order: DateOrder | None
) -> Typed:
    """Normalize the documents for `parsed`. `schema_json` is the schema as the user wrote it."""
    normalizer = Normalizer(parsed.schema, parsed, order)
    wrapper = avsc.WRAPPER if parsed.is_wrapped else None
    normalized = normalizer.normalize_all(documents, wrapper)
    schema = widen(parsed.schema, (document.value for document in normalized))
    if _has_annotations(schema):
        return Typed(schema, normalized, wrapper)
    root = next((name for name in parsed.names if parsed.names[name] == schema.root), None)
    read = container.message_reader(schema_json, root)
    normalize = partial(normalizer.normalize, wrapper=wrapper)
    return Typed(schema, normalized, wrapper, format="avro", read=lambda raw: normalize(read(raw)))


def _has_annotations(schema: Schema) -> bool:
    """Whether the schema uses serdemark's annotations, which an Avro reader would ignore."""
    return any(
        field.wire != field.name
        or isinstance(field, Alternative)
        or any(leaf.kind in ("uint32", "uint64", "any") for leaf in leaves(field.type))
        for _, field in schema.fields()
    )
