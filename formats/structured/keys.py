"""Every key of a YAML diagram. The reader and the JSON Schema are both made from these tables."""

from functools import partial
from typing import Final

from formats.diagram import CONTAINER_KINDS, Arrangement, Direction, Head, Kind, Line, Shape
from formats.structured import synonyms
from formats.structured.records import Key, Record, spellings
from formats.structured.value_types import (
    BOOLEAN,
    COLOUR,
    DATA,
    LINK,
    NAME,
    POSITION,
    TEXT,
    choice,
    part,
    pixels,
)

_GAP: Final = pixels(10, 1000, is_whole=True)
_SIZE: Final = pixels(1, 10_000)
_DIRECTION: Final = choice(Direction, synonyms.DIRECTIONS)

_LOOK: Final = {
    "stroke": Key(COLOUR, "The colour of the outline or line.", ("border", "border_color", "line_color")),
    "stroke_width": Key(
        pixels(0, 100),
        "The width of the outline or line, in px.",
        ("thickness", "line_width", "border_width", "pen_width"),
    ),
    "text_colour": Key(COLOUR, "The colour of the label.", ("text_color", "font_color", "font_colour")),
    "font_size": Key(pixels(1, 200), "The size of the label, in px."),
    "bold": Key(BOOLEAN, "Whether the label is bold."),
    "italic": Key(BOOLEAN, "Whether the label is italic."),
    "line": Key(
        choice(Line, synonyms.LINES),
        "The pattern of the outline or line.",
        ("dashed", "dotted", "dash", "thick", "line_style"),
    ),
}
_NODE_LOOK: Final = {
    "kind": Key(
        choice((*Kind, *CONTAINER_KINDS), synonyms.KINDS),
        "What it stands for. The theme picks its shape and colour.",
        ("type",),
    ),
    "shape": Key(choice(Shape, synonyms.SHAPES), "A shape in place of the one that `kind` gives.", ("type",)),
    "icon": Key(TEXT, "The name of an icon, such as `aws/lambda`. `drawd shapes search` finds one."),
    "fill": Key(
        COLOUR,
        "The colour inside.",
        ("color", "colour", "background", "background_color", "bg", "bg_color", "fill_color"),
    ),
    "width": Key(_SIZE, "The width, in px."),
    "height": Key(_SIZE, "The height, in px."),
}
_EDGE_LOOK: Final = {
    "head": Key(choice(Head), "The mark at the `to` end.", ("arrow", "arrow_head", "end_arrow")),
    "tail": Key(choice(Head), "The mark at the `from` end.", ("arrow_tail", "start_arrow")),
    "animated": Key(BOOLEAN, "Whether dashes flow along the line.", ("animate", "animation")),
    "stroke": _LOOK["stroke"]._replace(mistaken_for=("color", "colour", "stroke_color", "line_color")),
}
_ELEMENT: Final = {
    "label": Key(TEXT, "The text that is drawn.", ("name", "text", "title")),
    "style": Key(part("style_names"), "Names from `styles`, or a raw draw.io style.", ("class",)),
    "link": Key(LINK, "Where a click leads.", ("url", "href")),
    "tooltip": Key(TEXT, "The text that draw.io shows on hover."),
    "data": Key(
        DATA,
        "Names and values that draw.io keeps as the cell's data.",
        block_words=("metadata", "meta", "properties", "attributes"),
    ),
    **_LOOK,
}
_NODE: Final = {
    **_ELEMENT,
    **_NODE_LOOK,
    "children": Key(
        part("nodes"),
        "The nodes inside it.",
        ("nodes", "child", "childs", "contains"),
        block_words=("members", "components", "items"),
    ),
    "parent": Key(NAME, "The id of the container that it is in.", ("group", "container")),
    "lane": Key(NAME, "The id of the lane that it is in."),
    "direction": Key(_DIRECTION, "The direction of the flow inside it."),
    "position": Key(POSITION, "A fixed top left corner, relative to its container.", ("x", "y", "pos")),
}
_EDGE: Final = {"id": Key(NAME, "A name that stays when the edge changes."), **_ELEMENT, **_EDGE_LOOK}
SETTINGS: Final = {
    "title": Key(TEXT, "The heading above the diagram."),
    "description": Key(TEXT, "What the diagram shows, for screen readers."),
    "direction": Key(_DIRECTION, "The direction of the flow.", ("rankdir", "orientation")),
    "layout": Key(choice(Arrangement, synonyms.LAYOUTS), "The family of layout."),
    "theme": Key(NAME, "The name of a theme, such as `light` or `dark`."),
    "legend": Key(BOOLEAN, "Whether a key to the kinds in use stands below the diagram."),
    "node_gap": Key(_GAP, "The space between neighbours, in px."),
    "rank_gap": Key(_GAP, "The space between rows, in px."),
}
_STYLES: Final = {"styles": Key(part("styles"), "Looks that nodes and edges use by name.")}
CONTENT: Final = {
    "nodes": Key(part("nodes"), "The shapes: a map by id, or a list.", ("components", "vertices")),
    "edges": Key(
        part("edges"),
        "The lines between nodes.",
        ("relationships", "relations"),
        aliases=("links", "connections"),
    ),
    "groups": Key(
        part("groups"),
        "Containers, written like `nodes`. Their children may be ids from `nodes`.",
        ("containers", "clusters", "subgraphs", "boundaries"),
    ),
    "lanes": Key(part("groups"), "Swimlanes, written like `nodes`.", ("swimlanes",)),
    "same_row": Key(part("rows"), "Lists of siblings that stand side by side."),
    "tours": Key(
        part("tours"),
        "Steps through the diagram, for the `html` export: a map by name, or a list.",
        ("tour", "walkthroughs"),
    ),
}


