import csv
import io
import random
import re

import pytest

from formats.diagram import Arrangement, Kind, Shape
from formats.limits import DEFAULT_LIMITS, Limits
from formats.options import ReadOptions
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
    assert edges_of(found) == [
        ("Chef", "Cook, nights", ""),
        ("Cook, nights", "Porter", ""),
        ("Chef", "Baker", ""),
        ("Cook, nights", "Driver", ""),
    ]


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
    "pipes": lambda rows: saved(rows, delimiter="|"),
    "markdown": lambda rows: "".join(
        f"| {' | '.join(row)} |\n" for row in [rows[0], [":---"] * 3, *rows[1:]]
    ),
    "database listing": lambda rows: saved([rows[0], ["-----"] * 3, *rows[1:]]),
    "full-width commas": lambda rows: saved(rows, delimiter="，"),
    "tabs without quoting": lambda rows: "".join("\t".join(row) + "\n" for row in rows),
    "padded to the last column": lambda rows: saved([[*row, *[""] * 16_000] for row in rows]),
    "padded to the last row": lambda rows: saved(rows) + ",,\n" * 1_000_000,
    "period above": lambda rows: "From,2026-01-01,To,2026-03-31\n" + saved(rows),
    "row numbers": lambda rows: saved([[index or "#", *row] for index, row in enumerate(rows)]),
    "guarded": lambda rows: re.sub(r"(?m)^(\w+),", r'="\1",', saved(rows)),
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
    rows = re.findall(r"(?m)^\| `([\w ]+)` \| (`.*`) \| .* \|$", manual("csv.md"))
    assert len(rows) == 19
    cells = {"kind": "cache", "shape": "cloud", "colour": "red"}
    headers = [
        ["from", "to"],
        ["id", "name", "title", "manager"],
        ["id", "name", "manager id"],
        ["first name", "last name", "email", "manager email"],
    ]
    for role, words in rows:
        names = next((header for header in headers if role in header), ["from", "to", role])
        row = [cells.get(name, f"a {name}") for name in names]
        for word in re.findall("`(.*?)`", words):
            reworded = read_table(saved([[word if name == role else name for name in names], row]))
            assert reworded.pages[0].text == read_table(saved([names, row])).pages[0].text
            assert "csv.undrawn-columns" not in [found.code for found in diagnostics_of(reworded)]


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
    assert "91234" not in reading.pages[0].text
    assert [(found.severity, "`salary`" in found.message) for found in diagnostics_of(reading)] == [
        ("note", True)
    ]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("id,name,manager\n{0},Ida,\n{1},Max,{0}\n{2},Max,{1}\n", ["Ida", "Max", "Max"]),
        ("id,name,manager id\n{0},Ida,{1}\n", ["Ida", "?"]),
        ("id,name,manager\n{0},Ida,{2}\n{1},,{0}\n", ["Ida", "?", "?"]),
        ("id,name,manager\n{0},Ida,\n,Max,{0}\n,Max,Ida\n", ["Ida", "Max", "Max"]),
        ("id,name,role,manager\n{0},Ida,,\n{1},,Vacancy,{0}\n", ["Ida", "Vacancy"]),
        ("name,label,manager\n{0},Ida,\n{1},Max,{0}\n", ["Ida", "Max"]),
        ("name,email,manager email\nIda,{0},{2}\nMax,{1},{0}\n", ["Ida", "Max", "?"]),
    ],
)
def test_the_page_does_not_depend_on_undrawn_keys(text, labels):
    first, second = (
        read_table(text.format(*keys)).pages[0] for keys in (("71", "72", "73"), ("K9", "K5", "K2"))
    )
    assert labels_of(first.diagram) == labels
    assert first.text == second.text


