"""Animated edges, and the options that other formats ask of the SVG."""

import json

import pytest
from lxml import etree

from converter.export import export_svg
from converter.view import view_page
from formats.drawio.document import Document
from formats.drawio.write import write_document
from tests.support.command import drawd, write_files
from tests.support.pictures import line, page_of, shape


def offset_at(phase, style=""):
    svg = export_svg(page_of(line(style=f"flowAnimation=1;{style}")), phase=phase).content
    assert b"<style" not in svg
    return float(etree.fromstring(svg).xpath("//@stroke-dashoffset")[0])


@pytest.mark.parametrize(
    ("style", "offsets"),
    [
        ("", [0, 12, 8, 0]),
        ("flowAnimationDirection=reverse", [0, 4, 8, 0]),
        ("flowAnimationDirection=alternate", [0, 8, 0, 0]),
        ("dashed=1;dashPattern=2;strokeWidth=2", [0, 6, 4, 0]),
    ],
)
def test_phases_go_through_one_cycle_of_the_dashes(style, offsets):
    assert [offset_at(phase, style) for phase in (0, 0.25, 0.5, 1)] == offsets


def test_the_background_can_be_replaced_or_left_out():
    def fills(background):
        svg = export_svg(page_of(shape(), background="#102030"), background=background).content
        return [rect.get("fill") for rect in etree.fromstring(svg).findall("{*}rect")]

    assert [fills(None), fills("red"), fills("transparent")] == [["#102030"], ["#ff0000"], []]


def test_marks_number_the_cells_and_hold_no_id():
    page = page_of(shape("one", id="secret"), line("two"))
    svg = export_svg(page, marks=True).content
    groups = etree.fromstring(svg).findall("{*}g")
    items = view_page(page).items
    assert [items[int(g.get("data-cell"))].cell.value for g in groups] == ["one", "two"]
    assert ["".join(g.itertext()).strip() for g in groups] == ["one", "two"]
    assert b"secret" not in svg


TIMINGS = """return [...{}.querySelectorAll("path")].flatMap((path) => path.getAnimations())
    .map((animation) => animation.effect.getTiming())
    .map(({{ duration, direction }}) => [duration, direction])"""


def timings_in_browser(editor, svg):
    show = "const host = document.body.appendChild(document.createElement('div'));"
    show += f"host.innerHTML = {json.dumps(svg)};"
    return editor.run(f"{show} try {{ {TIMINGS.format('host')} }} finally {{ host.remove() }}")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.mmd", "flowchart LR\n  a hot@--> b --> c\n  hot@{ animate: true }\n"),
        ("a.yaml", "edges:\n  - {from: a, to: b, animated: true}\n  - b -> c\n"),
    ],
)
def test_an_animated_edge_moves_in_the_editor_and_in_the_svg(editor, tmp_path, name, source):
    write_files(tmp_path, {name: source})
    assert drawd(tmp_path, "build", "--export", "svg").returncode == 0
    editor.load((tmp_path / "a.drawio").read_text())
    assert editor.run(TIMINGS.format("graph.container")) == [[500, "normal"]]
    assert timings_in_browser(editor, (tmp_path / "a.svg").read_text()) == [[500, "normal"]]


def test_speed_and_direction_are_the_styles_and_readers_can_turn_motion_off(editor):
    page = page_of(line(style="flowAnimation=1;flowAnimationDuration=900;flowAnimationDirection=reverse"))
    svg = export_svg(page).content.decode()
    editor.load(write_document(Document([page_of()])))
    assert timings_in_browser(editor, svg) == [[900, "reverse"]]
    with editor.reduced_motion():
        assert timings_in_browser(editor, svg) == []
