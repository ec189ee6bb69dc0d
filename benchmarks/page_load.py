"""Usage: python -m benchmarks.page_load [RUN]

Measures how long a run's page takes to show its first chart, in headless Chromium with no GPU.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from serdemark.report import page, publishing
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize

_REPEATS = 7
_RECORD_CHART_TIME = """new MutationObserver(() => {
  if (document.querySelector("#times .row")) window.chartMade ??= performance.now();
}).observe(document, { childList: true, subtree: true })"""
_FIRST_PAINT_TIME = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"


def seconds_to_chart(browser: Browser, path: Path) -> float:
    """Return the time of the first contentful paint, which must include the chart."""
    with browser.new_context() as context:
        context.add_init_script(_RECORD_CHART_TIME)
        tab = context.new_page()
        tab.goto(path.as_uri())
        painted = float(tab.wait_for_function(f"() => {_FIRST_PAINT_TIME}").json_value())
        if not tab.evaluate(f"window.chartMade <= {painted}"):
            sys.exit("The page was painted before it had a chart, so the paint time is not valid.")
        return painted / 1000


def main(run: str = "results/reference") -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        publishing.write_page(summarize(open_run(Path(run))), Path(folder))
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        times = [seconds_to_chart(browser, Path(folder, page.NAME)) for _ in range(_REPEATS)]
    print(f"The first chart shows after {median(times):.2f} s, and {max(times):.2f} s at worst.")


if __name__ == "__main__":
    main(*sys.argv[1:])
