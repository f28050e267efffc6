"""Nearly right Mermaid of every type reads as the corrected text does, with a warning for each repair."""

import pytest

from formats.limits import Limits
from formats.markdown import read_markdown
from formats.mermaid import read_mermaid
from formats.options import ReadOptions
from tests.support.mermaid import findings, meaning, page_of

SERVICES = "architecture-beta\nservice a(server)[A]\nservice b(disk)[B]"
ELEMENTS = "requirementDiagram\nelement a {\n}\nelement b {\n}"
PEOPLE = 'c4-beta\nperson a "A"\nperson b "B"'

# By what stands above: as written, as meant, and the repairs.
REPAIRS = {
    "flowchart TD": [
        ('a["Open”] --> b["x"]', 'a["Open"] --> b["x"]', "label"),
        ('a[\\"Open\\"]', 'a["Open"]', "label"),
        ("a[&quot;f(x)&quot;]", 'a["f(x)"]', "label"),
        ("a[f\\(x\\)]", 'a["f(x)"]', "label"),
        ('a["say ""hi"""]', 'a["say #quot;hi#quot;"]', "label"),
        ("a[x --> f(y)]", 'a["x --> f(y)"]', "label"),
        ("a[f(x)\nand more]", 'a["f(x)\nand more"]', "label"),
        ('a["x // y — “z”"] --&gt; b', 'a["x // y — “z”"] --> b', "escape"),
        ("a[He said “hi” # twice] ⇒ b", "a[He said “hi” # twice] --> b", "link"),
        ("a — yes —> b", "a -- yes --> b", "link link"),
        ("a -- x // y — z --> b // c", "a -- x // y — z --> b", "comment"),
        ("a — b", "a --- b", "link"),
        ("a -->> b", "a --> b", "link"),
        ("a ..> b", "a -.-> b", "link"),
        ("a <-- b[B]", "b[B] --> a", "link"),
        ("a --> b : f(x)", 'a -->|"f(x)"| b', "link"),
        ("a --> b |yes|", "a -->|yes| b", "link"),
        ("a -->|yes|--> b", "a -->|yes| b", "link"),
        ('"C++" --> "C#"', 'C_2b_2b["C++"] --> C_23["C#"]', "id id"),
        ("a\u200b --> b", "a --> b", "character"),
        ("Subgraph s\na\nend subgraph", "subgraph s\na\nend", "letter-case statement"),
        ("subgraph s // mine\na\nend // s", "subgraph s\na\nend", "comment comment"),
    ],
    "sequenceDiagram": [
        ("A → B： one — two", "A ->> B: one — two", "character link"),
        ("A—>>B: x", "A-->>B: x", "link"),
        ("A-&gt;&gt;B: x", "A->>B: x", "escape"),
        ("A <<-- B: x", "B-->>A: x", "link"),
        ("alt a\nA->>B: x; loop over it\nend", "alt a\nA->>B: x#59; loop over it\nend", "semicolon"),
        ("A->>B: stop; deactivate it; end", "A->>B: stop#59; deactivate it#59; end", "semicolon semicolon"),
        ("alt a\nA->>B: x\nendif", "alt a\nA->>B: x\nend", "statement"),
        ("database D", 'participant D@{ "type": "database" }', "statement"),
        ("A->>B: x\nactivate B %% busy", "A->>B: x\nactivate B", "comment"),
    ],
    "classDiagram": [
        ("A <|— B", "A <|-- B", "link"),
        ("A “1” -> “*” B", 'A "1" --> "*" B', "label link label"),
        ("A -->|uses| B", "A --> B : uses", "link"),
        ("A --> B;", "A --> B", "semicolon"),
        ("class A[f(x)]", 'class A["f(x)"]', "label"),
        ('"Line item" --> B', "`Line item` --> B", "id"),
        ("class Box<T>", "class Box~T~", "statement"),
        ("interface A {\n+x()\n}", "class A {\n<<interface>>\n+x()\n}", "statement"),
        ('class A\nnote for A "a \\"b\\""', 'class A\nnote for A "a #quot;b#quot;"', "label"),
    ],
    "stateDiagram-v2": [
        ("a —> b : x — y", "a --> b : x — y", "link"),
        ("a -- go --> b", "a --> b : go", "link"),
        ("state “On hold” as h", 'state "On hold" as h', "label"),
        ('state h as "On hold"', 'state "On hold" as h', "statement"),
        ('"On hold" --> b', 'state "On hold" as On_hold\nOn_hold --> b', "name"),
    ],
    "erDiagram": [
        ("A ||—o{ B : has", "A ||--o{ B : has", "link"),
        ("A ||--o{ B", 'A ||--o{ B : ""', "colon"),
        ("A ||--o{ B : “has many”", 'A ||--o{ B : "has many"', "label"),
        ("A {\nid: int,\n}", "A {\nint id\n}", "attribute attribute"),
        ("A {\nint id PK -- the key\n}", "A {\nint id PK\n}", "comment"),
        ("A {\ntext e UNIQUE NOT NULL\n}", 'A {\ntext e UK "NOT NULL"\n}', "attribute"),
        ("A\n{\nint id\n}", "A {\nint id\n}", "spacing"),
    ],
    "C4Context": [
        ('person(a, "A");', 'Person(a, "A")', "letter-case semicolon"),
        ('Person(a, "a "b" c")', 'Person(a, "a #quot;b#quot; c")', "label"),
        ("' why\nPerson(a, A)\nSHOW_LEGEND()", "Person(a, A)", "comment statement"),
    ],
    "C4Dynamic": [("Person(a, A) // x\nRel(a, a, B)", "Person(a, A)\nRel(a, a, B)", "comment")],
    PEOPLE: [("a → b : “calls”", 'a --> b : "calls"', "link label")],
    SERVICES: [
        ("a:R -> b:L", "a:R --> L:b", "link link"),
        ("service c[x[0]](disk)", 'service c(disk)["x[0]"]', "statement label"),
    ],
    ELEMENTS: [
        ("a -- traces --> b", "a - traces -> b", "link"),
        ("requirement r {\nrisk: high,\n}", "requirement r {\nrisk: high\n}", "semicolon"),
        ("requirement r {\ntext: a, b\n}", 'requirement r {\ntext: "a, b"\n}', "label"),
    ],
    "block-beta": [("a[“f(x)”]", 'a["f(x)"]', "label")],
    "mindmap\nroot": [("  b[“f(x)”]", '  b["f(x)"]', "label"), ("  b[x] // y", "  b[x]", "comment")],
    "usecase-beta": [
        ("A -> B(Pay (card))", 'A --> B("Pay (card)")', "link label"),
        ("A ..> B : <<include>>", "A ..> : include B", "link"),
        ('actor "Shop owner" as S', 'actor S("Shop owner")', "statement"),
    ],
    "swimlane-beta LR": [("subgraph L\na ➔ b\nend", "subgraph L\na --> b\nend", "link")],
}


