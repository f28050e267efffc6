import csv
import io
import math

import pytest

from converter.compose import compose
from converter.options import DrawOptions, Options
from converter.pipeline import convert
from converter.plan import Source
from converter.view import view_page
from formats.diagram import Arrangement, Direction, ExtraLabel
from formats.tabular import read_table
from tests.support.readings import diagnostics_of, edges_of, findings_of, graph_of, labels_of

CONNECT = '# connect: {"from": "next", "to": "key"}\n'
RIVER = """## A river
# label: <b>%Place_name%</b>
# style: html=1;fillColor=%fill%;
# identity: key
# connect: {"from": "next", "to": "key", \\
#           "label": "flows, slowly"}
# ignore: fill,next
key,Place name,fill,next,depth
1,Spring,#e0f0ff,"2, 3",0.2
2,Mill race,#c0e0ff,3,
3,Weir,#a0d0ff,,2
"""


def graph(text, *warnings):
    return graph_of(read_table(text), *warnings)


def only_node(text, *warnings):
    (node,) = graph(text, *warnings).nodes.values()
    return node


def test_rows_become_styled_nodes_with_their_data():
    river = graph(RIVER)
    spring = river.nodes["1"]
    assert (spring.label, spring.style, spring.themed) == (
        "<b>Spring</b>",
        "html=1;fillColor=#e0f0ff;",
        False,
    )
    assert (spring.data, spring.span.line) == ({"key": "1", "Place_name": "Spring", "depth": "0.2"}, 9)
    assert edges_of(river) == [(*ends, "flows, slowly") for ends in ("12", "13", "23")]
    assert all(edge.themed for edge in river.edges)


def resaved(text, separator):
    """As a spreadsheet opens and saves it, with every row padded."""
    rows = list(csv.reader(io.StringIO(text)))
    rows = [[",".join(row)] if row[0].startswith("#") and separator != "," else row for row in rows]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([*row, *[""] * (5 - len(row))] for row in rows)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff\n" + RIVER.replace("\n", " \r\n\r\n"),
        RIVER.replace("# identity: key", "#Identity : KEY"),
        "Survey 2026\n" + RIVER.replace("key,Place", "All places,,,,\nkey,Place"),
        *(resaved(RIVER, separator) for separator in ",;\t"),
    ],
)
def test_every_way_to_save_gives_the_same_page(text):
    assert graph(text) and read_table(text).pages[0].text == read_table(RIVER).pages[0].text


@pytest.mark.parametrize(
    ("template", "label"),
    [
        ("%名前%: %hidden%", "&lt;x&gt;: %名前%"),
        ("50% of %n% is %%n% %unit%", "50% of 4 is %n% kg"),
        ("<b nowrap>%id%</b>", "<b>7</b>"),
        ("<script>%n%</script>", "&lt;script&gt;4&lt;/script&gt;"),
    ],
)
def test_placeholders(template, label):
    node = only_node(
        f'# label: {template}\n# vars: {{"unit": "kg", "n": 9}}\n# ignore: hidden\n'
        "名前,hidden,n,id\n<x>,%名前%,4,7\n"
    )
    assert node.label == label
    assert node.data == {"名前": "<x>", "n": "4", "id_": "7"}


@pytest.mark.parametrize("head", ["# label: %a%\na", "# width: 80\nlabel"])
@pytest.mark.parametrize(
    ("cell", "label"),
    [
        ("one<br>two &amp; <b>three", "one<br>two &amp; <b>three</b>"),
        ("List<Item> & a < b", "List&lt;Item&gt; &amp; a &lt; b"),
        ("<script>go()</script>", "&lt;script&gt;go()&lt;/script&gt;"),
        ("<i onclick=go()>x</i>", "<i>x</i>"),
    ],
)
def test_only_formatting_tags_count_in_a_cell(head, cell, label):
    assert only_node(f"{head}\n{cell}\n").label == label


