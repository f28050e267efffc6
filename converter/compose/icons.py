"""Gives nodes the draw.io shapes that their `icon` names."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from typing import Final

from converter.compose.colouring import LINE_CONTRAST, looks_style, readable, tone_style
from converter.compose.nodes import stand_in
from converter.compose.themes import Theme
from converter.icons.catalogue import Catalogue
from converter.icons.layers import layers_of, library_image
from converter.icons.model import Icon, Library
from converter.shapes import resolve_style
from converter.view.labels import is_caption
from formats.colours import contrast_ratio, parse_colour
from formats.diagnostics import Diagnostic, warning
from formats.diagram import Graph, Node
from formats.drawio.document import Cell, Style, format_style, parse_style
from formats.findings import quoted
from formats.markup import from_text
from formats.plans import Compass

_SIDE_PX: Final = 60  # of a square icon; others get about its area
_LONGEST_PX: Final = 80
_MAX_SUGGESTED: Final = 20  # wrong names on a page; a search takes some milliseconds
_FAINTEST: Final = 2  # the contrast with the page below which a one-colour icon takes another colour
_THEMES_OWN: Final = ("fontColor", "fontSize", "fontStyle", "fontFamily")
_PLACING: Final = ("labelPosition", "verticalLabelPosition", "verticalAlign", "align")
_CAPTION: Final = parse_style("verticalLabelPosition=bottom;verticalAlign=top;align=center;shadow=0")
_FRAME: Final = parse_style(
    "html=1;container=1;collapsible=0;pointerEvents=0;fillColor=none;verticalAlign=top;align=left;spacingLeft=30"
)
_PICTURED: Final = parse_style(
    "imageAlign=left;imageVerticalAlign=top;imageWidth=20;imageHeight=20;spacingTop=3"
)


def with_icons(graph: Graph, theme: Theme, libraries: Sequence[Library]) -> tuple[Graph, list[Diagnostic]]:
    """A node keeps its `icon` only if that is of a set which drawd does not have, such as `fa:user`."""
    catalogue, nodes = Catalogue(libraries), dict(graph.nodes)
    parents = {node.parent for node in nodes.values()}
    unknown: dict[str, Node] = {}  # the first node with each wrong name
    left_out: list[Diagnostic] = []
    for node in graph.nodes.values():
        if not node.icon:
            continue
        holds_others = node.is_container or node.is_lane or node.id in parents
        icon = catalogue.find(node.icon, for_container=holds_others)
        if icon is None or not icon.style:
            if ":" not in node.icon or catalogue.split(node.icon)[0]:
                unknown.setdefault(node.icon, node)
                nodes[node.id] = replace(node if holds_others else stand_in(node), icon=None)
            continue
        label = node.label or from_text("" if holds_others else icon.title)
        drawn = replace(node, icon=None, emblem=None, shape=None, label=label)
        is_frame = holds_others or parse_style(icon.style).get("container") == "1"
        dressed = _framed(drawn, icon, theme) if is_frame else _pictured(drawn, icon, theme)
        nodes[node.id] = dressed or drawn
        if dressed is None:
            left_out.append(_no_place(node))
    plan = graph.plan
    if isinstance(plan, Compass):
        plan = plan._replace(badged=tuple(key for key in plan.badged if nodes[key].emblem))
    return replace(graph, nodes=nodes, plan=plan), _complaints(catalogue, unknown) + left_out


def _pictured(node: Node, icon: Icon, theme: Theme) -> Node:
    style = parse_style(icon.style)
    resolved = resolve_style(Cell("", style=style))
    if not is_caption(resolved):  # a plain shape: it takes the theme's colours, and grows with its label
        least = round(icon.width), round(icon.height)
        return replace(node, style=f"{icon.style};{node.style}", least_size_px=least)
    if resolved["shape"] == "image":
        # The named style `image` would put a white box behind the caption.
        style = {key: value for key, value in style.items() if value is not None}
        style["shape"] = "image"
    elif "fillColor" in style or "strokeColor" in style:
        style = {"gradientColor": "none", "strokeColor": "none"} | style
        if style["strokeColor"] == "none":
            style["fillColor"] = _seen(resolved["fillColor"], theme)
    style = {key: value for key, value in style.items() if key not in (*_THEMES_OWN, *_PLACING, "whiteSpace")}
    chosen = looks_style(node.look)
    if "fillColor" in chosen:
        chosen["gradientColor"] = "none"
    width, height = _size(node, icon)
    text = format_style(style | _CAPTION | chosen)
    return replace(node, style=f"{text}{node.style}", width_px=width, height_px=height)


def _size(node: Node, icon: Icon) -> tuple[float, float]:
    """Whole and even, so that lines meet the middle. If the source sets one side, the other follows."""
    width, height = icon.width, icon.height
    if node.width_px or node.height_px:
        scale = node.width_px / width if node.width_px else (node.height_px or 0) / height
    elif icon.is_stock:
        scale = min(_SIDE_PX / sqrt(width * height), _LONGEST_PX / max(width, height))
    else:
        scale = 1
    across, down = (2 * max(1, round(side * scale / 2)) for side in (width, height))
    return node.width_px or across, node.height_px or down


def _framed(node: Node, icon: Icon, theme: Theme) -> Node | None:
    """One of AWS's group frames, or a frame like those with any other icon in its corner."""
    if node.is_lane:
        return None
    written = parse_style(icon.style)
    resolved = resolve_style(Cell("", style=written))
    if written.get("container") == "1":
        style = {key: value for key, value in written.items() if key not in (*_THEMES_OWN, "spacingTop")}
        style |= {"align": "left", "whiteSpace": "nowrap"}
        if "grIcon" in style:  # the editor's centred icon would be in the way of lines
            style |= {"shape": "mxgraph.aws4.group", "spacingLeft": "30"}
    elif resolved["shape"] == "image":
        colour = "#0072c6" if library_image(resolved) else theme.line
        style = _FRAME | _PICTURED | {"image": resolved.get("image"), "strokeColor": colour}
    elif (stencil := layers_of(resolved, 1, 1)[-1].stencil or "").startswith(("mxgraph.", "stencil(")):
        shape = "mxgraph.aws4.group2" if stencil != resolved["shape"] else "mxgraph.aws4.group"
        colour = written.get("strokeColor" if ".networks." in stencil else "fillColor") or theme.line
        style = _FRAME | {"shape": shape, "grIcon": stencil, "strokeColor": colour}
    else:
        return None
    font = {key: value for key, value in tone_style(theme.plain).items() if key in ("fontFamily", "fontSize")}
    text = format_style(_suited(style, theme) | font | looks_style(node.look))
    return replace(node, style=text + node.style, themed=False, is_container=True)


