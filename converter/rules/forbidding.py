"""The rules about what depends on what: `forbid` and `no_cycles`."""

from collections.abc import Iterator, Mapping
from itertools import islice, product

from converter.rules.breaches import MOST_NAMED_IN_WAY, Breach, Page, breach, shown_way
from converter.rules.dependencies import Arc, Vertex, neighbours_by, spread, tangles, way_to
from converter.rules.facts import Facts, Gap
from converter.rules.model import Prohibition, Selection
from converter.rules.selecting import Fit, with_content
from formats.diagram import Edge
from formats.findings import quoted


def find_forbidden(page: Page, rule: Prohibition) -> Iterator[Breach]:
    """A way is reported at its first edge, from the last node on it that the rule starts at."""
    origins, goals = _leaves(page, rule.origin), _leaves(page, rule.goal)
    after, before = neighbours_by(page.arcs)

    def may_pass(vertex: Vertex) -> bool:
        return rule.is_transitive or _is_passage(page.facts, vertex)

    starts = spread(_certain(origins), after, lambda vertex: vertex.is_exit)
    ends = spread(_certain(goals), before, lambda each: may_pass(each) and origins.get(each.id) is not True)
    reported: set[int] = set()
    for arc in page.arcs:
        pairs = product(starts.get(arc.start, ()), ends.get(arc.end, ()))
        pair = next((pair for pair in pairs if pair[0] != pair[1]), None)
        if pair and arc.edge and id(arc.edge) not in reported:
            reported.add(id(arc.edge))
            way = [*way_to(pair[0], arc.start, starts)][::-1]
            way += islice(way_to(pair[1], arc.end, ends), MOST_NAMED_IN_WAY)
            yield _forbidden(page, arc, arc.edge, way if way[-1] == pair[1] else [*way, pair[1]])

    for own, others, onward, back in ((origins, goals, after, before), (goals, origins, before, after)):
        joined = spread(map(Vertex, others), back, may_pass)
        for node_id, fit in own.items():
            seeds = (seed for step in onward.get(Vertex(node_id), ()) for seed in joined.get(step, ()))
            if isinstance(fit, Gap) and (other := next((seed for seed in seeds if seed != node_id), None)):
                way = [node_id, other] if own is origins else [other, node_id]
                need = f"so it is not known whether {quoted(way[0])} may depend on {quoted(way[1])}"
                yield page.lacking(fit, need)


def find_cycles(page: Page, selection: Selection) -> Iterator[Breach]:
    """One cycle for each tangle: a shortest through the edge that was written last."""
    facts, picked = page.facts, _leaves(page, selection)
    arcs = [
        arc
        for arc in page.arcs
        if all(end.id in picked or _is_passage(facts, end) for end in (arc.start, arc.end))
        and not (arc.edge and _joins_own_container(facts, arc.edge))
    ]
    for arc in arcs:
        if arc.edge and not arc.is_certain:
            message = "this edge has no direction, so it is not known whether it closes a cycle"
            yield breach("no-direction", message, arc.edge, [page.advice.point_edge()])
    for tangle in tangles([arc for arc in arcs if arc.is_certain]):
        gaps = {arc.start: fit for arc in tangle if isinstance(fit := picked.get(arc.start.id), Gap)}
        for gap in gaps.values():
            yield page.lacking(gap, "so it is not known whether the cycle that it lies on is allowed")
        for certain in tangles([arc for arc in tangle if arc.start not in gaps and arc.end not in gaps]):
            yield _cycle(certain)


def _leaves(page: Page, selection: Selection) -> dict[str, Fit]:
    picked = page.picker.pick(with_content(selection))
    return {node_id: fit for node_id, fit in picked.items() if node_id not in page.facts.holders}


def _certain(picked: Mapping[str, Fit]) -> Iterator[Vertex]:
    return (Vertex(node_id) for node_id, fit in picked.items() if fit is True)


def _is_passage(facts: Facts, vertex: Vertex) -> bool:
    return vertex.id in facts.holders or vertex.id in facts.joints


def _joins_own_container(facts: Facts, edge: Edge) -> bool:
    return any(
        outer in facts.holders and any(each.id == outer for each in facts.around(facts.nodes[inner]))
        for inner, outer in ((edge.source, edge.target), (edge.target, edge.source))
    )


def _forbidden(page: Page, arc: Arc, edge: Edge, way: list[str]) -> Breach:
    message = f"{quoted(way[0])} must not depend on {quoted(way[-1])}"
    fixes = ["remove this edge, or lead it to a node that it may use"]
    if way[2:]:
        message += f", but does: {shown_way(way)}"
        fixes.append("or cut that way further on")
    if not arc.is_certain:
        message += " (an edge without a direction counts both ways)"
        fixes.append(f"or, if it runs the other way, {page.advice.point_edge()}")
    shown = way if len(way) <= MOST_NAMED_IN_WAY else [*way[: MOST_NAMED_IN_WAY - 1], "…", way[-1]]
    return breach("forbidden-dependency", message, edge, fixes, origin=way[0], goal=way[-1], path=shown)


def _cycle(tangle: list[Arc]) -> Breach:
    last, edge = [(arc, arc.edge) for arc in tangle if arc.edge][-1]
    trails = spread([last.start], neighbours_by(tangle)[1], lambda _: True)
    ring = [last.start.id, *way_to(last.start.id, last.end, trails)]
    others = len({arc.start.id for arc in tangle}.difference(ring))
    message = f"this edge closes a cycle: {shown_way(ring)}"
    fixes = ["remove it or another edge of the cycle, or give one a single arrowhead the other way"]
    if others:
        fixes.append(f"then check again: further cycles join it to {others:,} more nodes")
    return breach("cycle", message, edge, fixes, cycle=ring)
