"""Content under the wrong suffix is named, and nothing else is taken for that."""

import io
import random
import zipfile

import pytest

from formats.readers import read_as, read_source
from tests.support.command import drawd, files_in, json_lines, write_files
from tests.support.readings import diagnostics_of

FLOW = "flowchart LR\n  a --> b\n  b --> c\n"
TABLE = "from,to\na,b\nb,c\n"
YAML = "nodes:\n  a: A\n  b: B\nedges:\n  - a -> b\n"
CELL = '<mxCell id="a" vertex="1" parent="1"><mxGeometry width="80" height="40" as="geometry"/></mxCell>'
MODEL = f'<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>{CELL}</root></mxGraphModel>'
FENCE = f"```mermaid\n{FLOW}```\n"
SUFFIXES = (".mmd", ".csv", ".yaml", ".xml", ".md", ".txt", "")
READABLE = {
    ".mmd": [
        FLOW,
        "graph TD; a-->b;",
        "%% note\n%%{init: {'theme': 'dark'}}%%\nsequenceDiagram\n  a->>b: hi, you\n",
        f"---\ntitle: Shop\n---\n{FLOW}",
        "mindmap\n  root\n    leaf\n",
        "\ufeff\r\nerDiagram\r\nA ||--o{ B : has\r\n",
    ],
    ".csv": [TABLE, "Name;Manager\nAda;\nBo;Ada\n", 'from\tto\tlabel\na\tb\t"x, y"\n'],
    ".yaml": [
        YAML,
        "---\ntitle: Shop\nedges: [a -> b]\n",
        '{\n  "nodes": [{"id": "a"}, {"id": "b"}],\n  "edges": [{"from": "a", "to": "b"}]\n}',
        "services:\n  web:\n    image: nginx\n",
    ],
    ".xml": [MODEL, f'<?xml version="1.0"?>\n<mxfile><diagram>{MODEL}</diagram></mxfile>', CELL],
    ".md": [f"# Shop\n\n{FENCE}\nAnd then, later:\n\n{FENCE}"],
}
FOREIGN = {
    "plantuml": "' a comment\n@startuml\nAlice -> Bob: hi\n@enduml\n",
    "dot": "// made by hand\ndigraph G {\n  a -> b;\n  b -> c [label=x];\n}\n",
    "structurizr": 'workspace "Shop" {\n  model {\n  }\n}\n',
    "excalidraw": '{\n  "type": "excalidraw",\n  "elements": []\n}',
    "svg": '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>',
    "html": "<!DOCTYPE html>\n<html><body>Sign in</body></html>",
    "graphml": '<?xml version="1.0"?>\n<graphml><graph/></graphml>',
    "rtf": "{\\rtf1\\ansi flowchart}",
    "git-lfs": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
}


def zipped(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, "<x/>")
    return buffer.getvalue()


@pytest.mark.parametrize(("right", "text"), [(key, text) for key, each in READABLE.items() for text in each])
def test_a_source_under_another_suffix_gets_the_rename_that_builds_it(right, text):
    for suffix in set(SUFFIXES) - {right}:
        reading = read_source(suffix, text)
        [found] = diagnostics_of(reading)
        is_read = suffix not in (".txt", "")
        assert found.code == ("source.wrong-format" if is_read else "source.unsupported"), suffix
        assert found.fixes[0] == f"rename the file to end in `{right}`"
        assert reading.unrecognised != is_read
    assert not read_source(right, text).unrecognised


@pytest.mark.parametrize("key", FOREIGN)
def test_what_drawd_does_not_read_is_named_and_may_be_skipped(key):
    for suffix in SUFFIXES:
        reading = read_source(suffix, FOREIGN[key])
        [found] = diagnostics_of(reading)
        assert found.evidence == {"format": key} and found.fixes, suffix
        assert reading.unrecognised or suffix == ".mmd"


