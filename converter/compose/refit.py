"""Sizes cells for text that a person changed in the editor."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Final, NamedTuple, TypeVar

from converter.compose.cells import edge_ids, node_id
from converter.compose.composition import TITLE_ID
from converter.compose.graph import compose
from converter.options import DrawOptions
from formats.diagram import Element, Graph
from formats.drawio.document import Page, Style, format_style
from formats.markup import Markup, to_text

FIT_KEYS: Final = (
    *("labelWidth", "whiteSpace", "startSize", "polyCoords"),
    *("spacingTop", "spacingRight", "spacingBottom", "spacingLeft"),
)
"""The style keys that, like a cell's size, follow from its label."""

_Kind = TypeVar("_Kind", bound=Element)


class Lettering(NamedTuple):
    label: Markup
    style: Style  # laid over the source's


def refit(graph: Graph, options: DrawOptions, changes: Mapping[str, Lettering]) -> Page:
    """The cells as they would be if the source said what `changes` says, by cell id."""
    nodes = {name: _changed(node, changes.get(node_id(name))) for name, node in graph.nodes.items()}
    ids = edge_ids(graph.edges)
    edges = [_changed(edge, changes.get(cell_id)) for edge, cell_id in zip(graph.edges, ids, strict=True)]
    title = (to_text(changes[TITLE_ID].label) if TITLE_ID in changes else "") or graph.title
    return compose(replace(graph, nodes=nodes, edges=edges, title=title), "", "", options).page


def _changed(element: _Kind, change: Lettering | None) -> _Kind:
    if change is None:
        return element
    return replace(element, label=change.label, style=f"{element.style};{format_style(change.style)}")
