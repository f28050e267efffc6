"""draw.io's `layout` directive, as one of drawd's arrangements."""

from collections.abc import Mapping
from typing import Final

from formats.diagram import Arrangement, Direction, Graph
from formats.findings import Findings, quoted
from formats.graphs import cycles
from formats.tabular.directives import Directive, Directives, read_json

_LAYOUTS: Final[Mapping[str, tuple[Arrangement, Direction | None]]] = {
    "verticaltree": (Arrangement.TREE, Direction.DOWN),
    "horizontaltree": (Arrangement.TREE, Direction.RIGHT),
    "orgchart": (Arrangement.TREE, Direction.DOWN),
    "verticalflow": (Arrangement.LAYERED, Direction.DOWN),
    "horizontalflow": (Arrangement.LAYERED, Direction.RIGHT),
    "organic": (Arrangement.FORCE, None),
    "circle": (Arrangement.CIRCLE, None),
}
_WORD_BY_CLASS: Final = {
    "mxHierarchicalLayout": "verticalflow",
    "mxCompactTreeLayout": "horizontaltree",
    "mxOrgChartLayout": "orgchart",
    "mxRadialTreeLayout": "organic",
    "mxFastOrganicLayout": "organic",
    "mxCircleLayout": "circle",
}
_DIRECTION_BY_ORIENTATION: Final = {
    "north": Direction.DOWN,
    "west": Direction.RIGHT,
    "south": Direction.UP,
    "east": Direction.LEFT,
}
_MIN_GAP_PX: Final = 10  # edges need room between the nodes
_MAX_GAP_PX: Final = 1000


def arrange(graph: Graph, directives: Directives, findings: Findings) -> None:
    """Positions hold only where draw.io would run no layout."""
    directive = directives.get("layout")
    word = "".join(filter(str.isalpha, directives.text("layout").lower())) or "auto"
    if directive and directive.text.startswith(("[", "{")):
        _arrange_by_json(graph, directive, findings)
    elif word in _LAYOUTS:
        graph.arrangement, graph.direction = _LAYOUTS[word]
    elif directive and word not in ("auto", "none"):
        fixes = findings.spelling(directive.text, [*_LAYOUTS, "auto", "none"]) or ("write `auto`",)
        findings.warn("bad-value", f"no layout is called {quoted(directive.text)}", directive.span, *fixes)
    if graph.arrangement or (word == "auto" and graph.edges):
        for node in graph.nodes.values():
            node.position = None
    if word == "auto" and _is_tree(graph):
        graph.arrangement = Arrangement.TREE
    gaps = {key: directives.number(key, 0, _MAX_GAP_PX) for key in ("nodespacing", "levelspacing")}
    node_gap, rank_gap = (None if gap is None else max(round(gap), _MIN_GAP_PX) for gap in gaps.values())
    is_plain_tree = graph.arrangement is Arrangement.TREE and word != "orgchart"
    graph.node_gap_px, graph.rank_gap_px = node_gap, node_gap if is_plain_tree else rank_gap


def _arrange_by_json(graph: Graph, directive: Directive, findings: Findings) -> None:
    written = read_json(directive, findings)
    if written is None:
        return
    steps = [step for step in (written if isinstance(written, list) else [written]) if isinstance(step, dict)]
    known = [step for step in steps if str(step.get("layout")) in _WORD_BY_CLASS]
    if not known:
        message = "`layout` names no layout that drawd has a match for"
        findings.warn("bad-value", message, directive.span, "write a word such as `verticalflow`")
        return
    step = known[-1]  # each moves all that the one before it placed
    graph.arrangement, graph.direction = _LAYOUTS[_WORD_BY_CLASS[step["layout"]]]
    config = step["config"] if isinstance(step.get("config"), dict) else {}
    if config.get("horizontal") is False:
        graph.direction = Direction.DOWN
    graph.direction = _DIRECTION_BY_ORIENTATION.get(str(config.get("orientation")), graph.direction)


def _is_tree(graph: Graph) -> bool:
    parents = {edge.target: edge.source for edge in graph.edges}
    return 0 < len(parents) == len(graph.edges) == len(graph.nodes) - 1 and not any(cycles(parents))
