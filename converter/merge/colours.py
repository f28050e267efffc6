"""Keeps what a person painted where only the theme or the nesting chose otherwise, and its text readable."""

from functools import cached_property
from typing import Final

from converter.compose.cells import edge_ids, node_id
from converter.compose.colouring import looks_style, readable, seen_colour
from converter.merge.edits import BACKGROUND, Conflict, Edits
from converter.merge.properties import STYLE, style_name
from converter.shapes import resolve_style
from converter.view.labels import is_caption
from formats.diagram import Diagram, Element, Graph
from formats.drawio.document import Page, Style, parse_style
from formats.drawio.normalize import in_document_order

_FILL, _BODY, _LABEL_FILL, _INK = "fillColor", "swimlaneFillColor", "labelBackgroundColor", "fontColor"
_GROUNDS: Final = frozenset(map(STYLE.format, (_FILL, _BODY, _LABEL_FILL)))
_COLOURS: Final = _GROUNDS | frozenset(map(STYLE.format, (_INK, "strokeColor")))
_FADE: Final = "gradientColor"
_TRAITS: Final = frozenset(  # what else themes differ in
    STYLE.format(key)
    for keys in (
        (_FADE, "shadow", "strokeWidth", "dashed", "dashPattern", "rounded", "arcSize"),
        ("fontFamily", "fontSize", "fontStyle", "startArrow", "endArrow", "startSize", "endSize"),
    )
    for key in keys
)
_ANY_STYLE: Final = STYLE.partition("{")[0]
_PAPER: Final = "#ffffff"

_Ground = tuple[str, bool]  # the colour that shows, and whether a person set it


class Choices:
    """The style keys that the source itself gives its nodes and edges."""

    def __init__(self, diagram: Diagram, page: Page) -> None:
        self._diagram, self._page = diagram, page

    @cached_property
    def _elements(self) -> dict[str | None, Element]:
        graph = self._diagram
        if not isinstance(graph, Graph):
            return {}
        nodes = ((node_id(name), node) for name, node in graph.nodes.items())
        return dict([*nodes, *zip(edge_ids(graph.edges), graph.edges, strict=True)])

    def of(self, cell_id: str) -> set[str] | None:
        """A row or a further label goes by what it belongs to. None for a cell of no node or edge."""
        element = self._elements.get(cell_id) or self._elements.get(self._page.cells[cell_id].parent)
        if element is None:
            return None
        style = looks_style(element.look) | parse_style(element.style)
        names = {style_name(key, value) for key, value in style.items()}
        return names | {STYLE.format(_BODY)} if _FILL in style else names


def keep_colours(edits: Edits, choices: Choices) -> None:
    conflicts, edits.conflicts = edits.conflicts, []
    for conflict in conflicts:
        if _is_sources(conflict, edits, choices):
            edits.conflicts.append(conflict)
        elif conflict.cell_id is None:
            edits.kept_on_page |= {conflict.name}
        else:
            edits.kept[conflict.cell_id] = edits.of(conflict.cell_id) | {conflict.name}


def keep_text_readable(page: Page, edits: Edits, choices: Choices) -> None:
    """On a colour that a person set, unless they or the source chose the text's colour too."""
    is_paper_set = BACKGROUND in edits.kept_on_page
    if not (is_paper_set or any(names & _GROUNDS for names in edits.kept.values())):
        return
    paper = seen_colour({_FILL: page.model_attributes.get("background")}, _FILL, _PAPER)
    inside: dict[str | None, _Ground] = {None: (paper, is_paper_set)}
    added = set(edits.added)
    for cell in in_document_order(page.cells.values()):
        ground = inside[cell.id] = inside[cell.parent]
        if not (cell.is_vertex or cell.is_edge):
            continue
        names = edits.of(cell.id)
        chosen = choices.of(cell.id) if STYLE.format(_FILL) in names else None
        if chosen is not None and STYLE.format(_FADE) not in names | chosen:
            cell.style.pop(_FADE, None)  # the theme's was made for the theme's fill
        style = resolve_style(cell)
        if cell.is_vertex:
            inside[cell.id] = _over(ground, style, _BODY if style["shape"] == "swimlane" else _FILL, names)
            ground = ground if is_caption(style) else _over(ground, style, _FILL, names)
        colour, is_by_hand = _over(ground, style, _LABEL_FILL, names)
        if is_by_hand and cell.value and cell.id not in added:
            ink = style.get(_INK) or "none"
            is_chosen = STYLE.format(_INK) in names | (choices.of(cell.id) or set())
            if not is_chosen and (better := readable(ink, colour)) != ink:
                cell.style[_INK] = better


def _over(ground: _Ground, style: Style, key: str, by_hand: frozenset[str]) -> _Ground:
    colour = seen_colour(style, key, ground[0])
    return colour, STYLE.format(key) in by_hand or (ground[1] and colour == ground[0])


def _is_sources(conflict: Conflict, edits: Edits, choices: Choices) -> bool:
    cell_id, name = conflict.cell_id, conflict.name
    if cell_id is None:
        return name != BACKGROUND
    is_themes = name in _COLOURS or (name in _TRAITS and not edits.is_same_theme)
    if not (is_themes or (cell_id in edits.match.forerunners and name.startswith(_ANY_STYLE))):
        return True
    chosen = choices.of(cell_id)
    return edits.is_same_theme if chosen is None else name in chosen
