"""Reads a PNG's pixels back, for the faults that a renderer does not report."""

from collections.abc import Iterator
from math import ceil, floor
from typing import Final
from unicodedata import category

from PIL.Image import Image

from converter.export import paint
from converter.export.picture import Picture
from converter.export.png import export_png, frame_of
from converter.export.raster import pixels_of
from converter.export.svg import MARGIN_PX
from converter.geometry import Rect
from converter.view import Label, view_page
from formats.diagnostics import Diagnostic, Severity, warning
from formats.drawio.document import Page, Style

Box = tuple[int, int, int, int]  # left, top, right and bottom, in pixels

_LEAST_BOX_PX: Final = 3  # smaller text may fall between the pixels
_LEAST_MARGIN_PX: Final = 2
_MAX_LABELS_NAMED: Final = 5
_MAX_TEXT_SHOWN: Final = 40
_USE_SVG: Final = "compare it with the SVG; if that is right, please report this, with the file"


def checked_png(drawn: Picture, page: Page, scale: float) -> Picture:
    """`drawn` is the page's SVG."""
    svg = drawn.content.decode()
    png = export_png(svg, scale)
    return Picture(png.content, drawn.diagnostics + png.diagnostics + read_back(png.content, svg, page))


def read_back(png: bytes, svg: str, page: Page) -> tuple[Diagnostic, ...]:
    """`png` was rendered from `svg`, which shows `page`."""
    image, frame, view = pixels_of(png), frame_of(svg), view_page(page)
    zoom = image.width / frame.width
    boxes = {
        item: box
        for item in view.items
        if item.label and (box := _text_box(item.label, item.style, frame, image))
    }
    inkless = {item.cell.id: item.label for item, box in boxes.items() if _is_flat(image.crop(box))}
    if view.items and len(inkless) == len(boxes) and _is_flat(image):
        message = f"the PNG of page `{page.name}` is blank, though the page is not empty"
        return (warning("picture.blank", message, None, "give its shapes a colour", _USE_SVG),)
    found = []
    if zoom * MARGIN_PX >= _LEAST_MARGIN_PX and (sides := list(_inked_sides(image))):
        message = f"the PNG of page `{page.name}` is cut off: ink touches its {' and '.join(sides)} border"
        found.append(
            Diagnostic("picture.clipped", message, None, Severity.WARNING, "", {"sides": sides}, (_USE_SVG,))
        )
    if inkless:
        found.append(_no_ink(page, {key: label.block.text for key, label in inkless.items() if label}))
    return tuple(found)


def _text_box(label: Label, style: Style, frame: Rect, image: Image) -> Box | None:
    """Inside the label's own background and border. None for a label that is not meant to show."""
    is_seen = any(category(character)[0] not in "ZCM" for character in label.block.text)
    if not is_seen or style.get("fontColor") == "none" or not paint.opacity(style, "textOpacity"):
        return None
    text = label.bounds
    inner = text.grown(-min(1, text.width / 4, text.height / 4)).moved(-frame.x, -frame.y)
    across, down = image.width / frame.width, image.height / frame.height
    left, right = max(floor(inner.x * across), 0), min(ceil(inner.right * across) - 1, image.width)
    top, bottom = max(floor(inner.y * down), 0), min(ceil(inner.bottom * down) - 1, image.height)
    return (left, top, right, bottom) if min(right - left, bottom - top) >= _LEAST_BOX_PX else None


def _is_flat(image: Image) -> bool:
    return image.getcolors(1) is not None


def _inked_sides(image: Image) -> Iterator[str]:
    width, height = image.size
    strips = {
        "left": (0, 0, 1, height),
        "top": (0, 0, width, 1),
        "right": (width - 1, 0, width, height),
        "bottom": (0, height - 1, width, height),
    }
    return (side for side, strip in strips.items() if not _is_flat(image.crop(strip)))


def _no_ink(page: Page, texts: dict[str, str]) -> Diagnostic:
    shown = [" ".join(text.split())[:_MAX_TEXT_SHOWN] for text in list(texts.values())[:_MAX_LABELS_NAMED]]
    more = f" and {len(texts) - len(shown):,} more" * (len(texts) > len(shown))
    listed = ", ".join(f"`{text}`" for text in shown)
    return Diagnostic(
        "picture.no-ink",
        f"the PNG of page `{page.name}` has no ink where {listed}{more} should stand",
        severity=Severity.WARNING,
        evidence={"cells": list(texts)},
        fixes=("uncover the label, or give it another colour than what lies behind it",),
    )
