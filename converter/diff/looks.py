"""How a cell looks and what it carries, without the differences that are only spelling."""

from typing import Final

from converter.diff.elements import Element
from converter.shapes import resolve_style
from formats.drawio.document import KIND_KEY, ROLE_KEY, format_number

PORT_KEYS: Final = frozenset(
    f"{end}{part}" for end in ("exit", "entry") for part in ("X", "Y", "Dx", "Dy", "Perimeter")
)
_NO_LOOK: Final = PORT_KEYS | {ROLE_KEY, KIND_KEY}

# The editor writes these out when a setting is switched on and off again.
_OFF_BY_DEFAULT: Final = (
    "curved dashed flipH flipV fontStyle glass html rotation rounded shadow sketch "
    "spacingBottom spacingLeft spacingRight spacingTop"
)
_DEFAULTS: Final = {
    **dict.fromkeys(_OFF_BY_DEFAULT.split(), "0"),
    **dict.fromkeys(("opacity", "fillOpacity", "strokeOpacity", "textOpacity"), "100"),
    **dict.fromkeys(("gradientColor", "labelBackgroundColor", "labelBorderColor", "startArrow"), "none"),
    **dict.fromkeys(("strokeWidth", "horizontal"), "1"),
}
_STATES: Final = {"visible": "1", "collapsed": "0"}


def style_of(element: Element) -> dict[str, str]:
    """Ports are left out: they belong to an edge's route."""
    style = resolve_style(element.cell).items()
    spelt = ((key, plain(value or "")) for key, value in style if key not in _NO_LOOK)
    return {key: value for key, value in spelt if value != _DEFAULTS.get(key)}


def data_of(element: Element) -> dict[str, str]:
    cell = element.cell
    states = {
        key: cell.attributes[key]
        for key, usual in _STATES.items()
        if cell.attributes.get(key, usual) != usual
    }
    return {key: " ".join(text.split()) for key, text in cell.data.items()} | states


def plain(value: str) -> str:
    """One spelling of a colour or a number."""
    if value.startswith("#"):
        return "#" + "".join(2 * digit for digit in value[1:].lower()) if len(value) == 4 else value.lower()
    try:
        return format_number(float(value))
    except (ValueError, OverflowError):
        return value
