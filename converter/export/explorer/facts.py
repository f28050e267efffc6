"""What the page's script is told about a page. Nothing is in it that the picture or a tour does not show."""

from collections.abc import Iterator, Mapping
from typing import Final

from converter.export.explorer.addresses import addresses_of
from converter.export.explorer.network import Item, Network, Node, network_of, text_of
from converter.export.labels import shown_lines
from converter.geometry import Rect, bounds
from converter.text import Font, label_block, lay_out_text
from converter.view import EdgeView, PageView
from converter.view.placeholders import shown_datum
from formats.diagnostics import Diagnostic, warning
from formats.drawio.document import Page
from formats.drawio.tours import TOURS_KEY, stored_steps
from formats.findings import quoted
from formats.markup import is_safe_link, printable

Facts = dict[str, object]

_SHORT_NAME_CHARACTERS: Final = 40
_PAGE_LINK: Final = "data:page/id,"


class PageFacts:
    """Nodes, edges, cells and pages are referred to by their place in their list."""

    def __init__(self, view: PageView, page_places: Mapping[str, int]) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._page = view.page
        self._page_places = page_places
        self._network: Network = network_of(view)
        self._cell_places = {item: place for place, item in enumerate(view.items)}
        self._node_places = {node: place for place, node in enumerate(self._network.nodes)}

    def all(self) -> Facts:
        return {"nodes": self._nodes(), "edges": self._edges(), "tours": self._tours()}

    def _nodes(self) -> list[Facts]:
        nodes = self._network.nodes
        names = list(map(_name, nodes))
        addresses = addresses_of(names, [node.vertex.cell.id for node in nodes])
        return [
            self._drawn(node.parts)
            | {"name": name, "address": address}
            | _said(
                kind=node.kind,
                parent=self._node_places[node.parent] if node.parent else None,
                rows=" ".join(text for text in map(text_of, node.parts) if text and text != name),
                tooltip=lay_out_text(shown_datum(self._page, node.vertex.cell, "tooltip"), Font()).text,
                links=self._links(node),
            )
            for node, name, address in zip(nodes, names, addresses, strict=True)
        ]

    def _edges(self) -> list[Facts]:
        return [
            self._drawn(parts)
            | {"from": self._node_places[start], "to": self._node_places[end]}
            | _said(name=" ".join(filter(None, map(text_of, parts))), twoWay=is_two_way or None)
            for parts, start, end, is_two_way in self._network.connections
        ]

    def _drawn(self, parts: list[Item]) -> Facts:
        box = bounds([rect for part in parts for rect in _covered(part)])
        return {"cells": [self._cell_places[part] for part in parts], "box": list(map(round, box))}

    def _links(self, node: Node) -> list[str | int]:
        """Addresses, and the places of pages."""
        urls = dict.fromkeys(url for part in node.parts for url in _urls(self._page, part))
        links = (
            self._page_places.get(url.removeprefix(_PAGE_LINK)) if url.startswith(_PAGE_LINK) else url
            for url in urls
            if is_safe_link(url)
        )
        return [link for link in links if link is not None]

    def _tours(self) -> list[Facts]:
        steps, page_name = stored_steps(self._page), quoted(printable(self._page.name))
        if steps is None:
            message = f"the tours of page {page_name} are damaged, so the web page has none"
            fix = f"undo the change to `{TOURS_KEY}` in the page's data, or change a tour in the source"
            self.diagnostics.append(warning("explorer.tours-damaged", message, None, fix))
            return []
        nodes = {node.vertex.cell.id: place for node, place in self._node_places.items()}
        edges = {each.parts[0].cell.id: place for place, each in enumerate(self._network.connections)}
        tours: dict[str, list[Facts]] = {}
        lost: dict[str, None] = {}
        for tour, text, cells in steps:
            if cells and all(cell in nodes or cell in edges for cell in cells):
                step: Facts = {
                    "text": text,
                    "nodes": [nodes[cell] for cell in cells if cell in nodes],
                    "edges": [edges[cell] for cell in cells if cell in edges],
                }
                tours.setdefault(tour, []).append(step)
            else:
                lost[tour] = None
        for tour in lost:
            message = (
                f"the tour {quoted(printable(tour))} of page {page_name} leaves out "
                "each step that shows something deleted, hidden or detached"
            )
            fix = "bring it back in draw.io, or remove the step from the source"
            self.diagnostics.append(warning("explorer.step-left-out", message, None, fix))
        addresses = addresses_of([*tours], [*tours])
        return [
            {"name": name, "address": address, "steps": tours[name]}
            for name, address in zip(tours, addresses, strict=True)
        ]


def _said(**facts: object) -> Facts:
    return {key: value for key, value in facts.items() if value not in (None, "", [])}


def _name(node: Node) -> str:
    """A long label, such as a name over a description, gives its first lines."""
    part = next((part for part in node.parts if text_of(part)), None)
    if not (part and part.label):
        return "Unlabelled shape"
    text = text_of(part)
    if len(text) <= _SHORT_NAME_CHARACTERS:
        return text
    lines = (" ".join(line.text.split()) for line in label_block(part.label.value, part.style, None).lines)
    name = ""
    for line in filter(None, lines):
        if name and len(name) + len(line) >= _SHORT_NAME_CHARACTERS:
            break
        name = f"{name} {line}".lstrip()
    return name if name and text.startswith(name) else text


def _covered(item: Item) -> Iterator[Rect]:
    if isinstance(item, EdgeView):
        yield from (Rect(x, y, 0, 0) for x, y in item.points)
    else:
        yield item.bounds
    if item.label:
        yield item.label.bounds


def _urls(page: Page, item: Item) -> Iterator[str]:
    yield shown_datum(page, item.cell, "link")
    for line in shown_lines(item.label, item.style) if item.label else ():
        yield from (run.font.link for run in line.runs if run.font.link)
