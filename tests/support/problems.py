"""Layout problems for tests, written out briefly or made at random."""

import random

from converter.geometry import RECTANGULAR, Rect
from converter.layout.model import Box, Drawing, Link, Margins, Problem, Size
from formats.diagram import Direction

TIPPED = RECTANGULAR._replace(spans=((0.25, 0.75),) * 4, has_tips=True, keeps_aspect=True)


def placed(rects, pairs, **options):
    """A problem and its unrouted drawing, from `{id: (x, y, width, height)}` and pairs of ids."""
    boxes = {key: Box(key, Size(*rect[2:])) for key, rect in rects.items()}
    drawing = Drawing({key: Rect(*rect) for key, rect in rects.items()})
    return Problem(boxes, links_of(pairs), **options), drawing


def links_of(pairs):
    return [Link(f"e{number}", source, target) for number, (source, target) in enumerate(pairs)]


def random_box(rng, key):
    kind = rng.random()
    if kind < 0.12:
        return Box(key, Size(100, 70), outline=TIPPED)
    if kind < 0.18:
        return Box(key, Size(48, 48), margins=Margins(0, 12, 18, 12))
    return Box(key, Size(rng.choice((80, 100, 120, 140)), rng.choice((40, 40, 54))))


def random_problem(seed, count, extra_links=0, label_share=0.25, **options):
    """A tree of `count` boxes, with further links between boxes that are close in it."""
    rng = random.Random(seed)
    boxes = {f"n{number}": random_box(rng, f"n{number}") for number in range(count)}
    pairs = [(rng.randrange(max(0, number - 6), number), number) for number in range(1, count)]
    for _ in range(extra_links):
        first = rng.randrange(count)
        pairs.append((first, min(count - 1, max(0, first + rng.randint(-6, 6)))))
    links = links_of((f"n{source}", f"n{target}") for source, target in pairs)
    for link in links:
        if rng.random() < label_share:
            link.label = Size(rng.choice((24, 40, 70)), 14)
    return Problem(boxes, links, **options)


def scattered(seed, count):
    """A random problem whose boxes stand loosely on a grid, some pairs of them in containers."""
    rng = random.Random(seed)
    problem = random_problem(seed, count, extra_links=count // 2)
    columns = 2 * max(1, round(count**0.5 / 2))
    boxes, rects = {}, {}
    for number, (key, box) in enumerate(problem.boxes.items()):
        x, y = number % columns * 290, number // columns * 220
        if number % 2 == 0 and rng.random() < 0.3:
            group = f"g{number // 2}"
            boxes[group] = Box(group, Size(0, 0), is_container=True, title=Size(70, 14), header_px=24)
            rects[group] = Rect(x - 34, y - 46, 570, 190)
        if f"g{number // 2}" in boxes:
            box.parent = f"g{number // 2}"
        boxes[key] = box
        rects[key] = Rect(x + rng.choice((0, 0, 17, 30)), y + rng.choice((0, 0, 9, 24)), *box.size)
    for group in [key for key in boxes if boxes[key].is_container]:
        problem.links.append(Link(f"to-{group}", rng.choice(list(problem.boxes)), group))
    problem.boxes = boxes
    return problem, Drawing(rects)


def nested_problem(seed, count):
    """Everything that layers take: nesting, mixed directions, links to containers, loops, rows and lanes."""
    rng = random.Random(seed)
    boxes, homes = {}, [None]
    if rng.random() < 0.15:
        homes = [f"lane{number}" for number in range(rng.randint(2, 4))]
        for key in homes:
            boxes[key] = Box(
                key, Size(0, 0), is_container=True, is_lane=True, title=Size(60, 14), header_px=30
            )
    for number in range(count):
        parent = rng.choice(homes[-4:] + homes[:1])
        if rng.random() < 0.2:
            box = Box(f"g{number}", Size(40, 40), is_container=True, header_px=26)
            box.title = Size(rng.choice((0, 40, 90, 220)), 14)
            box.direction = rng.choice((None, None, *Direction))
            homes.append(box.id)
        else:
            box = random_box(rng, f"n{number}")
        box.parent = parent
        boxes[box.id] = box
    keys = [key for key, box in boxes.items() if not box.is_lane]
    ends = [key for key in keys if not boxes[key].is_container or rng.random() < 0.3] or keys
    starts = [rng.randrange(len(ends)) for _ in range(rng.randint(count // 2, 3 * count // 2))]
    links = links_of((ends[at], ends[(at + rng.randint(-3, 6)) % len(ends)]) for at in starts)
    for link in links:
        link.label = Size(rng.choice((24, 40, 110)), rng.choice((14, 28))) if rng.random() < 0.3 else None
        link.min_ranks = rng.choice((1,) * 9 + (2,))
        link.is_visible = link.label is not None or rng.random() > 0.05
    rows = [tuple(rng.sample(keys, 2))] if len(keys) > 1 and rng.random() < 0.2 else []
    return Problem(boxes, links, rng.choice(list(Direction)), same_rows=rows)
