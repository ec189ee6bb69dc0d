"""Fixtures for the released commits, against which compatibility is tested."""

import functools
import io
import subprocess
import tarfile
from pathlib import Path

import pytest

RELEASE = "d75913e"
FIRST_RELEASE = "6aa4f00"


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """A function that returns a folder with the files of a commit."""

    @functools.cache
    def extract(commit):
        root = Path(__file__).parents[2]
        result = subprocess.run(["git", "archive", commit], cwd=root, capture_output=True)
        if result.returncode:
            pytest.skip(f"this checkout's history lacks commit {commit}")
        folder = tmp_path_factory.mktemp(commit)
        with tarfile.open(fileobj=io.BytesIO(result.stdout)) as archive:
            archive.extractall(folder, filter="data")
        return folder

    return extract


@pytest.fixture(scope="session")
def release(checkout):
    return checkout(RELEASE)


@pytest.fixture(scope="session")
def first_release(checkout):
    return checkout(FIRST_RELEASE)
