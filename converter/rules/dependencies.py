"""A page's edges as a directed graph, and the searches that rules make in it. All are linear."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from converter.rules.facts import Facts
from formats.diagram import Edge, Head

_POINTING: Final = frozenset(
    {Head.ARROW, Head.OPEN_ARROW, Head.HOLLOW_TRIANGLE, Head.CIRCLE, Head.CROSS, Head.LOLLIPOP}
)
_HOLDING: Final = frozenset({Head.HOLLOW_DIAMOND, Head.FILLED_DIAMOND, Head.CONTAINMENT})


class Vertex(NamedTuple):
    """A container has two: one leads to all that it holds, and all that it holds leads to its exit."""

    id: str
    is_exit: bool = False


class Arc(NamedTuple):
    start: Vertex
    end: Vertex
    edge: Edge | None = None  # None between a container and what it holds
    is_certain: bool = True  # False: its edge has no arrowhead, and so an arc each way


Neighbours = Mapping[Vertex, Sequence[Vertex]]
Trails = dict[Vertex, dict[str, Vertex | None]]
"""For each vertex, up to two seeds that it is joined to, each with the next vertex on the way there."""


def arcs_of(facts: Facts) -> list[Arc]:
    def exit_of(node_id: str) -> Vertex:
        return Vertex(node_id, node_id in facts.holders)

    arcs = []
    for edge in facts.edges:
        runs_on = edge.head in _POINTING or edge.tail in _HOLDING
        runs_back = edge.tail in _POINTING or edge.head in _HOLDING
        if runs_on or not runs_back:
            arcs.append(Arc(exit_of(edge.source), Vertex(edge.target), edge, runs_on))
        if runs_back or not runs_on:
            arcs.append(Arc(exit_of(edge.target), Vertex(edge.source), edge, runs_back))
    for node in facts.nodes.values():
        if node.parent is not None and node.id not in facts.joints:
            arcs += (Arc(Vertex(node.parent), Vertex(node.id)), Arc(exit_of(node.id), exit_of(node.parent)))
    return arcs


def neighbours_by(arcs: Iterable[Arc]) -> tuple[Neighbours, Neighbours]:
    """The vertices after each, and those before it."""
    after: defaultdict[Vertex, list[Vertex]] = defaultdict(list)
    before: defaultdict[Vertex, list[Vertex]] = defaultdict(list)
    for arc in arcs:
        after[arc.start].append(arc.end)
        before[arc.end].append(arc.start)
    return after, before


def spread(seeds: Iterable[Vertex], neighbours: Neighbours, may_pass: Callable[[Vertex], bool]) -> Trails:
    """Breadth first from all seeds at once. Two for a vertex are enough to find one other than itself."""
    trails: Trails = {seed: {seed.id: None} for seed in seeds}
    queue = deque((seed, seed.id) for seed in trails)
    while queue:
        vertex, seed_id = queue.popleft()
        for neighbour in filter(may_pass, neighbours.get(vertex, ())):
            known = trails.setdefault(neighbour, {})
            if len(known) < 2 and seed_id not in known:
                known[seed_id] = vertex
                queue.append((neighbour, seed_id))
    return trails


def way_to(seed_id: str, start: Vertex, trails: Trails) -> Iterator[str]:
    step: Vertex | None = start
    while step is not None:
        yield step.id
        step = trails[step][seed_id]


def tangles(arcs: Collection[Arc]) -> list[list[Arc]]:
    """The arcs that lie on cycles, by strongly connected component (Kosaraju)."""
    after, before = neighbours_by(arcs)
    roots: dict[Vertex, Vertex] = {}
    for root in reversed(list(_finishing_order(after))):
        stack = [root]
        while stack:
            if (vertex := stack.pop()) not in roots:
                roots[vertex] = root
                stack += before.get(vertex, ())
    inner: defaultdict[Vertex, list[Arc]] = defaultdict(list)
    for arc in arcs:
        if roots[arc.start] == roots[arc.end]:
            inner[roots[arc.start]].append(arc)
    return list(inner.values())


def _finishing_order(after: Neighbours) -> Iterator[Vertex]:
    seen: set[Vertex] = set()
    for root in after:
        stack = [] if root in seen else [(root, iter(after[root]))]
        seen.add(root)
        while stack:
            if unseen := next((vertex for vertex in stack[-1][1] if vertex not in seen), None):
                seen.add(unseen)
                stack.append((unseen, iter(after.get(unseen, ()))))
            else:
                yield stack.pop()[0]
