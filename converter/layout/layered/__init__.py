"""Layered layout with containers and orthogonal lines, after Sugiyama, Tagawa and Toda (1981)."""

from converter.layout.layered.assemble import assemble
from converter.layout.layered.bars import lengthen_bars
from converter.layout.layered.containers import fit_container, pack_loose_parts
from converter.layout.layered.faces import drop_scaffolding, sort_faces
from converter.layout.layered.graph import Item, Level, Part
from converter.layout.layered.labels import add_labels
from converter.layout.layered.main_path import mark_main_path
from converter.layout.layered.nesting import nest
from converter.layout.layered.order import order_layers
from converter.layout.layered.place import place_across
from converter.layout.layered.ranks import build_layers
from converter.layout.layered.sides import use_sides
from converter.layout.layered.sizes import measure, size_boxes
from converter.layout.layered.stacking import stack_layers
from converter.layout.layered.sweep import tied_part
from converter.layout.model import Box, Drawing, Link, Problem


def draw_layered(problem: Problem) -> tuple[Drawing, list[Link]]:
    """The drawing, and the links that it leaves to the router, such as those within a row or to a lane."""
    nesting = nest(problem)
    for level in nesting.page.walk():
        build_layers(level)
        for part in level.parts:
            mark_main_path(part)
    order_layers(nesting.page, problem.seed)
    shaper = _Shaper(problem)
    shaper.shape_level(nesting.page, None)
    assemble(nesting, shaper.drawing)
    return shaper.drawing, nesting.left_over


class _Shaper:
    """Gives ordered layers their geometry, from the inside out: a container's size comes from its content."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.drawing = Drawing()

    def shape_level(self, level: Level, container: Box | None) -> None:
        """All but an elastic level's wired part, which is only prepared."""
        for item in level.items:
            if item.inner:
                item.inner.is_elastic = tied_part(item) is not None and not item.inner.lanes
                self.shape_level(item.inner, item.box)
                if not item.inner.is_elastic:
                    self._fit(item, level)
        for part in level.parts:
            sort_faces(part)
            drop_scaffolding(part)
            use_sides(part)
            size_boxes(part)
            add_labels(part)
            if not (level.is_elastic and part is level.wired):
                place_across(part, self.problem.node_gap_px)
                self._stack(part)
        pack_loose_parts(level, self.problem.node_gap_px, container)

    def _stack(self, part: Part) -> None:
        for item in part.items:
            if item.inner and item.inner.is_elastic and item.inner.wired:
                self._stack(item.inner.wired)
                self._fit(item, part.level)
                measure(item, part.level.frame)
        lengthen_bars(part)
        stack_layers(part, self.problem.rank_gap_px)

    def _fit(self, item: Item, level: Level) -> None:
        assert item.box is not None
        indent_px = fit_container(item, self.problem.node_gap_px, level.frame.is_sideways)
        self.drawing.title_indents[item.box.id] = indent_px
