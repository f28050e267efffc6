"""Gives each label room of its own on its strand, in a layer of labels where the strand is short."""

from typing import Final

from converter.layout.layered.graph import Item, Kind, Layer, Part, Step, Strand, number

_BESIDE_LINE_PX: Final = 4


def add_labels(part: Part) -> None:
    """Requires: faces are sorted. Ensures: they still are, and no crossing is added."""
    labelled = [strand for strand in part.strands if strand.label]
    if not labelled:
        return
    wanted = {strand.steps[0].upper.rank for strand in labelled if len(strand.steps) == 1}
    layers: list[Layer] = []
    added: set[Item] = set()
    for rank, layer in enumerate(part.layers):
        layers.append(layer)
        if rank in wanted:
            layers.append(_split_channel(layer))
            added.update(layers[-1])
    part.layers = layers
    for rank, layer in enumerate(layers):
        for item in layer:
            item.rank = rank
    for strand in labelled:
        assert strand.label is not None
        item = strand.label_item = _best_place(strand, added)
        breadth, depth = part.level.frame.turn(strand.label)
        item.kind = Kind.LABEL
        item.before = item.after = breadth // 2
        item.above = item.below = depth // 2
    for strand in labelled:
        _step_aside(strand, layers)


def _split_channel(layer: Layer) -> Layer:
    """A new layer below this one. The channel's crossings all end up on the side with fewer ends."""
    steps = [step for item in layer for step in item.downs if step.lower.kind is not Kind.FLANK]
    lowers = list(dict.fromkeys(step.lower for step in steps))
    follows_lower = len(lowers) >= len({step.upper for step in steps})
    if follows_lower:
        lowers.sort(key=lambda item: item.pos)
        steps = [step for item in lowers for step in item.ups if step.upper.kind is not Kind.FLANK]
    added = [_split(step, (step.lower if follows_lower else step.upper).band) for step in steps]
    number(added)
    return added


def _split(step: Step, band: int) -> Item:
    middle = Item(Kind.LINE, step.strand.index, band)
    rest = Step(step.strand, middle, step.lower)
    rest.lower_gate, step.lower_gate = step.lower_gate, None
    step.lower.ups[step.lower.ups.index(step)] = rest
    step.lower = middle
    middle.ups, middle.downs = [step], [rest]
    steps = step.strand.steps
    steps.insert(steps.index(step) + 1, rest)
    return middle


def _best_place(strand: Strand, in_label_layers: set[Item]) -> Item:
    """An answer stands next to its question; other labels stand midway, with other labels if possible."""
    places = [step.lower for step in strand.steps[:-1]]
    source = strand.lower if strand.is_reversed else strand.upper
    if source.box and source.box.outline.has_tips:
        return places[-1 if strand.is_reversed else 0]
    leaving, arriving = len(strand.steps[0].upper.downs), len(strand.steps[-1].lower.ups)
    if abs(leaving - arriving) > 1:  # in a bundle, only its own end tells whose label it is
        return places[0 if leaving < arriving else -1]
    middle = (len(places) - 1) / 2
    return min(enumerate(places), key=lambda at: abs(at[0] - middle) - 2 * (at[1] in in_label_layers))[1]


def _step_aside(strand: Strand, layers: list[Layer]) -> None:
    """Parallel lines stay close and straight if the outer ones carry their labels on the outside."""
    item = strand.label_item
    assert item is not None
    layer = layers[item.rank]
    before, after = (
        0 <= pos < len(layer) and _is_parallel(strand, layer[pos]) for pos in (item.pos - 1, item.pos + 1)
    )
    if before != after:
        reach = item.before + item.after + _BESIDE_LINE_PX
        item.before, item.after = (-_BESIDE_LINE_PX, reach) if before else (reach, -_BESIDE_LINE_PX)


def _is_parallel(strand: Strand, neighbour: Item) -> bool:
    if neighbour.kind not in (Kind.LINE, Kind.LABEL):
        return False
    other = neighbour.ups[0].strand
    return _ends(other) == _ends(strand)


def _ends(strand: Strand) -> tuple[Item, Item, set[str]]:
    return strand.steps[0].upper, strand.steps[-1].lower, {strand.link.source, strand.link.target}
