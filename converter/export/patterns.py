"""Fills of lines and dots: a style's `fillStyle`, and the shading of the `sketch` style."""

from typing import Final, NamedTuple

from converter.export.canvas import PAPER, Canvas
from converter.export.omissions import Omission
from converter.export.syntax import number
from converter.shapes import style_number
from formats.drawio.document import Style

_SKETCH_ANGLE_DEG: Final = -41
_MAX_GAP_PX: Final = 1000


class _Pattern(NamedTuple):
    motif: str  # `lines`, `grid` or `dots`
    gap_px: float
    weight_px: float
    angle_deg: float = 0


def patterned(canvas: Canvas, colour: str, style: Style, stroke_px: float) -> str:
    """The paint that stands for a fill colour: itself, if the style has no pattern."""
    is_sketched = style.get("sketch") == "1"
    pattern = _sketched(colour, style, stroke_px) if is_sketched else _ruled(canvas, style, stroke_px)
    if pattern is None:
        return colour
    gap, weight, angle = map(number, pattern[1:])
    middle, name = number(pattern.gap_px / 2), "_".join((pattern.motif, colour[1:], gap, weight, angle))
    if pattern.motif == "dots":
        tile = f'<circle cx="{middle}" cy="{middle}" r="{number(pattern.weight_px / 2)}" fill="{colour}"/>'
    else:
        data = f"M{middle} 0V{gap}" + (f"M0 {middle}H{gap}" if pattern.motif == "grid" else "")
        tile = f'<path d="{data}" stroke="{colour}" stroke-width="{weight}"/>'
    canvas.definitions[name] = (
        f'<pattern id="{name}" patternUnits="userSpaceOnUse" width="{gap}" height="{gap}"'
        f' patternTransform="rotate({angle})">{tile}</pattern>'
    )
    return f"url(#{name})"


def _ruled(canvas: Canvas, style: Style, stroke_px: float) -> _Pattern | None:
    match kind := style.get("fillStyle"):
        case "hatch":
            return _Pattern("lines", 10 + 1.5 * stroke_px, 0.75 * stroke_px, 45)
        case "cross-hatch":
            return _Pattern("grid", 15 + 0.75 * stroke_px, stroke_px / 2, 45)
        case "dots":
            return _Pattern("dots", 10 + stroke_px, 5 + stroke_px / 2)
        case "dashed" | "zigzag" | "zigzag-line":
            canvas.omit(Omission.EFFECT, f"fillStyle={kind}")
    return None


def _sketched(colour: str, style: Style, stroke_px: float) -> _Pattern | None:
    """Even, where the editor's wobble, but as light: a label stays as easy to read."""
    kind = style.get("fillStyle") or "auto"
    if kind == "solid" or (kind == "auto" and colour == PAPER):
        return None
    gap, weight = (
        min(written, _MAX_GAP_PX) if (written := style_number(style, key)) > 0 else usual
        for key, usual in (("hachureGap", 4 * stroke_px), ("fillWeight", stroke_px / 2))
    )
    angle = -style_number(style, "hachureAngle", _SKETCH_ANGLE_DEG) % 180
    motif = {"dots": "dots", "cross-hatch": "grid"}.get(kind, "lines")
    # The editor draws each mark twice, a little apart.
    return _Pattern(motif, max(gap, 1), weight * (2 if motif == "dots" else 1.5), angle)
