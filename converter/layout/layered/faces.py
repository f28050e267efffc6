"""Puts the steps on each face of a box in order, and finds the main path."""

from converter.layout.layered.graph import Item, Kind, Part, Step, Strand, number
from converter.layout.layered.sweep import publish


def drop_scaffolding(part: Part) -> None:
    """Take out what only served ordering: ghosts, flanks, and the steps of invisible links."""
    gone: set[Item] = {gate for gate in part.level.gates if gate.kind is Kind.FLANK}
    for strand in part.strands:
        if not strand.link.is_visible:
            strand.upper.downs.remove(strand.steps[0])
            strand.lower.ups.remove(strand.steps[-1])
            gone.update(step.lower for step in strand.steps if not step.lower.box)
            strand.steps = []
    if gone:
        part.layers = [kept for layer in part.layers if (kept := [item for item in layer if item not in gone])]
        for rank, layer in enumerate(part.layers):
            number(layer)
            for item in layer:
                item.rank = rank


def sort_faces(part: Part) -> None:
    """Ensures: `ups` and `downs` run from low to high. Requires: containers are fitted."""
    for item in part.items:
        if item.inner:
            breadth = part.level.frame.turn(item.size).width
            for gate in item.inner.gates:
                publish(gate, gate.offset / breadth)
    for item in part.items:
        if len(item.downs) > 1:
            item.downs.sort(key=lambda step: (step.lower.pos + step.lower_shift, step.strand.index))
            if item.inner:
                _sort_gates(item.downs, [step.upper_gate for step in item.downs])
        if len(item.ups) > 1:
            item.ups.sort(key=lambda step: (step.upper.pos + step.upper_shift, step.strand.index))
            if item.inner:
                _sort_gates(item.ups, [step.lower_gate for step in item.ups])


def _sort_gates(steps: list[Step], gates: list[Item | None]) -> None:
    """Gates have their order already. Steps that end on the container itself keep their places between."""
    through = iter(sorted((gate.offset, at, steps[at]) for at, gate in enumerate(gates) if gate))
    steps[:] = [next(through)[2] if gate else step for step, gate in zip(steps, gates, strict=True)]


def mark_main_path(part: Part) -> None:
    """A strand leads if clearly more of the diagram lies that way than along its siblings."""
    boxes = [item for layer in part.layers for item in layer if item.box]
    heights: dict[Item, int] = {}
    for item in reversed(boxes):
        ways = [(heights.get(s.lower, 0), s) for step in item.downs if not (s := step.strand).is_reversed]
        if ways:
            heights[item] = 1 + max(height for height, _ in ways)
            if main := _clear_winner(ways):
                main.leads_down = True
    heights = {}
    for item in boxes:
        ways = [(heights.get(s.upper, 0), s) for step in item.ups if not (s := step.strand).is_reversed]
        if ways:
            heights[item] = 1 + max(height for height, _ in ways)
            if main := _clear_winner(ways):
                main.leads_up = True


def _clear_winner(ways: list[tuple[int, Strand]]) -> Strand | None:
    if len(ways) == 1:
        return ways[0][1]
    # A long strand is mostly a short cut past the main path.
    ranked = sorted(ways, key=lambda way: 2 * (len(way[1].steps) > 1) - way[0])
    (first, best), (second, runner_up) = ranked[:2]
    lead = first - second + 2 * ((len(runner_up.steps) > 1) - (len(best.steps) > 1))
    return best if lead >= 2 else None
