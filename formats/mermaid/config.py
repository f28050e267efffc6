"""What front matter and directives set. Whatever no reader takes is reported at the end."""

from collections.abc import Mapping
from typing import Final, TypeVar

from formats.diagnostics import spelling_fixes
from formats.diagram import PLAIN, Arrangement, Diagram, Graph, Shape
from formats.findings import quoted
from formats.mermaid.entries import Entries, Entry
from formats.mermaid.labels import plain_text
from formats.mermaid.source import Source
from formats.mermaid.styles import Appearance, length_px, look_of, read_property

Choice = TypeVar("Choice")

_MIN_GAP_PX: Final = 20  # an arrowhead and a bend
_MAX_GAP_PX: Final = 1000
DRAWD_THEMES: Final = (
    *("light", "dark", "neutral", "forest", "blueprint", "print"),
    *("colorblind", "paper", "slides", "pop", "midnight", "terminal"),
)
_THEMES: Final = {
    **dict.fromkeys(("default", "base", "classic", "neo", "redux", "redux-color"), "light"),
    **dict.fromkeys(("classic-dark", "neo-dark", "redux-dark", "redux-dark-color"), "dark"),
    **{name: name for name in DRAWD_THEMES},
}
_MATCHED_THEMES: Final = ("default", "base", *DRAWD_THEMES)
_ARRANGEMENTS: Final = {
    **dict.fromkeys(("dagre", "elk", "elk.layered", "layered"), Arrangement.LAYERED),
    **dict.fromkeys(("tidy-tree", "elk.mrtree"), Arrangement.TREE),
    **dict.fromkeys(("cose-bilkent", "elk.force", "elk.stress"), Arrangement.FORCE),
}
# For each CSS property, the theme variables that set it; of those given, the last wins.
_FONT_VARIABLES: Final = {"font-family": ("fontFamily",), "font-size": ("fontSize",)}
_NODE_VARIABLES: Final = {
    "fill": ("primaryColor", "nodeBkg", "mainBkg"),
    "stroke": ("primaryBorderColor", "nodeBorder"),
    "color": ("textColor", "primaryTextColor", "nodeTextColor"),
}
_CONTAINER_VARIABLES: Final = {
    "fill": ("tertiaryColor", "clusterBkg"),
    "stroke": ("tertiaryBorderColor", "clusterBorder"),
    "color": ("tertiaryTextColor", "titleColor"),
}
_EDGE_VARIABLES: Final = {
    "stroke": ("lineColor", "defaultLinkColor"),
    "color": ("textColor", "flowchartEdgeLabelColor"),
}
NOTE_VARIABLES: Final = {
    "fill": ("noteBkgColor",),
    "stroke": ("noteBorderColor",),
    "color": ("noteTextColor",),
}
# By section: the variables of one type of diagram, which win over those above.
_OWN_NODE_VARIABLES: Final[Mapping[str, Mapping[str, tuple[str, ...]]]] = {
    "state": {"fill": ("stateBkg",), "stroke": ("stateBorder",), "color": ("stateLabelColor",)},
    "class": {"color": ("classText",)},
    "requirement": {
        "fill": ("requirementBackground",),
        "stroke": ("requirementBorderColor",),
        "color": ("requirementTextColor",),
    },
}
_OWN_EDGE_VARIABLES: Final[Mapping[str, Mapping[str, tuple[str, ...]]]] = {
    "state": {"stroke": ("transitionColor",), "color": ("transitionLabelColor",)},
    "requirement": {"stroke": ("relationColor",), "color": ("relationLabelColor",)},
    "architecture": {"stroke": ("archEdgeColor",)},
}
_OWN_CONTAINER_VARIABLES: Final[Mapping[str, Mapping[str, tuple[str, ...]]]] = {
    "state": {"fill": ("compositeBackground",), "stroke": ("compositeBorder",)},
    "architecture": {"stroke": ("archGroupBorderColor",)},
}
# For each key of a diagram's palette, likewise.
_PAGE_PALETTE: Final = {"background": ("background",)}
_GRAPH_PALETTE: Final = {"label_fill": ("secondaryColor", "edgeLabelBackground")}
_MINDMAP_PALETTE: Final = {f"accent.{number}": (f"cScale{number + 1}",) for number in range(11)}
# Settings that steer Mermaid's own machinery, and one that drawd always has on.
_PASSED_OVER: Final = frozenset(
    (
        "logLevel",
        "securityLevel",
        "startOnLoad",
        "maxTextSize",
        "maxEdges",
        "htmlLabels",
        "useMaxWidth",
        "inheritDir",
    )
)


