"""Infer a schema for values that come without one."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from serdemark.data.dataset import UNIONS_FORM, list_schema
from serdemark.data.importers import sampling, tags
from serdemark.data.importers.documents import Document
from serdemark.data.importers.inference import Inferred, infer
from serdemark.data.importers.normalizer import Normalizer
from serdemark.data.importers.notes import conversion_notes, finding_notes, format_paths
from serdemark.data.importers.object_kinds import classify_objects
from serdemark.data.importers.shapes import ValueStats
from serdemark.data.importers.source import Source
from serdemark.data.importers.typed import Typed
from serdemark.data.schema import Ref, Schema
from serdemark.errors import UserError
from serdemark.spec import DateOrder, ImportOptions


def infer_table(source: Source, options: ImportOptions, notes: list[str]) -> Typed:
    stats = ValueStats()
    rows = [row.value for row in _observe(stats, source.documents)]
    inferred = _accept(infer(stats, options, "Row", is_table=True), notes)
    _warn_if_single_sample(len(rows), notes)
    schema = list_schema(inferred.schema, "rows")
    typed = _normalize(schema, [Document(rows, "", 0)], "rows", inferred.date_order)
    if source.table:
        notes += conversion_notes(source.table.columns, typed.documents[0].value["rows"])
    return typed


def infer_json(
    source: Source, options: ImportOptions, notes: list[str]
) -> tuple[Typed, sampling.Sample[Document]]:
    """Return the typed documents, and the sample that they come from."""
    stats = ValueStats()
    observed = _observe(stats, source.documents)
    sample = documents, total, _ = sampling.sample_messages(observed, options)
    classify_objects(stats, options)
    inferred = _accept(infer(stats, options, "Root"), notes)
    if wrapper := inferred.wrapper:
        notes.append(
            "Most formats need a record at the top, so it is wrapped in one, in JSON too: "
            f"{wrapper}."
        )
    _warn_if_single_sample(stats.items.count if stats.items else total, notes)
    typed = _normalize(inferred.schema, documents, inferred.wrapper, inferred.date_order)
    return replace(typed, forms=_union_forms(inferred, documents, options, notes)), sample


def _normalize(
    schema: Schema, documents: Iterable[Document], wrapper: str | None, order: DateOrder | None
) -> Typed:
    normalized = Normalizer(schema, date_order=order).normalize_all(documents, wrapper)
    return Typed(schema, normalized, wrapper)


def _union_forms(
    base: Inferred, sampled: list[Document], options: ImportOptions, notes: list[str]
) -> dict[str, Typed]:
    """Infer a second schema with a record per variant, for the formats that have unions."""
    schema = base.schema
    root_type = schema.records[schema.root][0].type if base.wrapper else Ref(schema.root)
    values = [document.value for document in sampled]
    record_tags = tags.find(schema, root_type, values, options.as_record)
    if not record_tags:
        return {}
    for tag in record_tags.values():
        location = f" in {format_paths([tag.path])}" if tag.path else ""
        notes.append(
            f"The shape of {format_paths(sorted(tag.dependent_keys))}{location} follows "
            f"{format_paths([tag.key])}, so it is a union of {len(tag.variants)} shapes. JSON, "
            "MessagePack, CBOR and BSON have no unions, and carry one record with the fields of "
            f"all. --as-record {shlex.quote(tag.path or '.')} does that for every format."
        )
    stats = ValueStats()
    regroup = partial(tags.regroup, schema, root_type, tags=record_tags)
    documents = list(_observe(stats, (document.map(regroup) for document in sampled)))
    classify_objects(stats, options)
    inferred = infer(stats, options, "Root")
    return {UNIONS_FORM: _normalize(inferred.schema, documents, inferred.wrapper, base.date_order)}


def _observe(stats: ValueStats, documents: Iterable[Document]) -> Iterator[Document]:
    for document in documents:
        stats.observe(document.value, document.location)
        yield document


def _accept(inferred: Inferred, notes: list[str]) -> Inferred:
    if inferred.errors:
        raise UserError("\n  ".join(inferred.errors))
    notes += finding_notes(inferred.findings)
    return inferred


def _warn_if_single_sample(samples: int, notes: list[str]) -> None:
    if samples <= 1:
        notes.append(
            "Warning: the schema is inferred from a single sample. Others may lack a field, or "
            "hold a null or a wider number; give several as JSON Lines or a folder."
        )
