"""Every scenario of a run can be selected, identified and linked to."""

import json
import lzma

import pytest
from playwright.sync_api import expect

import saved
from commands import invoke
from pages import names, opened, page_of
from saved import Library
from serdemark.spec import Scenario

# For each field of a scenario: a non-default value, and the menu and option that select it.
VARIANTS = {
    "dataset": ("person \u00d7 10", "dataset", "\u201cperson \u00d7 10\u201d"),
    "scale": (10, "dataset", "person \u00d7 10"),
    "mode": ("each", "mode", "each"),
    "gc": ("included", "gc", "included"),
    "api": ("stream", "api", "stream"),
}


def merged_page(folder, *runs):
    invoke("merge", *runs, "--out", folder / "merged")
    return page_of(folder / "merged", folder)


def test_merged_gc_modes_have_separate_views_and_links(browser, tmp_path):
    runs = [
        saved.write(tmp_path / gc, [Library("go/json", write=ns, scenario={"gc": gc})])
        for gc, ns in (("excluded", 1000), ("included", 9000))
    ]
    with opened(browser, merged_page(tmp_path, *runs), "dataset=person&api=bytes") as page:
        time, dialog = page.locator("#times .row b"), page.get_by_role("dialog")
        expect(time).to_have_text("1.00 µs")
        expect(page.locator("#answer")).to_contain_text("garbage collection excluded")
        page.locator("#filters").get_by_label("Garbage collection").select_option("included")
        expect(time).to_have_text("9.00 µs")
        expect(page.locator("#answer")).to_contain_text("garbage collection included")
        page.locator("#times .name").click()
        page.reload()
        expect(dialog).to_contain_text("garbage collection included")
        expect(dialog).to_contain_text("Mean9.00 µs")


@pytest.mark.parametrize("field", Scenario._fields)
def test_every_field_of_a_scenario_is_selectable(browser, tmp_path, field):
    libraries = [Library("go/json")] + [
        Library("go/json", write=9000 if name == field else 5000, scenario={name: value})
        for name, (value, _, _) in VARIANTS.items()
    ]
    _, menu, option = VARIANTS[field]
    with opened(browser, page_of(saved.write(tmp_path / "run", libraries), tmp_path)) as page:
        page.locator(f"#filters [name={menu}]").select_option(option)
        expect(page.locator("#times .row b")).to_have_text("9.00 µs")
        page.reload()
        expect(page.locator("#times .row b")).to_have_text("9.00 µs")


def test_a_scenario_with_only_interop_results_is_selectable(browser, tmp_path):
    timed = saved.write(tmp_path / "timed", [Library("java/kryo")])
    untimed = saved.write(
        tmp_path / "untimed", [Library("go/json"), Library("node/json")], dataset="media"
    )
    manifest = json.loads((untimed / "run.json").read_text())
    (untimed / "run.json").write_text(json.dumps(manifest | {"plan": []}))
    (untimed / "events.jsonl.xz").write_bytes(lzma.compress(b""))
    with opened(browser, merged_page(tmp_path, timed, untimed)) as page:
        expect(names(page, "figures")).to_have_text(["java/kryo"])
        page.locator("#filters [name=dataset]").select_option("media")
        expect(page.locator("#interop tbody th")).to_have_text(["go/json", "node/json"])
        expect(page.locator(".headline")).to_have_text("Nothing was measured here.")
        expect(page.locator("main")).not_to_contain_text("undefined")
