"""Small pages, and their pictures as trees and pixels."""

import base64
from io import BytesIO

from lxml import etree
from PIL import Image

from converter.export import export_png, export_svg
from formats.drawio.document import LAYER_ID, Cell, Geometry, Point, blank_page, parse_style

HTML = "whiteSpace=wrap;html=1;"


def shape(value="", style=HTML, rect=(0, 0, 120, 40), id="a", parent=LAYER_ID, **fields):
    return Cell(id, parent, value, parse_style(style), is_vertex=True, geometry=Geometry(*rect), **fields)


def line(value="", style="", points=((0, 0), (100, 0)), id="e", **fields):
    start, *corners, end = (Point(*point) for point in points)
    geometry = Geometry(relative=True, points=tuple(corners), source_point=start, target_point=end)
    return Cell(id, LAYER_ID, value, parse_style(style), is_edge=True, geometry=geometry, **fields)


def page_of(*cells, name="Page", **model_attributes):
    page = blank_page("page", name)
    page.cells |= {cell.id: cell for cell in cells}
    page.model_attributes = model_attributes
    return page


def embedded_png():
    file = BytesIO()
    Image.new("RGB", (3, 1), "#ff0000").save(file, "PNG")
    return f"data:image/png,{base64.b64encode(file.getvalue()).decode()}"


def tree_of(page):
    """The SVG's root, with plain tag names."""
    root = etree.fromstring(export_svg(page).content)
    for element in root.iter():
        element.tag = etree.QName(element).localname
    return root


def texts_of(page):
    return ["".join(text.itertext()) for text in tree_of(page).iter("text")]


def warnings_of(page):
    return {found.code: found.evidence["names"] for found in export_svg(page).diagnostics}


def image_of(page, scale=2):
    return Image.open(BytesIO(export_png(export_svg(page).content.decode(), scale).content)).convert("RGB")


def colour_at(page, x, y):
    """The pixel at a point of the diagram."""
    left, top, _, _ = map(float, tree_of(page).get("viewBox").split())
    return "#" + bytes(image_of(page).getpixel((int((x - left) * 2), int((y - top) * 2)))).hex()


def ink_box(image):
    """Left, top, right and bottom of all that is not white."""
    return image.convert("L").point(lambda grey: grey < 200).getbbox()
