"""What to write in place of a statement that is in the manner of another sort of diagram."""

import re
from typing import Final

from formats.findings import quoted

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
    r"#|//|/\*": "start each line of a comment with `%%`",
    r"links?\s++\w++\s*+:": 'link a node with `click id "https://example.org" "tooltip"`',
    r"[^-\[({←→]*+\Z": 'if this is prose, put `%%` before it; if a node, write `id["text"]`',
    r"[^|]*+(?:\|[^|]*+){3}\Z": 'put a label that holds `|` in double quotes, as in `a -->|"x | y"| b`',
    r".*[（【「]": 'write a label as `id["text"]`, with ASCII brackets',
    r".*\w,\s": "join nodes with ` & `, as in `a --> b & c`",
    r".*[\])}]\s++\w++[\[({]|.*\w-->\w++\s++\w++-->": "put each statement on a line of its own",
    r".*[\])}]\s++\w[\w\s]*+\Z": "move the last words into the node's label, or onto the link as `-->|text|`",
}
_USUAL_FIXES: Final = (
    'give a node with spaces in its name an id: `id["two words"]`',
    "label a link as `a -->|text| b`",
)


def fixes_for(text: str, start: int, end: int) -> tuple[str, ...]:
    """For the statement that stands between two offsets and is no chain of nodes. The likeliest is first."""
    statement = text[start : min(end, start + _MAX_STATEMENT_CHARACTERS)].strip(" \t;")
    if found := re.fullmatch(_COLON_LABEL, statement):
        link, target, label = found.groups()
        if " " not in re.split(r"[(\[{]", target)[0]:
            label = f'"{label}"' if re.search(r"[|(\[{]", label) and '"' not in label else label
            return (f"put the label on the link: {quoted(f'{link}|{label}| {target}')}",)
    for pattern, fix in _FIX_BY_START.items():
        if re.match(pattern, statement, re.IGNORECASE):
            return (fix, _USUAL_FIXES[0])
    return _USUAL_FIXES


def missing_id_fix(text: str, at: int) -> str:
    if re.compile(r"\s*+[\[({]").match(text, at):
        return 'put an id before the bracket, as in `id["text"]`, or remove it if it is a placeholder'
    return 'write a node as `id` or `id["label"]`, with letters, digits and `_` in the id'
