"""Infer a schema for values that come without one."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace

from serdemark.data.dataset import UNIONS_FORM, listed
from serdemark.data.importers import notes, sampling, tags
from serdemark.data.importers.documents import Document
from serdemark.data.importers.inference import Inferred, infer
from serdemark.data.importers.normalizer import Conformer
from serdemark.data.importers.object_kinds import fold
from serdemark.data.importers.shapes import Slot
from serdemark.data.importers.source import Source
from serdemark.data.importers.typed import Typed, wrapped
from serdemark.data.schema import Ref, Schema
from serdemark.errors import UserError
from serdemark.spec import DateOrder, ImportOptions


def of_table(opened: Source, options: ImportOptions, said: list[str]) -> Typed:
    top = Slot()
    rows = [row.value for row in _observed(top, opened.documents)]
    inferred = _settled(infer(top, options, "Row", is_table=True), said)
    _warn_of_one(len(rows), said)
    typed = _normalize(
        listed(inferred.schema, "rows"), [Document(rows, "", 0)], "rows", inferred.date_order
    )
    if opened.table:
        said += notes.respelled(opened.table.columns, typed.documents[0].value["rows"])
    return typed


def of_json(
    opened: Source, options: ImportOptions, said: list[str]
) -> tuple[Typed, sampling.Sample[Document]]:
    """Also return the documents that a run takes."""
    top = Slot()
    sample = kept, total, _ = sampling.of_messages(_observed(top, opened.documents), options)
    fold(top, options)
    inferred = _settled(infer(top, options, "Root"), said)
    if wrapper := inferred.wrapper:
        said.append(
            "Most formats need a record at the top, so it is wrapped in one, in JSON too: "
            f"{wrapper}."
        )
    _warn_of_one(top.items.seen if top.items else total, said)
    typed = _normalize(inferred.schema, kept, inferred.wrapper, inferred.date_order)
    return replace(typed, forms=_union_forms(inferred, kept, options, said)), sample


def _normalize(
    schema: Schema, documents: Iterable[Document], wrapper: str | None, order: DateOrder | None
) -> Typed:
    conformer = Conformer(schema, date_order=order)
    spelled = [one._replace(value=conformer.root(wrapped(one.value, wrapper))) for one in documents]
    return Typed(schema, spelled, wrapper)


def _union_forms(
    general: Inferred, kept: list[Document], options: ImportOptions, said: list[str]
) -> dict[str, Typed]:
    """Infer again from the documents with each shape apart, for the formats that have unions."""
    schema = general.schema
    start = schema.records[schema.root][0].type if general.wrapper else Ref(schema.root)
    found = tags.find(schema, start, [one.value for one in kept], options.as_record)
    if not found:
        return {}
    for tag in found.values():
        place = f" in {notes.listing([tag.path])}" if tag.path else ""
        said.append(
            f"The shape of {notes.listing(sorted(tag.following))}{place} follows "
            f"{notes.listing([tag.key])}, so it is a union of {len(tag.variants)} shapes. JSON, "
            "MessagePack, CBOR and BSON have no unions, and carry one record with the fields of "
            f"all. --as-record {shlex.quote(tag.path or '.')} does that for every format."
        )
    top = Slot()
    regrouped = [
        one._replace(value=tags.regrouped(schema, start, one.value, found)) for one in kept
    ]
    documents = list(_observed(top, regrouped))
    fold(top, options)
    inferred = infer(top, options, "Root")
    return {
        UNIONS_FORM: _normalize(inferred.schema, documents, inferred.wrapper, general.date_order)
    }


def _observed(top: Slot, every: Iterable[Document]) -> Iterator[Document]:
    for document in every:
        top.observe(document.value, document.where)
        yield document


def _settled(inferred: Inferred, said: list[str]) -> Inferred:
    if inferred.doubts:
        raise UserError("\n  ".join(inferred.doubts))
    said += notes.findings(inferred.findings)
    return inferred


def _warn_of_one(samples: int, said: list[str]) -> None:
    if samples <= 1:
        said.append(
            "Warning: the schema rests on a single sample. Others may lack a field, or hold a "
            "null or a wider number; give several as JSON Lines or a folder."
        )
