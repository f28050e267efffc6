"""Layered layout with containers and orthogonal lines, after Sugiyama, Tagawa and Toda (1981)."""

from converter.layout.layered.assemble import assemble
from converter.layout.layered.containers import arrange_parts, fit_container
from converter.layout.layered.faces import drop_scaffolding, mark_main_path, sort_faces
from converter.layout.layered.graph import Level, Part
from converter.layout.layered.labels import add_labels
from converter.layout.layered.nesting import Nesting, nest
from converter.layout.layered.order import order_layers
from converter.layout.layered.place import place_across
from converter.layout.layered.ranks import build_layers
from converter.layout.layered.sides import use_sides
from converter.layout.layered.sizes import size_boxes
from converter.layout.layered.stacking import stack_layers
from converter.layout.loops import make_room
from converter.layout.model import Drawing, Link, Problem


def draw_layered(problem: Problem) -> tuple[Drawing, list[Link]]:
    """The drawing, and the links that it leaves to the router: those within a row, and those to a lane."""
    nesting = nest(problem)
    for level in nesting.page.walk():
        build_layers(level)
    order_layers(nesting.page, problem.seed)
    drawing = Drawing()
    _shape_level(nesting.page, problem, nesting, drawing)
    arrange_parts(nesting.page, problem.node_gap_px, None, is_page=True)
    assemble(nesting, drawing)
    return drawing, nesting.left_over


def _shape_level(level: Level, problem: Problem, nesting: Nesting, drawing: Drawing) -> None:
    """From the inside out, since a container's size and gates come from its content."""
    for item in level.items:
        if item.box and (loops := nesting.loops.get(item.box.id)):
            item.size, item.loop_px = make_room(item.box, loops, level.frame.high)
        if item.box and item.inner:
            _shape_level(item.inner, problem, nesting, drawing)
            content = arrange_parts(item.inner, problem.node_gap_px, item.box.direction, is_page=False)
            drawing.title_indents[item.box.id] = fit_container(item, content, level.frame.is_sideways)
    for part in level.parts:
        _shape_part(part, problem)


def _shape_part(part: Part, problem: Problem) -> None:
    sort_faces(part)
    drop_scaffolding(part)
    mark_main_path(part)
    use_sides(part)
    size_boxes(part)
    add_labels(part)
    place_across(part, problem.node_gap_px)
    stack_layers(part, problem.rank_gap_px)
