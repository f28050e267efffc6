"""The Diagram of an XML source: draw.io's own cells, of which some may still lack a place."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from formats.diagnostics import Span
from formats.diagram import Diagram, Graph, XmlLayout
from formats.drawio.document import Page
from formats.markup import from_text


@dataclass(slots=True, kw_only=True)
class Sketch(Diagram):
    """Every reference resolves, and every shape and edge has a geometry, if only an empty one."""

    kind: ClassVar[str] = "sketch"

    page: Page
    text: str = ""  # the page as a well-formed file
    spans: dict[str, Span] = field(default_factory=dict)  # by cell id
    unplaced: frozenset[str] = frozenset()  # the shapes whose position means nothing
    unsized: frozenset[str] = frozenset()  # those without a width or a height, which is then 0
    layout: XmlLayout | None = None  # None leaves it to the settings
    file_attributes: Mapping[str, str] = field(default_factory=dict)  # of <mxfile>

    def names(self) -> list[str]:
        return [cell.id for cell in self.page.cells.values() if cell.is_placed]

    def labels(self) -> Iterator[tuple[str, Span]]:
        for cell in self.page.cells.values():
            texts = (cell.value, *(cell.data.values() if "placeholders" in cell.data else ()))
            is_html = cell.style.get("html") == "1" or cell.style.get("whiteSpace") == "wrap"
            yield from ((text if is_html else from_text(text), self.spans[cell.id]) for text in texts if text)

    def graph_for_rules(self) -> Graph:
        from formats.mxgraph.meaning import graph_of

        return graph_of(self.page, self.spans)
