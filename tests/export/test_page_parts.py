"""What a picture takes from beyond its cells: the summary, and what lies behind the page."""

import json

from formats.drawio.document import ROLE_KEY, Document, Role
from formats.drawio.standalone import standalone_page
from formats.drawio.write import write_document
from tests.support.cells import edge, vertex
from tests.support.command import drawd
from tests.support.pictures import colour_at, embedded_png, page_of, shape, texts_of, tree_of, warnings_of


def test_a_page_without_a_description_is_summed_up():
    page = page_of(
        vertex("t", 0, -60, value="Shop", style=f"text;{ROLE_KEY}={Role.TITLE}"),
        vertex("a", 0, 0, value="Web\napp"),
        vertex("b", 200, 0, value="API"),
        edge("e", "a", "b", value="calls"),
        edge("f", "a", "b", style="startArrow=block;endArrow=none"),
        edge("g", "a", "b", style="endArrow=none"),
        edge("unseen", "a", "b", style="strokeColor=none"),
    )
    assert tree_of(page).findtext("title") == "Shop"
    assert tree_of(page).findtext("desc") == (
        "A diagram with 2 labelled shapes and 3 lines. Shapes: Web app; API."
        " Lines: Web app to API (calls); API to Web app; Web app and API."
    )


def test_the_summary_of_a_large_page_stays_short():
    summary = tree_of(page_of(*(shape(f"N{n}", id=f"n{n}") for n in range(500)))).findtext("desc")
    assert summary.endswith("N59; and 440 more.")


def test_a_background_page_lies_under_the_page_and_speaks_of_it():
    behind = page_of(shape("Sheet %pagenumber%: %page% by %team%", data={"placeholders": "1"}), name="Frame")
    behind.id = "frame"
    page = page_of(shape("Front"), name="Plan", backgroundImage=json.dumps({"src": "data:page/id,frame"}))
    shown = standalone_page(Document([behind, page], {"vars": json.dumps({"team": "Ops"})}), page)
    assert (texts_of(shown), warnings_of(shown)) == (["Sheet 2: Plan by Ops", "Front"], {})
    assert texts_of(page) == ["Front"]


def test_a_background_image_is_drawn_only_if_it_is_embedded():
    def with_image(source):
        image = {"src": source, "x": 200, "width": 90, "height": "30"}
        return page_of(shape(), backgroundImage=json.dumps(image))

    assert colour_at(with_image(embedded_png().replace(",", ";base64,")), 245, 15) == "#ff0000"
    assert warnings_of(with_image("https://example.com/a.png")) == {
        "export.image-left-out": ["backgroundImage"]
    }


def test_a_change_to_the_background_page_renews_the_pictures_in_front(tmp_path):
    for text in ("Draft", "Final"):
        behind = page_of(shape(text), name="Frame")
        behind.id = "frame"
        page = page_of(shape("Front"), backgroundImage=json.dumps({"src": "data:page/id,frame"}))
        (tmp_path / "plan.drawio").write_text(write_document(Document([page, behind])))
        assert drawd(tmp_path, "build", "plan.drawio", "--export", "svg").returncode == 0
        assert f">{text}</text>" in (tmp_path / "plan.svg").read_text()
