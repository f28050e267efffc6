"""A sequence diagram with the ids of its cells."""

from enum import StrEnum, auto
from typing import NamedTuple

from formats.sequence import Box, SequenceDiagram, Step


class Piece(StrEnum):
    """A cell that belongs to another, and is named after it."""

    FOOT = auto()
    PICTURE = auto()
    CROSS = auto()
    GUARD = auto()
    NUMBER = auto()
    SOURCE_DOT = auto()
    TARGET_DOT = auto()

    def of(self, owner_id: str) -> str:
        return f"{self}-{owner_id}"


DOTS = (Piece.SOURCE_DOT, Piece.TARGET_DOT)


class Plot(NamedTuple):
    diagram: SequenceDiagram
    boxes: dict[str, Box]
    steps: list[tuple[str, Step]]  # the end of a bar or a frame has the id of its start
