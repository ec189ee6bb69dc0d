"""Import a user's file as a dataset, by inference or with the schema that accompanies it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from serdemark.data import avsc, tagged
from serdemark.data.dataset import Dataset, UserSchema, with_flat_form
from serdemark.data.importers import fidelity, sampling, schema_files, untyped
from serdemark.data.importers.avro import AvroFormat
from serdemark.data.importers.documents import Document
from serdemark.data.importers.limits import MAX_FIELDS, MAX_RECORD_FIELDS
from serdemark.data.importers.notes import describe_table, schema_summary
from serdemark.data.importers.sampling import Sample
from serdemark.data.importers.source import Source, open_source, uncompressed_name
from serdemark.data.importers.typed import Typed, UserFormat
from serdemark.data.schema import Array, Field, Ref, Schema
from serdemark.data.values import Value, from_json
from serdemark.errors import UserError, about_file, require_utf8
from serdemark.progress import Log
from serdemark.spec import ImportOptions
from serdemark.text import quantity

_INFERENCE_OPTIONS = {"as_text", "as_time", "as_map", "as_record", "as_enum"}


class Imported(NamedTuple):
    """An imported dataset, and the notes to show the user."""

    dataset: Dataset
    notes: list[str]


class _Contents(NamedTuple):
    """The sampled contents of a file. Documents after the first `sampled` are for batches."""

    typed: Typed
    description: str
    is_messages: bool = False
    sampled: int = 1
    gaps: tuple[int, ...] = ()


def import_files(paths: Sequence[Path], options: ImportOptions, log: Log) -> list[Imported]:
    """Import each file and log its notes."""
    if not paths and (unused := options.explicit_import_options().keys() - {"compress_batches"}):
        raise UserError(f"{_flag(min(unused))} goes with a file. Give one with --data.")
    if options.root and not options.schema:
        raise UserError("--root names a record of a schema. Give that with --schema.")
    if (options.proto_path or options.hex_bytes) and not _has_proto(options):
        raise UserError("--proto-path and --hex-bytes go with a .proto. Give that with --schema.")
    imports = [import_file(path, options) for path in paths]
    for imported in imports:
        log("\n  ".join(imported.notes))
    return imports


def import_file(path: Path, options: ImportOptions) -> Imported:
    require_utf8(uncompressed_name(path))
    notes: list[str] = []
    with about_file(path):
        contents = _read(path, options, notes)
        dataset = _build_dataset(path, contents)
    if originals := [document.value for document in contents.typed.originals[: contents.sampled]]:
        notes += fidelity.changes(dataset, originals, contents.typed.wrapper)
    summary = f"{dataset.description}: {schema_summary(dataset.schema)}"
    return Imported(dataset, [summary, *dict.fromkeys(notes)])


def _flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def _has_proto(options: ImportOptions) -> bool:
    return options.schema is not None and options.schema.suffix.lower() == ".proto"


def _read(path: Path, options: ImportOptions, notes: list[str]) -> _Contents:
    user_format = _load_schema(options.schema, options) if options.schema else None
    if user_format and user_format.allows_null and options.select is None:
        options = replace(options, select="")
    source = open_source(path, options, notes, user_format.binary if user_format else None)
    if user_format and (source.kind == "table" or source.avro_schema is not None):
        raise UserError("--schema goes with JSON values. Leave it out for a table or an Avro file.")
    if source.table:
        return _read_table(source, options, notes)
    if (schema_json := source.avro_schema) is not None:
        # In a container file, a list of records at the top is a union.
        node = {"type": schema_json} if isinstance(schema_json, list) else schema_json
        user_format = AvroFormat(schema_json, avsc.parse_user_schema(node), options)
    flags = options.explicit_import_options().keys() & _INFERENCE_OPTIONS
    if source.columns:
        flags.discard("as_text")
    if flags and (user_format or source.columns):
        flag = _flag(min(flags))
        raise UserError(f"{flag} guides inference, and this has a schema. Leave it out.")
    if source.columns:
        schema, rows, description = source.columns
        return _Contents(Typed(schema, [rows], "rows"), description)
    return _read_messages(source, user_format or untyped.InferredFormat(options), options, notes)


def _load_schema(path: Path, options: ImportOptions) -> UserFormat:
    """Load the user's schema. The libraries for Protobuf and JSON Schema are slow to import."""
    with about_file(path):
        if _has_proto(options):
            from serdemark.data.importers.protobuf import ProtobufFormat

            return ProtobufFormat(path, options)
        if schema_files.is_json_schema(document := schema_files.read(path)):
            from serdemark.data.importers.json_schema import JsonSchemaFormat

            return JsonSchemaFormat(path, options)
        if isinstance(document, dict) and "type" not in document:
            raise UserError(
                "it is not an Avro schema, a JSON Schema or an OpenAPI document. Give one of "
                "those, or a .proto, as --schema."
            )
        schema_json = schema_files.read_avro(path)
        return AvroFormat(schema_json, avsc.parse_user_schema(schema_json, options.root), options)


def _read_table(source: Source, options: ImportOptions, notes: list[str]) -> _Contents:
    assert source.table
    typed, row_count = untyped.infer_table(source, options, notes), len(source.table.rows)
    description = describe_table(row_count, source.table.total, notes)
    if row_count < source.table.total:
        notes.append("The types are inferred from the sample alone.")
    return _Contents(typed, description)


def _read_messages(
    source: Source, user_format: UserFormat, options: ImportOptions, notes: list[str]
) -> _Contents:
    if user_format.has_record_root:
        source = _split_top_level_array(source)
    sample = sampling.sample_messages(user_format.observe(source.documents), options)
    if not sample.items:
        raise UserError("it holds no records. Give a file that has some.")
    typed = user_format.apply([*sample.items, *sample.stretches], source.is_binary, notes)
    is_messages, count = source.kind == "messages", len(sample.items)
    description = quantity(sample.total, "message") if is_messages else "One document"
    if count < sample.total:
        description = f"{count:,} of {description}"
        notes += _sample_notes(sample)
    return _Contents(typed, description, is_messages, count, sample.gaps)


def _split_top_level_array(source: Source) -> Source:
    """Treat a top-level JSON array as messages, for a schema whose root is a record."""
    if source.kind != "document" or source.is_binary:
        return source
    if isinstance(items := next(iter(source.documents)).value, list):
        numbered = enumerate(items, 1)
        messages = [Document(item, f"item {number}", len(str(item))) for number, item in numbered]
        return Source("messages", messages)
    return source


def _sample_notes(sample: Sample[Document]) -> Iterator[str]:
    yield "The messages are a seeded random sample of the whole file; --sample sets how many."
    if abs(sample.size_error) > sampling.MAX_SIZE_ERROR:
        direction = "larger" if sample.size_error > 0 else "smaller"
        yield (
            f"Warning: the sampled messages are {abs(sample.size_error):.0%} {direction} on "
            "average than the file's, so times and sizes are off too. Give a larger --sample."
        )


def _build_dataset(path: Path, contents: _Contents, list_name: str | None = None) -> Dataset:
    """Validate the contents. `list_name` makes a form use its dataset's main list."""
    typed, name = contents.typed, uncompressed_name(path)
    _check_field_counts(typed.schema)
    # Round-trip the schema through its text, so that a saved dataset has the same digest.
    text = json.dumps(avsc.render(typed.schema), indent=2) + "\n"
    schema = avsc.parse(json.loads(text))
    values = tuple(document.map(partial(from_json, schema)).value for document in typed.documents)
    lines = tuple(document.value for document in typed.documents)
    main_list = None if contents.is_messages else _main_list(schema, values[0], list_name)
    main_list_name = main_list.name if main_list else ""
    read = typed.read
    dataset = Dataset(
        name=name.name if path.is_dir() else name.stem,
        description=f"{contents.description} from {name}",
        avsc=text,
        schema=schema,
        values=values[: contents.sampled],
        main_list=main_list,
        messages=contents.is_messages,
        stretches=values[contents.sampled :],
        gaps=contents.gaps,
        forms={
            key: _build_dataset(path, contents._replace(typed=form), main_list_name)
            for key, form in typed.forms.items()
        },
        user_schema=read and UserSchema(typed.format, lambda data: from_json(schema, read(data))),
        lines=lines,
    )
    if not tagged.has_cases(schema):
        return dataset
    flat_lines = tuple(tagged.unnest(schema, line) for line in lines)
    return with_flat_form(replace(dataset, lines=flat_lines))


def _check_field_counts(schema: Schema) -> None:
    counts = [len(fields) for fields in schema.records.values()]
    if max(counts) > MAX_RECORD_FIELDS or sum(counts) > MAX_FIELDS:
        raise UserError(
            f"its schema has {sum(counts):,} fields, {max(counts):,} of them in one record. The "
            f"limits are {MAX_FIELDS:,} and {MAX_RECORD_FIELDS:,}. Remove some, or carry a "
            "part as a string with --as-text."
        )


def _main_list(schema: Schema, value: Value, name: str | None) -> Field | None:
    """Return the named list, or else the root's longest list, preferring lists of records."""
    fields = (field for field in schema.records[schema.root] if name in (None, field.name))
    lists = [field for field in fields if isinstance(field.type, Array) and value[field.wire]]

    def rank(field: Field) -> tuple[bool, int]:
        is_records = isinstance(field.type, Array) and isinstance(field.type.inner, Ref)
        return is_records, len(value[field.wire])

    return max(lists, key=rank, default=None)
