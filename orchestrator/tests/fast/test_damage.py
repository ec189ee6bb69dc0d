"""Whatever is damaged, the end is a result or a `UserError`. SERDEMARK_DAMAGE=10 tries more."""

import gzip
import io
import json
import lzma
import os
import random
import shutil
import tomllib
from contextlib import suppress

import fastavro
import pytest
import tomli_w

import damage
import saved
import scripted
from commands import NOTE, invoke
from serdemark.builder import manifest
from serdemark.data import dataset
from serdemark.data.importers.importer import import_file
from serdemark.errors import UserError
from serdemark.records.manifest import Unfinished
from serdemark.report.charts import drawing
from serdemark.spec import ImportOptions, RunSpec

EFFORT = int(os.environ.get("SERDEMARK_DAMAGE", "1"))
RECORD = {"id": 7, "name": "Zoë", "tags": ["a"], "at": "2024-03-25T10:00:00Z", "by": {"x": 0.5}}
AVSC = {
    "type": "record",
    "name": "Item",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "name", "type": ["null", "string"], "default": None},
        {"name": "tags", "type": {"type": "array", "items": "string"}},
        {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "by", "type": {"type": "map", "values": "double"}},
        {"name": "kind", "type": {"type": "enum", "name": "K", "symbols": ["A"]}, "default": "A"},
    ],
}
PROTO = b"""syntax = "proto3";
message Item { int64 id = 1; string name = 2; repeated string tags = 3; string at = 4;
  map<string, double> by = 5; }
"""
TABLE = 'name;price;day\n"Zoë; Jr.";1.234,5;25.03.2024\nLee;0,25;02.04.2024\n'


def avro(codec):
    file = io.BytesIO()
    fastavro.writer(file, AVSC, [RECORD | {"at": 1}] * 9, codec, sync_marker=b"s" * 16)
    return file.getvalue()


INPUTS = {
    "in.json": json.dumps({"items": [RECORD] * 2}).encode(),
    "in.jsonl": f"{json.dumps(RECORD)}\n".encode() * 3,
    "in.csv": TABLE.encode(),
    "in.tsv": TABLE.replace(";", "\t").encode("utf-16"),
    "in.txt": f"sep=;\n# A comment\n{TABLE}".encode("cp1252"),
    "in.csv.gz": gzip.compress(TABLE.encode(), mtime=0),
    **{f"{codec}.avro": avro(codec) for codec in ("null", "deflate", "snappy")},
}
FLAGS = [{}, {}, {"sample": 1}, {"header_row": 0}, {"header_row": 2}, {"delimiter": ";"}]
FLAGS += [{"encoding": "utf-16"}, {"decimal": "comma"}]


def seeds(count):
    """Yield a generator for each seed. A failure's output ends with the seed."""
    for seed in range(count * EFFORT):
        print("seed", seed)
        yield random.Random(seed)


def damaged_json(data, rng):
    if rng.random() < 0.2:
        return damage.to_bytes(data, rng)
    return json.dumps(damage.to_document(json.loads(data), rng)).encode()


def import_and_save(path, **settings):
    with damage.capped(), suppress(UserError):
        result = import_file(path, ImportOptions(**settings))
        assert result.dataset.digest
        dataset.save(result.dataset, path.parent / "out")


@pytest.mark.parametrize("name", INPUTS)
def test_a_damaged_input(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(INPUTS[name])
    assert import_file(path, ImportOptions()).dataset.values
    for rng in seeds(100):
        path.write_bytes(damage.to_bytes(INPUTS[name], rng))
        import_and_save(path, **rng.choice(FLAGS))


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [("s.avsc", json.dumps(AVSC).encode(), 200), ("s.proto", PROTO, 4)],
)
def test_a_damaged_schema_or_values_that_do_not_fit_it(tmp_path, name, content, count):
    path, schema, record = tmp_path / "in.jsonl", tmp_path / name, json.dumps(RECORD).encode()
    for rng in seeds(count):
        corrupt = damaged_json if name == "s.avsc" else damage.to_bytes
        for schema_bytes, values in (
            (corrupt(content, rng), record),
            (content, damaged_json(record, rng)),
        ):
            schema.write_bytes(schema_bytes)
            path.write_bytes(values)
            import_and_save(path, schema=schema)


