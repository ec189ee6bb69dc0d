"""Give values the user's own Avro schema."""

from collections.abc import Sequence
from typing import Any

from serdemark.data import avsc
from serdemark.data.importers import container
from serdemark.data.importers.annotations import widen
from serdemark.data.importers.documents import Document
from serdemark.data.importers.normalizer import Conformer
from serdemark.data.importers.typed import Typed, wrapped
from serdemark.data.schema import Alternative, Schema, leaves
from serdemark.spec import DateOrder


def typed(
    document: Any, parsed: avsc.Parsed, kept: Sequence[Document], order: DateOrder | None
) -> Typed:
    """`document` is the schema as the user wrote it."""
    conformer = Conformer(parsed.schema, parsed, order)
    wrapper = avsc.WRAPPER if parsed.is_wrapped else None
    spelled = [one._replace(value=conformer.root(wrapped(one.value, wrapper))) for one in kept]
    schema = widen(parsed.schema, (one.value for one in spelled))
    if _has_annotations(schema):
        return Typed(schema, spelled, wrapper)
    root = next((full for full, own in parsed.names.items() if own == schema.root), None)
    read = container.message_reader(document, root)
    return Typed(
        schema,
        spelled,
        wrapper,
        format="avro",
        read=lambda data: conformer.root(wrapped(read(data), wrapper)),
    )


def _has_annotations(schema: Schema) -> bool:
    """Those of a dataset's schema mean nothing to Avro, whose own reading would be another."""
    return any(
        field.wire != field.name
        or isinstance(field, Alternative)
        or any(leaf.kind in ("uint32", "uint64", "any") for leaf in leaves(field.type))
        for fields in schema.records.values()
        for field in fields
    )
