"""Our picture against the editor's own SVG of the same page, both rendered by resvg."""

from io import BytesIO

import pytest
import resvg_py
from PIL import Image, ImageChops, ImageFilter

from converter.export.arrowheads import DESIGNS
from formats.drawio.document import Document
from formats.drawio.write import write_document
from tests.support.pictures import image_of, ink_box, line, page_of, shape

BENT = ((0, 0), (60, 0), (60, 50), (150, 50), (150, 10))
LOOKS = {
    "arrowheads": [
        line(
            style=f"startArrow={name};endArrow={name};endFill=0;startSize=10;endSize=16;"
            f"strokeWidth={1 + row % 2}",
            points=((0, row * 50), (200, row * 50)),
            id=name,
        )
        for row, name in enumerate(DESIGNS)
    ],
    "rounded": [line(style="rounded=1;arcSize=40", points=BENT)],
    "curved": [line(style="curved=1;dashed=1;dashPattern=8 4;strokeWidth=2", points=BENT)],
    "faint": [line(style="rounded=0;opacity=60;strokeWidth=6", points=BENT)],
    "gradient": [
        shape(style="triangle;direction=north;flipH=1;gradientColor=#0000ff;gradientDirection=east")
    ],
    "lane": [shape(style="swimlane;rounded=1;fillColor=#ff8000;swimlaneFillColor=#00ff80;shadow=1")],
    "turned": [shape(style="rotation=30;fillColor=#008000;fillOpacity=50;strokeWidth=3")],
}


def cropped(image):
    return image.crop(ink_box(image)).filter(ImageFilter.BoxBlur(2))


@pytest.mark.parametrize("look", LOOKS)
def test_the_picture_looks_as_in_the_editor(editor, look):
    page = page_of(*LOOKS[look])
    assert editor.load(write_document(Document([page]))).problems == []
    svg = editor.run("return mxUtils.getXml(graph.getSvg('#ffffff', 1, 30))")
    rendered = resvg_py.svg_to_bytes(svg, zoom=2, background="#ffffff", skip_system_fonts=True)
    theirs, ours = cropped(Image.open(BytesIO(rendered)).convert("RGB")), cropped(image_of(page))
    assert ours.size == pytest.approx(theirs.size, abs=1)
    assert max(high for _, high in ImageChops.difference(ours, theirs).getextrema()) < 64
