"""What the twelve themes promise, in every type of diagram."""

import itertools
import math
import os
import random
import re
from pathlib import Path

import pytest

from converter.compose.themes import THEME_NAMES, fields_of, load_theme
from converter.export import export_svg
from formats.colours import contrast_ratio
from formats.diagram import Kind
from formats.mermaid.config import DRAWD_THEMES
from tests.support.themed import converted, drawn

TOP = Path(__file__).parents[2]
MANUAL = (TOP / "docs/themes.md").read_text(encoding="utf-8")
FAMILIES = (Kind.FRONTEND, Kind.SERVICE, Kind.DATABASE, Kind.QUEUE, Kind.INFRASTRUCTURE, Kind.EXTERNAL)
EVERY_KIND = "legend: true\nnodes:\n" + "".join(f"  {kind}: {{kind: {kind}}}\n" for kind in Kind)
ZONES = "".join(f"  {z}: {{kind: {z}, children: {{in-{z}: A}}}}\n" for z in ("region", "private", "public"))
# Each type of diagram, then the lines by which it chooses the fill FILL.
TYPES = {
    "flowchart": (
        "flowchart LR\nsubgraph s[Outer]\nsubgraph t[Inner]\na[One] -->|go| b{Two}\nend\n"
        "c@{shape: text, label: Bare} ==>|far| d@{shape: f-circ}\nend\nb -.-> e[(Three)]\n",
        "style a fill:FILL\nstyle s fill:FILL\nstyle e fill:FILL,fill-opacity:0.5\n",
    ),
    "swimlane": ("swimlane-beta\nsubgraph s[Lane]\na[One] -->|go| b([Two])\nend\n", "style s fill:FILL\n"),
    "sequence": (
        "sequenceDiagram\nautonumber\nbox Team\nactor A\nparticipant B\nend\nA->>+B: ask\n"
        "alt fine\nB-->>-A: yes\nelse not\nNote over A,B: wait\nend\n",
        "rect FILL\nloop again\nA->>B: more\nend\nend\n",
    ),
    "class": (
        'classDiagram\nclass A {\n<<interface>>\n+int n\n+run()\n}\nA "1" <|-- "2" B : is\nnote for B "Hi"\n',
        "style A fill:FILL\n",
    ),
    "er": (
        'erDiagram\nA ||--o{ B : has\nA {\nint id PK "key"\n}\n',
        "style A fill:FILL\nstyle B fill:FILL\n",
    ),
    "state": (
        "stateDiagram-v2\n[*] --> A\nstate A {\nB --> C: go\n}\nA --> [*]\n",
        "style A fill:FILL\nstyle B fill:FILL\n",
    ),
    "c4": (
        'C4Container\nPerson(p, "User", "Rides")\nSystem_Boundary(b, "Hire") {\nContainer(c, "App", "Go")\n'
        'Component(k, "Part")\n}\nSystem(s, "Core")\nSystem_Ext(x, "Bank")\nRel(p, c, "Uses")\n',
        'UpdateElementStyle(c, $bgColor="FILL")\n',
    ),
    "mindmap": ("mindmap\n  root((Plan))\n" + "".join(f"    B{n}\n      L{n}\n" for n in range(8)), ""),
    "block": ('block-beta\ncolumns 3\na["One"] go<["Go"]>(right) b(("Two"))\n', "style a fill:FILL\n"),
    "architecture": (
        "architecture-beta\ngroup g(cloud)[Cloud]\nservice a(server)[App] in g\nservice b(disk)[Data] in g\n"
        "a:R --> L:b\n",
        "",
    ),
    "requirement": ("requirementDiagram\nrequirement r {\nid: 1\ntext: Cold\n}\n", "style r fill:FILL\n"),
}
FILL_VARIABLES = (
    *("primaryColor", "clusterBkg", "noteBkgColor", "edgeLabelBackground"),
    *("labelBoxBkgColor", "cScale1", "background"),
)
# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
DEFICIENCIES = {
    "none": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "protan": ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    "deutan": ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)),
    "tritan": ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)),
}
TO_XYZ = ((0.434, 0.376, 0.190), (0.213, 0.715, 0.072), (0.018, 0.109, 0.873))  # relative to white
every_theme = pytest.mark.parametrize("theme", THEME_NAMES)


def faults(conversion):
    results = {check.name: check.result for check in conversion.checks}
    assert results["contrast"] != "skipped", conversion.diagnostics
    return [found.message for found in conversion.diagnostics if found.code.startswith("check.")]


def test_there_are_twelve_and_mermaid_sources_can_name_each():
    assert len(THEME_NAMES) == 12
    assert sorted(DRAWD_THEMES) == list(THEME_NAMES)


