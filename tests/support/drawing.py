"""What is wrong with a drawing, by plain geometry that shares no code with the layout."""

from collections import defaultdict
from itertools import pairwise

from converter.geometry import Rect
from converter.layout.model import TITLE_INDENT_PX

NODE_GAP_PX = 20
LINE_GAP_PX = 3
CORNER_PX = 6
LABEL_REACH_PX = 20
_CELL_PX = 200


def defects(problem, drawing):
    """One line for each fault, starting with its kind: `overlap: a b`."""
    missing = [f"unplaced: {key}" for key in problem.boxes if key not in drawing.rects]
    missing += [f"unrouted: {k.id}" for k in problem.links if k.is_visible and k.id not in drawing.routes]
    if missing:
        return missing
    links = [link for link in problem.links if link.is_visible]
    found = [
        *_box_defects(problem, drawing),
        *(defect for link in links for defect in _route_defects(problem, drawing, link)),
        *_collisions(problem, drawing, links),
    ]
    return list(dict.fromkeys(found))


def crossings(drawing):
    """The number of points at which two routes meet."""
    segments = _segments(drawing, drawing.routes)
    points = set()
    for (one, a), (two, b) in _near(segments, segments):
        if one < two and max(_gaps(a, b)) <= 0:
            points.add((one, two, max(a.x, b.x), max(a.y, b.y)))
    return len(points)


def bends(drawing):
    return sum(len(route.points) - 2 for route in drawing.routes.values())


def _box_defects(problem, drawing):
    for key, box in problem.boxes.items():
        rect = drawing.rects[key]
        if any(value != int(value) for value in rect):
            yield f"fractional: {key}"
        if rect.width < box.size.width or rect.height < box.size.height:
            yield f"shrunk: {key}"
        if box.parent:
            outer, inner = drawing.rects[box.parent], _with_margins(box, rect)
            parent = problem.boxes[box.parent]
            is_band = parent.is_lane and problem.direction in (
                "right",
                "left",
            )  # its title bar is at the left
            left, top = outer.x + parent.header_px * is_band, outer.y + parent.header_px * (not is_band)
            if inner.x < left or inner.y < top or inner.right > outer.right or inner.bottom > outer.bottom:
                yield f"outside: {key}"
    boxes = _boxes(problem, drawing)
    for (one, a), (two, b) in _near(boxes, boxes):
        if one >= two or one in _lineage(problem, two) or two in _lineage(problem, one):
            continue
        dx, dy = _gaps(a, b)
        are_nodes = not (problem.boxes[one].is_container or problem.boxes[two].is_container)
        if dx < 0 and dy < 0:
            yield f"overlap: {one} {two}"
        elif are_nodes and max(dx, 0) ** 2 + max(dy, 0) ** 2 < NODE_GAP_PX**2:
            yield f"tight: {one} {two}"


def _route_defects(problem, drawing, link):
    route = drawing.routes[link.id]
    points = route.points
    if len(points) < 2 or any((p.x == q.x) == (p.y == q.y) for p, q in pairwise(points)):
        yield f"slanted: {link.id}"
        return
    if any(value != int(value) for point in points for value in point):
        yield f"fractional: {link.id}"
    own = [_span(p, q) for p, q in pairwise(points)]
    if any(max(_gaps(a, b)) <= 0 for index, a in enumerate(own) for b in own[index + 2 :]):
        yield f"knotted: {link.id}"
    for key, end, before in ((link.source, *points[:2]), (link.target, points[-1], points[-2])):
        shape = drawing.rects[key]
        full = _with_margins(problem.boxes[key], shape)
        if end.x == before.x:
            is_on_side = end.y in (full.y, full.bottom, shape.y, shape.bottom)
            to_corner = min(end.x - shape.x, shape.right - end.x)
        else:
            is_on_side = end.x in (full.x, full.right, shape.x, shape.right)
            to_corner = min(end.y - shape.y, shape.bottom - end.y)
        if not is_on_side or to_corner < 0:
            yield f"detached: {link.id} {key}"
        elif to_corner < CORNER_PX:
            yield f"corner: {link.id} {key}"
    if link.label and route.label_at is None:
        yield f"unlabelled: {link.id}"
    elif link.label and all(max(_gaps(_label(link, route), span)) > LABEL_REACH_PX for span in own):
        yield f"adrift: {link.id}"


