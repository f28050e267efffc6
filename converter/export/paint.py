"""A style's fill, stroke and shadow as SVG attributes."""

from typing import Final

from converter.export.canvas import INK, NO_PAINT, PAPER, Canvas, Colour
from converter.export.syntax import number
from converter.shapes import style_number
from formats.drawio.document import Style

NO_FILL: Final = ' fill="none"'
_MAX_LENGTH_PX: Final = 1000
_COMPASS: Final = ("east", "south", "west", "north")  # clockwise
_GRADIENT_AXES: Final = ('x2="1"', 'x2="0" y2="1"', 'x1="1" x2="0"', 'y1="1" x2="0"')
_LINE_STYLES: Final = (
    ("linecap", "stroke-linecap", ("round", "square")),
    ("linejoin", "stroke-linejoin", ("round", "bevel")),
)


def style_length(style: Style, key: str, default: float) -> float:
    return min(max(style_number(style, key, default), 0), _MAX_LENGTH_PX) if key in style else default


def stroke_width(style: Style) -> float:
    """The editor draws a hairline even for width 0."""
    return style_length(style, "strokeWidth", 1) or 1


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


def shadow(silhouettes: str) -> str:
    return f'<g opacity=".25" transform="translate(2 3)">{silhouettes}</g>'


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