@pytest.mark.parametrize("name", ["dataset.toml", "schema.avsc", "values.jsonl"])
def test_a_damaged_dataset_folder(tmp_path, name):
    folder = shutil.copytree(NOTE, tmp_path / "note")
    corrupt = damage.to_bytes if name == "dataset.toml" else damaged_json
    for rng in seeds(100):
        (folder / name).write_bytes(corrupt((NOTE / name).read_bytes(), rng))
        with damage.capped(), suppress(UserError):
            assert dataset.load(folder).digest


def test_a_damaged_manifest(tmp_path):
    folder = shutil.copytree(scripted.FAKE, tmp_path / "worker")
    sound = (folder / "worker.toml").read_bytes()
    values = [value for value in damage.EDGE_CASE_VALUES if value is not None]
    command = ("source", "fake/a", "--worker", folder, "-d", NOTE, "--out", tmp_path / "source")
    assert invoke(*command).returncode == 0
    for rng in seeds(30):
        document = damage.to_document(tomllib.loads(sound.decode()), rng, values)
        for content in tomli_w.dumps(document).encode(), damage.to_bytes(sound, rng):
            (folder / "worker.toml").write_bytes(content)
            shutil.rmtree(tmp_path / "source", ignore_errors=True)
            with damage.capped(), suppress(UserError):
                assert manifest.load(folder).build_config
                assert invoke(*command).returncode in (0, 2)


@pytest.fixture
def run(tmp_path):
    libraries = [saved.Library("node/json"), saved.Library("go/protobuf", write=500)]
    failed = saved.Library("node/avsc", problem=("failed", "it broke"))
    return saved.write(tmp_path / "run", [*libraries, failed])


def damaged_part(name, data, rng):
    if not name.endswith(".xz"):
        return damaged_json(data, rng)
    if rng.random() < 0.1:
        return damage.to_bytes(data, rng)
    lines = lzma.decompress(data).splitlines()
    place = rng.randrange(len(lines))
    lines[place] = damaged_json(lines[place], rng)
    return lzma.compress(b"\n".join([*lines, b""]), preset=0)


@pytest.mark.parametrize(
    "name", ["run.json", "events.jsonl.xz", "interop.json.xz", "abilities.json.xz"]
)
def test_a_damaged_run(run, tmp_path, monkeypatch, name):
    monkeypatch.setattr(drawing, "save_all", lambda *_: None)  # It takes seconds.
    sound = shutil.copytree(run, tmp_path / "sound")
    commands = [["report"], ["recommend"], ["compare", sound], ["export", "--format", "csv"]]
    commands += [
        ["export", "--format", "json", "--table", table] for table in ("interop", "abilities")
    ]
    assert {invoke(*command, run).returncode for command in commands} == {0}
    for rng in seeds(10):
        (run / name).write_bytes(damaged_part(name, (sound / name).read_bytes(), rng))
        for command in commands:
            with damage.capped():
                result = invoke(*command, run)
            assert result.returncode in (0, 2), result.stderr


def test_a_damaged_record_of_an_unfinished_run(tmp_path):
    spec = RunSpec.parse({"data": "in.json", "languages": "fake", "budget": "5m"})
    sound = Unfinished(folder=str(tmp_path), spec=spec).model_dump_json().encode()
    for rng in seeds(60):
        (tmp_path / "unfinished.json").write_bytes(damaged_json(sound, rng))
        with damage.capped():
            result = invoke("run", "--resume", tmp_path)
        assert result.returncode == 2, result.stderr


def test_a_run_whose_calls_took_no_time_is_refused(tmp_path):
    result = invoke("report", saved.write(tmp_path / "run", [saved.Library("node/json", write=0)]))
    assert result.returncode == 2 and "calls that took no time" in result.stderr


def test_a_run_with_a_number_that_no_float_holds_is_refused(run):
    log = run / "events.jsonl.xz"
    events = lzma.decompress(log.read_bytes()).replace(b'"size":1000', b'"size":' + b"9" * 400)
    log.write_bytes(lzma.compress(events, preset=0))
    result = invoke("export", run, "--format", "csv")
    assert result.returncode == 2 and "is damaged" in result.stderr
