"""Values as SVG and HTML text. Whatever comes from a document goes through one of these."""

from typing import Final

_NOT_IN_XML: Final = (*range(0x20), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF)
_WITHOUT_CONTROLS: Final = dict.fromkeys(_NOT_IN_XML) | {ord("\t"): " ", ord("\n"): "\n"}


def escaped(text: str) -> str:
    """Safe between tags and in a double-quoted attribute."""
    if not text.isprintable():
        text = text.translate(_WITHOUT_CONTROLS).encode(errors="replace").decode()
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def number(value: float) -> str:
    """At most two decimals."""
    if value % 1 == 0:
        return str(int(value))
    return f"{value:z.2f}".rstrip("0").rstrip(".")


def rect_attributes(x: float, y: float, width: float, height: float) -> str:
    return f'x="{number(x)}" y="{number(y)}" width="{number(width)}" height="{number(height)}"'
