"""A file's name may be any bytes, but what serdemark saves is UTF-8."""

import os
import shutil

import pytest

from commands import NOTE, invoke
from serdemark.errors import UserError

ODD = os.fsdecode(b"caf\xe9")


def test_a_data_file_whose_name_is_not_utf_8_is_named(tmp_path):
    (tmp_path / f"{ODD}.json").write_text('{"a": 1}')
    done = invoke("infer", tmp_path / f"{ODD}.json", "--out", tmp_path / "out")
    assert done.returncode == 2 and "caf\\xe9.json is not UTF-8. Rename" in done.stderr


def test_a_proto_whose_name_is_not_utf_8_is_named(tmp_path):
    (schema := tmp_path / f"{ODD}.proto").write_text('syntax = "proto3";')
    done = invoke("infer", NOTE / "values.jsonl", "--schema", schema, "--out", tmp_path / "out")
    assert done.returncode == 2 and "is not UTF-8" in done.stderr


@pytest.mark.parametrize("option", ["data", "datasets", "workers", "the working folder"])
def test_a_run_refuses_a_path_that_it_could_not_save(bench, tmp_path, monkeypatch, option):
    folder = shutil.copytree(bench.worker if option == "workers" else NOTE, tmp_path / ODD)
    options = {option: folder / "values.jsonl" if option == "data" else folder}
    if option == "the working folder":
        monkeypatch.chdir(folder)
        options = {}
    with pytest.raises(UserError, match=r"is not UTF-8\. Rename"):
        bench.run(**options)
    assert not bench.out.exists()
