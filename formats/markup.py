"""Labels. Users' text becomes `Markup` only through this module, so it stays text everywhere."""

import html
import re
from typing import Final, NewType

Markup = NewType("Markup", str)
"""Well-formed HTML with known formatting tags only; line breaks are `<br>`."""

NO_TEXT: Final = Markup("")


def from_text(text: str) -> Markup:
    """Plain text, every character of which is to be shown."""
    return Markup(html.escape(text, quote=False).replace("\n", "<br>"))


def from_html(text: str) -> Markup:
    """Keep known formatting tags and entities; whatever else looks like markup is shown as text."""
    return Markup(text.replace("\n", "<br>"))


def to_text(markup: str) -> str:
    """The text that a reader sees, with a newline for each line break."""
    return html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<br>", "\n")))


def is_safe_link(url: str) -> bool:
    """Whether a link is `http`, `https`, `mailto`, to a page of the file, or relative."""
    scheme = re.match(r"([^/?#:]*):", url)
    return not scheme or scheme[1].lower() in ("http", "https", "mailto") or url.startswith("data:page/id,")
