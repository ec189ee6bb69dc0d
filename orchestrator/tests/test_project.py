"""The repository's own promises."""

import ast
import re
import runpy

import pytest

import harness
from serdemark.analysis.summary import summarize
from serdemark.store.reader import open_run

STAGES = [
    "datasets",
    "intake",
    "workers",
    "measure",
    "conformance",
    "store",
    "analysis",
    "report",
    "cli",
]
PACKAGE = harness.ROOT / "orchestrator" / "serdemark"
PAGES = [*sorted(harness.ROOT.glob("*.md")), *sorted((harness.ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_imports_no_later_one_and_reports_need_no_worker(stage):
    barred = set(STAGES[STAGES.index(stage) + 1 :])
    if stage in ("store", "analysis", "report"):
        barred |= {"datasets", "intake", "workers", "measure"}
    imported = {
        f"{node.module}.{alias.name}".split(".")[1]
        for path in (PACKAGE / stage).glob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("serdemark")
        for alias in node.names
    }
    assert imported and not imported & barred


def test_the_generated_pages_are_up_to_date():
    for path, text in runpy.run_path(harness.ROOT / "scripts/write_docs.py")["generated"]().items():
        assert path.read_text() == text, f"run `make docs` to rewrite {path.name}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["reference", "studies", "source-builds"])
def test_the_committed_runs_open_whole(name):
    summary = summarize(open_run(harness.ROOT / "results" / name))
    assert summary.run.is_complete
    assert len(summary.cases) == sum(len(p.operations) for p in summary.run.manifest.plan)
    assert not [case for case in summary.cases if case.status in ("failed", "lossy")]
