"""The editor's palettes, and looks that they lack, in its own SVG and in ours. resvg renders both."""

import json
from base64 import b64encode
from io import BytesIO

import pytest
import resvg_py
from PIL import Image, ImageChops, ImageFilter, ImageStat

from converter.export import export_svg
from converter.shapes.figures import known_shapes
from formats.drawio.document import Document
from formats.drawio.read import read_document
from formats.drawio.write import write_document
from tests.support.pictures import image_of, ink_box, line, page_of, shape, tree_of, warnings_of

# Sets `entries` out in rows, without labels and inside a frame, and gives the name and area of each.
SET_OUT = """
    const areas = [], layer = graph.getDefaultParent();
    let x = 20, y = 20, rowHeight = 0;
    for (const {cells, title, width, height} of entries) {
      if (x + width > 1500) [x, y, rowHeight] = [20, y + rowHeight, 0];
      const added = graph.model.getDescendants(layer).length;
      graph.importCells(cells, x + 20, y + 20, layer);
      graph.setCellStyles('noLabel', '1', graph.model.getDescendants(layer).slice(added));
      areas.push([title, [x, y, x + width + 40, y + height + 40]]);
      x += width + 40;
      rowHeight = Math.max(rowHeight, height + 40);
    }
    graph.insertVertex(layer, null, '', 0, 0, 1560, y + rowHeight + 20, 'fillColor=none');
    return [areas, mxUtils.getXml(graph.getSvg('#ffffff', 1, 30))];
"""
# Sketches wobble at random, and the clip art is the editor's own: pictures warn of both.
FROM_PALETTE = """
    const entries = [], sidebar = Object.create(ui.sidebar);
    sidebar.addEntry = (tags, make) => make;
    sidebar.addPaletteFunctions = (id, title, open, makers) => makers.forEach(make => make());
    sidebar.createItem = (cells, title, showsLabel, showsTitle, width, height) => {
      if (!/sketch=1|image=/.test(cells[0].style)) entries.push({cells, title, width, height});
    };
    sidebar[`add${palette}Palette`]();
"""
FROM_STYLES = """
    const entries = styles.map(title => {
      const cell = new mxCell('', new mxGeometry(0, 0, 140, 90), `fillColor=#a0c0ff;${title}`);
      if (title.includes('endArrow=')) {
        cell.edge = cell.geometry.relative = true;
        cell.geometry.sourcePoint = new mxPoint(0, 0);
        cell.geometry.points = [new mxPoint(50, 0), new mxPoint(50, 80)];
        cell.geometry.targetPoint = new mxPoint(140, 60);
      } else cell.vertex = true;
      return {cells: [cell], title, width: 140, height: 90};
    });
"""
DRAWING = (
    b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"><path d="M0 0H20L5 10Z" fill="#999"/></svg>'
)
IMAGE = f"image=data:image/svg+xml,{b64encode(DRAWING).decode()}"
SETTINGS = {
    "dx=30;dy=0.5;notch=15": ("arrows2.arrow", "twoWay", "striped"),
    "dx=20;dy=10;notch=30;arrowHead=10": ("quadArrow", "calloutArrow"),
    "dx=30;dy=12;notch=0;arrowHead=50;rounded=1": ("bendArrow",),
    "dx=0.3;dy=0.8": ("_triangle", "star_2", "cone2", "wave2"),
    "dx=12;dy=15;size=0.25;notch1=20;notch2=10": ("",),
}
LOOKS = [
    *(
        f"shape={name};{next(keys for keys, parts in SETTINGS.items() if any(map(name.count, parts)))}"
        for name in known_shapes()
        if "." in name and "bpmn" not in name
    ),
    *(
        f"shape=mxgraph.bpmn.event;outline={outline};symbol={symbol}"
        for outline, symbol in (("standard", "timer"), ("boundInt", "signal"), ("end", "message"))
    ),
    *(f"shape=mxgraph.bpmn.gateway2;gwType={kind}" for kind in ("exclusive", "parallel", "complex")),
    "shape=mxgraph.bpmn.task;rectStyle=rounded;size=10;taskMarker=send;isLoopSub=1;bpmnShapeType=transaction",
    "shape=mxgraph.bpmn.data;size=15;bpmnTransferType=output;isCollection=1",
    "glass=1;rounded=1;fillColor=#0000a0",
    "swimlane;horizontal=0;glass=1;fillColor=#0000a0;separatorColor=#ff0000;strokeColor=none",
    "ellipse;gradientColor=#000000;gradientDirection=radial",
    "shape=cube;darkOpacity=0.7;darkOpacity2=-1;flipH=1",
    "shape=note;darkOpacity=1;rotation=10;flipV=1;direction=south",
    "dashed=1;strokeWidth=3",
    "fillColor=strokeColor",
    "strokeWidth=0",
    *(f"{style};{IMAGE}" for style in ("label;flipH=1", "swimlane", "ellipse", "image;direction=south")),
    f"image;imageAspect=0;imageBorder=#000000;strokeWidth=5;clipPath=inset(10% 30% 20% 5% round 20%);{IMAGE}",
    "shape=wire;dashed=1;strokeWidth=4;endArrow=classic",
    "shape=arrowConnector;endArrow=classic",
]
# After a blur of 3 px, a missing black hairline differs by 85, and one that is a pixel off by as much.
MOST_DIFFERENCE = 64


