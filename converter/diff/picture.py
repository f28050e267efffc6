"""A Difference as a Document: the new drawing, faded, with what changed marked on a layer of its own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Final

from converter.diff.changes import Change, Difference, Kind, PageDifference, Sort
from converter.diff.ghosts import Ghosts
from converter.diff.marks import MARKS, TAG_HEIGHT_PX, legend, shape, tag
from converter.diff.wording import NO_CHANGE, shortened
from converter.geometry import Point
from converter.view import EdgeView, VertexView, view_page
from converter.view.routes import point_along
from formats.drawio.document import Cell, Document, Page, blank_page
from formats.drawio.stamps import STAMP_KEY

_FADED: Final = {"opacity": "40", "textOpacity": "65"}
_FRAME_GAP_PX: Final = 4
_LEGEND_GAP_PX: Final = 30
_MAX_FORMER_LABEL_CHARACTERS: Final = 24


def picture(difference: Difference, title: str) -> Document:
    """A page for each that changed, or the first if none did. `title` heads the legend."""
    shown = [page for page in difference.pages if page.changes] or difference.pages[:1]
    pages = (_marked_page(page, title) for page in shown)
    return Document([replace(page, id=f"diff-{number}") for number, page in enumerate(pages, 1)])


def _marked_page(difference: PageDifference, title: str) -> Page:
    last_seen = difference.page
    new = difference.new or replace(
        blank_page("", last_seen.name), model_attributes=last_seen.model_attributes
    )
    prefix = "diff-"
    while any(cell_id.startswith(prefix) for cell_id in new.cells):
        prefix += "-"
    layer, ghost_prefix = f"{prefix}changes", f"{prefix}ghost-"
    changes: defaultdict[str, list[Change]] = defaultdict(list)  # by the id of a cell in the picture
    for change in difference.changes:
        if change.sort not in (Sort.PAGE, Sort.LAYER):
            changes[change.new_id or f"{ghost_prefix}{change.old_id}"].append(change)

    cells = {
        cell_id: _recoloured(cell, changes.get(cell_id, []), fades=difference.old is not None)
        for cell_id, cell in new.cells.items()
    }
    page = replace(new, cells=cells | {layer: Cell(layer, new.root.id, "Changes")}, attributes={})
    if difference.old:
        ghosts = Ghosts(difference, view_page(difference.old), view_page(new), ghost_prefix, layer)
        page.cells |= {cell.id: cell for cell in ghosts.cells()}
    marks = list(_marks(page, changes, prefix, layer))
    page.cells |= {cell.id: cell for cell in marks}

    kinds = {change.kind for group in changes.values() for change in group}
    notes = [
        f"{change.sort} {change.kind}"
        for change in difference.changes
        if change.sort in (Sort.PAGE, Sort.LAYER)
    ]
    notes = list(dict.fromkeys(notes)) if difference.changes else [NO_CHANGE]
    heading = f"{title} ({', '.join(notes)})" if notes else title
    drawn = view_page(page).bounds
    corner = Point(round(drawn.x), round(drawn.bottom) + _LEGEND_GAP_PX)
    key = legend(f"{prefix}legend", layer, corner, heading, [kind for kind in Kind if kind in kinds])
    page.cells |= {cell.id: cell for cell in key}
    return page


def _recoloured(cell: Cell, changes: list[Change], *, fades: bool) -> Cell:
    """Without its stamp, so that the picture is never taken for a source's output."""
    style = cell.style
    if not changes and fades and (cell.is_vertex or cell.is_edge):
        style = style | _FADED
    elif changes and cell.is_edge and all(change.kind is not Kind.RESTYLED for change in changes):
        style = style | {"strokeColor": MARKS[changes[0].kind].colour, "strokeWidth": "2"}
    attributes = {key: text for key, text in cell.attributes.items() if key != STAMP_KEY}
    return replace(cell, style=style, attributes=attributes)


def _marks(page: Page, changes: Mapping[str, list[Change]], prefix: str, layer: str) -> Iterator[Cell]:
    """Frames rather than new colours, so that a shape's own look can be seen. The tags lie above them all."""
    marked = [(item, changes[item.cell.id]) for item in view_page(page).items if item.cell.id in changes]
    for item, (first, *_) in marked:
        if isinstance(item, VertexView) and first.sort is Sort.NODE and first.kind is not Kind.REMOVED:
            style = f"fillColor=none;strokeColor={MARKS[first.kind].colour};strokeWidth=2;pointerEvents=0;"
            yield shape(f"{prefix}frame-{item.cell.id}", layer, item.bounds.grown(_FRAME_GAP_PX), style)
    for item, group in marked:
        x, y = _tag_corner(item)
        for change in sorted(group, key=lambda change: change.kind is Kind.RELABELLED):
            text, colour = MARKS[change.kind]
            if change.kind is Kind.RELABELLED and (former := str(change.before["label"])):
                text += f"  was: {shortened(former, _MAX_FORMER_LABEL_CHARACTERS)}"
            yield tag(f"{prefix}{change.kind}-{item.cell.id}", layer, Point(round(x), round(y)), text, colour)
            x += TAG_HEIGHT_PX + 1


def _tag_corner(item: VertexView | EdgeView) -> Point:
    half = TAG_HEIGHT_PX / 2
    if isinstance(item, VertexView) and not isinstance(item.parent, EdgeView):
        return Point(item.bounds.x - _FRAME_GAP_PX - half, item.bounds.y - _FRAME_GAP_PX - half - 2)
    if item.label:
        return Point(item.label.bounds.right, item.label.bounds.y - TAG_HEIGHT_PX + 2)
    x, y = point_along(item.points, 0.5) if isinstance(item, EdgeView) else item.rect.centre
    return Point(x - half, y - half)
