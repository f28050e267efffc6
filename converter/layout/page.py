"""Lays out a page of cells."""

from converter.layout.constraints import Constraints
from converter.layout.engine import draw
from converter.layout.from_page import problem_of
from converter.layout.to_page import apply_drawing
from formats.drawio.document import Page


def lay_out(page: Page, constraints: Constraints) -> None:
    """Place the page's vertices, fit its containers and route its edges, in place."""
    if constraints.folded:
        from converter.layout.folding import lay_out_folded  # most diagrams fold nothing

        lay_out_folded(page, constraints, lay_out)
        return
    problem = problem_of(page, constraints)
    if constraints.earlier is None:
        apply_drawing(page, problem, draw(problem), constraints)
        return
    from converter.layout.continuity import draw_like  # a first build does without these
    from converter.layout.continuity.copying import copy_unchanged
    from converter.layout.continuity.earlier import read_earlier

    earlier = read_earlier(constraints.earlier, page, problem)
    drawing = draw_like(problem, earlier, constraints.is_arranged)
    apply_drawing(page, problem, drawing, constraints)
    copy_unchanged(constraints.earlier, page, problem, earlier.drawing, drawing)
