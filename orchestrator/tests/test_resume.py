"""A run resumes after any interruption, and loses and repeats nothing."""

import collections
import contextlib
import json
import lzma
import os
import random
import resource
import shutil
import signal
import time

import pytest

import harness
from commands import NOTE, Driver, exported, serdemark, until
from serdemark import paths

LIBRARY_FLAGS = ("--library=python/json", "--library=python/orjson")
POINTS = 50 if harness.IS_EXHAUSTIVE else 8


def lines_of(run):
    packed, plain = run / "events.jsonl.xz", run / "events.jsonl"
    if not (packed.exists() or plain.exists()):
        return []
    text = lzma.decompress(packed.read_bytes()) if packed.exists() else plain.read_bytes()
    return text.split(b"\n")[:-1]


def assert_complete(run, rounds=6, extra=3, cold=3):
    events = [json.loads(line) for line in lines_of(run)]
    assert [event["event"] for event in events].index("end") == len(events) - 1
    for subject in (0, 1):
        benchmark_events = [event for event in events if event.get("subject") == subject]
        numbers = [event["round"] for event in benchmark_events if event["event"] == "process"]
        assert numbers == sorted(set(numbers)) and numbers[:rounds] == list(range(rounds))
        assert numbers[-1] < rounds + extra
        calls = collections.Counter(
            event["operation"] for event in benchmark_events if event["event"] == "cold"
        )
        assert calls == ({"serialize": cold, "deserialize": cold} if cold else {})
    assert {(case["status"], "partial" in case["flags"]) for case in exported(run)} == {
        ("ok", False)
    }
    assert [row["outcome"] for row in exported(run, "--table", "interop")] == ["same"] * 4
    kept = {"run.json", "events.jsonl.xz", "interop.json.xz", "workers", "datasets", "charts"}
    assert {path.name for path in run.iterdir()} == kept


def kill_a_worker(driver):
    while driver.poll() is None:
        for pid in (pid for pid, command in driver.descendants().items() if "main.py" in command):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
                return True
    return False


@pytest.mark.slow
def test_kills_at_random_points_lose_and_double_nothing(tmp_path):
    rng, points, runs = random.Random(11), 0, 0
    while points < POINTS:
        runs += 1
        run, arguments, saved = tmp_path / f"run{runs}", None, []
        while True:
            first = ("run", *LIBRARY_FLAGS, "-d", NOTE, "--out", run)
            with Driver(*(arguments or first)) as driver:
                arguments = ("run", "--resume", run)
                driver.stderr.readline()
                if points < POINTS and rng.random() < 0.5:
                    time.sleep(rng.uniform(0, 0.5))
                    points += kill_a_worker(driver)
                time.sleep(rng.uniform(0, 1.5))
                if points < POINTS and driver.poll() is None:
                    is_over = not (run / "unfinished.json").exists()
                    driver.send_signal(rng.choice([signal.SIGKILL] * 3 + [signal.SIGINT]))
                    points += 1
                    message = driver.stderr.read()
                    if is_over:
                        until(lambda driver=driver: not driver.descendants())
                        assert serdemark(*arguments).returncode == 0
                        break
                else:
                    message = driver.stderr.read()
                status = driver.wait()
                until(lambda driver=driver: not driver.descendants())
            assert "Error" not in message and "Traceback" not in message, message
            assert lines_of(run)[: len(saved)] == saved
            saved = lines_of(run)
            if status == 0:
                break
        assert_complete(run)


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """A run of a worker and a dataset that a test can change, given by relative paths."""
    folder = tmp_path_factory.mktemp("stopped")
    shutil.copytree(NOTE, folder / "note")
    shutil.copytree(paths.WORKERS / "python", folder / "worker")
    arguments = (
        "run",
        *LIBRARY_FLAGS,
        "-d",
        "note",
        "--worker",
        "worker",
        "--cold",
        0,
        "--out",
        "run",
    )
    with Driver(*arguments, cwd=folder) as driver:
        driver.wait_for_line("round 2 of 6")
        os.killpg(driver.pid, signal.SIGTERM)
        message = driver.stderr.read()
        assert driver.wait() == 130 and "run --resume run" in message and "Traceback" not in message
        until(lambda: not driver.descendants())
    return folder


def test_a_partial_run_with_a_truncated_line_opens_and_is_marked(stopped, tmp_path):
    run = shutil.copytree(stopped / "run", tmp_path / "run")
    with (run / "events.jsonl").open("a") as events:
        events.write('{"event": "proc')
    assert all(case["median_ns"] > 0 and "partial" in case["flags"] for case in exported(run))
    assert "This run is partial" in serdemark("report", run).stdout
    assert "--resume" in serdemark("run", "--out", run).stderr
    assert "Leave the others out" in serdemark("run", "--resume", run, "-l", "go").stderr


def test_a_full_disk_stops_the_run_and_it_resumes_later(stopped, tmp_path):
    run = shutil.copytree(stopped / "run", tmp_path / "run")
    max_bytes = (run / "events.jsonl").stat().st_size + 1000
    full = serdemark(
        *("run", "--resume", run),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, max_bytes)),
    )
    assert (
        full.returncode == 1 and "Free some disk space" in full.stderr and "--resume" in full.stderr
    )
    assert not (run / "events.jsonl").read_bytes().endswith(b"\n")
    result = serdemark("run", "--resume", run)
    assert "interrupted and resumed 2 times" in result.stdout and "round 1 of" not in result.stderr
    assert_complete(run, cold=0)


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("note/values.jsonl", "2017", "2018", "the data of note has changed"),
        ("worker/adapters/json_.py", "False", "True", "the Python build has other sources"),
        ("worker/worker.toml", "warmup_seconds = 0.05", "warmup_seconds = 1", "other settings"),
        ("run/run.json", '"cpu_model": "', '"cpu_model": "Z80 ', "the machine's cpu model was Z80"),
    ],
)
def test_a_change_is_refused_with_its_reason(stopped, name, old, new, reason):
    path, before = stopped / name, lines_of(stopped / "run")
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    try:
        result = serdemark("run", "--resume", stopped / "run")
    finally:
        path.write_text(text)
    assert result.returncode == 2 and reason in result.stderr
    assert lines_of(stopped / "run") == before
