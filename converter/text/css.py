"""What tags and inline styles do to text, with a browser's defaults."""

import re
from collections.abc import Mapping
from typing import Final, NamedTuple

from converter.text.model import Font

MAX_FONT_PX: Final = 1000
_BOLD: Final = "font-weight:bold;"
_DEFAULT_CSS_BY_TAGS: Final = {
    "b strong th": _BOLD,
    "i em cite var dfn": "font-style:italic",
    "u ins": "text-decoration:underline",
    "s strike del": "text-decoration:line-through",
    "code tt kbd samp": "font-family:monospace",
    "small": "font-size:smaller",
    "big": "font-size:larger",
    "sub": "font-size:smaller;vertical-align:sub",
    "sup": "font-size:smaller;vertical-align:super",
    "mark": "background-color:#ffff00;color:#000000",
    "center caption": "text-align:center",
    "nobr": "white-space:nowrap",
    "p dl": "margin:1em 0",
    "pre": "margin:1em 0;font-family:monospace;white-space:pre",
    "blockquote": "margin:1em 40px",
    "dd": "margin-left:40px",
    "ul ol": "margin:1em 0;padding-left:40px",
    "hr": "margin:.5em 0",
    "h1": _BOLD + "font-size:2em;margin:.67em 0",
    "h2": _BOLD + "font-size:1.5em;margin:.83em 0",
    "h3": _BOLD + "font-size:1.17em;margin:1em 0",
    "h4": _BOLD + "margin:1.33em 0",
    "h5": _BOLD + "font-size:.83em;margin:1.67em 0",
    "h6": _BOLD + "font-size:.67em;margin:2.33em 0",
}
_DEFAULT_CSS: Final = {tag: css for tags, css in _DEFAULT_CSS_BY_TAGS.items() for tag in tags.split()}
BLOCK_TAGS: Final = frozenset(
    {"div", "p", "pre", "blockquote", "center", "hr", "ul", "ol", "li", "dl", "dt", "dd", "caption"}
    | {"table", "tr", "td", "th"}
    | {f"h{level}" for level in range(1, 7)}
)
_LINK_CSS: Final = "color:#0000ee;text-decoration:underline"
_PROPERTY_BY_FONT_ATTRIBUTE: Final = {"color": "color", "face": "font-family"}
_PROPERTY_BY_TABLE_ATTRIBUTE: Final = {
    "width": "width",
    "height": "height",
    "bgcolor": "background-color",
    "valign": "vertical-align",
    "cellspacing": "border-spacing",
}
_SIDES: Final = ("left", "top", "right", "bottom")
_BORDER_STYLES: Final = ("solid", "dashed", "dotted", "double", "inset", "outset", "groove", "ridge")
_PX_BY_FONT_TAG_SIZE: Final = (10, 13, 16, 18, 24, 32, 48)
_SIZE_BY_KEYWORD: Final = {
    "smaller": "83.333%",
    "larger": "120%",
    "xx-small": "9px",
    "x-small": "10px",
    "small": "13px",
    "medium": "16px",
    "large": "18px",
    "x-large": "24px",
    "xx-large": "32px",
}
_PX_BY_UNIT: Final = {"px": 1, "": 1, "pt": 4 / 3, "rem": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_EM_BY_UNIT: Final = {"em": 1, "%": 0.01}
_INHERITING: Final = ("", "inherit", "initial", "unset", "currentcolor")
_ALIGNS: Final = {"left": "left", "start": "left", "justify": "left", "center": "center", "right": "right"}


class Box(NamedTuple):
    """What a block does to the lines in it."""

    indent: float = 0
    align: str | None = None
    margin_top: float = 0
    margin_bottom: float = 0
    line_height: float = 1.2  # in font sizes
    keeps_spaces: bool = False
    outdent: float = 0
    wraps: bool = True


class Frame(NamedTuple):
    """What lies between the margin of a block or a table's cell and its content."""

    left: float = 0  # the padding and the border on each side
    top: float = 0
    right: float = 0
    bottom: float = 0
    background: str | None = None
    border: str | None = None
    border_px: float = 0
    width: str = ""  # as written, since a percentage needs the room around it
    height: str = ""


def declarations_of(tag: str, attributes: Mapping[str, str]) -> dict[str, str]:
    """The element's CSS: the tag's defaults, then old-style attributes, then its `style`."""
    css = _parse(_LINK_CSS if tag == "a" and "href" in attributes else _DEFAULT_CSS.get(tag, ""))
    if "align" in attributes and tag != "table":
        css["text-align"] = attributes["align"].lower()
    if tag in ("table", "tr", "td", "th"):
        css |= {
            to: attributes[name].lower()
            for name, to in _PROPERTY_BY_TABLE_ATTRIBUTE.items()
            if name in attributes
        }
    if tag == "font":
        css |= {
            to: attributes[name] for name, to in _PROPERTY_BY_FONT_ATTRIBUTE.items() if name in attributes
        }
        if size := re.fullmatch(r"([+-]?)\d", attributes.get("size", "")):
            step = int(size[0]) + (3 if size[1] else 0)
            css["font-size"] = f"{_PX_BY_FONT_TAG_SIZE[min(max(step, 1), 7) - 1]}px"
    return css | _parse(attributes.get("style", ""))


def font_of(parent: Font, css: Mapping[str, str], link: str | None, is_block: bool) -> Font:
    if not css:
        return parent
    written_size, weight = css.get("font-size", ""), css.get("font-weight", "")
    size = _length(_SIZE_BY_KEYWORD.get(written_size, written_size), parent.size)
    decoration = css.get("text-decoration-line") or css.get("text-decoration", "")
    rises = {"super": parent.size / 3 + 1, "sub": -parent.size / 5 - 1}
    return Font(
        size=parent.size if size is None else min(max(size, 0), MAX_FONT_PX),
        bold=weight.startswith(("bold", "6", "7", "8", "9")) if weight else parent.bold,
        italic=css["font-style"] != "normal" if "font-style" in css else parent.italic,
        underline=parent.underline or "underline" in decoration,
        strike=parent.strike or "line-through" in decoration,
        family=css.get("font-family", parent.family),
        colour=css.get("color", parent.colour),
        background=None if is_block else _background(css) or parent.background,
        link=link or parent.link,
        rise=parent.rise + rises.get(css.get("vertical-align", ""), 0),
    )


def box_of(parent: Box, css: Mapping[str, str], font_px: float, is_block: bool) -> Box:
    if spacing := css.get("white-space") or css.get("text-wrap-mode") or css.get("text-wrap"):
        parent = parent._replace(keeps_spaces=spacing in ("pre", "pre-wrap"), wraps=spacing != "nowrap")
    if not is_block:
        return parent
    left, top, right, bottom = (_length(css.get(f"margin-{side}", ""), font_px) or 0 for side in _SIDES)
    frame = frame_of(css, font_px)
    written_height = css.get("line-height", "")
    line_px = _length(written_height + "em" if written_height[-1:].isdigit() else written_height, font_px)
    return Box(
        indent=max(parent.indent + left + frame.left, 0),
        align=_ALIGNS.get(css.get("text-align", ""), parent.align),
        margin_top=top,
        margin_bottom=bottom,
        line_height=abs(line_px) / font_px if line_px and font_px else parent.line_height,
        keeps_spaces=parent.keeps_spaces,
        outdent=max(parent.outdent + right + frame.right, 0),
        wraps=parent.wraps,
    )


def frame_of(css: Mapping[str, str], font_px: float) -> Frame:
    border, border_px = None, 0.0
    words = re.findall(r"[^\s(]+(?:\([^)]*\))?", css["border"]) if "border" in css else []
    if any(word in _BORDER_STYLES for word in words):
        lengths = {word: _length(word, font_px) for word in words if word not in _BORDER_STYLES}
        border_px = abs(next((px for px in lengths.values() if px is not None), 3))
        border = next((word for word, px in lengths.items() if px is None), "#000000")
    left, top, right, bottom = (
        max(_length(css.get(f"padding-{side}", ""), font_px) or 0, 0) + border_px for side in _SIDES
    )
    size = css.get("width", ""), css.get("height", "")
    return Frame(left, top, right, bottom, _background(css), border, border_px, *size)


def size_px(written: str, whole_px: float | None) -> float | None:
    """A width or height. A percentage counts only where the whole is known."""
    if written.endswith("%"):
        return None if whole_px is None else _length(written, whole_px)
    return _length(written, Font().size)


def _background(css: Mapping[str, str]) -> str | None:
    return css.get("background-color") or css.get("background")


def _parse(css: str) -> dict[str, str]:
    declarations: dict[str, str] = {}
    for declaration in css.split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        name = name.lower()
        value = value if name == "font-family" else value.lower().removesuffix("!important").rstrip()
        if value in _INHERITING:
            continue
        if name in ("margin", "padding"):
            sides = value.split()
            top, right, bottom = (sides * 3)[:3]
            left = sides[3] if len(sides) > 3 else right
            declarations |= {f"{name}-top": top, f"{name}-bottom": bottom, f"{name}-left": left}
            declarations[f"{name}-right"] = right
        else:
            declarations[name] = value
    return declarations


def _length(written: str, em_px: float) -> float | None:
    found = re.fullmatch(r"(-?(?:\d{1,5}(?:\.\d*)?|\.\d+))([a-z%]*)", written) if written else None
    if not found:
        return None
    px_per_unit = _PX_BY_UNIT.get(found[2]) or _EM_BY_UNIT.get(found[2], 0) * em_px
    return float(found[1]) * px_per_unit if px_per_unit else None