def blurred(image):
    return image.crop(ink_box(image)).filter(ImageFilter.BoxBlur(1))


def compared(editor, gathering):
    """The greatest difference of a colour channel in each entry's area."""
    editor.load(write_document(Document([page_of()])))
    areas, svg = editor.run(gathering + SET_OUT)
    page = read_document(editor.save().encode()).document.pages[0]
    assert export_svg(page).diagnostics == ()
    rendered = resvg_py.svg_to_bytes(svg, background="#ffffff", skip_system_fonts=True)
    theirs = Image.open(BytesIO(rendered)).convert("RGB")
    difference = ImageChops.difference(blurred(theirs), blurred(image_of(page, 1)))
    return [(title, max(high for _, high in difference.crop(area).getextrema())) for title, area in areas]


@pytest.mark.parametrize("palette", ["General", "Misc", "Advanced", "Flowchart", "Uml", "Er", "DFD"])
def test_a_palette_is_drawn_as_in_the_editor(editor, palette):
    differences = compared(editor, f"const palette = '{palette}';{FROM_PALETTE}")
    assert len(differences) > 20
    assert [found for found in differences if found[1] > MOST_DIFFERENCE] == []


def test_a_lightning_edge_doubles_back():
    page = page_of(
        line(style="shape=mxgraph.lean_mapping.electronic_info_flow_edge", points=((0, 0), (200, 0)))
    )
    assert warnings_of(page) == {}
    assert next(tree_of(page).iter("path")).get("d").startswith("M10 0L118 -6L82 6L")


def test_further_shapes_and_effects_are_drawn_as_in_the_editor(editor):
    differences = compared(editor, f"const styles = {json.dumps(LOOKS)};{FROM_STYLES}")
    assert [found for found in differences if found[1] > MOST_DIFFERENCE] == []


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("shape=mxgraph.bpmn.task;taskMarker=user", {"export.shape-simplified": ["taskMarker=user"]}),
        ("shape=umlLifeline;participant=lollipop", {"export.shape-simplified": ["participant=lollipop"]}),
        ("shape=mxgraph.basic.rect;rectStyle=fold", {"export.shape-simplified": ["rectStyle=fold"]}),
        ("fillStyle=zigzag", {"export.effect-left-out": ["fillStyle=zigzag"]}),
        ("shadow=1;shadowBlur=4", {"export.effect-left-out": ["shadowBlur"]}),
        ("shadow=0;shadowBlur=4", {}),
    ],
)
def test_what_a_shape_lacks_is_named(style, expected):
    assert warnings_of(page_of(shape(style=style))) == expected


@pytest.mark.parametrize("style", ["fillStyle=hatch", "fillStyle=dots", "fillStyle=cross-hatch", "sketch=1"])
def test_a_patterned_fill_lets_the_page_through(style):
    inside = (
        image_of(page_of(shape(style=f"fillColor=#000000;{style}"))).convert("L").crop((50, 50, 250, 100))
    )
    assert 150 < ImageStat.Stat(inside).mean[0] < 250
