"""Leaves boxes where they were, has the new ones inserted, and fits containers around what changed."""

from converter.geometry import Rect, Side, bounds
from converter.layout.continuity.earlier import Earlier
from converter.layout.continuity.floor import Floor
from converter.layout.continuity.inserting import Draw, Inserter
from converter.layout.loops import loop_side, loops_by_box, make_room
from converter.layout.model import CONTAINER_PADDING_PX, TITLE_INDENT_PX, Box, Problem, Size
from converter.layout.routing.areas import around
from converter.layout.routing.scene import header_size


def keep_boxes(problem: Problem, earlier: Earlier, draw: Draw) -> dict[str, Rect]:
    """`draw` lays out each group of new boxes."""
    floor, sizes = Floor(problem, earlier.drawing), kept_sizes(problem, earlier)
    for box in problem.boxes.values():
        _stay(floor, box, earlier, sizes.get(box.id, box.size))
    _settle_inside(floor, None, earlier, Inserter(floor, earlier.drawing, draw))
    return floor.rects


def kept_sizes(problem: Problem, earlier: Earlier) -> dict[str, Size]:
    """Of the boxes that were there. None shrinks for a shorter label, so that its lines stay as they are."""
    loops, sizes = loops_by_box(problem.links), {}
    for key, (_, _, width, height) in earlier.drawing.rects.items():
        box, was = problem.boxes[key], Size(int(width), int(height))
        has_new_loop = any(loop.id not in earlier.drawing.routes for loop in loops[key])
        needs_room = has_new_loop or box.has_chosen_size
        needed = make_room(box, loops[key] * needs_room, loop_side(box, problem.direction))[0]
        larger = Size(max(was.width, needed.width), max(was.height, needed.height))
        if box.is_container:
            sizes[key] = Size(
                max(was.width, (box.title.width + 2 * TITLE_INDENT_PX) * (not box.is_lane)), was.height
            )
        elif box.has_exact_size:
            sizes[key] = box.size
        elif box.has_chosen_size or key in earlier.reshaped:
            sizes[key] = needed
        else:
            sizes[key] = larger if box.is_stretchable or larger == was else needed
    return sizes


def _stay(floor: Floor, box: Box, earlier: Earlier, size: Size) -> None:
    was = earlier.drawing.rects.get(box.id)
    holder = floor.rects.get(box.parent) if box.parent else Rect(0, 0, 0, 0)
    has_moved_house = any(
        key in earlier.regrouped and key not in floor.fixed for key in floor.lineages[box.id]
    )
    if box.pin and holder:
        floor.rects[box.id] = Rect(holder.x + box.pin.x, holder.y + box.pin.y, *size)
    elif was and not has_moved_house:
        share = not (box.is_container or box.pin)  # a node grows about its middle, to stay in line
        x, y = was.x + share * (was.width - size.width) // 2, was.y + share * (was.height - size.height) // 2
        floor.rects[box.id] = Rect(x, y, *size)
    if was and box.id in floor.rects and box.id not in earlier.regrouped:
        floor.before[box.id] = was


def _settle_inside(floor: Floor, parent: Box | None, earlier: Earlier, inserter: Inserter) -> None:
    key = parent.id if parent else None
    for box in floor.members[key]:
        if box.is_container and any(inner in floor.rects for inner in floor.subtree(box.id)):
            _settle_inside(floor, box, earlier, inserter)
    # Pushed boxes make no room in turn, as all beyond them has moved alike.
    for box in [box for box in floor.placed_in(key) if floor.rects[box.id] != floor.before.get(box.id)]:
        floor.make_room(box)
    inserter.insert_all(key)
    _level_lanes([box for box in floor.members[key] if box.is_lane], floor.rects, floor.downstream(key))
    if parent:
        may_shrink = parent.id in earlier.emptied and not (parent.has_exact_size or parent.is_lane)
        _fit(floor, parent, may_shrink and bool(floor.members[key]))


def _fit(floor: Floor, container: Box, may_shrink: bool) -> None:
    """Round the members that are new or changed. How near the others are to the border was settled."""
    members, own = floor.members[container.id], floor.rects.get(container.id)
    left_px, top_px = header_size(floor.problem, container)
    rects = []
    if own is None:  # it is new around old boxes, so it has grown from what they cover
        floor.before[container.id] = bounds(floor.rects[box.id] for box in members)
    elif not may_shrink:
        rects.append(own)
    elif container.id in floor.fixed:
        rects.append(Rect(own.x, own.y, 0, 0))
    for box in members:
        if own is None or may_shrink or floor.rects[box.id] != floor.before.get(box.id):
            left, top, right, bottom = around([floor.area(box)], 0 if box.is_lane else CONTAINER_PADDING_PX)
            if box.pin and own:
                left, top = own.x + left_px, own.y + top_px
            rects.append(Rect(left - left_px, top - top_px, right - left + left_px, bottom - top + top_px))
    x, y, width, height = bounds(rects)
    title_px = 0 if container.is_lane else container.title.width + 2 * TITLE_INDENT_PX
    floor.rects[container.id] = Rect(x, y, max(width, title_px), height)


def _level_lanes(lanes: list[Box], rects: dict[str, Rect], downstream: Side) -> None:
    """Lanes are all as long as the longest."""
    whole = bounds(rects[lane.id] for lane in lanes)
    for lane in lanes:
        if not (lane.pin or lane.has_exact_size):
            x, y, width, height = rects[lane.id]
            rects[lane.id] = (
                Rect(whole.x, y, whole.width, height)
                if downstream % 2
                else Rect(x, whole.y, width, whole.height)
            )
