"""Messages as Kafka's tools and gRPC write them, and the limits on reading them."""

import gzip
import io
import json
import struct
import subprocess
import sys

import fastavro
import pytest

from commands import invoke
from serdemark.data import dataset
from serdemark.data.importers import avro_binary, container, sampling
from serdemark.data.importers.documents import Document
from serdemark.data.importers.importer import import_file
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

BOOKS = ({"id": 1, "title": "Emma"}, {"id": 2, "title": "Kim"})
TEXTS = [json.dumps(book) for book in BOOKS]
FIELDS = [{"name": "id", "type": "int"}, {"name": "title", "type": "string"}]
AVSC = {"type": "record", "name": "Book", "namespace": "shop", "fields": FIELDS}
PROTO = """
syntax = "proto3";
import "google/protobuf/any.proto";
message Book { int32 id = 1; string title = 2; }
message Shelf { Shelf above = 1; google.protobuf.Any label = 2; }
"""
PROTO_BYTES = [b"\x08\x01\x12\x04Emma", b"\x08\x02\x12\x03Kim"]
AVRO_BYTES = [b"\x02\x08Emma", b"\x04\x06Kim"]
HEADER = b"\0\0\0\0\x07"
POSITION = {"topic": "books", "partition": 0, "offset": 1}


@pytest.fixture
def read(tmp_path):
    def read(content, name="in.txt", schema=None, **options):
        path = tmp_path / name
        if isinstance(content, list):
            path.mkdir()
            for number, data in enumerate(content):
                (path / f"{number}.bin").write_bytes(data)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        if schema:
            is_proto = isinstance(schema, str)
            options["schema"] = tmp_path / ("book.proto" if is_proto else "book.avsc")
            options["schema"].write_text(schema if is_proto else json.dumps(schema))
        return import_file(path, ImportOptions(**options))

    return read


def lines(values, indent=None):
    return "".join(json.dumps(value, indent=indent) + "\n" for value in values)


def grpc(data, flag=0):
    return struct.pack(">BI", flag, len(data)) + data


@pytest.mark.parametrize(
    "content",
    [
        f"{TEXTS[0]}\nnull\n{TEXTS[1]}\n",
        f"null\n{TEXTS[0]}\n{TEXTS[1]}\n",
        f'{{"id":1}}\t{TEXTS[0]}\n{{"id":1}}\tnull\n{{"id":2}}\t{TEXTS[1]}\n',
        f"a\tnull\r\na\t{TEXTS[0]}\r\nnull\t{TEXTS[1]}\r\n",
        f"a:{TEXTS[0]}\nb:null\nb:{TEXTS[1]}\n",
        "".join(
            f"CreateTime:17\tPartition:0\tStruct{{id=1}}\t{text}\n" for text in [*TEXTS, "null"]
        ),
        HEADER + TEXTS[0].encode() + b"\nnull\n" + HEADER + TEXTS[1].encode(),
        lines(POSITION | {"key": "k", "payload": text} for text in [*TEXTS, None]),
        lines(POSITION | {"payload": text and HEADER.decode() + text} for text in [*TEXTS, None]),
        json.dumps([POSITION | {"ts": 1, "new": 1, "payload": text} for text in [*TEXTS, None]]),
        lines([POSITION | {"timestamp": 1}, *(POSITION | {"value": text} for text in TEXTS)], 2),
    ],
)
def test_a_dump_gives_its_messages_and_counts_its_tombstones(read, content):
    result = read(content)
    assert result.dataset.values == BOOKS and "1 tombstone" in "".join(result.notes)


def test_select_picks_the_message_or_keeps_the_line(read):
    batch = {"Records": [{"body": json.dumps({"book": book})} for book in BOOKS]}
    assert read(json.dumps(batch), select="Records[].body.book").dataset.values == BOOKS
    envelope = POSITION | {"payload": TEXTS[0]}
    assert read(lines([envelope]), select=".").dataset.values == (envelope,)
    with pytest.raises(UserError, match="--select bdy names nothing"):
        read(lines([batch, batch]), select="bdy")


