"""The styles of a sequence diagram's cells."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from converter.compose.colouring import (
    LINE_CONTRAST,
    TEXT_CONTRAST,
    cornered,
    looks_style,
    paint_for,
    readable,
    seen_colour,
    tone_style,
)
from converter.compose.themes import Theme, Tone
from converter.shapes import style_number
from formats.colours import contrast_ratio
from formats.diagram import Kind, Look
from formats.drawio.document import ROLE_KEY, Role, Style, parse_style
from formats.sequence import Message, Part, ParticipantKind, SequenceDiagram, Tip


class Figure(NamedTuple):
    """What stands for a kind of participant. One with a size has its name below it."""

    style: str
    tone: Kind
    size: tuple[int, int] | None = None
    is_native: bool = True  # the editor's lifeline can draw it as its head


_ROUNDED: Final = "rounded=1;absoluteArcSize=1;arcSize=10"
FIGURES: Final[Mapping[ParticipantKind, Figure]] = {
    ParticipantKind.PARTICIPANT: Figure(_ROUNDED, Kind.SERVICE),
    ParticipantKind.ACTOR: Figure("shape=umlActor", Kind.PERSON, (20, 40)),
    ParticipantKind.BOUNDARY: Figure("shape=umlBoundary", Kind.FRONTEND, (44, 36)),
    ParticipantKind.CONTROL: Figure("shape=umlControl", Kind.SERVICE, (34, 38)),
    ParticipantKind.ENTITY: Figure("shape=umlEntity", Kind.DATABASE, (36, 36)),
    ParticipantKind.DATABASE: Figure("shape=datastore", Kind.DATABASE, (40, 40)),
    ParticipantKind.COLLECTIONS: Figure(
        "shape=mxgraph.basic.layered_rect;dx=8", Kind.SERVICE, (48, 36), False
    ),
    ParticipantKind.QUEUE: Figure("shape=cylinder3;size=6;direction=south", Kind.QUEUE, (56, 28), False),
}
_LIFELINE: Final = (
    "shape=umlLifeline;perimeter=lifelinePerimeter;container=1;dropTarget=0;collapsible=0;recursiveResize=0;"
    "outlineConnect=0;portConstraint=eastwest;html=1;whiteSpace=wrap"
)
_ON_THE_LINE: Final = (
    "points=[];perimeter=orthogonalPerimeter;outlineConnect=0;portConstraint=eastwest;html=1"
)
_PART: Final = "part=1;connectable=0;html=1"  # a click on it selects its lifeline
_BACKDROP: Final = f"{_ROUNDED};html=1;connectable=0;pointerEvents=0"
_LOOP: Final = "rounded=1;arcSize=10;align=left;spacingLeft=5"
_GUARD: Final = "html=1;align=left;verticalAlign=middle;fontSize=11;connectable=0;fillColor=none"
_TIPS: Final[Mapping[Tip, Style]] = {  # each key follows `start` or `end`
    Tip.NONE: {"Arrow": "none"},
    Tip.FILLED: {"Arrow": "block", "Size": "6"},
    Tip.OPEN: {"Arrow": "open", "Size": "8"},
    Tip.CROSS: {"Arrow": "cross", "Size": "7"},
    **{tip: {"Arrow": "async", "Size": "10"} for tip in (Tip.UPPER_HALF, Tip.LOWER_HALF)},
    **{tip: {"Arrow": "openAsync", "Size": "11"} for tip in (Tip.UPPER_BARB, Tip.LOWER_BARB)},
}
_HEAVIEST_LIFELINE_PX: Final = 1.5  # a heavier line would outweigh the messages
_AMPLE_CONTRAST: Final = 5.5
_FAINT_OPACITY: Final = 10
_KEPT_SHARE: Final = 0.9  # of its contrast with the page, for an ink that is weak even there


class Palette:
    def __init__(self, theme: Theme, diagram: SequenceDiagram) -> None:
        self._theme = theme
        self._looks = {part: looks_style(look) for part, look in diagram.looks.items()}
        self._ink = self._looks[Part.MESSAGE].get("fontColor") or theme.text
        self._frame_line = theme.kinds[Kind.INFRASTRUCTURE][1].stroke
        self.background = theme.background

    def lifeline(self, kind: ParticipantKind) -> Style:
        figure = FIGURES[kind]
        style = parse_style(_LIFELINE) | self._head_paint(kind) | {ROLE_KEY: str(Role.LIFELINE)}
        if style_number(style, "strokeWidth", 1) > _HEAVIEST_LIFELINE_PX:
            style["strokeWidth"] = str(_HEAVIEST_LIFELINE_PX)
        if not figure.size:
            return style | cornered(parse_style(figure.style), self._theme.plain)
        shape = parse_style(figure.style)["shape"] if figure.is_native else "transparent"
        return style | {"participant": shape, "verticalAlign": "top"}

    def picture(self, kind: ParticipantKind) -> Style:
        shape = cornered(parse_style(f"{FIGURES[kind].style};{_PART}"), self._theme.plain)
        return shape | self._head_paint(kind) | _role(Role.MARK)

    def foot(self, kind: ParticipantKind) -> Style:
        caption = "verticalLabelPosition=bottom;verticalAlign=top" if FIGURES[kind].size else ""
        return self.picture(kind) | parse_style(f"whiteSpace=wrap;{caption}") | _role(Role.FOOT)

    def bar(self, kind: ParticipantKind) -> Style:
        paint = self._head_paint(kind)
        colours = {key: paint[key] for key in ("fillColor", "strokeColor")}
        return parse_style(_ON_THE_LINE) | colours | self._looks[Part.ACTIVATION] | _role(Role.MARK)

    def dot(self) -> Style:
        colour = self._line()
        return parse_style(f"ellipse;{_ON_THE_LINE};fillColor={colour};strokeColor={colour}") | _role(
            Role.MARK
        )

    def cross(self) -> Style:
        return parse_style(f"shape=umlDestroy;{_PART};strokeWidth=2;strokeColor={self._line()}") | _role(
            Role.MARK
        )

    def message(self, message: Message) -> Style:
        # Lifelines and bars meet a straight line level with its next point. An elbow would do so too, but
        # loses its height once a lifeline's head is dragged over that point.
        style = parse_style("html=1;edgeStyle=none")
        is_loop = message.source == message.target
        style |= parse_style(_LOOP if is_loop else "rounded=0;verticalAlign=bottom")
        if message.tail is not Tip.NONE:
            style |= {f"start{key}": value for key, value in _TIPS[message.tail].items()}
        style |= {f"end{key}": value for key, value in _TIPS[message.head].items()}
        style |= {"dashed": "1", "dashPattern": "5 3"} if message.is_dashed else {}
        style |= {"strokeColor": self._line(), "fontColor": self._ink, "fontSize": "12"}
        style |= self._theme.edges.weight | self._theme.font.lettering()
        style |= {"rounded": "0"} if not self._theme.edges.corner_radius else {}
        return style | {"labelBackgroundColor": "none"} | self._looks[Part.MESSAGE] | _role(Role.MESSAGE)

    def number(self) -> Style:
        style = parse_style("rounded=1;arcSize=50;html=1;fontSize=10;fontStyle=1;spacing=0;resizable=0")
        tone = Tone(self._theme.line_text, "none", self.background)
        return style | self._painted(tone, Part.NUMBER)

    def note(self) -> Style:
        style = parse_style("shape=note;size=8;html=1;whiteSpace=wrap;spacingLeft=4;spacingRight=4")
        return style | self._painted(self._theme.kinds[Kind.NOTE][1], Part.NOTE) | _role(Role.NOTE)

    def frame(self) -> Style:
        style = parse_style("shape=umlFrame;html=1;fontSize=11;fontStyle=1;pointerEvents=0;connectable=0")
        tone = Tone(self._theme.lane_bar, self._frame_line, self._theme.text)
        style |= {"recursiveResize": "0", "spacingRight": "4"} | self._theme.font.lettering(11)
        return style | self._painted(tone, Part.FRAME) | _role(Role.FRAME)

    def guard(self, divides: bool) -> Style:
        line = self._looks[Part.FRAME].get("strokeColor") or self._frame_line
        rule = f"shape=partialRectangle;left=0;right=0;bottom=0;dashed=1;pointerEvents=0;strokeColor={line}"
        style = parse_style(f"{rule if divides else 'text'};{_GUARD};fontStyle=1")
        style |= self._theme.font.lettering(11)
        return style | {"fontColor": self._theme.line_text} | self._looks[Part.GUARD] | _role(Role.GUARD)

    def box(self, look: Look) -> Style:
        tone = self._theme.containers[0]
        style = cornered(parse_style(f"{_BACKDROP};whiteSpace=wrap;verticalAlign=top;fontStyle=1"), tone)
        style |= tone_style(tone)
        return style | self._wash(look, tone.fill, [self.background]) | _role(Role.FRAME)

    def band(self, look: Look, grounds: list[str]) -> Style:
        """`grounds` are the colours that it may lie on."""
        style = parse_style(f"{_BACKDROP};strokeColor=none")
        return style | self._wash(look, self._theme.lane_bar, grounds) | _role(Role.FRAME)

    def _wash(self, look: Look, usual: str, grounds: list[str]) -> Style:
        """A fill that leaves every text on it readable."""
        inks = (self._ink, self._theme.line_text)
        style: Style = {"fillColor": look.fill or usual}
        for opacity in range(round(100 * (1 if look.fill_opacity is None else look.fill_opacity)), -1, -1):
            style["fillOpacity"] = str(opacity)
            colours = {seen_colour(style, "fillColor", ground) for ground in grounds}
            # Some contrast is kept in hand for a band within this one.
            least = _AMPLE_CONTRAST if opacity > _FAINT_OPACITY else TEXT_CONTRAST + 0.1
            if all(
                contrast_ratio(ink, colour) >= min(least, _KEPT_SHARE * contrast_ratio(ink, self.background))
                for ink in inks
                for colour in colours
            ):
                break
        return style

    def _line(self) -> str:
        usual = readable(self._theme.line_text, self.background, LINE_CONTRAST)
        return self._looks[Part.MESSAGE].get("strokeColor") or usual

    def _head_paint(self, kind: ParticipantKind) -> Style:
        figure = FIGURES[kind]
        # A lifeline's shadow would double its line.
        paint = self._painted(self._theme.kinds[figure.tone][1]._replace(has_shadow=False), Part.HEAD)
        if figure.size:  # the name is on the page, so a colour that was chosen for the fill may not do
            paint["fontColor"] = readable(
                paint["fontColor"] or "none", self.background, dark_ink=self._theme.dark_ink
            )
        return {"fontStyle": "1"} | paint

    def _painted(self, tone: Tone, part: Part) -> Style:
        chosen = self._looks[part]
        style = tone_style(tone) | chosen
        return style | paint_for(style, chosen, self.background, "fillColor", self._theme)


def _role(role: Role) -> Style:
    return {ROLE_KEY: str(role)}
