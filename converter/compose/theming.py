"""Which theme a diagram is drawn in, with the colours that its source changes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from converter.compose.colouring import readable, seen_colour
from converter.compose.themes import THEME_NAMES, Theme, ThemeFields, extended, fields_of, load_theme
from converter.compose.themes.model import theme_from
from converter.options import DrawOptions, OwnTheme
from formats.colours import contrast_ratio
from formats.diagnostics import Diagnostic, error, spelling_fixes
from formats.diagram import Diagram, Graph, Kind, Look, Node, Shape
from formats.markup import printable

_KINDS = frozenset(Kind)


def theme_choice(diagram: Diagram, options: DrawOptions) -> str | OwnTheme:
    """A theme that the source names wins."""
    if diagram.theme in THEME_NAMES:
        return diagram.theme
    return options.own_theme(diagram.theme) or options.theme


def theme_of(diagram: Diagram, options: DrawOptions) -> Theme:
    choice = theme_choice(diagram, options)
    if diagram.palette:
        theme = theme_from(_recoloured(fields_of(choice), diagram.palette))
    else:
        theme = load_theme(choice)
    return theme._replace(
        text=readable(theme.text, theme.background), line_text=readable(theme.line_text, theme.background)
    )


def unknown_theme(graph: Graph, options: DrawOptions) -> Iterator[Diagnostic]:
    known = (*THEME_NAMES, *(own.name for own in options.own_themes))
    if graph.theme is not None and graph.theme not in known:
        fixes = spelling_fixes(graph.theme, known) or (f"choose one of: {', '.join(known)}",)
        if graph.theme.endswith(".json"):
            fixes = ("give the file a name below `themes` in watch_config.yaml, and write that name here",)
        message = f"no theme is called `{printable(graph.theme)}`"
        yield error("compose.unknown-theme", message, graph.theme_span, *fixes)


def kind_of(node: Node) -> Kind | None:
    """Its own, or the one that a class of Mermaid's is named after."""
    if node.kind or "class" not in node.facts:
        return node.kind
    named = _KINDS.intersection(node.facts["class"].split())
    return Kind(min(named)) if len(named) == 1 else None


def with_kinds_of_classes(graph: Graph) -> Graph:
    """Such a node keeps its shape, and takes the kind's colours only if its source gives it none."""
    if _has_colours(graph.node_look):
        return graph
    changed = {
        key: replace(node, kind=kind, shape=node.shape or (None if node.icon or node.image else Shape.BOX))
        for key, node in graph.nodes.items()
        if "class" in node.facts and not node.kind and (kind := kind_of(node))
        if not (_has_colours(node.look) or node.is_container or node.record or node.accent is not None)
    }
    return replace(graph, nodes=graph.nodes | changed) if changed else graph


def _has_colours(look: Look) -> bool:
    return bool(look.fill or look.stroke or look.text_colour)


def _recoloured(fields: ThemeFields, palette: Mapping[str, str]) -> ThemeFields:
    changes: ThemeFields = {key: palette[key] for key in ("background", "label_fill") if key in palette}
    accents = fields["accents"]
    count = max((int(key[7:]) + 1 for key in palette if key.startswith("accent.")), default=0)
    changes["accents"] = [
        palette.get(f"accent.{number}", accents[number % len(accents)])
        for number in range(max(count, len(accents)))
    ]
    if (page := palette.get("background")) and contrast_ratio(page, fields["background"]) > 2:
        changes |= _surfaces_on(page, readable(fields["text"], page))
    return extended(fields, changes)


def _surfaces_on(page: str, ink: str) -> ThemeFields:
    """Containers for a page that is far from the one that the theme's were made for."""

    def shade(percent: int) -> str:
        return seen_colour({"fillColor": ink, "fillOpacity": str(percent)}, "fillColor", page)

    return {"lane_bar": shade(10), "containers": [{"fill": page, "stroke": shade(35), "text": ink}]}