class Config:
    def __init__(self, source: Source, entries: Entries) -> None:
        self._source = source
        self._entries = entries
        self._taken: set[str] = set()

    def is_on(self, key: str, default: bool = False) -> bool:
        entry = self.take(f"config.{key}")
        return default if entry is None else entry.text.lower() == "true"

    def word(self, key: str, section: str) -> str:
        """A setting in lower case, or nothing. The section's own wins over the general one."""
        general, own = self.take(f"config.{key}"), self.take(f"config.{section}.{key}")
        return entry.text.lower() if (entry := own or general) else ""

    def apply(self, graph: Graph, section: str) -> None:
        """Lay the settings over a graph, whose own are under `config.SECTION`, and report the rest."""
        if not self._entries:
            return
        self.apply_heading(graph, section)
        graph.arrangement = self._choose(self.take("config.layout"), _ARRANGEMENTS, "layout")
        graph.node_gap_px = self._gap_px(self.take(f"config.{section}.nodeSpacing"))
        graph.rank_gap_px = self._gap_px(self.take(f"config.{section}.rankSpacing"))
        graph.legend = self.is_on("legend") if "config.legend" in self._entries else None
        font = self.font()
        graph.node_look, graph.container_look, graph.edge_look = (
            look_of(font | self.appearance(general) | self.appearance(own.get(section, {})))
            for general, own in (
                (_NODE_VARIABLES, _OWN_NODE_VARIABLES),
                (_CONTAINER_VARIABLES, _OWN_CONTAINER_VARIABLES),
                (_EDGE_VARIABLES, _OWN_EDGE_VARIABLES),
            )
        )
        if notes := [
            node for node in graph.nodes.values() if node.shape is Shape.NOTE and node.look == PLAIN
        ]:
            look = look_of(self.appearance(NOTE_VARIABLES))
            for note in notes:
                note.look = look
        graph.palette |= self._palette(_MINDMAP_PALETTE if section == "mindmap" else _GRAPH_PALETTE)
        self.report_untaken()

    def take(self, key: str) -> Entry | None:
        self._taken.add(key)
        return self._entries.get(key)

    def apply_heading(self, diagram: Diagram, section: str) -> None:
        """The settings that every kind of diagram has."""
        if title := self.take("title"):
            diagram.title = plain_text(title.text)
        if alt := self.take("alt"):
            diagram.description = diagram.description or plain_text(alt.text)
        diagram.theme = self._theme(section)
        diagram.palette |= self._palette(_PAGE_PALETTE)

    def font(self) -> Appearance:
        return self.appearance({"font-family": ("fontFamily",)}, "config") | self.appearance(_FONT_VARIABLES)

    def _palette(self, variables: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
        """These colours are opaque. One that is mostly clear leaves the theme's."""
        looks = ((key, look_of(self.appearance({"fill": names}))) for key, names in variables.items())
        return {
            key: look.fill
            for key, look in looks
            if look.fill and look.fill != "none" and (look.fill_opacity is None or look.fill_opacity >= 0.5)
        }

    def _theme(self, section: str) -> str | None:
        general, own = self.take("config.theme"), self.take(f"config.{section}.theme")
        entry = own or general
        theme = self._choose(entry, _THEMES, "theme")
        if entry and theme and entry.text.lower() not in _MATCHED_THEMES:
            self._source.note(
                "not-drawn", f"the theme {quoted(entry.text)} is drawn as `{theme}`", entry.span
            )
        return "dark" if self.is_on("themeVariables.darkMode") | self.is_on("darkMode") else theme

    def _choose(self, entry: Entry | None, choices: Mapping[str, Choice], what: str) -> Choice | None:
        if entry and entry.text.lower() not in choices:
            fixes = spelling_fixes(entry.text[:40], choices) or (f"use one of {', '.join(choices)}",)
            self._source.warn("bad-setting", f"drawd has no {what} {quoted(entry.text)}", entry.span, *fixes)
        return choices.get(entry.text.lower()) if entry else None

    def _gap_px(self, entry: Entry | None) -> int | None:
        if entry is None:
            return None
        wanted_px = length_px(entry.text)
        if wanted_px is None:
            message = f"a spacing must be a number of pixels, not {quoted(entry.text)}"
            self._source.warn("bad-setting", message, entry.span, "write a number such as `50`")
            return None
        gap_px = min(max(round(wanted_px), _MIN_GAP_PX), _MAX_GAP_PX)
        if gap_px != round(wanted_px):
            self._source.note(
                "not-drawn", f"a spacing of {wanted_px:g} px is drawn as {gap_px} px", entry.span
            )
        return gap_px

    def appearance(
        self, variables: Mapping[str, tuple[str, ...]], section: str = "config.themeVariables"
    ) -> Appearance:
        appearance: Appearance = {}
        for css_name, names in variables.items():
            for name in names:
                if entry := self.take(f"{section}.{name}"):
                    appearance |= read_property(self._source, css_name, entry.text, entry.span)
        return appearance

    def report_untaken(self) -> None:
        untaken = [
            key
            for key in self._entries
            if key not in self._taken and key != "config" and key.rpartition(".")[2] not in _PASSED_OVER
        ]
        if untaken:
            names = ", ".join(quoted(key.removeprefix("config.")) for key in untaken[:12])
            more = f" and {len(untaken) - 12} more" if untaken[12:] else ""
            self._source.note(
                "not-drawn", f"drawd does not apply {names}{more}", self._entries[untaken[0]].span
            )
