"""draw.io's stencil language, drawn as SVG elements. Nothing of a stencil is copied out unchecked."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from math import isfinite
from typing import Final

from lxml import etree

from converter.export import paint
from converter.export.canvas import Canvas
from converter.export.omissions import Omission
from converter.export.syntax import escaped, number, rect_attributes
from converter.geometry import Rect
from converter.shapes import style_number
from formats.drawio.document import Style

Element = etree._Element
Finder = Callable[[str], Element | None]

_MAX_STEPS: Final = 30_000  # stencils may include each other without end
_MAX_DEPTH: Final = 8
_MAX_NUMBER: Final = 1e6
_LEAST_SIDE: Final = 1e-3
_ROUNDING_PERCENT: Final = 15
_POINTS: Final[Mapping[str, tuple[str, tuple[str, ...]]]] = {
    "move": ("M", ("",)),
    "line": ("L", ("",)),
    "quad": ("Q", ("1", "2")),
    "curve": ("C", ("1", "2", "3")),
    "close": ("Z", ()),
}
# The style key that an instruction sets, and the attribute that has its value.
_SETTINGS: Final[Mapping[str, tuple[str, str]]] = {
    "dashed": ("dashed", "dashed"),
    "linecap": ("linecap", "cap"),
    "linejoin": ("linejoin", "join"),
    "fontstyle": ("fontStyle", "style"),
}
_COLOUR_KEYS: Final = {"fillcolor": "fillColor", "strokecolor": "strokeColor", "fontcolor": "fontColor"}
_ANCHORS: Final[Mapping[str | None, str]] = {"center": "middle", "right": "end"}
_BASELINE_EM: Final[Mapping[str | None, float]] = {"middle": 0.4, "bottom": -0.15}


def parse_xml(content: bytes) -> Element | None:
    """None for what is damaged, or declares entities."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError:
        return None
    return root if root.getroottree().docinfo.internalDTD is None else None


parse_stencil = lru_cache(maxsize=256)(parse_xml)


def _number(element: Element, key: str, default: float = 0) -> float:
    try:
        value = float(element.get(key) or default)
    except ValueError:
        return default
    return value if isfinite(value) and abs(value) < _MAX_NUMBER else default


class _Frame:
    """Where a stencil's own coordinates lie in its box."""

    def __init__(self, stencil: Element, box: Rect) -> None:
        width, height = (max(_LEAST_SIDE, _number(stencil, key, 100)) for key in "wh")
        self.across, self.down = box.width / width, box.height / height
        self.scale = min(self.across, self.down)
        if stencil.get("aspect") == "fixed":
            self.across = self.down = self.scale
        self.x = box.x + (box.width - width * self.across) / 2
        self.y = box.y + (box.height - height * self.down) / 2

    def point(self, step: Element, suffix: str = "") -> tuple[float, float]:
        x, y = _number(step, f"x{suffix}"), _number(step, f"y{suffix}")
        return self.x + x * self.across, self.y + y * self.down

    def rect(self, step: Element) -> Rect:
        return Rect(*self.point(step), _number(step, "w") * self.across, _number(step, "h") * self.down)

    def path_data(self, step: Element) -> str:
        numbers: list[float] = []
        if step.tag == "arc":
            radii = _number(step, "rx") * self.across, _number(step, "ry") * self.down
            flags = (bool(_number(step, key)) for key in ("large-arc-flag", "sweep-flag"))
            command, numbers = "A", [*radii, _number(step, "x-axis-rotation"), *flags, *self.point(step)]
        else:
            command, suffixes = _POINTS.get(step.tag, ("", ()))
            numbers = [each for suffix in suffixes for each in self.point(step, suffix)]
        return command + " ".join(map(number, numbers))