def codes(page):
    return [found.code.removeprefix("mermaid.") for found in page.diagnostics]


@pytest.mark.parametrize(
    ("above", "written", "meant", "repairs"), [(above, *case) for above in REPAIRS for case in REPAIRS[above]]
)
def test_a_repair_reads_as_the_corrected_text(above, written, meant, repairs):
    page, clean = page_of(f"{above}\n{written}\n"), page_of(f"{above}\n{meant}")
    assert sorted(codes(page)) == sorted(f"repaired-{repair}" for repair in repairs.split())
    assert clean.diagnostics == ()
    assert meaning(page.diagram) == meaning(clean.diagram)


@pytest.mark.parametrize("comment", ["// secret", "# secret", "/* secret */", "<!-- secret -->"])
@pytest.mark.parametrize(
    "text",
    [
        "flowchart TD\na --> b",
        "sequenceDiagram\nloop\nA->>B: x\nend",
        "classDiagram\nA <|-- B",
        'erDiagram\nA ||--o{ B : "has"',
        'C4Context\nPerson(a, "A")',
        PEOPLE,
        SERVICES,
        ELEMENTS,
        "usecase-beta\nactor A",
    ],
)
def test_a_comment_of_another_language_reaches_nothing(text, comment):
    page = page_of(f"{text} {comment}")
    assert meaning(page.diagram) == meaning(page_of(text).diagram)
    assert "secret" not in repr(page.diagnostics)
    assert set(codes(page)) <= {"repaired-comment"}


