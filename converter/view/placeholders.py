"""Labels that are templates, which the editor fills each time that it draws them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from formats.drawio.document import Cell, Page


def shown_value(page: Page, cell: Cell) -> str:
    """A cell's label with each `%name%` filled from its data, then its ancestors', then the page.

    Unknown names stay as typed. So do dates and times, which would make the output depend on a clock.
    """
    if cell.data.get("placeholders") != "1":
        return cell.value
    if name := cell.data.get("placeholder"):
        return _look_up(page, cell, name) or ""

    def filled(found: re.Match[str]) -> str:
        escape, name = found.groups()
        if name in ("label", "tooltip"):
            return found[0]
        if escape:
            return found[0][1:]
        value = _look_up(page, cell, name)
        return found[0] if value is None else value

    return re.sub(r"""(%?)%([^%{}^ "'=;]+)%""", filled, cell.value)


def shown_datum(page: Page, cell: Cell, key: str) -> str:
    """Links and tooltips may hold placeholders, as labels do."""
    if key not in cell.data:
        return ""
    return shown_value(page, replace(cell, value=cell.data[key], data=cell.data | {"placeholder": ""}))


def clock_placeholders(cell: Cell) -> list[str]:
    """Those of a label that the editor fills with the date or the time, and drawd leaves as typed."""
    if cell.data.get("placeholders") != "1":
        return []
    names = re.findall(r"(?<!%)%(date|time|timestamp|date\{[^%{}]*\})%", cell.value)
    return [f"%{name}%" for name in names if name not in cell.data]


def _look_up(page: Page, cell: Cell, name: str) -> str | None:
    if name == "id":
        return cell.id
    inherited = (holder.data[name] for holder in _lineage(page, cell) if name in holder.data)
    return next(inherited, page.name if name == "page" else None)


def _lineage(page: Page, cell: Cell) -> Iterator[Cell]:
    seen: set[str] = set()
    holder: Cell | None = cell
    while holder and holder.id not in seen:
        yield holder
        seen.add(holder.id)
        holder = page.cells.get(holder.parent or "")
