"""The result of a comparison."""

from collections.abc import Iterator, Mapping
from enum import StrEnum, auto
from typing import NamedTuple

from formats.drawio.document import Page, Point


class Kind(StrEnum):
    """In the order in which changes are told."""

    ADDED = auto()
    REMOVED = auto()
    RELABELLED = auto()
    RECONNECTED = auto()
    REGROUPED = auto()
    RESTYLED = auto()
    EDITED = auto()  # its link, tooltip or data, or whether it is shown
    RESIZED = auto()
    MOVED = auto()
    REROUTED = auto()


class Sort(StrEnum):
    PAGE = auto()
    LAYER = auto()
    NODE = auto()
    EDGE = auto()
    LABEL = auto()  # a further label that rides on an edge


Facts = Mapping[str, object]


class Change(NamedTuple):
    kind: Kind
    sort: Sort
    name: str  # what a reader would call it: its label, or an edge's ends
    old_id: str | None  # None if it was added
    new_id: str | None  # None if it was removed
    before: Facts  # only what differs
    after: Facts


class PageDifference(NamedTuple):
    old: Page | None
    new: Page | None
    changes: list[Change]
    counterparts: Mapping[str, str]  # the new id of each old cell that is still there
    shift: Point  # of the drawing as a whole

    @property
    def page(self) -> Page:
        """As it was last seen."""
        return next(page for page in (self.new, self.old) if page)


class Difference(NamedTuple):
    pages: list[PageDifference]  # the new Document's, then the removed ones

    def changes(self) -> Iterator[Change]:
        return (change for page in self.pages for change in page.changes)
