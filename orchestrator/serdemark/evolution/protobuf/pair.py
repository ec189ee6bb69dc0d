"""A writer's `.proto` and a reader's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.message import DecodeError

from serdemark.data.dataset import Dataset
from serdemark.evolution.protobuf import equivalent, roots, rules, trees
from serdemark.evolution.protobuf.comparison import compare
from serdemark.evolution.protobuf.fields import Descriptor
from serdemark.evolution.protobuf.generator import Generator
from serdemark.evolution.schema_pair import Message, SchemaPair
from serdemark.evolution.verdicts import Change, Finding
from serdemark.spec import ImportOptions


def read_pairs(
    old_path: Path, new_path: Path, options: ImportOptions
) -> tuple["ProtobufPair", "ProtobufPair"]:
    """Return the pair in which the old schema reads, and the one in which the new one does."""
    old, new = roots.read(old_path, new_path, options)
    return ProtobufPair(new, old, is_reader_new=False), ProtobufPair(old, new, is_reader_new=True)


@dataclass(eq=False)
class ProtobufPair(SchemaPair):
    format = "protobuf"

    writer: Descriptor
    reader: Descriptor
    is_reader_new: bool

    @cached_property
    def findings_for_all_libraries(self) -> list[Finding]:
        versions = (self.writer, self.reader) if self.is_reader_new else (self.reader, self.writer)
        return list(rules.reused_numbers(*versions))

    def equivalent_dataset(self, has_unions: bool) -> Dataset:
        return equivalent.dataset(
            self.writer, [message.data for message in self.messages], has_unions
        )

    def unchanged(self) -> "ProtobufPair":
        return ProtobufPair(self.writer, self.writer, self.is_reader_new)

    def changes(self) -> Iterator[Change]:
        return rules.changes(self.writer, self.reader)

    def judge_output(self, message: Message, output: bytes) -> list[Finding]:
        with suppress(DecodeError, UnicodeError):
            parsed = trees.parse(self._open_reader, output)
            missing = parsed.FindInitializationErrors()
            detail = "It is required and absent, but the library reports no error."
            findings = [Finding("silently wrong", _unindexed(path), detail) for path in missing]
            return findings + list(
                compare(self.writer, message.value, self.reader, trees.to_tree(parsed))
            )
        return [
            Finding("silently wrong", message.path, "It reads a string that is not valid UTF-8.")
        ]

    def save(self, folder: Path) -> dict[str, str]:
        path = folder / "reader.binpb"
        path.write_bytes(
            descriptor_pb2.FileDescriptorSet(file=_files(self.reader)).SerializeToString()
        )
        return {"SERDEMARK_READER_FILE": str(path), "SERDEMARK_MESSAGE_NAME": self.reader.full_name}

    def _generate_messages(self) -> Iterator[Message]:
        for path, tree in Generator().messages(self.writer, self.reader):
            data = trees.encode(self.writer, tree)
            yield Message(path, trees.to_tree(trees.parse(self.writer, data)), data)

    def _rule_findings(self) -> Iterator[Finding]:
        yield from self.findings_for_all_libraries
        yield from rules.notes(self.writer, self.reader)

    def _read_with_reference(self, message: Message) -> list[Finding]:
        try:
            parsed = trees.parse(self.reader, message.data)
            tree = trees.to_tree(parsed)
        except (DecodeError, UnicodeError) as error:
            is_text = "utf" in str(error).lower()
            cause = (
                "is not valid UTF-8, as a string must be"
                if is_text
                else "does not parse as the reader's type"
            )
            return [Finding("error", message.path, f"The reader rejects a value that {cause}.")]
        # Python parses such a message, but C++, Go and Java reject it.
        if missing := parsed.FindInitializationErrors():
            detail = "The reader requires it, and the writer's message can lack it."
            return [Finding("error", _unindexed(path), detail) for path in missing]
        return list(compare(self.writer, message.value, self.reader, tree))

    @cached_property
    def _open_reader(self) -> Descriptor:
        """The reader's message with integers for enums, to show the numbers that a library kept."""
        pool = descriptor_pool.DescriptorPool()
        for file in _files(self.reader):
            messages = list(file.message_type)
            fields = list(file.extension)
            for message in messages:
                messages += message.nested_type
                fields += [*message.field, *message.extension]
            for field in (field for field in fields if field.type == field.TYPE_ENUM):
                field.type = field.TYPE_INT32
                field.ClearField("type_name")
                field.ClearField("default_value")
            pool.Add(file)
        return pool.FindMessageTypeByName(self.reader.full_name)


def _files(message: Descriptor) -> list[descriptor_pb2.FileDescriptorProto]:
    """Return copies of the files that define a message, imports first."""
    ordered: dict[str, descriptor_pb2.FileDescriptorProto] = {}

    def add(file: Descriptor) -> None:
        if file.name not in ordered:
            for dependency in file.dependencies:
                add(dependency)
            ordered[file.name] = descriptor_pb2.FileDescriptorProto.FromString(file.serialized_pb)

    add(message.file)
    return list(ordered.values())


def _unindexed(path: str) -> str:
    return re.sub(r"\[[^]]*\]", "[]", path)
