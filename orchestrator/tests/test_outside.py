"""Outside libraries: `serdemark new`, and how `check` reports their errors."""

import re
import shutil

import pytest

import harness
from commands import exported, serdemark

# The replacement that makes a new adapter throw, by language.
THROWS = {
    "csharp": (
        "=> JsonSerializer.SerializeToUtf8Bytes(value)",
        '=> throw new IOException("planted")',
    ),
    "go": ("return json.Marshal(v)", 'panic("planted")'),
    "java": ("output.writeObject(value);", 'if (value != null) throw new IOException("planted");'),
    "node": ("Buffer.from(JSON.stringify(toJson(value)))", '{ throw new Error("planted"); }'),
    "python": ("return pickle.dumps(value)", 'raise ValueError("planted")'),
    "rust": ("|value| Ok(serde_json::to_vec(value)?)", '|_| panic!("planted")'),
}


def languages(names):
    """Mark all but Python as slow. Only `make fuzz` includes the slowest to build."""
    fastest = ("go", "java", "node", "python")
    return [
        pytest.param(name, marks=() if name == "python" else pytest.mark.slow)
        for name in names
        if harness.IS_EXHAUSTIVE or name in fastest
    ]


def create_library(language, tmp_path):
    """Run `serdemark new`, and return the folder and its adapter."""
    result = serdemark("new", f"{language}/my-codec", "--out", tmp_path / "my codec")
    assert result.returncode == 0, result.stderr
    [adapter] = (path for path in tmp_path.glob("my codec/*/**/*") if path.is_file())
    return tmp_path / "my codec", adapter


def replace(adapter, old, new):
    """Replace text in an adapter, and return the number of the changed line."""
    before, match, after = adapter.read_text().partition(old)
    assert match
    adapter.write_text(before + new + after)
    return before.count("\n") + 1


@pytest.mark.parametrize("language", languages(harness.workers()))
def test_a_new_library_passes_unmodified(language, tmp_path):
    folder, adapter = create_library(language, tmp_path)
    result = serdemark("check", "--worker", folder)
    assert f"passed  {language}/my-codec" in result.stdout, result.stdout
    assert result.returncode == 0 and "warning" not in result.stdout
    assert "CHANGE" in adapter.read_text()


@pytest.mark.parametrize("language", languages(THROWS))
def test_an_exception_is_shown_with_its_file_and_line(language, tmp_path):
    folder, adapter = create_library(language, tmp_path)
    line = replace(adapter, *THROWS[language])
    output = serdemark("check", folder).stdout
    assert "rule: adapter." in output and "planted" in output, output
    assert f"file: {adapter}:{line}\n" in output


@pytest.mark.parametrize("language", languages(harness.workers()))
def test_a_compile_error_is_shown_with_its_file_and_line(language, tmp_path):
    folder, adapter = create_library(language, tmp_path)
    line = adapter.read_text().count("\n") + 1
    adapter.write_text(adapter.read_text() + "this is ) no code\n")
    result = serdemark("check", folder)
    assert result.returncode == 1 and "protocol" not in result.stdout
    assert re.search(rf'{re.escape(adapter.name)}(:|\(|", line ){line}\b', result.stdout), (
        result.stdout
    )


@pytest.mark.slow
def test_an_unpublished_checkout_works_with_run_interop_and_ab(tmp_path):
    folder, adapter = create_library("go", tmp_path)
    base, module = tmp_path / "base", "example.invalid/mine"
    base.mkdir()
    (base / "go.mod").write_text(f"module {module}\n")
    (base / "mine.go").write_text(
        'package mine\nimport "encoding/json"\n'
        "var Marshal = json.Marshal\nvar Unmarshal = json.Unmarshal\n"
    )
    replace(adapter, '"encoding/json"', f'json "{module}"')
    with (folder / "worker.toml").open("a") as manifest:
        manifest.write(f'packages = {{ "{module}" = {{ path = "../base" }} }}\n')
    flags = (
        "--worker",
        folder,
        "--library",
        "my-codec",
        "--library",
        "go/json",
        "-d",
        "colorgroup",
    )

    run = serdemark("run", *flags, "--profile", "quick", "--out", tmp_path / "run")
    assert run.returncode == 0, run.stderr
    rows = {(row["library"], row["version"], row["status"]) for row in exported(tmp_path / "run")}
    assert ("go/my-codec", "local", "ok") in rows
    cells = serdemark("export", tmp_path / "run", "--table", "interop", "--format", "csv").stdout
    assert cells.count(",same,") == 4
    assert str(tmp_path) not in (tmp_path / "run/run.json").read_text()

    change = shutil.copytree(base, tmp_path / "change")
    (change / "broken.go").write_text("no code")
    ab = serdemark(
        *("ab", "go/my-codec", base, change, "--worker", folder, "-d", "colorgroup"),
        *("--out", tmp_path / "ab"),
    )
    assert ab.returncode == 1 and "broken.go" in ab.stdout, ab.stdout + ab.stderr
