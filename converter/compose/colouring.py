"""Style keys for the look that a source chose, and colours that stay readable on it."""

import re
from functools import lru_cache
from typing import Final

from converter.compose.themes import Theme, Tone
from converter.compose.themes.model import DARK_INK
from converter.shapes import style_number
from formats.colours import contrast_ratio, parse_colour
from formats.diagram import PLAIN, Look
from formats.drawio.document import Style, format_number, parse_style

TEXT_CONTRAST: Final = 4.5  # WCAG AA
LINE_CONTRAST: Final = 3.0
_FULLY_ROUNDED_PX: Final = 16  # an `arcSize` from which a corner is more than slightly rounded
_FAINTEST_TEXT: Final = 0.75  # the label of a faded shape stays readable, unless the shape is hidden
_BORDER_SHADE: Final = 0.35
_FONT_STYLE_BITS: Final = {"bold": 1, "italic": 2, "underline": 4}


def overlaid(*styles: Style) -> Style:
    """Later keys win, and move to the end: draw.io applies a named style where it stands."""
    merged: Style = {}
    for style in styles:
        for key, value in style.items():
            merged.pop(key, None)
            merged[key] = value
    return merged


def tone_style(tone: Tone) -> Style:
    style: Style = {"fillColor": tone.fill, "strokeColor": tone.stroke, "fontColor": tone.text}
    if tone.fill != "none":
        style |= {"gradientColor": tone.gradient} if tone.gradient != "none" else {}
        style |= {"shadow": "1"} if tone.has_shadow else {}
    return style | parse_style(tone.style)


def cornered(style: Style, tone: Tone) -> Style:
    """A shape's style, with its rounded corners as the theme has them."""
    if tone.roundness == (1, 1) or style.get("absoluteArcSize") != "1":
        return style
    usual_px = style_number(style, "arcSize")
    arc_px = round(usual_px * tone.roundness[usual_px >= _FULLY_ROUNDED_PX])
    return style | ({"arcSize": str(arc_px)} if arc_px else {"rounded": "0"})


def looks_style(*looks: Look, is_bold: bool = False, stroke_width_px: float = 1) -> Style:
    """Later looks win. `is_bold` and `stroke_width_px` are what holds if none of them says otherwise."""
    chosen = {
        name: value
        for look in looks
        if look is not PLAIN
        for name in Look.__slots__
        if (value := getattr(look, name)) is not None
    }
    if not chosen:
        return {}
    look = Look(**chosen)
    numbers = {
        "strokeWidth": look.stroke_width_px or None,
        "fontSize": look.font_size_px,
        "opacity": _percent(look.opacity),
        "textOpacity": _percent(look.opacity and max(look.opacity, _FAINTEST_TEXT)),
        "fillOpacity": _percent(look.fill_opacity),
    }
    if _FONT_STYLE_BITS.keys() & chosen.keys():
        faces = {"bold": is_bold, **chosen}
        numbers["fontStyle"] = sum(bit for name, bit in _FONT_STYLE_BITS.items() if faces.get(name))
    style: Style = {
        "fillColor": look.fill,
        "strokeColor": "none" if look.stroke_width_px == 0 else look.stroke,
        "fontColor": look.text_colour,
        "fontFamily": re.sub(r"[^\w ,-]", "", look.font_family or "").strip(),
        "align": look.align,
        **{key: format_number(number) for key, number in numbers.items() if number is not None},
    }
    if look.corner_radius_px is not None:
        style |= {"rounded": "1", "absoluteArcSize": "1", "arcSize": format_number(2 * look.corner_radius_px)}
    if look.dashes_px is not None:
        unit = look.stroke_width_px or stroke_width_px  # draw.io measures dashes in line widths
        style["dashed"] = "1" if any(look.dashes_px) else "0"
        style["dashPattern"] = " ".join(format_number(round(dash / unit, 2)) for dash in look.dashes_px)
    return {key: value for key, value in style.items() if value}


def seen_colour(style: Style, key: str, behind: str) -> str:
    """The `#rrggbb` that a fill of a resolved style shows on the colour behind it."""
    opacity = style_number(style, "opacity", 100) * style_number(style, "fillOpacity", 100) / 10_000
    return _mixed(behind, style.get(key) or "none", max(0, min(1, opacity)))


@lru_cache(maxsize=1024)
def readable(preferred: str, behind: str, contrast: float = TEXT_CONTRAST, dark_ink: str = DARK_INK) -> str:
    """`preferred` if it stands out enough, else a dark or light ink. One of them always does."""
    inks = (preferred, dark_ink, "#ffffff", "#000000")
    return next(ink for ink in inks if contrast_ratio(_mixed(behind, ink, 1), behind) >= contrast)


def paint_for(
    resolved: Style, chosen: Style, behind: str, fill_key: str | None, theme: Theme | None
) -> Style:
    """The text and border colours that a vertex needs, given the keys that its source chose.

    `fill_key` names the fill under the text; None if the text is beside the shape.
    `theme` is None for a style that is kept as written.
    """
    paint: Style = {}
    under_text = seen_colour(resolved, fill_key, behind) if fill_key else behind
    ink = resolved.get("fontColor") or "none"
    dark_ink = theme.dark_ink if theme else DARK_INK
    if "fontColor" not in chosen and (better := readable(ink, under_text, dark_ink=dark_ink)) != ink:
        paint["fontColor"] = better
    if theme and chosen:
        paint |= _without_effects(resolved, chosen)
    has_border = resolved.get("strokeColor") != "none"
    if theme and has_border and "strokeColor" not in chosen and chosen.get("fillColor", "none") != "none":
        paint["strokeColor"] = _mixed(
            _mixed(behind, resolved["fillColor"] or "none", 1), dark_ink, _BORDER_SHADE
        )
    return paint


def _without_effects(resolved: Style, chosen: Style) -> Style:
    """A theme's gradient is made for its own fill, and its shadow would show through a clear one."""
    off: Style = {}
    if "fillColor" in chosen and resolved.get("gradientColor", "none") != "none":
        off["gradientColor"] = "none"
    is_clear = chosen.get("fillColor") == "none" or not chosen.keys().isdisjoint(("opacity", "fillOpacity"))
    if is_clear and resolved.get("shadow") == "1":
        off["shadow"] = "0"
    return {key: value for key, value in off.items() if key not in chosen}


@lru_cache(maxsize=1024)
def _mixed(under: str, over: str, share: float) -> str:
    colour, alpha = parse_colour(over) or ("none", 0)
    if colour == "none":
        return under
    channels = zip(bytes.fromhex(under[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(old + (new - old) * share * alpha) for old, new in channels).hex()


def _percent(fraction: float | None) -> int | None:
    return None if fraction is None else round(100 * fraction)
