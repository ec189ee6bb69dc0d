"""The cost of a choice, against sums worked by hand and against a Kafka client."""

import csv
import json

import pytest
from kafka.record.default_records import DefaultRecordBatchBuilder

import saved
from commands import invoke
from saved import Library
from serdemark.advice.options import AdviceOptions
from serdemark.runner import compression
from serdemark.runner.calibration import Clock

ROUTE = ("--from", "go", "--to", "node")


def write_run(folder, **scenario):
    """In these runs, zstd halves a message in 700 ns, and restores it in 300."""
    libraries = [
        Library("go/json", write=4000, read=6000, size=2000, scenario=scenario),
        Library("go/protobuf", write=500, read=500, size=900, copy=1000, scenario=scenario),
        Library("node/json", write=3000, read=8000, size=2000, scenario=scenario),
        Library("node/protobufjs", write=3000, read=7000, size=900, scenario=scenario),
    ]
    return saved.write(folder / "run", libraries, values=1000 if scenario else 1)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("cost"))


def protobuf_cost(run, *options):
    result = invoke("recommend", run, "--rate", "50000/s", "--format", "json", *options)
    return next(row for row in json.loads(result.stdout) if row["format"] == "protobuf")


@pytest.mark.parametrize("scenario", [{}, {"mode": "each"}])
def test_a_message_costs_the_same_in_both_modes(tmp_path, scenario):
    expected = {
        "writer_cores": 0.075,  # 50,000 x (500 + 1,000) ns
        "reader_cores": 0.35,
        "compress_cores": 0.035,
        "decompress_cores": 0.015,
        "cores": 0.475,
        "bytes_per_second": 45e6,
        "bytes_per_day": 3.888e12,
        "sent_bytes_per_day": 1.944e12,
        "stored_bytes": 40.824e12,  # 3 copies for 7 days
        "monthly_cost": 4096.65,  # 0.475 x 30 + 40,824 x 0.1
        "cores_saved": 0.175,
        "bytes_per_day_saved": 4.752e12,
        "monthly_cost_saved": 4994.85,  # 0.175 x 30 + 21 x 2,376 x 0.1
    }
    prices = ("--replicas", "3", "--retention", "7d", "--core-price", "30", "--gb-price", "0.1")
    row = protobuf_cost(write_run(tmp_path, **scenario), *ROUTE, *prices)
    assert {key: row[key] for key in expected} == pytest.approx(expected)


def test_every_consumer_reads_and_decompresses(run):
    row = protobuf_cost(run, *ROUTE, "--to", "go")
    assert (row["reader_cores"], row["decompress_cores"]) == pytest.approx((0.425, 0.03))


def test_the_codec_the_registry_and_the_baseline(run):
    row = protobuf_cost(run, *ROUTE, "--schema-registry", "--codec", "none")
    assert (row["sent_bytes_per_day"], row["cores"]) == pytest.approx(
        (50_000 * 86_400 * 906, 0.425)
    )
    assert protobuf_cost(run, *ROUTE, "--baseline", "node/protobufjs")["cores_saved"] == 0
    assert (
        "0.18 cores less, 2.38 TB less a day"
        in invoke("recommend", run, *ROUTE, "--rate", "50k/s").stdout
    )


@pytest.mark.parametrize(("text", "rate"), [("50000/s", 5e4), ("50k", 5e4), ("3.6M/h", 1e3)])
def test_a_rate_has_a_unit(text, rate):
    assert AdviceOptions.parse({"rate": text}).rate == rate


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--rate", "fast"), "as in 50000/s"),
        (("--rate", "0/s"), "above zero"),
        (
            ("--replicas", "3"),
            "Error: replicas, retention and prices need a message rate. Give --rate",
        ),
        (("--rate", "1", "--batch", "7"), "Give one of 1"),
        (("--baseline", "go/jsn"), "go/json"),
        (("--baseline", "go/json", "-l", "node"), "which write and read here"),
        (("--baseline", "go/json", "--baseline", "go/protobuf"), "one for each language"),
    ],
)
def test_a_wrong_option_is_rejected(run, options, message):
    result = invoke("recommend", run, *options)
    assert result.returncode == 2 and message in result.stderr


def test_a_batch_is_framed_as_a_kafka_producer_frames_it():
    values = [bytes([index]) * index for index in range(100)]
    builder = DefaultRecordBatchBuilder(2, 0, False, -1, -1, -1, 1 << 20)
    for offset, value in enumerate(values):
        builder.append(offset, 1_700_000_000_000 + offset, None, value, [])
    batch = bytes(builder.build())
    records = b"".join(
        compression.kafka_record(value, offset) for offset, value in enumerate(values)
    )
    assert batch[compression.KAFKA_BATCH_HEADER_BYTES :] == records
    assert compression.measure_in_kafka([values], 0, Clock()).size == len(batch)


def test_one_price_alone_does_not_decide(tmp_path):
    """msgpack is four times as fast as Protobuf, and a tenth larger."""
    libraries = [
        Library("go/json", write=40_000, read=60_000, size=2000),
        Library("go/msgp", write=2000, read=2000, size=990),
        Library("go/protobuf", write=8000, read=8000, size=900),
    ]
    memo = (
        "recommend",
        saved.write(tmp_path / "run", libraries),
        "-l",
        "go",
        "--rate",
        "50k",
        "--format",
        "memo",
    )
    alone = invoke(*memo, "--gb-price", "1").stdout
    assert "to msgpack" in alone and "for storage alone" in alone
    assert "to protobuf" in invoke(*memo, "--gb-price", "1", "--core-price", "30").stdout