def test_id_is_the_identity_where_no_column_is_called_so():
    assert only_node("# label: %id%\n# identity: key\n# namespace: z-\nkey\n7\n").label == "z-7"


def test_a_style_without_html_shows_tags_as_draw_io_does():
    assert only_node("# label: <b>%a%</b>\n# style: ellipse;\na\nx&y\n").label == "&lt;b&gt;x&amp;y&lt;/b&gt;"


def test_a_cell_cannot_break_out_of_an_attribute():
    node = only_node('# label: <a href="https://example.com/%a%">go</a>\na\nx" onclick="run()\n')
    assert '" onclick' not in node.label and node.label.endswith(">go</a>")


def test_named_labels_and_styles_fall_back():
    found = graph(
        '# labelname: sort\n# labels: {"big": "BIG %name%"}\n# label: %name%\n'
        '# stylename: sort\n# styles: {"big": "ellipse;"}\n# style: rounded=1;\n'
        "name,sort,label\na,big,unused\nb,tiny,\nc,,Own\n"
    )
    assert labels_of(found) == ["BIG a", "b", "Own"]
    assert [node.style for node in found.nodes.values()] == ["ellipse;", "rounded=1;", "rounded=1;"]


def test_a_cell_fills_one_style_value():
    text = "# style: %base%;fillColor=%fill%;image=%image%;\nbase,fill,image\n"
    text += "ellipse;dashed=1,red;shape=x,data:image/png;base64\n"
    node = only_node(
        text.replace("data:image/png;base64", '"data:image/png;base64,AA=="'), ("style-value", 3)
    )
    assert node.style == "ellipse;dashed=1;fillColor=red;image=data:image/png,AA==;"


def test_links_and_tooltips():
    found = graph(
        "# link: url\nname,url,tooltip\na,https://example.com,Hi\nb,javascript:go(),\n", ("unsafe-link", 4)
    )
    assert [(node.link, node.tooltip, list(node.data)) for node in found.nodes.values()] == [
        ("https://example.com", "Hi", ["name"]),
        (None, None, ["name"]),
    ]


def test_the_column_that_link_names_wins():
    assert only_node("# link: url\nname,url,link\na,a.html,b.html\n").link == "a.html"


def test_a_misspelt_ignore_still_hides_the_column():
    assert only_node("# ignore: salery\nname,salary\na,9\n", ("unknown-column", 1)).data == {"name": "a"}


def test_a_parent_may_come_later():
    found = graph(
        "# identity: key\n# namespace: z-\n# parent: in\n# parentstyle: swimlane;fillColor=%c%;\n"
        "key,in,c\n2,1,red\n1,,blue\n"
    )
    child, parent = found.nodes.values()
    assert (child.parent, child.themed) == ("z-1", True)
    assert (parent.is_container, parent.style, parent.themed) == (True, "swimlane;fillColor=blue;", False)


def test_rows_with_one_identity_share_a_node():
    found = graph(f"# identity: key\n{CONNECT}key,next\na,b\na,c\nb,\nc,\n")
    assert (list(found.nodes), edges_of(found)) == (["a", "b", "c"], [("a", "b", ""), ("a", "c", "")])


def test_ids_do_not_depend_on_the_order_of_rows():
    rows = ["Pump,1,2", "Pump,2,3", "Tank,3,"]
    forward, backward = (graph(CONNECT + "\n".join(["name,key,next", *each])) for each in (rows, rows[::-1]))
    assert len(forward.nodes) == 3
    assert edges_of(forward) == edges_of(backward)[::-1]


def test_ids_do_not_depend_on_an_ignored_key():
    text = (
        "# ignore: key,next\n"
        + CONNECT.replace("{", "{{").replace("}", "}}")
        + "name,key,next\nPump,{0},{1}\nPump,{1},\n"
    )
    assert edges_of(graph(text.format(1, 2))) == edges_of(graph(text.format(8, 7))) != []


