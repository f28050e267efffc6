"""Finds the main path: at each fork, the way along which clearly more of the diagram lies."""

from typing import Final

from converter.layout.layered.graph import Item, Part, Strand

_CLEAR_LEAD: Final = 2  # nodes; also the handicap of a long strand, which is mostly a short cut


def mark_main_path(part: Part) -> None:
    """Sets `leads_down` and `leads_up`."""
    if len(part.strands) < 2:
        return
    boxes = [item for layer in part.layers for item in layer if item.box]
    for down in (True, False):
        reach: dict[Item, int] = {}
        for item in reversed(boxes) if down else boxes:
            strands = [step.strand for step in (item.downs if down else item.ups)]
            ways = [
                (reach.get(strand.lower if down else strand.upper, 0), strand)
                for strand in strands
                if strand.link.is_visible and not strand.is_reversed
            ]
            if not ways:
                continue
            reach[item] = 1 + max(length for length, _ in ways)
            is_decision = down and item.box is not None and item.box.outline.has_tips
            # Into another lane, or to a flank, nothing runs straight.
            ways = [way for way in ways if way[1].upper.band == way[1].lower.band]
            if ways and (main := _clear_winner(ways, is_decision)):
                main.leads_down, main.leads_up = main.leads_down or down, not down
                if is_decision and len(ways) == 3:
                    _move_to_middle(main.lower, [strand.lower for _, strand in ways])


def _clear_winner(ways: list[tuple[int, Strand]], is_decision: bool) -> Strand | None:
    if len(ways) == 1:
        return ways[0][1]
    scores = [length - _CLEAR_LEAD * (len(strand.steps) > 1) for length, strand in ways]
    runner_up, best = sorted(scores)[-2:]
    main = ways[scores.index(best)][1]
    branches = [length for length, strand in ways if len(strand.steps) == 1 and strand is not main]
    is_fan = len(branches) > 2 or (len(branches) == 2 and any(branches) and not is_decision)  # best centred
    return main if best - runner_up >= _CLEAR_LEAD and not is_fan else None


def _move_to_middle(main: Item, branches: list[Item]) -> None:
    """A decision has three tips to leave by, and only the middle one leads straight on."""
    if all(branch.box for branch in branches):
        middle = sorted(branches, key=lambda branch: branch.index)[1]
        main.index, middle.index = middle.index, main.index
