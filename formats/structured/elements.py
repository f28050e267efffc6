"""Nodes and edges from the keys that a source has chosen for them."""

from collections.abc import Mapping
from typing import Any, Final

from formats.diagnostics import Span
from formats.diagram import PLAIN, Border, Edge, Graph, Line, Look, Node
from formats.markup import from_text
from formats.structured.records import Chosen

ELEMENT_CHARACTERS: Final = 500  # what a node or an edge counts for in a `TextBudget`, besides its texts

_LOOK_FIELDS: Final = {
    "stroke_width": "stroke_width_px",
    "font_size": "font_size_px",
    "bold": "bold",
    "italic": "italic",
}
_COLOUR_FIELDS: Final = ("fill", "stroke", "text_colour")
_OUTLINES: Final[Mapping[Line, Chosen]] = {
    Line.SOLID: {"dashes_px": ()},
    Line.DASHED: {"dashes_px": (6, 4)},
    Line.DOTTED: {"dashes_px": (2, 3)},
    Line.THICK: {"stroke_width_px": 3},
    Line.INVISIBLE: {"stroke": "none"},
}
_FRAMES: Final[Mapping[str, tuple[Border | None, Chosen]]] = {
    "region": (Border.DASHED, {}),
    "boundary": (Border.DASHED, {}),
    "private": (None, {"stroke_width_px": 1.5}),
    "public": (None, {"stroke_width_px": 1.5}),
}


def make_node(name: str, span: Span, chosen: Chosen) -> Node:
    outline = _OUTLINES[chosen["line"]] if "line" in chosen else {}
    picked = _picked(chosen, "kind", "shape", "icon", "direction", "position")
    if (kind := chosen.get("kind", "")) in _FRAMES:
        border, frame = _FRAMES[kind]
        outline = frame | outline
        data = chosen.get("data", {}) | {"kind": kind}
        picked |= {"kind": None, "is_container": True, "border": border, "zone": kind, "data": data}
    return Node(
        id=name,
        span=span,
        label=from_text(chosen.get("label", name)),
        look=_look(chosen, outline),
        width_px=chosen.get("width"),
        height_px=chosen.get("height"),
        **picked,
    )


def make_edge(source: str, target: str, span: Span, chosen: Chosen) -> Edge:
    return Edge(
        id=chosen["id"].text if "id" in chosen else None,
        span=span,
        source=source,
        target=target,
        label=from_text(chosen.get("label", "")),
        look=_look({key: value for key, value in chosen.items() if key != "fill"}, {}),
        **_picked(chosen, "line", "head", "tail", "animated"),
    )


def apply_settings(graph: Graph, chosen: Chosen) -> None:
    graph.title, graph.description = chosen.get("title", ""), chosen.get("description", "")
    graph.direction, graph.arrangement = chosen.get("direction"), chosen.get("layout")
    graph.node_gap_px, graph.rank_gap_px = chosen.get("node_gap"), chosen.get("rank_gap")
    graph.legend = chosen.get("legend")
    if theme := chosen.get("theme"):
        graph.theme, graph.theme_span = theme.text.lower(), theme.span


def _picked(chosen: Chosen, *names: str) -> dict[str, Any]:
    """The keys that have the same name in the model."""
    return {name: chosen[name] for name in (*names, "style", "link", "tooltip", "data") if name in chosen}


def _look(chosen: Chosen, outline: Chosen) -> Look:
    look = outline | {field: chosen[key] for key, field in _LOOK_FIELDS.items() if key in chosen}
    look |= {key: chosen[key][0] for key in _COLOUR_FIELDS if key in chosen}
    if "fill" in chosen and chosen["fill"][1] < 1:
        look["fill_opacity"] = chosen["fill"][1]
    return Look(**look) if look else PLAIN
