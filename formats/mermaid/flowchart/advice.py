"""What to write in place of a statement that is in the manner of another sort of diagram."""

import re
from typing import Final

from formats.mermaid.source import quoted

_MAX_STATEMENT_CHARACTERS: Final = 300
_COLON_LABEL: Final = r"(.*(?:--[->ox]|==[=>]|\.->?|->))\s*+([^:|>]+?)\s*+:(?!:)\s*+(\S.*)"
_FIX_BY_START: Final = {
    r"note\s+(?:(?:left|right)\s+of|over|for)\b|note\s*+[:\"]": (
        'flowcharts have no notes: write a node and link it, as in `a -.- n["text"]`'
    ),
    r"(?:participant|actor|activate|deactivate|loop|alt|opt)\s": (
        "this is a statement of sequence diagrams; in a flowchart, write nodes, links and `subgraph`"
    ),
    r"state\s": 'flowcharts have no `state`: write `id["text"]`, or `subgraph id` for one that holds others',
    r"title[\s:]": "put `title: text` between two `---` lines at the top of the file",
    r"#|//": "start a comment with `%%`",
}
_USUAL_FIXES: Final = (
    'give a node with spaces in its name an id: `id["two words"]`',
    "label a link as `a -->|text| b`",
)


def fixes_for(text: str, start: int, end: int) -> tuple[str, ...]:
    """For the statement that stands between two offsets and is no chain of nodes. The likeliest is first."""
    statement = text[start : min(end, start + _MAX_STATEMENT_CHARACTERS)].strip(" \t;")
    for pattern, fix in _FIX_BY_START.items():
        if re.match(pattern, statement, re.IGNORECASE):
            return (fix, _USUAL_FIXES[0])
    if found := re.fullmatch(_COLON_LABEL, statement):
        link, target, label = found.groups()
        if " " not in re.split(r"[(\[{]", target)[0]:
            label = f'"{label}"' if re.search(r"[|(\[{]", label) and '"' not in label else label
            return (f"put the label on the link: {quoted(f'{link}|{label}| {target}')}",)
    return _USUAL_FIXES
