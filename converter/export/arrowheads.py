"""draw.io's arrowheads, drawn for a line that arrives at the origin from the left."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Final, NamedTuple

from converter.export.syntax import number


class Length(NamedTuple):
    """A length that grows with the style's `endSize` or `startSize` and with its `strokeWidth`."""

    sizes: float = 0
    strokes: float = 0
    px: float = 0

    def at(self, size_px: float, stroke_px: float) -> float:
        return self.sizes * size_px + self.strokes * stroke_px + self.px


class Design(NamedTuple):
    """Paths are in `unit`s from the tip."""

    body: str = ""  # filled, unless the style says otherwise
    lines: str = ""
    unit: Length = Length(1, 1)
    tip: Length = Length()  # behind the end of the edge, so that a mitred point just touches it
    line_end: Length = Length()  # where the edge's own line stops, behind the tip
    circle: tuple[float, Length] | None = None  # part of the body: centre in units, and radius
    is_hollow: bool = False  # the body hides the line and shows the page
    is_solid: bool = False  # the body is always filled
    is_open: bool = False  # the body is never filled
    is_one_sided: bool = False  # mirrored at the source, so both ends have their barb on the same side


class Arrowhead(NamedTuple):
    body: str
    lines: str
    retreat_px: float  # how far short of its end the edge's own line stops
    reach_px: float  # how far it may stand out from the line


_MITRE: Final = Length(strokes=1.118)
_UNIT: Final = Length(1, 1)
_WIDE_UNIT: Final = Length(1, 1, 1)
_HALF_SIZE: Final = Length(0.5)
_NEAR_BAR: Final = "M -.5 .5 L -.5 -.5 "
_FAR_BAR: Final = "M -1 .5 L -1 -.5 "
_CROWS_FOOT: Final = "M 0 -.5 L -1 0 L 0 .5 "
_RING: Final = Design(unit=Length(1, 2), line_end=Length(2, 3), circle=(-1, _UNIT))
_DOT: Final = Design(unit=_WIDE_UNIT, circle=(-0.5, _HALF_SIZE), is_solid=True)
_ZERO: Final = Design(unit=_WIDE_UNIT, circle=(-1.5, _HALF_SIZE), is_hollow=True)


def _solid(body: str, line_end: float = 1, tip: Length = _MITRE) -> Design:
    return Design(body, tip=tip, line_end=Length(line_end, line_end))


DESIGNS: Final[Mapping[str, Design]] = {
    "classic": _solid("M 0 0 L -1 .5 L -.75 0 L -1 -.5 Z", 0.75),
    "classicThin": _solid("M 0 0 L -1 .333 L -.75 0 L -1 -.333 Z", 0.75),
    "block": _solid("M 0 0 L -1 .5 L -1 -.5 Z"),
    "blockThin": _solid("M 0 0 L -1 .333 L -1 -.333 Z"),
    "doubleBlock": _solid("M 0 0 L -1 .5 L -1 -.5 Z M -1 0 L -2 .5 L -2 -.5 Z", 2),
    "diamond": _solid("M 0 0 L -.5 .5 L -1 0 L -.5 -.5 Z", tip=Length(strokes=0.7071)),
    "diamondThin": _solid("M 0 0 L -.5 .294 L -1 0 L -.5 -.294 Z", tip=Length(strokes=0.9862)),
    "async": _solid("M 0 0 L -1 -.5 L -1 0 Z")._replace(is_one_sided=True),
    "open": Design(lines="M -1 .5 L 0 0 L -1 -.5", tip=_MITRE, line_end=_MITRE),
    "openThin": Design(lines="M -1 .333 L 0 0 L -1 -.333", tip=_MITRE, line_end=_MITRE),
    "openAsync": Design(lines="M 0 0 L -1 -.5", is_one_sided=True),
    "oval": Design(line_end=_HALF_SIZE, circle=(0, _HALF_SIZE)),
    "circle": _RING,
    "circlePlus": _RING._replace(lines="M -.125 0 L -1.875 0 M -1 .875 L -1 -.875"),
    "halfCircle": Design(lines="M 0 1 Q -1 1 -1 0 Q -1 -1 0 -1", unit=_WIDE_UNIT, line_end=_WIDE_UNIT),
    "box": Design("M 0 .5 L 0 -.5 L -1 -.5 L -1 .5 Z", unit=_WIDE_UNIT, line_end=_WIDE_UNIT),
    "cross": Design(lines="M -.5 .5 L -1.5 -.5 M -.5 -.5 L -1.5 .5", unit=_WIDE_UNIT),
    "dash": Design(lines="M -.5 .5 L -1.5 -.5", unit=_WIDE_UNIT),
    "baseDash": Design(lines="M 0 .5 L 0 -.5", unit=_WIDE_UNIT),
    "ERone": Design(lines=_NEAR_BAR, unit=_WIDE_UNIT),
    "ERmandOne": Design(lines=_NEAR_BAR + _FAR_BAR, unit=_WIDE_UNIT),
    "ERmany": Design(lines=_CROWS_FOOT, unit=_WIDE_UNIT),
    "ERoneToMany": Design(lines=_FAR_BAR + _CROWS_FOOT, unit=_WIDE_UNIT),
    "ERzeroToOne": _ZERO._replace(lines=_NEAR_BAR),
    "ERzeroToMany": _ZERO._replace(lines=_CROWS_FOOT),
    "sysMLx": Design(lines="M -.5 .5 L .5 -.5 M .5 .5 L -.5 -.5", unit=_WIDE_UNIT),
    "sysMLFound": _DOT,
    "sysMLLost": _DOT._replace(lines="M -1.5 .5 L -.5 0 L -1.5 -.5"),
    "sysMLReqInt": _DOT._replace(is_open=True),
    "sysMLPackCont": _DOT._replace(lines=_NEAR_BAR, is_open=True),
    "sysMLProvInt": Design(
        lines="M 0 .5 C -.276 .5 -.5 .276 -.5 0 C -.5 -.276 -.276 -.5 0 -.5", unit=_WIDE_UNIT
    ),
}


@lru_cache(maxsize=256)
def arrowhead(name: str, size_px: float, stroke_px: float, is_at_source: bool) -> Arrowhead:
    design = DESIGNS[name]
    unit, tip, line_end = (
        length.at(size_px, stroke_px) for length in (design.unit, design.tip, design.line_end)
    )
    across = -unit if design.is_one_sided and is_at_source else unit
    body, lines = (_scaled(path, unit, across, tip) for path in (design.body, design.lines))
    if design.circle:
        centre, radius = design.circle[0] * unit, design.circle[1].at(size_px, stroke_px)
        arc = f"A{number(radius)} {number(radius)} 0 1 0 "
        left, right = number(centre - radius), number(centre + radius)
        body += f"M{left} 0{arc}{right} 0{arc}{left} 0Z"
    if design.is_open:
        body, lines = "", lines + body
    return Arrowhead(body, lines, tip + line_end, unit + stroke_px)


def _scaled(path: str, along: float, across: float, tip: float) -> str:
    written = ""
    words = iter(path.split())
    for word in words:
        if word.isalpha():
            written += word
        else:
            gap = "" if written[-1].isalpha() else " "
            written += f"{gap}{number(float(word) * along - tip)} {number(float(next(words)) * across)}"
    return written