@pytest.mark.parametrize(
    ("suffix", "text", "key", "line"),
    [
        (".mmd", "graph {\n  a -- b\n}\n", "dot", 1),
        (".mmd", "direction: right\na -> b: reads\nb.shape: cylinder\n", "d2", 1),
        (".yaml", "cloud: {\n  api\n}\nuser -> cloud.api\n", "d2", 1),
        (".yaml", f"Here it is\n\n{FLOW}", "mermaid", 3),
        (".d2", "a -> b\n", "d2", 1),
        (".csv", '[{"name": "Ada", "age": 36}]', "json", 1),
        (".csv", '<?xml version="1.0"?>\n<project/>', "other-xml", 2),
        (".mmd", f"```yaml\n{YAML}```\n", "yaml", 2),
        (".yaml", FENCE, "mermaid", 2),
        (".yaml", f"Here it is:\n\n{FENCE}", "markdown", 3),
        (".mmd", f"Here it is:\n\n```xml\n{MODEL}\n```\n", "xml", 4),
        (".txt", "a --> b\nb --> c\n", "mermaid", 1),
        (".yaml", '# label: %n%\n# connect: {"from": "r", "to": "n"}\nn,r\na,b\nb,\n', "csv", 3),
        (".mmd", '<svg content="&lt;mxfile&gt;"/>', "drawio-picture", 1),
    ],
)
def test_the_line_that_shows_the_format_is_named(suffix, text, key, line):
    [found] = diagnostics_of(read_source(suffix, text))
    assert (found.evidence["format"], found.span.line) == (key, line)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".mmd", "flowchrt TD\n  a --> b\n"),
        (".mmd", "a --> b\n"),
        (".mmd", "graph TD {\n  a --> b\n}\n"),
        (".mmd", "Flowchart LR\n  a -> b: x {\n  b -- c\n"),
        (".mmd", "Try this:\n```mermaid\nflowchart\n  a[ --> b\n```\n"),
        (".yaml", "direction: right\nnodes: {a: A}\nedges:\n  a -> b\n  b -> c\n   x: ["),
        (".yaml", "graph:\n  kind: line\n"),
        (".yaml", "body: |\n  ```mermaid\n  flowchart\n  ```\n  ```mermaid\n  pie\n  ```\n"),
        (".yaml", "# style: compact\n# label: x\nports: [1, 2]\nhosts: [a, b]\nusers: [c, d]\n"),
        (".yaml", '{"name": "site"}'),
        (".yaml", "direction: ltr\nhelp: |\n  old -> new\n"),
        (".csv", "timeline\n2020\n2021\n"),
        (".csv", "graph,points\nx,1\n"),
        (".csv", f'key,text\n1,"See\n{FENCE}and\n{FENCE}"\n'),
        (".csv", "step,rule\n1,a --> b\n2,b --> c\n3,c --> d\n"),
        (".xml", f"<notes><![CDATA[\n{FENCE}{FENCE}]]></notes>"),
        (".xml", '<?xml version="1.0"?>\n<project/>'),
        (".md", f"# Format\n\n```yaml\n{YAML}```\n\n```xml\n{MODEL}\n```\n"),
        (".md", "# Architecture\n\ntimeline\n  of things\n"),
        (".md", '<svg width="9"></svg>\n\n```mermaid\nflowchart\n  a[ --> b\n```\n'),
        (".md", "---\ntitle: Links\nlinks:\n  - home\n---\n\nSome prose.\n"),
    ],
)
def test_other_programs_files_and_plain_mistakes_keep_their_readers_words(suffix, text):
    assert read_source(suffix, text).diagnostics == read_as(suffix, text).diagnostics


def test_a_source_with_lines_lost_or_repeated_is_never_sent_to_another_suffix():
    chance = random.Random(6)
    for _ in range(600):
        suffix = chance.choice(sorted(READABLE))
        lines = chance.choice(READABLE[suffix]).split("\n")
        text = "\n".join(line for line in lines for _ in range(chance.choice((0, 1, 1, 1, 2))))
        if suffix != ".md" and "[{" not in text:  # without its fence, Markdown is Mermaid
            assert not any("suffix" in each.evidence for each in read_source(suffix, text).diagnostics), text


def test_a_scan_fails_on_misnamed_diagrams_and_says_what_it_skips(tmp_path):
    write_files(
        tmp_path,
        {"a.yaml": FLOW, "b.drawio": FLOW, "c.drawio": CELL, "d.xml": FOREIGN["svg"], "e.yml": "site: x\n"},
    )
    binaries = {
        "f.csv": zipped("[Content_Types].xml", "xl/workbook.xml"),
        "g.drawio": zipped("[Content_Types].xml", "visio/document.xml"),
        "h.xml": b"\x03\0\x08\0\x90\x02\0\0\0\0\x1c\0",
        "i.mmd": b"\x89PNG\r\n\x1a\n",
        "j.csv": TABLE.encode("utf-16"),
    }
    for name, content in binaries.items():
        (tmp_path / name).write_bytes(content)
    before = files_in(tmp_path)
    told = {
        receipt["source"]: (receipt["status"], found["evidence"].get("format", found["code"]))
        for receipt in json_lines(drawd(tmp_path, "build", "--json"))
        for found in receipt["diagnostics"]
    }
    assert told == {
        "a.yaml": ("failed", "mermaid"),
        "b.drawio": ("failed", "mermaid"),
        "c.drawio": ("failed", "xml"),
        "d.xml": ("skipped", "svg"),
        "e.yml": ("skipped", "yaml.unrecognised"),
        "f.csv": ("failed", "workbook"),
        "g.drawio": ("failed", "visio"),
        "h.xml": ("skipped", "binary"),
        "i.mmd": ("failed", "picture"),
        "j.csv": ("failed", "source.encoding"),
    }
    assert files_in(tmp_path) == before


def test_a_named_file_of_no_source_suffix_gets_the_same_help(tmp_path):
    write_files(tmp_path, {"a.txt": FLOW, "b.json": READABLE[".yaml"][2]})
    (tmp_path / "c.xlsx").write_bytes(zipped("xl/workbook.xml"))
    run = drawd(tmp_path, "build", "a.txt", "b.json", "c.xlsx")
    assert run.returncode == 1
    for words in ("to end in `.mmd`", "to end in `.yaml`", "save the sheet as `CSV UTF-8`"):
        assert words in run.stdout
