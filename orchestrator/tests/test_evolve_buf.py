"""The reference verdict on random Protobuf changes, against `buf breaking` with its WIRE rules."""

import copy
import json
import random
import subprocess
from collections import Counter
from dataclasses import dataclass, field

from google.protobuf import message_factory
from google.protobuf.descriptor import FieldDescriptor as Proto
from google.protobuf.message import DecodeError

from serdemark.builder import toolchain
from serdemark.data.importers.protobuf import compiler
from serdemark.evolution.protobuf.pair import ProtobufPair
from serdemark.evolution.verdicts import overall

CASES = 400
SCALARS = ["int32", "int64", "uint32", "uint64", "sint32", "sint64", "fixed32", "sfixed32"]
SCALARS += ["fixed64", "sfixed64", "bool", "float", "double", "string", "bytes"]

ONLY_WE_REJECT = {
    "type": "an overflow, a changed sign, or bytes that are not UTF-8",
    "swap numbers": "two fields of one type exchange their values",
    "swap symbols": "two enum values exchange their meanings",
    "add symbol": "a closed enum drops the new value",
    "remove symbol": "a closed enum drops the old value",
    "add case": "the reader sees the oneof as unset",
    "remove": "the reader sees the oneof as unset",
}
"""The changes that buf permits, and the loss that a round trip must show."""
ONLY_BUF_REJECTS = {
    "remove": "the number is not reserved, which is a risk only for a later change",
    "remove symbol": "the same, in an open enum",
    "rename type": "a type's name is not on the wire",
    "move into oneof": "a oneof of one field is an optional field on the wire",
    "type": "the two types give every value the same meaning, as an enum and int32 do",
    "label": "presence changes, but no value does",
}
"""The changes that buf rejects, and in which a round trip must show no loss."""


@dataclass
class Member:
    name: str
    number: int
    type: str
    label: str
    oneof: str = ""
    default: str = ""


@dataclass
class Schema:
    syntax: str
    members: list
    symbols: dict = field(default_factory=lambda: {"ZERO": 0, "ONE": 1, "TWO": 2})
    inner: str = "Inner"
    reserved: str = ""

    def text(self, package):
        lines = [self.reserved]
        for member in sorted(self.members, key=lambda member: member.oneof):
            type_ = self.inner if member.type == "Inner" else member.type
            label = "" if member.oneof else member.label
            lines.append(f"{label} {type_} {member.name} = {member.number}{member.default};")
        for oneof in sorted({member.oneof for member in self.members} - {""}, reverse=True):
            count = sum(member.oneof == oneof for member in self.members)
            lines = [f"oneof {oneof} {{ {' '.join(lines[-count:])} }}", *lines[:-count]]
        symbols = " ".join(f"{name} = {number};" for name, number in self.symbols.items())
        return (
            f'syntax = "{self.syntax}"; package {package}; enum Kind {{ {symbols} }} '
            f"message {self.inner} {{ optional int32 x = 1; }} message Root {{ {' '.join(lines)} }}"
        )


def random_label(rng, syntax):
    return rng.choice(["optional", "repeated", "required" if syntax == "proto2" else ""])


def random_schema(rng):
    syntax = rng.choice(["proto2", "proto3"])
    types = [*rng.choices([*SCALARS, "Inner"], k=3), "Kind", "Inner"]
    members = [
        Member(f"f{number}", number, type_, random_label(rng, syntax))
        for number, type_ in enumerate([*types, types[0], "string", "int32"], 1)
    ]
    members[5].label = members[0].label
    members[6].oneof = members[7].oneof = "choice"
    return Schema(syntax, members)


def mutate(rng, schema):
    """Make one random change, and return its kind."""
    members, plain = schema.members, rng.choice(schema.members[:6])
    kind = rng.choice(
        [
            *{**ONLY_WE_REJECT, **ONLY_BUF_REJECTS},
            "type",
            "type",
            "add",
            "rename",
            "renumber",
            "default",
        ]
    )
    match kind:
        case "type":
            rng.choice(members).type = rng.choice([*SCALARS, "Kind"])
        case "label":
            plain.label = random_label(rng, schema.syntax)
        case "swap numbers":
            other = rng.choice([members[0], members[5]])
            plain.number, other.number = other.number, plain.number
        case "swap symbols":
            schema.symbols |= {"ONE": 2, "TWO": 1}
        case "add symbol":
            schema.symbols["THREE"] = 3
        case "remove symbol":
            del schema.symbols["TWO"]
        case "add" | "add case":
            oneof = "choice" if kind == "add case" else ""
            members.append(
                Member("added", 20, rng.choice(SCALARS), random_label(rng, schema.syntax), oneof)
            )
        case "remove":
            removed = members.pop(rng.randrange(len(members)))
            schema.reserved = rng.choice(["", f"reserved {removed.number};"])
        case "rename":
            plain.name = "renamed"
        case "renumber":
            plain.number = 20
        case "rename type":
            schema.inner = "Renamed"
        case "move into oneof":
            plain.oneof = rng.choice(["choice", "alone"])
        case "default" if schema.syntax == "proto2" and members[3].label == "optional":
            members[3].default = " [default = TWO]"
    return kind


