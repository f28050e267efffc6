"""Each mistake is named with its own fix, and none hides another."""

import pytest

from formats.limits import Limits
from formats.options import ReadOptions
from formats.readers import read_source
from tests.support.mermaid import HEADER, links
from tests.support.readings import diagnostics_of, edges_of, findings_of, graph_of

SEQUENCE = "sequenceDiagram\n"
FENCE = "```{}\nflowchart\n  a --> b\n```\n"
REQUIREMENT = "requirementDiagram\nrequirement a {{\n  text: {}\n}}\n"


@pytest.mark.parametrize(
    ("suffix", "text", "line", "fix"),
    [
        (".csv", "form,to\na,b\n", 1, "write `from` in place of `form`"),
        (".csv", "from;too\na;b\n", 1, "write `to` in place of `too`"),
        (".csv", "Name,Manger\na,\nb,a\n", 1, "write `manager` in place of `Manger`"),
        (".csv", "from,to,color\na,b,redd\n", 2, "write `red`"),
        (".csv", "from,to,shape\na,b,cilinder\n", 2, "write `database`"),
        (".yaml", "edges:\n- {from: web, too: db}\n", 2, "write `to`"),
        (".yaml", "nodes:\n- {id: a}\n- {idd: b, label: B}\n", 3, "write `id`"),
        (".yaml", "nodes:\n  a: {shape: cilinder}\n", 2, "write `database`"),
        (".yaml", "nodes:\n  a: {fill: bleu}\n", 2, "write `blue`"),
        (".mmd", "er\nA ||--o{ B : has\n", 1, "write `erDiagram`"),
        (".mmd", "ER diagram\nA ||--o{ B : has\n", 1, "write `erDiagram` in place of this line"),
        (".mmd", "seq\nA->>B: x\n", 1, "write `sequenceDiagram`"),
        (".mmd", SEQUENCE + "A->>B Hello, you\n", 2, "write `A->>B: Hello, you`"),
        (".mmd", SEQUENCE + "actor Big Bank\nA->>+Big Bank pay now\n", 3, "write `A->>+Big Bank: pay now`"),
        (".mmd", SEQUENCE + "alt x\nA->>B: y\notherwise\nB->>A: z\nend\n", 4, "write `else`"),
        (".mmd", HEADER + "C -->\nD --> E\n", 2, "add the node that is to follow, on the same line"),
        (".mmd", REQUIREMENT.format("VF-1"), 3, "put it in double quotes"),
        (".mmd", REQUIREMENT.format("Test it"), 3, "put it in double quotes"),
        (".md", "# A\n\n" + FENCE.format("mermiad"), 3, "write `mermaid`"),
        (".md", FENCE.format("mermaid") + FENCE.format("Mermid"), 5, "write `mermaid`"),
    ],
)
def test_the_first_fix_names_the_slip(suffix, text, line, fix):
    found = diagnostics_of(read_source(suffix, text))[0]
    assert (found.span.line, found.fixes[0]) == (line, fix)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".yaml", "edges:\n- {from: a, to: b, too: c}\n"),
        (".mmd", HEADER + "A -->\nB -->\nC\n"),
        (".mmd", HEADER + "A -->\n  B --> C\n"),
        (".mmd", HEADER + 'A["x\n/* y\nz */\n"]\n'),
        (".mmd", REQUIREMENT.format("Testing it (twice)")),
        (".md", FENCE.format("mermaid") + FENCE.format("markdown") + FENCE.format("mermaid-example")),
        (".csv", "from,to\n(a),(b)\n(b),c\n"),
        (".csv", "from,to\nstring,text\n"),
        (".csv", "from,to,label\nint,string,2\na,b,3\n"),
    ],
)
def test_what_only_looks_like_a_slip_is_left_alone(suffix, text):
    assert findings_of(read_source(suffix, text)) == []


def test_a_data_table_gets_no_spelling():
    [found] = diagnostics_of(read_source(".csv", "name,age\na,1\n"))
    assert "in place of" not in found.fixes[0]


@pytest.mark.parametrize("units", ["(name),(name),kg", "string,string,int", "-,-,km"])
def test_a_row_of_units_is_left_out(units):
    graph = graph_of(read_source(".csv", f"from,to,label\n{units}\na,b,3\n"), ("units-row", 2))
    assert edges_of(graph) == [("a", "b", "3")]


STYLES = "linkStyle {} stroke:red\nclassDef important fill:red\nclass A {}\n"


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        (
            ".mmd",
            HEADER + "A[x --> B\n" + STYLES.format(9, "importnt"),
            [("unclosed", 2), ("unknown-link", 3), ("no-effect", 5)],
        ),
        (".mmd", HEADER + "A[x --> B & C\n" + STYLES.format(1, "important"), [("unclosed", 2)]),
        (".mmd", HEADER + "C -->\nD[x --> E\n", [("misread", 2), ("unclosed", 3)]),
        (
            ".mmd",
            'C4Context\nPerson(u, "U")\nSytem(s, "S")\nRel(u, ss, "x")\nRel(u, s, "y")\n',
            [("unknown-macro", 3), ("unknown-node", 4)],
        ),
        (
            ".yaml",
            "nodes:\n  a: A\n\tb: B\n  c:\n\tshap: box\nedges:\n  - a -> bb\n",
            [("syntax", 3), ("syntax", 5), ("unknown-key", 5), ("unknown-node", 7)],
        ),
    ],
)
def test_one_mistake_neither_hides_nor_causes_another(suffix, text, expected):
    assert findings_of(read_source(suffix, text)) == expected


@pytest.mark.parametrize("header", ["flowchart", "classDiagram", "stateDiagram-v2"])
def test_a_comment_of_several_lines_is_one_repair(header):
    text = f"{header}\n  /* Old, but kept:\n   * it (a -> b) was\n  A --> Z\n  */\n  A --> B\n"
    assert links(graph_of(read_source(".mmd", text), ("repaired-comment", 2))) == [("A", "B")]


def test_lines_are_counted_before_they_are_read():
    options = ReadOptions(limits=Limits(nodes=2, edges=2, rows=1))
    body = HEADER + "%% remark\n\n" * 4 + "a\n" * 9
    assert findings_of(read_source(".mmd", body, options)) == []
    assert findings_of(read_source(".mmd", body.replace("a\n", "a[\n") + "a\na\n", options)) == [
        ("too-large", 20)
    ]


def test_control_characters_do_not_shift_cells():
    graph = graph_of(read_source(".csv", "from,to,label\na\x01,b,x\x0by\n"))
    assert edges_of(graph) == [("a", "b", "x\ny")]
