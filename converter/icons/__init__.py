"""draw.io's shape libraries: finding icons by name, and drawing them from artwork that the user installed.

Every build imports this module, so it imports the others only where they are needed.
"""

from formats.drawio.document import Page, Style


def may_need_artwork(style: Style) -> bool:
    return (style.get("shape") or "").startswith("mxgraph.") or "img/lib/" in (style.get("image") or "")


def fingerprint(page: Page) -> str:
    """A hash of the installed artwork that pictures of the page show. Empty if they show none."""
    cells = [cell for cell in page.cells.values() if cell.is_vertex and may_need_artwork(cell.style)]
    if not cells:
        return ""
    from converter.icons.layers import artwork_names
    from converter.icons.store import digest_of

    return digest_of(artwork_names(cells))


def badge_px(style: Style) -> int:
    """How much further in a container's title starts, for the icon in its top left corner."""
    is_group = style.get("shape") in ("mxgraph.aws4.group", "mxgraph.aws4.group2") and "grIcon" in style
    is_pictured = style.get("imageVerticalAlign") == "top" and style.get("imageAlign") == "left"
    return 22 if is_group or (is_pictured and "image" in style) else 0
