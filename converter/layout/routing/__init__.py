"""Orthogonal routes around placed boxes, after Wybrow, Marriott and Stuckey.

Most drawings need no search at all, so the modules that do it are imported late.
"""

from collections.abc import Iterable

from converter.layout.model import Drawing, Link, Problem
from converter.layout.routing.areas import length_of
from converter.layout.routing.tangles import count_crossings, is_winding


def route_links(problem: Problem, drawing: Drawing, links: Iterable[Link]) -> None:
    """Give these links new routes, in place, around the boxes and all other routes and labels."""
    if wanted := [link for link in links if link.is_visible]:
        from converter.layout.routing.router import route

        route(problem, drawing, wanted)


def untangle(problem: Problem, drawing: Drawing) -> None:
    """Reroute links in place where that saves crossings at a modest price, or bends at none."""
    links = _routed(problem, drawing)
    counts = count_crossings(links, drawing)
    tangled = [link for link in links if counts[link.id]]
    tangled.sort(key=lambda link: length_of(drawing.routes[link.id].points) / counts[link.id])
    winding = [link for link in links if is_winding(drawing.routes[link.id].points)]
    if tangled or winding:
        from converter.layout.routing.untangling import improve

        improve(problem, drawing, tangled, winding)


def crossings(problem: Problem, drawing: Drawing) -> int:
    return count_crossings(_routed(problem, drawing), drawing).total() // 2


def _routed(problem: Problem, drawing: Drawing) -> list[Link]:
    return [k for k in problem.links if k.is_visible and k.source != k.target and k.id in drawing.routes]
