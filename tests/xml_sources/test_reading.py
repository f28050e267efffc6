import base64
import html
import json
import random
import zlib
from urllib.parse import quote

import pytest

from formats.diagnostics import has_errors
from formats.limits import Limits
from formats.mxgraph import read_xml
from formats.options import ReadOptions
from tests.support.mxgraph import BOX, LANE, ROOTS, converted, edge, model, shape
from tests.support.readings import damaged, diagnostics_of, findings_of

A, B, AB = (
    shape("a", (40, 40, 120, 40)),
    shape("b", (240, 40, 120, 40)),
    edge("a", "b", (200, 90), label="go"),
)
CLEAN = model(A, B, AB)
CELLS = f"{A}\n{B}\n{AB}"
FILE = f'<mxfile><diagram name="One">{CLEAN}</diagram></mxfile>'


def cells_of(text):
    reading = read_xml(text)
    assert not has_errors(diagnostics_of(reading)), diagnostics_of(reading)
    return reading.pages[0].diagram.page.cells


def codes_of(text):
    return {code for code, _ in findings_of(read_xml(text))}


def packed(text):
    return base64.b64encode(zlib.compress(quote(text).encode(), wbits=-15)).decode()


@pytest.mark.parametrize(
    "text",
    [
        FILE,
        f'\ufeff<?xml version="1.0" encoding="UTF-8"?>\r\n<!-- a -- b -->\r\n{FILE}'.replace("\n", "\r"),
        f"<mxfile><diagram>{packed(CLEAN)}</diagram></mxfile>",
        f"<mxfile><diagram>{html.escape(CLEAN)}</diagram></mxfile>",
        f"<mxfile><diagram><![CDATA[{CLEAN}]]></diagram></mxfile>",
        CLEAN.replace('"', "'").replace(" v", "\n\tv"),
        CLEAN.replace("<mxGraphModel>", '<mxGraphModel xmlns="http://www.w3.org/1999/xhtml">'),
        CLEAN.replace('vertex="1"', 'vertex="true" edge="false"'),
    ],
)
def test_well_formed_spellings_read_alike_and_without_a_word(text):
    assert cells_of(text) == cells_of(CLEAN)
    assert not codes_of(text)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (CELLS, "repaired-wrapper"),
        (f"<root>{ROOTS}{CELLS}</root>", "repaired-wrapper"),
        (f"<mxGraphModel>{ROOTS}{CELLS}</mxGraphModel>", "repaired-wrapper"),
        (f"<mxfile>{CLEAN}</mxfile>", "repaired-wrapper"),
        (f"<diagram>{CELLS}</diagram>", "repaired-wrapper"),
        (CLEAN.replace("<root>", "<root><root>").replace("</root>", "</root></root>"), "repaired-wrapper"),
        (CLEAN.replace(B, f"<cells>{B}</cells>"), "repaired-wrapper"),
        (f"{CELLS}</root></mxGraphModel>", "repaired-tag"),
        (CLEAN.removesuffix("</mxGraphModel>"), "repaired-tag"),
        (FILE.replace("</root>", "").replace("</diagram>", ""), "repaired-tag"),
        (CLEAN.replace("</mxCell>", ""), "repaired-tag"),
        (CLEAN.replace('"geometry"/>', '"geometry">').replace('"90"/>', '"90">'), "repaired-tag"),
        (CLEAN.replace("</mxCell>", "</mxElement>"), "repaired-tag"),
        (CLEAN.replace("mxCell", "mxcell"), "repaired-tag"),
        (CLEAN.replace(ROOTS, ""), "repaired-root"),
        (CLEAN.replace('<mxCell id="0"/>', ""), "repaired-root"),
        (CLEAN.replace('<mxCell id="1" parent="0"/>', ""), "repaired-root"),
        (CLEAN.replace(' parent="0"', ""), "repaired-root"),
        (CLEAN.replace(' parent="1"', ""), "repaired-root"),
        (CLEAN.replace('parent="1"', 'parent="0"'), "repaired-root"),
        (f"It uses `<mxCell>` tags:\n```xml\n{CLEAN}\n```\nEach <mxCell> is a shape.", "repaired-fence"),
        (f"```xml{CLEAN}```", "repaired-fence"),
        (f"```\n{CLEAN.replace('</root></mxGraphModel>', '')}\n```", "repaired-fence"),
        (f"Here are the <mxCell> tags:\n{CLEAN}\nAll <mxCell> tags are in <root> there.", "repaired-prose"),
        (f"<answer>\n{CLEAN}\n</answer>", "repaired-prose"),
        (html.escape(CLEAN), "repaired-escapes"),
        (json.dumps(CLEAN), "repaired-escapes"),
        (CLEAN.replace('" style=', '"style=').replace('x="40"', "x=40"), "repaired-attribute"),
        (CLEAN.replace('"go"', "“go”"), "repaired-attribute"),
        (CLEAN.replace('edge="1"', 'edge="1" parent="1"'), "repaired-attribute"),
        (CLEAN.replace(' vertex="1"', "").replace(' edge="1"', ""), "repaired-cell"),
        (CLEAN.replace('edge="1"', 'edge="1" vertex="1"'), "repaired-cell"),
        (CLEAN.replace("source=", "from=").replace("value=", "label="), "repaired-cell"),
        (CLEAN.replace(' as="geometry"', ""), "repaired-geometry"),
        (CLEAN.replace('"120"', '"120px"'), "repaired-geometry"),
        (CLEAN.replace(' as="points"', ""), "repaired-geometry"),
        (CLEAN.replace('<Array as="points">', "").replace("</Array>", ""), "repaired-geometry"),
        (CLEAN.replace("</mxGeometry>", "").replace('"><Array', '"/><Array'), "repaired-geometry"),
        (CLEAN.replace(A, A.replace("><mxG", "/><mxG").removesuffix("</mxCell>")), "repaired-geometry"),
        (CLEAN.replace(A, A.replace("><mxGeometry", "").replace(' as="geometry"/', "")), "repaired-geometry"),
        (CLEAN.replace(B, B + B), "repaired-id"),
        (CLEAN.replace(ROOTS, ROOTS + ROOTS), "repaired-id"),
        (CLEAN.replace(BOX, BOX.replace(";", "; ")), "repaired-style"),
    ],
)
def test_what_has_one_meaning_is_mended_with_a_warning(text, code):
    assert cells_of(text) == cells_of(CLEAN)
    assert code in codes_of(text)


