"""`run --data`, `infer` and `source`, as a user runs them."""

import json
import shlex
from pathlib import Path

from commands import exported, quick, serdemark

PAYLOADS = Path(__file__).parent / "data" / "payloads"
SECRET = "a value that must not be saved"
ORDERS = [
    {"id": 2**60 + index, "first name": SECRET, "tags": ["x"] * index} for index in range(1, 4)
]
COMPACT = {"separators": (",", ":")}


def write_orders(folder):
    path = folder / "orders.jsonl"
    path.write_text("".join(json.dumps(order) + "\n" for order in ORDERS))
    return path


def test_messages_are_measured_one_by_one_with_their_collections(tmp_path):
    libraries = ["--library", "go/json", "--library", "node/fast-json-parse"]
    result = quick(tmp_path / "run", "--data", write_orders(tmp_path), *libraries)
    assert result.returncode == 0, result.stderr
    assert "3 messages from orders.jsonl" in result.stderr and "include garbage" in result.stderr
    assert "Changed the data: node/fast-json-parse: at id." in result.stdout
    go = next(case for case in exported(tmp_path / "run") if case["library"] == "go/json")
    assert (go["dataset"], go["status"], go["mode"], go["gc"]) == (
        "orders",
        "ok",
        "each",
        "included",
    )
    assert go["size_bytes"] == len(json.dumps(ORDERS[1], **COMPACT))
    assert go["per_item_ns"] == go["mean_ns"]
    saved = [path.read_bytes() for path in (tmp_path / "run").rglob("*") if path.is_file()]
    assert not any(text.encode() in data for data in saved for text in (SECRET, str(tmp_path)))


def test_an_inferred_folder_can_be_edited_and_run_whole(tmp_path):
    result = serdemark("infer", write_orders(tmp_path), cwd=tmp_path)
    command = shlex.split(result.stdout.partition("Next: ")[2])
    schema = tmp_path / "orders-dataset" / "schema.avsc"
    schema.write_text(schema.read_text().replace('"Root"', '"Order"'))
    flags = ["--library", "go/json", "--mode", "whole", "--out", "run"]
    assert serdemark(*command[command.index("run") :], *flags, cwd=tmp_path).returncode == 0
    sizes = {case["size_bytes"] for case in exported(tmp_path / "run")}
    assert sizes == {len(json.dumps({"messages": ORDERS}, **COMPACT))}
    rerun = serdemark("infer", write_orders(tmp_path), cwd=tmp_path)
    assert rerun.returncode == 2 and '"Order"' in schema.read_text()


def test_source_writes_the_adapter_the_types_and_the_proto(tmp_path):
    result = serdemark("source", "go/json", "--data", write_orders(tmp_path), cwd=tmp_path)
    out = tmp_path / "go-json-source"
    assert "json.Marshal" in (tmp_path / result.stdout.split(" (the adapter)")[0]).read_text()
    assert 'json:"first name"' in (out / "model/jsonmodel/model.go").read_text()
    assert "string first_name = 2;" in (out / "formats/dataset.proto").read_text()
    assert not (out / "harness").exists()


def test_an_import_flag_without_a_file_is_rejected():
    result = serdemark("run", "--decimal", "comma")
    assert result.returncode == 2 and "--decimal goes with a file" in result.stderr


def test_the_kept_bytes_are_read_by_the_users_own_schema(tmp_path):
    order = PAYLOADS / "protos" / "shop" / "v1" / "order.proto"
    data = ["--data", PAYLOADS / "order.jsonl", "--schema", order]
    library_flags = ["--library=node/protobufjs", "--library=node/fast-json"]
    result = quick(tmp_path / "run", *data, *library_flags, "--keep-bytes", tmp_path / "bytes")
    assert result.returncode == 0, result.stderr
    bytes_folder = tmp_path / "bytes" / "order" / "node" / "protobufjs"
    assert (bytes_folder / "2.bin").read_bytes().hex() == "0a02623210c8011a080a0355534410f3032a00"
    unsupported_row = next(
        row for row in exported(tmp_path / "run") if row["library"] == "node/fast-json"
    )
    assert (
        unsupported_row["status"] == "unsupported"
        and "(Order.metadata); --as-text" in unsupported_row["reason"]
    )
    inside = quick(tmp_path / "other", *data, "--keep-bytes", tmp_path / "other" / "bytes")
    assert inside.returncode == 2 and "a folder outside it" in inside.stderr
