"""Linked boxes close together, on rows and columns so that their lines are short and straight."""

from collections import Counter
from random import Random
from typing import Final

from converter.layout.flat import PORT_PITCH_PX, draw_parts, footprints, neighbours_of, parts_of
from converter.layout.force.cells import Board, snap
from converter.layout.force.stress import spread_out
from converter.layout.model import Drawing, Problem
from converter.layout.routing import route_links

_MAX_TRIES: Final = 6
_BOXES_TRIED: Final = 90  # in all tries together
_FILLED_SHARES: Final = (0.7, 1.0)  # by turns: most graphs need slack, and a mesh none
_WORK_PER_BOX: Final = 700
_BASE_WORK: Final = 400_000
_LABEL_ROOM_PX: Final = 32
_MIN_GAP_PX: Final = 40


def draw_force(problem: Problem) -> Drawing:
    """Requires: nothing nested."""
    return draw_parts(parts_of(problem), lambda part: _draw_part(part, len(problem.boxes)))


def _draw_part(part: Problem, total_boxes: int) -> Drawing:
    neighbours = neighbours_of(part)
    rng = Random(part.seed)
    tries = min(_MAX_TRIES, len(neighbours), max(1, _BOXES_TRIED // total_boxes))
    work = len(neighbours) * (_WORK_PER_BOX + _BASE_WORK // total_boxes) // tries
    boards = [
        Board(neighbours, snap(spread_out(neighbours, rng), _FILLED_SHARES[n % 2])) for n in range(tries)
    ]
    for board in boards:
        board.improve(work)
    cells = min(boards, key=Board.cost).cells

    prints = footprints(part)
    xs = _centres(part, [x for x, _ in cells], [y for _, y in cells], [p.half_width for p in prints], 0)
    ys = _centres(part, [y for _, y in cells], [x for x, _ in cells], [p.half_height for p in prints], 1)
    drawing = Drawing({key: p.at(x, y) for key, p, x, y in zip(part.boxes, prints, xs, ys, strict=True)})
    route_links(part, drawing, part.links)
    return drawing


def _centres(part: Problem, bands: list[int], places: list[int], halves: list[int], axis: int) -> list[int]:
    """Each box's coordinate. A band is a column or a row; the gap after it fits its lines and labels."""
    half_by_band: dict[int, int] = {}
    for band, half_px in sorted(zip(bands, halves, strict=True)):
        half_by_band[band] = half_px
    ranks = {band: rank for rank, band in enumerate(half_by_band)}
    numbers = {key: number for number, key in enumerate(part.boxes)}
    label_gaps: dict[int, int] = {}
    traffic: Counter[tuple[int, int]] = Counter()  # lines that may run along a gap, at each place
    seen: Counter[tuple[int, int]] = Counter()
    for link in part.links:
        a, b = sorted((numbers[link.source], numbers[link.target]))
        first, last = sorted((ranks[bands[a]], ranks[bands[b]]))
        low, high = sorted((places[a], places[b]))
        seen[a, b] += 1
        if link.label and last == first + 1 and high - low <= 1:
            label_gaps[first] = max(label_gaps.get(first, 0), link.label[axis] + _LABEL_ROOM_PX)
        if high - low + last - first > 1 or seen[a, b] > 2:
            traffic.update(((first + last) // 2, place) for place in range(low, high))
    lines: dict[int, int] = {}
    for (rank, _), count in traffic.items():
        lines[rank] = max(lines.get(rank, 0), count)

    centres, at = {}, 0
    for rank, (band, half_px) in enumerate(half_by_band.items()):
        centres[band] = at + half_px
        gap_px = max(part.node_gap_px, _MIN_GAP_PX, label_gaps.get(rank, 0))
        at += 2 * half_px + gap_px + PORT_PITCH_PX * lines.get(rank, 0)
    return [centres[band] for band in bands]
