"""Schemas, values, their token encoding, and value equality."""

import json
import math
import random
import shutil
import struct
import subprocess
import sys

import pytest

import commands
import harness
from serdemark.data import avsc, dataset, tokens
from serdemark.data.differences import differences
from serdemark.errors import UserError

MILLIS = {"type": "long", "logicalType": "timestamp-millis"}
INTS = {"type": "array", "items": "int"}
INT_MAP = {"type": "map", "values": "int"}


def record_of(type_):
    return avsc.parse({"type": "record", "name": "R", "fields": [{"name": "f", "type": type_}]})


def changes(type_, original, returned):
    schema = record_of(type_)
    (decoded,) = tokens.decode(schema, tokens.encode(schema, [{"f": returned}]), 1)
    return [str(change) for change in differences(schema, {"f": original}, decoded)]


def test_tokens_match_the_documented_example():
    payload = dataset.load(commands.NOTE).payload()
    assert payload.tokens == "r 1490452166590 3 r x6f6e65 r x74776f r x7468726565"


def test_all_types_and_random_doubles_round_trip_exactly():
    payload = harness.ALL_TYPES_DATASET.payload()
    assert tokens.decode(payload.schema, payload.tokens, len(payload.values)) == list(
        payload.values
    )
    rng = random.Random(1)
    for (number,) in struct.iter_unpack("d", rng.randbytes(8 * 300)):
        assert changes("double", number, number) == []
        assert math.isnan(number) or changes("double", number, math.nextafter(number, 0))


@pytest.mark.parametrize(
    ("type_", "original", "returned", "expected"),
    [
        (INT_MAP, {"a": 1, "b": 2}, {"b": 2, "a": 1}, []),
        ("double", math.nan, -math.nan, []),
        ("double", -0.0, 0.0, ["f: gave -0.0, got back 0.0"]),
        (["null", "string"], None, "", ['f: gave null, got back ""']),
        (["null", INTS], [], None, ["f: gave 0 items, got back null"]),
        (INTS, [1, 2], [1, 3], ["f[1]: gave 2, got back 3"]),
        (INTS, [1, 2], [1], ["f: gave 2 items, got back 1 item"]),
        (INT_MAP, {"a": 1}, {}, ['f["a"]: gave 1, got back no such key']),
        (MILLIS, 0, 1, ["f: gave 1970-01-01T00:00:00Z, got back 1970-01-01T00:00:00.001000Z"]),
    ],
)
def test_differences_between_values(type_, original, returned, expected):
    assert changes(type_, original, returned) == expected


@pytest.mark.parametrize("text", ["", "r", "r 1 2", "x00", "r one", "r 1.5"])
def test_malformed_tokens_are_rejected(text):
    with pytest.raises(tokens.TokenError):
        tokens.decode(record_of("int"), text, 1)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("values.jsonl", ".590Z", ".590", "line 1: written is .* with a zone"),
        ("values.jsonl", '"two"', "2", r"lines\[1\].text is 2, but the schema requires a string"),
        ("values.jsonl", '"text":"one"', '"txet":"one"', r"lines\[0\].txet is not in record Line"),
        ("values.jsonl", "]}", "]", "line 1, column 95"),
        ("schema.avsc", '"string"', '["int", "int"]', "Line.text: give a union each type once"),
        ("schema.avsc", '"string"', '"decimal"', "Line.text: .* is not a supported type"),
        ("schema.avsc", '"name": "lines"', '"name": "written"', "two fields have the name written"),
        ("dataset.toml", '"lines"', '"line"', "main_list must name an array.*There are: lines"),
        ("dataset.toml", "description", "descriptoin", "description: Field required"),
    ],
)
def test_an_invalid_dataset_is_rejected_with_the_error_location(tmp_path, file, old, new, message):
    path = shutil.copytree(commands.NOTE, tmp_path / "note") / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=f"{file}: .*{message}"):
        dataset.load(path.parent)


@pytest.mark.parametrize("name", ["sales", "wide"])
def test_generated_datasets_match_their_scripts(name):
    folder = dataset.built_in()[name]
    generated = subprocess.check_output([sys.executable, folder / "generate.py"], text=True)
    assert generated == (folder / "values.jsonl").read_text()


@pytest.mark.parametrize(("name", "size"), [("media", 488), ("wide", 1_740), ("northwind", 24_988)])
def test_datasets_have_the_size_that_their_study_gives(name, size):
    values = dataset.find(name).values
    sizes = [len(json.dumps(value, ensure_ascii=False, separators=(",", ":"))) for value in values]
    assert sum(sizes) / len(sizes) == pytest.approx(size, rel=0.01)
