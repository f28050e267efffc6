import base64
import random
import zlib
from dataclasses import replace
from urllib.parse import parse_qs, quote, unquote, urlsplit

import pytest

from formats.drawio.document import Cell, Document, Geometry, Point, blank_page
from formats.drawio.link import editor_link
from formats.drawio.normalize import common_container, normalize
from formats.drawio.read import read_document
from formats.drawio.stamps import (
    STAMP_KEY,
    NewerFormatError,
    PageStamp,
    content_hash,
    hash_document,
    text_hash,
)
from formats.drawio.write import write_document

EDITOR = "https://draw.example/app/?lang=de"
ROOTS = '<mxCell id="0"/>\n<mxCell id="1" parent="0"/>\n'
BOX = '<mxCell id="a" value="Größe 100%" vertex="1" parent="1"><mxGeometry width="8" as="geometry"/></mxCell>'


def model(cells):
    """`cells` start on line 4."""
    return f"<mxGraphModel><root>\n{ROOTS}{cells}\n</root></mxGraphModel>"


def in_file(content):
    return f'<mxfile><diagram id="p" name="P">{content}</diagram></mxfile>'


def compressed(xml):
    return base64.b64encode(zlib.compress(quote(xml).encode(), wbits=-15)).decode()


def read(xml):
    document, diagnostics, _ = read_document(xml.encode())
    assert diagnostics == ()
    return document


def refusals(xml):
    document, diagnostics, _ = read_document(xml.encode())
    assert document is None
    return [(found.code, found.span.line) for found in diagnostics]


def page_of(*cells):
    page = blank_page("p", "P")
    page.cells |= {cell.id: cell for cell in cells}
    return page


def box(cell_id, parent="1", x=0, y=0, **fields):
    return Cell(cell_id, parent, is_vertex=True, geometry=Geometry(x, y, 80, 40), **fields)


def edge(cell_id, source, target, *points, parent="1"):
    geometry = Geometry(relative=True, points=points)
    return Cell(cell_id, parent, is_edge=True, source=source, target=target, geometry=geometry)


def linked_xml(link):
    return unquote(zlib.decompress(base64.b64decode(unquote(link.partition("#R")[2])), -15).decode("ascii"))


def test_each_cell_has_a_line_of_its_own():
    page = page_of(
        box("a", value="two\nlines"), box("b", data={"link": "x"}), edge("e", "a", "b", Point(1, 2))
    )
    lines = write_document(Document([page])).splitlines()
    assert [line.count("<mxCell") for line in lines[4:-4]] == [1] * 5


def test_the_time_of_an_editor_save_is_not_written_back():
    xml = in_file(model("")).replace(
        "<mxfile", '<mxfile modified="2020" etag="e" compressed="true" vars="{}"'
    )
    assert write_document(read(xml)).startswith('<mxfile host="drawd" vars="{}">')


@pytest.mark.parametrize("seed", range(20))
def test_any_text_survives_writing_and_reading(seed):
    chance = random.Random(seed)

    def text():
        return "".join(chance.choices("a <>&\"'\n\t\r%é中😀\x85]-", k=chance.randrange(1, 9)))

    cells = [
        box(f"n{i}{text()}", x=i / 8, value=text(), data={"tooltip": text()} if i % 2 else {})
        for i in range(5)
    ]
    page = page_of(*cells, edge("e", cells[0].id, cells[1].id, Point(-1.5, 0)))
    page.name = text()
    assert read(write_document(Document([page]))).pages == [page]


def test_characters_that_xml_cannot_hold_never_reach_the_file():
    page = page_of(box("a", value="x\x00\x1b\ud800\uffffy"))
    [again] = read(write_document(Document([page]))).pages
    assert again.cells["a"].value == "x\ufffd\ufffd\ufffd\ufffdy"
    assert content_hash(again) == content_hash(page)


def test_plain_compressed_and_bare_pages_read_alike():
    forms = [in_file(model(BOX)), in_file(compressed(model(BOX))), model(BOX), "\ufeff" + model(BOX)]
    assert [read(xml).pages[0].cells["a"].value for xml in forms] == ["Größe 100%"] * 4


def test_an_empty_page_gets_its_root_and_layer():
    assert list(read(in_file("")).pages[0].cells) == ["0", "1"]


def test_what_drawd_does_not_interpret_is_written_back():
    xml = in_file(
        model(
            '<UserObject id="u" label="L" owner="Ann" xml:lang="de"><mxCell vertex="1" parent="1" odd="1"'
            ' style=";shape=x;"><mxGeometry tilt="2" as="geometry"><mxRectangle as="alternateBounds"/>'
            '</mxGeometry><Object as="extra"/></mxCell><note>kept</note></UserObject>'
        )
    ).replace("<diagram ", '<diagram colour="red" ')
    written = write_document(read(xml))
    for part in (
        "<UserObject",
        "Ann",
        "xml:lang",
        "odd=",
        '";shape',
        "tilt",
        "alternateB",
        "extra",
        "kept",
        "red",
    ):
        assert part in written
    assert read(written) == replace(read(xml), attributes={"host": "drawd"})