def _advice(fix: str, words: str) -> dict[str, str]:
    return {spelling: fix for word in words.split() for spelling in spellings(word)}


_NOT_DATA: Final = {
    **_advice("write `line: invisible`", "hidden invisible visible"),
    **_advice("write a raw draw.io style, such as `style: opacity=50;`", "opacity"),
    **_advice("write a raw draw.io style, such as `style: shadow=1;`", "shadow"),
    **_advice("write a raw draw.io style, such as `style: fontFamily=Georgia;`", "font_family"),
}
_NOT_NODE_DATA: Final = {
    **_NOT_DATA,
    **_advice("move it to the top of the diagram", "edges same_row lanes"),
    **_advice("write an edge under `edges:`, such as `- a -> b`", "to next depends_on connects_to links_to"),
    **_advice("write `shape: rounded`", "rounded"),
}
_NOT_EDGE_DATA: Final = {
    **_NOT_DATA,
    **_advice(
        "for a head at both ends write `tail: arrow`, or `a <-> b`",
        "bidirectional bi_directional bidir both both_ways two_way mutual double_headed",
    ),
    **_advice("for no head write `head: none`, or `a -- b`", "directed undirected no_arrow"),
    **_advice("set `head` and `tail` to `arrow` or `none`", "dir direction arrows reverse reversed"),
    **_advice("write `stroke_width`", "width"),
    **_advice("write a raw draw.io style, such as `style: curved=1;`", "curved curve"),
}

_NAME: Final = {"name": Key(NAME, "The name on the page's tab.")}
_node = partial(Record, "a node", takes_data=True, not_data=_NOT_NODE_DATA, habits=synonyms.ELEMENT_HABITS)
_edge = partial(Record, takes_data=True, not_data=_NOT_EDGE_DATA, habits=synonyms.EDGE_HABITS)

STYLE: Final = Record(
    "a style",
    {
        **_LOOK,
        **_NODE_LOOK,
        **_EDGE_LOOK,
        "stroke": _LOOK["stroke"],
        "style": Key(TEXT, "A raw draw.io style."),
    },
    habits=synonyms.ELEMENT_HABITS,
)
NODE_STYLE: Final = Record("a style", {**_LOOK, **_NODE_LOOK}, habits=synonyms.ELEMENT_HABITS)
EDGE_STYLE: Final = Record("a style", {**_LOOK, **_EDGE_LOOK}, habits=synonyms.EDGE_HABITS)
NODE: Final = _node(_NODE, not_data=_NOT_NODE_DATA | {"id": "remove it: the node's key is its id"})
LISTED_NODE: Final = _node({"id": Key(NAME, "The name that edges use."), **_NODE}, required=("id",))
ARROW_EDGE: Final = _edge(
    "an edge with an arrow",
    _EDGE,
    not_data=_NOT_EDGE_DATA | _advice("remove it: the arrow names both ends", "from to"),
)
EDGE: Final = _edge(
    "an edge",
    {
        "from": Key(NAME, "The id of the node where it starts.", ("src",), aliases=("source",)),
        "to": Key(NAME, "The id of the node where it ends.", ("dest", "dst"), aliases=("target",)),
        **_EDGE,
    },
    required=("from", "to"),
)
TOUR: Final = Record(
    "a tour",
    {
        "name": Key(NAME, "What the tour is called.", ("title", "label")),
        "steps": Key(part("steps"), "Its steps, in order."),
    },
    required=("name", "steps"),
)
STEP: Final = Record(
    "a step",
    {
        "show": Key(
            part("shown"), "Arrows, and ids of nodes or edges.", ("edge", "edges", "node", "nodes", "focus")
        ),
        "text": Key(TEXT, "What the reader is told.", ("note", "caption", "label", "description")),
    },
    required=("show",),
)
PAGE: Final = Record("a page", {**SETTINGS, **_STYLES, **CONTENT}, habits=synonyms.PAGE_HABITS)
LISTED_PAGE: Final = Record("a page", {**_NAME, **PAGE.keys}, habits=synonyms.PAGE_HABITS)
FILE: Final = Record(
    "a diagram",
    {**LISTED_PAGE.keys, "pages": Key(part("pages"), "Several diagrams: a map by name, or a list.")},
    takes_extensions=True,
    habits=synonyms.PAGE_HABITS,
)
