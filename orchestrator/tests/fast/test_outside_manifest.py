"""Loading the manifest of an outside library."""

import pytest

from commands import invoke
from serdemark.builder import catalogue
from serdemark.builder.build import Builder
from serdemark.data import dataset
from serdemark.errors import UserError

MANIFEST = """extends = "rust"
[libraries.mine]
title = "Mine"
format = "mine"
guide = ""
model = "serde-json"
sources = ["src/adapters/json.rs"]
packages = { mine = "1.2.3", serde = "1.0.1" }
vars.features.mine = ["fast"]
"""


def write_library(tmp_path, old="", new=""):
    (tmp_path / "src/adapters").mkdir(parents=True, exist_ok=True)
    (tmp_path / "src/adapters/json.rs").write_text("// mine")
    (tmp_path / "worker.toml").write_text(MANIFEST.replace(old, new))
    return tmp_path


def build_key(library_id, *folders):
    worker, _ = catalogue.find(catalogue.discover(folders), library_id)
    return Builder(worker, "rustc").key(dataset.find("colorgroup").schema)


def test_a_library_inherits_its_models_types_and_packages_but_not_its_claims(tmp_path):
    _, library = catalogue.find(catalogue.discover([write_library(tmp_path)]), "rust/mine")
    assert (library.version, library.packages["serde"], library.timestamps) == (
        "1.2.3",
        "1.0.1",
        "text",
    )
    assert "time" in library.packages and "src/model/json.rs.j2" in library.sources
    assert library.vars["features"]["mine"] == ["fast"] and "serde" in library.vars["features"]
    assert (library.differs, library.refuses, library.note, library.apis) == (
        None,
        [],
        "",
        ["bytes"],
    )


def test_editing_a_library_invalidates_only_its_build(tmp_path):
    folder = write_library(tmp_path)
    before = build_key("rust/mine", folder)
    (folder / "src/adapters/json.rs").write_text("// changed")
    assert build_key("rust/mine", folder) != before
    assert build_key("rust/serde-json", folder) == build_key("rust/serde-json")


def test_a_library_replaces_the_shipped_one_with_the_same_id(tmp_path):
    listing = invoke("list", "--worker", write_library(tmp_path, ".mine]", ".prost]")).stdout
    [line] = (line for line in listing.splitlines() if line.startswith("rust/prost "))
    assert line.split()[1:3] == ["mine", "1.2.3"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"rust"', '"ruby"', "extends must be one of cpp, "),
        ('"serde-json"', '"nothing"', "model must be one of serde-json, "),
        ('model = "serde-json"', "", "model"),
        ("src/adapters/json.rs", "../json.rs", "within the manifest's folder"),
        ("src/adapters/json.rs", "src/adapters/prost.rs", "there is no file"),
        ('"1.2.3"', '{ path = "gone" }', "gone, which should be the crate's folder"),
        ('"1.0.1"', '{ path = "." }', "only the first"),
        ("[libraries.mine]", "flags = []\n[libraries.mine]", "flags"),
    ],
)
def test_manifest_errors_are_reported(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        catalogue.discover([write_library(tmp_path, old, new)])


@pytest.mark.parametrize(
    ("name", "message"),
    [("go", "is not an id"), ("og/x", "unknown language"), ("go/json", "already has go/json")],
)
def test_new_refuses_a_name_and_writes_nothing(monkeypatch, tmp_path, name, message):
    monkeypatch.chdir(tmp_path)
    result = invoke("new", name)
    assert result.returncode == 2 and message in result.stderr
    assert not any(tmp_path.iterdir())
