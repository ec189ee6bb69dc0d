"""A library from outside the checkout: `serdemark new`, and what `check` says of its faults."""

import re
import shutil

import pytest

import harness
from commands import exported, serdemark

# What to replace in a new adapter so that it throws, and in which line it then does.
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
LANGUAGES = [*harness.workers()] if harness.IS_LONG_RUN else ["go", "java", "node", "python"]


def new(language, tmp_path):
    """Return the folder, and the adapter in it."""
    done = serdemark("new", f"{language}/my-codec", "--out", tmp_path / "my codec")
    assert done.returncode == 0, done.stderr
    [adapter] = (p for p in tmp_path.glob("my codec/*/**/*") if p.is_file())
    return tmp_path / "my codec", adapter


def replace(adapter, old, planted):
    """Return the number of the line that was changed."""
    before, found, after = adapter.read_text().partition(old)
    assert found
    adapter.write_text(before + planted + after)
    return before.count("\n") + 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_library_passes_as_it_is_written(language, tmp_path):
    folder, adapter = new(language, tmp_path)
    done = serdemark("check", "--worker", folder)
    assert f"passed  {language}/my-codec" in done.stdout, done.stdout
    assert done.returncode == 0 and "warning" not in done.stdout
    assert "CHANGE" in adapter.read_text()


@pytest.mark.parametrize("language", [name for name in LANGUAGES if name in THROWS])
def test_an_exception_is_shown_with_its_file_and_line(language, tmp_path):
    folder, adapter = new(language, tmp_path)
    line = replace(adapter, *THROWS[language])
    printed = serdemark("check", folder).stdout
    assert "rule: adapter." in printed and "planted" in printed, printed
    assert f"file: {adapter}:{line}\n" in printed


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_compile_error_is_shown_with_its_file_and_line(language, tmp_path):
    folder, adapter = new(language, tmp_path)
    line = adapter.read_text().count("\n") + 1
    adapter.write_text(adapter.read_text() + "this is ) no code\n")
    done = serdemark("check", folder)
    assert done.returncode == 1 and "protocol" not in done.stdout
    assert re.search(rf'{re.escape(adapter.name)}(:|\(|", line ){line}\b', done.stdout), done.stdout


def test_a_checkout_that_no_registry_has_joins_run_interop_and_ab(tmp_path):
    folder, adapter = new("go", tmp_path)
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
    both = ("--worker", folder, "--library", "my-codec", "--library", "go/json", "-d", "colorgroup")

    run = serdemark("run", *both, "--profile", "quick", "--out", tmp_path / "run")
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
