"""draw.io's `layout` directive, as one of drawd's arrangements."""

from collections.abc import Mapping
from typing import Final

from formats.diagnostics import Severity
from formats.diagram import Arrangement, Direction, Graph
from formats.findings import Findings, quoted
from formats.graphs import cycles
from formats.tabular.directives import Directive, Directives, read_json, read_number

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
_MOVE_NO_NODES: Final = ("mxParallelEdgeLayout", "mxEdgeLabelLayout")  # drawd does their work anyway
_GAP_BY_CONFIG_KEY: Final = {
    **dict.fromkeys(("intraCellSpacing", "nodeDistance", "siblingSpacing"), "nodespacing"),
    **dict.fromkeys(("interRankCellSpacing", "levelDistance", "parentChildSpacing"), "levelspacing"),
}
_OPPOSITES: Final = {Direction.DOWN: Direction.UP, Direction.RIGHT: Direction.LEFT}
_MIN_GAP_PX: Final = 10  # edges need room between the nodes
_MAX_GAP_PX: Final = 1000


def arrange(graph: Graph, directives: Directives, findings: Findings) -> None:
    """Positions hold only where draw.io would run no layout."""
    directive = directives.get("layout")
    word = "".join(filter(str.isalpha, directives.text("layout").lower())) or "auto"
    own_gaps: dict[str, Directive] = {}
    if directive and directive.text.startswith(("[", "{")):
        word, own_gaps = "", _arrange_by_json(graph, directive, findings)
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
    gaps = {key: directives.get(key) for key in ("nodespacing", "levelspacing")}
    if graph.arrangement is Arrangement.TREE and word != "orgchart":
        _gap_px(gaps["levelspacing"], findings)  # a mistake in it is still told
        gaps["levelspacing"] = gaps["nodespacing"]
    graph.node_gap_px, graph.rank_gap_px = (_gap_px(gap, findings) for gap in (gaps | own_gaps).values())
    _space_edges(graph, directives.get("edgespacing"), findings)


def _gap_px(written: Directive | None, findings: Findings) -> int | None:
    gap = written and read_number(written, 0, _MAX_GAP_PX, findings)
    return None if gap is None else max(round(gap), _MIN_GAP_PX)


def _space_edges(graph: Graph, directive: Directive | None, findings: Findings) -> None:
    gap_px = _gap_px(directive, findings)
    if gap_px is None or directive is None:
        return
    if len({frozenset((edge.source, edge.target)) for edge in graph.edges}) == len(graph.edges):
        return
    if graph.arrangement not in (Arrangement.CIRCLE, Arrangement.FORCE):
        graph.parallel_gap_px = gap_px
        return
    message = "this layout keeps edges between the same two nodes apart by itself, not by `edgespacing`"
    findings.report("own-spacing", message, directive.span, "remove the directive", severity=Severity.NOTE)


def _arrange_by_json(graph: Graph, directive: Directive, findings: Findings) -> dict[str, Directive]:
    """Returns the gaps that the layout's `config` sets."""
    written = read_json(directive, findings)
    if written is None:
        return {}
    last: dict[str, object] = {}  # each moves all that the one before it placed
    for step in written if isinstance(written, list) else [written]:
        name = str(step.get("layout") if isinstance(step, dict) else step)
        if name in _WORD_BY_CLASS:
            last = step if isinstance(step, dict) else {"layout": name}
        elif name not in _MOVE_NO_NODES:
            fixes = findings.spelling(name, _WORD_BY_CLASS) or ("write a word such as `verticalflow`",)
            findings.warn(
                "bad-value", f"drawd has no match for the layout {quoted(name)}", directive.span, *fixes
            )
    if not last:
        return {}
    arrangement, direction = _LAYOUTS[_WORD_BY_CLASS[str(last["layout"])]]
    config = found if isinstance(found := last.get("config"), dict) else {}
    if config.get("horizontal") is False:
        direction = Direction.DOWN
    if direction and config.get("invert") is True:
        direction = _OPPOSITES[direction]
    graph.arrangement = arrangement
    graph.direction = _DIRECTION_BY_ORIENTATION.get(str(config.get("orientation")), direction)
    return {
        gap: Directive(key, str(config[key]), directive.span)
        for key, gap in _GAP_BY_CONFIG_KEY.items()
        if key in config
    }


def _is_tree(graph: Graph) -> bool:
    parents = {edge.target: edge.source for edge in graph.edges}
    return 0 < len(parents) == len(graph.edges) == len(graph.nodes) - 1 and not any(cycles(parents))
