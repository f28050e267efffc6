"""Places a tree as if it grew downwards, gives each link a line of its own, and turns the result."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from math import isqrt
from typing import Final, NamedTuple

from converter.geometry import Point, Rect, Side, corners_of
from converter.layout.flat import PORT_PITCH_PX, add_moved, port_reach_px
from converter.layout.model import CLEARANCE_PX, Box, Drawing, Link, Problem, Route, Size
from converter.layout.routing.ports import DOWNSTREAM_SIDE
from converter.layout.tree.contours import Contour, merge, spread
from formats.diagram import Direction

_STACK_GAP_PX: Final = 20
_BRANCH_GAP_PX: Final = 60
_LABEL_GAP_PX: Final = 6
_NO_SIZE: Final = Size(0, 0)
_MIN_STACK_LIMIT: Final = 16  # more children than this may be split into several stacks
_KINK_PX: Final = 14  # a smaller step in a line looks like a mistake


class Stacking(NamedTuple):
    leaf_columns: int  # of a stack of leaves; 0 leaves them in their row
    branch_rows: int = 1  # that folded subtrees and containers are set in
    branch_columns: int = 2  # of each stack of those


@dataclass(slots=True, eq=False)
class Node:
    box: Box
    link: Link | None  # to its parent
    children: list["Node"] = field(default_factory=list)
    level: int = 0
    levels: int = 1  # in its subtree
    size: Size = _NO_SIZE
    label: Size = _NO_SIZE  # of its link
    margins: tuple[int, ...] = ()  # by `Side`
    folded: "Placement | None" = None  # its subtree, placed by itself; it then has no `children`
    # From the middle of the parent, for each try:
    x: int = 0
    line_x: int = 0  # where its line comes down
    port_x: int = 0  # where its line leaves the parent
    track: int = 0  # the row in which the line crosses from the one to the other
    stack_y: int | None = None  # from the top of its stack, if it is in one

    @property
    def reach(self) -> tuple[int, int]:
        half = self.size.width // 2
        return -half - self.margins[Side.LEFT], self.size.width - half + self.margins[Side.RIGHT]

    @property
    def forks_at_tips(self) -> bool:
        """Whether its outer two lines leave from the left and right, as those of a decision do."""
        is_plain = all(child.stack_y is None for child in self.children)
        is_folded_root = self.level == 0 and self.link is not None  # its own line may come to a tip
        return self.box.outline.has_tips and len(self.children) in (2, 3) and is_plain and not is_folded_root

    @property
    def depth(self) -> int:
        return self.margins[Side.TOP] + self.size.height + self.margins[Side.BOTTOM]

    @property
    def is_branch(self) -> bool:
        """Whether it stands for many, and so keeps its rank for as long as it can."""
        return self.folded is not None or self.box.is_container

    @property
    def block(self) -> "_Block":
        """The room that it takes, with its subtree if that is folded."""
        return self.folded.block if self.folded else _Block(*self.reach, self.depth)


class _Block(NamedTuple):
    left: int
    right: int
    depth: int


class _Slot(NamedTuple):
    """One child with its subtree, or a stack of children."""

    members: list[Node]
    contour: Contour


class Placement:
    """One try at placing a tree. It keeps its result in the nodes, so only the latest try can be drawn."""

    def __init__(self, part: Problem, nodes: list[Node], stacking: Stacking) -> None:
        self._part, self._nodes, self._stacking = part, nodes, stacking
        self._downstream = DOWNSTREAM_SIDE[part.direction]
        self._stack_depths: dict[Node, int] = {}  # by the parent of the stack
        self._contours: dict[Node, Contour] = {}
        self._mark_stacks()
        for node in reversed(nodes):
            if node.stack_y is None:
                self._fan_out(node)
        contour = self._contours[nodes[0]]
        left, right = min(left for left, _ in contour), max(right for _, right in contour)
        self.breadth, self.depth = right - left, self._measure_rows()
        self.block = _Block(left, right, self.depth)

    def _mark_stacks(self) -> None:
        columns, rows, _ = self._stacking
        self._nodes[0].stack_y = None
        for node in self._nodes:
            leaves = sum(not (child.children or child.is_branch) for child in node.children)
            for child in node.children:
                is_stacked = rows > 1 if child.is_branch else 0 < columns < leaves
                child.stack_y = 0 if is_stacked and not child.children else None

    def _stack(self, members: Sequence[Node], max_columns: int) -> tuple[int, int]:
        """Members in one or two columns beside their lines, which come down in a bundle around x = 0."""
        columns = min(max_columns, len(members))
        half_px = (len(members) - 1) * PORT_PITCH_PX // 2
        left, right = -half_px, half_px
        for column, sign in enumerate((-1, 1)[-columns:]):
            own = members[column::columns]
            lead_px = max(CLEARANCE_PX, *(m.label.width + 4 * _LABEL_GAP_PX for m in own if m.label.width), 0)
            for row, member in enumerate(own):
                block = member.block
                member.line_x = sign * (half_px - row * PORT_PITCH_PX)
                member.x = sign * (half_px + lead_px) - (block.left if sign > 0 else block.right)
                left, right = min(left, member.x + block.left), max(right, member.x + block.right)
        return left, right

    def _slots(self, node: Node) -> list[_Slot]:
        """In source order. A stack of leaves goes in the middle, where its many lines come straight down."""
        stacked = [child for child in node.children if child.stack_y is not None]
        leaves, branches = ([child for child in stacked if child.is_branch is kind] for kind in (False, True))
        _, rows, columns = self._stacking
        slots = self._stacks(node, branches, columns, columns * rows)
        for child in node.children:
            if child.stack_y is None:
                child.x = child.line_x = 0
                slots.append(_Slot([child], self._contours.pop(child)))
        if leaves:
            breadths = (max(right - left for left, right in slot.contour) for slot in slots)
            ends = list(accumulate(breadths, initial=0))
            middle = min(range(len(ends))[::-1], key=lambda at: abs(2 * ends[at] - ends[-1]))
            limit = max(_MIN_STACK_LIMIT, isqrt(12 * len(leaves)))
            slots[middle:middle] = self._stacks(node, leaves, self._stacking.leaf_columns, limit)
        return slots

    def _stacks(self, parent: Node, members: list[Node], columns: int, limit: int) -> list[_Slot]:
        """As few stacks as hold the members with at most `limit` in each."""
        if not members:
            return []
        count, rows = -(-len(members) // limit), -(-len(members) // columns)
        cuts = [rows * number // count * columns for number in range(count)]
        stacks = [members[start:end] for start, end in pairwise([*cuts, len(members)])]
        self._stack_depths[parent] = max(_level_rows(stacks, columns), self._stack_depths.get(parent, 0))
        levels = self._nodes[0].levels - parent.level - 1
        return [_Slot(stack, [self._stack(stack, columns)] * levels) for stack in stacks]

    def _fan_out(self, node: Node) -> None:
        left, right, _ = node.block
        half_label_px = (node.label.width + 1) // 2
        left, right = min(left, -half_label_px), max(right, half_label_px)
        below: Contour = []
        if slots := self._slots(node):
            offsets = spread([slot.contour for slot in slots], self._part.node_gap_px)
            middle = (offsets[0] + offsets[-1]) // 2
            nearest = min(offsets, key=lambda offset: abs(offset - middle))
            stacks = [at for at, slot in enumerate(slots) if len(slot.members) > 1]
            if (
                len(stacks) == 1 and 0 < (at := stacks[0]) < len(slots) - 1
            ):  # its lines get the ports above it
                middle = offsets[at] + (len(slots) - 1 - 2 * at) * PORT_PITCH_PX // 2
            elif abs(nearest - middle) <= 2 * _KINK_PX:
                middle = nearest
            if node.forks_at_tips:
                offsets[0] = min(offsets[0], middle + node.reach[0] - CLEARANCE_PX)
                offsets[-1] = max(offsets[-1], middle + node.reach[1] + CLEARANCE_PX)
            for slot, offset in zip(slots, offsets, strict=True):
                merge(below, slot.contour, offset - middle)
                for child in slot.members:
                    child.x += offset - middle
                    child.line_x += offset - middle
            self._choose_ports(node)
            ports = [child.port_x for child in node.children]
            below[0] = min(below[0][0], *ports), max(below[0][1], *ports)
            left, right = min(left, *ports), max(right, *ports)
        self._contours[node] = [(left, right), *below]

    def _choose_ports(self, node: Node) -> None:
        """A port beyond the node's side stands for a line that leaves from the tip of that side."""
        children = sorted(node.children, key=lambda child: child.line_x)
        for child in children:
            child.port_x, child.track = child.line_x, 0
        if node.forks_at_tips:
            children = children[1:-1]
        reach_px = port_reach_px(node.box, self._downstream, node.size.width)
        if all(abs(child.line_x) <= reach_px for child in children):
            return
        gaps = len(children) - 1
        pitch_px = max(PORT_PITCH_PX, min(node.size.width // (gaps + 2), 2 * reach_px // max(gaps, 1)))
        if any(child.stack_y is not None for child in children):
            pitch_px = PORT_PITCH_PX
        for rank, child in enumerate(children):
            child.port_x = (2 * rank - gaps) * pitch_px // 2
            room_px = min(_KINK_PX, port_reach_px(child.box, Side(self._downstream ^ 2), child.size.width))
            if child.stack_y is None and abs(child.port_x - child.line_x) <= room_px:
                child.line_x = child.port_x
        for sign in (1, -1):  # outer lines turn first, so that none cross
            outer: Node | None = None
            for child in children[::sign]:
                if sign * child.line_x < sign * child.port_x:
                    is_under = outer and sign * (child.line_x - outer.port_x) < PORT_PITCH_PX
                    child.track = outer.track + 1 if outer and is_under else 0
                    outer = child

    def _measure_rows(self) -> int:
        """Returns the depth of the whole."""
        count = self._nodes[0].levels
        self._row_depths, tracks, labels = [0] * count, [0] * count, [0] * count
        for node in self._nodes:
            if node.stack_y is None:
                self._row_depths[node.level] = max(self._row_depths[node.level], node.depth)
                for child in node.children:
                    tracks[node.level] = max(tracks[node.level], child.track)
                    if child.stack_y is None and child.label.height:
                        labels[node.level] = max(labels[node.level], child.label.height + _LABEL_GAP_PX)
        self._leg_px = max(CLEARANCE_PX, self._part.rank_gap_px // 2)
        self._label_rows = labels
        self._row_tops = [0]
        for depth, track, label_px in zip(self._row_depths, tracks, labels, strict=True):
            channel_px = 2 * self._leg_px + track * PORT_PITCH_PX + label_px
            self._row_tops.append(self._row_tops[-1] + depth + channel_px)
        return max(
            self._row_tops[node.level] + self._row_depths[node.level] + node.block.depth - node.depth
            if node not in self._stack_depths
            else self._row_tops[node.level + 1] + self._stack_depths[node]
            for node in self._nodes
            if node.stack_y is None
        )

    def drawing(self) -> Drawing:
        drawing = Drawing()
        flush = {node.level for node in self._nodes if node.box.is_container}  # rows level at their top
        places = {self._nodes[0]: (0, 0)}  # the middle of each shape, and the top of its margins
        for node in self._nodes:
            x, top = places[node]
            if node.folded:
                add_moved(drawing, node.folded.drawing(), *self._turned(Point(x, top)))
                continue
            shape_top = top + node.margins[Side.TOP]
            corner = Point(x - node.size.width // 2, shape_top)
            a, b = (
                self._turned(corner),
                self._turned(Point(corner.x + node.size.width, shape_top + node.size.height)),
            )
            drawing.rects[node.box.id] = Rect(min(a.x, b.x), min(a.y, b.y), abs(a.x - b.x), abs(a.y - b.y))
            for child in node.children:
                if child.stack_y is None:
                    spare_px = 0 if child.level in flush else self._row_depths[child.level] - child.depth
                    child_top = self._row_tops[child.level] + spare_px // 2
                else:
                    child_top = self._row_tops[child.level] + child.stack_y
                places[child] = x + child.x, child_top
                if child.link and child.link.is_visible:
                    line, label_at = self._line(node, top, child, child_top)
                    points = corners_of(self._turned(Point(x + dx, y)) for dx, y in line)
                    drawing.routes[child.link.id] = Route(
                        points if child.link.source == node.box.id else points[::-1],
                        self._turned(Point(x + label_at.x, label_at.y)) if child.link.label else None,
                    )
        return drawing

    def _line(self, node: Node, top: int, child: Node, child_top: int) -> tuple[list[Point], Point]:
        """The points from parent to child and the place of the label, with x from the parent's middle."""
        left, right = node.reach
        if left <= child.port_x <= right:
            points = [Point(child.port_x, top + node.depth)]
        else:
            tip_y = top + node.margins[Side.TOP] + node.size.height // 2
            points = [Point(left if child.port_x < 0 else right, tip_y), Point(child.port_x, tip_y)]
        if child.port_x != child.line_x:
            y = self._row_tops[node.level] + self._row_depths[node.level] + self._leg_px
            points += [Point(x, y + child.track * PORT_PITCH_PX) for x in (child.port_x, child.line_x)]
        if child.stack_y is None:
            label_y = (
                self._row_tops[child.level]
                - self._leg_px
                + (_LABEL_GAP_PX - self._label_rows[node.level]) // 2
            )
            return [*points, Point(child.line_x, child_top)], Point(
                child.line_x, label_y + _LABEL_GAP_PX // 2
            )
        y = child_top + child.margins[Side.TOP] + child.size.height // 2
        is_right = child.x > child.line_x
        side_x = child.x + child.reach[0 if is_right else 1]
        lead_px = 3 * _LABEL_GAP_PX + child.label.width // 2
        label_at = Point(side_x - lead_px if is_right else side_x + lead_px, y)
        return [*points, Point(child.line_x, y), Point(side_x, y)], label_at

    def _turned(self, point: Point) -> Point:
        across, along = point
        if self._part.direction in (Direction.UP, Direction.LEFT):
            along = -along
        return Point(along, across) if self._downstream % 2 else Point(across, along)


def _level_rows(stacks: list[list[Node]], columns: int) -> int:
    """Set the members of stacks that stand side by side in common rows, and return their depth."""
    gap_px = _BRANCH_GAP_PX if stacks[0][0].is_branch else _STACK_GAP_PX
    y = 0
    for first in range(0, max(map(len, stacks)), columns):
        row = [member for stack in stacks for member in stack[first : first + columns]]
        y += max(0, *((member.label.height - member.size.height + 1) // 2 for member in row))
        for member in row:
            member.stack_y = y
        y += gap_px + max(max(member.block.depth, member.label.height) for member in row)
    return y - gap_px
