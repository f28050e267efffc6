from dataclasses import replace

from converter.options import RuleOptions
from converter.view import view_page
from formats.drawio.document import Point
from tests.support.folder import QUICK, codes
from tests.support.hands import cells, in_editor, in_file, page, rect
from tests.support.mxgraph import edge, model, shape
from tests.support.readings import PROJECT

ROW = [shape(name, (40 + 200 * at, 40, 120, 40)) for at, name in enumerate("abc")]
LOOSE = (
    '<mxCell id="loose" edge="1" parent="1"><mxGeometry relative="1" as="geometry">'
    '<mxPoint x="40" y="300" as="sourcePoint"/>'
    '<mxPoint x="99" y="300" as="targetPoint"/></mxGeometry></mxCell>'
)
TEXT = model(*ROW, edge("a", "b"), edge("a", "c", (100, 120), (500, 120)), LOOSE)


def test_building_twice_writes_nothing_and_repeats_the_repairs(folder):
    first = folder.build("x.xml", f"```\n{model(shape('a'), shape('b'), edge('a', 'b'))}\n```")
    before = folder.state()
    second = folder.build("x.xml")
    assert (second.status, codes(second), folder.state()) == ("unchanged", codes(first), before)
    assert codes(first) == ["xml.repaired-fence", "xml.no-geometry"]


def test_edits_in_the_editor_outlive_a_change_of_the_source(folder, editor):
    folder.build("x.xml", TEXT)
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.move("b", 0, -30)
        hand.style("c", "fillColor", "#ffeecc")
        hand.move("loose", 10, 10)
        hand.note("mine", 700, 40)
    receipt = folder.build("x.xml", TEXT.replace('value="A"', 'value="First"').replace('x="440"', 'x="460"'))
    now = cells(folder)
    assert (codes(receipt), now["a"].value, now["c"].style["fillColor"]) == ([], "First", "#ffeecc")
    assert [rect(folder, name)[:2] for name in ("b", "c", "mine")] == [(240, 10), (460, 40), (700, 40)]
    assert now["loose"].geometry.source_point == Point(50, 310)
    assert now["a-c"].geometry.points == ((100, 120), (500, 120))


def test_the_source_wins_where_both_changed_one_thing(folder):
    folder.build("x.xml", TEXT)
    with in_file(folder, "x.drawio") as hand:
        hand.bend("a-c", (100, 200), (500, 200))
    assert codes(folder.build("x.xml", TEXT.replace('y="120"', 'y="140"'))) == ["merge.conflict"]
    assert cells(folder)["a-c"].geometry.points == ((100, 140), (500, 140))


def test_changes_that_no_picture_shows_reach_the_file(folder):
    folder.build("x.xml", TEXT.replace("<mxGraphModel>", '<mxGraphModel grid="1">'))
    with in_file(folder, "x.drawio") as hand:
        hand.move("b", 0, 5)
    folder.edit("x.xml", 'grid="1"', 'grid="0"')
    folder.edit("x.xml", 'id="1" parent="0"', 'id="1" parent="0" value="Base"')
    folder.build("x.xml")
    assert (page(folder).model_attributes["grid"], cells(folder)["1"].value) == ("0", "Base")


def test_a_shape_that_drawd_placed_stays_when_another_comes(folder):
    cells_now = (*ROW, edge("a", "b"), shape("d"), edge("b", "d"))
    folder.build("x.xml", model(*cells_now))
    before = rect(folder, "d")
    folder.build("x.xml", model(shape("e"), edge("b", "e"), *cells_now))
    assert rect(folder, "d") == before


def test_relayout_arranges_everything(folder):
    folder.build("x.xml", model(*ROW, edge("a", "c"), edge("c", "b")))
    folder.build("x.xml", relayout=True)
    assert len({rect(folder, name).y for name in "abc"}) == 1
    assert sorted("abc", key=lambda name: rect(folder, name).x) == ["a", "c", "b"]
    assert folder.build("x.xml").status == "unchanged"


def test_rules_read_the_cells_data(folder):
    options = replace(QUICK, rules=RuleOptions(deployment=True))
    owned = f'<object id="a" label="A" kind="service" region="eu" owner="ops">{ROW[0]}</object>'
    assert folder.build("x.xml", model(owned), options=options).status == "built"
    assert folder.build("x.xml", model(owned.replace(' owner="ops"', "")), options=options).status == "failed"


def test_the_editor_draws_the_sample_as_drawd_does(folder, editor):
    assert codes(folder.build("x.xml", (PROJECT / "samples" / "water_works.xml").read_text())) == []
    opened = editor.load(folder.text("x.drawio"))
    assert opened.problems == []
    for key, line in view_page(page(folder)).edges.items():
        assert [[round(px) for px in point] for point in opened.pages[0].routes[key]] == [
            [round(px) for px in point] for point in line.points
        ]


def test_a_scan_skips_other_programs_xml_whatever_its_encoding_or_size(folder):
    pom = "<project><name>Müller</name></project>"
    for content in (pom.encode("latin-1"), pom.encode("utf-16"), pom * 300_000):
        assert folder.build("pom.xml", content).status == "skipped"
    assert codes(folder.build("x.xml", TEXT.encode("utf-16"))) == ["source.encoding"]
