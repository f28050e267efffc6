"""A cell as named properties, each of which is merged by itself."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Final

from formats.drawio.document import Cell, Geometry, Page, Point, Style, format_number, format_style
from formats.drawio.normalize import layer_of
from formats.drawio.rows import depth_in_record, is_record
from formats.drawio.stamps import STAMP_KEY, drawn_settings

Properties = dict[str, str]
"""Values as text, by name. What a cell does not have is left out."""

LABEL: Final = "label"
PARENT: Final = "container"
LAYER: Final = "layer"  # of an edge, whose parent is the editor's choice
SOURCE: Final = "start"
TARGET: Final = "end"
POSITION: Final = "position"
SIZE: Final = "size"
BENDS: Final = "bends"
LOOSE_ENDS: Final = "loose ends"
LABEL_PLACE: Final = "label position"
SHAPE: Final = "shape"
EXIT: Final = "start port"
ENTRY: Final = "end port"
STYLE: Final = "style `{}`"
DATA: Final = "data `{}`"
ATTRIBUTE: Final = "attribute `{}`"
PAGE_NAME: Final = "name"
SETTING: Final = "setting `{}`"

ENDS: Final = (SOURCE, TARGET)
PORTS: Final = (EXIT, ENTRY)
REFERENCES: Final = frozenset({PARENT, LAYER, *ENDS})  # their values are cell ids
ARRANGEMENT: Final = frozenset({POSITION, SIZE, BENDS, LOOSE_ENDS, LABEL_PLACE, *PORTS})

# Style keys that mean something only together.
_GROUP_BY_KEY: Final = {
    **dict.fromkeys(("shape", "perimeter"), SHAPE),
    **dict.fromkeys(("exitX", "exitY", "exitDx", "exitDy", "exitPerimeter", "sourcePortConstraint"), EXIT),
    **dict.fromkeys(("entryX", "entryY", "entryDx", "entryDy", "entryPerimeter"), ENTRY),
    "targetPortConstraint": ENTRY,
}
_FIELDS: Final = {LABEL: "value", PARENT: "parent", SOURCE: "source", TARGET: "target"}
_GEOMETRY_FIELDS: Final = {
    POSITION: ("x", "y"),
    SIZE: ("width", "height"),
    BENDS: ("points",),
    LOOSE_ENDS: ("source_point", "target_point"),
    LABEL_PLACE: ("x", "y", "offset"),
    SOURCE: ("source_point",),
    TARGET: ("target_point",),
}


def properties_of(page: Page, cell: Cell) -> Properties:
    found = {LABEL: cell.value} if cell.value else {}
    found |= _style_properties(tuple(cell.style.items()))
    if cell.data or cell.attributes:
        found |= _named(DATA, cell.data) | _named(ATTRIBUTE, cell.attributes)
    geometry = cell.geometry or Geometry()
    if cell.is_edge:
        found |= {name: end for name, end in zip(ENDS, (cell.source, cell.target), strict=True) if end}
        found |= {LAYER: layer_of(page, cell.id), BENDS: format_points(*geometry.points)}
        ends = ((cell.source, geometry.source_point), (cell.target, geometry.target_point))
        if loose := [point for end, point in ends if point and not end]:
            found[LOOSE_ENDS] = format_points(*loose)
    elif cell.is_vertex:
        found[PARENT] = cell.parent or ""
    if cell.is_edge or geometry.relative:
        if geometry.x or geometry.y or any(geometry.offset or ()):
            found[LABEL_PLACE] = format_points(Point(geometry.x, geometry.y), geometry.offset or Point(0, 0))
    elif cell.is_vertex:
        found |= _placement(page, cell, geometry)
    return found


def _placement(page: Page, cell: Cell, geometry: Geometry) -> Properties:
    """Without what the editor works out by itself whenever it restacks the rows of a record."""
    width, height = format_number(geometry.width), format_number(geometry.height)
    depth = depth_in_record(page, cell)
    if depth == 1:
        return {SIZE: f"{height} high"}
    if depth == 2:
        row = page.cells[cell.parent or ""].geometry
        is_last = row and geometry.x + geometry.width >= row.width - 1
        return {} if is_last else {SIZE: f"{width} wide"}
    size = f"{width} wide" if is_record(cell) else f"{width} x {height}"
    return {POSITION: format_points(Point(geometry.x, geometry.y)), SIZE: size}


def page_properties(page: Page) -> Properties:
    settings = {name: text for name, text in drawn_settings(page).items() if text}
    return {PAGE_NAME: page.name} | _named(SETTING, settings) | _named(DATA, page.root.data)


def format_points(*points: Point) -> str:
    return " ".join([f"({format_number(x)}, {format_number(y)})" for x, y in points])


def copy_properties(names: frozenset[str], giver: Cell, taker: Cell) -> None:
    """All but an edge's layer, which takes the whole page to change."""
    for name in names & _FIELDS.keys():
        setattr(taker, _FIELDS[name], getattr(giver, _FIELDS[name]))
    if taker.geometry and giver.geometry:
        fields = (field for name in names for field in _GEOMETRY_FIELDS.get(name, ()))
        taker.geometry = replace(taker.geometry, **{each: getattr(giver.geometry, each) for each in fields})
    taker.style = _mixed_style(names, giver.style, taker.style)
    taker.data = mixed(names, DATA.format, giver.data, taker.data)
    taker.attributes = mixed(names, ATTRIBUTE.format, giver.attributes, taker.attributes)


def mixed(
    names: frozenset[str], name_of: Callable[[str], str], giver: Mapping[str, str], taker: Mapping[str, str]
) -> dict[str, str]:
    """The giver's entries where `names` says so, and the taker's elsewhere."""
    sides = ((key, giver if name_of(key) in names else taker) for key in {**taker, **giver})
    return {key: side[key] for key, side in sides if key in side}


def style_name(key: str, value: str | None) -> str:
    """The property that a style key belongs to."""
    return SHAPE if value is None else _GROUP_BY_KEY.get(key) or STYLE.format(key)


def _mixed_style(names: frozenset[str], giver: Style, taker: Style) -> Style:
    given = {key: value for key, value in giver.items() if style_name(key, value) in names}
    own = {key: value for key, value in taker.items() if style_name(key, value) not in names}
    style = own | given
    # A bare name overrides the keys before it, so it must keep its place among them.
    order = giver if SHAPE in names else taker
    return {key: style[key] for key in order if key in style} | style


@lru_cache(maxsize=1024)
def _style_properties(items: tuple[tuple[str, str | None], ...]) -> Mapping[str, str]:
    found: Properties = {}
    for key, value in sorted(items):
        if value is None or key in _GROUP_BY_KEY:
            name = style_name(key, value)
            found[name] = found.get(name, "") + format_style({key: value})
        else:
            found[STYLE.format(key)] = value
    return found


def _named(pattern: str, values: Mapping[str, str]) -> Properties:
    return {pattern.format(key): text for key, text in values.items() if key != STAMP_KEY}
