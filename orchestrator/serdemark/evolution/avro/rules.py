"""The changes between two Avro schemas, and the specification's rules for resolving them."""

from collections.abc import Iterator
from typing import NamedTuple

from serdemark.data.values import child
from serdemark.evolution.avro.schemas import (
    NAMED_TYPES,
    Node,
    branches,
    matches,
    resolution,
    short_name,
    source_field,
    type_text,
)
from serdemark.evolution.verdicts import Change, Finding, format_value

_LOSSY_PROMOTIONS = {("int", "float"), ("long", "float"), ("long", "double"), ("bytes", "string")}


class _TypePair(NamedTuple):
    """A writer's type that is not a union, the reader's type there, and its matching branch.

    `written_as` is the writer's declared type, which may be a union.
    """

    path: str
    writer: Node
    declared: Node
    reader: Node | None
    written_as: Node


def _type_pairs(writer: Node, reader: Node) -> Iterator[_TypePair]:
    """Yield the types that are resolved against each other. Named types are visited once."""
    pending, visited = [("", writer, reader)], set()
    for path, written, declared in pending:
        for branch in branches(written):
            match = resolution(branch, declared)
            if match and branch["type"] in NAMED_TYPES:
                if (branch["name"], match["name"]) in visited:
                    continue
                visited.add((branch["name"], match["name"]))
            yield _TypePair(path, branch, declared, match, written)
            if match and branch["type"] == "record":
                for field in match["fields"]:
                    if source := source_field(branch, field):
                        pending.append((child(path, source["name"]), source["type"], field["type"]))
            elif match and branch["type"] == "array":
                pending.append((f"{path}[]", branch["items"], match["items"]))
            elif match and branch["type"] == "map":
                pending.append((f"{path}{{}}", branch["values"], match["values"]))


def findings(writer: Node, reader: Node) -> Iterator[Finding]:
    for path, written, declared, match, written_as in _type_pairs(writer, reader):
        if match is None:
            yield Finding("error", path, _mismatch(written, declared))
        elif written["type"] == "record":
            yield from _record_findings(path, written, match)
        elif written["type"] == "enum":
            yield from _enum_findings(path, written, match)
        else:
            yield from _logical_type_findings(path, written, match)
            if (first := _lossy_first_match(written, declared, match)) and not _lossy_first_match(
                written, written_as, written
            ):
                detail = (
                    f"It depends on the library: some read {type_text(written)} as the first "
                    "branch "
                    f"that matches, {type_text(first)}, which cannot hold every value. Put "
                    f"{type_text(match)} before it."
                )
                yield Finding("not tried", path, detail)


def _lossy_first_match(written: Node, union: Node, exact: Node) -> Node | None:
    """Return a branch that precedes the exact one, and to which a promotion can lose the value."""
    first = next(branch for branch in branches(union) if matches(written, branch))
    return (
        first
        if first is not exact and (written["type"], first["type"]) in _LOSSY_PROMOTIONS
        else None
    )


def has_moved_branch(writer: Node, reader: Node) -> bool:
    """Return whether a union's branch has another index in the reader's schema."""
    return any(
        _index(pair.writer, pair.written_as) != _index(pair.reader, pair.declared)
        for pair in _type_pairs(writer, reader)
    )


def _index(branch: Node | None, union: Node) -> int | None:
    return next((index for index, node in enumerate(branches(union)) if node is branch), None)


def _mismatch(written: Node, declared: Node) -> str:
    detail = f"The writer's {type_text(written)} does not match the reader's {type_text(declared)}."
    same_kind = [branch for branch in branches(declared) if branch["type"] == written["type"]]
    if len(same_kind) == 1 and written.get("size") == same_kind[0].get("size"):
        detail += f" If it is renamed, the reader needs the alias {written['name']}."
    return detail


