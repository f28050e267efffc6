"""Every check, in the order of the receipt. An earlier finding explains later ones about the same cells."""

from collections.abc import Callable, Iterator, Sized
from typing import Final, NamedTuple

from converter.checks import contrast, lettering, obstacles, placement, structure, tangles
from converter.checks.findings import Finding
from converter.checks.scene import Scene


class Needs(NamedTuple):
    """What a check looks at. On a page with none of it, the check is skipped."""

    noun: str
    of: Callable[[Scene], Sized]


class Rule(NamedTuple):
    name: str
    find: Callable[[Scene], Iterator[Finding]]
    needs: tuple[Needs, ...]
    source_fix: str  # for generated cells; both fixes are format strings, like a finding's message
    editor_fix: str  # for cells drawn by hand
    layout_can_mend: bool = True
    is_budget: bool = False  # holds only in the `showcase` profile
    measure: Callable[[Scene], str] | None = None  # reported in every profile

    def fixes(self, *, is_generated: bool, is_edited: bool) -> tuple[str, ...]:
        """On a page with hand edits, the source is seldom what put a cell there."""
        if not is_generated:
            return (self.editor_fix,)
        if not is_edited or self.editor_fix == self.source_fix:
            return (self.source_fix,)
        other = _RELAYOUT if self.layout_can_mend else f"or in the source, {self.source_fix}"
        return (f"in draw.io, {self.editor_fix}", other)


_CELLS: Final = Needs("cells", lambda scene: scene.view.page.cells)
_NODES: Final = Needs("nodes", lambda scene: scene.nodes)
_CONTAINERS: Final = Needs("containers", lambda scene: scene.containers)
_EDGES: Final = Needs("edges", lambda scene: scene.wires)
_LABELS: Final = Needs("labels outside nodes", lambda scene: scene.texts)
_TEXT: Final = Needs("text", lambda scene: [item for item in scene.view.items if item.label])

_RELAYOUT: Final = "or build with `--relayout`, which drops the positions, sizes and bends set by hand"
_UNPIN: Final = "change or remove the fixed position of {0} or {1}; if neither has one, try another direction"
_REARRANGE: Final = "try another direction, or declare the nodes in another order"
_SHORTEN: Final = "shorten the label of {0} or break it into lines, or try another direction"
_ADD_WAYPOINT: Final = "drag {0} clear of {1}"
_WIDEN_GAPS: Final = (
    "change the fixed position of {0} or {1}; if neither has one,"
    " set `node_gap` and `rank_gap` under `layout` in the config to at least {least_px}"
)
_MOVE_APART: Final = "move {0} at least {least_px} px from {1}"
_NEW_ID: Final = "give the cell another id, and change what refers to it"
_REFER: Final = "refer to a cell that exists on the same page, or remove {0}"
_GIVE_GEOMETRY: Final = "give {0} an `mxGeometry` with ordinary numbers, and an edge both its ends"
_RECOLOUR: Final = "set the text colour to {readable}, or change the fill"

STRUCTURE_RULES: Final = (
    Rule("ids", structure.bad_ids, (_CELLS,), _NEW_ID, _NEW_ID, layout_can_mend=False),
    Rule("references", structure.bad_references, (_CELLS,), _REFER, _REFER, layout_can_mend=False),
)

DRAWING_RULES: Final = (
    Rule(
        "undrawn-cell",
        structure.undrawn_cells,
        (_CELLS,),
        _GIVE_GEOMETRY,
        _GIVE_GEOMETRY,
        layout_can_mend=False,
    ),
    Rule(
        "containment",
        placement.escaped_children,
        (_CONTAINERS,),
        "change or remove the fixed position of {0}, or the fixed size of {1}",
        "enlarge {1}, or drag {0} wholly into it or out of it",
    ),
    Rule(
        "container-overlap",
        placement.overlapping_containers,
        (_CONTAINERS,),
        _UNPIN,
        "move {0} wholly into {1} or clear of it",
    ),
    Rule("overlap", placement.overlapping_nodes, (_NODES,), _UNPIN, "move {0} off {1}"),
    Rule("edge-through-node", obstacles.edges_through_nodes, (_EDGES, _NODES), _REARRANGE, _ADD_WAYPOINT),
    Rule(
        "node-spacing",
        placement.crowded_nodes,
        (_NODES,),
        _WIDEN_GAPS,
        _MOVE_APART,
    ),
    Rule(
        "edge-through-container",
        obstacles.edges_through_containers,
        (_EDGES, _CONTAINERS),
        _REARRANGE,
        _ADD_WAYPOINT,
    ),
    Rule(
        "edge-through-title",
        obstacles.edges_through_titles,
        (_EDGES, _CONTAINERS),
        "shorten the title of {1}, or try another direction",
        "drag {0} clear of the title, or align the title to another side",
    ),
    Rule(
        "edge-detached",
        obstacles.detached_ends,
        (_EDGES,),
        "in the style of {0}, keep `exitX`, `exitY`, `entryX` and `entryY` from 0 to 1",
        "drag the end of {0} onto {1}",
    ),
    Rule(
        "shared-stretch",
        tangles.shared_stretches,
        (_EDGES,),
        "remove one if they say the same; else " + _REARRANGE,
        "drag {0} away from {1}",
    ),
    Rule(
        "label-on-node",
        lettering.labels_on_nodes,
        (_LABELS, _NODES),
        _SHORTEN,
        "drag the label clear of {1}, or move {1}",
    ),
    Rule(
        "label-on-label", lettering.labels_on_labels, (_LABELS,), _SHORTEN, "drag one of the two labels aside"
    ),
    Rule(
        "edge-through-label",
        obstacles.edges_through_labels,
        (_EDGES, _LABELS),
        "shorten the label of {1}, or try another direction",
        "drag the label aside, or {0} clear of it",
    ),
    Rule(
        "label-adrift",
        lettering.labels_adrift,
        (_EDGES, _LABELS),
        "remove the label's own offset, or " + _SHORTEN,
        "drag the label back to its line",
    ),
    Rule(
        "text-fit",
        lettering.unfit_text,
        (_TEXT,),
        "shorten the text or break it into lines, or remove the fixed size of {0}",
        "enlarge {0}, turn on Word Wrap, or shorten the text",
        layout_can_mend=False,
    ),
    Rule("contrast", contrast.faint_text, (_TEXT,), _RECOLOUR, _RECOLOUR, layout_can_mend=False),
    Rule(
        "crossings",
        tangles.crossings_over_budget,
        (_EDGES,),
        _REARRANGE + ", or split the diagram",
        "move nodes or drag edges until fewer cross",
        is_budget=True,
        measure=tangles.describe_crossings,
    ),
    Rule(
        "bends",
        tangles.bends_over_budget,
        (_EDGES,),
        _REARRANGE + ", or split the diagram",
        "line up the ends of {0}, or remove its waypoints",
        is_budget=True,
        measure=tangles.describe_bends,
    ),
    Rule(
        "node-gap",
        placement.nodes_over_budget,
        (_NODES,),
        _WIDEN_GAPS,
        _MOVE_APART,
        is_budget=True,
    ),
    Rule(
        "container-gap",
        placement.containers_over_budget,
        (_CONTAINERS,),
        _WIDEN_GAPS,
        _MOVE_APART,
        is_budget=True,
    ),
)
