"""Seeded pages of edges and labels, in the variety that people draw by hand."""

import random

from tests.support.cells import ORTHOGONAL, edge, page_of, vertex

EDGE_STYLES = {
    "orthogonal": ORTHOGONAL,
    "segment": "edgeStyle=segmentEdgeStyle",
    "elbow": "edgeStyle=elbowEdgeStyle",
    "entity": "edgeStyle=entityRelationEdgeStyle",
    "isometric": "edgeStyle=isometricEdgeStyle",
    "straight": "edgeStyle=none",
    "block arrow": "shape=flexArrow;startArrow=block;endWidth=30",
    "double line": "shape=link;edgeStyle=segmentEdgeStyle",
    "plain arrow": "shape=arrow",
    "pipe": "shape=filledEdge;fillColor=#ffff00;strokeWidth=8",
    "crow's feet": "startArrow=ERzeroToOne;endArrow=ERzeroToMany;startFill=0;endFill=0",
}
OUTLINES = [
    *[""] * 6,
    "ellipse",
    "rhombus",
    "triangle",
    "shape=hexagon;perimeter=hexagonPerimeter2;fixedSize=1",
    "shape=parallelogram;perimeter=parallelogramPerimeter;fixedSize=1",
    "shape=trapezoid;perimeter=trapezoidPerimeter;fixedSize=1",
    "shape=step;perimeter=stepPerimeter;fixedSize=1",
    "shape=callout;perimeter=calloutPerimeter",
    "line;perimeter=backbonePerimeter;strokeWidth=4;backboneSize=10",
    "perimeter=centerPerimeter",
]
POSES = [*[""] * 12, "direction=south", "direction=west", "flipH=1", "flipV=1", "rotation=30", "rotation=90"]
POSES += ["perimeterSpacing=8", "portConstraint=eastwest", "snapToPoint=1;points=[[0,0.25],[1,0.75],[0.3,1]]"]
LINES = [*[""] * 4, "rounded=1", "curved=1", "elbow=vertical", "strokeWidth=3", "targetPerimeterSpacing=6"]
PORTS = [(0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1), (0, 0.25), (0.75, 1), (1, 1), (0.3, 0.4)]

WORDS = "Orders are checked and then sent on to billing"
MARKUP = {
    "plain": ["One", WORDS, "Two\nlines"],
    "rich": [
        f"<b>Bold</b> and <i>slanted</i> {WORDS}",
        f"<h1>Heading</h1><p>{WORDS}</p>",
        f"<ul><li>one</li><li>{WORDS}<ol><li>inner</li></ol></li></ul>",
        "<font style='font-size:20px'>Large</font><br><font size='1'>small</font>",
        f"<div style='text-align:left'>left</div><div align='right'>right</div><div>{WORDS}</div>",
        "<p style='margin:0;margin-top:4px;text-align:center'><b>Class</b></p><hr size='1'>"
        "<p style='margin:0;margin-left:4px'>+ field: Type</p><hr size='1'><div style='height:2px'></div>",
        f"<div style='padding:8px 12px'>{WORDS}</div>",
        f"<blockquote>{WORDS}</blockquote>",
        "<div>a</div><div><br></div><div>x<sup>2</sup> H<sub>2</sub>O</div>",
        f"<p style='line-height:150%'>{WORDS}</p>",
        f"<span style='white-space:nowrap'>{WORDS}</span> end",
    ],
    "table": [
        "<table><tr><th>Key</th><th>Value</th></tr><tr><td>id</td><td>a number</td></tr></table>",
        f"<table border='1' cellpadding='4'><tr><td>a</td><td>{WORDS}</td></tr></table>",
        "<table border='1' width='100%' height='100%' cellpadding='4' style='width:100%;height:100%;"
        "border-collapse:collapse'><tr><th align='center'>Title</th></tr>"
        "<tr><td align='center'>Section 1</td></tr><tr><td>Section 2</td></tr></table>",
        "<div style='box-sizing:border-box;width:100%;background:#e4e4e4;padding:2px'>Tablename</div>"
        "<table style='width:100%;font-size:1em' cellpadding='2' cellspacing='0'><tr><td>PK</td>"
        "<td>uniqueId</td></tr><tr><td></td><td>fieldname</td></tr></table>",
        "Before<table><tr><td colspan='2'>wide cell</td></tr><tr><td rowspan='2'>a</td><td>b<br>c</td></tr>"
        "<tr><td>d</td></tr></table>after",
    ],
}
SETTINGS = [
    ["", "", "swimlane", "text", "ellipse"],
    ["html=1", "whiteSpace=wrap;html=1", "whiteSpace=wrap;html=1"],
    ["", "align=left", "align=right"],
    ["", "verticalAlign=top", "verticalAlign=bottom"],
    ["", "", "spacing=8", "spacingLeft=12;spacingTop=9"],
    [*[""] * 6, "labelPosition=left", "labelPosition=right", "verticalLabelPosition=bottom"],
    [*[""] * 6, "horizontal=0", "rotation=90", "rotation=-20", "labelWidth=70", "flipV=1", "direction=south"],
    [*[""] * 4, "overflow=hidden", "overflow=fill", "overflow=width", "overflow=block"],
    ["", "", "fontSize=17", "fontStyle=3", "labelBorderColor=#000000"],
]


def edges_page(style, count, seed=1, is_loop=False):
    pick, cells = random.Random(seed), []

    def place():
        return pick.randrange(-300, 300, 10), pick.randrange(-300, 300, 10)

    for n in range(count):
        for name, (x, y) in (("a", (0, 0)), ("b", place())):
            look = f"{pick.choice(OUTLINES)};{pick.choice(POSES)}"
            cells.append(vertex(f"{name}{n}", x, y, pick.choice([80, 120]), 60, style=look))
        own = f"{style};{pick.choice(LINES)}"
        for end in ("exit", "entry"):
            if pick.random() < 0.4:
                own += ";{0}X={1};{0}Y={2}".format(end, *pick.choice(PORTS))
                own += pick.choice(["", "", f";{end}Perimeter=0"])
        ends = [f"a{n}", f"a{n}" if is_loop else f"b{n}"]
        if not is_loop and pick.random() < 0.15:
            ends[pick.randrange(2)] = place()
        points = [place() for _ in range(pick.choice([0, 0, 0, 1, 2, 3]))]
        label = {"value": "label", "x": pick.uniform(-1, 1), "y": pick.choice([0, 12])} if n % 4 == 0 else {}
        cells.append(edge(f"e{n}", *ends, *points, style=own, **label))
    return page_of(*cells)


def crossings_page(count, seed=1):
    pick = random.Random(seed)

    def place():
        return pick.randrange(900), pick.randrange(900)

    def style():
        jump = pick.choice(["arc", "gap", "sharp", "line", "none"])
        rest = pick.choice(["", "rounded=1", "jumpSize=14", "strokeWidth=3", "noJump=1", "curved=1"])
        return f"{pick.choice([ORTHOGONAL, ''])};jumpStyle={jump};{rest}"

    return page_of(*(edge(f"e{n}", place(), place(), style=style()) for n in range(count)))


def labels_page(values, count, seed=1):
    pick = random.Random(seed)
    return page_of(
        *(
            vertex(
                f"v{n}",
                n % 8 * 400,
                n // 8 * 300,
                pick.randrange(140, 240),
                pick.randrange(90, 160),
                pick.choice(values),
                ";".join(map(pick.choice, SETTINGS)),
            )
            for n in range(count)
        )
    )