@pytest.mark.parametrize(
    ("written", "style", "meant"),
    [
        ("R&D < 5 &amp; up", "", "R&D < 5 & up"),
        ("List<Map<K, V>>", "", "List<Map<K, V>>"),
        ("a&nbsp;b &region;", "", "a\xa0b &region;"),
        ('say "hi", twice', "", 'say "hi", twice'),
        ('<font color="#f00" style="font-size:9px">hot</font>', BOX, None),
        ("List<Order>", BOX, "List&lt;Order&gt;"),
        ("List<Address> /a/<code>", BOX, "List&lt;Address&gt; /a/&lt;code&gt;"),
        ("a<b and c>d", BOX, "a&lt;b and c&gt;d"),
        ("R&D\\nLab", BOX, "R&D\nLab"),
        ("R&D\n    Lab", BOX, "R&D\nLab"),
        ("R&D in C:\\new", BOX, None),
        ("<script>go()</script>", BOX, "&lt;script&gt;go()&lt;/script&gt;"),
        ("<img src='a.png' onerror='go()'>", BOX, "<img src='a.png'>"),
        ("<a href=' javascript:go()'>x</a>", BOX, "<a>x</a>"),
        ("<img src=x onerror=go() ", BOX, "&lt;img src=x onerror=go() "),
    ],
)
def test_labels_are_read_as_meant_and_stay_text(written, style, meant):
    text = model(shape("a", (9, 9, 99, 40), style, label=written))
    assert cells_of(text)["a"].value == (meant or written)
    assert "repaired-escaping" in codes_of(text)


def test_only_safe_links_pass():
    def link_of(url):
        return cells_of(model(f'<object id="a" label="A" k="v" link="{url}">{A}</object>'))["a"].data.get(
            "link"
        )

    assert link_of("javascript:go()") is None
    assert link_of("data:page/id,two") == "data:page/id,two"


def test_nesting_gives_the_parent():
    inner = shape("a", (20, 40, 80, 40)).replace(' parent="1"', "")
    text = model(shape("g", (9, 9, 200, 100), LANE).replace("</mxCell>", f"{inner}</mxCell>"))
    assert (cells_of(text)["a"].parent, codes_of(text)) == ("g", {"repaired-nesting"})


def test_ids_that_would_break_the_editor_are_changed_with_their_references():
    cells = cells_of(model(shape("push"), shape("1", label="One"), edge("push", "1", name="push")))
    (line,) = (cell for cell in cells.values() if cell.is_edge)
    assert [cells[end].value for end in (line.source, line.target)] == ["Push", "One"]
    assert "push" not in cells
    assert {cell.parent for cell in cells.values() if cell.is_vertex} == {"1"}