def random_message(rng, descriptor):
    message = message_factory.GetMessageClass(descriptor)()
    for member in descriptor.fields:
        count = (
            rng.randint(0, 2)
            if member.is_repeated
            else int(member.is_required or rng.random() < 0.5)
        )
        for _ in range(count):
            if member.message_type:
                container = getattr(message, member.name)
                (container.add() if member.is_repeated else container).x = rng.randint(1, 99)
            elif member.is_repeated:
                getattr(message, member.name).append(random_scalar(rng, member))
            else:
                setattr(message, member.name, random_scalar(rng, member))
    return message


def random_scalar(rng, member):
    if member.enum_type:
        return rng.choice(member.enum_type.values).number
    by_type = {
        Proto.CPPTYPE_INT32: rng.randint(-(2**31), 2**31 - 1),
        Proto.CPPTYPE_INT64: rng.randint(-(2**63), 2**63 - 1),
        Proto.CPPTYPE_UINT32: rng.getrandbits(32),
        Proto.CPPTYPE_UINT64: rng.getrandbits(64),
        Proto.CPPTYPE_BOOL: rng.random() < 0.5,
        Proto.CPPTYPE_STRING: rng.randbytes(4)
        if member.type == Proto.TYPE_BYTES
        else f"é{rng.random()}",
    }
    return by_type.get(member.cpp_type, rng.random())


def meaning(message, name, by_symbol):
    """Return a field's values as a list that can be compared across schemas."""
    member, value = message.DESCRIPTOR.fields_by_name[name], getattr(message, name)
    items = list(value) if member.is_repeated else [value]
    if member.message_type:
        return [item.SerializeToString() for item in items if item.ByteSize()]
    if by_symbol:
        return [by_symbol(member.enum_type, item) for item in items]
    return [item.encode() if isinstance(item, str) else item for item in items]


def loses_something(rng, writer, reader):
    """Return whether any of 200 random messages means something else to the reader."""
    enums = [descriptor.file.enum_types_by_name["Kind"] for descriptor in (writer, reader)]
    shared = set.intersection(*(set(enum.values_by_name) for enum in enums))

    def symbol(enum, number):
        value = enum.values_by_number.get(number)
        return value.name if value and value.name in shared else number

    for _ in range(200):
        sent = random_message(rng, writer)
        try:
            read = message_factory.GetMessageClass(reader).FromString(sent.SerializeToString())
        except DecodeError:
            return True
        if not read.IsInitialized() or (
            sent.WhichOneof("choice") and not read.WhichOneof("choice")
        ):
            return True
        for name in set(writer.fields_by_name) & set(reader.fields_by_name):
            are_enums = all(side.fields_by_name[name].enum_type for side in (writer, reader))
            if meaning(sent, name, are_enums and symbol) != meaning(
                read, name, are_enums and symbol
            ):
                return True
    return False


def compile_cases(folder, schemas):
    """Write each schema in a package of its own, and return the root messages."""
    folder.mkdir()
    (folder / "buf.yaml").write_text("version: v2\nbreaking:\n  use: [WIRE]\n")
    for index, schema in enumerate(schemas):
        (folder / f"{index}.proto").write_text(schema.text(f"p{index}"))
    imports = "".join(f'import "{index}.proto";' for index in range(CASES))
    fields = "".join(f"p{index}.Root case{index} = {index + 1};" for index in range(CASES))
    (index_file := folder / "all.proto").write_text(
        f'syntax = "proto3"; {imports} message All {{ {fields} }}'
    )
    return [member.message_type for member in compiler.compile_root(index_file, "All", []).fields]


def test_every_disagreement_with_buf_is_documented_and_a_round_trip_shows_it(tmp_path):
    rng = random.Random(1)
    old_schemas = [random_schema(rng) for _ in range(CASES)]
    new_schemas = copy.deepcopy(old_schemas)
    kinds = [mutate(rng, schema) for schema in new_schemas]
    old_roots, new_roots = (
        compile_cases(tmp_path / "old", old_schemas),
        compile_cases(tmp_path / "new", new_schemas),
    )
    buf = toolchain.install(["buf==1.66.0"]).path / "bin" / "buf"
    command = [buf, "breaking", ".", "--against", "../old", "--error-format", "json"]
    output = subprocess.run(
        command, cwd=tmp_path / "new", capture_output=True, text=True, check=False
    )
    assert output.returncode == 100, output.stderr
    rejected_by_buf = {json.loads(line)["path"] for line in output.stdout.splitlines()}
    outcomes = Counter()
    for index, (kind, old, new) in enumerate(zip(kinds, old_roots, new_roots, strict=True)):
        pairs = (
            ProtobufPair(old, new, is_reader_new=True),
            ProtobufPair(new, old, is_reader_new=False),
        )
        verdicts = [overall(pair.findings).verdict for pair in pairs]
        we_reject, buf_rejects = verdicts != ["safe", "safe"], f"{index}.proto" in rejected_by_buf
        outcomes[we_reject, buf_rejects] += 1
        if we_reject != buf_rejects:
            context = kind, verdicts, old_schemas[index].text("p"), new_schemas[index].text("p")
            assert kind in (ONLY_WE_REJECT if we_reject else ONLY_BUF_REJECTS), context
            losses = [loses_something(rng, pair.writer, pair.reader) for pair in pairs]
            assert losses == [verdict != "safe" for verdict in verdicts], context
    assert min(outcomes[True, True], outcomes[False, False]) > CASES / 6, outcomes