def test_namesakes_keep_their_ids_when_rows_move():
    rows = ["1,North,,", "2,South,,", "3,Lead,,1", "4,Lead,,2", "5,Fitter,,3", "6,Fitter,,4"]
    rows += ["7,Kim,Buyer,1", "8,Kim,Clerk,1", "9,Desk,,2", "10,Desk,,2", "11,Temp,,10"]
    chance, drawings = random.Random(3), set()
    for _ in range(20):
        chance.shuffle(rows)
        found = graph("\n".join(["id,name,title,manager", *rows]))
        nodes = frozenset((node.id, node.label) for node in found.nodes.values())
        drawings.add((nodes, frozenset(edges_of(found))))
    assert [len(nodes) for nodes, _ in drawings] == [len(rows)]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Name,Position,Manager\nIda,<Chair>,\nMax,,Ida\n", ["Ida\n<Chair>", "Max"]),
        ("Title,Name,Job title,Manager\nMs,Ida,Chair,\nMr,Max,Clerk,chair\n", ["Ida\nChair", "Max\nClerk"]),
        ("Title,Name,Manager\nDr.,Ida,\nMr,Max,Ida\n", ["Ida", "Max"]),
        ("Position,Name,Manager\n1,Ida,\n2,Max,Ida\n", ["Ida", "Max"]),
        ("Role,Reports to\nChair,\nClerk,Chair\n", ["Chair", "Clerk"]),
        ("First name,Surname,Manager\nIda,Falk,\nMax,Orr,Ida Falk\n", ["Ida Falk", "Max Orr"]),
        ("Name;Vorname;Vorgesetzter\nFalk;Ida;\nOrr;Max;Falk, Ida\n", ["Ida Falk", "Max Orr"]),
        ("Name,First name,Manager\nIda Falk,Ida,\nMax Orr,Max,Ida Falk\n", ["Ida Falk", "Max Orr"]),
        ("姓,名,上司\n森,花子,\n林,一郎,森花子\n", ["森 花子", "林 一郎"]),
        ("Name,E-mail,Manager,Manager e-mail\nIda,i@e.test,,\nIda,j@e.test,Ida,I@e.test\n", ["Ida", "Ida"]),
        ("Name,Manager ID,Manager\nIda,,\nMax,7,Ida\n", ["Ida", "Max"]),
        ("Email,Manager\ni@e.test,\nm@e.test,i@e.test\n", ["i@e.test", "m@e.test"]),
    ],
)
def test_the_usual_columns_of_a_staff_list(text, labels):
    found = graph(text)
    assert labels_of(found) == labels
    assert edges_of(found) == [(*found.nodes, "")]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("source,target,Relationship\na,b,feeds\n", "feeds"),
        ("source,target,type\na,b,feeds\n", "feeds"),
        ("source,target,type,label\na,b,feeds,daily\n", "daily"),
        ("Source,Target,Type\na,b,Directed\n", ""),
        ("from,to,title,manager\na,b,Pay rise,c\n", ""),
    ],
)
def test_a_relation_labels_its_edge(text, label):
    assert edges_of(graph(text)) == [("a", "b", label)]


@pytest.mark.parametrize(
    ("text", "column", "word"),
    [
        ("name,Team,manager\nIda,Stores,\n", "Team", "group"),
        ("name,Desk,manager\nIda,Stores,\n", "Desk", "job title"),
        ("name,Email,manager\nIda,Stores,\n", "Email", "job title"),
        ("from,to,Via\na,b,Stores\n", "Via", "label"),
    ],
)
def test_the_note_on_undrawn_columns_gives_a_name_that_draws_them(text, column, word):
    (note,) = diagnostics_of(read_table(text))
    assert f"rename it `{word}`" in note.fixes[0]
    assert "Stores" not in read_table(text).pages[0].text
    assert "Stores" in read_table(text.replace(column, word)).pages[0].text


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
        ('from,to\n# the "back, end\na,b\n"# c",#d\n', "comment", 2, ["a", "b", "# c", "#d"]),
        ('from,to\na,b\n"b,""c, d"""\n"e, f"\n', "quoted-row", 3, ["a", "b", "c, d", "e, f"]),
        ("from,to\nO'Orr,b\nO’Orr,b\n", "respelled", 3, ["O'Orr", "b"]),
        ("from,to,link\na,b,www.example.com\n", "bad-value", 2, ["a", "b"]),
        ("id,name,manager\n1,A,4711\n", "unmatched-reference", 2, ["A", "?"]),
        ("```csv\nfrom,to\na,b\n```\n", "code-fence", 1, ["a", "b"]),
        ("from,to,kind\na,b,servce\nb,a,servce\n", "bad-value", 2, ["a", "b"]),
        ("from,to,group\na,b,G\na,b,H\n", "conflict", 3, ["a", "b", "G"]),
        ("from,to,link\na,b,javascript:go()\n", "unsafe-link", 2, ["a", "b"]),
        ("name,manager\nA,Board\nB,board\n", "unmatched-reference", 2, ["A", "B", "Board"]),
        ("name,manager\nA,A\nB,A\n", "own-manager", 2, ["A", "B"]),
        ("name,manager\nA,\nB,A\nB,A\n", "repeated-name", 4, ["A", "B", "B"]),
        ("id,name,manager\n1,A,\n1,A,\n", "repeated-row", 3, ["A"]),
        ("name,manager\nA,\n,A\n", "unnamed-row", 3, ["A"]),
        ("name,email,manager\nA,a@e.test,\nA,a@e.test,\n", "repeated-name", 3, ["A", "A"]),
    ],
)
def test_a_repair_gives_one_warning(text, code, line, labels):
    assert labels_of(graph(text, (code, line))) == labels


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ('from,to\n"two\nlines",b\nb,"c\nc,d\n', "unclosed-quote", 4),
        ('from,to\n"two\nlines","c\nc,"d, e"\n', "unclosed-quote", 3),
        ('from,to\n"Big" shed,b\n', "stray-quote", 2),
        ("from,to,label\n“Nuts, bolts”,Store\n", "stray-quote", 2),
        ("id,name,manager\n7,A,\n7000,B,\n8,C,7.000\n", "ambiguous-name", 4),
        ("from,to\nNuts, bolts,Store\n", "extra-cells", 2),
        ("from,to\n中,b\n".encode("utf-16-le").decode(), "nul-characters", 1),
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