def test_namesakes_that_nothing_refers_to_get_ids_from_their_text():
    cells = cells_of(model(shape("x", label="Oats"), shape("x", label="Rye"), shape("", label="Spelt")))
    assert [*cells][2:] == ["x", "id-Rye", "id-Spelt"]


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (model(A, B, shape("b", label="Other"), AB), "duplicate-id", 4),
        (model(A, B, edge("a", "bb")), "dangling-reference", 4),
        (model(A, B, AB.replace(' target="b"', "")), "dangling-reference", 4),
        (model(A, shape("b", parent="zone")), "dangling-reference", 3),
        (model(shape("a", parent="b"), shape("b", parent="a")), "parent-cycle", 3),
        (model(shape("g").replace("</mxCell>", f"\n{A}</mxCell>")), "ambiguous-parent", 3),
        (model(A, B.replace('"240"', '"2,5"')), "bad-number", 3),
        (model(A, B.replace('"240"', '"1e300"')), "bad-number", 3),
        (model(A, B.replace('value="B"', 'value="B')), "unclosed", 3),
        (model(A, B.replace('value="B"', 'value="B" value="C"')), "duplicate-attribute", 3),
        (model(A, "  ... more cells ...", B), "cut-off", 3),
        (model(A, "<!-- the rest", B), "unclosed", 3),
        (f"{CLEAN}\n{CLEAN}", "second-diagram", 6),
        (f"```xml\n{A}\n```\nor\n```xml\n{B}\n```", "second-diagram", 5),
        (f'<!DOCTYPE mxfile [<!ENTITY x SYSTEM "secret.txt">]>\n{FILE}', "doctype", 1),
        (model(A, layout="relaoyut"), "bad-choice", 1),
        ("<mxfile>\n<diagram>bm90IGRlZmxhdGU=</diagram></mxfile>", "damaged", 2),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused_once_at_its_line(text, code, line):
    errors = [found for found in diagnostics_of(read_xml(text)) if has_errors([found])]
    assert [(found.code, found.span.line) for found in errors] == [(f"xml.{code}", line)]
    assert errors[0].fixes


def test_a_wrong_reference_gets_the_id_that_was_meant():
    for written, fix in (("store", "write `stores`"), ("The shop", "write its id, `stores`")):
        text = model(A, shape("stores", (9, 99, 9, 9), label="The shop"), edge("a", written))
        (found,) = diagnostics_of(read_xml(text))
        assert found.fixes[0] == fix


def test_a_file_cut_anywhere_is_refused():
    for end in range(len("<mxfile "), len(FILE)):
        assert has_errors(diagnostics_of(read_xml(FILE[:end]))), FILE[:end]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<project><name>x</name></project>",
        "<root><item/></root>",
        f"<config><a/><model>{CLEAN}</model></config>",
    ],
)
def test_other_programs_files_are_not_recognised(text):
    assert read_xml(text).unrecognised


def test_a_broken_page_costs_no_other():
    pages = [model(A, edge("a", "b")), CLEAN]
    text = "".join(f'<diagram id="p{n}" name="P{n}">{page}</diagram>' for n, page in enumerate(pages))
    assert [page.id for page in converted(f"<mxfile>{text}</mxfile>").drawing.document.pages] == ["p1"]


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        (CLEAN, Limits(nodes=1)),
        (model(A, B, AB, edge("b", "a")), Limits(edges=1)),
        (model(A, shape("b", parent="a"), shape("c", parent="b")), Limits(nesting=1)),
        (f"<mxfile><diagram>{packed(CLEAN + ' ' * 400_000)}</diagram></mxfile>", Limits(expanded_mb=1)),
        (model("<a/>" * 30_000), Limits(expanded_mb=1)),
    ],
    ids=range(5),
)
def test_limits_hold_and_can_be_raised(text, limits):
    found = diagnostics_of(read_xml(text, ReadOptions(limits)))
    assert [each.code for each in found if has_errors([each])] == ["xml.too-large"]
    assert not has_errors(diagnostics_of(read_xml(text)))


@pytest.mark.parametrize("seed", range(4))
def test_damaged_text_is_drawn_or_refused_with_a_line(seed):
    chance = random.Random(seed)
    pieces = [
        "<",
        ">",
        '"',
        "&",
        "</mxCell>",
        "<mxCell ",
        "/>",
        ' id="1"',
        "\0",
        "```",
        "<!--",
        "<object>",
        A,
    ]
    for _ in range(150):
        text = damaged(FILE, chance, pieces)
        conversion = converted(text)
        errors = [found for found in conversion.diagnostics if has_errors([found])]
        assert conversion.drawing or errors
        assert all(found.code.startswith("xml.") and found.span and found.fixes for found in errors), text
