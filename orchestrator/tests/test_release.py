"""Compatibility with the last release, tested against the released commit itself."""

import json
import os
import subprocess
import sys

import pytest

import harness
import serdemark as package
from commands import NOTE, Driver, exported, invoke, quick, serdemark, until
from serdemark import noise
from serdemark.cli import main
from serdemark.results import migration

PRINT_FLAGS = """
import json
from serdemark.cli import main
print(json.dumps({
    name: {
        flag: [*getattr(parameter.type, "choices", ())]
        for parameter in command.params
        for flag in parameter.opts
        if flag.startswith("-")
    }
    for name, command in main.commands.items()
}))
"""
PRINT_FRAMES = """
import json, sys, serdemark
run = serdemark.load(sys.argv[1])
names = [name for name in ("cases", "interop", "abilities", "compression") if hasattr(run, name)]
print(json.dumps({
    name: {"csv": frame.to_csv(), "types": frame.dtypes.astype(str).to_dict()}
    for name, frame in ((name, getattr(run, name)) for name in names)
}))
"""


def run_python(release, *arguments):
    """Run Python with a release's package in place of the current one."""
    env = {**os.environ, "PYTHONPATH": str(release / "orchestrator")}
    return subprocess.check_output([sys.executable, *map(str, arguments)], env=env, text=True)


def test_these_tests_run_the_release(release):
    assert run_python(release, "-m", "serdemark", "--version").split()[-1] == "0.2.0"


def test_every_command_flag_and_choice_still_exists(release):
    for name, old_flags in json.loads(run_python(release, "-c", PRINT_FLAGS)).items():
        flags = {
            flag: getattr(parameter.type, "choices", ())
            for parameter in main.commands[name].params
            for flag in parameter.opts
        }
        assert old_flags.keys() <= flags.keys(), name
        assert all(set(choices) <= set(flags[flag]) for flag, choices in old_flags.items())


def test_every_library_id_and_listed_key_still_exists(release):
    old = json.loads(run_python(release, "-m", "serdemark", "list", "--json"))
    new = json.loads(invoke("list", "--json").stdout)
    for kind, entries in old.items():
        key = next(iter(entries[0]))
        assert {entry[key] for entry in entries} <= {entry[key] for entry in new[kind]}
        assert entries[0].keys() <= new[kind][0].keys()


@pytest.mark.parametrize(
    ("release_name", "run_name"),
    [
        ("release", "reference"),
        pytest.param("release", "studies", marks=pytest.mark.slow),
        pytest.param("release", "source-builds", marks=pytest.mark.slow),
        pytest.param("first_release", "reference", marks=pytest.mark.slow),
    ],
)
def test_a_released_run_loads_with_the_same_values_and_columns(
    request, monkeypatch, release_name, run_name
):
    release = request.getfixturevalue(release_name)
    folder = release / "results" / run_name
    # Two corrections apply to released runs. Everything else must be unchanged.
    monkeypatch.setattr(noise, "_has_page_faults", lambda _: False)
    monkeypatch.setattr(migration, "_UNCHECKED", "")
    run = package.load(folder)
    for name, old in json.loads(run_python(release, "-c", PRINT_FRAMES, folder)).items():
        frame = getattr(run, name).iloc[:, : len(old["types"])]
        assert frame.dtypes.astype(str).to_dict() == old["types"]
        assert frame.to_csv().splitlines() == old["csv"].splitlines()
    manifest = json.loads((folder / "run.json").read_text())
    assert run.manifest.machine.cpu_model == manifest["machine"]["cpu_model"]
    assert run.manifest.plan[0].subject.runtime == manifest["plan"][0]["subject"]["runtime"]


@pytest.mark.parametrize("table", ["cases", "interop", "abilities", "compression"])
def test_an_export_has_the_same_values_and_columns(release, table):
    run = harness.TESTS / "data" / "run-format-2"
    old = json.loads(run_python(release, "-m", "serdemark", "export", run, "--table", table))
    new = exported(run, "--table", table)
    assert old and [list(row.items())[: len(old[0])] for row in new] == [
        list(row.items()) for row in old
    ]


def test_its_python_worker_passes_check_and_runs(release, tmp_path):
    worker = ("--worker", release / "workers" / "python")
    libraries = ("--library", "python/json", "--library", "python/protobuf")
    checked = serdemark("check", *worker, *libraries)
    assert checked.stdout.endswith("2 passed, 0 failed, 0 skipped\n"), checked.stdout
    dataset = release / "schema/datasets/colorgroup"
    assert quick(tmp_path / "run", *worker, "-l", "python", "-d", dataset).returncode == 0
    assert {row["status"] for row in exported(tmp_path / "run")} == {"ok"}


@pytest.mark.parametrize(
    "language",
    [
        language
        if language in ("node", "python")
        else pytest.param(language, marks=pytest.mark.slow)
        for language in harness.workers()
    ],
)
def test_an_outside_library_made_by_its_new_still_runs(release, language, tmp_path):
    library, folder = f"{language}/my-codec", tmp_path / "library"
    run_python(release, "-m", "serdemark", "new", library, "--out", folder)
    result = quick(tmp_path / "run", "--worker", folder, "--library", library, "-d", NOTE)
    assert result.returncode == 0, result.stdout
    assert {row["status"] for row in exported(tmp_path / "run")} == {"ok"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release_name", "reason"),
    [("release", "serdemark was 0.2.0 and is"), ("first_release", "started by serdemark 0.1.0")],
)
def test_its_unfinished_run_opens_but_cannot_be_resumed(request, release_name, reason, tmp_path):
    release = request.getfixturevalue(release_name)
    run, env = tmp_path / "run", {"PYTHONPATH": str(release / "orchestrator")}
    with Driver(
        "run", "--library=python/json", "-d", "colorgroup", "--out", run, env=env
    ) as driver:
        driver.wait_for_line("round 2 of")
        driver.kill()
        until(lambda: not driver.descendants())
    assert all(row["median_ns"] > 0 and "partial" in row["flags"] for row in exported(run))
    refused = serdemark("run", "--resume", run, "--trust")
    assert refused.returncode == 2 and reason in refused.stderr
