"""`serdemark check` passes the shipped workers, and reports each violation of a faulty one."""

import os
import re
import shutil

import pytest

import harness
from commands import serdemark
from serdemark import paths

VIOLATIONS = {
    "microseconds": "unit",
    "picoseconds": "wall-clock",
    "optimized-away": "real-work",
    "one-output": "follows-input",
    "earlier-result": "fresh-decode",
    "wanders": "pinned",
    "stays": "exit",
    "no-runtime": "protocol",
}


@pytest.fixture(scope="module")
def liar_reports(tmp_path_factory):
    folder = shutil.copytree(paths.WORKERS / "python", tmp_path_factory.mktemp("liar") / "worker")
    shutil.copy(harness.TESTS / "data" / "liar" / "liar.py", folder)
    head = (folder / "worker.toml").read_text().partition("[libraries.")[0]
    head = head.replace('"main.py", "{{ library.sources[0] }}"', '"liar.py"')
    keys = 'title = ""\nformat = "pickle"\nsources = ["liar.py"]\nguide = ""\ntimestamps = "native"'
    keys += "\ndiffers = []"
    tables = (f"[libraries.{name}]\n{keys}\n" for name in ["honest", *VIOLATIONS])
    (folder / "worker.toml").write_text(head + "\n".join(tables))
    result = serdemark("check", folder, "--timeout", "3")
    assert result.returncode == 1
    return dict(re.findall(r"^\w+ +python/(\S+)((?:\n    .*)*)", result.stdout, re.M))


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """What `check` prints for each adapter in `data/planted`, by its id."""
    output = ""
    for extra in (harness.TESTS / "data" / "planted").iterdir():
        folder = harness.with_planted(
            extra.name, extra, tmp_path_factory.mktemp("planted") / extra.name
        )
        output += serdemark("check", folder, "--library", "planted-*").stdout
    return {match[2]: match[0] for match in re.finditer(r"^(\w+) +(\S+)(\n    .*)*", output, re.M)}


@pytest.mark.parametrize(
    ("library", "rule"),
    [
        ("go/planted-aliasing", "own-result"),
        ("go/planted-reusing", "own-output"),
        ("go/planted-caching", "every-field"),
        ("python/planted-caching", "real-work"),
        ("python/planted-lazy", "every-field"),
        ("python/planted-lenient", "checked-input"),
    ],
)
def test_an_adapter_that_only_claims_the_standard_job_fails(planted, library, rule):
    assert planted[library].startswith("FAILED")
    assert f"rule: {rule}." in planted[library]


@pytest.mark.parametrize(
    "library",
    ["go/planted-aliasing", "go/planted-reusing", "python/planted-lazy", "python/planted-lenient"],
)
def test_the_same_adapter_passes_once_it_declares_how_it_differs(planted, library):
    assert planted[f"{library}-declared"].startswith("passed")
    assert "warning" not in planted[f"{library}-declared"]


def test_a_manifest_without_differs_only_gets_warnings(planted):
    output = planted["python/planted-lazy-undeclared"]
    assert output.startswith("passed")
    assert "not declared" in output and "warning: every-field" in output


@pytest.mark.parametrize("violation", VIOLATIONS)
def test_a_violation_is_reported_with_the_request_and_reply(liar_reports, violation):
    if violation == "wanders" and len(os.sched_getaffinity(0)) == 1:
        pytest.skip("there is no other CPU to wander to")
    assert re.fullmatch(
        rf"\n    rule: {VIOLATIONS[violation]}\. .+\n    seen: .+\n    sent: .+\n    back: .+",
        liar_reports[violation],
    )
    assert liar_reports["honest"] == ""


@pytest.mark.parametrize("language", harness.workers())
def test_a_shipped_worker_passes(language):
    """Check its first and last always-available libraries. `test_adapters` covers the rest."""
    ids = [name for name in harness.library_ids() if name.startswith(f"{language}/")]
    ids = [name for name in ids if name.split("+")[0] not in harness.MAY_BE_UNAVAILABLE]
    result = serdemark("check", "--library", ids[0], "--library", ids[-1])
    skipped = int(
        "skipped " in result.stdout and harness.may_be_unavailable(ids[-1], result.stdout)
    )
    assert result.stdout.endswith(f"{2 - skipped} passed, 0 failed, {skipped} skipped\n"), (
        result.stdout
    )
