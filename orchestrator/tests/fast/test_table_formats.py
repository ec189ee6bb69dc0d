"""Where the formats for tables apply, and how a recommendation treats them."""

import json

import pytest

import harness
import saved
from commands import invoke
from serdemark.engine.plan import make_plan
from serdemark.spec import RunSpec

EVENTS = harness.ROOT / "examples" / "order-events.jsonl"


def table_benchmarks(**options):
    plan = make_plan(RunSpec.parse({"languages": "python", **options}), lambda _: None)
    return [benchmark for benchmark in plan.benchmarks if benchmark.library.tables_only]


def test_a_table_gets_all_three_formats():
    benchmarks = table_benchmarks(datasets="northwind")
    assert {benchmark.library.format for benchmark in benchmarks} == {"csv", "arrow", "parquet"}
    assert not any(benchmark.unsupported_reason for benchmark in benchmarks)


@pytest.mark.parametrize(
    "options",
    [
        {"datasets": "person"},
        {"datasets": "person", "libraries": "python/*"},
        {"datasets": "northwind", "modes": "each"},
        {"data": EVENTS, "modes": "whole"},
    ],
)
def test_other_data_gets_none(options):
    assert table_benchmarks(**options) == []


@pytest.mark.parametrize("options", [{"formats": "arrow"}, {"libraries": ["json", "*-ipc"]}])
def test_one_that_is_named_says_why_it_does_not_apply(options):
    [benchmark] = table_benchmarks(datasets="person", **options)
    assert "one list of flat records" in benchmark.unsupported_reason


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return saved.write(tmp_path_factory.mktemp("tables") / "run", saved.TABLE_LIBRARIES)


def test_no_codec_is_counted_around_parquet(run):
    result = invoke("recommend", run, "-l", "go", "--rate", "1000/s", "--format", "json")
    costs = {row["format"]: row for row in json.loads(result.stdout)}
    parquet, arrow = costs["parquet"], costs["arrow"]
    assert parquet["sent_bytes_per_day"] == parquet["bytes_per_day"]
    assert parquet["compress_cores"] == parquet["decompress_cores"] == 0
    assert arrow["sent_bytes_per_day"] == arrow["bytes_per_day"] / 2 and arrow["compress_cores"]
    assert "except in parquet" in invoke("recommend", run, "-l", "go", "--rate", "1000/s").stdout


@pytest.mark.parametrize("options", [(), ("-l", "go"), ("-l", "go", "--format", "memo")])
def test_the_time_to_read_columns_is_shown_although_json_wins(run, options):
    text = " ".join(invoke("recommend", run, *options).stdout.split())
    assert "500 ns in go/ipc" in text and "100 ns in go/parquet" in text
