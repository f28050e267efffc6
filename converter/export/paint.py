"""A style's fill, stroke and shadow as SVG attributes."""

from collections.abc import Iterable
from typing import Final

from converter.export.canvas import INK, NO_PAINT, PAPER, Canvas, Colour
from converter.export.syntax import number
from converter.geometry import Point
from converter.shapes import Path, Wash, style_number
from converter.view.turning import turned_point
from formats.drawio.document import Style

NO_FILL: Final = ' fill="none"'
_HAIRLINE_PX: Final = 0.1
_SHADOW_OFFSET: Final = Point(2, 3)
_MAX_LENGTH_PX: Final = 1000
_COMPASS: Final = ("east", "south", "west", "north")  # clockwise
_GRADIENT_AXES: Final = ('x2="1"', 'x2="0" y2="1"', 'x1="1" x2="0"', 'y1="1" x2="0"')
_LINE_STYLES: Final = (
    ("linecap", "stroke-linecap", ("round", "square")),
    ("linejoin", "stroke-linejoin", ("round", "bevel")),
)


def path_elements(canvas: Canvas, style: Style, paths: Iterable[Path]) -> list[str]:
    """Paths in the colours of a style, over their shadow."""
    elements: list[str] = []
    silhouettes: list[str] = []
    for path in paths:
        own = _style_of(path, style)
        inside = _wash(canvas, style, path.wash) if path.wash else fill(canvas, style, path.fill_key)
        outline = stroke(canvas, own) if path.stroke_key else ""
        if inside == NO_FILL and not outline:
            continue
        data = path.svg_data()
        if has_shadow(style) and not path.wash and (inside != NO_FILL or not path.is_detail):
            silhouettes.append(silhouette(own, data, inside != NO_FILL, bool(outline)))
        elements.append(f'<path d="{data}"{inside}{outline and outline + dashes(own)}/>')
    if silhouettes:
        elements.insert(0, shadow("".join(silhouettes), style_number(style, "rotation")))
    return elements


def _style_of(path: Path, style: Style) -> Style:
    if path.stroke_key not in (None, "strokeColor"):
        style = style | {"strokeColor": style.get(path.stroke_key or "", "none")}
    return style | dict(path.overrides) if path.overrides else style


def _wash(canvas: Canvas, style: Style, wash: Wash) -> str:
    alpha = opacity(style, "opacity")
    if wash.fades_to is None:
        return paint("fill", (wash.colour, wash.alpha), alpha)
    ends = (wash.colour, wash.alpha), (wash.colour, wash.fades_to)
    return paint("fill", (_gradient(canvas, *ends, style | {"gradientDirection": "south"}), 1), alpha)


def style_length(style: Style, key: str, default: float) -> float:
    return min(max(style_number(style, key, default), 0), _MAX_LENGTH_PX) if key in style else default


def stroke_width(style: Style) -> float:
    """The editor draws a hairline even for width 0."""
    return max(style_length(style, "strokeWidth", 1), _HAIRLINE_PX)


def opacity(style: Style, *keys: str) -> float:
    """The product of these percentages, from 0 to 1."""
    product = 1.0
    for key in keys:
        product *= min(style_length(style, key, 100), 100) / 100
    return product


def paint(attribute: str, colour: Colour, alpha: float = 1) -> str:
    """`fill` or `stroke`, with its opacity."""
    alpha *= colour[1]
    return f' {attribute}="{colour[0]}"' + (f' {attribute}-opacity="{number(alpha)}"' if alpha < 1 else "")


def fill(canvas: Canvas, style: Style, key: str | None) -> str:
    """Fill with the colour under `key`. Only `fillColor` fades into `gradientColor`."""
    colour = canvas.colour(style[key], PAPER) if key and style.get(key) else (NO_PAINT, 1)
    if colour[0] == NO_PAINT:
        return NO_FILL
    if key == "fillColor" and (end := canvas.colour(style.get("gradientColor")))[0] != NO_PAINT:
        colour = _gradient(canvas, colour, end, style), 1
    elif key == "fillColor" and ("fillStyle" in style or style.get("sketch") == "1"):
        from converter.export.patterns import patterned

        colour = patterned(canvas, colour[0], style, stroke_width(style)), colour[1]
    return paint("fill", colour, opacity(style, "opacity", "fillOpacity"))


def stroke(canvas: Canvas, style: Style) -> str:
    """A solid stroke, or nothing if the style has none."""
    colour = canvas.colour(style.get("strokeColor"), INK)
    if colour[0] == NO_PAINT:
        return ""
    attributes = paint("stroke", colour, opacity(style, "opacity", "strokeOpacity"))
    if (width := stroke_width(style)) != 1:
        attributes += f' stroke-width="{number(width)}"'
    for key, attribute, known in _LINE_STYLES:
        if style.get(key) in known:
            attributes += f' {attribute}="{style[key]}"'
    return attributes


def dashes(style: Style) -> str:
    if style.get("dashed") != "1":
        return ""
    scale = 1 if style.get("fixDash") == "1" else stroke_width(style)
    lengths = [
        style_length({"dash": dash}, "dash", 3) for dash in (style.get("dashPattern") or "3 3").split()
    ]
    return f' stroke-dasharray="{" ".join(number(length * scale) for length in lengths)}"'


def has_shadow(style: Style) -> bool:
    return style.get("shadow") == "1"


def silhouette(style: Style, data: str, is_filled: bool, is_stroked: bool) -> str:
    outline = f' stroke="{INK}" stroke-width="{number(stroke_width(style))}"{dashes(style)}'
    return f'<path d="{data}"{"" if is_filled else NO_FILL}{outline if is_stroked else ""}/>'


def shadow(silhouettes: str, rotation_deg: float = 0) -> str:
    """It falls the same way on the page, however its shape is rotated."""
    x, y = turned_point(_SHADOW_OFFSET, -rotation_deg, Point(0, 0))
    return f'<g opacity=".25" transform="translate({number(x)} {number(y)})">{silhouettes}</g>'


def _gradient(canvas: Canvas, start: Colour, end: Colour, style: Style) -> str:
    is_radial, heading = style.get("gradientDirection") == "radial", _gradient_heading(style)
    name = "radial" if is_radial else _COMPASS[heading]
    name += "".join(f"-{colour[1:]}{round(alpha * 255):02x}" for colour, alpha in (start, end))
    stops = "".join(
        f'<stop offset="{offset}" stop-color="{colour}" stop-opacity="{number(alpha)}"/>'
        for offset, (colour, alpha) in enumerate((start, end))
    )
    canvas.definitions[name] = (
        f'<radialGradient id="{name}">{stops}</radialGradient>'
        if is_radial
        else f'<linearGradient id="{name}" {_GRADIENT_AXES[heading]}>{stops}</linearGradient>'
    )
    return f"url(#{name})"


def _gradient_heading(style: Style) -> int:
    """An index into the compass. The gradient turns and flips with its shape."""
    own, turn = (
        _COMPASS.index(written) if (written := style.get(key)) in _COMPASS else default
        for key, default in (("gradientDirection", 1), ("direction", 0))
    )
    heading = own + turn
    is_flipped = style.get("flipV" if heading % 2 else "flipH") == "1"
    return (heading + 2 * is_flipped) % 4
