"""The reference verdict on random Avro changes, against the checker in Apache's `avro` package."""

import copy
import io
import json
import random
import re
import struct
from collections import Counter

import avro.io
import avro.schema
import fastavro
import pytest
from avro.compatibility import ReaderWriterCompatibilityChecker, SchemaCompatibilityType

from serdemark.evolution.avro.pair import read_pairs
from serdemark.evolution.verdicts import overall
from serdemark.spec import ImportOptions

PRIMITIVES = {"int": 1, "long": 2, "float": 0.5, "double": 1.5, "string": "a", "bytes": "b"}
PRIMITIVES |= {"boolean": True, "null": None}
"""Each primitive type, with a default for it."""
SYMBOLS = list("ABCDE")


class RandomSchemas:
    def __init__(self, seed):
        self.random, self.names = random.Random(seed), (f"N{index}" for index in range(10_000))

    def type(self, depth):
        kinds = ["primitive"] * 4 + ["enum", "fixed"] + ["record", "array", "map", "union"] * depth
        match self.random.choice(kinds):
            case "enum":
                return {"type": "enum", "name": next(self.names), "symbols": self.symbols()}
            case "fixed":
                return {
                    "type": "fixed",
                    "name": next(self.names),
                    "size": self.random.randint(1, 2),
                }
            case "record":
                return self.record(depth - 1)
            case "array":
                return {"type": "array", "items": self.type(depth - 1)}
            case "map":
                return {"type": "map", "values": self.type(depth - 1)}
            case "union":
                return [*self.random.sample(list(PRIMITIVES), 2), self.record(0)]
        return self.random.choice(list(PRIMITIVES))

    def symbols(self):
        return self.random.sample(SYMBOLS, self.random.randint(2, 4))

    def record(self, depth):
        fields = [self.field(depth) for _ in range(self.random.randint(1, 3))]
        return {"type": "record", "name": next(self.names), "fields": fields}

    def field(self, depth):
        field = {"name": next(self.names).lower(), "type": self.type(depth)}
        if isinstance(field["type"], str) and self.random.random() < 0.5:
            field["default"] = PRIMITIVES[field["type"]]
        return field

    def mutated(self, node):
        """Return a type with one random change in it."""
        choose = self.random.choice
        match node:
            case {"type": "record", "fields": fields}:
                return self.mutated_record(node, fields)
            case {"type": "enum"}:
                symbols = self.symbols()
                enum = {"type": "enum", "name": node["name"], "symbols": symbols}
                return enum | choose([{}, {"default": symbols[0]}])
            case {"type": "fixed"}:
                return node | choose([{"size": 3}, self.renamed(node)])
            case {"type": "array"} | {"type": "map"}:
                key = "items" if node["type"] == "array" else "values"
                return node | {key: self.mutated(node[key])}
            case [*primitives, last]:
                primitives = choose([primitives[::-1], self.random.sample(list(PRIMITIVES), 2)])
                last = self.mutated(last) if isinstance(last, dict) else self.record(0)
                return choose([[*primitives, last], primitives, primitives[0]])
        other = choose([name for name in PRIMITIVES if name != node])
        return choose([other, other, [node, other], [other, node]])

    def mutated_record(self, record, fields):
        index = self.random.randrange(len(fields) or 1)
        match self.random.choice(["type"] * 4 + ["add", "remove", "rename", "reorder", "name"]):
            case "type" if fields:
                fields[index] = {
                    "name": fields[index]["name"],
                    "type": self.mutated(fields[index]["type"]),
                }
            case "remove" if fields:
                del fields[index]
            case "rename" if fields:
                renamed = self.renamed(fields[index])
                fields[index] |= renamed | {"name": renamed["name"].lower()}
            case "reorder":
                fields.reverse()
            case "name":
                record |= self.renamed(record)
            case _:
                fields.insert(index, self.field(0))
        return record

    def renamed(self, node):
        return {"name": next(self.names)} | self.random.choice([{}, {"aliases": [node["name"]]}])


def read_with_avro_package(data, writer, reader):
    return avro.io.DatumReader(writer, reader).read(avro.io.BinaryDecoder(io.BytesIO(data)))


def leaves(value):
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [leaf for item in items for leaf in leaves(item)]
    return [value]


def is_kept(data, writer, reader):
    """Return whether fastavro, given the unchanged schemas, reads every leaf that was written."""
    read = fastavro.schemaless_reader(io.BytesIO(data), writer.to_json(), reader.to_json())
    return all(
        leaf in leaves(read) for leaf in leaves(read_with_avro_package(data, writer, writer))
    )


def explain(pair, finding, writer, reader):
    """Return why we reject a change that the checker permits, after showing the loss."""
    messages = [message for message in pair.messages if message.path == finding.field]
    written = leaves(
        [
            read_with_avro_package(message.data, writer, writer)
            for message in messages or pair.messages
        ]
    )
    if "aliases" in finding.detail:
        assert not all(is_kept(message.data, writer, reader) for message in pair.messages)
        return "an old reader gives a renamed field its default"
    if "UTF-8" in finding.detail or "matches, string" in finding.detail:
        with pytest.raises(UnicodeDecodeError):
            [value.decode() for value in written if isinstance(value, bytes)]
        return "bytes that are not UTF-8 are read as a string"
    code = re.search(r"(?:since a|matches,) (float|double)", finding.detail)[1][0]
    integers = (value for value in written if type(value) is int)
    assert any(struct.unpack(code, struct.pack(code, value))[0] != value for value in integers)
    return "an integer is promoted to a floating-point type that rounds it"


def test_every_disagreement_with_the_checker_is_a_documented_loss(tmp_path):
    outcomes = Counter()
    paths = tmp_path / "old.avsc", tmp_path / "new.avsc"
    for seed in range(300):
        schemas = RandomSchemas(seed)
        old = schemas.record(2)
        new = schemas.mutated(copy.deepcopy(old))
        texts = [json.dumps(schema) for schema in (old, schemas.mutated(new) if seed % 2 else new)]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        parsed = [avro.schema.parse(text) for text in texts]
        pairs = read_pairs(*paths, ImportOptions())
        for pair, (reader, writer) in zip(pairs, (parsed, parsed[::-1]), strict=True):
            result = ReaderWriterCompatibilityChecker().get_compatibility(reader, writer)
            finding = overall(pair.findings)
            if result.compatibility is SchemaCompatibilityType.incompatible:
                assert finding.verdict in ("error", "silently wrong"), (
                    seed,
                    texts,
                    result.messages,
                )
                outcomes["both reject"] += 1
            elif finding.verdict == "safe":
                outcomes["both accept"] += 1
            else:
                outcomes[explain(pair, finding, writer, reader)] += 1
    assert len(outcomes) == 5 and min(outcomes["both reject"], outcomes["both accept"]) > 150, (
        outcomes
    )
