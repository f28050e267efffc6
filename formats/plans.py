"""Where nodes stand, for the diagram types whose authors say so. Nodes are named by their ids."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

Rename = Callable[[str], str]


class Slot(NamedTuple):
    """A node's place in the grid of its container, counted from 0."""

    node: str
    row: int
    column: int
    span: int = 1  # in columns


class Table(NamedTuple):
    """One container's grid. It may have rows and columns that no node stands in."""

    container: str | None
    rows: int
    columns: int
    slots: tuple[Slot, ...]


class Grid(NamedTuple):
    """Rows and columns, as in a block diagram."""

    tables: tuple[Table, ...]

    def renamed(self, rename: Rename, _edge_ids: Iterable[str]) -> "Grid":
        return Grid(
            tuple(
                table._replace(
                    container=table.container and rename(table.container),
                    slots=tuple(slot._replace(node=rename(slot.node)) for slot in table.slots),
                )
                for table in self.tables
            )
        )


class Bearing(NamedTuple):
    """Two nodes that face each other with these sides: 0 is the top, and on clockwise.

    Their edge may end on a container around either.
    """

    source: str
    source_side: int
    target: str
    target_side: int
    edge: str = ""  # its cell, once it has one


class Alignment(NamedTuple):
    is_row: bool
    nodes: tuple[str, ...]  # from the left or the top


class Compass(NamedTuple):
    """Nodes stand where the sides of their edges point, as in an architecture diagram."""

    bearings: tuple[Bearing, ...]  # one for each edge, in their order
    alignments: tuple[Alignment, ...] = ()
    badged: tuple[str, ...] = ()  # the containers with an icon before their title

    def renamed(self, rename: Rename, edge_ids: Iterable[str]) -> "Compass":
        return Compass(
            tuple(
                each._replace(source=rename(each.source), target=rename(each.target), edge=edge_id)
                for each, edge_id in zip(self.bearings, edge_ids, strict=True)
            ),
            tuple(each._replace(nodes=tuple(map(rename, each.nodes))) for each in self.alignments),
            tuple(map(rename, self.badged)),
        )


class Branches(NamedTuple):
    """A tree that spreads to both sides of its root, as in a mind map."""

    parents: tuple[tuple[str, str | None], ...]  # each node and its parent, parents first

    def renamed(self, rename: Rename, _edge_ids: Iterable[str]) -> "Branches":
        return Branches(tuple((rename(node), parent and rename(parent)) for node, parent in self.parents))


Plan = Grid | Compass | Branches
