"""Features for library authors: `--with` another version, `--like`, and `--hold` for profiling."""

import json
import re
import shutil
import subprocess
import time

import psutil
import pytest

import harness
from commands import SERDEMARK, exported, invoke, quick, serdemark
from serdemark.data import dataset

TINY = ["-d", "colorgroup"]


def build_folder(library_id):
    program = harness.build(library_id, dataset.find("colorgroup").schema, lambda _: False)
    return program.folder


@pytest.mark.slow
def test_two_versions_of_a_go_and_an_npm_library_share_a_chart(tmp_path):
    libraries = ["--library", "go/fxamacker-cbor", "--library", "node/avsc"]
    overrides = ["--with", "go/fxamacker-cbor=2.7.0", "--with", "node/avsc=5.7.7"]
    result = quick(tmp_path, *TINY, *libraries, *overrides, charts=True)
    assert result.returncode == 0, result.stdout
    versions = {case["library"]: case["version"] for case in exported(tmp_path)}
    assert versions["go/fxamacker-cbor@2.7.0"] == "2.7.0" != versions["go/fxamacker-cbor"]
    assert versions["node/avsc@5.7.7"] == "5.7.7" != versions["node/avsc"]
    chart = (tmp_path / "charts" / "colorgroup-serialize.svg").read_text()
    assert "fxamacker-cbor@2.7.0" in chart and "avsc@5.7.7" in chart


@pytest.mark.slow
def test_a_version_that_does_not_exist_is_not_measured_as_the_pinned_one(tmp_path):
    overrides = ["--with", "go/fxamacker-cbor=2.0.999", "--with", "node/avsc=0.0.999"]
    quick(
        tmp_path, *TINY, "--library", "node/json", *overrides, env={"npm_config_fetch_retries": "0"}
    )
    statuses = {case["status"] for case in exported(tmp_path) if "@" in case["library"]}
    assert statuses == {"unavailable"}


@pytest.mark.slow
def test_a_checkout_is_measured_and_rebuilt_after_an_edit(tmp_path):
    checkout = shutil.copytree(
        build_folder("node/avsc") / "node_modules/avsc", tmp_path / "my avsc"
    )
    arguments = [*TINY, "--library", "node/avsc", "--with", f"node/avsc={checkout}"]

    def statuses(name):
        quick(tmp_path / name, *arguments)
        assert str(checkout) not in (tmp_path / name / "run.json").read_text()
        return {case["library"]: case["status"] for case in exported(tmp_path / name)}

    assert statuses("before") == {"node/avsc": "ok", "node/avsc@local": "ok"}
    with (checkout / "lib" / "utils.js").open("a") as source:
        source.write("\nTap.prototype.readString = function () { this.skipString(); return ''; };")
    assert statuses("after")["node/avsc@local"] == "lossy"


def test_like_repeats_a_benchmark_with_its_settings(tmp_path):
    flags = ["--library", "json", "-l", "node", "-l", "go", "--api", "text", "--gc", "included"]
    quick(tmp_path / "first", *TINY, *flags, "--scale", "2")
    like_command = ["run", "--like", tmp_path / "first", "--library", "node/json"]
    assert serdemark(*like_command, "--out", tmp_path / "again").returncode == 0
    old, new = (
        json.loads((tmp_path / name / "run.json").read_text()) for name in ("first", "again")
    )
    assert new["plan"] == old["plan"][1:] and new["profile"] == old["profile"]


def test_hold_loops_until_it_is_interrupted():
    command = [*SERDEMARK, "run", *TINY, "--library", "go/json", "--hold", "deserialize"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver:
        worker = psutil.Process(int(re.match(r"Process (\d+)", driver.stdout.readline())[1]))
        start_seconds = worker.cpu_times().user
        while worker.cpu_times().user < start_seconds + 0.2:
            time.sleep(0.05)
        driver.terminate()
        assert driver.wait() == 0 and not worker.is_running()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--with", "go/json=1.2"], "part of its runtime"),
        (["--with", "go/msgp=nowhere"], "neither a version nor a path"),
        (["--with", "go/msgpp=1.2"], "Did you mean go/msgp"),
        (["--hold", "serialize"], "--hold takes one benchmark"),
        (["--like", harness.ROOT / "results/reference", "--api", "text"], "Leave those options"),
    ],
)
def test_invalid_arguments_are_reported(arguments, message):
    result = invoke("run", *arguments)
    assert result.returncode == 2 and message in result.stderr