class StencilPainter:
    """Its state is a style, which a stencil's instructions change as they go."""

    def __init__(self, canvas: Canvas, style: Style, find: Finder) -> None:
        self.elements: list[str] = []
        self._canvas, self._style, self._find = canvas, style, cache(find)
        self._state: Style = {}
        self._saved: list[Style] = []
        self._outline = ""  # an element without its paint and its closing `/>`
        self._steps_left = _MAX_STEPS

    def draw(self, stencil: Element | None, box: Rect, changes: Style) -> None:
        """No stencil stands for a rectangle."""
        self._state = self._style | {"fontColor": "#000000", "fontSize": "11", "fontStyle": "0"} | changes
        if stencil is None:
            self._outline = f"<rect {rect_attributes(*box)}"
            self._paint("fillstroke")
        else:
            self._run(stencil, box, 0)

    def _run(self, stencil: Element, box: Rect, depth: int) -> None:
        if min(box.width, box.height) <= 0 or depth > _MAX_DEPTH:
            return
        frame = _Frame(stencil, box)
        if stencil.get("strokewidth") == "inherit":
            self._state["strokeWidth"] = self._style.get("strokeWidth", "1")
        else:
            self._state["strokeWidth"] = str(_number(stencil, "strokewidth", 1) * frame.scale)
        for step in (*stencil.iterfind("background/*"), *stencil.iterfind("foreground/*")):
            self._steps_left -= 1 + len(step)
            if self._steps_left < 0:
                self._canvas.omit(Omission.EFFECT, "the end of an overlong stencil")
                return
            self._take(step, frame, depth)

    def _take(self, step: Element, frame: _Frame, depth: int) -> None:
        match step.tag:
            case "path":
                data = "".join(map(frame.path_data, step))
                self._outline = f'<path d="{data}"' if data.startswith("M") else ""
            case "rect" | "roundrect" | "ellipse":
                self._outline = _rounded_box(step, frame.rect(step))
            case "fill" | "stroke" | "fillstroke":
                self._paint(step.tag)
            case "text":
                self._write(step, frame)
            case "include-shape":
                if (included := self._find(step.get("name") or "")) is not None:
                    self._run(included, frame.rect(step), depth + 1)
            case "image":
                self._canvas.omit(Omission.EFFECT, "images within stencils")
            case "save":
                self._saved.append(dict(self._state))
            case "restore":
                self._state = self._saved.pop() if self._saved else self._state
            case _:
                self._state |= self._setting(step, frame.scale)

    def _setting(self, step: Element, scale: float) -> Style:
        match step.tag:
            case "fillcolor":
                return {"fillColor": self._colour(step), "gradientColor": "none"}
            case "strokecolor" | "fontcolor":
                return {_COLOUR_KEYS[step.tag]: self._colour(step)}
            case "alpha" | "fillalpha" | "strokealpha":  # the editor makes no difference
                return {"opacity": str(100 * _number(step, "alpha", 1))}
            case "strokewidth":
                return {
                    "strokeWidth": str(_number(step, "width") * (1 if step.get("fixed") == "1" else scale))
                }
            case "fontsize":
                return {"fontSize": str(_number(step, "size") * scale)}
            case "dashpattern" if pattern := step.get("pattern"):
                lengths = (style_number({"dash": dash}, "dash") * scale for dash in pattern.split())
                return {"dashPattern": " ".join(map(str, lengths))}
        key, attribute = _SETTINGS.get(step.tag, ("", ""))
        return {key: step.get(attribute) or ""} if key else {}

    def _colour(self, step: Element) -> str | None:
        """It may name one of the cell's colours."""
        written = step.get("color") or "none"
        key = f"{written}Color" if written in ("fill", "stroke", "font") else written
        return self._style.get(key) or step.get("default") or written

    def _paint(self, how: str) -> None:
        state, outline, self._outline = self._state, self._outline, ""
        fill = paint.fill(self._canvas, state, None if how == "stroke" else "fillColor")
        stroke = "" if how == "fill" else paint.stroke(self._canvas, state)
        if outline and (stroke or fill != paint.NO_FILL):
            if not self.elements and paint.has_shadow(state):
                hollow = f'{paint.NO_FILL} stroke="#000000"' if fill == paint.NO_FILL else ""
                self.elements.append(paint.shadow(f"{outline}{hollow}/>"))
            self.elements.append(f"{outline}{fill}{stroke and stroke + paint.dashes(state)}/>")

    def _write(self, step: Element, frame: _Frame) -> None:
        state, (x, y) = self._state, map(number, frame.point(step))
        size, face = paint.style_length(state, "fontSize", 11), int(style_number(state, "fontStyle"))
        turn = -90 * (step.get("vertical") == "1") - _number(step, "rotation")
        attributes = (
            f'x="{x}" y="{y}" dy="{number(size * _BASELINE_EM.get(step.get("valign"), 0.95))}"'
            f' font-size="{number(size)}" text-anchor="{_ANCHORS.get(step.get("align"), "start")}"'
            + paint.paint("fill", self._canvas.colour(state["fontColor"]), paint.opacity(state, "opacity"))
            + ' font-weight="bold"' * bool(face & 1)
            + ' font-style="italic"' * bool(face & 2)
            + f' transform="rotate({number(turn)} {x} {y})"' * bool(turn)
        )
        self.elements.append(f"<text {attributes}>{escaped(step.get('str') or '')}</text>")


def _rounded_box(step: Element, rect: Rect) -> str:
    if min(rect.width, rect.height) <= 0:
        return ""
    corners = ""
    if step.tag == "ellipse":
        corners = f' rx="{number(rect.width / 2)}" ry="{number(rect.height / 2)}"'
    elif step.tag == "roundrect":
        percent = abs(_number(step, "arcsize")) or _ROUNDING_PERCENT
        corners = f' rx="{number(min(rect.width, rect.height) * percent / 100)}"'
    return f"<rect {rect_attributes(*rect)}{corners}"
