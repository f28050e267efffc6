import csv
import io
import random
import re

import pytest

from formats.diagram import Arrangement, Kind, Shape
from formats.limits import MAX_EDGES, MAX_NODES
from formats.tabular import read_table
from tests.support.readings import (
    assert_sound,
    damaged,
    diagnostics_of,
    edges_of,
    examples,
    findings_of,
    graph_of,
    labels_of,
    manual,
)

EDGES = [["From", "To", "Label"], ["Kiln", 'The "cool" room', "12,5 t; dry"], ["Kiln", "Yard", ""]]
STAFF = [["ID", "Name", "Reports to"], ["1", "Chef", ""], ["2", "Cook, nights", "1"], ["3", "Porter", "2"]]


def graph(text, *warnings):
    return graph_of(read_table(text), *warnings)


def saved(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return file.getvalue()


def test_an_edge_list():
    found = graph(saved(EDGES) + "<b>Shed</b>,,\n")
    assert edges_of(found) == [("Kiln", 'The "cool" room', "12,5 t; dry"), ("Kiln", "Yard", "")]
    assert labels_of(found)[-1] == "<b>Shed</b>"
    assert [edge.span.line for edge in found.edges] == [2, 3]


def test_a_hierarchy():
    found = graph(saved(STAFF) + "4,Baker,chef\n5,Driver,2.0\n6,Owner,n/a\n")
    assert found.arrangement is Arrangement.TREE
    assert labels_of(found) == ["Chef", "Cook, nights", "Porter", "Baker", "Driver", "Owner"]
    assert edges_of(found) == [("1", "2", ""), ("2", "3", ""), ("1", "4", ""), ("2", "5", "")]


WAYS_TO_SAVE = {
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "sep line": lambda rows: "sep=|\n" + saved(rows, delimiter="|"),
    "windows": lambda rows: "\ufeff" + saved(rows, lineterminator="\r\n"),
    "old mac": lambda rows: saved(rows, lineterminator="\r"),
    "all quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "spaces around quotes": lambda rows: saved(rows, quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "padded": lambda rows: saved([[f" {cell}\xa0" for cell in row] for row in rows]),
    "titles": lambda rows: '"Plan; draft\nAs of May,,\n,,\n\n' + saved(rows, delimiter=";"),
    "remark": lambda rows: f"# {', '.join(rows[0])}\n# made by: export\n" + saved(rows),
    "empty rows": lambda rows: "".join(saved([row]) + ",,\n\n" for row in rows),
    "empty columns": lambda rows: saved([["", *row, "", ""] for row in rows]),
    "header case": lambda rows: saved([[name.upper().replace(" ", "_") for name in rows[0]], *rows[1:]]),
    "wrapped header": lambda rows: saved([[name.replace(" ", "\n") for name in rows[0]], *rows[1:]]),
    "column order": lambda rows: saved([row[::-1] for row in rows]),
    "private column": lambda rows: saved([[*row, f"secret {index}"] for index, row in enumerate(rows)]),
}


@pytest.mark.parametrize("rows", [EDGES, STAFF], ids=["edges", "staff"])
@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_every_way_to_save_gives_the_same_page(rows, way):
    reading = read_table(WAYS_TO_SAVE[way](rows))
    assert findings_of(reading) == []
    assert reading.pages[0].text == read_table(saved(rows)).pages[0].text


@pytest.mark.parametrize(
    "header",
    [
        *("source,target", "Von,Nach", "Quelle,Ziel", "De,À", "Source,Cible", "De,A", "Origen,Destino"),
        *(
            "起点,终点",
            "接続元,接続先",
            "ｆｒｏｍ,ｔｏ",
            "Vorgesetzte/r,Name",
            "Superieur,Nom",
            "Jefe,Nombre",
        ),
        *("上级,姓名", "上司,氏名", "ParentId,Id"),
    ],
)
def test_headers_in_other_words(header):
    found = read_table(f"{header}\nup,down\n").pages[0].diagram
    assert edges_of(found) == [("up", "down", "")]


def test_the_manual_has_the_words_right():
    rows = re.findall(r"(?m)^\| `(\w+)` \| (`.*`) \| .* \|$", manual("csv.md"))
    assert len(rows) == 11
    cells = {"kind": "cache", "shape": "cloud", "colour": "red"}
    for role, words in rows:
        names = ["id", "name", "manager"] if role in ("id", "name", "manager") else ["from", "to"]
        names += [role] * (role not in names)
        text = saved([names, [cells.get(name, f"a {name}") for name in names]])
        for word in re.findall("`(.*?)`", words):
            assert read_table(text.replace(role, word, 1)).pages[0].text == read_table(text).pages[0].text


def test_optional_columns():
    found = graph(
        "from,to,group,kind,to shape,colour,link\n"
        "App,Store,Back end,Service,cylinder,red,https://example.com/a\n"
        "Store,,back end,,,FFEE00,docs/store.md\n"
    )
    app, store, group = found.nodes.values()
    assert (app.kind, store.shape, store.look.fill, store.link) == (
        Kind.SERVICE,
        Shape.DATABASE,
        "#ffee00",
        "docs/store.md",
    )
    assert app.parent == store.parent == group.id
    assert (group.label, group.is_container) == ("Back end", True)
    assert (found.edges[0].look.stroke, found.edges[0].link, app.link) == (
        "#ff0000",
        "https://example.com/a",
        None,
    )


def test_undrawn_columns_are_named_and_kept_out():
    reading = read_table("name,manager,salary,salary\nChef,,91234,1\n")
    assert "91234" not in repr(reading)
    assert [(found.severity, "`salary`" in found.message) for found in diagnostics_of(reading)] == [
        ("note", True)
    ]


def test_ids_do_not_depend_on_the_order_of_rows():
    rows = ["Lead A,", "Lead B,", "Tester,Lead A", "Tester,Lead B"]
    forward, backward = (
        read_table("\n".join(["name,manager", *each])).pages[0].diagram for each in (rows, rows[::-1])
    )
    assert len(forward.nodes) == 4
    assert sorted(edges_of(forward)) == sorted(edges_of(backward))


@pytest.mark.parametrize(
    ("text", "code", "line", "labels"),
    [
        ("from,to\nAPI,db\napi,log\n", "respelled", 3, ["API", "db", "log"]),
        ("from,to\na,b\n,c\n", "missing-end", 3, ["a", "b", "c"]),
        ("from,to\na,b\nFrom,To\n", "repeated-header", 3, ["a", "b"]),
        ("from,to,cost\na,b,1\nTotal,,1\n", "total-row", 3, ["a", "b"]),
        ("```csv\nfrom,to\na,b\n```\n", "code-fence", 1, ["a", "b"]),
        ("from,to,kind\na,b,servce\nb,a,servce\n", "bad-value", 2, ["a", "b"]),
        ("from,to,group\na,b,G\na,b,H\n", "conflict", 3, ["a", "b", "G"]),
        ("from,to,link\na,b,javascript:go()\n", "unsafe-link", 2, ["a", "b"]),
        ("name,manager\nA,Board\nB,board\n", "unmatched-reference", 2, ["A", "B", "Board"]),
        ("name,manager\nA,A\nB,A\n", "own-manager", 2, ["A", "B"]),
        ("name,manager\nA,\nB,A\nB,A\n", "repeated-name", 4, ["A", "B", "B"]),
        ("id,name,manager\n1,A,\n1,A,\n", "repeated-row", 3, ["A"]),
        ("name,manager\nA,\n,A\n", "unnamed-row", 3, ["A"]),
    ],
)
def test_a_repair_gives_one_warning(text, code, line, labels):
    assert labels_of(graph(text, (code, line))) == labels
    assert f"`csv.{code}`" in manual("csv.md")


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ('from,to\n"two\nlines",b\nb,"c\nc,d\n', "unclosed-quote", 4),
        ('from,to\n"two\nlines","c\nc,"d, e"\n', "unclosed-quote", 3),
        ('from,to\n"Big" shed,b\n', "stray-quote", 2),
        ("from,to\nNuts, bolts,Store\n", "extra-cells", 2),
        ("Title\nfrom,to\n\n", "empty", 2),
        ("from,to,To\na,b,c\n", "duplicate-column", 1),
        ("name,manager,from,to\na,b,c,d\n", "ambiguous-header", 1),
        ("id,name,manager\n7,A,\n\n7,B,\n8,C,7\n9,D,B\n", "duplicate-id", 4),
        ("name,manager\nA,\nC,B\nB,A\nB,\nD,B\n", "ambiguous-name", 5),
        ("id,name,manager\n1,B,\n2,B,\n3,C,B\n", "ambiguous-name", 4),
        ("name,manager\nD,A\nA,C\nB,A\nC,B\nE,C\n", "cycle", 5),
    ],
)
def test_one_mistake_gives_one_error(text, code, line):
    reading = read_table(text)
    assert findings_of(reading) == [(code, line)]
    assert "error" in [found.severity for found in diagnostics_of(reading)]
    assert f"`csv.{code}`" in manual("csv.md")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "name,age\nx,3\n",
        "a,b,source\n1,2,3\n",
        "en,de,target\nyes,ja,button\n",
        '# source: a survey\nyear,"total\n2020,3\n',
        "from,to,price\n2026-01-01,2026-03-31,40\n",
        "From;To;Talk\n9:00;9:45;Welcome\n",
    ],
)
def test_a_data_table_is_unrecognised(text):
    reading = read_table(text)
    assert reading.unrecognised
    assert [found.code for found in diagnostics_of(reading)] == ["csv.unrecognised"]


def test_a_hierarchy_may_have_periods():
    assert labels_of(graph("name,manager,from,to\nChef,,2020-01-01,\n")) == ["Chef"]


@pytest.mark.parametrize(
    ("limit", "write"),
    [
        (MAX_NODES, lambda count: "id,parent\n" + "".join(f"{n + 1},{n}\n" for n in range(count))),
        (MAX_EDGES, lambda count: "from,to\n" + "a,b\n" * count),
    ],
)
def test_limits_are_exact(limit, write):
    assert findings_of(read_table(write(limit))) == []
    assert findings_of(read_table(write(limit + 1))) == [("too-large", limit + 2)]


def test_samples_and_the_manual_are_clean():
    assert all(graph(text).edges for text in examples("csv"))


def test_damaged_text_gives_a_sound_reading():
    chance, texts = random.Random(1), examples("csv")
    pieces = [
        *',;\t"\n\r#%\\{}[]\0',
        "sep=",
        "# parent: key\n",
        "# layout: [",
        "# width: @",
        "# vars: ",
        "null",
    ]
    for _ in range(1500):
        text = damaged(chance.choice(texts), chance, pieces)
        assert_sound(read_table(text), text)
