"""A sequence diagram: participants side by side, and what happens between them from top to bottom."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import ClassVar

from formats.diagnostics import Span
from formats.diagram import PLAIN, Diagram, Element, Look


class ParticipantKind(StrEnum):
    PARTICIPANT = auto()
    ACTOR = auto()
    BOUNDARY = auto()
    CONTROL = auto()
    ENTITY = auto()
    DATABASE = auto()
    COLLECTIONS = auto()
    QUEUE = auto()


class Tip(StrEnum):
    """What one end of a message looks like."""

    NONE = auto()
    FILLED = auto()
    OPEN = auto()
    CROSS = auto()
    UPPER_HALF = auto()
    LOWER_HALF = auto()
    UPPER_BARB = auto()
    LOWER_BARB = auto()


class Part(StrEnum):
    """What a source's own theme can give a look to."""

    HEAD = auto()
    MESSAGE = auto()
    NOTE = auto()
    ACTIVATION = auto()
    FRAME = auto()
    GUARD = auto()
    NUMBER = auto()


class Placement(StrEnum):
    LEFT = auto()
    RIGHT = auto()
    OVER = auto()


@dataclass(slots=True, kw_only=True)
class Worded(Element):
    wraps: bool | None = None  # True wraps the label early and False never; None wraps only a long one


@dataclass(slots=True, kw_only=True)
class Participant(Worded):
    id: str
    kind: ParticipantKind = ParticipantKind.PARTICIPANT


@dataclass(slots=True, kw_only=True)
class Box(Worded):
    """A backdrop for participants that stand next to each other."""

    members: list[str] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class Message(Worded):
    source: str
    target: str
    is_dashed: bool = False
    tail: Tip = Tip.NONE  # at the source
    head: Tip = Tip.FILLED
    dots: tuple[bool, bool] = (False, False)  # a central connection at the source, and at the target
    number: str = ""
    creates: bool = False  # its target, which no earlier step names
    destroys: tuple[str, ...] = ()  # of its ends


@dataclass(slots=True, kw_only=True)
class Note(Worded):
    placement: Placement
    participants: tuple[str, ...]  # one, or two that it spans


@dataclass(slots=True, kw_only=True)
class Activation(Element):
    """The start or the end of a bar, level with the step before. An end has a start; a start needs no end."""

    participant: str
    starts: bool
    is_sign: bool = False  # written as the `+` or `-` of the message before


@dataclass(slots=True, kw_only=True)
class Opening(Worded):
    """The top of a frame, whose label is its condition."""

    operator: str  # such as `loop`; empty for a band that only colours the background


@dataclass(slots=True, kw_only=True)
class Divider(Worded):
    """The start of a further section of the innermost frame."""


@dataclass(slots=True, kw_only=True)
class Closing(Element):
    """The bottom of the innermost frame."""


Step = Message | Note | Activation | Opening | Divider | Closing


@dataclass(slots=True, kw_only=True)
class SequenceDiagram(Diagram):
    """Every participant that is referred to exists, and every frame is closed."""

    kind: ClassVar[str] = "sequence"

    participants: dict[str, Participant] = field(default_factory=dict)  # from left to right
    boxes: list[Box] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    looks: dict[Part, Look] = field(default_factory=lambda: dict.fromkeys(Part, PLAIN))
    repeats_heads: bool | None = None  # at the bottom; None does so if the diagram is long
    wraps: bool | None = None  # for the labels that do not say
    head_width_px: int | None = None  # each of these is a least size; None leaves it to drawd
    head_height_px: int | None = None
    head_gap_px: int | None = None
    row_gap_px: int | None = None

    def names(self) -> list[str]:
        return list(self.participants)

    def labels(self) -> Iterator[tuple[str, Span]]:
        return ((each.label, each.span) for each in (*self.participants.values(), *self.boxes, *self.steps))
