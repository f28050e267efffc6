"""Orthogonal routes around placed boxes, after Wybrow, Marriott and Stuckey."""

from converter.layout.routing.router import route_links
from converter.layout.routing.untangling import untangle

__all__ = ["route_links", "untangle"]
