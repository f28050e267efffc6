"""Labels. Users' text becomes `Markup` only through this module, so it stays text everywhere.

Nothing that a user wrote is copied into a tag: each tag is written afresh from the tables below.
Patterns are left to `re` to compile on first use, because most labels need none of them.
"""

import html
import re
from collections.abc import Iterator
from typing import Final, NewType

from formats.colours import parse_colour

Markup = NewType("Markup", str)
"""Well-formed HTML with known formatting tags only; line breaks are `<br>`."""

NO_TEXT: Final = Markup("")
HIDDEN_QUOTE: Final = "\ufdd0"
"""A noncharacter that `printable` makes a `"`, for a reader whose strings would end at a real one."""

_INLINE_TAGS: Final = ("b", "strong", "i", "em", "u", "s", "sub", "sup", "small", "code", "span", "font", "a")
_BLOCK_TAGS: Final = ("div", "p", "ul", "ol", "li", "h1", "h2", "h3", "h4", "h5", "h6")
_KEPT_AS: Final = {
    **{name: name for name in (*_INLINE_TAGS, *_BLOCK_TAGS)},
    **dict.fromkeys(("strike", "del"), "s"),
    **dict.fromkeys(("tt", "kbd", "samp"), "code"),
    **dict.fromkeys(("big", "mark", "td"), "span"),
    **dict.fromkeys(("center", "pre", "blockquote", "table", "thead", "tbody", "tr"), "div"),
    "ins": "u",
    "th": "b",
}
_CLOSED_BY_NEXT: Final = ("li", "p", "td", "th", "tr")
_IDLE_WHEN_BARE: Final = ("a", "span", "div", "font", "table", "thead", "tbody")
_MAX_OPEN_TAGS: Final = 32

_LENGTH: Final = r"\d{1,3}(?:\.\d{1,4})?(?:px|pt|r?em|%)?"
_STYLE_VALUES: Final = {
    "font-size": rf"{_LENGTH}|(?:x{{1,2}}-)?(?:small|large)|medium|smaller|larger",
    "font-weight": r"normal|bold|bolder|lighter|[1-9]00",
    "font-style": r"normal|italic|oblique",
    "font-family": r"[\w ,'-]{1,200}",
    "text-decoration": r"none|underline|line-through",
    "text-align": r"left|center|right",
    "line-height": _LENGTH,
    "margin": rf"{_LENGTH}(?: {_LENGTH}){{0,3}}",
    **{f"margin-{side}": _LENGTH for side in ("top", "right", "bottom", "left")},
}
_COLOUR_STYLES: Final = {
    "color": "color",
    "background-color": "background-color",
    "background": "background-color",
}
_STYLE_BY_ATTRIBUTE: Final = {"color": "color", "face": "font-family", "align": "text-align"}
_FONT_SIZES_PX: Final = {"1": 10, "2": 13, "3": 16, "4": 18, "5": 24, "6": 32, "7": 48}

_ATTRIBUTE: Final = r"""([\w:-]++)\s*+=\s*+(?:"([^"<>]*+)"|'([^'<>]*+)'|([^\s"'<>]++))"""
_TAG: Final = rf"<(?P<closes>/?)(?P<name>[a-zA-Z][a-zA-Z0-9]*+)(?P<attributes>(?:\s*+{_ATTRIBUTE})*+)\s*+/?>"
_ENTITY: Final = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});"
_ADDRESS: Final = r"(?:://|\?[\w.%-]++[=&])\S*+"
# Browsers decode the oldest entities without their `;`. Few words start like `lt`, `gt` or `nbsp`.
_BARE_ENTITY: Final = (
    r"&(?:nbsp|lt|gt)(?!\w++=)|&#[0-9]{1,7}+|&#[xX][0-9a-fA-F]{1,6}+|&[a-zA-Z0-9]{2,6}+(?!\w|[\w.-]*+=)"
)
_BLOCK_EDGES: Final = rf"(?:</?(?:hr|{'|'.join(_BLOCK_TAGS)})\b[^<>]*>)+"
_UNPRINTABLE: Final = {
    **dict.fromkeys((*range(0x09), *range(0x0E, 0x20), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF)),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    **dict.fromkeys((0x0B, 0x0C, 0x0D, 0x85, 0x2028, 0x2029), "\n"),
    ord(HIDDEN_QUOTE): '"',
}


