"""Consistency of the repository: saved runs, generated pages, links and documented commands."""

import json
import lzma
import re
import runpy
import shlex
from pathlib import Path

import pytest

import harness
from commands import exported, invoke
from serdemark.cli import main
from serdemark.data import studies
from serdemark.records.manifest import FORMAT_VERSION

PAGES = [*sorted(harness.ROOT.glob("*.md")), *sorted((harness.ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_run_of_each_format_version_opens(version, tmp_path):
    """These runs are never regenerated. Each new format version adds one."""
    folder = harness.TESTS / "data" / f"run-format-{version}"
    assert json.loads((folder / "run.json").read_text())["format_version"] == version
    for table in ("cases", "interop", "abilities"):
        rows = exported(folder, "--table", table)
        expected = json.loads(lzma.decompress((folder / f"expected-{table}.json.xz").read_bytes()))
        assert expected and all(
            old.items() <= new.items() for old, new in zip(expected, rows, strict=True)
        )
    assert invoke("report", folder, "--out", tmp_path).returncode == 0


def test_the_generated_pages_are_up_to_date():
    for path, text in runpy.run_path(harness.ROOT / "scripts/write_docs.py")["generated"]().items():
        assert path.read_text() == text, f"run `make docs` to rewrite {path.name}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_documented_commands_parse(page, monkeypatch, tmp_path):
    (tmp_path / "examples").symlink_to(harness.ROOT / "examples")
    for name in re.findall(r"\b(?:old|new)\.(?:proto|avsc|jsonl)", page.read_text()):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S))
    blocks = re.sub(r'make run ARGS="(.*)"', r"serdemark run \1", blocks)
    for line in re.findall(r"^serdemark ([^>\n]*)", blocks, re.M):
        name, *arguments = shlex.split(line, comments=True)
        assert main.commands[name].make_context(name, list(arguments)).params
        assert all(
            Path(argument).exists() for argument in arguments if argument.startswith("examples/")
        )


@pytest.mark.parametrize("name", studies.built_in())
def test_a_run_of_a_study_has_every_library_whose_abilities_it_claims(name):
    study = studies.find([name])[name]
    measured = {library for scenario in study.scenarios for library in scenario.libraries}
    assert set(study.ability_libraries) <= measured
