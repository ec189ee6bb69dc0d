"""The release that the two promises are kept against."""

import io
import subprocess
import tarfile
from pathlib import Path

import pytest

RELEASE = "6aa4f00"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """A folder that holds the released commit's files."""
    top = Path(__file__).parents[2]
    done = subprocess.run(["git", "archive", RELEASE], cwd=top, capture_output=True, check=False)
    if done.returncode:
        pytest.skip(f"this checkout's history lacks the release, commit {RELEASE}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder
