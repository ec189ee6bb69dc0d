"""The changes between two Protobuf schemas, and the rules that no test message can check."""

from collections.abc import Iterator
from contextlib import suppress

from google.protobuf import descriptor_pb2
from google.protobuf.descriptor import FieldDescriptor as Proto

from serdemark.data.values import child
from serdemark.evolution.protobuf.fields import (
    INTEGER_RANGES,
    Descriptor,
    counterparts,
    declaration,
    fields_of,
    matched_fields,
    message_pairs,
    syntax_of,
    type_name,
)
from serdemark.evolution.verdicts import Change, Finding
from serdemark.iterables import unique


def changes(old: Descriptor, new: Descriptor) -> Iterator[Change]:
    syntaxes = (
        (syntax_of(pair.writer), syntax_of(pair.reader)) for pair in message_pairs(old, new)
    )
    for before, after in unique(pair for pair in syntaxes if pair[0] != pair[1]):
        yield Change("The syntax", f"changed from {before} to {after}")
    for pair in message_pairs(old, new):
        matches = counterparts(pair.writer, pair.reader)
        for number, field in fields_of(pair.writer).items():
            path, match = child(pair.path, field.name), matches.get(number)
            if match is None:
                is_free = number not in fields_of(pair.reader) and not _is_reserved(
                    pair.reader, number
                )
                advice = f". Reserve number {number}, so that it is never reused" * is_free
                yield Change(path, f"removed{advice}")
            else:
                yield from (Change(path, text) for text in _field_changes(field, match))
        for field in fields_of(pair.reader).values():
            if field not in matches.values():
                description = f"added as `{declaration(field)}`, with number {field.number}"
                yield Change(child(pair.path, field.name), description)


def _field_changes(old: Descriptor, new: Descriptor) -> Iterator[str]:
    if old.name != new.name:
        yield (
            f"replaced by {new.name}" if _is_reuse(old, new) else f"taken as renamed to {new.name}"
        )
    if old.number != new.number:
        yield f"renumbered from {old.number} to {new.number}"
    if declaration(old) != declaration(new):
        yield f"changed from `{declaration(old)}` to `{declaration(new)}`"
    if old.enum_type and new.enum_type:
        old_symbols, new_symbols = (
            [f"{symbol.name} = {symbol.number}" for symbol in field.enum_type.values]
            for field in (old, new)
        )
        if added := [symbol for symbol in new_symbols if symbol not in old_symbols]:
            yield f"an enum that gains {', '.join(added)}"
        if removed := [symbol for symbol in old_symbols if symbol not in new_symbols]:
            yield f"an enum that loses {', '.join(removed)}"
        if not (added or removed) and old_symbols[0] != new_symbols[0]:
            yield f"an enum whose first value is now {new_symbols[0]}"


def reused_numbers(old: Descriptor, new: Descriptor) -> Iterator[Finding]:
    """Find the numbers that have a new meaning, even where the bytes still parse."""
    for pair in message_pairs(old, new):
        for field, match in matched_fields(pair):
            path = child(pair.path, field.name)
            if _is_reuse(field, match):
                yield _reuse(
                    path,
                    f"Number {field.number} is reused: it was `{declaration(field)} {field.name}`, "
                    f"and is now `{declaration(match)} {match.name}`.",
                )
            elif _has_unrelated_type(field, match):
                yield _reuse(
                    path,
                    (
                        f"Its type was {type_name(field)}, and is now {type_name(match)}, which "
                        "means something else."
                    ),
                )
            if field.enum_type and match.enum_type:
                yield from _reused_enum_numbers(path, field.enum_type, match.enum_type)
        for number, field in fields_of(pair.reader).items():
            if _is_reserved(pair.writer, number):
                detail = f"Number {number} is reused: it was reserved, so older data may have it."
                yield _reuse(child(pair.path, field.name), detail)


def _reused_enum_numbers(path: str, old: Descriptor, new: Descriptor) -> Iterator[Finding]:
    old_definition, new_definition = (
        descriptor_pb2.EnumDescriptorProto(),
        descriptor_pb2.EnumDescriptorProto(),
    )
    old.CopyToProto(old_definition)
    new.CopyToProto(new_definition)
    for symbol in new.values:
        previous = old.values_by_number.get(symbol.number)
        if any(span.start <= symbol.number <= span.end for span in old_definition.reserved_range):
            yield _reuse(path, f"{symbol.name} reuses number {symbol.number}, which was reserved.")
        elif previous and previous.name in new_definition.reserved_name:
            yield _reuse(path, f"{symbol.name} reuses the number of the retired {previous.name}.")


