"""What a theme is to those who compose with it.

A style gets only the keys in which the theme differs from the editor's own defaults.
"""

from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from formats.diagram import Kind, Shape
from formats.drawio.document import Style, format_number, format_style

USUAL_FONT_PX: Final = 12
DARK_INK: Final = "#1c2738"
_USUAL_FAMILY: Final = "Helvetica"
# The radii with which shapes are written down. A theme scales them.
_BOX_RADIUS_PX: Final = 3
_ROUNDED_RADIUS_PX: Final = 10
_FRAME_RADIUS_PX: Final = 8


class Tone(NamedTuple):
    """Colours that go together, and the line and lettering that go with them."""

    fill: str
    stroke: str
    text: str
    style: str = ""  # further draw.io style keys
    gradient: str = "none"  # what the fill fades into, downwards
    has_shadow: bool = False
    bar: str = "none"  # behind a container's title
    roundness: tuple[float, float] = (1, 1)  # scales corners that are slightly, and fully, rounded


class Font(NamedTuple):
    family: str
    size_px: float

    def lettering(self, usual_px: float = USUAL_FONT_PX) -> Style:
        """For text that has this size beside labels of the usual one."""
        style: Style = {} if self.family == _USUAL_FAMILY else {"fontFamily": self.family}
        if self.size_px != USUAL_FONT_PX:
            style["fontSize"] = str(round(usual_px * self.size_px / USUAL_FONT_PX))
        return style


class Lines(NamedTuple):
    width: float
    corner_radius: float
    arrow: str
    arrow_size: float
    italic: bool

    @property
    def weight(self) -> Style:
        return _weight(self.width)


class Theme(NamedTuple):
    background: str
    text: str  # on the background
    dark_ink: str  # for text on a light fill, where the tone's own would not show
    line: str
    line_text: str
    label_fill: str | None  # behind the labels of edges; None blends them in
    font: Font
    edges: Lines
    spacing: float  # scales the gaps between nodes
    plain: Tone
    tones: Mapping[str, Tone]
    accents: tuple[str, ...]  # strong colours that text in the background colour is readable on
    tint: float  # the share of its accent that a lesser topic of a mind map has
    lane_bar: str
    containers: tuple[Tone, ...]  # by depth; deeper ones go round again
    zones: Mapping[str, str]  # the borders of containers that have a kind
    shapes: Mapping[Shape, Tone]  # those that are not plain
    kinds: Mapping[Kind, tuple[Shape, Tone]]

    def accent(self, number: int) -> str:
        return self.accents[number % len(self.accents)]


def theme_from(fields: Mapping[str, Any]) -> Theme:
    """`fields` are sound, and lack no key."""
    font = Font(fields["font"]["family"], fields["font"]["size"])
    nodes, frames = fields["nodes"], fields["frames"]
    node_roundness = (nodes["box_radius"] / _BOX_RADIUS_PX, nodes["rounded_radius"] / _ROUNDED_RADIUS_PX)
    frame_scale = frames["radius"] / _FRAME_RADIUS_PX
    tones = {name: _tone(nodes | tone, font, node_roundness) for name, tone in fields["tones"].items()}
    return Theme(
        background=fields["background"],
        text=fields["text"],
        dark_ink=fields["dark_ink"],
        line=fields["line"],
        line_text=fields["line_text"],
        label_fill=None if fields["label_fill"] == "none" else fields["label_fill"],
        font=font,
        edges=Lines(**fields["edges"]),
        spacing=fields["spacing"],
        plain=tones["plain"],
        tones=tones,
        accents=tuple(fields["accents"]),
        tint=fields["tint"],
        lane_bar=fields["lane_bar"],
        containers=tuple(_tone(frames | tone, font, (frame_scale,) * 2) for tone in fields["containers"]),
        zones=fields["zones"],
        shapes={Shape(shape): tones[tone] for shape, tone in fields["shapes"].items()},
        kinds={Kind(kind): (Shape(it["shape"]), tones[it["tone"]]) for kind, it in fields["kinds"].items()},
    )


def _tone(fields: Mapping[str, Any], font: Font, roundness: tuple[float, float]) -> Tone:
    style = _weight(fields["stroke_width"]) | font.lettering()
    if dashes := fields.get("dashes"):
        style |= {"dashed": "1", "dashPattern": " ".join(map(format_number, dashes))}
    if fields.get("bold"):
        style["fontStyle"] = "1"
    return Tone(
        fields["fill"],
        fields["stroke"],
        fields["text"],
        format_style(style),
        fields.get("gradient", "none"),
        fields.get("shadow", False),
        fields.get("bar", "none"),
        roundness,
    )


def _weight(width_px: float) -> Style:
    return {} if width_px == 1 else {"strokeWidth": format_number(width_px)}