@pytest.mark.parametrize(
    "text",
    [
        "sequenceDiagram\nA->>end: x\nend->>A: y",
        "classDiagram\nA --> link",
        "stateDiagram-v2\na --> default",
        "erDiagram\nCLASS ||--o{ B : has",
        "architecture-beta\nservice group(disk)[A]",
        "requirementDiagram\nelement test {\n}",
        'block-beta\nend["A"]',
        "usecase-beta\nend --> A",
    ],
)
def test_a_keyword_as_an_id_is_told_once(text):
    assert codes(page_of(text)) == ["repaired-keyword"]


@pytest.mark.parametrize(
    ("written", "repair"),
    [
        ('Here is the 5" plan:\n```\nflowchart LR\na --> b\n```\nBye', "fence"),
        ("```mermaid flowchart LR\na --> b```", "fence"),
        (":::mermaid\nflowchart LR\na --> b\n:::", "fence"),
        ("flowchart LR\na --> b\n```\n", "fence"),
        ("mermaid\nflowchart LR\na --> b", "fence"),
        ('<pre class="mermaid">\nflowchart LR\na --> b\n</pre>', "fence"),
        ('"flowchart LR\\n  a[\\"a\\"] --\\u003e b"\n', "escape"),
        ("flowchart LR:\na --> b", "character"),
        ("flowchart LR // sideways\na --> b", "comment"),
    ],
)
def test_what_stands_around_a_diagram(written, repair):
    page = page_of(written)
    assert codes(page) == [f"repaired-{repair}"]
    assert meaning(page.diagram) == meaning(page_of("flowchart LR\na --> b").diagram)


def test_no_break_spaces_part_the_syntax_as_plain_ones_do():
    text = "---\nconfig:\n  theme: dark\n---\nflowchart LR\n  a & b --> c@{ shape: doc, label: C }"
    page = page_of(text.replace(" ", "\xa0"))
    assert (page.diagnostics, meaning(page.diagram)) == ((), meaning(page_of(text).diagram))


def test_a_title_line_becomes_the_title():
    page = page_of("flowchart TD\ntitle My plan\na --> b")
    assert (codes(page), page.diagram.title, list(page.diagram.nodes)) == (
        ["repaired-statement"],
        "My plan",
        ["a", "b"],
    )


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("block-beta\na // b", "//"),
        ("stateDiagram-v2\na --> b // c", "//"),
        ("stateDiagram-v2 LR\na --> b", "LR"),
        ("sequenceDiagram\nA->>B: x %% y", "x %% y"),
        ("sequenceDiagram\nA -.-> B: x", "A -."),
        ("classDiagram\nclass A extends B", "AextendsB"),
        ("C4Context\nPerson(a, “A”)", "“A”"),
    ],
)
def test_what_mermaid_accepts_keeps_its_meaning_and_is_pointed_out(text, kept):
    page = page_of(text)
    assert codes(page) == ["misread"]
    assert kept in repr(page.diagram)


