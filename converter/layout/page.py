"""Lays out a page of cells."""

from converter.layout.constraints import Constraints
from formats.drawio.document import Page


def lay_out(page: Page, constraints: Constraints) -> None:
    """Place the page's vertices, fit its containers and route its edges, in place."""
