"""The content of the report page."""

import base64
import json
import re
import zlib

from playwright.sync_api import expect

import saved
from commands import exported, invoke, serdemark
from pages import names, opened, page_of
from saved import Library
from serdemark.report import page as report_page
from serdemark.report.formatting import duration
from serdemark.report.page import samples
from serdemark.results.ranks import beaten_by
from serdemark.results.reader import open_run
from serdemark.results.result import by_benchmark
from serdemark.results.summary import summarize

MARKUP = "=$a_b$ <i>x</i></script><img src=x onerror=alert(1)> &amp; %{y}"


def test_the_recommendation_excludes_incompatible_and_lossy_libraries(browser, synthetic_page):
    with opened(browser, synthetic_page, "from=go") as page:
        expect(page.locator(".findings")).to_contain_text("node/avsc changes statuses[0].id")
        first = page.locator("#answer tbody tr").first
        for figure in ("4.00 µs", "1.5 kB", "3.0× as fast", "75% of its size"):
            expect(first).to_contain_text(figure)
        expect(page.locator("#answer")).to_contain_text("per message (3 in turn)")
        for fact in (
            "Times exclude garbage collection",
            "Changed the data (1)",
            "Took fewer samples (2)",
        ):
            expect(page.locator("#quality")).to_contain_text(fact)


def test_the_ranking_can_be_narrowed_by_ability_and_by_who_reads(browser, synthetic_page):
    with opened(browser, synthetic_page) as page:
        page.locator("#filters summary").click()
        page.locator("#filters").get_by_label("A field added: reads old data").check()
        for language in ("Go", "Node"):
            page.locator("#filters").get_by_label(f"{language} reads it").check()
        page.reload()
        kept = ["go/msgp", "node/msgpackr", "go/json", "node/json"]
        expect(names(page, "figures")).to_have_text(kept)
        expect(page.locator("#abilities tbody th")).to_have_count(4)


def test_a_cell_of_the_matrix_shows_its_cause(browser, synthetic_page):
    with opened(browser, synthetic_page, "matrix=msgpack") as page:
        expect(page.locator("#interop [data-kind=same]")).to_have_count(6)
        page.get_by_label("node/msgpackr, reading go/msgp+array").press("Enter")
        expect(page.locator("#interop .cause")).to_contain_text("refused: <b>other</b> layout")


def test_a_format_that_does_not_work_says_so(browser, tmp_path):
    libraries = [
        Library("go/json"),
        Library("node/json"),
        Library("java/jackson-json", layout="own"),
        Library("go/msgp", layout="own"),
        Library("node/msgpackr"),
    ]
    path = page_of(saved.write(tmp_path / "run", libraries), tmp_path)
    with opened(browser, path, "from=go&to=node") as page:
        expect(page.locator("#answer tbody th")).to_have_text(["json"])
        expect(page.locator("#answer")).to_contain_text("No msgpack libraries work together")
    (tmp_path / "run" / "interop.json.xz").unlink()
    with opened(browser, page_of(tmp_path / "run", tmp_path), "from=go") as page:
        expect(page.locator(".headline")).to_contain_text("did not test interop")
        expect(names(page, "answer")).to_have_count(0)


def test_filters_and_sorting_live_in_the_url_and_work_by_keyboard(browser, synthetic_page):
    sonic = "go/sonic" + "fixed-schema"  # Its name and its badge.
    with opened(browser, synthetic_page) as page:
        page.locator("#filters [name=format]").select_option("json")
        page.locator("#filters [name=axis]").select_option("linear")
        expect(names(page, "figures")).to_have_text([sonic, "go/json", "node/json"])
        page.locator("#figures").get_by_role("button", name="Serialize", exact=True).press("Enter")
        expect(names(page, "figures")).to_have_text([sonic, "node/json", "go/json"])
        page.keyboard.press("Enter")
        page.reload()
        expect(names(page, "figures")).to_have_text(["go/json", "node/json", sonic])
        expect(page.locator("#times .row .body")).to_have_count(3)
        expect(page.locator("#times .ruler .tick").first).to_have_text("0")