def test_a_message_that_only_resembles_a_dump_is_left_alone(read):
    reading = POSITION | {"value": "high", "sensor": 4}
    assert read(lines([reading] * 2)).dataset.values == (reading,) * 2
    assert read('{"a":\t[1]\n}').dataset.values == ({"a": [1]},)
    assert read('id\ttags\n1\t["a"]\n').dataset.description.startswith("A table")


def test_a_payload_that_is_not_json_is_refused(read):
    with pytest.raises(UserError, match="line 1: the message is not one JSON value"):
        read(lines([POSITION | {"payload": "\x02\x08Emma"}]))


def test_messages_can_be_piped_in(tmp_path):
    command = [sys.executable, "-m", "serdemark", "infer", "-", "--out", tmp_path / "out"]
    subprocess.run(command, input=lines(BOOKS).encode(), check=True, capture_output=True)
    assert dataset.load(tmp_path / "out").values == BOOKS


@pytest.mark.parametrize(
    ("schema", "content"),
    [
        (AVSC, [HEADER + data for data in AVRO_BYTES]),
        (AVSC, b"".join(HEADER + data + b"\n" for data in AVRO_BYTES)),
        (AVSC, AVRO_BYTES),
        ({"subject": "books-value", "id": 7, "schema": json.dumps(AVSC)}, lines(BOOKS)),
        (PROTO, [b"\0\0\0\0\x09\0" + data for data in PROTO_BYTES]),
        (PROTO, grpc(PROTO_BYTES[0]) + grpc(gzip.compress(PROTO_BYTES[1], mtime=0), flag=1)),
        (PROTO, f"a\t{TEXTS[0]}\na\tnull\nb\t{TEXTS[1]}\n"),
    ],
)
def test_framing_is_removed(read, schema, content):
    assert read(content, schema=schema, root="Book").dataset.values == BOOKS


@pytest.mark.parametrize(
    ("schema", "content", "message"),
    [
        (PROTO, b"".join(PROTO_BYTES), "the singular field id repeats"),
        (PROTO, b"".join(map(grpc, PROTO_BYTES))[:-1], "ends within one"),
        (PROTO, [HEADER + b"\x02\x02"], "this is a Shelf, not a Book"),
        (AVSC, [HEADER + AVRO_BYTES[0], b"\0\0\0\0\x08" + AVRO_BYTES[1]], "ids 7 and 8"),
        (AVSC, b"".join(AVRO_BYTES), "bytes are left"),
    ],
)
def test_doubtful_framing_is_refused(read, schema, content, message):
    with pytest.raises(UserError, match=message):
        read(content, schema=schema, root="Book")


