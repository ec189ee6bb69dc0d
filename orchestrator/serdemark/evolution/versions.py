"""Read the two versions that `evolve` compares: two schemas, or two samples of data."""

import json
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
    """One version. In a `.proto`, the user sets the numbers, and an absent field reads as zero."""

    dataset: Dataset
    is_proto: bool = False
    enums: EnumNumbers = field(default_factory=dict)


def read(old: Path, new: Path, options: ImportOptions, log: Log) -> tuple[Version, Version]:
    """Return both versions, with datasets that are named `old` and `new`."""
    readers = {".proto": _from_proto, ".avsc": _from_avsc}
    reader, new_reader = (readers.get(path.suffix.lower()) for path in (old, new))
    if reader is not new_reader:
        raise UserError("give two .proto files, two .avsc files, or two samples of data.")
    if options.schema:
        raise UserError("--schema would hold for both versions. Give two schemas as OLD and NEW.")
    if reader:
        before, after = (reader(path, options) for path in (old, new))
    else:
        imports = import_files([old, new], options, log)
        before, after = (_from_sample(imported.dataset) for imported in imports)
    shared = before.dataset.forms.keys() & after.dataset.forms.keys()

    def prepared(dataset: Dataset, earlier: Dataset, name: str, form: str = "") -> Dataset:
        schema = dataset.schema
        if form not in (PROTOBUF_FORM, _AVRO_FORM):  # The user's own schemas are left as written.
            schema = matching.aligned(earlier.schema, schema, by_number=before.is_proto)
            schema = schema.map_fields(_with_null_default)
        keys = shared & dataset.forms.keys()
        forms = {key: prepared(dataset.forms[key], earlier.forms[key], name, key) for key in keys}
        return replace(dataset, name=name, schema=schema, forms=forms, user_schema=None)

    return (
        replace(before, dataset=prepared(before.dataset, before.dataset, "old")),
        replace(after, dataset=prepared(after.dataset, before.dataset, "new")),
    )


def changes(old: Version, new: Version, format_name: str) -> list[matching.Change]:
    """Return what changed, as the libraries of a format see it."""
    before, after = (version.dataset.form_for(format_name).schema for version in (old, new))
    field_changes = list(matching.changes(before, after, by_number=old.is_proto))
    for record, key in sorted(old.enums.keys() & new.enums.keys()):
        if format_name == "protobuf" and old.enums[record, key] != new.enums[record, key]:
            change = matching.Change(f"{record}.{key}", "given other symbols or numbers")
            field_changes.append(change)
    return field_changes


def _from_sample(dataset: Dataset) -> Version:
    if dataset.user_schema:
        raise UserError(
            f"{dataset.name} has an Avro schema, whose defaults decide the answer. Give the two "
            "schemas as .avsc files."
        )
    return Version(dataset)


def _from_avsc(path: Path, options: ImportOptions) -> Version:
    _, parsed = read_avro_schema(path, options.root, [])

    def with_options(record: str, member: Field) -> Field:
        key = record, member.name
        tables = {"default": parsed.defaults, "aliases": parsed.aliases}
        avro_options = {name: table[key] for name, table in tables.items() if key in table}
        return replace(member, avro_options=json.dumps(avro_options))

    with about_file(path):
        dataset = _dataset(parsed.schema.map_fields(with_options), {})
    return Version(replace(dataset, forms={_AVRO_FORM: dataset}))


def _from_proto(path: Path, options: ImportOptions) -> Version:
    from serdemark.data.importers.protobuf import compiler, json_form, wire_form

    def as_omittable(_: str, member: Field) -> Field:
        type_ = member.type if isinstance(member.type, Optional) else Optional(member.type)
        return replace(member, type=type_, omit_null=True)

    with about_file(path):
        root = compiler.compile_root(path, options.root, options.proto_path)
        on_wire, enums = wire_form.schema_of(root)
        in_json = json_form.apply_schema(root, [Document({}, "", 0)], False, []).schema
        dataset = _dataset(in_json.map_fields(as_omittable), {})
        forms = {PROTOBUF_FORM: _dataset(on_wire, enums)}
    return Version(replace(dataset, forms=forms), is_proto=True, enums=enums)


def _dataset(schema: Schema, enums: EnumNumbers) -> Dataset:
    text = json.dumps(avsc.render(schema))
    return Dataset("", "", text, schema, examples(schema, enums), None, messages=True)


def _with_null_default(_: str, member: Field) -> Field:
    may_be_null = isinstance(member.type, Optional) and not isinstance(member.type, NullLast)
    return replace(member, avro_options='{"default": null}') if may_be_null else member
