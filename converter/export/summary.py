"""What a picture shows, in words, for screen readers. It tells nothing that is not drawn."""

from collections.abc import Mapping
from typing import Final

from converter.view import EdgeView, PageView, VertexView
from formats.diagnostics import counted
from formats.drawio.document import ROLE_KEY, Role

_MAX_LISTED: Final = 60
_MAX_NAME_LENGTH: Final = 80
_NOT_NODES: Final = (Role.TITLE, Role.FOOT, Role.MARK, Role.GUARD)

Texts = Mapping[str, str]  # the drawn text of each label, by cell id


def title_of(view: PageView, texts: Texts) -> str:
    """The heading that is drawn, or else the page's name."""
    headings = (texts.get(key) for key, v in view.vertices.items() if v.style.get(ROLE_KEY) == Role.TITLE)
    return next(headings, None) or view.page.name or "Diagram"


def summary_of(view: PageView, texts: Texts) -> str:
    nodes = [_short(texts[key]) for key, vertex in view.vertices.items() if key in texts and _is_node(vertex)]
    edges = [edge for edge in view.edges.values() if edge.style.get("strokeColor") != "none"]
    summary = f"A diagram with {counted(len(nodes), 'labelled shape')} and {counted(len(edges), 'line')}."
    if nodes:
        summary += f" Shapes: {_listed(nodes[:_MAX_LISTED], len(nodes))}"
    if told := [words for edge in edges[:_MAX_LISTED] if (words := _edge_in_words(edge, texts))]:
        summary += f" Lines: {_listed(told, len(edges))}"
    return summary


def _is_node(vertex: VertexView) -> bool:
    """As opposed to an edge's label, or a row or cell of a class or table."""
    parent = vertex.parent
    is_row = parent and (parent.style.get(ROLE_KEY) == Role.RECORD or parent.style.get("shape") == "tableRow")
    return not (is_row or isinstance(parent, EdgeView) or vertex.style.get(ROLE_KEY) in _NOT_NODES)


def _edge_in_words(edge: EdgeView, texts: Texts) -> str:
    label = _short(texts.get(edge.cell.id, ""))
    source, target = (_name(end, texts) for end in (edge.source, edge.target))
    if not (source or target):
        return label
    has_tail, has_head = (edge.style.get(key, "none") != "none" for key in ("startArrow", "endArrow"))
    if has_tail and not has_head:
        source, target = target, source
    link = "to" if has_tail != has_head else "and"
    return f"{source or 'no name'} {link} {target or 'no name'}" + (f" ({label})" if label else "")


def _name(end: VertexView | None, texts: Texts) -> str:
    """A port, a table's row or an activation bar goes by the name of what it is on."""
    while end and end.cell.id not in texts and isinstance(end.parent, VertexView):
        is_part = end.style.get(ROLE_KEY) == Role.MARK or end.style.get("shape") == "tableRow"
        if end.cell.is_placed and not is_part:
            break
        end = end.parent
    return _short(texts.get(end.cell.id, "")) if end else ""


def _short(text: str) -> str:
    return text if len(text) <= _MAX_NAME_LENGTH else text[: _MAX_NAME_LENGTH - 1] + "…"


def _listed(entries: list[str], total: int) -> str:
    return "; ".join(entries) + (f"; and {total - len(entries):,} more." if total > len(entries) else ".")