def test_a_click_on_a_candle_shows_its_samples_and_its_source(browser, synthetic_page):
    with opened(browser, synthetic_page, "format=avro") as page:
        page.locator("#times .row .track").click()
        dialog = page.get_by_role("dialog", name="go/hamba-avro")
        expect(dialog.locator(".plot .legend > span")).to_have_text(
            ["warm-up block", "counted", "noisy block"]
        )
        traces = dialog.locator(".plot .series").all()
        assert [trace.locator("path").count() for trace in traces] == [10, 250, 50]
        expect(dialog.locator("pre")).to_have_text("// </script><b>go/hamba-avro</b>")
        page.keyboard.press("Escape")
        page.wait_for_url(lambda url: "case=" not in url)
        expect(dialog).to_be_hidden()


def test_a_slower_link_favours_the_smaller_format(browser, synthetic_page):
    with opened(browser, synthetic_page, "language=go") as page:
        leader, speed = page.locator("#link tbody tr").first, page.locator("[name=speed]")
        # 500 bytes more take 5.5 µs, the gap between the two round trips, at 727 Mbit/s.
        expect(page.locator(".leads li").last).to_contain_text("Below 727 Mbit/sgo/hamba-avro")
        speed.fill("730")
        expect(leader).to_contain_text("go/msgp+array")
        speed.fill("100")
        expect(leader.locator("td").nth(1)).to_have_text("40.5 µs")
        expect(page.locator(".front .name")).to_contain_text(["avro", "array", "msgp", "sonic"])
        page.locator("#link").get_by_label("Compression").select_option("zstd")
        expect(leader.locator("td")).to_have_text(["1", "25.5 µs", "200 B", ""])
        speed.fill("0")
        expect(page.locator("#link")).to_contain_text("Enter a link speed above zero")


def test_the_terminal_the_export_and_the_page_agree_on_the_reference_run(browser, reference):
    arguments = (saved.REFERENCE, "-l", "go", "-l", "csharp", "--api", "bytes")
    rows = exported(*arguments, "--table", "recommendation")
    text = invoke("recommend", *arguments).stdout.split("\n\n")[1].splitlines()[1:]
    assert [line.split()[0] for line in text if line[0] != " "] == [row["format"] for row in rows]
    with opened(browser, reference[1], "language=go&language=csharp") as page:
        shown = page.locator("#answer tbody tr")
        expect(shown).to_have_count(len(rows))
        for index, row in enumerate(rows):
            for fact in (row["format"], row["writer"], row["reader"], duration(row["time_ns"])):
                expect(shown.nth(index)).to_contain_text(fact)
                assert any(fact in line for line in text)
        [fastest, *_] = (row["format"] for row in rows if row["fastest"])
        expect(page.locator(".headline")).to_contain_text(fastest)


def test_ranks_on_an_infinitely_fast_link_match_the_round_trips(browser, reference):
    rows = [
        row for row in reference[0].measured if row.id.language == "go" and row.id.api == "bytes"
    ]
    trips = {
        benchmark.id.library: time
        for benchmark in by_benchmark(rows)
        if (time := benchmark.round_trip())
    }
    ranks = {
        name: 1 + len(faster)
        for name, faster in zip(trips, beaten_by([*trips.values()]), strict=True)
    }
    with opened(browser, reference[1], "language=go&speed=1e15") as page:
        cells = page.locator("#link tbody tr td:first-of-type")
        order = sorted(trips, key=lambda name: trips[name].value)
        expect(cells).to_have_text([re.compile(rf"^{ranks[name]}(\u2013\d+)?$") for name in order])


def test_transfer_time_decides_ranks_without_confidence_intervals(browser, tmp_path):
    libraries = [
        Library(n, size=size, factors=[1]) for n, size in (("go/json", 580), ("go/msgp", 709))
    ]
    path = page_of(saved.write(tmp_path / "run", libraries), tmp_path)
    with opened(browser, path, "speed=0.01") as page:
        expect(page.locator("#link tbody td b")).to_have_text(["464 ms", "567 ms"])
        expect(page.locator("#link tbody tr td:first-of-type")).to_have_text(["1", "2"])