def _collisions(problem, drawing, links):
    by_id = {link.id: link for link in links}
    segments = _segments(drawing, by_id)
    boxes = _boxes(problem, drawing)
    routes = drawing.routes
    labels = [(k.id, _label(k, routes[k.id])) for k in links if k.label and routes[k.id].label_at]
    titles = [(key, _title(problem, box, drawing)) for key, box in problem.boxes.items() if box.title.width]

    for (edge, span), (key, rect) in _near(segments, boxes):
        link = by_id[edge]
        if not problem.boxes[key].is_container:
            if span.overlaps(drawing.rects[key] if link.source == link.target == key else rect):
                yield f"through: {edge} {key}"
        elif span.overlaps(rect) and not _may_enter(problem, link, key):
            yield f"trespass: {edge} {key}"
        elif any(_run_together(span, border) for border in _borders(rect)):
            yield f"hugs: {edge} {key}"
    for (one, a), (two, b) in _near(segments, segments):
        if one < two and _run_together(a, b):
            yield f"merged: {one} {two}"
    nodes = [(key, rect) for key, rect in boxes if not problem.boxes[key].is_container]
    for kind, these, those in (
        ("title", segments, titles),
        ("struck", segments, labels),
        ("label", labels, nodes + titles + labels),
    ):
        yield from (f"{kind}: {i} {j}" for (i, a), (j, b) in _near(these, those) if i != j and a.overlaps(b))


def _may_enter(problem, link, key):
    own = _lineage(problem, link.source) + _lineage(problem, link.target)
    return key in own or problem.boxes[key].is_lane  # lanes leave no way round


def _run_together(a, b):
    dx, dy = _gaps(a, b)
    if a.width == b.width == 0:
        return dx < LINE_GAP_PX and dy < 0
    return a.height == b.height == 0 and dy < LINE_GAP_PX and dx < 0


def _near(these, those):
    """Pairs of (key, rectangle) that lie close to each other, and some that do not."""

    def cells(rect):
        columns = range(int(rect.x // _CELL_PX), int(rect.right // _CELL_PX) + 1)
        return [
            (x, y) for x in columns for y in range(int(rect.y // _CELL_PX), int(rect.bottom // _CELL_PX) + 1)
        ]

    grid = defaultdict(list)
    for index, (_, rect) in enumerate(those):
        for cell in cells(rect.grown(NODE_GAP_PX)):
            grid[cell].append(index)
    for item in these:
        for index in sorted({index for cell in cells(item[1]) for index in grid.get(cell, ())}):
            yield item, those[index]


def _lineage(problem, key):
    return [key, *_lineage(problem, problem.boxes[key].parent)] if key else []


def _boxes(problem, drawing):
    return [(key, _with_margins(box, drawing.rects[key])) for key, box in problem.boxes.items()]


def _segments(drawing, keys):
    return [(key, _span(p, q)) for key in keys for p, q in pairwise(drawing.routes[key].points)]


def _with_margins(box, rect):
    top, right, bottom, left = box.margins
    return Rect(rect.x - left, rect.y - top, rect.width + left + right, rect.height + top + bottom)


def _header(problem, box):
    return (
        (box.header_px, 0) if box.is_lane and problem.direction in ("left", "right") else (0, box.header_px)
    )


def _title(problem, box, drawing):
    rect = drawing.rects[box.id]
    if box.is_lane:
        width, height = _header(problem, box)
        return Rect(rect.x, rect.y, width or rect.width, height or rect.height)
    indent = drawing.title_indents.get(box.id, TITLE_INDENT_PX)
    return Rect(rect.x + indent, rect.y + (box.header_px - box.title.height) / 2, *box.title)


def _label(link, route):
    width, height = link.label
    return Rect(route.label_at.x - width / 2, route.label_at.y - height / 2, width, height)


def _borders(rect):
    x, y, width, height = rect
    return (
        Rect(x, y, width, 0),
        Rect(x, y + height, width, 0),
        Rect(x, y, 0, height),
        Rect(x + width, y, 0, height),
    )


def _span(p, q):
    return Rect(min(p.x, q.x), min(p.y, q.y), abs(p.x - q.x), abs(p.y - q.y))


def _gaps(a, b):
    return max(a.x, b.x) - min(a.right, b.right), max(a.y, b.y) - min(a.bottom, b.bottom)