def test_themes_differ_in_more_than_colour():
    def traits(name):
        fields = fields_of(name)
        tables = {(table, *item) for table in ("font", "nodes", "edges") for item in fields[table].items()}
        return tables | {fields["frames"]["radius"]}

    for one, other in itertools.combinations(set(THEME_NAMES) - {"dark"}, 2):
        assert len(traits(one) - traits(other)) >= 4, (one, other)


@every_theme
def test_text_is_readable_at_both_ends_of_a_gradient_and_on_bars_and_accents(theme):
    look = load_theme(theme)
    for tone in (*look.tones.values(), *look.containers):
        for ground in {tone.fill, tone.gradient, tone.bar} - {"none"}:
            assert contrast_ratio(tone.text, ground) >= 4.5, tone
    assert min(contrast_ratio(accent, look.background) for accent in look.accents) >= 4.5


@every_theme
def test_the_families_of_kinds_look_different(theme):
    assert len({load_theme(theme).kinds[kind][1] for kind in FAMILIES}) == len(FAMILIES)


@every_theme
def test_every_type_of_diagram_is_drawn_readably_and_without_defects(theme):
    for name, (text, _) in TYPES.items():
        conversion = converted(f"---\ntitle: Title\n---\n{text}", theme)
        assert faults(conversion) == [], name
        page, family = conversion.drawing.document.pages[0], load_theme(theme).font.family
        worded = [cell for cell in page.cells.values() if re.search("[a-z]", cell.value)]
        assert {cell.style.get("fontFamily", "Helvetica") for cell in worded} == {family}, name
    assert faults(converted(EVERY_KIND + ZONES, theme, ".yaml")) == []


@every_theme
def test_text_is_readable_on_fills_that_a_source_chose(theme):
    chance = random.Random(theme)

    def colour():
        return f"#{chance.randrange(1 << 24):06x}"

    for name, (text, filling) in TYPES.items():
        fill = colour() if name != "sequence" else f"rgb{tuple(chance.randbytes(3))}"
        variables = {variable: colour() for variable in FILL_VARIABLES if chance.random() < 0.6}
        directive = f"%%{{init: {{'themeVariables': {variables}}}}}%%\n"
        for source in (text + filling.replace("FILL", fill), directive + text):
            assert faults(converted(source, theme)) == [], source


def test_a_chosen_fill_is_neither_faded_nor_seen_through_to_a_shadow():
    source = "flowchart\na --> b --> c\nstyle a fill:#ff0\nstyle b fill:none\n"
    fades = [drawn(source, "midnight").cells[f"n-{name}"].style["gradientColor"] for name in "abc"]
    assert [fade == "none" for fade in fades] == [True, True, False]
    assert [drawn(source, "pop").cells[f"n-{name}"].style["shadow"] for name in "abc"] == ["1", "0", "1"]


def test_print_has_only_black_and_white():
    pages = [drawn(text, "print") for text, _ in TYPES.values()]
    for page in (*pages, drawn(EVERY_KIND + ZONES, "print", ".yaml")):
        styles = [cell.style for cell in page.cells.values()]
        colours = {value for style in styles for key, value in style.items() if key.endswith("Color")}
        assert colours <= {"#000000", "#ffffff", "none", "inherit"}


def seen_as(colour, deficiency):
    """In CIELAB."""

    def through(matrix, vector):
        return [min(1, max(0, sum(a * b for a, b in zip(row, vector, strict=True)))) for row in matrix]

    shares = (channel / 255 for channel in bytes.fromhex(colour[1:]))
    linear = [share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares]
    xyz = through(TO_XYZ, through(DEFICIENCIES[deficiency], linear))
    x, y, z = (t ** (1 / 3) if t > 0.008856 else 7.787 * t + 16 / 116 for t in xyz)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def least_difference(theme, deficiency):
    fills = [
        seen_as(load_theme(theme).kinds[kind][1].fill, deficiency) for kind in (*FAMILIES, Kind.DECISION)
    ]
    return min(itertools.starmap(math.dist, itertools.combinations(fills, 2)))


@pytest.mark.parametrize("deficiency", DEFICIENCIES)
def test_colorblind_keeps_kinds_apart_where_another_bright_theme_does_not(deficiency):
    assert least_difference("colorblind", deficiency) >= 15
    assert min(least_difference("pop", each) for each in DEFICIENCIES) < 15


@every_theme
def test_the_gallery_is_current(theme):
    source = re.search(r"(?s)```yaml\n(direction:.*?)```", MANUAL)[1]
    content = export_svg(drawn(source, theme, ".yaml")).content
    picture = TOP / f"docs/images/themes/{theme}.svg"
    if os.environ.get("UPDATE_PICTURES"):
        picture.write_bytes(content)
    assert picture.read_text(encoding="utf-8") == content.decode()
    assert len(content) < 6000
    assert f"(images/themes/{theme}.svg)" in MANUAL and fields_of(theme)["description"] in MANUAL