def _suited(style: Style, theme: Theme) -> Style:
    """The frames are made for a white page."""
    stroke, fill = style.get("strokeColor") or "none", style.get("fillColor") or "none"
    suited = style | {"strokeColor": _seen(stroke, theme)}
    if fill != "none" and _contrast(fill, theme) > _FAINTEST:
        suited |= {"fillColor": theme.line if stroke == "none" else stroke, "fillOpacity": "15"}
    return suited | {"fontColor": theme.text}


def _seen(colour: str | None, theme: Theme) -> str:
    if not colour or colour == "none" or _contrast(colour, theme) >= _FAINTEST:
        return colour or "none"
    return readable(theme.text, theme.background, LINE_CONTRAST)


def _contrast(written: str, theme: Theme) -> float:
    colour, _ = parse_colour(written) or ("none", 0)
    return _FAINTEST if colour == "none" else contrast_ratio(colour, theme.background)


def _no_place(node: Node) -> Diagnostic:
    cause = "a lane shows no icon" if node.is_lane else "a container shows no plain shape as its icon"
    message = f"{cause}, so {quoted(node.icon or '')} is left out"
    return warning("icon.no-place", message, node.span, "remove the `icon`", subject=f"node {node.id}")


def _complaints(catalogue: Catalogue, unknown: dict[str, Node]) -> list[Diagnostic]:
    if not unknown:
        return []
    from converter.icons.search import Searcher

    searcher, found = Searcher(catalogue), []
    for count, (name, node) in enumerate(unknown.items()):
        subject = f"node {node.id}"
        if catalogue.find(name):
            message = f"{quoted(name)} is made of several shapes, and an icon must be one"
            fix = "export it from draw.io as an SVG image, and add that to the library"
            found.append(warning("icon.several-shapes", message, node.span, fix, subject=subject))
            continue
        near = searcher.suggestions(name) if count < _MAX_SUGGESTED else []
        fixes = [*(f"write `{icon.name}`" for icon in near), "find a name with `drawd shapes search WORD`"]
        message = f"no icon is called {quoted(name)}, so a labelled shape stands in"
        found.append(warning("icon.unknown", message, node.span, *fixes, subject=subject))
    return found
