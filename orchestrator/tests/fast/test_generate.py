"""Identifier generation and worker manifests."""

import json
import random
import re
import shutil

import pytest

import harness
from serdemark import paths
from serdemark.builder import command, manifest
from serdemark.builder.naming import FOR_TYPES, Scope, xml_name
from serdemark.errors import UserError


def test_names_are_split_into_words_and_avoid_reserved_words():
    scope = Scope(["class", "to_string"], "field")
    texts = [
        "ExpirationDate",
        "HTTPStatus",
        "class",
        "ToString",
        "3d.größe",
        "id",
        "ID",
        "漢",
        "a_1b",
    ]
    assert [scope.claim(text).snake for text in texts] == [
        *("expiration_date", "http_status", "class_field", "to_string_field", "n3_d_groe"),
        *("id", "id_field", "field", "a1_b"),
    ]


def test_no_name_is_the_accessor_of_another():
    scope = Scope([], "field")
    names = [scope.claim(text).snake for text in ("x", "get_x", "has_y", "y")]
    assert names == ["x", "get_x_field", "has_y", "y_field"]


def test_no_name_is_one_that_a_compiler_derives_from_another():
    fields, types = Scope([], "field"), Scope([], "type", FOR_TYPES)
    names = [fields.claim(text).camel for text in ("tag", "tag_count", "ids_list", "ids")]
    assert names == ["tag", "tagCountField", "idsList", "idsField"]
    assert [types.claim(text).pascal for text in ("Log", "LogEntry")] == ["Log", "LogEntryType"]


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("größe.名前-2", "größe.名前-2"),
        ("2nd a:b", "_x0032_nd_x0020_a_x003A_b"),
        ("_x0020_", "_x005F_x0020_"),
        ("🙂", "_x0001F642_"),
    ],
)
def test_an_xml_name_escapes_only_what_it_must(key, name):
    assert xml_name(key) == name


def test_any_text_gives_distinct_identifiers():
    rng, scope = random.Random(2), Scope([], "field")
    texts = ["".join(rng.choices('aAbB01_ ."*/{é漢', k=rng.randrange(5))) for _ in range(500)]
    names = [scope.claim(text) for text in texts]
    assert all(re.fullmatch(r"[a-z]+\d*(_[a-z]+\d*)*", name.snake) for name in names)
    assert len({name.pascal.lower() for name in names}) == len(texts)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cannot.map", "cannot.maps", "cannot.maps is not one of"),
        ('partner = "JSON.parse"', "", "must name its partner"),
        ("adapters/v8.js", "adapters/v9.js", "there is no file adapters/v9.js"),
        ('extends = "cbor-x"', 'extends = "v8"', "extends v8, which must be defined before it"),
        ("warmup_calls", "warm_calls", "warm_calls: Extra inputs"),
    ],
)
def test_a_bad_manifest_is_refused_with_the_key(tmp_path, old, new, message):
    path = shutil.copytree(paths.WORKERS / "node", tmp_path / "node") / "worker.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=message):
        manifest.load(path.parent)


def test_the_versions_in_manifests_are_the_locked_ones():
    npm = json.loads((paths.WORKERS / "node" / "package-lock.json").read_text())["packages"]
    go = dict(re.findall(r"(\S+) (v\S+)", (paths.WORKERS / "go" / "go.mod").read_text()))
    locked = {
        "node": {name.removeprefix("node_modules/"): npm[name].get("version") for name in npm},
        "go": go,
    }
    for language, versions in locked.items():
        for library in harness.workers()[language].libraries.values():
            assert library.packages.items() <= versions.items(), library.name


def test_an_error_excerpt_hides_paths_and_urls():
    output = "ok\n/home/ann/my/a.cs(3): error X: no feed at https://feed.example/v3 for go/json\n"
    assert command.excerpt(output) == "…/a.cs(3): error X: no feed at <address> for go/json"
