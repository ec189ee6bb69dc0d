"""Select the messages to compare in two `.proto` files."""

from collections.abc import Sequence
from pathlib import Path

from google.protobuf import descriptor_pb2

from serdemark.data.importers.protobuf import compiler
from serdemark.errors import UserError, about_file
from serdemark.evolution.protobuf.fields import Descriptor, message_pairs
from serdemark.spec import ImportOptions

_Pair = tuple[Descriptor, Descriptor]


def read(old_path: Path, new_path: Path, options: ImportOptions) -> _Pair:
    """Return the old and the new root. Without `--root`, they cover every message of the files."""

    def compile_(path: Path) -> Descriptor:
        with about_file(path):
            if options.root:
                return compiler.compile_root(path, options.root, options.proto_path)
            return compiler.compile_files(path, options.proto_path)[-1]

    old, new = compile_(old_path), compile_(new_path)
    if options.root:
        return old, new
    pairs = _outermost_pairs(old, new)
    if not pairs:
        raise UserError("the two files have no message in common. Give two versions of one file.")
    if len(pairs) == 1:
        return pairs[0]
    names = [_local_name(message).replace(".", "_") for message, _ in pairs]
    old_messages, new_messages = zip(*pairs, strict=True)
    return _wrapper(old, names, old_messages), _wrapper(new, names, new_messages)


def _outermost_pairs(old: Descriptor, new: Descriptor) -> list[_Pair]:
    """Match messages by name, and leave out those that another pair contains."""
    new_by_name = {_local_name(message): message for message in compiler.all_messages(new)}
    old_roots, new_roots = compiler.outermost_messages(old), compiler.outermost_messages(new)
    candidates = [
        (message, new_by_name[_local_name(message)])
        for message in (*old_roots, *compiler.all_messages(old))
        if _local_name(message) in new_by_name and not message.GetOptions().map_entry
    ]
    removed = [message for message in old_roots if _local_name(message) not in new_by_name]
    added = [message for message in new_roots if message.name not in old.message_types_by_name]
    if len(removed) == len(added) == 1:  # It is probably renamed.
        candidates.insert(0, (removed[0], added[0]))
    pairs: list[_Pair] = []
    covered: set[_Pair] = set()
    for pair in candidates:
        if pair not in covered:
            pairs.append(pair)
            covered |= {(inner.writer, inner.reader) for inner in message_pairs(*pair)}
    return pairs


def _local_name(message: Descriptor) -> str:
    return str(message.full_name.removeprefix(f"{message.file.package}."))


def _wrapper(file: Descriptor, names: Sequence[str], messages: Sequence[Descriptor]) -> Descriptor:
    """Return a new message with a field for each of the messages, so that one root has them all."""
    definition = descriptor_pb2.FileDescriptorProto(
        name="serdemark/all.proto", package="serdemark.all", dependency=[file.name], syntax="proto3"
    )
    wrapper = definition.message_type.add(name="Messages")
    for number, (name, message) in enumerate(zip(names, messages, strict=True), 1):
        field = wrapper.field.add(name=name, number=number, type_name=f".{message.full_name}")
        field.type, field.label = field.TYPE_MESSAGE, field.LABEL_OPTIONAL
    return file.pool.AddSerializedFile(definition.SerializeToString()).message_types_by_name[
        "Messages"
    ]
