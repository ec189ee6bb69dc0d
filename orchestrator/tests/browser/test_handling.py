"""Mouse, keyboard and touch interaction with the page."""

from playwright.sync_api import expect

from pages import names, opened

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


def test_language_checkboxes_and_their_only_and_all_buttons(browser, synthetic_page):
    with opened(browser, synthetic_page) as page:
        answer = page.locator("#answer")
        expect(answer.locator("[name=language]:checked")).to_have_count(0)
        answer.locator("[name=language][value=node]").check()
        expect(names(page, "figures")).to_have_count(3)
        answer.get_by_label("Only Go").click()
        expect(names(page, "figures")).to_have_count(5)
        answer.get_by_role("button", name="All", exact=True).click()
        expect(names(page, "figures")).to_have_count(8)
        page.go_back()
        expect(names(page, "figures")).to_have_count(5)


def test_a_link_from_an_older_page_still_opens(browser, synthetic_page):
    old = "language=go&language=node&from=node&to=go&format=json&sort=-size&codec=zstd&axis=linear"
    with opened(browser, synthetic_page, old) as page:
        expect(page.locator(".headline")).to_contain_text("From Node to Go")
        expect(page.locator("#figures [aria-sort=descending]")).to_have_text("Bytes")
        expect(page.locator("#link [name=codec]")).to_have_value("zstd")


def test_arrow_keys_select_a_cell_and_the_link_keeps_it(browser, reference):
    with opened(browser, reference[1], "matrix=json") as page:
        rows, cause = page.locator("#interop tbody tr"), page.locator("#interop .cause")
        rows.last.locator(".mark").first.click()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowUp")
        target = rows.nth(-2).locator(".mark").nth(1)
        expect(target).to_be_focused()
        expect(cause).to_be_in_viewport()
        expect(page.locator("#interop .mark[tabindex='0']")).to_have_count(1)
        page.reload()
        expect(cause).to_have_text(target.get_attribute("title"))


def test_the_bar_covers_no_heading(browser, reference):
    with opened(browser, reference[1], viewport={"width": 1100, "height": 700}) as page:
        page.locator("nav").get_by_text("Table").click()
        bar, heading = (
            page.locator(selector).bounding_box() for selector in ("#filters", "#figures h2")
        )
        assert bar["y"] + bar["height"] <= heading["y"]


def test_sorting_by_a_hidden_column_falls_back_to_the_default(browser, reference):
    with opened(browser, reference[1], "sort=-open&language=go&api=stream") as page:
        expect(page.locator("#figures [aria-sort$=ending]")).to_have_text("Round trip")


def test_a_row_opens_by_its_label_before_any_plot_is_drawn(browser, synthetic_page):
    with opened(browser, synthetic_page, viewport={"width": 1200, "height": 300}) as page:
        assert page.evaluate("typeof Plotly") == "undefined"
        page.locator("#answer [name=language][value=go]").check()
        track = page.locator("#times .row .track").first
        assert "20% were faster than (open): 999 ns" in track.get_attribute("title")
        names(page, "answer").first.click()
        page.keyboard.press("Escape")
        page.wait_for_url(lambda url: "case=" not in url)
        page.locator("#times .name").last.click()
        expect(page.get_by_role("dialog")).to_contain_text("80% were faster than (close)")


def test_the_dialog_locks_scrolling_and_restores_focus(browser, synthetic_page):
    with opened(browser, synthetic_page, viewport={"width": 1200, "height": 400}) as page:
        opener, dialog = names(page, "figures").first, page.get_by_role("dialog")
        opener.press("Enter")
        expect(page.locator("html")).to_have_css("overflow-y", "hidden")
        dialog.get_by_role("button", name="deserialize").click()
        dialog.locator("pre").scroll_into_view_if_needed()
        expect(dialog.get_by_role("button", name="Close")).to_be_in_viewport()
        page.go_back()
        expect(dialog).to_be_hidden()
        expect(opener).to_be_focused()
        opener.press("Enter")
        expect(dialog.locator("dl")).to_be_in_viewport()
        page.mouse.click(5, 5)
        expect(dialog).to_be_hidden()
        page.wait_for_url(lambda url: "case=" not in url)


def test_on_a_phone_a_swipe_opens_nothing_and_sorting_keeps_the_scroll(browser, synthetic_page):
    with opened(browser, synthetic_page, **PHONE) as page:
        touch = page.context.new_cdp_session(page)
        for chart in map(page.locator, ("#times .row .track", "#tradeoff .plot")):
            chart.first.scroll_into_view_if_needed()
            box = chart.first.bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            for kind, down in (("touchStart", 0), ("touchMove", 40), ("touchMove", 80)):
                points = [{"x": x, "y": y - down}]
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert "case=" not in page.url
        table = page.locator("#figures .scrolls")
        table.get_by_role("button", name="Bytes").click()
        expect(table.locator("[aria-sort=ascending]")).to_have_text("Bytes")
        assert table.evaluate("element => element.scrollLeft") > 0