def printable(text: str) -> str:
    """`text` with one kind of line end, and without the control characters that XML or a terminal minds."""
    return text if text.isprintable() else text.replace("\r\n", "\n").translate(_UNPRINTABLE)


def from_text(text: str) -> Markup:
    """Plain text, every character of which is to be shown."""
    return Markup(html.escape(printable(text), quote=False).replace("\n", "<br>"))


def from_html(text: str) -> Markup:
    """Keep known formatting tags and entities; whatever else looks like markup is shown as text.

    An image is replaced by its `alt` text and an unsafe link by its text; `losses` tells of both.
    """
    return Markup("".join(_pieces(printable(text)))) if "<" in text else from_text(decode_entities(text))


def losses(text: str) -> list[str]:
    """What `from_html` leaves out of `text` that its author would miss, in words for a warning."""
    lost = []
    for tag in _meant_tags(text) if "<" in text else ():
        name, attributes = tag["name"].lower(), _attributes(tag)
        if name == "img" and attributes:
            lost.append("an image")
        elif name == "a" and attributes.get("href") and not is_safe_link(attributes["href"]):
            lost.append("a link that is not `http`, `https`, `mailto` or relative")
    return list(dict.fromkeys(lost))


def to_text(markup: str) -> str:
    """The text that a reader sees, with a newline for each line break and between blocks."""
    if "<" in markup:
        blocks = (re.sub(r"(?i)</?br\s*/?>", "\n", block) for block in re.split(_BLOCK_EDGES, markup))
        markup = "\n".join(filter(None, (re.sub(r"<[^<>]*>", "", block) for block in blocks)))
    return decode_entities(markup)


def decode_entities(text: str) -> str:
    """In an address only whole entities count, so `?a=1&region=eu&copy` stays as it is."""
    if "&" not in text:
        return text
    pieces = re.split(f"({_ADDRESS})", text)
    patterns = (f"{_ENTITY}|{_BARE_ENTITY}", _ENTITY)
    return "".join(re.sub(patterns[index % 2], _decode_entity, piece) for index, piece in enumerate(pieces))


def is_safe_link(url: str) -> bool:
    """Whether a link is `http`, `https`, `mailto`, to a page of the file, or relative."""
    if not url or not url.isprintable() or url[0].isspace():
        return False
    # An entity could spell a scheme. Two slashes name a host, which from a local file is a network share.
    if re.match(r"(?:[^/?]*|/)&(?:#|\w+;)|[/\\]{2}", url):
        return False
    scheme = re.match(r"([^/?#:]*):", url)
    return not scheme or scheme[1].lower() in ("http", "https", "mailto") or url.startswith("data:page/id,")


def _decode_entity(entity: re.Match[str]) -> str:
    decoded = html.unescape(entity[0])
    # `unescape` also takes a known prefix, making `&region;` into `®ion;`.
    return entity[0] if len(decoded) > (2 if entity[0].endswith(";") else 1) else printable(decoded)


def _pieces(text: str) -> Iterator[str]:
    open_names: list[str] = []
    position = 0
    for tag in _meant_tags(text):
        written = _rewrite(tag, open_names)
        if written is not None:
            yield from_text(decode_entities(text[position : tag.start()]))
            yield written
            position = tag.end()
    yield from_text(decode_entities(text[position:]))
    yield _close_from(0, open_names)


