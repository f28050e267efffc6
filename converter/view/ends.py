"""An edge's end, as the edge styles see it."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from converter.geometry import Point, Rect, Side
from converter.view.model import VertexView
from converter.view.numbers import setting
from formats.drawio.document import Style

_SIDE_BY_COMPASS: Final[Mapping[str, Side]] = {
    "north": Side.TOP,
    "east": Side.RIGHT,
    "south": Side.BOTTOM,
    "west": Side.LEFT,
}


class Terminal(NamedTuple):
    role: str  # `source` or `target`, as style keys spell it
    vertex: VertexView | None  # None for a loose end
    port: Point | None  # None while the end floats

    @property
    def shape(self) -> Rect:
        return self.vertex.rect if self.vertex else self.reach

    @property
    def bounds(self) -> Rect:
        return self.vertex.bounds if self.vertex else self.reach

    @property
    def reach(self) -> Rect:
        """All the places where the line may end."""
        return Rect(*self.port, 0, 0) if self.port else self.shape

    @property
    def aim(self) -> Point:
        """What lines are aimed at."""
        if self.port or not self.vertex:
            return self.port or self.shape.centre
        (x, y, width, height), style = self.vertex.rect, self.vertex.style
        across, down = setting(style, "routingCenterX"), setting(style, "routingCenterY")
        return Point(x + (0.5 + across) * width, y + (0.5 + down) * height)

    def allowed_sides(self, edge_style: Style) -> list[Side]:
        constraint = self.vertex and (
            self.vertex.style.get("portConstraint") or edge_style.get(f"{self.role}PortConstraint")
        )
        return [side for word, side in _SIDE_BY_COMPASS.items() if word in (constraint or "")] or list(Side)

    def jetty_px(self, edge_style: Style) -> float:
        """How far a line runs straight out of the shape before it may bend."""
        key = f"{self.role}JettySize" if f"{self.role}JettySize" in edge_style else "jettySize"
        if edge_style.get(key) != "auto":
            return setting(edge_style, key, 10)
        end = "start" if self.role == "source" else "end"
        has_arrow = edge_style.get(f"{end}Arrow", "none") != "none"
        return max(20, 10 - setting(edge_style, f"{end}Size", 6) // -10 * 10) if has_arrow else 20


def holds(rect: Rect, point: Point) -> bool:
    """Whether the point is in the rectangle or on its border."""
    return rect.x <= point.x <= rect.right and rect.y <= point.y <= rect.bottom