@pytest.mark.parametrize(
    "text",
    [
        "",
        "name,age\nx,3\n",
        "title,manager,budget\nNew roof,Ida,3\n",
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
        (DEFAULT_LIMITS.nodes, lambda count: "id,parent\n" + "".join(f"{n + 1},{n}\n" for n in range(count))),
        (DEFAULT_LIMITS.edges, lambda count: "from,to\n" + "a,b\n" * count),
    ],
)
def test_limits_are_exact(limit, write):
    assert findings_of(read_table(write(limit))) == []
    assert findings_of(read_table(write(limit + 1))) == [("too-large", limit + 2)]


@pytest.mark.parametrize(
    ("text", "limit", "needed"),
    [
        ("from,to,group\na,b,G\nc,d,\n", "nodes", 5),
        ("from,to\n" + "a,b\n" * 3, "edges", 3),
        ("name,manager\na,\nb,a\nc,a\n", "nodes", 3),
        ("name,manager\na,\nb,a\nc,a\n", "edges", 2),
        ("# label: %k%\nk\na\nb\nc\n", "nodes", 3),
        ('# connect: {"from": "n", "to": "k"}\nk,n\na,"a,b,b"\nb,\n', "edges", 3),
        ("# identity: k\n# parent: in\nk,in\na,\nb,a\nc,b\n", "nesting", 2),
        (f"# label: {'%k%' * 100}\nk\n{'x' * 15_000}\n", "expanded_mb", 2),
        (f"# label: %k%\nk,{'n' * 150}\n" + "a,b\n" * 7000, "expanded_mb", 2),
    ],
    ids=lambda value: str(value)[:20],
)
def test_configured_limits_hold(text, limit, needed):
    def read(most):
        return diagnostics_of(read_table(text, ReadOptions(Limits(**{limit: most}))))

    (refusal,) = read(needed - 1)
    assert (refusal.code, f"limits.{limit}" in refusal.fixes[-1]) == ("csv.too-large", True)
    assert read(needed) == []


@pytest.mark.parametrize("line", [",,\n", '"\n', "# a\n"])
def test_too_many_lines_are_refused_but_data_is_still_skipped(line):
    assert findings_of(read_table("from,to\n" + line * 300_000 + "a,b\n")) == [("too-large", 300_001)]
    assert read_table("year,total\n" + line * 300_000 + "1,2\n").unrecognised


@pytest.mark.parametrize(
    "text",
    [
        "from,to,group\n{0}1,{0}2,{0}\n",
        "id,name,manager\n1,{0},\n2,a,1\n3,a,1\n",
        "# identity: k\n# namespace: {0}\nk\n{0}1\n{0}2\n{0}3\n",
    ],
)
def test_long_names_give_short_ids(text):
    found = graph(text.format("x" * 5000))
    assert len(found.nodes) == 3
    assert max(map(len, found.nodes)) < 500


@pytest.mark.parametrize(
    "written", ["1001", "1,001", "1.001", "1\xa0001", "1'001", "1.001,00", "１００１", "01001", "1,00100E+03"]
)
def test_an_id_in_any_form_of_number(written):
    assert edges_of(graph(f"id;name;manager\n1001;A;\n1;B;{written}\n")) == [("A", "B", "")]


def test_a_cell_of_a_tsv_file_may_start_with_a_quote():
    assert labels_of(graph('from\tto\n"Big" shed\tb\n')) == ['"Big" shed', "b"]


@pytest.mark.parametrize("word", ["Green", "Grün", "vert", "verde", "绿色", "緑"])
def test_colours_in_the_languages_of_the_headers(word):
    assert graph(f"from,to,colour\na,,{word}\n").nodes["a"].look.fill == "#008000"


def test_a_column_without_a_header_is_told_of():
    (note,) = diagnostics_of(read_table("from,to,,\nNuts, bolts,Store,\n"))
    assert note.message.endswith("`column 3`")


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("name,manager,Owner,to do\na,,Ida,x\nb,a,,\n", [{"Owner": "Ida", "to do": "x"}, {}]),
        (
            "from,to,group,owner,to_owner,Group kind\na,b,G,Ida,Max,private\na,b,,Kim,Max,\n",
            [{"owner": "Ida, Kim"}, {"owner": "Max"}, {"kind": "private"}],
        ),
        ("# ignore: owner\nname,owner\na,Ida\n", [{"owner": "Ida"}]),
    ],
)
def test_unpublished_columns_are_facts_for_rules(text, facts):
    (page,) = read_table(text).pages
    assert [node.facts for node in page.diagram.nodes.values()] == facts
    assert "Ida" not in page.text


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
