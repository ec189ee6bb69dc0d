"""A run from an untrusted source cannot overwrite files or control the terminal."""

import pytest

import saved
from commands import invoke

CONTROL_SEQUENCES = "\x1b]0;title\x07\x9b2J\r"


def test_report_replaces_a_link_among_its_files_and_leaves_the_target_alone(tmp_path):
    run = saved.write(tmp_path / "run", [saved.Library("node/json")])
    assert invoke("report", run).returncode == 0
    written = list((run / "charts").iterdir())
    assert {path.suffix for path in written} >= {".html", ".png", ".svg"}
    (target := tmp_path / "precious").write_text("mine")
    for path in written:
        path.unlink()
        path.symlink_to(target)
        path.with_name(f".draft-{path.name}").symlink_to(target)
    assert invoke("report", run).returncode == 0
    assert target.read_text() == "mine" and not any(path.is_symlink() for path in written)


def test_report_refuses_a_link_in_the_place_of_its_folder(tmp_path):
    run = saved.write(tmp_path / "run", [saved.Library("node/json")])
    (target := tmp_path / "precious").mkdir()
    (run / "charts").symlink_to(target)
    result = invoke("report", run)
    assert result.returncode == 2 and "symbolic link" in result.stderr
    assert not list(target.iterdir())


@pytest.mark.parametrize(
    "command",
    [
        ["report"],
        *(["export", "--format", format_name] for format_name in ("json", "csv", "markdown")),
    ],
    ids=" ".join,
)
def test_control_characters_from_a_run_never_reach_the_terminal(tmp_path, command):
    library = saved.Library(
        "node/json", problem=("failed", f"marker{CONTROL_SEQUENCES}"), factors=[]
    )
    result = invoke(*command, saved.write(tmp_path / "run", [library]))
    assert "marker" in result.stdout
    assert not set(result.stdout + result.stderr) & set("\x1b\x07\x9b\r")