def _meant_tags(text: str) -> Iterator[re.Match[str]]:
    tags = list(re.finditer(_TAG, text))
    last_closed_at = {tag["name"].lower(): tag.start() for tag in tags if tag["closes"]}
    for tag in tags:
        if tag.start() <= last_closed_at.get(tag["name"].lower(), -1) or not _is_placeholder(tag):
            yield tag


def _is_placeholder(unclosed: re.Match[str]) -> bool:
    """Whether a tag that is never closed is really text, as in `List<B>` or `add <div id=app> here`."""
    name = unclosed["name"]
    if name.lower() in ("br", "hr") or name == "li":
        return False
    if unclosed["attributes"]:
        is_styled = _safe_attributes("font" if name.lower() == "font" else "span", _attributes(unclosed))
        if name.lower() in ("img", "li", "tr", "td", "th") or (
            is_styled and unclosed.end() < len(unclosed.string)
        ):
            return False
    starts_word = unclosed.start() == 0 or unclosed.string[unclosed.start() - 1] in " \n>"
    formats_something = unclosed.string[unclosed.end() : unclosed.end() + 1].strip()
    is_idle = name in _IDLE_WHEN_BARE and not is_safe_link(_attributes(unclosed).get("href", ""))
    if is_idle and formats_something != "<":
        return True
    return not (name.islower() and starts_word and formats_something)


def _rewrite(tag: re.Match[str], open_names: list[str]) -> str | None:
    """What to write for a tag, keeping `open_names` up to date. None if it is to be shown as text."""
    name = tag["name"].lower()
    if name in ("br", "hr"):
        return f"<{name}>"
    if name == "img" and tag["attributes"]:
        return from_text(_attributes(tag).get("alt", ""))
    if name not in _KEPT_AS:
        return None
    if tag["closes"]:
        depths = [depth for depth, open_name in enumerate(open_names) if open_name == name]
        return _close_from(depths[-1], open_names) if depths else ""
    if len(open_names) == _MAX_OPEN_TAGS:
        return None
    before = _close_from(-1, open_names) if name in _CLOSED_BY_NEXT and open_names[-1:] == [name] else ""
    open_names.append(name)
    gap = " " if name in ("td", "th") else ""
    return f"{before}{gap}<{_KEPT_AS[name]}{_safe_attributes(name, _attributes(tag))}>"


def _close_from(depth: int, open_names: list[str]) -> str:
    closers = "".join(f"</{_KEPT_AS[name]}>" for name in reversed(open_names[depth:]))
    del open_names[depth:]
    return closers


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    found = re.findall(_ATTRIBUTE, tag["attributes"])
    return {name.lower(): decode_entities("".join(values)).strip() for name, *values in found}


def _safe_attributes(name: str, attributes: dict[str, str]) -> str:
    declared = [(style, attributes[key]) for key, style in _STYLE_BY_ATTRIBUTE.items() if key in attributes]
    if name == "font" and attributes.get("size") in _FONT_SIZES_PX:
        declared.append(("font-size", f"{_FONT_SIZES_PX[attributes['size']]}px"))
    declared += (part.partition(":")[::2] for part in attributes.get("style", "").split(";"))
    style = ";".join(filter(None, (_safe_declaration(key, value) for key, value in declared)))
    link = attributes.get("href", "") if name == "a" else ""
    kept = {"href": link if is_safe_link(link) else "", "style": style}
    return "".join(f' {key}="{html.escape(value)}"' for key, value in kept.items() if value)


def _safe_declaration(key: str, value: str) -> str | None:
    key, value = key.strip().lower(), value.replace("!important", "").replace('"', "'").strip()
    if key in _COLOUR_STYLES:
        colour = parse_colour(value)
        if not colour or colour[0] == "none":
            return None
        return f"{_COLOUR_STYLES[key]}:{colour[0]}"
    if key in _STYLE_VALUES and re.fullmatch(_STYLE_VALUES[key], value, re.IGNORECASE):
        return f"{key}:{value if key == 'font-family' else value.lower()}"
    return None
