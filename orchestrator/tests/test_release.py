"""The two promises, tested against the released commit itself."""

import json
import os
import subprocess
import sys

import pytest

import serdemark as package
from commands import NOTE, Driver, exported, invoke, quick, serdemark, until
from serdemark.cli import main

FLAGS = """
import json
from serdemark.cli import main
print(json.dumps({
    name: {flag: [*getattr(own.type, "choices", ())] for own in command.params for flag in own.opts}
    for name, command in main.commands.items()
}))
"""
FRAMES = """
import json, sys, serdemark
run = serdemark.load(sys.argv[1])
frames = {name: getattr(run, name) for name in ("cases", "samples", "interop", "abilities")}
print(json.dumps({name: [len(f), f.dtypes.astype(str).to_dict()] for name, f in frames.items()}))
"""


def released(release, *arguments):
    env = {**os.environ, "PYTHONPATH": str(release / "orchestrator")}
    return subprocess.check_output([sys.executable, *map(str, arguments)], env=env, text=True)


def test_it_is_the_release_that_these_tests_run(release):
    assert released(release, "-m", "serdemark", "--version").split()[-1] == "0.1.0"


def test_every_command_flag_and_choice_is_still_there(release):
    for name, flags in json.loads(released(release, "-c", FLAGS)).items():
        params = main.commands[name].params
        now = {flag: getattr(own.type, "choices", ()) for own in params for flag in own.opts}
        assert flags.keys() <= now.keys(), name
        assert all(set(choices) <= set(now[flag]) for flag, choices in flags.items())


def test_every_library_id_and_listed_key_is_still_there(release):
    then = json.loads(released(release, "-m", "serdemark", "list", "--json"))
    now = json.loads(invoke("list", "--json").stdout)
    for kind, entries in then.items():
        key = next(iter(entries[0]))
        assert {entry[key] for entry in entries} <= {entry[key] for entry in now[kind]}
        assert entries[0].keys() <= now[kind][0].keys()


@pytest.mark.parametrize("table", ["cases", "interop", "abilities"])
def test_the_reference_run_exports_the_same_values_in_the_same_columns(release, table):
    run = release / "results" / "reference"
    then = json.loads(released(release, "-m", "serdemark", "export", run, "--table", table))
    now = exported(run, "--table", table)
    assert then and [list(row.items())[: len(then[0])] for row in now] == [
        list(row.items()) for row in then
    ]


def test_load_returns_the_same_frames_and_manifest(release):
    folder = release / "results" / "reference"
    run = package.load(folder)
    for name, (length, types) in json.loads(released(release, "-c", FRAMES, folder)).items():
        frame = getattr(run, name)
        assert len(frame) == length and types.items() <= frame.dtypes.astype(str).to_dict().items()
    head = json.loads((folder / "run.json").read_text())
    assert run.manifest.machine.cpu_model == head["machine"]["cpu_model"]
    assert run.manifest.plan[0].subject.runtime == head["plan"][0]["subject"]["runtime"]


def test_its_python_worker_passes_check_with_a_warning_and_runs(release, tmp_path):
    worker = release / "workers" / "python"
    checked = serdemark("check", worker)
    assert checked.returncode == 0 and " 0 failed, 0 skipped" in checked.stdout, checked.stdout
    assert "warning: its manifest has no `differs`" in checked.stdout
    chosen = ("--worker", worker, "-l", "python", "-d", release / "schema/datasets/colorgroup")
    assert quick(tmp_path / "run", *chosen).returncode == 0
    rows = exported(tmp_path / "run")
    assert {(row["status"], *row["differs"]) for row in rows} == {("ok", "not declared")}


def test_a_run_that_it_left_unfinished_opens_and_says_why_it_cannot_go_on(release, tmp_path):
    run, env = tmp_path / "run", {"PYTHONPATH": str(release / "orchestrator")}
    with Driver("run", "--library=python/json", "-d", NOTE, "--out", run, env=env) as driver:
        driver.says("round 2 of 5")
        driver.kill()
        until(lambda: not driver.offspring())
    assert all(row["median_ns"] > 0 and "partial" in row["flags"] for row in exported(run))
    refused = serdemark("run", "--resume", run)
    assert refused.returncode == 2 and "was started by serdemark 0.1.0" in refused.stderr
    assert serdemark("run", "--like", run, "-d", NOTE, "--hold", "open").stderr.count("no open")
