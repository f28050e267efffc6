"""Short ways to write XML sources, and to see what becomes of them."""

from converter.options import Options
from converter.pipeline import convert
from converter.plan import Source
from converter.view import view_page
from formats.mxgraph import read_xml

BOX = "rounded=1;whiteSpace=wrap;html=1;"
LANE = "swimlane;startSize=30;html=1;"
ROOTS = '<mxCell id="0"/><mxCell id="1" parent="0"/>'


def shape(name, rect=None, style=BOX, parent="1", label=None):
    measures = rect and 'x="{}" y="{}" width="{}" height="{}"'.format(*rect)
    geometry = f'<mxGeometry {measures} as="geometry"/>' if rect else ""
    value = name.title() if label is None else label
    head = f'<mxCell id="{name}" value="{value}" style="{style}" vertex="1" parent="{parent}">'
    return f"{head}{geometry}</mxCell>"


def edge(source, target, *points, label="", style="edgeStyle=orthogonalEdgeStyle;", parent="1", name=None):
    listed = "".join(f'<mxPoint x="{x}" y="{y}"/>' for x, y in points)
    inner = f'<Array as="points">{listed}</Array>' if points else ""
    return (
        f'<mxCell id="{name or f"{source}-{target}"}" value="{label}" style="{style}" edge="1" '
        f'parent="{parent}" source="{source}" target="{target}">'
        f'<mxGeometry relative="1" as="geometry">{inner}</mxGeometry></mxCell>'
    )


def model(*cells, layout=None):
    """The first cell is on line 2."""
    asked = f' drawdLayout="{layout}"' if layout else ""
    return "\n".join((f"<mxGraphModel{asked}><root>{ROOTS}", *cells, "</root></mxGraphModel>"))


def converted(text, options=None):
    return convert(Source("x.xml", read_xml(text)), None, options or Options())


def drawn(text, *codes):
    """The view of the only page, which must have come with just these diagnostics."""
    conversion = converted(text)
    assert sorted({found.code for found in conversion.diagnostics}) == sorted(codes), conversion.diagnostics
    (page,) = conversion.drawing.document.pages
    return view_page(page)
