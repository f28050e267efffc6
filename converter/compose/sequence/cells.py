"""Makes the cells of a sequence diagram: styled and attached, but without sizes or places."""

from collections import Counter, defaultdict
from enum import IntEnum, auto
from typing import Final

from converter.compose.cells import cell_data, edge_ids, node_id
from converter.compose.colouring import seen_colour
from converter.compose.sequence.palette import FIGURES, Palette
from converter.compose.sequence.plot import DOTS, Piece, Plot
from formats.diagnostics import Span
from formats.diagram import Edge, Element
from formats.drawio.document import LAYER_ID, Cell, Geometry, Style
from formats.drawio.stamps import key_of
from formats.sequence import Activation, Closing, Divider, Message, Note, Opening, SequenceDiagram, Step

_ROWS_WITHOUT_FEET: Final = 12  # about a screenful


class _Coat(IntEnum):
    """Cells are painted in this order."""

    BACKDROP = auto()
    LIFELINE = auto()
    FRAME = auto()
    NOTE = auto()
    MESSAGE = auto()


class CellMaker:
    def __init__(self, diagram: SequenceDiagram, palette: Palette) -> None:
        self.spans: dict[str, Span] = {}
        self.steps: dict[str, tuple[str, ...]] = {}
        self._diagram, self._palette = diagram, palette
        self._coats: dict[_Coat, list[Cell]] = {coat: [] for coat in _Coat}
        self._counts: Counter[str] = Counter()
        self._bars: defaultdict[str, list[str]] = defaultdict(list)  # those that are open, by participant
        self._frames: list[tuple[str, str, list[str]]] = []  # id, operator, and the colours behind it
        self._grounds = [palette.background]
        self._latest: tuple[Message, Cell] | None = None  # while only activations have followed it
        messages = [step for step in diagram.steps if isinstance(step, Message)]
        self._message_ids = edge_ids(Edge(span=m.span, source=m.source, target=m.target) for m in messages)

    def in_paint_order(self) -> list[Cell]:
        return [cell for coat in self._coats.values() for cell in coat]

    def make(self) -> Plot:
        diagram, palette, boxes = self._diagram, self._palette, {}
        for box in diagram.boxes:
            cell_id, style = self._unique(f"box-{key_of(box.label or box.members[0])}"), palette.box(box.look)
            boxes[cell_id] = box
            self._add(_Coat.BACKDROP, cell_id, style, box, box.label)
            self._grounds.append(seen_colour(style, "fillColor", palette.background))
        self._grounds = list(dict.fromkeys(self._grounds))
        for name, participant in diagram.participants.items():
            style = palette.lifeline(participant.kind)
            self._add(_Coat.LIFELINE, node_id(name), style, participant, participant.label).data = cell_data(
                participant
            )
        steps = [(self._step(step), step) for step in diagram.steps]
        self._add_pictures_and_feet()
        return Plot(diagram, boxes, steps)

    def _step(self, step: Step) -> str:
        if isinstance(step, Activation):
            return self._activation(step)
        self._latest = None
        match step:
            case Message():
                return self._message(step)
            case Note():
                cell_id = self._unique(f"note-{key_of(step.label)}")
                self._add(_Coat.NOTE, cell_id, self._palette.note(), step, step.label)
                return self._listed(cell_id, "note", *step.participants)
            case Opening():
                return self._opening(step)
            case Divider():
                frame_id, operator, _ = self._frames[-1]
                cell_id = self._unique(f"section-{key_of(step.label)}")
                text = step.label or ("else" if operator == "alt" else "")
                self._add(
                    _Coat.FRAME, cell_id, self._palette.guard(True), step, text and f"[{text}]", frame_id
                )
                return self._listed(cell_id, "section")
            case Closing():
                cell_id, _, self._grounds = self._frames.pop()
                return cell_id

    def _message(self, message: Message) -> str:
        cell_id, palette = next(self._message_ids), self._palette
        names = (message.source, message.target)
        cell = Cell(cell_id, LAYER_ID, message.label, palette.message(message), is_edge=True)
        cell.source, cell.target = map(self._surface, names)
        cell.geometry = Geometry(relative=True)
        if message.source == message.target:
            cell.parent = node_id(message.source)  # so that its corners go along when that is dragged
        self._coats[_Coat.MESSAGE].append(cell)
        self.spans[cell_id], self._latest = message.span, (message, cell)
        self._listed(cell_id, "message", *names)
        for has_dot, piece, name, end in zip(message.dots, DOTS, names, ("source", "target"), strict=True):
            if has_dot and not (message.creates and end == "target"):
                setattr(cell, end, self._piece(piece, cell_id, name, palette.dot(), message).id)
        for name in message.destroys:
            self._piece(Piece.CROSS, f"{cell_id}-{node_id(name)}", name, palette.cross(), message)
        if message.number:
            number = self._add(_Coat.MESSAGE, Piece.NUMBER.of(cell_id), palette.number(), message)
            number.parent, number.geometry = cell_id, Geometry(relative=True)
            number.attributes["connectable"] = "0"
        return cell_id

    def _activation(self, step: Activation) -> str:
        name, bars = step.participant, self._bars[step.participant]
        below = self._surface(name)
        if step.starts:
            cell_id = self._listed(self._unique(f"bar-{key_of(name)}"), "bar", name)
            style = self._palette.bar(self._diagram.participants[name].kind)
            self._add(_Coat.LIFELINE, cell_id, style, step, parent=node_id(name))
            bars.append(cell_id)
        else:
            cell_id = bars.pop()
        if self._latest:  # the bar starts or ends level with that message, which then ends on what is there
            message, cell = self._latest
            is_loop = message.source == message.target
            returns = is_loop and step.is_sign  # from this bar to what is under it
            if cell.target == below and not message.creates and (step.starts or returns):
                cell.target = self._surface(name)
            elif cell.source == below and step.starts and not is_loop:
                cell.source = cell_id
        return cell_id

    def _opening(self, step: Opening) -> str:
        cell_id = self._unique(f"{step.operator or 'band'}-{key_of(step.label or step.look.fill or '')}")
        self._frames.append((cell_id, step.operator, self._grounds))
        if not step.operator:
            style = self._palette.band(step.look, self._grounds)
            self._add(_Coat.BACKDROP, cell_id, style, step)
            self._grounds = [seen_colour(style, "fillColor", ground) for ground in self._grounds]
            return self._listed(cell_id, "band")
        self._add(_Coat.FRAME, cell_id, self._palette.frame(), step, step.operator)
        self._listed(cell_id, "frame")
        if step.label:
            guard_id = self._listed(Piece.GUARD.of(cell_id), Piece.GUARD)
            self._add(_Coat.FRAME, guard_id, self._palette.guard(False), step, f"[{step.label}]", cell_id)
        return cell_id

    def _add_pictures_and_feet(self) -> None:
        diagram, palette = self._diagram, self._palette
        rows = [step for step in diagram.steps if isinstance(step, Message | Note)]
        gone = {name for step in rows if isinstance(step, Message) for name in step.destroys}
        has_feet = len(rows) > _ROWS_WITHOUT_FEET if diagram.repeats_heads is None else diagram.repeats_heads
        for name, participant in diagram.participants.items():
            if not FIGURES[participant.kind].is_native:
                picture = self._piece(
                    Piece.PICTURE, node_id(name), name, palette.picture(participant.kind), participant
                )
                picture.geometry = Geometry(relative=True)
            if has_feet and name not in gone:
                foot = self._piece(
                    Piece.FOOT, node_id(name), name, palette.foot(participant.kind), participant
                )
                foot.geometry = Geometry(0, 1, relative=True)

    def _piece(self, piece: Piece, owner_id: str, name: str, style: Style, element: Element) -> Cell:
        cell_id = self._listed(piece.of(owner_id), piece, name)
        return self._add(_Coat.FRAME, cell_id, style, element, parent=node_id(name))  # over the bars

    def _surface(self, name: str) -> str:
        """What a message ends on."""
        bars = self._bars[name]
        return bars[-1] if bars else node_id(name)

    def _add(
        self,
        coat: _Coat,
        cell_id: str,
        style: Style,
        element: Element,
        value: str = "",
        parent: str = LAYER_ID,
    ) -> Cell:
        cell = Cell(cell_id, parent, value, style, is_vertex=True, geometry=Geometry())
        self._coats[coat].append(cell)
        self.spans[cell_id] = element.span
        return cell

    def _listed(self, cell_id: str, sort: str, *names: str) -> str:
        self.steps[cell_id] = (sort, *map(node_id, names))
        return cell_id

    def _unique(self, cell_id: str) -> str:
        self._counts[cell_id] += 1
        return cell_id if self._counts[cell_id] == 1 else f"{cell_id}#{self._counts[cell_id]}"
