"""The repository's own promises."""

import ast
import json
import lzma
import re
import runpy
import shlex
from pathlib import Path

import pytest

import harness
from commands import exported, serdemark
from serdemark.analysis.summary import summarize
from serdemark.cli import main
from serdemark.model import FORMAT_VERSION
from serdemark.store.reader import open_run

LAYERS = [
    {"__version__", "errors", "paths", "model"},
    {"gate"},
    *({name} for name in ("datasets", "intake", "workers", "measure")),
    {"conformance", "trials"},
    *({name} for name in ("store", "analysis", "report", "frames", "cli")),
]
NEED_NO_WORKER = {"store", "analysis", "report", "frames"}
PACKAGE = harness.ROOT / "orchestrator" / "serdemark"
PAGES = [*sorted(harness.ROOT.glob("*.md")), *sorted((harness.ROOT / "docs").glob("*.md"))]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("stage", sorted({p.stem for p in PACKAGE.iterdir() if p.name[0] != "_"}))
def test_a_stage_imports_only_earlier_ones_and_reports_need_no_worker(stage):
    [place] = [at for at, layer in enumerate(LAYERS) if stage in layer]
    allowed = {stage}.union(*LAYERS[:place])
    if stage in NEED_NO_WORKER:
        allowed &= NEED_NO_WORKER | LAYERS[0] | LAYERS[1]
    sources = [*PACKAGE.glob(f"{stage}.py"), *(PACKAGE / stage).rglob("*.py")]
    names = [name.split(".") for path in sources for name in imports_of(path)]
    assert names and {name[1] for name in names if name[0] == "serdemark"} <= allowed


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_run_of_each_format_version_opens_whole(version, tmp_path):
    """These runs are never made anew. A new format adds one."""
    folder = harness.TESTS / "data" / f"run-format-{version}"
    assert json.loads((folder / "run.json").read_text())["format_version"] == version
    for table in ("cases", "interop", "abilities"):
        rows = exported(folder, "--table", table)
        then = json.loads(lzma.decompress((folder / f"expected-{table}.json.xz").read_bytes()))
        assert then and all(old.items() <= new.items() for old, new in zip(then, rows, strict=True))
    assert serdemark("report", folder, "--out", tmp_path).returncode == 0


def test_the_generated_pages_are_up_to_date():
    for path, text in runpy.run_path(harness.ROOT / "scripts/write_docs.py")["generated"]().items():
        assert path.read_text() == text, f"run `make docs` to rewrite {path.name}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_of_the_manual_are_ones_that_serdemark_takes(page, monkeypatch):
    monkeypatch.chdir(harness.ROOT)
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S))
    blocks = re.sub(r'make run ARGS="(.*)"', r"serdemark run \1", blocks)
    for line in re.findall(r"^serdemark ([^>\n]*)", blocks, re.M):
        name, *arguments = shlex.split(line, comments=True)
        assert main.commands[name].make_context(name, list(arguments)).params
        assert all(Path(word).exists() for word in arguments if word.startswith("examples/"))


@pytest.mark.parametrize("name", ["reference", "studies", "source-builds"])
def test_the_committed_runs_open_whole(name):
    summary = summarize(open_run(harness.ROOT / "results" / name))
    assert summary.run.is_complete
    assert len(summary.cases) == sum(len(p.operations) for p in summary.run.manifest.plan)
    assert not [case for case in summary.cases if case.status in ("failed", "lossy")]
