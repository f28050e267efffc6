"""Gives text that was changed by hand the room that it needs."""

from typing import Final

from converter.compose.refit import FIT_KEYS, Lettering, refit
from converter.merge.edits import Edits
from converter.merge.properties import LABEL, SIZE, STYLE, copy_properties, style_name
from converter.merge.wording import label_markup
from converter.options import DrawOptions
from formats.diagram import Graph
from formats.drawio.document import Page

_LETTERING: Final = frozenset({LABEL, *map(STYLE.format, ("fontSize", "fontFamily", "fontStyle"))})
_FITTED: Final = frozenset({SIZE, *map(STYLE.format, FIT_KEYS)})


def fit_lettering(page: Page, edits: Edits, graph: Graph, options: DrawOptions) -> None:
    """Changes no style key that the person set, and nothing of a cell that they sized."""
    changes = {}
    for cell_id, names in edits.kept.items():
        if names & _LETTERING and SIZE not in names:
            cell = page.cells[cell_id]
            chosen = {key: value for key, value in cell.style.items() if style_name(key, value) in names}
            changes[cell_id] = Lettering(label_markup(cell), chosen)
    if not changes:
        return
    fitted = refit(graph, options, changes).cells
    for cell_id in changes:
        copy_properties(_FITTED - edits.of(cell_id), fitted[cell_id], page.cells[cell_id])
