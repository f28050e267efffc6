"""Which of a forerunner's properties are hand edits of the source's cell that takes its place."""

from typing import Final

from converter.merge.baseline import Baseline, value_mark
from converter.merge.properties import (
    BENDS,
    ENDS,
    LABEL,
    PARENT,
    POSITION,
    SIZE,
    STYLE,
    Properties,
)
from formats.drawio.document import LAYER_ID

_ROUTING: Final = STYLE.format("edgeStyle")
_EDITOR_DEFAULTS: Final = frozenset(
    (STYLE.format(key), value)
    for key, _, value in (
        entry.partition("=")
        for entry in (
            *("html=1", "whiteSpace=wrap", "rounded=0", "dashed=0", "endArrow=classic"),
            *("edgeStyle=orthogonalEdgeStyle", "orthogonalLoop=1", "jettySize=auto"),
        )
    )
)


def chosen_by_hand(saved: Properties, said: Properties, copied: Baseline | None) -> list[str]:
    """Not what the editor gives every new cell, nor what a copy has from its original, `copied`."""
    names = [
        name
        for name, value in saved.items()
        if value not in ("", said.get(name))
        and (name, value) not in _EDITOR_DEFAULTS
        and name not in ENDS
        and (name in (POSITION, SIZE) or not copied or copied.written_mark(name) != value_mark(name, value))
    ]
    if LABEL in names and LABEL in said:  # they read the same
        names.remove(LABEL)
    if PARENT in names and said[PARENT] != LAYER_ID:
        names.remove(PARENT)
    if BENDS in names and _ROUTING not in saved:  # the bends of a line that is not orthogonal
        names.append(_ROUTING)
    return names