def _reuse(path: str, cause: str) -> Finding:
    return Finding("silently wrong", path, f"{cause} Use a number that was never used.")


def notes(writer: Descriptor, reader: Descriptor) -> Iterator[Finding]:
    """Yield the differences that are safe on the wire, but that the user should know of."""
    for pair in message_pairs(writer, reader):
        for field, match in matched_fields(pair):
            path = child(pair.path, field.name)
            if field.name != match.name and not _is_reuse(field, match):
                yield Finding(
                    "safe",
                    path,
                    f"{path} is read as {match.name}, which is right only if it is the same field. "
                    "Protobuf's JSON and text forms use names, so there it is lost.",
                )
            if field.enum_type and match.enum_type:
                yield from _enum_notes(path, field.enum_type, match.enum_type)
            if _loses_presence(field, match) or _loses_presence(match, field):
                yield Finding("safe", path, f"An unset {path} cannot be told from its zero value.")
            if field.type == match.type == Proto.TYPE_STRING and syntax_of(
                field
            ) == "proto2" != syntax_of(match):
                detail = (
                    "A proto2 writer does not check that strings are UTF-8, and the reader "
                    "rejects any that are not."
                )
                yield Finding("safe", "", detail)


def _loses_presence(field: Descriptor, match: Descriptor) -> bool:
    can_be_unset = field.has_presence and not field.is_required
    return can_be_unset and not (match.has_presence or match.is_repeated)


def _enum_notes(path: str, writer: Descriptor, reader: Descriptor) -> Iterator[Finding]:
    for symbol in (symbol for symbol in writer.values if symbol.name not in reader.values_by_name):
        if (other := reader.values_by_number.get(symbol.number)) is None:
            if not reader.is_closed:
                detail = f"is read as the unknown number {symbol.number}, which code must handle"
                yield Finding("safe", path, f"In {path}, {symbol.name} {detail}.")
        elif other.name not in writer.values_by_name:
            detail = f"is read as {other.name}, which is right only if it means the same"
            yield Finding("safe", path, f"In {path}, {symbol.name} {detail}.")


def _is_reuse(first: Descriptor, second: Descriptor) -> bool:
    """Return whether two fields with one number differ by too much for a rename."""
    if first.name == second.name:
        return False
    is_retired = any(
        field.name in _definition(other.containing_type).reserved_name
        for field, other in ((first, second), (second, first))
    )
    if is_retired or _kind(first) != _kind(second):
        return True
    first_type, second_type = (field.message_type or field.enum_type for field in (first, second))
    if first_type is None or first_type.name == second_type.name:
        return False
    first_names, second_names = _member_names(first), _member_names(second)
    return bool(first_names and second_names) and first_names.isdisjoint(second_names)


def _has_unrelated_type(old: Descriptor, new: Descriptor) -> bool:
    """Return whether a field's message or enum is replaced by another one, and not renamed."""
    old_type, new_type = (field.message_type or field.enum_type for field in (old, new))
    if not (old_type and new_type) or old_type.name == new_type.name or old.type != new.type:
        return False
    files = {old_type.file.name, new_type.file.name}
    if all(name.startswith("google/") for name in files):  # A trial judges two wrapped scalars.
        return files != {"google/protobuf/wrappers.proto"}
    is_kept = _is_defined(old_type, new.file) and _is_defined(new_type, old.file)
    return is_kept and _member_names(old) != _member_names(new)


def _is_defined(type_: Descriptor, file: Descriptor) -> bool:
    with suppress(KeyError):
        return bool(file.pool.FindFileContainingSymbol(type_.full_name))
    return False


def _member_names(field: Descriptor) -> set[str]:
    return {
        *(
            field.message_type.fields_by_name
            if field.message_type
            else field.enum_type.values_by_name
        )
    }


def _kind(field: Descriptor) -> tuple[object, bool]:
    """Return what a field holds, apart from the width of an integer."""
    kind = Proto.CPPTYPE_INT64 if field.cpp_type in INTEGER_RANGES else field.cpp_type
    return kind, field.is_repeated


def _definition(message: Descriptor) -> descriptor_pb2.DescriptorProto:
    message.CopyToProto(definition := descriptor_pb2.DescriptorProto())
    return definition


def _is_reserved(message: Descriptor, number: int) -> bool:
    return any(span.start <= number < span.end for span in _definition(message).reserved_range)
