"""Tours: named lists of steps, each of which shows some of the diagram's own edges and nodes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Final

from formats.diagram import Edge, Graph, Head, Line, TourStep
from formats.findings import quoted
from formats.graphs import TextBudget
from formats.structured import keys
from formats.structured.arrows import split_at_arrows
from formats.structured.fields import Fields
from formats.structured.value_types import NAME, TEXT
from formats.structured.values import Items, Map, Scalar, Value

_STEP_FIX: Final = "write `a -> b: text`, `a: text` or `{show: [a -> b, c], text: ...}`"
_MOST_SUGGESTED_HOPS: Final = 4
_MOST_SUGGESTED_EDGES: Final = 3
_MOST_SEARCHES: Final = 50  # for suggestions, each of which may visit every edge
# After one of these an edge may be missing from the graph, though it is written.
_EDGE_LOSING_CODES: Final = ("yaml.bad-edge", "yaml.unknown-node", "yaml.missing-key")


class TourReader:
    def __init__(
        self, graph: Graph, fields: Fields, budget: TextBudget, exists: Callable[[Scalar], bool]
    ) -> None:
        """`exists` tells whether there is such a node, and reports it if not."""
        self._graph = graph
        self._fields = fields
        self._budget = budget
        self._exists = exists
        self._has_all_edges = not any(found.code in _EDGE_LOSING_CODES for found in fields.diagnostics)
        self._searches = 0
        self._named: dict[str, int] = {}
        self._leading: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)  # by start, then end
        for place, edge in enumerate(graph.edges):
            if edge.line is not Line.INVISIBLE:
                self._named |= {edge.id: place} if edge.id else {}
                for start, end in _ways(edge):
                    self._leading[start].setdefault(end, []).append(place)

    def read(self, value: Value) -> dict[str, list[TourStep]]:
        tours: dict[str, list[TourStep]] = {}
        for name, steps in self._listed(value):
            title, items = TEXT.read(self._fields, name, "a tour's name"), self._fields.items(steps, "a tour")
            if title in tours:
                message = f"there is already a tour called {quoted(name.text)}"
                self._fields.report("duplicate-id", message, name.span, "give each tour a name of its own")
            elif not items and (isinstance(steps, Items) or steps.is_empty):
                message = f"the tour {quoted(name.text)} has no steps"
                self._fields.report("bad-step", message, name.span, "list them below it: `- a -> b: text`")
            tours[str(title)] = [step for item in items if (step := self._step(item, name.text))]
        return tours

    def _listed(self, value: Value) -> Iterator[tuple[Scalar, Value]]:
        if not isinstance(value, Items):
            written = self._fields.mapping(value, "`tours`")
            for key, steps in written.entries.items():
                name = NAME.read(self._fields, Scalar(key, written.key_spans[key], False), "a tour's name")
                if isinstance(name, Scalar):
                    yield name, steps
            return
        for item in value.items:
            if isinstance(item, Map) and item.entries.keys() & keys.TOUR.keys.keys():
                chosen = keys.TOUR.read(self._fields, item)
                if "name" in chosen and "steps" in chosen:
                    yield chosen["name"], chosen["steps"]
            else:
                fix = "write the tour's name as a key under `tours:`, and its steps below that"
                self._fields.report("bad-step", "`tours` lists something that is no tour", item.span, fix)
                return

    def _step(self, item: Value, tour: str) -> TourStep | None:
        shown, text = self._parts(item)
        edges: list[int] = []
        nodes: list[str] = []
        for each in shown:
            if each.text in self._graph.nodes:
                nodes.append(each.text)
            elif each.text in self._named:
                edges.append(self._named[each.text])
            else:
                edges += self._chain(each)
        ends = (end for place in edges for end in _ends(self._graph.edges[place]))
        self._budget.spend([tour, text, *nodes, *ends], item.span)
        return TourStep(text, tuple(dict.fromkeys(edges)), tuple(dict.fromkeys(nodes))) if shown else None

    def _parts(self, item: Value) -> tuple[list[Scalar], str]:
        """What a step shows, and its text."""
        fields = self._fields
        if isinstance(item, Scalar) and item.text:
            # Quoted whole, `a -> b: text` is one text.
            shown, _, text = (
                (item.text, "", "") if item.text in self._graph.nodes else item.text.partition(": ")
            )
            return [Scalar(shown, item.span, item.is_plain)], self._text(Scalar(text.strip(), item.span))
        if not isinstance(item, Map) or not item.entries:
            fields.wrong_type(item, "a step", "text or a map", _STEP_FIX)
            return [], ""
        (key, value), *others = item.entries.items()
        if not others and (key in self._graph.nodes or not keys.STEP.own_key(key)):
            return [Scalar(key, item.key_spans[key])], self._text(value)
        if not any(keys.STEP.own_key(name) or keys.STEP.meant(name) for name in item.entries) or "->" in key:
            message = f"{quoted(others[0][0])} stands in the same step as {quoted(key)}"
            fixes = ("start each step with `- `, and put text that holds a comma in quotes", _STEP_FIX)
            fields.report("bad-step", message, item.key_spans[others[0][0]], *fixes)
            return [], ""
        chosen = keys.STEP.read(fields, item)
        show = chosen.get("show")
        if show and (show.is_empty or (isinstance(show, Items) and not show.items)):
            fields.report("bad-step", "the step shows nothing", show.span, _STEP_FIX)
            return [], ""
        return fields.texts(show, "`show`"), chosen.get("text", "")

    def _text(self, value: Value) -> str:
        return "" if value.is_empty else str(TEXT.read(self._fields, value, "a step's text") or "")

    def _chain(self, text: Scalar) -> Iterator[int]:
        most = self._fields.limits.edges
        ends, arrows = split_at_arrows(text, most, only_own=True)
        if not arrows or not all(end.text in self._graph.nodes for end in ends):
            ends, arrows = split_at_arrows(text, most, only_own=False)
        if not all(end.text for end in ends):
            self._fields.report("bad-step", f"{quoted(text.text)} lacks an id", text.span, _STEP_FIX)
            return
        if not arrows and (fixes := self._fields.spelling(text.text, self._named)):
            self._fields.report("unknown-edge", f"no edge is called {quoted(text.text)}", text.span, *fixes)
            return
        if not all([self._exists(end) for end in ends]):  # noqa: C419 (each unknown one is reported)
            return
        for left, arrow, right in zip(ends, arrows, ends[1:], strict=False):
            start, end = (right.text, left.text) if arrow.own == "<-" else (left.text, right.text)
            places = self._leading[start].get(end, [])
            if arrow.own in ("<->", "--"):
                places = places + self._leading[end].get(start, [])
            self._budget.spend((), left.span, len(places))
            yield from places
            if not places and self._has_all_edges:
                step = quoted(f"{left.text} {arrow.own} {right.text}")
                fixes = (*self._suggestions(start, end), "add it to `edges:`")
                self._fields.report("unknown-edge", f"the diagram has no edge {step}", left.span, *fixes)

    def _suggestions(self, start: str, end: str) -> list[str]:
        if start in self._leading[end]:
            return [f"write {quoted(f'{end} -> {start}')}, as the edge points that way"]
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return []
        if route := self._route(start, end):
            return [f"write {quoted(' -> '.join(route))}"]
        near = [(start, other) for other in self._leading[start]]
        near += ((other, end) for other, reached in self._leading.items() if end in reached)
        written = [quoted(f"{source} -> {target}") for source, target in near[:_MOST_SUGGESTED_EDGES]]
        return [f"write one that it has, such as {' or '.join(written)}"] if written else []

    def _route(self, start: str, end: str) -> list[str] | None:
        routes = {start: [start]}
        waiting = [start]
        for node in waiting:
            for other in self._leading[node]:
                if other not in routes and len(routes[node]) <= _MOST_SUGGESTED_HOPS:
                    routes[other] = [*routes[node], other]
                    waiting.append(other)
        return routes.get(end) if start != end else None


def _ends(edge: Edge) -> tuple[str, str, str]:
    """What its cell's id is made from."""
    return edge.source, edge.target, edge.id or ""


def _ways(edge: Edge) -> list[tuple[str, str]]:
    """As it is written, and back too unless it has a head at its target alone."""
    is_one_way = edge.source == edge.target or (edge.head is not Head.NONE and edge.tail is Head.NONE)
    return [(edge.source, edge.target)] + ([] if is_one_way else [(edge.target, edge.source)])
