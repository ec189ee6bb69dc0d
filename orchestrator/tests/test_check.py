"""`serdemark check` passes the workers that ship, and names each lie of a faulty one."""

import os
import re
import shutil

import pytest

import harness
from commands import serdemark
from serdemark import paths

LIES = {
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
def verdicts(tmp_path_factory):
    folder = shutil.copytree(paths.WORKERS / "python", tmp_path_factory.mktemp("liar") / "worker")
    shutil.copy(harness.TESTS / "data" / "liar" / "liar.py", folder)
    head = (folder / "worker.toml").read_text().partition("[libraries.")[0]
    head = head.replace('"main.py", "{{ library.sources[0] }}"', '"liar.py"')
    keys = 'title = ""\nformat = "pickle"\nsources = ["liar.py"]\nguide = ""\ntimestamps = "native"'
    keys += "\ndiffers = []"
    tables = (f"[libraries.{name}]\n{keys}\n" for name in ["honest", *LIES])
    (folder / "worker.toml").write_text(head + "\n".join(tables))
    done = serdemark("check", folder, "--timeout", "3")
    assert done.returncode == 1
    return dict(re.findall(r"^\w+ +python/(\S+)((?:\n    .*)*)", done.stdout, re.M))


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """What `check` prints for each adapter in `data/planted`, by its id."""
    printed = ""
    for extra in (harness.TESTS / "data" / "planted").iterdir():
        folder = tmp_path_factory.mktemp("planted") / extra.name
        for source in (paths.WORKERS / extra.name, extra):
            shutil.copytree(source, folder, dirs_exist_ok=True)
        with (folder / "worker.toml").open("a") as manifest:
            manifest.write("\n" + (extra / "libraries.toml").read_text())
        printed += serdemark("check", folder, "--library", "planted-*").stdout
    return {own[2]: own[0] for own in re.finditer(r"^(\w+) +(\S+)(\n    .*)*", printed, re.M)}


@pytest.mark.parametrize(
    ("library", "rule"),
    [
        ("go/planted-aliasing", "own-result"),
        ("go/planted-reusing", "own-output"),
        ("go/planted-caching", "every-field"),
        ("python/planted-caching", "real-work"),
        ("python/planted-lazy", "every-field"),
    ],
)
def test_an_adapter_that_only_claims_the_standard_job_fails(planted, library, rule):
    assert planted[library].startswith("FAILED")
    assert f"rule: {rule}." in planted[library]


@pytest.mark.parametrize(
    "library", ["go/planted-aliasing", "go/planted-reusing", "python/planted-lazy"]
)
def test_the_same_adapter_passes_once_it_declares_how_it_differs(planted, library):
    assert planted[f"{library}-declared"].startswith("passed")
    assert "warning" not in planted[f"{library}-declared"]


def test_a_manifest_without_differs_only_gets_warnings(planted):
    printed = planted["python/planted-lazy-undeclared"]
    assert printed.startswith("passed")
    assert "not declared" in printed and "warning: every-field" in printed


@pytest.mark.parametrize("lie", LIES)
def test_a_lie_is_named_with_what_was_sent_and_what_came_back(verdicts, lie):
    if lie == "wanders" and len(os.sched_getaffinity(0)) == 1:
        pytest.skip("there is no other CPU to wander to")
    assert re.fullmatch(
        rf"\n    rule: {LIES[lie]}\. .+\n    seen: .+\n    sent: .+\n    back: .+", verdicts[lie]
    )
    assert verdicts["honest"] == ""


@pytest.mark.parametrize("language", harness.workers())
def test_a_shipped_worker_passes(language):
    """Its first library and its last that every machine has; `test_adapters` has them all."""
    ids = [name for name in harness.library_ids() if name.startswith(f"{language}/")]
    ids = [name for name in ids if name.split("+")[0] not in harness.MAY_BE_UNAVAILABLE]
    done = serdemark("check", "--library", ids[0], "--library", ids[-1])
    lacking = int("skipped " in done.stdout and harness.may_be_unavailable(ids[-1], done.stdout))
    assert done.stdout.endswith(f"{2 - lacking} passed, 0 failed, {lacking} skipped\n"), done.stdout
