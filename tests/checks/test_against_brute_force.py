"""Counts on seeded random pages, against every pair of things compared in the plainest way."""

import math
import random
from itertools import combinations, pairwise, product

import pytest

from converter.checks import check_page
from converter.geometry import Rect
from converter.options import CheckOptions
from converter.view import view_page
from tests.support.cells import edge, page_of, ports, vertex


def random_page(seed, is_orthogonal):
    pick = random.Random(seed)
    nodes = [vertex(f"n-{n}", pick.randrange(1500), pick.randrange(1500), 80, 40) for n in range(45)]
    edges = []
    for number in range(30):
        a, b = pick.sample(nodes, 2)
        y = pick.randrange(-200, 1700, 25)
        corners = [(a.geometry.x + 40, y), (b.geometry.x + 40, y)]
        style = ports((0.5, y > a.geometry.y), (0.5, y > b.geometry.y))
        if not is_orthogonal:
            style, corners = style + "edgeStyle=none", corners[: number % 3]
        edges.append(edge(f"e{number}", a.id, b.id, *corners, style=style))
    return view_page(page_of(*nodes, *edges))


def counts_of(view):
    results = check_page(view, {}, CheckOptions()).results
    words = {check.name: check.detail.split()[0] for check in results}
    return {name: int(word) if word.isdigit() else 0 for name, word in words.items()}


def span(a, b):
    return Rect(min(a.x, b.x), min(a.y, b.y), abs(a.x - b.x), abs(a.y - b.y))


def gaps(a, b):
    return max(a.x, b.x) - min(a.right, b.right), max(a.y, b.y) - min(a.bottom, b.bottom)


def cross(one, two):
    def side(a, b, c):
        return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)

    return side(*one, two[0]) * side(*one, two[1]) < 0 and side(*two, one[0]) * side(*two, one[1]) < 0


def shared_px(one, two):
    a, b = span(*one), span(*two)
    dx, dy = gaps(a, b)
    if a.width == b.width == 0 and dx < 2:
        return max(0, -dy)
    return max(0, -dx) if a.height == b.height == 0 and dy < 2 else 0


def stretch_pairs(view):
    for a, b in combinations(view.edges.values(), 2):
        yield list(product(pairwise(a.points), pairwise(b.points)))


def runs_through(line, node):
    core = node.rect.grown(-12 if node in (line.source, line.target) else -1)
    return any(span(a, b).overlaps(core) for a, b in pairwise(line.points))


@pytest.mark.parametrize("seed", range(12))
def test_orthogonal_pages(seed):
    view = random_page(seed, is_orthogonal=True)
    between = [gaps(a.rect, b.rect) for a, b in combinations(view.vertices.values(), 2)]
    expected = {
        "overlap": sum(max(gap) < -1 for gap in between),
        "node-spacing": sum(
            max(gap) >= -1 and math.hypot(*(max(0, px) for px in gap)) < 19.5 for gap in between
        ),
        "edge-through-node": sum(
            runs_through(*pair) for pair in product(view.edges.values(), view.vertices.values())
        ),
        "shared-stretch": sum(sum(shared_px(*pair) for pair in pairs) > 10 for pairs in stretch_pairs(view)),
        "crossings": sum(cross(*pair) for pairs in stretch_pairs(view) for pair in pairs),
    }
    assert expected.items() <= counts_of(view).items()


@pytest.mark.parametrize("seed", range(6))
def test_crossings_of_slanted_edges(seed):
    view = random_page(seed, is_orthogonal=False)
    assert counts_of(view)["crossings"] == sum(
        cross(*pair) for pairs in stretch_pairs(view) for pair in pairs
    )
