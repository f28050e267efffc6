"""One SVG in the making: its elements, what they refer to, and what had to be left out."""

from functools import lru_cache
from typing import Final

from converter.export.omissions import Omission
from converter.export.syntax import escaped, number, rect_attributes
from converter.geometry import Rect
from formats.colours import parse_colour
from formats.diagnostics import Diagnostic
from formats.markup import is_safe_link

NO_PAINT: Final = "none"
INK: Final = "#000000"
PAPER: Final = "#ffffff"
Colour = tuple[str, float]  # `#rrggbb` or `none`, and alpha


class Canvas:
    def __init__(self, background: str | None) -> None:
        self.elements: list[str] = []
        self.definitions: dict[str, str] = {}  # by id
        self.covered: list[Rect] = []  # ink that may lie outside the view's bounds
        self._omitted: dict[Omission, dict[str, None]] = {}
        # Always opaque: on a dark page, black lines and text would otherwise vanish.
        self.paper = self.colour(background)[0].replace(NO_PAINT, PAPER)

    def omit(self, kind: Omission, name: str) -> None:
        self._omitted.setdefault(kind, {})[name] = None

    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(kind.warning(names) for kind, names in self._omitted.items())

    def colour(self, written: str | None, default: str = NO_PAINT) -> Colour:
        """A colour that is safe to write, whatever `written` holds."""
        if written and (colour := _parsed(written)):
            return colour
        if written and written not in ("default", "inherit"):
            self.omit(Omission.COLOUR, written)
        return default, 1

    def link_tag(self, url: str | None, cell_id: str) -> str:
        """The tag that opens a link, or nothing. A link to another page leads nowhere in a picture."""
        if not url or url.startswith("data:page/"):
            return ""
        if is_safe_link(url):
            return f'<a href="{escaped(url)}">'
        self.omit(Omission.LINK, cell_id)
        return ""

    def clip(self, rect: Rect) -> str:
        """The attribute that hides what lies outside `rect`."""
        # Ids come from content, so that pictures pasted into one page never take each other's.
        name = "clip" + "_".join(map(number, rect))
        self.definitions[name] = f'<clipPath id="{name}"><rect {rect_attributes(*rect)}/></clipPath>'
        return f' clip-path="url(#{name})"'


@lru_cache(maxsize=512)
def _parsed(written: str) -> Colour | None:
    if written.startswith("light-dark("):  # newer editors write a colour for each mode
        pair = written.removeprefix("light-dark(")
        written = pair[: pair.find(")") + 1] if pair.startswith(("rgb", "hsl")) else pair.partition(",")[0]
    return parse_colour(written)
