"""A page's tours, kept as data of its root cell, which the editor saves and the merge compares."""

import json
from collections.abc import Iterable
from typing import Final, NamedTuple

from formats.drawio.document import Page

TOURS_KEY: Final = "drawdTours"


class StoredStep(NamedTuple):
    tour: str  # its name
    text: str
    cells: list[str]  # the ids of the edges and nodes that it shows


def store_steps(page: Page, steps: Iterable[StoredStep]) -> None:
    page.root.data[TOURS_KEY] = json.dumps([step._asdict() for step in steps], ensure_ascii=False)


def stored_steps(page: Page) -> list[StoredStep] | None:
    """None if they are damaged: a person can change them in the editor's Edit Data."""
    try:
        steps = [StoredStep(**step) for step in json.loads(page.root.data.get(TOURS_KEY) or "[]")]
    except (ValueError, TypeError, RecursionError):
        return None
    return steps if all(map(_is_whole, steps)) else None


def _is_whole(step: StoredStep) -> bool:
    return isinstance(step.cells, list) and all(
        isinstance(text, str) for text in (step.tour, step.text, *step.cells)
    )