def test_a_protobuf_message_may_be_too_deep_and_may_hold_a_well_known_type(read):
    data = b""
    for _ in range(120):
        length = bytes(
            [len(data)] if len(data) < 128 else [len(data) % 128 + 128, len(data) // 128]
        )
        data = b"\x0a" + length + data
    with pytest.raises(UserError, match="nested over 100 deep"):
        read(data, schema=PROTO, root="Shelf")
    label = {"@type": "type.googleapis.com/google.protobuf.Duration", "value": "2s"}
    result = read(json.dumps({"label": label}), schema=PROTO, root="Shelf")
    assert result.dataset.values[0]["label"] == label


def test_avros_json_encoding_is_told_from_the_whole_file(read):
    price = {"type": "bytes", "logicalType": "decimal", "precision": 20, "scale": 2}
    schema = AVSC | {"fields": [{"name": "price", "type": price}, {"name": "raw", "type": "bytes"}]}
    messages = [{"price": "12", "raw": "abcd"}, {"price": "\x01\xf4", "raw": ""}]
    values = read(lines(messages), schema=schema).dataset.values
    assert values == ({"price": 0x3132, "raw": b"abcd"}, {"price": 500, "raw": b""})
    assert read(lines(messages[:1]), schema=schema).dataset.values[0]["price"] == 1200
    with pytest.raises(UserError, match="requires a decimal"):
        read(lines([{"price": "1,200.00", "raw": ""}]), schema=schema)


def test_an_avro_type_is_found_in_a_file_beside_the_schema(read, tmp_path):
    (tmp_path / "other.avsc").write_text(json.dumps(AVSC))
    fields = [{"name": "first", "type": "Book"}, {"name": "second", "type": "shop.Book"}]
    schema = {"type": "record", "name": "shop.Pair", "fields": fields}
    [value] = read(HEADER + b"".join(AVRO_BYTES), schema=schema).dataset.values
    assert tuple(value.values()) == BOOKS


def avro_long(number):
    fastavro.schemaless_writer(stream := io.BytesIO(), "long", number)
    return stream.getvalue()


@pytest.mark.parametrize("is_in_array", [False, True])
def test_a_billion_empty_avro_records_are_refused_early(read, monkeypatch, is_in_array):
    monkeypatch.setattr(avro_binary, "MAX_AVRO_OBJECTS", 1000)
    empty = {"type": "record", "name": "Empty", "fields": []}
    schema = {"type": "array", "items": empty} if is_in_array else empty
    fastavro.writer(stream := io.BytesIO(), schema, [], sync_marker=bytes(16))
    count, data = (1, avro_long(10**9) + b"\0") if is_in_array else (10**9, b"")
    with pytest.raises(UserError, match="records and collections, which is the limit"):
        read(stream.getvalue() + avro_long(count) + avro_long(len(data)) + data + bytes(16))


@pytest.mark.parametrize("codec", ["deflate", "bzip2", "xz", "snappy", "zstandard"])
def test_an_avro_block_is_unpacked_only_up_to_the_limit(read, monkeypatch, codec):
    fastavro.writer(stream := io.BytesIO(), AVSC, BOOKS * 500, codec=codec)
    assert read(stream.getvalue()).dataset.values == BOOKS * 500
    monkeypatch.setattr(container, "MAX_PAYLOAD_BYTES", 1000)
    with pytest.raises(UserError, match="blocks unpacks to over"):
        read(stream.getvalue())


@pytest.mark.parametrize("sizes", [[200] * 2000 + [20_000] * 2000, ([100] * 199 + [40_000]) * 100])
def test_the_sample_has_the_files_mean_size(sizes):
    messages = [Document(number, "", size) for number, size in enumerate(sizes)]
    sample = sampling.sample_messages(messages, ImportOptions())
    mean = sum(message.size for message in sample.items) / len(sample.items)
    assert len(sample.items) < len(sizes)
    assert mean == pytest.approx(sum(sizes) / len(sizes), rel=0.05)


def test_a_sample_of_a_given_length_warns_if_its_size_is_off(read):
    result = read(lines([{"text": "x"}] * 50 + [{"text": "x" * 5000}]), sample=5)
    assert len(result.dataset.values) == 5 and "on average than the file's" in result.notes[-1]


def test_a_run_compresses_the_stretches_of_a_sample(bench, tmp_path):
    (path := tmp_path / "many.jsonl").write_text(lines({"n": number} for number in range(300)))
    results = bench.run(data=path, datasets=(), sample=20, profile="quick", libraries="a")
    processes = [event for event in results.run.events if getattr(event, "batches", None)]
    assert processes[0].batches.keys() == {10, 100}


def test_a_node_project_keeps_a_key_named_proto(tmp_path):
    (path := tmp_path / "in.jsonl").write_text(lines([{"v": [{"__proto__": 1}]}, {"v": 1}]))
    invoke("source", "node/json", "--data", path, "--project", "--out", tmp_path / "out")
    assert '["__proto__"]: 1' in (tmp_path / "out" / "main.js").read_text()