def test_labels_show_beside_names_and_a_filter_keeps_the_standard_job(browser, tmp_path):
    traits = {"differs": ["generated classes"], "unmaintained": "It is deprecated."}
    libraries = [
        Library("go/json"),
        Library("go/gogo", 100, 100, copy=1500, traits=traits),
        Library("go/gob", 5000, traits={"differs": None}),
    ]
    with opened(browser, page_of(saved.write(tmp_path / "run", libraries), tmp_path)) as page:
        expect(page.locator("#figures .differs")).to_have_text(
            ["generated classes", "not declared"]
        )
        expect(page.locator("#times .name").first).to_contain_text("go/gogogenerated classes")
        expect(page.locator("#answer")).to_contain_text("go/gogo is unmaintained.")
        page.get_by_label("unmaintained", exact=True).check()
        expect(page.locator("#answer")).to_contain_text("Times count the copy")
        expect(page.locator("#answer tbody th")).to_have_text(
            ["json", "protobuf", "gobone language only"]
        )
        page.get_by_label("Classes").select_option("generated")
        expect(page.locator("#answer tbody th")).to_have_text(
            ["protobuf", "json", "gobone language only"]
        )
        page.locator("#filters summary").click()
        page.locator("#filters").get_by_label("Does the standard job").check()
        expect(names(page, "figures")).to_have_text(["go/json"])


def test_markup_in_names_is_escaped(browser, tmp_path):
    traits = {"title": MARKUP, "note": MARKUP, "format": MARKUP, "guide": "javascript:alert(1)"}
    library = Library(f"go/{MARKUP}", like="go/json", traits=traits)
    path = page_of(saved.write(tmp_path / "run", [library], dataset=MARKUP), tmp_path)
    with opened(browser, path) as page:
        expect(page.locator("h1")).to_contain_text(MARKUP)
        expect(page.locator("#times .name")).to_have_text(library.name)
        names(page, "figures").click()
        expect(page.locator("dialog h2")).to_have_text(library.name)
        expect(page.locator("img, i, dialog a")).to_have_count(0)


def test_the_reference_run_fits_a_phone_in_dark_mode_and_ignores_a_stale_link(browser, reference):
    phone = {"viewport": {"width": 375, "height": 700}, "color_scheme": "dark"}
    stale = "dataset=gone&sort=constructor&case=0&codec=toString&from=cobol"
    with opened(browser, reference[1], stale, **phone) as page:
        expect(page.locator("#cold .row").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        expect(page.locator("#answer tbody th")).to_have_count(7)


def test_a_run_with_nothing_measured_still_says_why(browser, tmp_path):
    run = saved.write(tmp_path / "run", [Library("go/json", problem=("failed", "it threw"))])
    with opened(browser, page_of(run, tmp_path)) as page:
        expect(page.locator(".headline")).to_have_text("Nothing was measured here.")
        expect(page.locator("#quality")).to_contain_text("go/json: it threw")


def test_downsampling_preserves_the_sample_count(tmp_path, monkeypatch):
    monkeypatch.setattr(samples, "MAX_POINTS", 2000)
    run = saved.write(tmp_path / "run", [Library("go/json")], samples=1000)
    for blob in samples.packed(summarize(open_run(run))).values():
        stretches = json.loads(zlib.decompress(base64.b64decode(blob)))
        assert sum(count for _, _, count, _ in stretches) == 5 * 6002
        assert 0 < sum(len(ns) for *_, ns in stretches) <= 1000


def test_a_run_cannot_put_a_file_from_outside_its_folder_in_the_page(tmp_path):
    (tmp_path / "private").write_text("for my eyes only")
    run = saved.write(tmp_path / "run", [Library("go/json", traits={"adapter": "../private"})])
    assert "for my eyes only" not in page_of(run, tmp_path).read_text()


def test_the_terminal_lists_lossy_libraries_first_and_explains_its_times(synthetic_page):
    completed = serdemark("report", synthetic_page.with_name("run"), "--wire-format", "avro")
    assert completed.stdout.splitlines()[1] == "  node/avsc changes statuses[0].id, in person"
    for fact in (
        "per message (3 in turn)",
        "Times exclude garbage collection",
        "deserialize person, bytes: 250 samples",
    ):
        assert fact in completed.stdout
    folder = synthetic_page.with_name("run") / "charts-filtered"
    assert (folder / report_page.NAME).as_uri() in completed.stdout
    chart = (folder / "person-serialize.svg").read_text()
    assert "go/hamba-avro" in chart and "go/json" not in chart
    assert saved.HEAD.machine.cpu_model in chart and saved.HEAD.started[:10] in chart