def test_a_misread_line_is_mended_where_mermaid_rejects_the_diagram_anyway():
    page = page_of("stateDiagram-v2\na --> b // c\nb -> d")
    assert (codes(page), list(page.diagram.nodes)) == (["repaired-comment", "repaired-link"], ["a", "b", "d"])


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("flowchart TD\nsubgrpah s\na\nend", "write `subgraph`"),
        ("architecture-beta\nservce a(disk)[A]", "write `service`"),
        ("usecase-beta\nactr A", "write `actor`"),
        ("flowchart TD\nparser\nstyle parsre fill:red", "write `parser`"),
        ("erDiagram\nORDER\nstyle ORDRE fill:red", "write `ORDER`"),
        ("A->>B: x", "add the line `sequenceDiagram` above this one"),
        ("useCaseDiagram\nactor A", "write `usecase`"),
        ("sequenceDiagram\nnote over A\ntext\nend note", "write it as `note over A: one<br>two`"),
    ],
)
def test_one_mistake_has_one_fix_that_fits(text, fix):
    (found,) = page_of(text).diagnostics
    assert found.fixes[0] == fix


@pytest.mark.parametrize(
    "text",
    [
        "sequenceDiagram\nA->>Ba",
        "erDiagram\nA ||--o{ LINE_IT",
        'erDiagram\nA ||--o{ B : "ha',
        "flowchart TD\nclassDef\n",
        'stateDiagram\nstate "On hold"',
        "mindmap\nid))A ba",
    ],
)
def test_text_that_breaks_off_is_refused(text):
    assert [found[1:3] for found in findings(text)] == [("error", 2)]


def test_an_error_in_a_respelled_line_has_its_column_as_written():
    assert findings("flowchart TD\na ⇒ b[Cut") == [("unclosed", "error", 2, 6)]


def test_repairs_are_not_cut_short_as_errors_are():
    page = page_of("flowchart TD\n" + "".join(f"a{n} --> b // x\n" for n in range(300)))
    assert (len(page.diagram.edges), set(codes(page))) == (300, {"repaired-comment", "unlisted"})


def test_a_tag_that_is_shown_keeps_its_quotes():
    page = page_of('flowchart TD\na["add <Item id="x"> and <span style="color:red">y</span>"]')
    assert page.diagram.nodes["a"].label == 'add &lt;Item id="x"&gt; and <span style="color:#ff0000">y</span>'


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("flowchart TD\na & b & c", "nodes"),
        ("flowchart TD\na --> b --> a --> b", "edges"),
        ("flowchart TD\n" + "a\n" * 50, "edges"),
        ("flowchart TD\na[" + "<b>x</b>" * 50 + "]", "edges"),
        ("sequenceDiagram\n" + "A->>B: x\n" * 3, "edges"),
        ("sequenceDiagram\nloop\nloop\nA->>B: x\nend\nend", "nesting"),
        ("classDiagram\nclass A {\nx\ny\nz\n}", "rows"),
        ("stateDiagram\nstate a {\nstate b {\n}\n}", "nesting"),
        ("mindmap\na\n b\n c", "nodes"),
        ("block\nspace:30", "nodes"),
    ],
)
def test_configured_limits_hold_in_files_and_fences(text, key):
    options = ReadOptions(Limits(nodes=2, edges=2, rows=2, nesting=1))
    assert "too-large" not in codes(page_of(text))
    (found,) = read_mermaid(text, options).pages[0].diagnostics
    assert (found.code, f"`limits.{key}`" in found.fixes[-1]) == ("mermaid.too-large", True)
    fenced = read_markdown(f"```mermaid\n{text}\n```\n", options)
    refusals = [*fenced.diagnostics, *(each for page in fenced.pages for each in page.diagnostics)]
    assert [each.code.partition(".")[2] for each in refusals] == ["too-large"]


def test_markdown_has_a_limit_on_fences():
    (found,) = read_markdown("```mermaid\ngraph\na\n```\n" * 1001).diagnostics
    assert (found.code, found.span.line) == ("markdown.too-large", 4001)