def test_all_parts_of_a_connection():
    (edge,) = graph(
        '# connect: {"from": "next", "to": "key", "invert": true, \\\n'
        '# "sourcelabel": "%key%:", "fromlabel": "n", \\\n'
        '# "label": "-", "tolabel": "n", "targetlabel": ":%key%", "style": "strokeWidth=%n%;", \\\n'
        '# "placeholders": "target", "data": {"size": "%n%"}, \\\n'
        '# "labels": [{"label": "%n%", "x": -0.5, "dy": 4, "placeholders": "source"}, {"label": "%n%"}]}\n'
        'key,n,next\na,1,"b, c"\n"b, c",2,\n'
    ).edges
    assert (edge.source, edge.target, edge.label) == ("b, c", "a", "a:1-2:b, c")
    assert (edge.style, edge.themed, edge.data) == ("strokeWidth=1;", False, {"size": "1"})
    assert edge.extra_labels == (ExtraLabel("2", -0.5, 0, (0, 4)), ExtraLabel("%n%"))


def test_unknown_style_makes_a_node_for_an_unmatched_reference():
    found = graph(f"# unknownStyle: dashed=%d%;\n{CONNECT}key,next,d\na,x,1\nb,x,0\n")
    assert (found.nodes["x"].style, len(found.nodes), len(found.edges)) == ("dashed=1;", 3, 2)


@pytest.mark.parametrize(
    ("layout", "arrangement", "direction", "position"),
    [
        ("auto", Arrangement.TREE, None, None),
        ("none", None, None, (10, 20.5)),
        ("horizontalTree", Arrangement.TREE, Direction.RIGHT, None),
        ("verticalflow", Arrangement.LAYERED, Direction.DOWN, None),
        ("organic", Arrangement.FORCE, None, None),
        ("circle", Arrangement.CIRCLE, None, None),
        (
            '[{"layout": "mxHierarchicalLayout", "config": {"orientation": "east"}}]',
            Arrangement.LAYERED,
            Direction.LEFT,
            None,
        ),
    ],
)
def test_layouts(layout, arrangement, direction, position):
    found = graph(f"# layout: {layout}\n# left: x\n# top: y\n{CONNECT}key,next,x,y\na,b,10,20.5\nb,,,\n")
    assert (found.arrangement, found.direction) == (arrangement, direction)
    assert [node.position for node in found.nodes.values()] == [position, None]


@pytest.mark.parametrize(
    ("steps", "direction", "gaps"),
    [
        (
            '{"layout": "mxHierarchicalLayout", "config": {"interRankCellSpacing": 90}}',
            Direction.DOWN,
            (25, 90),
        ),
        (
            '{"layout": "mxCompactTreeLayout", "config": {"invert": true, "nodeDistance": 15}}, '
            '{"layout": "mxParallelEdgeLayout"}',
            Direction.LEFT,
            (15, 25),
        ),
    ],
)
def test_a_list_of_layouts_has_its_own_settings(steps, direction, gaps):
    found = graph(f"# layout: [{steps}]\n# nodespacing: 25\n{CONNECT}key,next\na,b\nb,\n")
    assert (found.direction, (found.node_gap_px, found.rank_gap_px)) == (direction, gaps)


@pytest.mark.parametrize(("back", "codes"), [("", []), ("a", ["csv.own-spacing"])])
def test_edgespacing_is_told_of_where_it_would_count(back, codes):
    reading = read_table(f"# layout: circle\n# edgespacing: 40\n{CONNECT}key,next\na,b\nb,{back}\n")
    assert [found.code for found in diagnostics_of(reading)] == codes


