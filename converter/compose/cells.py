"""What every kind of cell needs: an id, a value and data."""

import html
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Final

from formats.diagram import Edge, Element
from formats.drawio.document import Style
from formats.markup import Markup, to_text

_EDGE_ID_ESCAPES: Final = str.maketrans({"%": "%25", ":": "%3A", "#": "%23"})


def node_id(source_id: str) -> str:
    """The prefix keeps ids such as `0` and `push` from the editor, which they would break."""
    return f"n-{source_id}" if source_id.isprintable() else f"n_{_escaped(source_id)}"


def part_id(source_id: str, name: str) -> str:
    """Of a record's row. What follows the last `:` names it within its parent."""
    return f"r-{_escaped(source_id)}:{_escaped(name)}"


def edge_ids(edges: Iterable[Edge]) -> Iterator[str]:
    """`e-SOURCE:TARGET`, or `e-NAME`; a repeat has `#2`, `#3` and so on after it."""
    counts: Counter[str] = Counter()
    for edge in edges:
        name = f"{_escaped(edge.source)}:{_escaped(edge.target)}" if edge.id is None else _escaped(edge.id)
        counts[name] += 1
        yield f"e-{name}" if counts[name] == 1 else f"e-{name}#{counts[name]}"


def cell_value(label: Markup, style: Style) -> str:
    """The label in the form that `style` shows rightly. Adds `html=1` to a style that needs it."""
    if "<" in label or "&" in label:
        style.setdefault("html", "1")
    return label if style.get("html") == "1" or style.get("whiteSpace") == "wrap" else to_text(label)


def cell_data(element: Element) -> dict[str, str]:
    data: dict[str, str] = {}
    if element.data:
        from formats.graphs import data_name

        for key, value in element.data.items():
            name = data_name(key)
            while name in data:
                name += "_"
            data[name] = value
    if element.link:
        data["link"] = element.link
    if element.tooltip:
        data["tooltip"] = html.escape(element.tooltip, quote=False)  # the editor reads it as HTML
    return data


def _escaped(text: str) -> str:
    text = text.translate(_EDGE_ID_ESCAPES)
    return text if text.isprintable() else "".join(c if c.isprintable() else f"%u{ord(c):06X}" for c in text)
