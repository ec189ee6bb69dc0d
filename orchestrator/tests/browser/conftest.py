"""Fixtures: the browser, and the report pages of a synthetic run and of the committed runs."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import saved
from pages import LIBRARIES, page_of, page_of_results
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
    return _results_and_page(saved.REFERENCE, tmp_path_factory)


@pytest.fixture(scope="session")
def orders(tmp_path_factory):
    return _results_and_page(saved.REFERENCE.with_name("orders"), tmp_path_factory)


def _results_and_page(run, tmp_path_factory):
    results = summarize(open_run(run))
    return results, page_of_results(results, tmp_path_factory.mktemp(run.name))
