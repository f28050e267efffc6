"""Lays out a page of cells."""

from converter.layout.constraints import Constraints
from converter.layout.engine import draw
from converter.layout.from_page import problem_of
from converter.layout.to_page import apply_drawing
from formats.drawio.document import Page


def lay_out(page: Page, constraints: Constraints) -> None:
    """Place the page's vertices, fit its containers and route its edges, in place."""
    problem = problem_of(page, constraints)
    apply_drawing(page, problem, draw(problem))