@pytest.mark.parametrize(
    ("xml", "code", "line"),
    [
        (model(f"{BOX}\n{BOX}"), "duplicate-id", 5),
        (model('<mxCell id="e" edge="1" parent="1" source="gone"/>'), "dangling-reference", 4),
        (model('<mxCell id="a" vertex="1" parent="gone"/>'), "dangling-reference", 4),
        (model('<mxCell id="a" vertex="1"/>'), "dangling-reference", 4),
        (model('<mxCell id="a" parent="b"/>\n<mxCell id="b" parent="a"/>'), "parent-cycle", 4),
        (model(BOX.replace('"8"', '"NaN"')), "bad-number", 4),
        (model(f"<<<<<<< HEAD\n{BOX}\n=======\n>>>>>>> theirs"), "conflict", 4),
        (model(BOX)[:-40], "damaged", 4),
        ("", "damaged", 1),
        (in_file("not base64!"), "damaged", 1),
        (in_file(compressed(model(BOX))[:-8]), "damaged", 1),
        ("\n" + in_file(compressed(model(BOX + BOX))), "duplicate-id", 2),
        ('<mxfile><diagram id="p"/>\n<diagram id="p"/></mxfile>', "duplicate-id", 2),
        ("<svg/>", "not-a-diagram", 1),
    ],
)
def test_damage_is_reported_once_with_its_line(xml, code, line):
    assert refusals(xml) == [(f"drawio.{code}", line)]


def test_entities_are_never_resolved(tmp_path):
    (tmp_path / "secret").write_text("secret")
    external = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>' + in_file("&x;")
    internal = '<!DOCTYPE a [<!ENTITY x "grown">]>' + model(BOX.replace("100%", "&x;"))
    assert refusals(external) == refusals(internal) == [("drawio.doctype", 1)]


def test_compressed_pages_share_one_bound():
    page = f"<diagram>{compressed(model(BOX + ' ' * 6_000_000))}</diagram>"  # 18 MB as it is encoded
    assert read(f"<mxfile>{page}</mxfile>").pages
    assert refusals(f"<mxfile>{page}\n{page}</mxfile>") == [("drawio.too-large", 2)]


NESTED = (
    box("outer", x=100, y=100),
    box("inner", "outer", 10, 20),
    box("a", "inner"),
    box("b", "inner"),
    box("c", "outer"),
    box("d"),
)


@pytest.mark.parametrize(
    ("a", "b", "container"),
    [("a", "b", "inner"), ("a", "c", "outer"), ("a", "d", "1"), ("a", "a", "inner"), ("inner", "a", "outer")],
)
def test_common_container(a, b, container):
    page = page_of(*NESTED)
    assert common_container(page, a, b) == common_container(page, b, a) == container


def test_normalize_refiles_an_edge_without_moving_it_and_orders_the_cells():
    page = page_of(edge("e", "a", "b", Point(150, 150)), *reversed(NESTED))
    normalize(page)
    assert (page.cells["e"].parent, page.cells["e"].geometry.points) == ("inner", (Point(40, 30),))
    assert list(page.cells) == ["0", "1", "d", "outer", "c", "inner", "e", "b", "a"]


def stamped(page):
    [hashed] = hash_document(Document([page])).pages.values()
    return hashed.stamped(PageStamp("a --> b.mmd", page.id, "o", 1, "007", hashed.content_hash, 2))


def test_a_stamp_reads_back_and_tells_an_edit():
    made = stamped(page_of(box("a")))
    xml = write_document(Document([made.page]))
    found = hash_document(read(xml)).pages["p"]
    assert (found.stamp, found.edited) == (made.stamp, False)
    for old, new in [
        ('"80"', '"81"'),
        ('value=""', 'value="x"'),
        ('name="P"', 'name="Q"'),
        (" vertex", ' z="" vertex'),
    ]:
        assert hash_document(read(xml.replace(old, new))).pages["p"].edited


def test_a_duplicated_page_has_no_stamp():
    copy = replace(stamped(page_of()).page, id="copy")
    assert hash_document(Document([copy])).stamps == []


def test_a_newer_stamp_is_refused():
    page = page_of()
    page.root.attributes[STAMP_KEY] = "v2 anything"
    with pytest.raises(NewerFormatError):
        hash_document(Document([page]))


def test_hashes_ignore_line_ends():
    assert text_hash("a\r\nb\r") == text_hash("a\nb\n") != text_hash("a b ")


def test_a_link_holds_the_document():
    document = Document([page_of(box("a", value="100% ü 中 +&#"))])
    assert linked_xml(editor_link(document, "t", EDITOR)) == write_document(document)


def test_a_link_leaves_out_stamps_hidden_layers_and_edges_into_them():
    hidden = Cell("drafts", "0", attributes={"visible": "0"})
    page = stamped(page_of(box("a"), hidden, box("secret", "drafts"), edge("e", "a", "secret"))).page
    xml = linked_xml(editor_link(Document([page]), "t", EDITOR))
    assert list(read(xml).pages[0].cells) == ["0", "1", "a"]
    assert STAMP_KEY not in xml


def test_link_options_join_those_of_a_self_hosted_editor():
    link = editor_link(Document([page_of()]), "a&b #1", EDITOR, lightbox=True, dark=True, page_id="p 1")
    assert link.startswith(f"{EDITOR}&")
    wanted = {"lang": ["de"], "title": ["a&b #1"], "lightbox": ["1"], "dark": ["1"], "page-id": ["p 1"]}
    assert parse_qs(urlsplit(link).query) == wanted
