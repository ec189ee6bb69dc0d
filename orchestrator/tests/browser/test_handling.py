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


def test_a_row_opens_by_its_label(browser, synthetic_page):
    with opened(browser, synthetic_page, viewport={"width": 1200, "height": 300}) as page:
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


def is_uncovered(locator):
    """Return whether an element is in the viewport, with nothing on top of its centre."""
    return locator.evaluate(
        """(element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


def test_a_filter_keeps_the_reader_in_their_section(browser, reference):
    with opened(browser, reference[1]) as page:
        expect(page.locator("#cold .row").first).to_be_attached()
        page.locator("nav").get_by_text("Table").click()
        page.locator("#filters").get_by_label("Only Go").click()
        expect(names(page, "figures").first).to_contain_text("go/")
        assert is_uncovered(page.locator("#figures h2"))


def test_a_long_chart_keeps_its_axis_in_sight_and_a_search_shortens_it(browser, reference):
    with opened(browser, reference[1]) as page:
        page.locator("#times .row").nth(70).scroll_into_view_if_needed()
        assert is_uncovered(page.locator("#times .ruler"))
        page.get_by_label("Search libraries").fill("KRYO+reg")
        expect(page.locator("#times .row")).to_have_count(2)
        page.get_by_label("Search libraries").fill("no such library")
        expect(page.locator("#times")).to_contain_text("No library matches the search.")
        expect(page.locator(".headline")).to_contain_text("Each language's best choice")


def test_a_search_finds_a_library_by_the_name_that_its_users_know(browser, reference):
    with opened(browser, reference[1]) as page:
        for search, library in [
            ("System.Text.Json", "csharp/system-text-json"),
            ("serde_json", "rust/serde-json"),
            ("C# memorypack", "csharp/memorypack"),
            ("protobuf python", "python/protobuf"),
            ("go/*iter*", "go/jsoniter"),
        ]:
            page.get_by_label("Search libraries").fill(search)
            expect(names(page, "figures").first).to_contain_text(library)


def test_the_table_marks_a_library_that_fails_when_a_field_is_added(browser, reference):
    with opened(browser, reference[1], "search=go/msgp") as page:
        marked = names(page, "figures").filter(has_text="fixed-schema")
        expect(marked).to_have_count(1)
        expect(marked).to_contain_text("go/msgp+array")


def test_a_linked_cell_and_the_keyboard_focus_are_in_sight(browser, reference):
    with opened(browser, reference[1], "matrix=json&cell=python/json+rust/serde-json") as page:
        cell = page.locator("#interop .mark[aria-current=true]")
        expect(cell).to_be_in_viewport()
        assert is_uncovered(cell)
        page.locator("#times .name").nth(80).focus()
        for _ in range(40):
            page.keyboard.press("Shift+Tab")
        assert is_uncovered(page.locator(":focus"))


def test_the_table_keeps_its_names_and_sorting_returns_to_its_top(browser, reference):
    with opened(browser, reference[1], viewport={"width": 800, "height": 800}) as page:
        table = page.locator("#figures .scrolls")
        table.scroll_into_view_if_needed()
        table.evaluate("element => element.scrollTo(9999, 0)")
        assert is_uncovered(names(page, "figures").first)
        table.evaluate("element => element.scrollTo(0, 900)")
        table.get_by_role("button", name="Deserialize").click()
        expect(table.locator("[aria-sort=ascending]")).to_have_text("Deserialize")
        assert table.evaluate("element => element.scrollTop") == 0


def test_on_a_phone_the_sorted_column_the_saving_and_a_point_are_within_reach(
    browser, synthetic_page
):
    with opened(browser, synthetic_page, "from=go", **PHONE) as page:
        for selector in (
            "#figures [aria-sort=ascending]",
            "#cost tbody tr:last-child td:last-child",
        ):
            box = page.locator(selector).bounding_box()
            assert box["x"] + box["width"] <= 376
        page.locator("#tradeoff .opens").first.tap()
        expect(page.get_by_role("dialog")).to_contain_text("go/")


def test_on_a_phone_a_long_name_wraps_between_its_parts(browser, reference):
    with opened(browser, reference[1], **PHONE) as page:
        name = names(page, "figures").filter(has_text="cpp/flatbuffers+unverified")
        lines_of_each_part = name.evaluate(
            """(button) => [...button.firstChild.childNodes]
              .filter((node) => node.nodeType === Node.TEXT_NODE)
              .map((text) => {
                const range = new Range();
                range.selectNode(text);
                return range.getClientRects().length;
              })"""
        )
        assert lines_of_each_part == [1, 1, 1]


def test_a_double_click_on_a_name_leaves_its_details_open(browser, synthetic_page):
    with opened(browser, synthetic_page, viewport={"width": 1600, "height": 800}) as page:
        names(page, "figures").first.dblclick(position={"x": 3, "y": 5})
        expect(page.get_by_role("dialog").locator(".plot")).to_be_visible()
