"""Puts the steps on each face of a box in order."""

from converter.layout.layered.graph import Item, Kind, Part, Step, number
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
        part.layers = [
            kept for layer in part.layers if (kept := [item for item in layer if item not in gone])
        ]
        for rank, layer in enumerate(part.layers):
            number(layer)
            for item in layer:
                item.rank = rank


def sort_faces(part: Part) -> None:
    """Ensures: `ups` and `downs` run from low to high. Requires: rigid containers are fitted."""
    for item in part.items:
        if item.inner and not item.inner.is_elastic:
            breadth = part.level.frame.turn(item.size).width
            for gate in item.inner.gates:
                publish(gate, gate.offset / breadth)
    for item in part.items:
        if len(item.downs) > 1:
            item.downs.sort(key=lambda step: (step.lower.pos + step.lower_shift, step.strand.index))
            if item.inner:
                _sort_gates(
                    item.downs, [step.upper_shift if step.upper_gate else None for step in item.downs]
                )
        if len(item.ups) > 1:
            item.ups.sort(key=lambda step: (step.upper.pos + step.upper_shift, step.strand.index))
            if item.inner:
                _sort_gates(item.ups, [step.lower_shift if step.lower_gate else None for step in item.ups])


def _sort_gates(steps: list[Step], shifts: list[float | None]) -> None:
    """Gates have their order already. Steps that end on the container itself keep their places between."""
    through = iter(sorted((shift, at, steps[at]) for at, shift in enumerate(shifts) if shift is not None))
    steps[:] = [
        step if shift is None else next(through)[2] for step, shift in zip(steps, shifts, strict=True)
    ]
