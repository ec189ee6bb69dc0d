"""File names that are not UTF-8 are rejected, since everything that serdemark saves is UTF-8."""

import os
import shutil

import pytest

from commands import NOTE, invoke
from serdemark.errors import UserError

LATIN1_NAME = os.fsdecode(b"caf\xe9")


def test_a_non_utf_8_data_file_name_is_reported(tmp_path):
    (tmp_path / f"{LATIN1_NAME}.json").write_text('{"a": 1}')
    result = invoke("infer", tmp_path / f"{LATIN1_NAME}.json", "--out", tmp_path / "out")
    assert result.returncode == 2 and "caf\\xe9.json is not UTF-8. Rename" in result.stderr


def test_a_non_utf_8_proto_file_name_is_reported(tmp_path):
    (schema := tmp_path / f"{LATIN1_NAME}.proto").write_text('syntax = "proto3";')
    result = invoke("infer", NOTE / "values.jsonl", "--schema", schema, "--out", tmp_path / "out")
    assert result.returncode == 2 and "is not UTF-8" in result.stderr


@pytest.mark.parametrize("option", ["data", "datasets", "workers", "the working folder"])
def test_a_run_refuses_a_path_that_it_could_not_save(bench, tmp_path, monkeypatch, option):
    folder = shutil.copytree(bench.worker if option == "workers" else NOTE, tmp_path / LATIN1_NAME)
    options = {option: folder / "values.jsonl" if option == "data" else folder}
    if option == "the working folder":
        monkeypatch.chdir(folder)
        options = {}
    with pytest.raises(UserError, match=r"is not UTF-8\. Rename"):
        bench.run(**options)
    assert not bench.out.exists()
