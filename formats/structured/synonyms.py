"""What people and other tools write for drawd's values. Each is read with a warning."""

from collections.abc import Mapping
from typing import Final

from formats.diagram import Line

Habits = Mapping[tuple[str, str], Mapping[str, str]]
"""A key and its value, both folded, and the entries that drawd has for them."""


def _meaning(**words_by_own: str) -> dict[str, str]:
    return {word: own for own, words in words_by_own.items() for word in words.split()}


DIRECTIONS: Final = _meaning(
    down="tb td topdown topbottom toptobottom vertical south",
    right="lr leftright lefttoright horizontal east",
    up="bt bottomup bottomtop bottomtotop north",
    left="rl rightleft righttoleft west",
)
LAYOUTS: Final = _meaning(
    layered="hierarchical dagre dot elk", circle="circular", force="forcedirected organic"
)
KINDS: Final = _meaning(
    frontend="ui web webapp client browser mobile",
    service="api microservice backend server app application worker",
    database="db datastore",
    queue="broker messagequeue messagebroker topic",
    storage="bucket volume objectstorage",
    infrastructure="infra gateway apigateway proxy loadbalancer cdn firewall",
    external="thirdparty externalservice externalsystem",
    person="user actor",
    start="begin",
    end="stop finish",
    process="step task action",
    decision="condition",
    document="doc",
)
SHAPES: Final = _meaning(
    box="rect rectangle square",
    rounded="roundedrect roundedrectangle roundedbox roundrect",
    stadium="pill terminator",
    database="cylinder db",
    ellipse="oval",
    decision="diamond rhombus",
    lean_right="parallelogram",
    person="user",
)
LINES: Final = _meaning(dashed="dash", dotted="dot dots", thick="bold", invisible="hidden invis")


def _switch(words: str, when_on: Mapping[str, str], when_off: Mapping[str, str]) -> Habits:
    states = {"true": when_on, "yes": when_on, "false": when_off, "no": when_off}
    return {(word, state): entries for word in words.split() for state, entries in states.items()}


PAGE_HABITS: Final[Habits] = {("layout", word): {"direction": own} for word, own in DIRECTIONS.items()}
ELEMENT_HABITS: Final[Habits] = {
    **_switch("dashed", {"line": "dashed"}, {}),
    **_switch("dotted", {"line": "dotted"}, {}),
    **_switch("thick", {"line": "thick"}, {}),
}
EDGE_HABITS: Final[Habits] = {
    **ELEMENT_HABITS,
    **_switch("bidirectional bidir twoway", {"tail": "arrow"}, {}),
    **_switch("directed", {}, {"head": "none"}),
    **_switch("undirected", {"head": "none"}, {}),
    **{(key, "both"): {"tail": "arrow"} for key in ("dir", "direction", "arrow", "arrows")},
    **{("type", line): {"line": line} for line in Line},
}
