"""What `make docker-run` hands to Docker, which a script stands in for here."""

import os
import subprocess
from pathlib import Path

SCRIPT = Path(__file__).parents[3] / "scripts" / "docker-run.sh"


def docker_run(folder, *arguments):
    (folder / "checkout").mkdir()
    (folder / "docker").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (folder / "docker").chmod(0o755)
    return subprocess.run(
        [SCRIPT, *arguments],
        cwd=folder / "checkout",
        env={"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        text=True,
        check=False,
    )


def test_files_outside_the_checkout_are_mounted_and_named_by_their_new_paths(tmp_path):
    data, schema = tmp_path / "my data.json", tmp_path / "order.proto"
    data.touch()
    schema.touch()
    result = docker_run(tmp_path, "--data", "../my data.json", f"--schema={schema}", "-d", "person")
    words = result.stdout.splitlines()
    assert {f"{data}:/host{data}:ro", f"{tmp_path}:/host{tmp_path}:ro"} <= set(words)
    assert words[-5:] == ["--data", f"/host{data}", f"--schema=/host{schema}", "-d", "person"]


def test_a_missing_file_is_named_before_anything_is_built(tmp_path):
    result = docker_run(tmp_path, "--data", "gone.json")
    assert (result.returncode, result.stdout) == (
        2,
        "",
    ) and "there is no gone.json" in result.stderr
