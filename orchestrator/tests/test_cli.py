"""The commands, on real runs of the Node worker."""

import csv
import ctypes
import getpass
import io
import json
import lzma
import os
import resource
import shlex
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

import commands
from commands import NOTE, exported, invoke, quick, serdemark
from serdemark import paths

PROMISED_KEYS = """language library version runtime format dataset scale operation api mode gc
status reason flags processes samples batch low_ns open_ns median_ns close_ns high_ns mean_ns
size_bytes"""


def drop_nice_capability():
    resource.setrlimit(resource.RLIMIT_NICE, (0, 0))
    os.setpriority(os.PRIO_PROCESS, 0, max(0, os.getpriority(os.PRIO_PROCESS, 0)))
    ctypes.CDLL(None).prctl(24, 23)  # PR_CAPBSET_DROP, CAP_SYS_NICE


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A dataset in a new folder, whose name a spreadsheet or a chart could misread."""
    folder = tmp_path_factory.mktemp("cli")
    dataset = shutil.copytree(NOTE, folder / "=$a_b$ <i>")
    result = serdemark(
        *("run", "--profile", "quick", "--library", "node/avsc", "-d", dataset, "--cold", 2),
        *("--mode", "whole", "--mode", "each", "--scale", 1, "--scale", 10),
        cwd=folder,
        preexec_fn=drop_nice_capability,
    )
    assert result.returncode == 0, result.stderr
    (out,) = (folder / "results").iterdir()
    return result, out


def case_of(cases, **criteria):
    (match,) = [case for case in cases if criteria.items() <= case.items()]
    return match


def test_every_case_has_the_promised_keys_and_ordered_marks(run):
    cases = exported(run[1])
    assert len(cases) == 8
    for case in cases:
        assert set(PROMISED_KEYS.split()) <= case.keys()
        marks = [case[f"{mark}_ns"] for mark in ("low", "open", "median", "close", "high")]
        assert marks == sorted(marks) and marks[0] > 0
        assert (case["status"], case["version"], case["rank"]) == ("ok", "5.7.9", None)
        assert case["samples"] >= 250 or "noisy" in case["flags"]
        assert len(case["cold_calls_ns"]) == 2 and case["cold_ns"] > case["median_ns"]
        assert case["allocations"] is None


def test_modes_and_scales_change_the_size_as_avro_says(run):
    cases = exported(run[1])
    sizes = {(case["mode"], case["scale"]): case["size_bytes"] for case in cases}
    assert sizes == {("whole", 1): 22, ("whole", 10): 148, ("each", 1): 14, ("each", 10): 140}
    item_case = case_of(cases, mode="each", scale=10, operation="serialize")
    assert item_case["items"] == 30
    assert item_case["per_item_ns"] == pytest.approx(item_case["median_ns"] / 30, abs=0.01)
    assert item_case["zlib_bytes"] is None
    assert case_of(cases, mode="whole", scale=1, operation="serialize")["zlib_bytes"] > 0


def test_a_short_call_is_batched_and_the_chart_says_so(run):
    assert case_of(exported(run[1]), mode="whole", scale=1, operation="serialize")["batch"] > 1
    assert "mean of a batch" in (run[1] / "charts" / "__a_b___i_-serialize.svg").read_text()


def test_charts_come_as_png_and_svg_and_names_stay_text(run):
    charts = run[1] / "charts"
    for name in ("serialize", "deserialize", "node", "size", "cold", "scaling-node"):
        assert (charts / f"__a_b___i_-{name}.png").read_bytes().startswith(b"\x89PNG")
        assert "=$a_b$ &lt;i&gt;" in (charts / f"__a_b___i_-{name}.svg").read_text()
    rows = csv.DictReader(io.StringIO(invoke("export", run[1], "--format", "csv").stdout))
    assert {row["dataset"] for row in rows} == {"'=$a_b$ <i>"}
    assert r"=\$a_b\$ \<i\>" in invoke("export", run[1], "--format", "markdown").stdout


def test_progress_is_plain_lines_and_reports_the_priority(run):
    result, _ = run
    assert "\x1b" not in result.stderr and "\r" not in result.stderr
    assert "left; round 1 of 1: node/avsc" in result.stderr
    assert "Measuring at normal priority" in result.stderr


def test_the_next_command_works_as_pasted(run):
    result, out = run
    command = result.stdout.splitlines()[-1].removeprefix("Every row and reason: ")
    printed = subprocess.check_output(shlex.split(command), cwd=out.parents[1], text=True)
    assert "round trip" in printed and "round trip" not in result.stdout


def test_a_run_holds_its_sources_and_nothing_personal(run):
    out = run[1]
    adapter = "workers/node/adapters/avsc.js"
    assert (out / adapter).read_text() == (paths.WORKERS.parent / adapter).read_text()
    events = lzma.decompress((out / "events.jsonl.xz").read_bytes())
    saved = (out / "run.json").read_text().replace('"root": null', "") + events.decode()
    for personal in (str(Path.home()), str(out), socket.gethostname(), f'"{getpass.getuser()}"'):
        assert personal not in saved


def test_report_finds_the_newest_run_and_needs_no_cache(run, tmp_path):
    env = {"SERDEMARK_CACHE": str(tmp_path / "cache"), "PATH": ""}
    result = serdemark("report", "--out", tmp_path / "charts", cwd=run[1].parents[1], env=env)
    assert result.returncode == 0
    for chart in (run[1] / "charts").glob("*.svg"):
        assert (tmp_path / "charts" / chart.name).read_text() == chart.read_text()
    assert not (tmp_path / "cache").exists()


def test_a_run_never_overwrites_another(run):
    before = (run[1] / "run.json").read_text()
    result = quick(run[1], "--library", "node/json")
    assert result.returncode == 2 and "never overwrites" in result.stderr
    assert (run[1] / "run.json").read_text() == before


def test_a_second_run_builds_and_downloads_nothing(run, tmp_path):
    result = quick(tmp_path / "run", "--library", "node/avsc", "-d", NOTE)
    assert result.returncode == 0
    steps = ("building", "installing", "download")
    assert not any(step in result.stderr for step in steps), result.stderr


def test_a_truncated_last_line_is_ignored_and_a_newer_format_rejected(run, tmp_path):
    copy = shutil.copytree(run[1], tmp_path / "run")
    events = lzma.decompress((copy / "events.jsonl.xz").read_bytes())
    (copy / "events.jsonl.xz").unlink()
    (copy / "events.jsonl").write_bytes(events[:-5])
    assert exported(copy) == exported(run[1])
    manifest = json.loads((copy / "run.json").read_text())
    (copy / "run.json").write_text(json.dumps({**manifest, "format_version": 99}))
    assert "Upgrade serdemark" in serdemark("report", copy).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run -l nod", "unknown language 'nod'. Did you mean node?"),
        ("run --library go/msgpp", "Did you mean go/msgp"),
        ("run --library newtonsof", "csharp/newtonsoft"),
        ("run -d persno", "Did you mean person?"),
        ("run --wire-format protobuff", "Did you mean protobuf"),
        ("run --runtime net9", "net8"),
        ("run --study nortwind", "Did you mean northwind?"),
        ("run --study sales --api text", "a study sets its own APIs"),
        ("run -l node --library go/json", "no library passes all the filters"),
        ("run events.json", "'events.json'. Give your own file with --data"),
        ("run -l go java", "'java'. Give your own file with --data, and repeat an option"),
        ("run -l go,java", "Repeat the option for each language."),
        ("run --cpu 4096", "may not use CPU 4096"),
        ("run --worker nowhere", "Give the folder of a worker"),
        ("report", "there is no run in"),
        ("export .", "is not a run"),
    ],
)
def test_bad_input_gets_its_cause_and_a_remedy(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = invoke(*arguments.split())
    assert result.returncode == 2
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


def test_an_api_that_a_library_lacks_is_unsupported(tmp_path):
    result = quick(tmp_path / "run", "--library", "node/v8", "--api", "stream")
    assert result.returncode == 1
    reasons = {(case["status"], case["reason"]) for case in exported(tmp_path / "run")}
    assert reasons == {("unsupported", "it has no stream API, only bytes")}


def test_list_shows_format_version_apis_and_schema():
    line = next(line for line in invoke("list").stdout.splitlines() if "node/avsc" in line)
    assert line.split() == ["node/avsc", "avro", "5.7.9", "bytes,", "stream", "yes"]
    listed = json.loads(invoke("list", "--json").stdout)
    assert "person" in [entry["dataset"] for entry in listed["datasets"]]


def test_system_toolchains_come_from_the_path(tmp_path):
    env = commands.cache_with_toolchains(tmp_path / "cache") | {"PATH": str(tmp_path)}
    quick(tmp_path / "run", "--library=node/json", "-d", NOTE, "--system-toolchains", env=env)
    case = exported(tmp_path / "run")[0]
    assert case["status"] == "unavailable" and "could not start npm" in case["reason"]


def test_with_collections_included_they_happen_and_are_counted(tmp_path):
    result = quick(tmp_path / "run", "--library", "go/json", "--gc", "included", "--table")
    assert "mean times" in result.stdout
    for case in exported(tmp_path / "run"):
        assert (case["gc"], case["status"]) == ("included", "ok")
        assert case["collections"] > 0 and "collection" not in case["flags"]
