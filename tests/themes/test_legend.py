import random
from dataclasses import replace

import pytest

from converter.compose.themes import THEME_NAMES
from converter.options import DrawOptions
from converter.view import view_page
from formats.diagram import Kind
from tests.support.command import drawd
from tests.support.folder import QUICK
from tests.support.hands import cells, in_file, rect
from tests.support.themed import drawn

SHOP = (
    "legend: true\nnodes:\n  web: {kind: frontend}\n  db: {kind: database}\n  x: X\nedges:\n  - web -> db\n"
)


def entries(cells):
    return [cell.value for cell in cells.values() if cell.parent == "legend"]


def test_it_lists_only_the_kinds_in_use_and_only_on_request():
    assert entries(drawn(SHOP, suffix=".yaml").cells) == ["Front end", "Database"]
    assert "legend" not in drawn(SHOP.replace("legend: true", ""), suffix=".yaml").cells
    assert "legend" not in drawn(SHOP.replace("true", "false"), suffix=".yaml", legend=True).cells
    assert "legend" not in drawn("flowchart\na --> b\n", legend=True).cells


def test_it_shows_the_shape_and_colour_that_the_source_chose():
    source = "---\nconfig:\n  legend: true\n---\nflowchart\na{{A}}:::queue\nclassDef queue fill:#ff9966\n"
    style = drawn(source).cells["legend-queue"].style
    assert (style["shape"], style["fillColor"]) == ("hexagon", "#ff9966")


def test_the_config_and_the_option_ask_for_it(folder):
    folder.write("x.yaml", SHOP.replace("legend: true", ""))
    for config, arguments, is_shown in (
        ("{}", ["--legend"], True),
        ("legend: true", ["--no-legend"], False),
        ("legend: true", [], True),
    ):
        folder.write("watch_config.yaml", config)
        assert drawd(folder.path, "build", "--export", "none", *arguments).returncode == 0
        assert ("legend" in cells(folder)) == is_shown


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_it_stands_clear_of_the_drawing_and_holds_its_text(theme):
    chance = random.Random(theme)
    count = chance.randint(2, 12)
    layout = chance.choice(["layered", "circle", "force"])
    lines = [f"legend: true\ndirection: {chance.choice(['down', 'up', 'left'])}\nlayout: {layout}\nnodes:"]
    lines += [f"  n{n}: {{kind: {chance.choice(list(Kind))}}}" for n in range(count)]
    lines += ["edges:", *(f"  - n{chance.randrange(count)} -> n{n}: go" for n in range(count))]
    view = view_page(drawn("\n".join(lines), theme, ".yaml"))
    frame = view.vertices["legend"].rect
    for key, vertex in view.vertices.items():
        if vertex.cell.parent == "legend":
            text = vertex.label.bounds
            assert frame.x < vertex.rect.x < text.right < frame.right and text.bottom < frame.bottom
        elif key != "legend":
            assert vertex.rect.bottom < frame.y
    assert all(point.y < frame.y for edge in view.edges.values() for point in edge.points)


def test_it_follows_the_drawing_until_it_is_moved_and_moves_nothing_itself(folder):
    folder.build("x.yaml", SHOP.replace("true", "false"))
    before = rect(folder, "n-db")
    folder.build("x.yaml", SHOP)
    first = rect(folder, "legend")
    folder.build("x.yaml", SHOP.replace("x: X", "x: Y"))
    assert (rect(folder, "n-db"), rect(folder, "legend")) == (before, first)
    longer = SHOP + "  - db -> x\n"
    folder.build("x.yaml", longer)
    assert rect(folder, "legend").y > rect(folder, "n-x").bottom > first.y
    with in_file(folder, "x.drawio") as hand:
        hand.move("legend", 400, -100)
    moved = rect(folder, "legend")
    assert folder.build("x.yaml", longer.replace("x: X", "x: {kind: queue}")).ok
    assert rect(folder, "legend")[:2] == moved[:2]
    assert entries(cells(folder)) == ["Front end", "Database", "Queue"]


def test_deleted_by_hand_it_stays_away(folder):
    folder.build("x.yaml", SHOP)
    with in_file(folder, "x.drawio") as hand:
        hand.delete("legend")
    assert folder.build("x.yaml", SHOP + "  - db -> x\n").ok
    assert [key for key in cells(folder) if "legend" in key] == []


@pytest.mark.parametrize("theme", ["print", "slides", "forest"])
def test_hand_edits_outlive_a_change_of_theme_also_on_the_same_background(folder, theme):
    folder.build("x.yaml", SHOP)
    with in_file(folder, "x.drawio") as hand:
        hand.delete("n-x")
        hand.style("n-web", "fillColor", "#222222")
        hand.style("n-db", "strokeWidth", "6")
        hand.style("n-db", "fontSize", "20")
    receipt = folder.build("x.yaml", options=replace(QUICK, draw=DrawOptions(theme=theme)))
    after = cells(folder)
    assert {found.code for found in receipt.diagnostics} == {"merge.drift"}
    assert "n-x" not in after
    assert (after["n-web"].style["fillColor"], after["n-web"].style.get("gradientColor")) == ("#222222", None)
    assert (after["n-db"].style["strokeWidth"], after["n-db"].style["fontSize"]) == ("6", "20")
