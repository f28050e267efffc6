import random

import pytest

from formats.colours import contrast_ratio
from formats.drawio.document import Document
from tests.support.cells import edge, page_of, vertex

NODES = {"Buyer", "Café site", "Core", "API", "Orders", "Admin", "Mailer", "Idle"}


def test_it_opens_fitted_and_pans_and_zooms_with_the_mouse(explore, shop):
    reader = explore(shop)
    mouse, fitted = reader.tab.mouse, reader.box("API")
    assert all(map(reader.is_in_view, NODES))
    x, y, width = fitted
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 50, y + 30, steps=3)
    mouse.up()
    assert reader.box("API") == pytest.approx((x + 50, y + 30, width), abs=1)
    assert reader.fragment == ""  # a drag is no click
    mouse.wheel(0, -200)
    reader.tab.locator("#zoom-level", has_not_text="125%").wait_for()
    assert reader.box("API") == pytest.approx((x + 50, y + 30, width * 1.49), abs=1.5)
    reader.push("Fit to window")
    assert reader.box("API") == pytest.approx(fitted, abs=1)
    reader.push("Zoom out")
    assert reader.box("API")[2] == pytest.approx(width / 1.4, abs=1)


def test_fingers_pinch_and_pan(explore, shop):
    reader = explore(shop)
    x, y, width = reader.box("API")
    device = reader.tab.context.new_cdp_session(reader.tab)

    def swipe(*grips):
        for kind, xs in zip(("touchStart", "touchMove", "touchEnd"), (*grips, ()), strict=True):
            points = [{"x": each, "y": y, "id": place} for place, each in enumerate(xs)]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    swipe((x - 50, x + 50), (x - 100, x + 100))
    assert reader.box("API") == pytest.approx((x, y, 2 * width), abs=2)
    swipe((x,), (x - 80,))
    assert reader.box("API") == pytest.approx((x - 80, y, 2 * width), abs=2)


def test_a_tap_selects(explore, shop):
    reader = explore(shop)
    reader.tab.touchscreen.tap(*reader.box("API")[:2])
    assert reader.text("#panel h2") == "API"


def test_a_node_shows_its_upstream_and_downstream(explore, shop):
    reader = explore(shop)
    reader.click("API")
    assert reader.lit == {"Buyer", "Café site", "HTTPS", "API", "SQL", "Orders", "Mailer"}
    assert reader.texts("#panel .actions b") == ["2", "2"]
    assert "Takes payments" in reader.text("#panel")
    reader.push("Upstream")
    assert reader.lit == {"Buyer", "Café site", "HTTPS", "API"}
    assert reader.fragment == "#page=shop&node=api&only=upstream"
    reader.push("Downstream")
    assert reader.lit == {"API", "SQL", "Orders", "Mailer"}
    reader.push("Orders")
    assert reader.lit == NODES - {"Core", "Mailer", "Idle"} | {"HTTPS", "SQL"}
    reader.tab.mouse.click(900, 80)
    assert reader.lit == set()
    reader.tab.go_back()
    assert reader.text("#panel h2") == "Orders"


def test_a_container_stands_for_its_content(explore, shop):
    reader = explore(shop)
    reader.click("Core")
    assert reader.lit == NODES - {"Idle"} | {"HTTPS", "SQL"}
    assert reader.texts("#panel .actions b") == ["3", "1"]


def test_a_path_is_asked_for_by_click_or_by_search(explore, shop):
    reader = explore(shop, "#node=buyer")
    reader.push("Find a path")
    reader.press(*"ord", "Enter")
    assert reader.texts(".stops span") == ["Buyer", "Café site", "API", "Orders"]
    assert reader.lit == {"Buyer", "Café site", "HTTPS", "API", "SQL", "Orders"}
    assert reader.fragment == "#page=shop&from=buyer&to=orders"
    reader.tab.keyboard.down("Shift")
    reader.click("Mailer")
    reader.tab.keyboard.up("Shift")
    assert reader.texts(".stops span") == ["Buyer", "Café site", "API", "Mailer"]


@pytest.mark.parametrize(
    ("ends", "stops", "words"),
    [
        ("from=orders&to=admin", ["Admin", "Orders"], "only the other way"),
        ("from=admin&to=mailer", ["Admin", "Orders", "API", "Mailer"], "goes against"),
        ("from=idle&to=api", [], "Nothing connects"),
    ],
)
def test_a_path_that_does_not_follow_the_arrows_says_so(explore, shop, ends, stops, words):
    reader = explore(shop, f"#{ends}")
    assert reader.texts(".stops span") == stops
    assert words in reader.text("#panel .note")


