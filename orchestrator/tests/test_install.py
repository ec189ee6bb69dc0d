"""Installation, and running from outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

import commands
import harness

pytestmark = pytest.mark.slow


def test_a_wheel_runs_from_any_folder_and_finds_a_new_dataset_and_a_worker_outside(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, harness.ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    shutil.copytree(commands.NOTE, site / "serdemark/shipped/schema/datasets/added")

    manifest = shutil.copytree(site / "serdemark/shipped/workers/python", tmp_path / "own")
    manifest /= "worker.toml"
    manifest.write_text(manifest.read_text().replace('language = "python"', 'language = "own"'))

    arguments = (
        "--library",
        "node/json",
        "--library",
        "own/json",
        "--worker",
        "own",
        "-d",
        "added",
    )
    result = commands.quick(
        "run", *arguments, charts=True, cwd=tmp_path, env={"PYTHONPATH": str(site)}
    )

    assert result.returncode == 0, result.stderr
    cases = commands.exported(tmp_path / "run")
    assert {(case["dataset"], case["status"]) for case in cases} == {("added", "ok")}
    assert "own/json" in (tmp_path / "run/charts/added-serialize.svg").read_text()


@pytest.mark.parametrize(
    ("fails_on", "remedy"),
    [("version_info", "needs Python 3.11 or later"), ("ensurepip", "apt install python3-venv")],
)
def test_setup_explains_how_to_fix_an_unsuitable_python(tmp_path, fails_on, remedy):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\ncase "$*" in *{fails_on}*) exit 1;; esac\n')
    python.chmod(0o755)
    result = subprocess.run(
        [harness.ROOT / "scripts" / "setup.sh"],
        cwd=tmp_path,
        env={**os.environ, "PYTHON": str(python)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 2
    assert remedy in result.stderr
