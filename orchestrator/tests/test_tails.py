"""A slow message and a pause show in the tail and not in the median, through a real worker."""

import json

from commands import exported, faulty_worker, quick

BUSY_NS = 2_000_000
"""The delay in the faulty adapters. A normal call takes about a hundredth of that."""
TEXT = "x" * 10_000
"""Makes a normal call long enough for any clock to time it."""


def test_a_slow_message_and_a_pause_show_only_in_the_tail(tmp_path):
    messages = [{"n": number, "isSlow": number % 40 == 0, "text": TEXT} for number in range(120)]
    data = tmp_path / "in.jsonl"
    data.write_text("".join(json.dumps(message) + "\n" for message in messages))
    flags = ["--library=slow-message", "--library=pauses", "--no-interop"]
    result = quick(
        tmp_path / "run", "--data", data, "--worker", faulty_worker(tmp_path / "w"), *flags
    )
    assert result.returncode == 0, result.stderr
    rows = [row for row in exported(tmp_path / "run") if row["operation"] == "serialize"]
    slow, pausing = sorted(rows, key=lambda row: row["library"], reverse=True)
    assert 0 < slow["p50_ns"] < 0.99 * BUSY_NS <= slow["p99_ns"]
    assert 0 < pausing["p99_ns"] < 0.99 * BUSY_NS <= pausing["max_ns"]