def test_search_finds_nodes_edges_and_tooltips_on_all_pages(explore, shop):
    reader = explore(shop)
    for words, names in (("CAFE", ["Café site"]), ("payments", ["API"]), ("sql", ["SQL"]), ("zz", [])):
        reader.tab.get_by_role("combobox").fill(words)
        assert (reader.texts("#hits span"), reader.lit) == (names, set(names))
    reader.tab.get_by_role("combobox").fill("er")
    assert reader.texts("#hits span")[:4] == ["Buyer", "Orders", "Mailer", "sender"]
    reader.press("ArrowDown", "ArrowDown", "ArrowDown", "Enter")
    assert reader.fragment == "#page=mail&node=sender"


def test_pages_have_tabs_and_link_to_each_other(explore, shop):
    reader = explore(shop, "#node=mailer")
    reader.tab.get_by_role("link", name="Mail").click()
    reader.tab.locator("#pages [aria-current]", has_text="Mail").wait_for()
    assert reader.labels == {"queue", "sender"}
    reader.push("Shop")
    assert reader.labels > NODES
    reader.tab.mouse.dblclick(*reader.box("Mailer")[:2])
    reader.tab.locator("#pages [aria-current]", has_text="Mail").wait_for()


def test_a_click_on_a_linked_node_selects_it_and_offers_the_link(explore, shop):
    reader = explore(shop)
    reader.click("Café site")
    assert reader.tab.locator(".links a").get_attribute("href") == "https://example.org/site"
    assert len(reader.tab.context.pages) == 1


def test_kinds_filter(explore, shop):
    reader = explore(shop)
    assert reader.texts("#kinds button") == ["person1", "frontend2", "service2", "database1"]
    reader.push("service")
    assert reader.lit == {"API", "Mailer"}
    reader.push("database")
    reader.tab.reload()
    assert reader.lit == {"API", "Mailer", "SQL", "Orders"}
    assert reader.texts("#kinds [aria-pressed=true]") == ["service2", "database1"]
    reader.press("Escape")
    assert reader.lit == set()


def test_a_tour_goes_step_by_step(explore, shop):
    reader = explore(shop)
    reader.push("Tours")
    assert reader.texts("#panel .row span") == ["Ordering", "Sending"]
    reader.push("Ordering")
    assert (reader.text(".story"), reader.lit) == ("The buyer pays.", {"Buyer", "Café site"})
    reader.push("Next")
    assert reader.text(".story") == "Café site → API\nAPI → Orders"
    assert reader.focused == "Next"
    assert all(map(reader.is_in_view, reader.lit))
    reader.press("ArrowRight", "ArrowRight")
    reader.tab.reload()
    assert (reader.fragment, reader.lit) == ("#page=shop&tour=ordering&step=3", {"Orders"})
    reader.push("Done")
    assert reader.tab.locator("#panel").is_hidden()


@pytest.mark.parametrize(
    ("fragment", "title"),
    [
        ("#node=caf%C3%A9-site", "Café site"),
        ("#node=sender", "sender"),
        ("#tour=sending&step=99", "Sending"),
        ("#page=shop&node=gone&step=%", "Not found"),
    ],
)
def test_deep_links(explore, shop, fragment, title):
    assert explore(shop, fragment).text("#panel h2") == title


def test_the_keyboard_does_everything(explore, shop):
    reader = explore(shop, "#node=buyer")
    reader.press("ArrowRight")
    assert reader.text("#spoken") == "Café site, frontend, 1 in, 1 out"
    assert reader.tab.locator(".ring.cursor").is_visible()
    reader.press("Shift+Enter")
    assert reader.fragment == "#page=shop&from=buyer&to=caf%C3%A9-site"
    reader.press("Enter", "u")
    assert reader.lit == {"Buyer", "Café site"}
    reader.press("Escape", "1")
    x, y, width = reader.box("API")
    reader.press("Shift+ArrowLeft")
    assert reader.box("API") == pytest.approx((x + 80, y, width), abs=1)
    reader.press("+")
    assert reader.text("#zoom-level") == "140%"
    reader.press("]")
    assert reader.labels == {"queue", "sender"}
    reader.press("t", "Enter")
    assert reader.text(".story") == "The buyer pays."
    reader.press("?")
    assert reader.tab.get_by_role("dialog", name="Keyboard shortcuts").is_visible()
    reader.press("Escape", "/", *"mut")
    assert reader.tab.get_by_role("combobox").input_value() == "mut"


