"""A faulty library loses only its own rows, and the run reports why."""

import lzma
import socket
from pathlib import Path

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
    "floods-stdout": ("failed", "broke the protocol on encode: it printed '{}"),
    "floods-stderr": ("failed", "was stopped on encode: it logged over 64 MiB"),
    "endless-line": ("failed", "was stopped on encode: its reply passed 256 MiB"),
    "eats-memory": ("failed", "was stopped on encode: it used over 512 MiB of memory"),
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
    limits = ("--timeout", 5, "--memory-limit", 512, "--no-interop", "--table")
    result = quick(out, "--worker", worker, "-d", NOTE, *limits, *libraries, charts=True)
    return result, out, exported(out)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gets_its_reason_and_no_number(faulty_run, name):
    result, _, cases = faulty_run
    library_cases = [case for case in cases if case["library"] == f"node/{name}"]
    status, reason = FAULTS[name]
    assert [case["operation"] for case in library_cases] == ["serialize", "deserialize"]
    for case in library_cases:
        assert case["status"] == status
        assert reason in case["reason"]
        assert not any(value for key, value in case.items() if key.endswith(("_ns", "_bytes")))
    assert reason in result.stdout


def test_the_others_are_still_measured_and_charted(faulty_run):
    result, out, cases = faulty_run
    measured = {case["library"] for case in cases if case["median_ns"]}
    assert measured == {"node/json", "node/prints"}
    assert {sample["library"] for sample in exported(out, "--raw")} == measured
    chart = (out / "charts" / "note-serialize.svg").read_text()
    assert "node/prints" in chart and "drops-dates" not in chart
    assert result.returncode == 1


def test_only_strict_fails_on_a_lossy_library(worker, tmp_path):
    flags = ("--worker", worker, "-d", NOTE, "--library=node/json", "--library=drops-dates")
    assert quick(tmp_path / "lenient", *flags).returncode == 0
    assert quick(tmp_path / "strict", *flags, "--strict").returncode == 1


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["timeout", "SIGKILL"])
def test_a_worker_and_its_detached_child_do_not_outlive_their_use(worker, tmp_path, ending):
    timeout = 2 if ending == "timeout" else 600
    flags = ("--worker", worker, "-d", NOTE, "--library=hangs-with-child", "--timeout", timeout)
    with commands.Driver("run", *flags, "--out", tmp_path / "run") as driver:
        commands.until(
            lambda: any("setInterval" in command for command in driver.descendants().values())
        )
        if ending == "SIGKILL":
            driver.kill()
        driver.wait()
        commands.until(lambda: not driver.descendants())


@pytest.mark.slow
@pytest.mark.parametrize("feed", ["refuses", "never answers"])
def test_without_nuget_the_sdk_serializers_are_still_measured(tmp_path, feed):
    env = commands.cache_with_toolchains(tmp_path / "cache", "csharp")
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if feed == "never answers":
            server.listen()
            env["SERDEMARK_FETCH_TIMEOUT"] = "30"
        env["SERDEMARK_NUGET_SOURCE"] = f"https://127.0.0.1:{server.getsockname()[1]}/index.json"
        libraries = ("system-text-json", "newtonsoft", "protobuf-net")
        flags = [f"--library=csharp/{name}" for name in libraries]
        result = quick(tmp_path / "run", "-d", NOTE, *flags, env=env)
    assert result.returncode == 0
    assert {case["library"]: case["status"] for case in exported(tmp_path / "run")} == {
        "csharp/system-text-json": "ok",
        "csharp/newtonsoft": "unavailable",
        "csharp/protobuf-net": "unavailable",
    }


@pytest.mark.slow
def test_a_missing_toolchain_costs_only_its_language(tmp_path):
    other = commands.faulty_worker(tmp_path / "other")
    text = (other / "worker.toml").read_text()
    text = text.replace('language = "node"', 'language = "other"').replace("==24.", "==0.0.")
    (other / "worker.toml").write_text(text)
    flags = ("--library=node/json", "--library=other/json")
    assert quick(tmp_path / "run", "--worker", other, "-d", NOTE, *flags).returncode == 0
    statuses = {case["library"]: case["status"] for case in exported(tmp_path / "run")}
    assert statuses == {"node/json": "ok", "other/json": "unavailable"}


def test_a_run_of_the_users_data_holds_none_of_its_values(worker, tmp_path):
    (data := tmp_path / "mine.json").write_text(
        '{"name": "MARKED", "labels": {"MARKED.key": 7654321}}'
    )
    names = ("quotes-input", "logs-input", "drops-entries", "reader-changes", "indents")
    flags = [f"--library=node/{name}" for name in names]
    result = quick(
        out := tmp_path / "run", "--worker", worker, "--data", data, "--as-map", "labels", *flags
    )
    reasons = {case["library"][5:]: case["reason"] for case in exported(out)}
    assert reasons["quotes-input"] == "threw on encode: TypeError"
    assert reasons["logs-input"] == "crashed on encode (exit status 1)"
    assert reasons["drops-entries"].startswith("name: gave a string, got back another one")
    assert "changed" in {cell["outcome"] for cell in exported(out, "--table", "interop")}
    assert "MARKED" in result.stderr and (out / "charts" / "report.html").exists()
    for path in filter(Path.is_file, out.rglob("*")):
        content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        assert b"MARKED" not in content and b" 7654321" not in content, path
