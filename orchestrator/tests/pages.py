"""Write the report's page, and open it from disk in headless Chromium."""

from contextlib import contextmanager

from playwright.sync_api import expect

from saved import Library
from serdemark.report import page as report_page
from serdemark.report import publishing
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize

LIBRARIES = [
    Library("go/json", write=4000, read=6000, size=2000),
    Library("go/sonic", write=1000, read=1500, size=2000, lacks=["added-old-data"]),
    Library("go/msgp", write=1010, read=1510, size=1500),
    Library("go/msgp+array", write=1200, read=1800, size=900, layout="arrays"),
    Library("go/hamba-avro", write=4000, read=4500, size=400, out_of_time=True),
    Library("node/json", write=3000, read=8000, size=2000),
    Library("node/msgpackr", write=2000, read=2990, size=1520),
    Library("node/msgpackr+records", write=500, read=500, size=910, layout="records"),
    Library("node/avsc", 1, 1, 1, problem=("lossy", "statuses[0].id: gave 1, got back 2")),
]
expect.set_options(timeout=60_000)


def page_of(run, folder):
    return page_of_results(summarize(open_run(run)), folder)


def page_of_results(results, folder):
    publishing.write_page(results, folder)
    return folder / report_page.NAME


@contextmanager
def opened(browser, path, fragment="", **options):
    """Open the page, and assert on exit that it logged no error and made no network request."""
    errors, requests = [], []
    with browser.new_context(**options) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{path.as_uri()}#{fragment}")
        yield page
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
    assert errors == []
    assert {url.partition("#")[0] for url in requests if url[:5] != "data:"} == {path.as_uri()}


def names(page, section):
    return page.locator(f"#{section} tbody .name")
