"""The files and commands of the guides, run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import harness
from commands import exported, serdemark
from test_standalone import run_project

pytestmark = pytest.mark.slow


def blocks(page):
    """Return a guide's files by name, and its commands."""
    text = (harness.ROOT / "docs" / page).read_text()
    files = dict(re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)^```", text, re.M | re.S))
    [commands] = re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)
    return files, [shlex.split(line)[1:] for line in commands.splitlines()]


def save(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def follow(commands, folder, *extra_flags):
    check, run = commands
    checked = serdemark(*check, cwd=folder)
    assert "1 passed, 0 failed" in checked.stdout, checked.stdout
    assert serdemark(*run, *extra_flags, "--out", "run", cwd=folder).returncode == 0
    return {case["library"]: case["status"] for case in exported(folder / "run")}


def test_the_language_guide_builds_a_worker_of_under_100_lines(tmp_path):
    files, commands = blocks("add-a-language.md")
    assert len(files) == 4 and sum(text.count("\n") for text in files.values()) < 100
    save(files, tmp_path / "ruby")
    statuses = follow(commands, tmp_path, "--library", "marshal", "--library", "go/json")
    assert statuses == {"ruby/marshal": "ok", "go/json": "ok"}
    assert "Ruby" in (tmp_path / "run/charts/colorgroup-serialize.svg").read_text()


def test_the_worked_example_leads_from_a_file_to_a_project(tmp_path):
    text = (harness.ROOT / "docs" / "tutorial.md").read_text().partition("## Measure")[2]
    shutil.copytree(harness.ROOT / "examples", tmp_path / "examples")
    *commands, last = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)).splitlines()
    libraries = "java/jackson-json* go/json python/pydantic+orjson protobuf"
    commands[0] += " --profile quick" + "".join(f" --library {name}" for name in libraries.split())
    result = [serdemark(*shlex.split(line)[1:], cwd=tmp_path) for line in commands]
    assert [outcome.returncode for outcome in result] == [0, 0, 0, 0], [
        outcome.stderr for outcome in result
    ]
    _, memo, evolve, _ = (outcome.stdout for outcome in result)
    assert (tmp_path / "orders/charts/order-events-each-batches.svg").exists()
    assert "## Cost at 50,000 messages a second" in memo and "Kafka's record framing" in memo
    assert "json: silently wrong at source" in evolve and "Do not deploy" in evolve
    assert run_project("go/protobuf", tmp_path / Path(last.removeprefix("sh ")).parent)


def test_the_library_guide_adds_a_library(tmp_path):
    files, commands = blocks("add-a-library.md")
    written = serdemark("new", "python/marshal", "--out", "marshal", cwd=tmp_path).stdout
    assert written.split()[:2] == [f"marshal/{name}" for name in files]
    save(files, tmp_path / "marshal")
    assert follow(commands, tmp_path, "--library", "marshal") == {"python/marshal": "ok"}
