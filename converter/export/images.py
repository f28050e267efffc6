"""The image of a vertex. None is fetched or referred to: a picture must not call a host or read a file."""

import re
from typing import Final

from converter.export import paint
from converter.export.canvas import Canvas
from converter.export.embedded import safe_image
from converter.export.omissions import Omission
from converter.export.syntax import number, rect_attributes
from converter.geometry import Point, Rect, bounds
from converter.icons.drawing import image_stand_in, installed_image
from converter.shapes.figures import Pose
from converter.view import VertexView
from formats.drawio.document import Style

_ICON_PX: Final = 24
_ICON_INSET_PX: Final = 5
_LANE_ICON_PX: Final = 16
_LEAST_SHARE: Final = 1e-4
_SHARE_BY_ALIGN: Final[dict[str | None, float]] = {"center": 0.5, "right": 1, "top": 0, "bottom": 1}
_MISSING_IMAGE: Final = 'fill="#f5f5f5" stroke="#b3b3b3" stroke-dasharray="3 3"'


def image_elements(canvas: Canvas, vertex: VertexView) -> list[str]:
    """Measured from the vertex's corner. An image turns and flips with its shape."""
    style, (_, _, width, height) = vertex.style, vertex.rect
    is_whole_shape = style.get("shape") == "image"
    flips = {f"flip{axis}": "1" for axis in "HV" if is_whole_shape and style.get(f"imageFlip{axis}") == "1"}
    pose = Pose.of(style | flips)
    if (place := _place(style, *((height, width) if pose.turns % 2 else (width, height)))) is None:
        return []
    posed = _transform(pose, width, height)
    if (uri := safe_image(installed_image(style) or style["image"] or "")) is None:
        if tile := image_stand_in(canvas, style, place):
            return tile
        canvas.omit(Omission.IMAGE, vertex.cell.id)
        return [f"<rect {rect_attributes(*place)} {_MISSING_IMAGE}{posed}/>"]
    place, attributes = _crop(canvas, style.get("clipPath") or "", place)
    if style.get("imageAspect") == "0" or not is_whole_shape:
        attributes += ' preserveAspectRatio="none"'
    if (alpha := paint.opacity(style, "opacity", "fillOpacity")) < 1:
        attributes += f' opacity="{number(alpha)}"'
    return [f'<image {rect_attributes(*place)}{attributes}{posed} href="{uri}"/>']


def _transform(pose: Pose, width: float, height: float) -> str:
    if not any(pose):
        return ""
    origin, *units = (pose.place(Point(*corner), width, height) for corner in ((0, 0), (1, 0), (0, 1)))
    axes = [round(part) for unit in units for part in (unit.x - origin.x, unit.y - origin.y)]
    return f' transform="matrix({" ".join(map(number, (*axes, *origin)))})"'


def _place(style: Style, width: float, height: float) -> Rect | None:
    """None for the shapes on which the editor shows no image."""
    match style.get("shape"):
        case "image":
            return Rect(0, 0, width, height)
        case "swimlane":
            x = 0 if style.get("horizontal") == "0" else width - _LANE_ICON_PX
            return Rect(x, 0, _LANE_ICON_PX, _LANE_ICON_PX)
        case "label":
            return _icon_rect(style, width, height)
    return None


def _icon_rect(style: Style, width: float, height: float) -> Rect:
    """Where an image sits beside the text of its shape."""
    icon_width, icon_height = (
        paint.style_length(style, key, _ICON_PX) for key in ("imageWidth", "imageHeight")
    )
    inset = paint.style_length(style, "spacing", 2) + _ICON_INSET_PX
    x = inset + (width - icon_width - 2 * inset) * _SHARE_BY_ALIGN.get(style.get("imageAlign"), 0)
    y = inset + (height - icon_height - 2 * inset) * _SHARE_BY_ALIGN.get(style.get("imageVerticalAlign"), 0.5)
    return Rect(x, y, icon_width, icon_height)


def _crop(canvas: Canvas, clip_path: str, place: Rect) -> tuple[Rect, str]:
    """Where an image lies if what a CSS clip path leaves of it fills `place`, and the attribute that cuts."""
    if clip_path in ("", "none"):
        return place, ""
    kind = clip_path.partition("(")[0]
    shares = [round(float(share) / 100, 4) for share in re.findall(r"(-?\d{1,3}(?:\.\d+)?)%", clip_path)]
    shown, cut = _cut(kind, shares)
    if min(shown.width, shown.height) < _LEAST_SHARE:
        canvas.omit(Omission.EFFECT, "clipPath")
        return place, ""
    width, height = place.width / shown.width, place.height / shown.height
    whole = Rect(place.x - shown.x * width, place.y - shown.y * height, width, height)
    name = "_".join([kind, *map(str, shares), *map(number, whole)])
    stretch = " ".join(map(number, (width, 0, 0, height, whole.x, whole.y)))
    canvas.definitions[name] = f'<clipPath id="{name}" transform="matrix({stretch})">{cut}</clipPath>'
    return whole, f' clip-path="url(#{name})"'


def _cut(kind: str, shares: list[float]) -> tuple[Rect, str]:
    """The bounds and the element of a clip path. They are empty if it is not understood."""
    match kind, shares:
        case "inset", [top, right, bottom, left, *rounding]:
            shown = Rect(left, top, 1 - left - right, 1 - top - bottom)
            radius = rounding[0] if rounding else 0
        case "circle", [radius, *centre] if len(centre) in (0, 2):
            x, y = centre or (0.5, 0.5)
            shown = Rect(x, y, 0, 0).grown(radius)
        case "ellipse", [across, down, x, y]:
            cut = f'<ellipse cx="{x}" cy="{y}" rx="{across}" ry="{down}"/>'
            return Rect(x - across, y - down, 2 * across, 2 * down), cut
        case "polygon", [_, _, _, _, _, _, *_]:
            corners = [Rect(x, y, 0, 0) for x, y in zip(shares[::2], shares[1::2], strict=False)]
            return bounds(corners), f'<polygon points="{" ".join(map(str, shares))}"/>'
        case _:
            return Rect(0, 0, 0, 0), ""
    place = 'x="{:.4f}" y="{:.4f}" width="{:.4f}" height="{:.4f}"'.format(*shown)
    return shown, f'<rect {place} rx="{radius:.4f}"/>'
