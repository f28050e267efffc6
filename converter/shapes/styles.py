"""A cell's style as the editor reads it: defaults filled in and named styles expanded."""

from collections.abc import Mapping
from math import isfinite
from typing import Final

from formats.drawio.document import Cell, Style, parse_style

_PAPER: Final = "#ffffff"
_INK: Final = "#000000"
_DEFAULT_COLOURS: Final[Mapping[str, str]] = {
    "fillColor": _PAPER,
    "gradientColor": _PAPER,
    "swimlaneFillColor": _PAPER,
    "labelBackgroundColor": _PAPER,
    "imageBackground": _PAPER,
    "strokeColor": _INK,
    "fontColor": _INK,
    "labelBorderColor": _INK,
    "imageBorder": _INK,
}
_BORROWED_COLOURS: Final = (  # `fillColor=strokeColor` and the like
    ("fillColor", "strokeColor"),
    ("strokeColor", "fillColor"),
    *((key, source) for key in ("gradientColor", "fontColor") for source in ("fillColor", "strokeColor")),
)

_COMMON: Final = (
    "fontFamily=Helvetica;align=center;verticalAlign=middle;strokeColor=default;fontColor=default;"
)
_VERTEX: Final = parse_style(
    f"{_COMMON}shape=label;perimeter=rectanglePerimeter;fontSize=12;fillColor=default"
)
_EDGE: Final = parse_style(
    f"{_COMMON}shape=connector;labelBackgroundColor=default;endArrow=classic;fontSize=11;rounded=1"
)

_UNPAINTED: Final = "fillColor=none;gradientColor=none;strokeColor=none;verticalAlign=top;"
_BADGE: Final = "imageWidth=42;imageHeight=42;rounded=1;"
_CAPTIONED: Final = "labelBackgroundColor=default;verticalAlign=top;verticalLabelPosition=bottom;"
_TINTS: Final = {  # gradient, fill, stroke
    "gray": ("#B3B3B3", "#F5F5F5", "#666666"),
    "blue": ("#7EA6E0", "#DAE8FC", "#6C8EBF"),
    "green": ("#97D077", "#D5E8D4", "#82B366"),
    "turquoise": ("#67AB9F", "#D5E8D4", "#6A9153"),
    "yellow": ("#FFD966", "#FFF2CC", "#D6B656"),
    "orange": ("#FFA500", "#FFCD28", "#D79B00"),
    "red": ("#EA6B66", "#F8CECC", "#B85450"),
    "pink": ("#B5739D", "#E6D0DE", "#996185"),
    "purple": ("#8C6C9C", "#E1D5E7", "#9673A6"),
}
_NAMED: Final[Mapping[str, Style]] = {
    name: parse_style(text)
    for name, text in {
        "text": f"{_UNPAINTED}align=left",
        "edgeLabel": f"{_UNPAINTED}align=left;labelBackgroundColor=default;fontSize=11",
        "group": f"{_UNPAINTED}pointerEvents=0",
        "label": f"{_BADGE}fontStyle=1;align=left;verticalAlign=middle;spacing=2;spacingLeft=52",
        "icon": f"{_BADGE}{_CAPTIONED}align=center;imageAlign=center;spacingTop=6;spacing=0;spacingLeft=0;"
        "fontStyle=0;imageWidth=48;imageHeight=48",
        "swimlane": "shape=swimlane;fontSize=12;fontStyle=1;startSize=23",
        "ellipse": "shape=ellipse;perimeter=ellipsePerimeter",
        "rhombus": "shape=rhombus;perimeter=rhombusPerimeter",
        "triangle": "shape=triangle;perimeter=trianglePerimeter",
        "line": "shape=line;strokeWidth=4;labelBackgroundColor=default;verticalAlign=top;spacingTop=8",
        "image": f"{_CAPTIONED}shape=image",
        "roundImage": f"{_CAPTIONED}shape=image;perimeter=ellipsePerimeter",
        "rhombusImage": f"{_CAPTIONED}shape=image;perimeter=rhombusPerimeter",
        "arrow": "shape=arrow;edgeStyle=none;fillColor=default",
        "fancy": "shadow=1;glass=1",
        **{
            prefix + tint: f"{effects}gradientColor={gradient};fillColor={fill};strokeColor={stroke}"
            for tint, (gradient, fill, stroke) in _TINTS.items()
            for prefix, effects in (("", "shadow=1;glass=1;"), ("plain-", ""))
        },
    }.items()
}


def resolve_style(cell: Cell) -> Style:
    """A new style with every key that the editor would see, and no bare names.

    The colour `default` becomes black or white; `none` and `inherit` stay as written.
    """
    resolved = dict(_EDGE if cell.is_edge else _VERTEX)
    for key, value in cell.style.items():
        if value is not None:
            resolved[key] = value
        elif named := _NAMED.get(key.rstrip(";")):
            resolved.update(named)
    for key, colour in _DEFAULT_COLOURS.items():
        if resolved.get(key) == "default":
            resolved[key] = colour
    for key, source in _BORROWED_COLOURS:
        if resolved.get(key) == source:
            resolved[key] = resolved.get(source, "none")
    return resolved


def style_number(style: Style, key: str, default: float = 0) -> float:
    """A numeric style value; `default` if it is absent or no finite number."""
    try:
        number = float(style.get(key) or default)
    except ValueError:
        return default
    return number if isfinite(number) else default