@pytest.mark.parametrize(
    ("half_ns", "size", "options", "reason"),
    [
        # JSON takes 11 µs with its codec, and sends 1,000 bytes: 0.55 cores and 4.32 TB at 50k/s.
        (1000, 2012, ["--rate", "50k/s"], "A change of format must save at least 1 core."),
        (5000, 1000, ["--rate", "100/s"], "A change must save at least 100 GB a day."),
        (
            5000,
            1800,
            ["--rate", "50k/s"],
            "must save 25% of the CPU time or 25% of the bytes sent.",
        ),
        (20_000, 500, ["--rate", "50k/s"], "It saves enough bytes, but takes too many more cores."),
        (1000, 4000, ["--rate", "500k/s"], "It saves enough cores, but sends too many more bytes."),
        (10_000, 3000, [], "It shows no gain."),
        (
            1000,
            2200,
            ["--rate", "500k/s", "--core-price", "1", "--gb-price", "1"],
            "It costs more at these prices.",
        ),
    ],
)
def test_the_memo_names_the_rule_that_an_alternative_fails(
    tmp_path, half_ns, size, options, reason
):
    libraries = [
        Library("go/json", write=4000, read=6000, size=2000),
        Library("go/protobuf", write=half_ns, read=half_ns, size=size),
    ]
    run = saved.write(tmp_path / "run", libraries)
    memo = invoke("recommend", run, *options, "--format", "memo").stdout
    [alternative] = [line for line in memo.splitlines() if line.startswith("- protobuf, with")]
    assert "**Stay on json, with go/json.**" in memo and alternative.endswith(reason)


def test_noise_in_the_codec_time_of_similar_outputs_is_no_saving(tmp_path):
    """Writing saves 4 µs, which is 0.2 cores. The codec's noise would add 2.3 µs to that."""
    libraries = [
        Library("go/json", write=5000, size=2000, compress=3000),
        Library("go/sonic", write=1000, size=2000, compress=700),
        Library("go/jsoniter", write=4000, size=2060, compress=800),
        Library("go/json-v2", write=6000, size=3000, compress=5000),
        Library("go/protobuf", write=9000, size=2000, compress=100),
    ]
    run = saved.write(tmp_path / "run", libraries)
    rows = json.loads(invoke("export", run, "--table", "compression").stdout)
    assert sorted(row["compress_ns"] for row in rows) == [100, 700, 800, 3000, 5000]
    assert {row["library"]: row["cost_compress_ns"] for row in rows} == {
        **dict.fromkeys(["go/json", "go/sonic", "go/jsoniter"], 800),
        "go/json-v2": 5000,
        "go/protobuf": 100,
    }
    memo = invoke("recommend", run, "--rate", "50k/s", "--format", "memo").stdout
    assert "**Stay on json, with go/json.**" in memo
    assert "json, with go/sonic: 0.2 cores less" in memo
    marked_rows = [line for line in memo.splitlines() if "(the decision)" in line]
    assert [line.split(" | ")[0] for line in marked_rows] == ["| the usual JSON (the decision)"]


def test_a_negative_saving_is_a_number_in_csv(tmp_path):
    libraries = [Library("go/json", write=1000), Library("go/protobuf", write=5000)]
    run = saved.write(tmp_path / "run", libraries)
    text = invoke("recommend", run, "--rate", "50k/s", "--format", "csv").stdout
    savings = {row["format"]: row["cores_saved"] for row in csv.DictReader(text.splitlines())}
    assert float(savings["protobuf"]) == pytest.approx(-0.2)


@pytest.mark.parametrize(
    ("protobuf_ns", "protobuf_size", "reason"),
    [
        (5000, 500, "The decision saves enough over it to justify a change of format."),
        # Protobuf saves 22 µs of the baseline's 82 µs, which is 1.1 cores, but 18 µs of sonic's.
        (58_000, 2000, "Against the baseline, a change must save 25% of the CPU time or 25%"),
    ],
)
def test_keeping_the_current_format_is_not_judged_as_a_change_of_format(
    tmp_path, protobuf_ns, protobuf_size, reason
):
    libraries = [
        Library("go/json", write=80_000, size=2000),
        Library("go/sonic", write=76_000, size=2000),
        Library("go/protobuf", write=protobuf_ns, size=protobuf_size),
    ]
    run = saved.write(tmp_path / "run", libraries)
    memo = invoke("recommend", run, "--rate", "50k/s", "--format", "memo").stdout
    [alternative] = [line for line in memo.splitlines() if line.startswith("- json, with")]
    assert "**Move from json to protobuf" in memo and reason in alternative


@pytest.mark.parametrize("noisy", [False, True])
def test_the_memo_of_a_poor_run_is_provisional_and_names_the_noisy_alternatives(tmp_path, noisy):
    libraries = [Library("go/json"), Library("go/protobuf", write=5000, noisy=noisy)]
    memo = invoke("recommend", saved.write(tmp_path / "run", libraries), "--format", "memo").stdout
    decision, details = memo.split("## Libraries")
    assert ("**This is provisional.** Quality: poor. Do not rank by this run." in decision) == noisy
    assert ("when go/protobuf ran, so those times may be too high" in details) == noisy
