"""Fixtures: the browser, and the report pages of a synthetic run and of the reference run."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import saved
from pages import LIBRARIES, page_of
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture(scope="session")
def synthetic_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    return page_of(saved.write(folder / "run", LIBRARIES, values=3), folder)


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    path = page_of(saved.REFERENCE, tmp_path_factory.mktemp("reference"))
    return summarize(open_run(saved.REFERENCE)), path
