"""Read two samples, and find what changed between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from serdemark.data.dataset import Dataset
from serdemark.data.importers import symbols
from serdemark.data.importers.importer import import_files
from serdemark.data.importers.source import open_source
from serdemark.data.schema import Field, Optional, Ref, Schema, Type, layers
from serdemark.data.values import child
from serdemark.errors import UserError
from serdemark.evolution.verdicts import Change, Finding, format_value
from serdemark.progress import Log
from serdemark.spec import ImportOptions

_JSON_TYPES = {
    "bool": "boolean",
    "float32": "number",
    "float64": "number",
    "record": "object",
    "map": "object",
    "any": "value of any type",
    "union": "value of several types",
    **dict.fromkeys(("int32", "uint32", "int64", "uint64"), "integer"),
}


@dataclass(frozen=True)
class Samples:
    """Both samples. `new_symbols` has the strings that are new in each field of few strings."""

    old: Dataset
    new: Dataset
    new_symbols: dict[str, list[str]]

    def changes(self) -> Iterator[Change]:
        yield from schema_changes(self.old.schema, self.new.schema)
        for path, values in self.new_symbols.items():
            yield Change(path, f"a field of few distinct strings that gains {_listed(values)}")

    def doubts(self) -> Iterator[Finding]:
        """Yield the risks to old code that no trial on the samples can settle."""
        for path, values in self.new_symbols.items():
            detail = (
                f"Possible new enum symbol: {_listed(values)}. Old code that reads {path} as an "
                "enum, or branches on it, may reject or mishandle that."
            )
            yield Finding("not tried", path, detail)


def read(old_path: Path, new_path: Path, options: ImportOptions, log: Log) -> Samples:
    old, new = (imported.dataset for imported in import_files([old_path, new_path], options, log))
    for dataset in (dataset for dataset in (old, new) if dataset.user_schema):
        raise UserError(
            f"{dataset.name} has an Avro schema, whose defaults decide the answer. Give the two "
            "schemas as .avsc files."
        )
    # A rare symbol may be missing from the random sample, so these come from the whole files.
    old_counts, new_counts = (
        symbols.count_strings(
            document.value for document in open_source(path, options, []).documents
        )
        for path in (old_path, new_path)
    )
    added = {
        path: [value for value in new_counts.get(path, ()) if value not in counts]
        for path, counts in old_counts.items()
        if symbols.is_enum_like(counts)
    }
    return Samples(old, new, {path: values for path, values in added.items() if values})


def counterparts(sources: Sequence[Field], targets: Sequence[Field]) -> dict[Field, Field]:
    """Match fields by key, and treat a removed and an added field of one type as a rename."""
    by_key = {field.wire: field for field in targets}
    matches = {field: by_key[field.wire] for field in sources if field.wire in by_key}
    for source in (source for source in sources if source not in matches):
        unmatched = (target for target in targets if target not in matches.values())
        alike = (target for target in unmatched if type_text(target.type) == type_text(source.type))
        if target := next(alike, None):
            matches[source] = target
    return matches


def type_text(type_: Type) -> str:
    """Describe an inferred type in JSON's terms."""
    kinds = (layer.kind for layer in layers(type_) if not isinstance(layer, Optional))
    return " of ".join(_JSON_TYPES.get(kind, kind) for kind in kinds)


def schema_changes(old: Schema, new: Schema) -> Iterator[Change]:
    pending, visited = [("", old.root, new.root)], {new.root}
    for path, old_name, new_name in pending:
        old_fields, new_fields = old.records[old_name], new.records[new_name]
        matches = counterparts(old_fields, new_fields)
        for field in old_fields:
            field_path, match = child(path, field.wire), matches.get(field)
            if match is None:
                yield Change(field_path, "removed")
                continue
            yield from (Change(field_path, text) for text in _field_changes(field, match))
            (*outer, before), (*_, after) = layers(field.type), layers(match.type)
            if isinstance(before, Ref) and isinstance(after, Ref) and after.name not in visited:
                visited.add(after.name)
                suffixes = ({"array": "[]", "map": "{}"}.get(layer.kind, "") for layer in outer)
                pending.append((field_path + "".join(suffixes), before.name, after.name))
        for field in (field for field in new_fields if field not in matches.values()):
            description = "added, optional" if isinstance(field.type, Optional) else "added"
            yield Change(child(path, field.wire), description)


def _field_changes(old: Field, new: Field) -> Iterator[str]:
    if old.wire != new.wire:
        yield f"taken as renamed to {new.wire}"
    before, after = (list(layers(field.type))[-1] for field in (old, new))
    if type_text(old.type) != type_text(new.type):
        yield f"changed from {type_text(old.type)} to {type_text(new.type)}"
    elif before != after and not isinstance(before, Ref):
        yield f"a {type_text(after)} of another range or precision"
    if isinstance(old.type, Optional) != isinstance(new.type, Optional):
        yield "made optional" if isinstance(new.type, Optional) else "made required"


def _listed(values: Sequence[str]) -> str:
    more = f" and {len(values) - 5} more" if values[5:] else ""
    return ", ".join(map(format_value, values[:5])) + more
