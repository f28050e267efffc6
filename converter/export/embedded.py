"""Images that a document holds as `data:` URIs, made safe to publish and to render."""

import re
from base64 import b64decode, b64encode
from functools import lru_cache
from typing import Final
from urllib.parse import unquote_to_bytes

_SVG: Final = "{http://www.w3.org/2000/svg}"
_SIGNATURES: Final = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}
_MAX_NESTING: Final = 3
_NEVER_DRAWN: Final = {_SVG + name for name in ("script", "foreignObject", "metadata", "set", "animate")}
_IMAGES: Final = (f"{_SVG}image", f"{_SVG}feImage")
_OUTSIDE_REFERENCE: Final = r"""(?i)@import[^;]*;?|url\((?![\s'"]*(?:#|data:))[^)]*\)?"""


@lru_cache(maxsize=64)
def safe_image(uri: str, depth: int = 0) -> str | None:
    """A `data:` URI of the same picture that names no file or host, or None if `uri` holds no picture."""
    header, _, payload = uri.partition(",")
    if not header.startswith("data:image/") or depth > _MAX_NESTING:
        return None
    content = unquote_to_bytes(payload.encode(errors="replace"))
    # A style cannot hold `;`, so draw.io leaves out `;base64`.
    if not content.lstrip().startswith(b"<"):
        try:
            content = b64decode(content + b"==")
        except ValueError:
            return None
    # Browsers go by the content, whatever type the URI states.
    kind = next((kind for signature, kind in _SIGNATURES.items() if content.startswith(signature)), None)
    if kind is None:
        kind, content = "svg+xml", _confined_svg(content, depth)
    return f"data:image/{kind};base64,{b64encode(content).decode()}" if content else None


def _confined_svg(content: bytes, depth: int) -> bytes:
    """Only what draws, and nothing that reaches out: resvg would read any file that an image names."""
    from lxml import etree  # most pictures have no such image

    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError:
        return b""
    # The parser fills entities into attributes whatever it is told, so no image may declare any.
    if root.tag != f"{_SVG}svg" or b"<!ENTITY" in content.replace(b"\0", b""):
        return b""
    for element in list(root.iter()):
        parent = element.getparent()
        if parent is not None and (element.tag in _NEVER_DRAWN or not str(element.tag).startswith(_SVG)):
            parent.remove(element)
            continue
        if element.tag == f"{_SVG}style":
            element.text = re.sub(_OUTSIDE_REFERENCE, "", element.text or "")
        for key, value in element.items():
            kept = _confined_value(element.tag, str(key).rpartition("}")[2], str(value), depth)
            if kept is None:
                del element.attrib[key]
            else:
                element.set(key, kept)
    return etree.tostring(root)


def _confined_value(tag: str, name: str, value: str, depth: int) -> str | None:
    if name == "href" and tag in _IMAGES:
        return safe_image(value.strip(), depth + 1)
    if name == "href":
        return value if value.startswith("#") else None
    if name.startswith("on") or name in ("content", "base"):  # draw.io keeps a whole diagram in `content`
        return None
    return re.sub(_OUTSIDE_REFERENCE, "none", value)
