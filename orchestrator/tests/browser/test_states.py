"""The page with filters applied, and on empty, noisy and partial runs."""

import lzma
import re

import pytest
from playwright.sync_api import expect

import saved
from pages import names, opened, page_of
from saved import Library


@pytest.fixture
def make_page(tmp_path):
    return lambda *libraries: page_of(saved.write(tmp_path / "run", libraries), tmp_path)


def test_a_filter_narrows_who_reads_whom(browser, synthetic_page):
    with opened(browser, synthetic_page, "matrix=json&can=added-old-data") as page:
        expect(page.locator("#interop tbody th")).to_have_text(["go/json", "node/json"])


def test_an_empty_section_names_its_true_cause(browser, make_page):
    path = make_page(
        Library("go/json", lacks=["cycles"]),
        Library("go/gob"),
        Library("node/json", lacks=["truncation"]),
        Library("java/kryo", problem=("failed", "it threw")),
    )
    for fragment, section, expected in (
        (
            "can=cycles&from=go",
            ".headline",
            "no libraries that were measured and match the filters",
        ),
        ("can=truncation&language=node", "#figures", "No library matches the filters"),
        ("language=java", "#times", "Nothing was measured in Java."),
        ("language=node", "#interop", "No two libraries that match the filters"),
    ):
        with opened(browser, path, fragment) as page:
            expect(page.locator(section)).to_contain_text(expected)


def test_a_library_that_only_reads_needs_no_reader(browser, make_page):
    path = make_page(Library("cpp/simdjson", read=10, only_reads=True), Library("go/json"))
    with opened(browser, path, "read-by=go&from=go&to=cpp") as page:
        expect(names(page, "answer")).to_have_text(["go/json", "cpp/simdjson"])


def test_another_dataset_or_scale_never_empties_the_page(browser, make_page):
    path = make_page(
        Library("go/json"),
        Library("go/json", write=9000, scenario={"scale": 10}),
        Library("node/json", scenario={"dataset": "media"}),
    )
    with opened(browser, path, "language=go") as page:
        menu = page.locator("#answer [name=dataset]")
        menu.select_option(index=1)
        expect(page.locator("#times .row b")).to_have_text(["9.00 µs"])
        menu.select_option("media")
        expect(names(page, "figures")).to_have_text(["node/json"])
        expect(page.locator("#answer")).to_contain_text("has none of your languages")


def test_the_recommendation_warns_about_schema_evolution(browser, make_page):
    path = make_page(Library("go/goavro"), Library("node/avsc", lacks=["added-new-data"]))
    with opened(browser, path, "from=go") as page:
        for expected in (
            "must be given the writer's schema",
            "node/avsc fails when a field is added",
        ):
            expect(page.locator("#answer")).to_contain_text(expected)


def test_a_noisy_run_says_what_to_do_in_plain_words(browser, make_page):
    with opened(browser, make_page(Library("go/json", noisy=True))) as page:
        expect(page.locator("#quality code")).to_have_text("serdemark doctor")
        for expected in ("poor", "try again on an idle machine", "Measured on a busy machine (2)"):
            expect(page.locator("#quality")).to_contain_text(expected)
        assert "`" not in page.locator("main").inner_text()


def test_a_partial_run_says_so(browser, tmp_path):
    run = saved.write(tmp_path / "run", [Library("go/json")])
    packed = run / "events.jsonl.xz"
    (run / "events.jsonl").write_bytes(
        b"".join(lzma.decompress(packed.read_bytes()).splitlines(True)[:2])
    )
    packed.unlink()
    with opened(browser, page_of(run, tmp_path)) as page:
        for expected in ("This run is partial", "Incomplete (2)"):
            expect(page.locator("#quality")).to_contain_text(expected)


def test_with_collections_included_the_times_are_means(browser, make_page):
    with opened(browser, make_page(Library("go/json", scenario={"gc": "included"}))) as page:
        expect(page.locator("#times")).to_contain_text("ranking use the mean")
        expect(page.locator("#figures")).to_contain_text("Mean times")
        expect(page.locator("#quality")).to_contain_text("Times include garbage collection")


def test_a_tie_shows_a_range_of_ranks(browser, make_page):
    path = make_page(
        Library("go/json"), Library("go/sonic", write=1001), Library("go/gob", write=5000)
    )
    with opened(browser, path) as page:
        ranks = ["1\u20132", "1\u20132", "3"]
        expect(page.locator("#link tbody tr td:first-of-type")).to_have_text(ranks)


def test_the_format_filter_narrows_the_matrix_and_what_was_not_measured(browser, synthetic_page):
    with opened(browser, synthetic_page, "format=json") as page:
        expect(page.locator("#interop")).to_contain_text("json on person")
        expect(page.locator("#quality")).to_contain_text("Not measured: 0")
    with opened(browser, synthetic_page, "language=go") as page:
        expect(page.locator("#quality")).to_contain_text("Not measured: 0")


def test_a_baseline_that_was_not_measured_blames_no_library(browser, make_page):
    with opened(browser, make_page(Library("go/sonic")), "can=cycles") as page:
        expect(page.locator("#cost")).to_contain_text("this was not measured: go/json")


def test_zero_has_no_mark_on_a_logarithmic_axis_and_the_front_follows_the_filters(
    browser, reference
):
    with opened(browser, reference[1], "operation=open") as page:
        zero = page.locator("#allocated .row", has=page.get_by_text("0 B", exact=True))
        expect(zero.first).to_be_attached()
        expect(zero.locator(".dot")).to_have_count(0)
    with opened(browser, reference[1], "language=python") as page:
        expect(page.locator(".front .name").first).to_contain_text("python/")
        expect(page.locator("#tradeoff circle")).to_have_count(page.locator(".front .name").count())
    assert reference[1].stat().st_size < 3_000_000


def test_a_run_of_messages_follows_the_filters(browser, orders):
    _, path = orders
    with opened(browser, path, "language=go&format=avro") as page:
        expect(names(page, "figures")).to_have_text(
            [re.compile("^go/hamba-avro"), re.compile("^go/goavro")]
        )
        expect(page.locator("#interop")).to_contain_text("avro on order-events")
        expect(page.locator("#cost")).to_contain_text("If a broker compresses your messages")


def test_the_doubts_of_a_noisy_run_follow_the_filters(browser, make_page):
    path = make_page(Library("go/json", noisy=True), Library("node/json"))
    with opened(browser, path, "language=go") as page:
        expect(page.locator("#quality")).to_contain_text("Measured on a busy machine (2)")
    with opened(browser, path, "language=node") as page:
        expect(names(page, "figures")).to_have_text(["node/json"])
        expect(page.locator("#quality")).not_to_contain_text("Measured on a busy machine")
