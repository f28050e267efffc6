"""Users' own libraries: drawd's YAML format, and draw.io's `<mxlibrary>`. Nothing here reads a file."""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from html import unescape
from typing import Any, Final

from converter.export.embedded import safe_image
from converter.icons.model import Icon, Library, slug, squashed
from converter.icons.stencils import parse_xml
from formats.diagnostics import Span
from formats.drawio.compressed import Expander, ExpansionError
from formats.drawio.stamps import text_hash
from formats.limits import DEFAULT_LIMITS
from formats.structured.fields import Fields
from formats.structured.tree import Map, Scalar, Value, load

ImageLoader = Callable[[Scalar], bytes | None]  # gives None for a mistake, which it has reported

_ICON_KEYS: Final = ("style", "image", "title", "category", "words", "width", "height")
_IMAGE_STYLE: Final = "shape=image;html=1;verticalLabelPosition=bottom;verticalAlign=top;aspect=fixed;image="
_NO_CATEGORY: Final = "other"
_SIDE_PX: Final = 60
_LONGEST_PX: Final = 2000
_RESAVE: Final = "save the library again from draw.io"


def read_library(stem: str, text: str, fields: Fields, load_image: ImageLoader) -> Library:
    """`stem` is the file's name, which the library takes unless it says another. Mistakes go to `fields`."""
    if text.lstrip().startswith("<"):
        name, icons = slug(stem), _read_mxlibrary(slug(stem), text, fields)
    else:
        top = fields.mapping(load(text, fields), "a library", ("library", "icons"))
        name = slug(fields.text(top.get("library"), "`library`") or stem)
        icons = _read_icons(name, fields.mapping(top.get("icons"), "`icons`"), fields, load_image)
    return Library(name, text_hash(repr(icons)), tuple(icons))


def _read_icons(library: str, entries: Map, fields: Fields, load_image: ImageLoader) -> list[Icon]:
    icons = []
    keys: dict[str, str] = {}
    for key, value in entries.entries.items():
        if (first := keys.setdefault(squashed(key), key)) != key:
            message = f"`{first}` and `{key}` are one name, as letter case and punctuation do not count"
            fields.report("duplicate-key", message, entries.key_spans[key], "rename one")
        if isinstance(value, Scalar):  # short for its image or its style
            is_file = re.fullmatch(r"(?i)[^=;]+\.(svg|png|jpe?g|gif|webp)", value.text)
            value = Map({"image" if is_file else "style": value}, {}, value.span)
        mistakes = len(fields.diagnostics)
        entry = fields.mapping(value, f"the icon `{key}`", _ICON_KEYS)
        if (entry.get("style") or entry.get("image")) is None and len(fields.diagnostics) == mistakes:
            message = f"the icon `{key}` has neither `image` nor `style`"
            fields.report("missing-key", message, entries.key_spans[key], "add `image: NAME.svg`")
        texts = {each: fields.text(entry.get(each), f"`{each}`") for each in ("style", "title", "category")}
        width, height = (
            fields.number(entry.get(side), f"`{side}`", minimum=1, maximum=_LONGEST_PX)
            for side in ("width", "height")
        )
        icons.append(
            Icon(
                f"{library}/{slug(key)}",
                texts["title"] or key,
                slug(texts["category"] or _NO_CATEGORY),
                _image_style(entry.get("image"), fields, load_image) + (texts["style"] or ""),
                width or height or _SIDE_PX,
                height or width or _SIDE_PX,
                " ".join(word.text for word in fields.texts(entry.get("words"), "`words`")),
            )
        )
    return icons


def _image_style(value: Value | None, fields: Fields, load_image: ImageLoader) -> str:
    if not (fields.text(value, "`image`") and isinstance(value, Scalar)):
        return ""
    if (content := load_image(value)) is None:
        return ""
    if value.text.lower().endswith(".svg"):
        content = content.replace(b"\r\n", b"\n")  # git may have changed them
    if style := _embedding(f"data:image/any,{b64encode(content).decode()}"):
        return style
    message = f"`{value.text}` is no SVG, PNG, JPEG, GIF or WebP image"
    fields.report("bad-library", message, value.span, "save it in one of these formats")
    return ""


def _embedding(uri: str) -> str:
    """A style cannot hold `;`, so draw.io leaves out `;base64`."""
    safe = safe_image(uri)
    return f"{_IMAGE_STYLE}{safe.replace(';base64', '')};" if safe else ""


def _read_mxlibrary(library: str, text: str, fields: Fields) -> list[Icon]:
    root, expander = parse_xml(text.strip().encode()), Expander(DEFAULT_LIMITS)
    if root is None or root.tag != "mxlibrary":
        fields.report("bad-library", "this is no `<mxlibrary>`, or it is damaged", Span(1), _RESAVE)
        return []
    icons: dict[str, Icon] = {}
    try:
        for count, entry in enumerate(json.loads(root.text or "[]"), 1):
            title, style = str(entry.get("title") or ""), _entry_style(entry, expander)
            name = slug(title) or str(count)
            name = f"{name}-{count}" if name in icons else name
            width, height = (max(1, min(_LONGEST_PX, float(entry.get(side) or _SIDE_PX))) for side in "wh")
            words = str(entry.get("tags") or "")
            icons[name] = Icon(f"{library}/{name}", title, _NO_CATEGORY, style, width, height, words)
    except (
        ValueError,
        TypeError,
        AttributeError,
        LookupError,
        OverflowError,
        RecursionError,
        ExpansionError,
    ):
        message = f"entry {len(icons) + 1} of this library is damaged"
        fields.report("bad-library", message, Span(root.sourceline or 1), _RESAVE)  # type: ignore[arg-type]
    return list(icons.values())


def _entry_style(entry: Any, expander: Expander) -> str:
    """Empty for an entry of several cells. Raises if it is damaged."""
    if "xml" not in entry:
        address = entry["data"]
        is_embedded = address.startswith("data:")
        if style := _embedding(address) if is_embedded else f"{_IMAGE_STYLE}{address.replace(';', '%3B')};":
            return style
        raise ValueError
    xml = entry["xml"].strip()
    xml = unescape(xml) if xml.startswith("&lt;") else xml
    if (model := parse_xml(xml.encode() if xml.startswith("<") else expander.expand(xml))) is None:
        raise ValueError
    cells = [cell for cell in model.iter("mxCell") if cell.get("vertex") or cell.get("edge")]
    return (cells[0].get("style") or "html=1;") if len(cells) == 1 and cells[0].get("vertex") else ""
