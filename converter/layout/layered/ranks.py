"""Splits a level into connected parts, and each part into layers."""

from typing import Final

from converter.layout.layered.graph import Item, Kind, Level, Part, Strand, join
from converter.layout.layered.groups import Groups
from converter.layout.layered.nesting import row_leaders
from converter.layout.layered.satellites import satellites_of
from converter.layout.layered.solver import Solver, least_positions
from converter.layout.model import Link

_MOST_LOOSE_BESIDE_WIRED: Final = 4
_NO_LINK: Final = Link("", "", "", is_visible=False)


def build_layers(level: Level) -> None:
    """Requires: the strands form no cycle. Ensures: each step joins two neighbouring layers of one part."""
    level.satellites = satellites_of(level)
    _add_ghosts(level)
    _split_into_parts(level)
    leaders = row_leaders(level)
    for part in level.parts:
        if part.strands:
            _rank(part, leaders)
        _fill_layers(part)


def _add_ghosts(level: Level) -> None:
    for _, a, b in level.flat_links:
        if a in level.satellites or b in level.satellites:
            continue
        ghost = Item(Kind.GHOST, a.index, a.band)
        level.items.append(ghost)
        level.strands += (Strand(_NO_LINK, a.index, a, ghost), Strand(_NO_LINK, a.index, b, ghost))


def _split_into_parts(level: Level) -> None:
    items = level.items + level.gates
    numbers = {item: at for at, item in enumerate(items)}
    groups = Groups(len(items))
    for strand in level.strands:
        groups.unite(numbers[strand.upper], numbers[strand.lower])
    for first, *rest in filter(None, [level.gates, *level.rows]):
        for item in rest:
            groups.unite(numbers[first], numbers[item])
    homes = [groups.find(at) for at in range(len(items))]
    if level.lanes or (level.gates and _loose_parts_stay(level, len(homes) - homes.count(homes[-1]))):
        homes = [0] * len(items)
    parts = {home: Part(level) for home in dict.fromkeys(homes or [0] * bool(level.lanes))}
    for item, home in zip(items, homes, strict=True):
        parts[home].items.append(item)
    for strand in level.strands:
        parts[homes[numbers[strand.upper]]].strands.append(strand)
    level.parts = list(parts.values())
    level.wired = parts[homes[-1]] if level.gates else None


def _loose_parts_stay(level: Level, loose_count: int) -> bool:
    """A few unlinked items look best in line with the linked ones; and with gates all round, they must."""
    return loose_count <= _MOST_LOOSE_BESIDE_WIRED or len({gate.kind for gate in level.gates}) > 1


def _rank(part: Part, leaders: dict[Item, int]) -> None:
    """Make the strands as short as they can be in all."""
    slots: dict[int, int] = {}
    slot_of = {item: slots.setdefault(leaders[item], len(slots)) for item in part.items if item in leaders}
    start, end = len(slots), len(slots) + 1
    gaps = []
    if part is part.level.wired:
        gaps = [gap for slot in slots.values() for gap in ((start, slot, 1), (slot, end, 1))]
        for gate in part.level.gates:
            if gate.kind is Kind.GATE:
                slot_of[gate] = start if gate.side is part.level.frame.start else end
    inner = [strand for strand in part.strands if strand.upper in slot_of and strand.lower in slot_of]
    spans = [(slot_of[strand.upper], slot_of[strand.lower], strand.min_ranks) for strand in inner]
    ranks = least_positions(end + 1, gaps + spans)
    if any(ranks[b] - ranks[a] > gap for a, b, gap in spans):
        solver = Solver()
        solver.add_positions(ranks)
        for a, b, gap in gaps:
            solver.keep_apart(a, b, gap)
        for a, b, gap in spans:
            solver.keep_apart(a, b, gap, pull=1 if a == start or b == end else 2)
        if gaps:
            solver.keep_apart(start, end, 2, pull=1)
        solver.solve()
        ranks = solver.positions
    for item, slot in slot_of.items():
        item.rank = ranks[slot]
    for strand in part.strands:
        if strand.upper.kind is Kind.FLANK:
            strand.upper.rank = strand.lower.rank - 1
        elif strand.lower.kind is Kind.FLANK:
            strand.lower.rank = strand.upper.rank + 1


def _fill_layers(part: Part) -> None:
    least = min((item.rank for item in part.items), default=0)
    for item in part.items:
        item.rank -= least
    part.layers = [[] for _ in range(max((item.rank for item in part.items), default=0) + 1)]
    for item in part.items:
        part.layers[item.rank].append(item)
    for strand in part.strands:
        above = strand.upper
        for rank in range(above.rank + 1, strand.lower.rank):
            line = Item(
                Kind.LINE, strand.lower.index, (strand.lower if strand.is_reversed else strand.upper).band
            )
            line.rank = rank
            part.layers[rank].append(line)
            strand.steps.append(join(strand, above, line))
            above = line
        strand.steps.append(join(strand, above, strand.lower))
        if gate := strand.upper_gate:
            gate.outer = strand.steps[0]
            gate.outer.upper_gate = gate
        if gate := strand.lower_gate:
            gate.outer = strand.steps[-1]
            gate.outer.lower_gate = gate
