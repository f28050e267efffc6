"""The CSS of `style`, `classDef` and `linkStyle`, as fields of a `Look`."""

import re
from collections.abc import Callable, Mapping
from typing import Any, Final

from formats.colours import parse_colour
from formats.diagnostics import Span, spelling_fixes
from formats.diagram import PLAIN, Look
from formats.findings import quoted
from formats.mermaid.source import Source

Appearance = dict[str, Any]
"""Fields of `Look` by name, and the next two. Later ones are laid over earlier ones with `|`."""

ANIMATED: Final = "animated"
_FILL_ALPHA: Final = "fill_alpha"

_PX_PER_UNIT: Final = {"": 1, "px": 1, "pt": 4 / 3, "em": 12, "rem": 12, "%": 0.12}  # of 12 px text
_FONT_SIZES_PX: Final = {"x-small": 8, "small": 10, "smaller": 10, "medium": 12, "large": 14, "larger": 14}
_BOLD_BY_WEIGHT: Final = {
    **dict.fromkeys(("normal", "lighter", "100", "200", "300", "400", "500"), False),
    **dict.fromkeys(("bold", "bolder", "600", "700", "800", "900"), True),
}
_LENGTH: Final = re.compile(r"(\d{1,6}(?:\.\d*)?|\.\d+) ?(px|pt|r?em|%|)")
# A comma or a semicolon starts a declaration only before `name:`; `rgb(1, 2, 3)` and `5, 5` are values.
_NEXT_DECLARATION: Final = re.compile(r"[,;](?=\s*+[a-zA-Z-]++\s*+:)")


def look_of(appearance: Appearance) -> Look:
    fields = {name: value for name, value in appearance.items() if name not in (ANIMATED, _FILL_ALPHA)}
    if fields.get("fill") and appearance[_FILL_ALPHA] < 1:
        fields["fill_opacity"] = fields.get("fill_opacity", 1) * appearance[_FILL_ALPHA]
    return Look(**fields) if fields else PLAIN


def length_px(text: str) -> float | None:
    found = _LENGTH.fullmatch(text.strip().lower())
    return round(float(found[1]) * _PX_PER_UNIT[found[2]], 2) if found else None


def _length(field: str, least_px: float, most_px: float) -> Callable[[str], Appearance | None]:
    def read(value: str) -> Appearance | None:
        size_px = length_px(value)
        return {field: size_px} if size_px is not None and least_px <= size_px <= most_px else None

    return read


def _word(field: str, words: Mapping[str, object]) -> Callable[[str], Appearance | None]:
    return lambda value: {field: words[value.lower()]} if value.lower() in words else None


def _fraction(field: str) -> Callable[[str], Appearance | None]:
    def read(value: str) -> Appearance | None:
        found = _LENGTH.fullmatch(value)
        if not found or found[2] not in ("", "%"):
            return None
        return {field: min(1.0, float(found[1]) / (100 if found[2] else 1))}

    return read


def _ink(field: str) -> Callable[[str], Appearance | None]:
    """Lines and text are opaque or absent."""
    return lambda value: {field: ink[0] if ink[1] else "none"} if (ink := parse_colour(value)) else None


def _fill(value: str) -> Appearance | None:
    colour = parse_colour(value)
    return {"fill": colour[0], _FILL_ALPHA: colour[1]} if colour else None


def _dashes(value: str) -> Appearance | None:
    lengths = [length_px(part) for part in re.findall(r"[^\s,\\]+", value.replace("none", "0"))]
    if not lengths or None in lengths:
        return None
    pairs = lengths * 2 if len(lengths) % 2 else lengths
    return {"dashes_px": tuple(pairs) if any(pairs[1::2]) else ()}


def _font_family(value: str) -> Appearance | None:
    names = [name.strip(" \"'\\") for name in value.split(",")]
    return {"font_family": ", ".join(names)} if all(re.fullmatch(r"[\w .-]+", n) for n in names) else None


def _font_size(value: str) -> Appearance | None:
    return _word("font_size_px", _FONT_SIZES_PX)(value) or _length("font_size_px", 1, 400)(value)


_PROPERTIES: Final[Mapping[str, Callable[[str], Appearance | None]]] = {
    "fill": _fill,
    "stroke": _ink("stroke"),
    "color": _ink("text_colour"),
    "stroke-width": _length("stroke_width_px", 0, 100),
    "stroke-dasharray": _dashes,
    "fill-opacity": _fraction("fill_opacity"),
    "opacity": _fraction("opacity"),
    "rx": _length("corner_radius_px", 0, 10_000),
    "ry": _length("corner_radius_px", 0, 10_000),
    "font-family": _font_family,
    "font-size": _font_size,
    "font-weight": _word("bold", _BOLD_BY_WEIGHT),
    "font-style": _word("italic", {"normal": False, "italic": True, "oblique": True}),
    "text-decoration": _word("underline", {"none": False, "underline": True}),
    "text-align": _word("align", {"left": "left", "center": "center", "right": "right"}),
    "animation": lambda value: {ANIMATED: value != "none"},
}
PROPERTY_NAMES: Final = tuple(_PROPERTIES)


def read_styles(source: Source, text: str, at: int) -> Appearance:
    """Declarations such as `fill:#f96,stroke:#333`, which start at the offset `at`."""
    source.spend(at, text.count(":") + text.count(" "))
    appearance: Appearance = {}
    for declaration in _NEXT_DECLARATION.split(text):
        name, _, value = declaration.partition(":")
        if " //" in value or " # " in value:
            source.suspect(at)
        if name.strip(" \t,"):
            starts_at = at + len(name) - len(name.lstrip())
            appearance |= read_property(source, name.strip().lower(), value, starts_at)
        at += len(declaration) + 1
    return appearance


def read_property(source: Source, name: str, value: str, at: int | Span) -> Appearance:
    if name not in _PROPERTIES:
        fixes = spelling_fixes(name, _PROPERTIES) if len(name) < 10 else ()
        source.note("not-drawn", f"drawd does not apply the style {quoted(name)}", at, *fixes)
        return {}
    value = value.replace("!important", "").strip(" \t,;")
    appearance = _PROPERTIES[name](value)
    if appearance is None:
        message = f"{quoted(value)} is no value for `{name}`" if value else f"`{name}` has no value"
        fix = "correct or remove it" if value else "give it one; in front matter, put a `#` colour in quotes"
        source.warn("bad-style", f"{message}, and is passed over", at, fix)
    elif name in ("stroke", "color") and (ink := parse_colour(value)) and 0 < ink[1] < 1:
        source.note("not-drawn", f"`{name}` is drawn opaque; only a fill can be translucent", at)
    return appearance or {}
