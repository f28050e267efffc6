"""Classes and styles, which are laid over each other once the whole diagram is read."""

from collections.abc import Iterable, Mapping
from typing import Final

from formats.diagram import CONTAINER_KINDS, Edge, Graph, Kind
from formats.findings import quoted
from formats.mermaid.source import Source
from formats.mermaid.styles import ANIMATED, Appearance, look_of

_NODE_CLASSES: Final = ("default", "node")  # every node has them; subgraphs and links do not
_DEFAULT: Final = "default"


class Styling:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._classes: dict[str, Appearance] = {}
        self._class_used_at: dict[str, int] = {}
        self._classes_by_id: dict[str, list[str]] = {}
        self._style_by_id: dict[str, Appearance] = {}
        self._link_styles: dict[str, tuple[Appearance, int]] = {}  # by number, or `default`

    def define_classes(self, names: Iterable[str], appearance: Appearance) -> None:
        for name in names:
            self._classes.setdefault(name, {}).update(appearance)

    def add_class(self, element_id: str, name: str, at: int) -> None:
        self._classes_by_id.setdefault(element_id, []).append(name)
        self._class_used_at.setdefault(name, at)

    def add_style(self, element_id: str, appearance: Appearance) -> None:
        self._style_by_id.setdefault(element_id, {}).update(appearance)

    def style_links(self, numbers: Iterable[str], appearance: Appearance, at: int) -> None:
        for number in numbers:
            self._link_styles[number if number == _DEFAULT else str(int(number))] = (appearance, at)

    def apply(self, graph: Graph, edge_by_name: Mapping[str, Edge]) -> None:
        self._report_missing(len(graph.edges))
        for node_id in self._classes_by_id.keys() & graph.nodes.keys():
            graph.nodes[node_id].facts["class"] = " ".join(self._classes_by_id[node_id])
        if not (self._classes or self._style_by_id or self._link_styles):
            return
        for node in graph.nodes.values():
            node.look = look_of(self._appearance(node.id, () if node.is_container else _NODE_CLASSES))
        names = {id(edge): name for name, edge in edge_by_name.items() if name not in graph.nodes}
        for number, edge in enumerate(graph.edges):
            appearance = self._appearance(names.get(id(edge), ""), ())
            for key in (_DEFAULT, str(number)):
                appearance |= self._link_styles[key][0] if key in self._link_styles else {}
            edge.animated = appearance.get(ANIMATED, False) or edge.animated
            edge.look = look_of(appearance | {"fill": None})

    def _appearance(self, element_id: str, first_classes: Iterable[str]) -> Appearance:
        appearance: Appearance = {}
        for name in (*first_classes, *self._classes_by_id.get(element_id, ())):
            appearance |= self._classes.get(name, {})
        return appearance | self._style_by_id.get(element_id, {})

    def _report_missing(self, link_count: int) -> None:
        defined = {*self._classes, *_NODE_CLASSES, *Kind, *CONTAINER_KINDS}  # rules read these
        unread = self._source.passed_over
        undefined = [
            name for name in self._class_used_at if name not in defined and not unread.may_name(name)
        ]
        for name in undefined:
            fixes = self._source.spelling(name, self._classes)
            message = f"no `classDef` defines the class {quoted(name)}"
            self._source.warn(
                "no-effect", message, self._class_used_at[name], *fixes or ["define it, or remove it"]
            )
        beyond = {at: n for n, (_, at) in self._link_styles.items() if n != _DEFAULT and int(n) >= link_count}
        for at, number in beyond.items():
            fix = f"use a number from 0 to {link_count - 1}" if link_count else "remove the line"
            if unread.has_any:
                fix = "use a lower number; the first link is 0"
            if not unread.may_hold_links(int(number) + 1 - link_count):
                self._source.error("unknown-link", f"no link has the number {number}", at, fix)
