"""Finds places for some shapes among others that have theirs."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import replace

from converter.compose.sketch.family import Family, put
from converter.compose.sketch.fitting import fit_containers
from converter.compose.sketch.outline import outline_of
from converter.geometry import Point, Rect
from converter.layout.constraints import Constraints
from converter.layout.continuity.boxes import keep_boxes
from converter.layout.continuity.earlier import Earlier
from converter.layout.engine import draw
from converter.layout.from_page import problem_of
from converter.layout.model import Box, Link, Problem
from converter.spatial import SpatialIndex
from formats.drawio.document import Page
from formats.drawio.normalize import ancestors_of


def insert_unplaced(family: Family, asked: Constraints, unplaced: set[str], held: Set[str]) -> None:
    """From the inside out. A container is filled as if it were alone, and its neighbours then make way."""
    page = family.page
    homes_by_depth: defaultdict[int, set[str | None]] = defaultdict(set)
    for key in unplaced:
        around = ancestors_of(page, key)
        if unplaced.isdisjoint(around):
            homes_by_depth[len(around)].add(around[0] if around[0] in family.units else None)
    saved = Family(asked.earlier).rects() if asked.earlier else {}
    for _, homes in sorted(homes_by_depth.items(), reverse=True):
        pins = family.units.keys() - unplaced
        whole = problem_of(
            outline_of(family, unplaced), replace(asked, earlier=None, pinned=pins, resized=pins)
        )
        rects = family.rects()
        for problem in _inside_each(whole, homes):
            settled = {key for key in problem.boxes if unplaced.isdisjoint((key, *ancestors_of(page, key)))}
            earlier = Earlier()
            earlier.drawing.rects = {key: Rect(*map(round, rects[key])) for key in settled}
            if asked.earlier:
                _keep_places(problem, earlier.drawing.rects, page, asked.earlier, saved)
            for box in problem.boxes.values():
                if box.parent is None and box.pin:
                    box.pin = Point(*earlier.drawing.rects[box.id][:2])
            found = keep_boxes(problem, earlier, draw)
            for key in problem.boxes.keys() - settled:
                parent = page.cells[key].parent or ""
                base = rects[parent] if parent in settled else found.get(parent, Rect(0, 0, 0, 0))
                put(page.cells[key], found[key].moved(-base.x, -base.y))
            unplaced.difference_update(problem.boxes.keys())
        fit_containers(family, unplaced, held)


def _inside_each(whole: Problem, homes: Set[str | None]) -> list[Problem]:
    if None in homes:
        return [whole]
    home_of: dict[str | None, str] = {}
    boxes: defaultdict[str, dict[str, Box]] = defaultdict(dict)
    links: defaultdict[str, list[Link]] = defaultdict(list)
    for key, box in whole.boxes.items():
        if home := key if key in homes else home_of.get(box.parent):
            home_of[key] = home
            boxes[home][key] = replace(box, parent=None) if key == home else box
    for link in whole.links:
        if (home := home_of.get(link.source)) and home == home_of.get(link.target):
            links[home].append(link)
    return [replace(whole, boxes=boxes[home], links=links[home]) for home in boxes]


def _keep_places(
    problem: Problem, rects: dict[str, Rect], page: Page, earlier: Page, saved: dict[str, Rect]
) -> None:
    """Add to `rects` where drawd put shapes before, if the source has put nothing else there."""
    taken = SpatialIndex((rect, key) for key, rect in rects.items())
    for key, box in problem.boxes.items():
        if key in rects or key not in saved or earlier.cells[key].parent != page.cells[key].parent:
            continue
        was, now = saved.get(box.parent or ""), rects.get(box.parent or "")
        if box.parent and not (was and now):
            continue
        rect = saved[key].moved(now.x - was.x, now.y - was.y) if was and now else saved[key]
        if set(taken.meeting(rect)) <= set(ancestors_of(page, key)):
            rects[key] = Rect(*map(round, rect))
