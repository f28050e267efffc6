"""What an icon is made of. The editor builds those of AWS, GCP and Kubernetes from a tile and stencils."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Final, NamedTuple

from converter.geometry import Rect
from converter.shapes import figure_of, resolve_style, style_number
from formats.drawio.document import Cell, Style

_LIBRARY_IMAGE: Final = r"(?:https?://[\w.-]+\.(?:diagrams\.net|draw\.io))?/?(img/lib/[^?#]+)"
_BADGE_PX: Final = 25
_WHITE: Final = "#ffffff"


class Layer(NamedTuple):
    stencil: str | None  # None is a rectangle
    box: Rect
    paint: Style  # laid over the cell's style


def library_image(style: Style) -> str | None:
    """The path of an image that comes with the editor."""
    found = re.fullmatch(_LIBRARY_IMAGE, style.get("image") or "")
    return found[1] if found else None


def layers_of(style: Style, width: float, height: float) -> list[Layer]:
    """From the bottom up, for a resolved style that faces east. The last is the icon proper."""
    shape, box = style.get("shape") or "", Rect(0, 0, width, height)
    build = _BUILDERS.get(shape)
    return build(style, box) if build else [Layer(shape, box, {})]


def is_group(style: Style) -> bool:
    return style.get("shape") in _GROUPS


def left_out_keys(style: Style) -> list[str]:
    """The halos and counters that the editor can add to a GCP hexagon."""
    keys = ("prType", "instNum") if style.get("shape") == "mxgraph.gcp2.hexIcon" else ()
    return [key for key in keys if style.get(key) not in (None, "", "0", "standard")]


def artwork_names(cells: Iterable[Cell]) -> set[str]:
    """The stencils and images that pictures of these cells would show."""
    names: set[str | None] = set()
    for cell in {tuple(cell.style.items()): cell for cell in cells}.values():
        style = resolve_style(cell)
        names.add(library_image(style))
        if figure_of(style, 100, 100).unknown_shape:
            names.update(layer.stencil and layer.stencil.lower() for layer in layers_of(style, 100, 100))
    return {name for name in names if name}


def _flat(colour: str | None) -> Style:
    return {"fillColor": colour, "gradientColor": "none", "strokeColor": "none"}


def _part(box: Rect, x: float, y: float, width: float, height: float) -> Rect:
    """In fractions of the box."""
    return Rect(x * box.width, y * box.height, width * box.width, height * box.height)


def _inner(box: Rect, margin: float) -> Rect:
    return _part(box, margin, margin, 1 - 2 * margin, 1 - 2 * margin)


def _named(stencil: str | None, box: Rect, paint: Style) -> list[Layer]:
    return [Layer(stencil, box, paint)] if stencil else []


def _aws_resource(style: Style, box: Rect) -> list[Layer]:
    emblem = _named(style.get("resIcon"), _inner(box, 0.1), _flat(style.get("strokeColor")))
    return [Layer(None, box, {"strokeColor": "none"}), *emblem]


def _aws_product(style: Style, box: Rect) -> list[Layer]:
    rim, square = _flat(style.get("strokeColor")), box._replace(height=box.width)
    emblem = _named(style.get("prIcon"), _inner(square, 0.15).grown(-1), rim)
    return [Layer(None, box, rim), Layer(None, box.grown(-1), {"strokeColor": "none"}), *emblem]


def _aws_group(style: Style, box: Rect) -> list[Layer]:
    side = style_number(style, "grIconSize", _BADGE_PX)
    left = (box.width - side) / 2 if style["shape"] == "mxgraph.aws4.groupCenter" else 0
    badge = _flat(style.get("strokeColor")) | {"fillOpacity": style.get("strokeOpacity", "100")}
    frame = Layer(None, box, {} if style.get("grStroke", "1") == "1" else {"strokeColor": "none"})
    return [frame, *_named(style.get("grIcon"), Rect(left, 0, side, side), badge)]


def _aws_tiled_group(style: Style, box: Rect) -> list[Layer]:
    side = style_number(style, "grIconSize", _BADGE_PX)
    tile = Layer(None, Rect(0, 0, _BADGE_PX, _BADGE_PX), _flat(style.get("strokeColor")))
    emblem = _named(style.get("grIcon"), _inner(Rect(0, 0, side, side), 0.1), _flat(_WHITE))
    return [Layer(None, box, {}), tile, *emblem]


def _kubernetes(style: Style, box: Rect) -> list[Layer]:
    frame, name = "mxgraph.kubernetes.frame", style.get("prIcon")
    ink: Style = {"fillColor": style.get("strokeColor"), "gradientColor": "none"}
    emblem = _named(name and f"mxgraph.kubernetes.{name}", _inner(box, 0.2), ink)
    return [Layer(frame, box, ink), Layer(frame, _inner(box, 0.03), {"gradientColor": "none"}), *emblem]


def _gcp_hexagon(style: Style, box: Rect) -> list[Layer]:
    stencil = f"mxgraph.gcp2.{style.get('prIcon') or 'compute_engine'}"
    return [Layer(stencil, _part(box, 0.17, 0.16, 0.66, 0.68), _flat(style.get("fillColor")))]


def _gcp_cards(_style: Style, box: Rect) -> list[Layer]:
    return [Layer(None, Rect(shift, shift, box.width - 8, box.height - 8), {}) for shift in (8, 0)]


_Builder = Callable[[Style, Rect], list[Layer]]
_GROUPS: Final[Mapping[str | None, _Builder]] = {
    "mxgraph.aws4.group": _aws_group,
    "mxgraph.aws4.groupCenter": _aws_group,
    "mxgraph.aws4.group2": _aws_tiled_group,
}
_BUILDERS: Final[Mapping[str | None, _Builder]] = {
    **_GROUPS,
    "mxgraph.aws4.resourceIcon": _aws_resource,
    "mxgraph.aws4.productIcon": _aws_product,
    "mxgraph.kubernetes.icon": _kubernetes,
    "mxgraph.gcp2.hexIcon": _gcp_hexagon,
    "mxgraph.gcp2.doubleRect": _gcp_cards,
}
