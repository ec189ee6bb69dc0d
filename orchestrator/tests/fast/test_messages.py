"""Batches and tails, with the fake worker."""

import itertools
import json

import pytest

import references
import saved
from commands import invoke
from scripted import Script
from serdemark.data import dataset
from serdemark.data.importers.importer import import_file
from serdemark.errors import UserError
from serdemark.report.text import results_table
from serdemark.runner import compression
from serdemark.runner.calibration import Clock
from serdemark.spec import ImportOptions

EVENTS = saved.REFERENCE.parents[1] / "orchestrator/tests/data/payloads/events.jsonl"


def numbered(folder, count):
    path = folder / "numbered.jsonl"
    path.write_text(
        "".join(
            json.dumps({"n": number, "text": "x" * (number % 50)}) + "\n" for number in range(count)
        )
    )
    return path


@pytest.mark.parametrize(("size", "expected"), [(1, 146.2), (25, 45.8), (100, 37.4)])
def test_the_events_compress_as_they_do_in_their_file(size, expected):
    data = import_file(EVENTS, ImportOptions()).dataset
    outputs = [text.encode() for text in references.as_json(data)]
    actual = compression.measure([outputs[batch] for batch in data.batches(size)], Clock())
    assert actual["zstd"].size / len(outputs) == pytest.approx(expected, rel=0.05)
    assert actual["zstd"].size < min(actual["lz4"].size, actual["snappy"].size)


@pytest.mark.parametrize("sizes", [(), (7, 250), (3000,)])
def test_a_batch_is_consecutive_messages_also_in_a_sample(tmp_path, sizes):
    options = ImportOptions(compress_batches=sizes)
    dataset.save(import_file(numbered(tmp_path, 6_543), options).dataset, tmp_path / "saved")
    data = dataset.load(tmp_path / "saved")
    assert len(data.values) == 1000 and 750 <= len(data.stretches) <= max([1000, *sizes])
    for size in options.batch_sizes:
        batches = [[value["n"] for value in data.stretches[batch]] for batch in data.batches(size)]
        assert size * len(batches) > 0.8 * len(data.stretches)
        assert all(numbers == list(range(numbers[0], numbers[0] + size)) for numbers in batches)


def test_a_batch_that_the_data_cannot_fill_is_refused(bench, tmp_path):
    with pytest.raises(UserError, match="--compress-batch 50 needs that many consecutive"):
        bench.run(data=numbered(tmp_path, 20), datasets=(), compress_batches=50)


def test_each_compressed_figure_names_its_codec_and_batch(bench, tmp_path):
    results = bench.run(data=numbered(tmp_path, 200), datasets=(), profile="quick", libraries="a")
    rows = json.loads(invoke("export", results.run.folder, "--table", "compression").stdout)
    sizes = {(row["codec"], row["messages_per_batch"]): row["bytes_per_message"] for row in rows}
    assert sizes.keys() == {*itertools.product(("zlib", "zstd", "lz4", "snappy"), (1, 10, 100))}
    assert sizes["zstd", 100] < sizes["zstd", 10] < sizes["zstd", 1]
    assert sizes["zstd", 1] == results.rows[0].metrics["zstd_bytes"]
    framed = next(row for row in rows if (row["codec"], row["messages_per_batch"]) == ("zstd", 100))
    assert framed["kafka_bytes_per_message"] > framed["bytes_per_message"]
    [cost] = json.loads(
        invoke("recommend", results.run.folder, "--rate", "1/day", "--format", "json").stdout
    )
    assert cost["sent_bytes_per_day"] == pytest.approx(framed["kafka_bytes_per_message"])
    assert cost["compress_cores"] * 86_400e9 == pytest.approx(framed["cost_compress_ns"])
    assert cost["compressed_bytes_per_day"] == pytest.approx(framed["bytes_per_message"])
    assert all(heading in results_table.render(results) for heading in ("zstd alone", "lz4, 100"))


def test_a_percentile_needs_enough_calls_and_a_fine_enough_clock(bench, tmp_path):
    bench.scripts = {"a": Script(10_000), "b": Script(50), "c": Script(10_000_000)}
    results = bench.run(data=numbered(tmp_path, 50), datasets=(), profile="quick")
    a, b, c = (row.metrics for row in results.rows if row.operation == "serialize")
    assert a["p50_ns"] == a["p99_ns"] == a["max_ns"] == pytest.approx(10_000, rel=0.01)
    assert b["tail_calls"] >= 5_000 and b["p50_ns"] is b["max_ns"] is None
    assert c["tail_calls"] < 1_000 and c["p99_ns"] is None and c["p50_ns"] > 0
    assert a["p99_bytes"] is None and a["p50_bytes"] < a["max_bytes"]


def test_with_collections_excluded_only_sizes_have_tails(bench, tmp_path):
    options = {"datasets": (), "profile": "quick", "libraries": "a", "gc": "excluded"}
    metrics = bench.run(data=numbered(tmp_path, 200), **options).rows[0].metrics
    assert metrics["p50_ns"] is None and metrics["p50_bytes"] < metrics["p99_bytes"]
