"""What `id@{ … }` says about a node, a subgraph or a link."""

import re
from typing import Final

from formats.diagnostics import spelling_fixes
from formats.diagram import Edge, Node, Shape
from formats.findings import quoted
from formats.markup import NO_TEXT, printable
from formats.mermaid.entries import Entries, Entry
from formats.mermaid.flowchart.chart import Chart
from formats.mermaid.flowchart.shapes import SHAPE_BY_NAME, UNLABELLED_NAMES
from formats.mermaid.labels import from_string
from formats.mermaid.source import Source
from formats.mermaid.styles import length_px

_NODE_KEYS: Final = ("shape", "label", "labelType", "icon", "form", "img", "w", "h", "x", "y", "view")
_EDGE_KEYS: Final = ("animate", "animation")
_SHAPE_BY_FORM: Final = {"square": Shape.BOX, "rounded": Shape.ROUNDED, "circle": Shape.CIRCLE}
_IMAGE_URL: Final = r"(?i)(?:https?://|data:image/)[!#-~]+"
_COORDINATE: Final = r"-?\d{1,6}"
_MAX_SIZE_PX: Final = 5000


def apply_to_edge(source: Source, edge: Edge, entries: Entries) -> None:
    if "animation" in entries:
        edge.animated = True
    if "animate" in entries:
        edge.animated = entries["animate"].text.lower() == "true"
    _note_other_keys(source, entries, _EDGE_KEYS)


def apply_to_node(source: Source, chart: Chart, node: Node, entries: Entries, at: int) -> None:
    text = {key: entry.text for key, entry in entries.items() if entry.text}
    node.facts |= {key: value for key, value in text.items() if key not in _NODE_KEYS}
    if "view" in text:
        chart.set_collapsed(node.id, text["view"] == "collapsed")
    if "icon" in text:
        node.icon = printable(text["icon"])
    if node.is_container:
        _note_other_keys(source, chart.with_new_keys(entries, ("view", "icon")), ("view", "icon"))
        return
    if "label" in text:
        label = from_string(text["label"].strip(), at)
        chart.relabel(
            node, label._replace(is_markdown=True) if text.get("labelType") == "markdown" else label
        )
    if "shape" in text:
        _apply_shape(source, chart, node, entries["shape"])
    if "icon" in text:
        node.shape = _SHAPE_BY_FORM.get(text.get("form", ""), node.shape)
    if "img" in text:
        _apply_image(source, node, entries)
    if (node.icon or node.image) and not chart.has_own_label(node):
        node.label = NO_TEXT
    if "x" in text or "y" in text:
        if all(re.fullmatch(_COORDINATE, text.get(axis, "")) for axis in "xy"):
            node.position = (int(text["x"]), int(text["y"]))
        else:
            source.warn(
                "bad-setting", "this position is passed over", at, "give `x` and `y` as whole numbers"
            )
    _note_other_keys(source, chart.with_new_keys(entries, _NODE_KEYS), _NODE_KEYS)


def _apply_shape(source: Source, chart: Chart, node: Node, entry: Entry) -> None:
    name = entry.text.lower().replace("_", "-")
    if name not in SHAPE_BY_NAME:
        fixes = spelling_fixes(name[:40], SHAPE_BY_NAME) or ("write a shape such as `rect`, `cyl` or `doc`",)
        source.error("unknown-shape", f"no shape is called {quoted(entry.text)}", entry.span, *fixes)
        return
    if name != entry.text:
        source.repair(
            "letter-case", f"{quoted(entry.text)} is read as `{name}`", entry.span, f"write `{name}`"
        )
    node.shape = SHAPE_BY_NAME[name]
    chart.set_unlabelled(node.id, name in UNLABELLED_NAMES)


def _apply_image(source: Source, node: Node, entries: Entries) -> None:
    url = entries["img"]
    if not re.fullmatch(_IMAGE_URL, url.text):
        fix = "give an `https://` or `data:image/` address"
        source.warn("left-out", f"the image {quoted(url.text)} is left out", url.span, fix)
        return
    node.image = url.text
    sizes_px = (length_px(entries[key].text) if key in entries else None for key in "wh")
    node.width_px, node.height_px = (min(size_px, _MAX_SIZE_PX) if size_px else None for size_px in sizes_px)


def _note_other_keys(source: Source, entries: Entries, known: tuple[str, ...]) -> None:
    for key, entry in entries.items():
        if key not in known:
            fixes = spelling_fixes(key[:40], known)
            source.note("not-drawn", f"{quoted(key)} has no effect on the drawing here", entry.span, *fixes)