@pytest.mark.parametrize("layout", ["verticalflow", "horizontalflow"])
def test_edgespacing_parts_parallel_edges(layout):
    reading = read_table(f"# layout: {layout}\n# edgespacing: 80\n{CONNECT}key,next\na,b\nb,a\n")
    conversion = convert(Source("x.csv", reading), None, Options())
    there, back = view_page(conversion.drawing.document.pages[0]).edges.values()
    assert not conversion.diagnostics
    assert math.dist(there.points[0], back.points[-1]) >= 80


@pytest.mark.parametrize("directives", ["", "# width: 90\n", "# width: @w\n# style: ellipse;html=1\n"])
def test_height_may_follow_width(directives):
    found = graph(f"{directives}# height: width\nname,w\nPump house,100\nWeir,auto\n")
    cells = compose(found, "page", "Page", DrawOptions()).page.cells
    sizes = [cells[f"n-{name}"].geometry for name in found.nodes]
    assert [size.height for size in sizes] == [size.width for size in sizes]


def test_sizes_and_spacing():
    found = graph(
        "# width: @w\n# height: 30\n# padding: -4\n# nodespacing: 25\n# levelspacing: 70\n"
        "name,w\na,80\nb,auto\nc,\n"
    )
    assert [(node.width_px, node.height_px) for node in found.nodes.values()] == [
        (80, 30),
        (None, 30),
        (None, 30),
    ]
    assert (found.padding_px, found.node_gap_px, found.rank_gap_px) == (-4, 25, 70)


@pytest.mark.parametrize(
    ("text", "severity", "code", "line"),
    [
        ("# lable: %key%\nkey\na\n", "warning", "unknown-directive", 1),
        ("# label: %key%\n# style = x\nkey\na\n", "warning", "unknown-directive", 2),
        ("# width: 9\n# width: 8\nkey\na\n", "warning", "repeated-directive", 2),
        ("# label: %kye%\nkey\na\nb\n", "warning", "unknown-column", 1),
        ("# layout: circle\nfrom,to\na,b\n", "warning", "no-connect", 2),
        ("# width: wide\nkey\na\n", "warning", "bad-value", 1),
        ("# layout: spiral\nkey\na\n", "warning", "bad-value", 1),
        ('# layout: [{"layout": "elk"}, {"layout": "mxCircleLayout"}]\nkey\na\n', "warning", "bad-value", 1),
        ("# edgespacing: wide\nkey\na\n", "warning", "bad-value", 1),
        ('# label: <img src="a.png">%key%\nkey\na\nb\n', "warning", "markup-dropped", 1),
        ('# label: %key%\nkey\n"a\nb"\n', "warning", "line-break", 3),
        (f"{CONNECT}key,next\na,\nb,c\n", "warning", "unmatched-reference", 4),
        ('# stylename: s\n# styles: {"hot": "x"}\ns\nhot\nhott\n', "warning", "unmatched-reference", 5),
        (f"{CONNECT}key,next\na,b\nb,\nb,\n", "warning", "repeated-name", 3),
        ("# identity: key\nname,key\nA,1\nB,1\n", "warning", "repeated-row", 4),
        ("# label: %key%\n# styles: {'a': \\\n# 'b'}\nkey\na\n", "error", "bad-json", 2),
        ('# connect: {"from": "key"}\nkey\na\n', "error", "bad-json", 1),
        (f"# vars: {'[' * 100_000}\nkey\na\n", "error", "bad-json", 1),
        ("# label: %key%\nkey,key\na,b\n", "error", "duplicate-column", 2),
        ("# identity: key\n# parent: in\nkey,in\na,b\nb,a\n", "error", "nesting-cycle", 5),
        ("# label: %key%\n", "error", "empty", 1),
        (f"# label: {'%key%' * 1000}\nkey\n{'x' * 40_000}\n", "error", "too-large", 3),
    ],
    ids=lambda value: str(value)[:30],
)
def test_one_mistake_gives_one_diagnostic(text, severity, code, line):
    reading = read_table(text)
    assert findings_of(reading) == [(code, line)]
    assert diagnostics_of(reading)[0].severity == severity
