"""What placement should aim for: which steps matter most to be straight, and which forks to centre."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from converter.layout.layered.graph import Item, Kind, Layer, Part, Step, Strand
from converter.layout.layered.sizes import port_span

FAN_WEIGHT: Final = 2  # a step among others at both its ends
BRANCH_WEIGHT: Final = 4  # alone, or leading, at one end
CHAIN_WEIGHT: Final = 16  # at both

_LONGEST_RUN: Final = 5  # layers; in a deep drawing, unbendable lines would make it a staircase


def _face(step: Step, at_top: bool) -> tuple[Item, list[Step]]:
    """What the step comes from or goes to, with all the steps there. A gate stands for the node behind it."""
    item, gate = (step.upper, step.upper_gate) if at_top else (step.lower, step.lower_gate)
    if not gate:
        return item, item.downs if at_top else item.ups
    if gate.kind is Kind.FLANK:
        return gate, [step]
    return _face(gate.ups[0], True) if gate.ups else _face(gate.downs[0], False)


def weight_of(step: Step) -> int:
    strand = step.strand
    if step.upper.kind is Kind.GATE or step.lower.kind is Kind.GATE:
        return CHAIN_WEIGHT  # if the strand must bend, it does so outside the container
    if step.upper.band != step.lower.band:
        return 1  # it bends whatever is done, and must not draw its ends to their lanes' borders
    (upper, downs), (lower, ups) = _face(step, True), _face(step, False)
    if (step.upper_gate and not upper.box) or (step.lower_gate and not lower.box):
        return BRANCH_WEIGHT + 1  # no container stretches for a mere line
    leads_down = len(downs) == 1 or (strand.leads_down and (len(downs) == 2 or not step.upper_gate))
    leads_up = len(ups) == 1 or (strand.leads_up and (len(ups) == 2 or not step.lower_gate))
    weight = (FAN_WEIGHT, BRANCH_WEIGHT, CHAIN_WEIGHT)[leads_down + leads_up]
    if strand.is_reversed or strand.steps[0].upper.host or strand.steps[-1].lower.host:
        weight //= 2
    # A line between two equal pulls would stop halfway, and bend twice as often.
    return weight + (step.upper.box is None and step.lower.box is not None)


def forks(item: Item, down: bool) -> Iterator[list[Step]]:
    """The steps of each fork that should be centred over its branches."""
    steps = item.downs if down else item.ups
    if len(item.elbows) == 2 and not steps:
        steps = [
            step
            for elbow in item.elbows
            if elbow.kind is Kind.ELBOW
            for step in (elbow.downs if down else elbow.ups)
        ]
    if len(steps) < 2:
        return
    groups: dict[Item, list[Step]] = defaultdict(list)
    for step in steps:
        groups[_face(step, down)[0] if item.inner else item].append(step)
    for group in groups.values():
        leaders = (step.strand.leads_down if down else step.strand.leads_up for step in group)
        if len(group) > 1 and not any(leaders):
            own = [_is_own_branch(item, step, down) for step in group]
            middle = slice((len(group) - 1) // 2, len(group) // 2 + 1)
            if all(own[middle]):
                yield group if all(own) else group[middle]


def _is_own_branch(item: Item, step: Step, down: bool) -> bool:
    """Whether the step leads to something that only this fork holds in place."""
    strand = step.strand
    far = strand.lower if down else strand.upper
    if far.kind is Kind.FLANK or far.band != item.band:
        return False
    node, rivals = _face(strand.steps[-1 if down else 0], not down)
    if node is not far:
        return len(rivals) == 1
    return all((rival.strand.upper if down else rival.strand.lower) is item for rival in rivals)


def bundle_offsets(part: Part) -> dict[Strand, int]:
    """Strands between the same two ends, or from one node to the border, spread around the middle."""
    frame = part.level.frame
    bundles: dict[tuple[Item | None, Item | None], list[Strand]] = defaultdict(list)
    for item in part.items:
        if item.kind is Kind.NODE and len(item.downs) > 1:
            for step in item.downs:
                last = step.strand.steps[-1].lower
                if last.kind is Kind.NODE or step.lower.kind is Kind.GATE:
                    bundles[item, last if last.box else None].append(step.strand)
        if item.kind is Kind.NODE and len(item.ups) > 1:
            bundles[None, item] += [step.strand for step in item.ups if step.upper.kind is Kind.GATE]
    offsets = {}
    for (upper, lower), strands in bundles.items():
        if len(strands) > 1:
            spans = [port_span(end, side) for end, side in ((upper, frame.end), (lower, frame.start)) if end]
            gap_px = max(end.end_room(frame.end).gap_px for end in (upper, lower) if end)
            pitch = max(min(stop - start for start, stop in spans) / (len(strands) + 1), gap_px)
            for at, strand in enumerate(strands):
                offsets[strand] = round((at - (len(strands) - 1) / 2) * pitch)
    return offsets


def straight_runs(layers: list[Layer], box_count: int) -> tuple[dict[Item, int], int]:
    """A number for each item, shared down a strand for as long as it crosses no other such run."""
    runs: dict[Item, int] = {}
    count = 0
    longest = max(
        _LONGEST_RUN, sum(map(len, layers)) // max(box_count, 1)
    )  # so that runs stay about as few as boxes
    longest = longest if len(layers) > 3 * _LONGEST_RUN else len(layers)
    for layer in layers:
        last_pos = -1
        for item in layer:
            above = item.ups[0].upper if item.ups and not item.box else None
            if (
                above
                and not above.box
                and item.rank % longest
                and above.band == item.band
                and above.pos > last_pos
            ):
                last_pos = above.pos
                runs[item] = runs[above]
            else:
                runs[item] = count
                count += 1
    return runs, count
