"""Prepares the cells of an XML source: all that needs no layout is done here, and the rest is told to it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from converter.compose.composition import Composition
from converter.compose.sketch.family import Family, geometry_of, is_lifeline
from converter.compose.sketch.fitting import carry_points, fit_containers, make_relative
from converter.compose.sketch.lines import drop_ports
from converter.compose.sketch.messages import spread_messages
from converter.compose.sketch.outline import ends_in_outline, flow_of_lanes
from converter.compose.sketch.placing import SketchScript
from converter.compose.sketch.sizes import give_sizes, least_size
from converter.compose.sketch.zones import adopt_into_zones, send_behind
from converter.layout.constraints import Constraints
from converter.options import DrawOptions
from formats.diagnostics import Diagnostic, Severity, warning
from formats.diagram import Direction, XmlLayout
from formats.drawio.document import Cell, Geometry
from formats.drawio.normalize import normalize
from formats.drawio.stamps import text_hash
from formats.findings import quoted
from formats.sketch import Sketch


def compose(sketch: Sketch, page_id: str, page_name: str, options: DrawOptions) -> Composition:
    page = replace(sketch.page.copy(), id=page_id, name=page_name)
    layout, family = sketch.layout or options.xml, Family(page)
    unplaced, sized = set(sketch.unplaced), page.cells.keys() - sketch.unsized
    found: list[Diagnostic] = []
    if layout == XmlLayout.RELAYOUT and (reason := _why_kept(family)):
        message = f"the page is not laid out anew, as {reason}"
        found.append(Diagnostic("xml.layout-kept", message, None, Severity.NOTE))
        layout = XmlLayout.KEEP
    give_sizes(family, sketch.unsized, unplaced)
    on_layers = (cell for layer in family.layers for cell in family.members[layer.id])
    anchors = [cell for cell in on_layers if cell.id not in unplaced]
    if unplaced & family.units.keys() and len(anchors) == 1 and "text" in anchors[0].style:
        unplaced.add(anchors[0].id)  # a title goes where the drawing turns out to be
    mended = list(_fit(family, sketch, unplaced))
    for edge in spread_messages(family, unplaced)[:1]:
        message = f"{quoted(edge.id)} and other messages have no waypoint, and are set one below the other"
        fix = 'give each an `<Array as="points">` with one point at its height'
        found.append(warning("xml.repaired-geometry", message, sketch.spans[edge.id], fix))
    direction = flow_of_lanes(family) or _flow(family, unplaced) or options.direction
    if layout == XmlLayout.RELAYOUT:
        adopt_into_zones(family, unplaced)
        family = Family(page)
        unplaced.update(family.units)
        sized -= family.containers.keys()
        for container in family.containers.values():
            container.geometry = Geometry(0, 0, *least_size(family, container))
    else:
        found += mended
    for edge in family.edges:
        ends = ends_in_outline(family, edge)
        if ends and (layout != XmlLayout.KEEP or not unplaced.isdisjoint(ends)):
            edge.geometry = replace(geometry_of(edge), x=0, y=0, relative=True, points=(), offset=None)
        if ends and layout != XmlLayout.KEEP:
            drop_ports(edge)
    normalize(page)
    placed = {cell.id for cell in page.cells.values() if cell.is_placed} - (unplaced & family.units.keys())
    constraints = Constraints(
        direction=direction,
        arrangement=options.arrangement,
        node_gap_px=options.node_gap_px,
        rank_gap_px=options.rank_gap_px,
        edge_order={key: at for at, key in enumerate(sketch.page.cells)},
        pinned=placed,
        sized=set(sized),
        untouched={edge.id for edge in family.edges if _is_routed(family, edge)},
        script=SketchScript(
            text_hash(sketch.text, layout, repr(options)), frozenset(placed), layout == XmlLayout.REROUTE
        ),
    )
    return Composition(page, constraints, sketch.spans, tuple(found))


def _why_kept(family: Family) -> str | None:
    if any(map(is_lifeline, family.units.values())):
        return "it is a sequence diagram"
    if not any(ends_in_outline(family, edge) for edge in family.edges):
        return "no edge joins two of its shapes"
    return None


def _fit(family: Family, sketch: Sketch, unplaced: set[str]) -> Iterator[Diagnostic]:
    for cell in make_relative(family, unplaced):
        message = (
            f"the shapes in {quoted(cell.id)} fit only if they count from the page's corner, and are read so"
        )
        fix = "give each its `x` and `y` from the container's top left corner"
        yield warning("xml.repaired-coordinates", message, sketch.spans[cell.id], fix, subject=cell.id)
    before = family.rects()
    grown = fit_containers(family, unplaced)
    if family.rects() != before:
        carry_points(family, before)
    for cell in send_behind(family, unplaced):
        message = f"{quoted(cell.id)} would hide the shapes that lie on it, and is painted behind them"
        fix = "write it before them"
        yield warning("xml.repaired-order", message, sketch.spans[cell.id], fix, subject=cell.id)
    for cell in reversed(grown):
        if cell.id not in sketch.unsized:
            width, height = geometry_of(cell).width, geometry_of(cell).height
            message = f"{quoted(cell.id)} is too small for its content, and grows"
            fix = f'write `width="{width:g}" height="{height:g}"`'
            yield warning("xml.repaired-container", message, sketch.spans[cell.id], fix, subject=cell.id)


def _flow(family: Family, unplaced: set[str]) -> Direction | None:
    """The way that most of the edges between placed shapes run."""
    rects, votes = family.rects(), Counter[Direction]()
    for edge in family.edges:
        ends = ends_in_outline(family, edge)
        if ends and unplaced.isdisjoint(ends):
            start, end = (rects[key] for key in ends)
            gaps = {
                Direction.DOWN: end.y - start.bottom,
                Direction.RIGHT: end.x - start.right,
                Direction.UP: start.y - end.bottom,
                Direction.LEFT: start.x - end.right,
            }
            votes.update(direction for direction, gap in gaps.items() if gap >= 0)
    return max(Direction, key=votes.__getitem__) if votes else None


def _is_routed(family: Family, edge: Cell) -> bool:
    return bool(geometry_of(edge).points) or ends_in_outline(family, edge) is None
