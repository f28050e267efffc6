"""Pages built cell by cell, as a person or a layout might have left them."""

from formats.drawio.document import LAYER_ID, Cell, Geometry, Point, blank_page, format_number, parse_style

ORTHOGONAL = "edgeStyle=orthogonalEdgeStyle;rounded=0;orthogonalLoop=1;jettySize=auto;html=1;"


def page_of(*cells, **model_attributes):
    page = blank_page("page", "Overview")
    page.cells.update((cell.id, cell) for cell in cells)
    page.model_attributes.update(model_attributes)
    return page


def vertex(cell_id, x, y, width=120, height=40, value="", style="", parent=LAYER_ID, **geometry):
    geometry = Geometry(x, y, width, height, **geometry)
    return Cell(cell_id, parent, value, parse_style(style), is_vertex=True, geometry=geometry)


def edge(cell_id, source, target, *points, style=ORTHOGONAL, value="", parent=LAYER_ID, **geometry):
    """An end is a cell's id, or a point for a loose end."""
    loose = [None if isinstance(end, str) else Point(*end) for end in (source, target)]
    ids = [end if isinstance(end, str) else None for end in (source, target)]
    waypoints = tuple(Point(*point) for point in points)
    geometry = Geometry(
        relative=True, points=waypoints, source_point=loose[0], target_point=loose[1], **geometry
    )
    return Cell(cell_id, parent, value, parse_style(style), False, True, *ids, geometry)


def ports(exit_at, entry_at):
    """The style of an edge as drawd writes it, with its ports as fractions of its ends."""
    return ORTHOGONAL + "".join(
        f"{end}X={format_number(x)};{end}Y={format_number(y)};{end}Perimeter=0;"
        for end, (x, y) in (("exit", exit_at), ("entry", entry_at))
    )
