"""Read the two versions that `evolve` is given: two schemas, or two samples of data."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from serdemark.data import avsc
from serdemark.data.dataset import PROTOBUF_FORM, Dataset
from serdemark.data.importers.documents import Document
from serdemark.data.importers.importer import import_files, read_avro_schema
from serdemark.data.schema import Field, NullLast, Optional, Schema
from serdemark.errors import UserError, about_file
from serdemark.evolution import matching
from serdemark.evolution.example_values import EnumNumbers, examples
from serdemark.progress import Log
from serdemark.spec import ImportOptions

_AVRO_FORM = "avro"


@dataclass(frozen=True)
class Version:
    """In a `.proto`, the numbers are the user's own, and a field that is absent reads as zero."""

    dataset: Dataset
    is_proto: bool = False
    enums: EnumNumbers = field(default_factory=dict)


def read(old: Path, new: Path, options: ImportOptions, log: Log) -> tuple[Version, Version]:
    """Return both versions, with datasets that are named `old` and `new`."""
    readers = {".proto": _of_proto, ".avsc": _of_avsc}
    reader, other = (readers.get(path.suffix.lower()) for path in (old, new))
    if reader is not other:
        raise UserError("give two .proto files, two .avsc files, or two samples of data.")
    if options.schema:
        raise UserError("--schema would hold for both versions. Give two schemas as OLD and NEW.")
    if reader:
        before, after = (reader(path, options) for path in (old, new))
    else:
        before, after = (_of_sample(own.dataset) for own in import_files([old, new], options, log))
    shared = before.dataset.forms.keys() & after.dataset.forms.keys()

    def prepared(own: Dataset, earlier: Dataset, name: str, form: str = "") -> Dataset:
        is_users_own = form in (PROTOBUF_FORM, _AVRO_FORM)
        schema = own.schema
        if not is_users_own:
            schema = matching.aligned(earlier.schema, schema, by_number=before.is_proto)
            schema = _with_fields(schema, _with_null_default)
        keys = shared & own.forms.keys()
        forms = {key: prepared(own.forms[key], earlier.forms[key], name, key) for key in keys}
        return replace(own, name=name, schema=schema, forms=forms, own_schema=None)

    return (
        replace(before, dataset=prepared(before.dataset, before.dataset, "old")),
        replace(after, dataset=prepared(after.dataset, before.dataset, "new")),
    )


def changes(old: Version, new: Version, format_name: str) -> list[matching.Change]:
    """Return what changed, as the libraries of a format see it."""
    before, after = (own.dataset.form_for(format_name).schema for own in (old, new))
    found = list(matching.changes(before, after, by_number=old.is_proto))
    for record, key in sorted(old.enums.keys() & new.enums.keys()):
        if format_name == "protobuf" and old.enums[record, key] != new.enums[record, key]:
            found.append(matching.Change(f"{record}.{key}", "given other symbols or numbers"))
    return found


def _of_sample(dataset: Dataset) -> Version:
    if dataset.own_schema:
        raise UserError(
            f"{dataset.name} has an Avro schema, whose defaults decide the answer. Give the two "
            "schemas as .avsc files."
        )
    return Version(dataset)


def _of_avsc(path: Path, options: ImportOptions) -> Version:
    _, parsed = read_avro_schema(path, options.root, [])

    def with_options(record: str, own: Field) -> Field:
        given = {"default": parsed.defaults, "aliases": parsed.aliases}
        found = {key: by[record, own.name] for key, by in given.items() if (record, own.name) in by}
        return replace(own, avro_options=json.dumps(found))

    with about_file(path):
        own = _dataset(_with_fields(parsed.schema, with_options), {})
    return Version(replace(own, forms={_AVRO_FORM: own}))


def _of_proto(path: Path, options: ImportOptions) -> Version:
    from serdemark.data.importers.protobuf import compiler, json_form, wire_form

    def left_out(_: str, own: Field) -> Field:
        type_ = own.type if isinstance(own.type, Optional) else Optional(own.type)
        return replace(own, type=type_, omit_null=True)

    with about_file(path):
        root = compiler.compile_root(path, options.root, options.proto_path)
        on_wire, enums = wire_form.schema_of(root)
        in_json = json_form.apply_schema(root, [Document({}, "", 0)], False, []).schema
        general = _dataset(_with_fields(in_json, left_out), {})
        forms = {PROTOBUF_FORM: _dataset(on_wire, enums)}
    return Version(replace(general, forms=forms), is_proto=True, enums=enums)


def _dataset(schema: Schema, enums: EnumNumbers) -> Dataset:
    text = json.dumps(avsc.render(schema))
    return Dataset("", "", text, schema, examples(schema, enums), None, messages=True)


def _with_null_default(_: str, own: Field) -> Field:
    may_be_null = isinstance(own.type, Optional) and not isinstance(own.type, NullLast)
    return replace(own, avro_options='{"default": null}') if may_be_null else own


def _with_fields(schema: Schema, change: Callable[[str, Field], Field]) -> Schema:
    records = schema.records.items()
    return Schema(schema.root, {name: tuple(change(name, f) for f in own) for name, own in records})
