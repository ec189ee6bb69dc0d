"""A library that goes wrong costs its own rows, and says why."""

import os
import signal
import socket
import subprocess
import time

import psutil
import pytest

import commands
from commands import NOTE, exported, quick

FAULTS = {
    "drops-dates": ("lossy", "written: gave 2017-03-25T14:29:26.590000Z, got back Invalid Date"),
    "drops-dates-later": ("lossy", "written: gave 2017-03-25T14:29:26.590000Z"),
    "crashes": ("failed", "crashed on encode (Killed); its stderr ends: out of luck"),
    "hangs": ("failed", "hung on encode: no reply in 5 s"),
    "nonsense": ("failed", "broke the protocol on encode: it printed 'not a reply"),
    "throws": ("failed", "threw on encode: RangeError: too far"),
    "refuses": ("unsupported", "it stops short"),
    "unpublished": ("unavailable", "could not fetch avsc 0.0.0-never"),
    "broken-template": ("failed", "no_such_thing"),
}


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    return commands.faulty_worker(tmp_path_factory.mktemp("faults") / "a worker")


@pytest.fixture(scope="module")
def faulty_run(worker):
    out = worker.parent / "run"
    libraries = [f"--library=node/{name}" for name in (*FAULTS, "prints", "json")]
    done = quick(out, "--worker", worker, "-d", NOTE, "--timeout", 5, *libraries)
    return done, out, exported(out)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gets_its_reason_and_no_number(faulty_run, name):
    done, _, cases = faulty_run
    own = [case for case in cases if case["library"] == f"node/{name}"]
    status, reason = FAULTS[name]
    assert [case["operation"] for case in own] == ["serialize", "deserialize"]
    for case in own:
        assert case["status"] == status
        assert reason in case["reason"]
        assert not any(value for key, value in case.items() if key.endswith(("_ns", "_bytes")))
    assert reason in done.stdout


def test_the_others_are_still_measured_and_charted(faulty_run):
    done, out, cases = faulty_run
    measured = {case["library"] for case in cases if case["median_ns"]}
    assert measured == {"node/json", "node/prints"}
    assert {sample["library"] for sample in exported(out, "--raw")} == measured
    chart = (out / "charts" / "note-serialize.svg").read_text()
    assert "node/prints" in chart and "drops-dates" not in chart
    assert done.returncode == 1


def test_only_strict_fails_on_a_lossy_library(worker, tmp_path):
    chosen = ("--worker", worker, "-d", NOTE, "--library=node/json", "--library=drops-dates")
    assert quick(tmp_path / "lenient", *chosen).returncode == 0
    assert quick(tmp_path / "strict", *chosen, "--strict").returncode == 1


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_what_was_measured_and_leaves_no_process(tmp_path, interrupt):
    out = tmp_path / "run"
    arguments = ["run", "--library", "node/json", "-d", NOTE, "--profile", "thorough", "--out", out]
    with subprocess.Popen(
        [*commands.SERDEMARK, *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as driver:
        next(line for line in driver.stderr if "round 2 of 15" in line)
        while not (workers := psutil.Process(driver.pid).children(recursive=True)):
            time.sleep(0.01)
        os.killpg(driver.pid, interrupt)
        said = driver.stderr.read()
    assert driver.returncode == 130
    assert "What was measured is kept" in said and "Traceback" not in said
    assert not any(worker.is_running() for worker in workers)
    cases = exported(out)
    assert len(cases) == 2
    assert all(case["median_ns"] > 0 and "partial" in case["flags"] for case in cases)
    assert "This run is partial" in commands.serdemark("report", out).stdout


@pytest.mark.parametrize("feed", ["refuses", "never answers"])
def test_without_nuget_the_sdk_serializers_are_still_measured(tmp_path, feed):
    env = commands.cache_with_toolchains(tmp_path / "cache", "csharp")
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if feed == "never answers":
            server.listen()
        env["SERDEMARK_NUGET_SOURCE"] = f"https://127.0.0.1:{server.getsockname()[1]}/index.json"
        libraries = ("system-text-json", "newtonsoft", "protobuf-net")
        chosen = [f"--library=csharp/{name}" for name in libraries]
        done = quick(tmp_path / "run", "-d", NOTE, *chosen, env=env)
    assert done.returncode == 0
    assert {case["library"]: case["status"] for case in exported(tmp_path / "run")} == {
        "csharp/system-text-json": "ok",
        "csharp/newtonsoft": "unavailable",
        "csharp/protobuf-net": "unavailable",
    }


def test_a_missing_toolchain_costs_only_its_language(tmp_path):
    other = commands.faulty_worker(tmp_path / "other")
    text = (other / "worker.toml").read_text()
    text = text.replace('language = "node"', 'language = "other"').replace("==24.", "==0.0.")
    (other / "worker.toml").write_text(text)
    chosen = ("--library=node/json", "--library=other/json")
    assert quick(tmp_path / "run", "--worker", other, "-d", NOTE, *chosen).returncode == 0
    statuses = {case["library"]: case["status"] for case in exported(tmp_path / "run")}
    assert statuses == {"node/json": "ok", "other/json": "unavailable"}
