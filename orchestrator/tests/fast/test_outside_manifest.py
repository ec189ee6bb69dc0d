"""How the manifest of an outside library is read."""

import pytest

from commands import serdemark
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


def folder_with(tmp_path, old="", new=""):
    (tmp_path / "src/adapters").mkdir(parents=True, exist_ok=True)
    (tmp_path / "src/adapters/json.rs").write_text("// mine")
    (tmp_path / "worker.toml").write_text(MANIFEST.replace(old, new))
    return tmp_path


def key_of(library_id, *folders):
    worker, _ = catalogue.find(catalogue.discover(folders), library_id)
    return Builder(worker, "rustc").key(dataset.find("colorgroup").schema)


def test_it_takes_its_models_types_and_packages_but_not_its_claims(tmp_path):
    _, mine = catalogue.find(catalogue.discover([folder_with(tmp_path)]), "rust/mine")
    assert (mine.version, mine.packages["serde"], mine.timestamps) == ("1.2.3", "1.0.1", "text")
    assert "time" in mine.packages and "src/model/json.rs.j2" in mine.sources
    assert mine.vars["features"]["mine"] == ["fast"] and "serde" in mine.vars["features"]
    assert (mine.differs, mine.refuses, mine.note, mine.apis) == (None, [], "", ["bytes"])


def test_its_files_change_its_own_build_and_no_other(tmp_path):
    folder = folder_with(tmp_path)
    before = key_of("rust/mine", folder)
    (folder / "src/adapters/json.rs").write_text("// changed")
    assert key_of("rust/mine", folder) != before
    assert key_of("rust/serde-json", folder) == key_of("rust/serde-json")


def test_it_takes_the_place_of_a_library_that_ships_under_its_name(tmp_path):
    listed = serdemark("list", "--worker", folder_with(tmp_path, ".mine]", ".prost]")).stdout
    [line] = (line for line in listed.splitlines() if line.startswith("rust/prost "))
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
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        catalogue.discover([folder_with(tmp_path, old, new)])


@pytest.mark.parametrize(
    ("name", "message"),
    [("go", "is not an id"), ("og/x", "unknown language"), ("go/json", "already has go/json")],
)
def test_new_refuses_a_name_and_writes_nothing(tmp_path, name, message):
    done = serdemark("new", name, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr
    assert not any(tmp_path.iterdir())
