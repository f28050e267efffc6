"""Whether text can be read on what is behind it, by WCAG 2 level AA."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from converter.checks.findings import Finding
from converter.checks.measure import reach
from converter.checks.scene import Body, Scene
from converter.geometry import Point, Rect
from converter.shapes import Path, figure_of, style_number
from converter.text import Font
from converter.view import EdgeView, Label, VertexView
from converter.view.ends import holds
from converter.view.turning import turned_point
from formats.colours import contrast_ratio, parse_colour
from formats.drawio.document import Cell, Style

_LEAST_RATIO: Final = 4.5
_LEAST_RATIO_LARGE: Final = 3.0
_LARGE_PX: Final = 24  # 18 pt, or 14 pt if bold
_LARGE_BOLD_PX: Final = 18.66
_WHITE: Final = "#ffffff"
_BLACK: Final = "#000000"

_Paint = tuple[str, float]  # `#rrggbb` and alpha
_CLEAR: Final[_Paint] = (_WHITE, 0)
_ratio = lru_cache(maxsize=1024)(contrast_ratio)


def faint_text(scene: Scene) -> Iterator[Finding]:
    """One finding for each pair of colours, since one class or style usually sets it for many cells."""
    cells_by_colours: dict[tuple[str, str, float], dict[str, Cell]] = {}
    paper = _over(_paint(scene.view.page.model_attributes.get("background")), _WHITE)
    painted_up_to = -1
    for item in scene.view.items:
        if body := scene.bodies.get(item):
            painted_up_to = body.order
        if not item.label or not (behind := _behind(scene, item, item.label, painted_up_to, paper)):
            continue
        for font in dict.fromkeys(
            run.font for line in item.label.block.lines for run in line.runs if run.text.strip()
        ):
            ground = _over(_paint(font.background), behind)
            colour, alpha = _paint(font.colour or item.style.get("fontColor") or _BLACK)
            alpha *= _opacity(item.style, "textOpacity")
            ink, least = _over((colour, alpha), ground), _least_ratio(font)
            if alpha and _ratio(ink, ground) < least:  # wholly clear text is hidden on purpose
                cells_by_colours.setdefault((ink, ground, least), {})[item.cell.id] = item.cell
    for (ink, ground, least), cells in cells_by_colours.items():
        message = "the text of {0}" + (f" and {len(cells) - 1:,} more" if len(cells) > 1 else "")
        message += " is {text} on {background}, a contrast of {ratio}:1 where {least}:1 is needed"
        evidence = {
            "text": ink,
            "background": ground,
            "ratio": int(_ratio(ink, ground) * 100) / 100,  # rounded down, never up to the limit
            "least": least,
            "readable": max(_BLACK, _WHITE, key=lambda colour: _ratio(colour, ground)),
            "labels": len(cells),
        }
        yield Finding(message, (next(iter(cells.values())),), evidence)


def _least_ratio(font: Font) -> float:
    return _LEAST_RATIO_LARGE if font.size >= (_LARGE_BOLD_PX if font.bold else _LARGE_PX) else _LEAST_RATIO


def _behind(
    scene: Scene, item: VertexView | EdgeView, label: Label, last_order: int, paper: str
) -> str | None:
    """The colour under the middle of a label; None if a picture or an unknown shape is there."""
    veils: list[_Paint] = []
    for paint in _layers(scene, item, label.box.centre, last_order):
        if paint is None:
            return None
        veils.append(paint)
        if paint[1] == 1:
            break
    for paint in reversed(veils):
        paper = _over(paint, paper)
    return paper


def _layers(scene: Scene, item: VertexView | EdgeView, at: Point, last_order: int) -> Iterator[_Paint | None]:
    """From the top down, and lazily: the first or second is nearly always opaque."""
    yield _paint(item.style.get("labelBackgroundColor"))
    own = scene.bodies.get(item)
    if isinstance(item, VertexView):
        yield _fill_at(item, own, at)
    for body in reversed(scene.body_index.meeting(Rect(*at, 0, 0))):
        if body.order <= last_order and body is not own:
            yield _fill_at(body.vertex, body, at)


def _fill_at(vertex: VertexView, body: Body | None, at: Point) -> _Paint | None:
    style, rect = vertex.style, vertex.rect
    at = turned_point(at, -vertex.rotation_deg, rect.centre)
    if not holds(rect, at) or (body and reach(at, rect, body.contour) > 1):
        return _CLEAR
    figure = figure_of(style, rect.width, rect.height)
    if figure.unknown_shape or style.get("shape") == "image":
        return None
    filled = [path for path in figure.paths if path.fill_key]
    if len(figure.paths) > 1:
        inside = Point(at.x - rect.x, at.y - rect.y)
        filled = [path for path in filled if holds(_extent(path), inside)]
    if not filled:
        return _CLEAR
    key = filled[-1].fill_key or ""
    colour, alpha = _paint(style.get(key))
    if key == "fillColor" and (fade := _paint(style.get("gradientColor")))[1]:
        colour = _over((fade[0], _gradient_share(style, rect, at)), colour)
    return colour, alpha * _opacity(style, "opacity") * _opacity(style, "fillOpacity")


def _extent(path: Path) -> Rect:
    xs, ys = zip(*(point for step in path.steps for point in step.points), strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def _gradient_share(style: Style, rect: Rect, at: Point) -> float:
    """How far the fill has faded into `gradientColor` at a point."""
    across, down = (at.x - rect.x) / (rect.width or 1), (at.y - rect.y) / (rect.height or 1)
    shares = {"north": 1 - down, "east": across, "west": 1 - across, "radial": 0}
    return shares.get(style.get("gradientDirection") or "", down)


def _opacity(style: Style, key: str) -> float:
    return min(max(style_number(style, key, 100) / 100, 0), 1) if key in style else 1


@lru_cache(maxsize=1024)
def _paint(written: str | None) -> _Paint:
    parsed = parse_colour(written) if written else None
    return parsed if parsed and parsed[0] != "none" else _CLEAR


def _over(paint: _Paint, ground: str) -> str:
    colour, alpha = paint
    if alpha in (0, 1):
        return colour if alpha else ground
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(ground[1:]), strict=True)
    return "#" + bytes(round(top * alpha + below * (1 - alpha)) for top, below in channels).hex()
