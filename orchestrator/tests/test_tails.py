"""A slow message and a pause show in the tail and not in the median, through a real worker."""

import json

from commands import exported, faulty_worker, quick

BUSY_NS = 2_000_000
"""How long the planted adapters are held up. A plain call takes about a thousandth of that."""


def test_a_slow_message_and_a_pause_show_only_in_the_tail(tmp_path):
    messages = [{"n": n, "isSlow": n % 40 == 0} for n in range(200)]
    (data := tmp_path / "in.jsonl").write_text("".join(json.dumps(own) + "\n" for own in messages))
    chosen = ["--library=slow-message", "--library=pauses", "--no-interop"]
    done = quick(
        tmp_path / "run", "--data", data, "--worker", faulty_worker(tmp_path / "w"), *chosen
    )
    assert done.returncode == 0, done.stderr
    rows = [row for row in exported(tmp_path / "run") if row["operation"] == "serialize"]
    slow, pausing = sorted(rows, key=lambda row: row["library"], reverse=True)
    assert (slow["p50_ns"] or 0) < 0.99 * BUSY_NS <= slow["p99_ns"]
    assert (pausing["p99_ns"] or 0) < 0.99 * BUSY_NS <= pausing["max_ns"]