def test_every_control_is_named_reached_by_tab_and_shows_its_focus(explore, shop):
    reader = explore(shop, "#node=mailer")
    controls = reader.tab.locator("button:visible, input, #stage, #panel a").count()
    look = """() => {
        const control = document.activeElement;
        const isNew = !control.wasReached;
        control.wasReached = true;
        const name = control.ariaLabel || control.textContent;
        return isNew && Boolean(name) && getComputedStyle(control).outlineStyle === "solid";
    }"""
    for _ in range(controls):
        reader.press("Tab")
        assert reader.tab.evaluate(look), reader.focused


def test_dark_follows_the_system_and_the_toggle(explore, shop):
    reader = explore(shop, scheme="dark")
    assert contrast_ratio(reader.pixel(5, 100), "#000000") < 1.3
    reader.push("Dark mode")
    assert reader.pixel(5, 100) == reader.pixel(5, 5) == "#ffffff"
    reader = explore(shop)
    reader.tab.emulate_media(color_scheme="dark")
    reader.tab.locator("#night[aria-pressed=true]").wait_for()


def test_text_keeps_its_contrast_in_the_dark(explore):
    chance = random.Random(1)
    pairs = [[f"#{chance.randrange(2**24):06x}" for _ in "ab"] for _ in range(60)] + [["#ffffff", "#000000"]]
    cells = (
        vertex(f"v{place}", 0, 50 * place, value="Text", style=f"fillColor={fill};fontColor={ink}")
        for place, (fill, ink) in enumerate(pairs)
    )
    reader = explore(Document([page_of(*cells)]), scheme="dark")
    shown = reader.tab.locator("[data-cell]").evaluate_all(
        "all => all.map(g => [...g.children].map(part => part.closest('[fill]').getAttribute('fill')))"
    )
    for day, night in zip(pairs, shown, strict=True):
        assert contrast_ratio(*night) > 0.85 * contrast_ratio(*day)
    assert shown[-1][1] == "#ffffff"


def test_a_dark_diagram_keeps_its_colours(explore):
    document = Document([page_of(vertex("a", 0, 0, value="A"), background="#102040")])
    assert [explore(document, scheme=each).pixel(5, 100) for each in ("light", "dark")] == ["#102040"] * 2


def test_text_stays_text(explore):
    text = "</script></template><img src=x> <!-- $script & co"
    cells = vertex("a", 0, 0, value=text, style=f"drawdKind={text.replace('=', '')}"), vertex("b", 400, 0)
    cells[0].data = {"link": "javascript:alert(1)"}
    pages = [page_of(*cells, edge("e", "a", "b")), page_of()]
    pages[0].name = text
    pages[0].root.data["drawdTours"] = f'[{{"tour": "{text}", "text": "{text}", "cells": ["e"]}}]'
    reader = explore(Document(pages), title=text)
    reader.press("t")
    assert {reader.text(each) for each in ("h1", "#panel h2", ".story", "#pages [aria-current]")} == {text}
    reader.press("/", *"img", "Enter")
    assert reader.text("#panel h2") == reader.tab.title() == text
    assert reader.tab.locator("img, a").count() == 0
    reader.press("]", "ArrowDown", "0")
    assert reader.labels == set()


def test_animated_edges_move_under_the_policy(explore):
    flow = edge("e", "a", "b", style="flowAnimation=1")
    reader = explore(Document([page_of(vertex("a", 0, 0), vertex("b", 300, 0), flow)]))
    reader.tab.emulate_media(reduced_motion="no-preference")
    moving = reader.tab.evaluate("document.getAnimations().length")
    reader.tab.emulate_media(reduced_motion="reduce")
    assert moving == 1


def test_two_thousand_nodes(explore):
    nodes = [vertex(f"v{n}", n % 50 * 160, n // 50 * 80, value=f"Node {n}") for n in range(2000)]
    edges = [edge(f"e{n}", f"v{n}", f"v{n + 1}", style="") for n in range(1999)]
    reader = explore(Document([page_of(*nodes, *edges)]))
    reader.tab.get_by_role("combobox").fill("node 1500")
    reader.press("Enter")
    assert reader.texts("#panel .actions b") == ["1500", "499"]
    assert reader.is_in_view("Node 1500")
    assert reader.text("#zoom-level") == "100%"
    assert {"Node 1500", "Node 1501"} < reader.lit and len(reader.lit) < 500  # only what is near is displayed
    x, y, _ = reader.box("Node 1500")
    reader.press(*["Shift+ArrowRight"] * 40)
    reader.tab.mouse.click(x, y)
    assert reader.text("#panel h2") == "Node 1520"