def _record_findings(path: str, writer: Node, reader: Node) -> Iterator[Finding]:
    sources = [source_field(writer, field) for field in reader["fields"]]
    read_names = {source["name"] for source in sources if source}
    ignored = [field for field in writer["fields"] if field["name"] not in read_names]
    for field in (
        field for field, source in zip(reader["fields"], sources, strict=True) if not source
    ):
        field_path = child(path, field["name"])
        alike = (
            other["name"]
            for other in ignored
            if type_text(other["type"]) == type_text(field["type"])
        )
        old_name = next(alike, None)
        if "default" not in field:
            remedy = f" If it is {old_name} renamed, the reader needs that alias." * bool(old_name)
            yield Finding(
                "error", field_path, f"The writer lacks it, and it has no default.{remedy}"
            )
        elif renamed := [
            other["name"] for other in ignored if field["name"] in other.get("aliases", [])
        ]:
            detail = (
                f"It is renamed to {renamed[0]}, and only a reader's aliases apply, so it gets "
                "its default."
            )
            yield Finding("silently wrong", field_path, detail)
        elif old_name:
            yield Finding(
                "safe",
                field_path,
                f"{field_path} gets its default, and {old_name} is ignored. If one is the other "
                "renamed, its value is lost unless the reader has an alias.",
            )


def _enum_findings(path: str, writer: Node, reader: Node) -> Iterator[Finding]:
    unknown = ", ".join(symbol for symbol in writer["symbols"] if symbol not in reader["symbols"])
    if unknown and "default" in reader:
        yield Finding(
            "safe", path, f"In {path or 'the enum'}, {unknown} is read as {reader['default']}."
        )
    elif unknown:
        detail = f"The reader's {short_name(reader)} lacks {unknown}, and has no default symbol."
        yield Finding("error", path, detail)


def _logical_type_findings(path: str, writer: Node, reader: Node) -> Iterator[Finding]:
    pair = f"{type_text(writer)} is read as {type_text(reader)}"
    logical_types = writer.get("logicalType"), reader.get("logicalType")
    if logical_types == ("decimal", "decimal"):
        rule = "By the specification, decimals match only if their scale and precision do"
        if writer.get("scale", 0) != reader.get("scale", 0):
            detail = f"{pair}. {rule}, and a library that does not check moves the decimal point."
            yield Finding("silently wrong", path, detail)
        elif writer.get("precision") != reader.get("precision"):
            yield Finding("error", path, f"{pair}. {rule}.")
    elif logical_types[0] != logical_types[1] and logical_types != ("uuid", None):
        detail = (
            f"It depends on the library: {pair}. The specification resolves only the underlying "
            "types, so some libraries convert the value, and others pass it on unchanged."
        )
        yield Finding("not tried", path, detail)


def changes(old: Node, new: Node) -> Iterator[Change]:
    if type_text(old) != type_text(new):
        yield Change("The top level", f"changed from `{type_text(old)}` to `{type_text(new)}`")
    for path, before, _, after, _ in _type_pairs(old, new):
        if after and before["type"] == "record":
            yield from _record_changes(path, before, after)
        elif after and before["type"] == "enum":
            yield from (
                Change(path or "The top level", text) for text in _enum_changes(before, after)
            )


def _record_changes(path: str, old: Node, new: Node) -> Iterator[Change]:
    kept = set()
    for field in new["fields"]:
        source = source_field(old, field)
        if source is None:
            yield Change(child(path, field["name"]), f"added as `{_declaration(field)}`")
            continue
        kept.add(source["name"])
        field_path = child(path, source["name"])
        if source["name"] != field["name"]:
            yield Change(field_path, f"renamed to {field['name']}, with an alias")
        if _declaration(source) != _declaration(field):
            yield Change(
                field_path, f"changed from `{_declaration(source)}` to `{_declaration(field)}`"
            )
    yield from (
        Change(child(path, field["name"]), "removed")
        for field in old["fields"]
        if field["name"] not in kept
    )


def _declaration(field: Node) -> str:
    default = f" = {format_value(field['default'])}" if "default" in field else ""
    return type_text(field["type"]) + default


def _enum_changes(old: Node, new: Node) -> Iterator[str]:
    if added := [symbol for symbol in new["symbols"] if symbol not in old["symbols"]]:
        yield f"an enum that gains {', '.join(added)}"
    if removed := [symbol for symbol in old["symbols"] if symbol not in new["symbols"]]:
        yield f"an enum that loses {', '.join(removed)}"
    if old.get("default") != new.get("default"):
        yield f"an enum whose default symbol is now {new.get('default', 'unset')}"
