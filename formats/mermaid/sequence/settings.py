"""The config keys and theme variables of sequence diagrams."""

from collections.abc import Mapping
from typing import Final

from formats.findings import quoted
from formats.mermaid.config import NOTE_VARIABLES, Config
from formats.mermaid.source import Source
from formats.mermaid.styles import length_px, look_of
from formats.sequence import Part, SequenceDiagram

_MAX_LENGTH_PX: Final = 1000
# For each CSS property, the theme variables that set it; of those given, the last wins.
_VARIABLES: Final[Mapping[Part, Mapping[str, tuple[str, ...]]]] = {
    Part.HEAD: {
        "fill": ("primaryColor", "mainBkg", "actorBkg"),
        "stroke": ("actorLineColor", "primaryBorderColor", "actorBorder"),
        "color": ("actorTextColor",),
    },
    Part.MESSAGE: {"stroke": ("signalColor",), "color": ("textColor", "signalTextColor")},
    Part.NOTE: NOTE_VARIABLES,
    Part.ACTIVATION: {"fill": ("secondaryColor", "activationBkgColor"), "stroke": ("activationBorderColor",)},
    Part.FRAME: {
        "fill": ("labelBoxBkgColor",),
        "stroke": ("labelBoxBorderColor",),
        "color": ("labelTextColor",),
    },
    Part.GUARD: {"color": ("loopTextColor",)},
    Part.NUMBER: {"fill": ("signalColor",), "color": ("sequenceNumberColor",)},
}
_FONT_PREFIXES: Final = {
    Part.HEAD: "actor",
    Part.MESSAGE: "message",
    Part.GUARD: "message",
    Part.NOTE: "note",
}
_FONT_KEYS: Final = {"font-size": "FontSize", "font-family": "FontFamily", "font-weight": "FontWeight"}


def apply_settings(source: Source, config: Config, diagram: SequenceDiagram) -> None:
    title = diagram.title
    config.apply_heading(diagram, "sequence")
    diagram.title = title or diagram.title  # as in Mermaid, the statement wins over front matter
    font = config.font()
    for part, variables in _VARIABLES.items():
        appearance = config.appearance(variables) | (font if part is not Part.NUMBER else {})
        if prefix := _FONT_PREFIXES.get(part):
            keys = {name: (prefix + key,) for name, key in _FONT_KEYS.items()}
            keys |= {"text-align": ("noteAlign",)} if part is Part.NOTE else {}
            appearance |= config.appearance(keys, "config.sequence")
        diagram.looks[part] = look_of(appearance)
    if mirror := config.take("config.sequence.mirrorActors"):
        diagram.repeats_heads = mirror.text.lower() == "true"
    wrap = config.take("config.wrap")  # `%%{wrap}%%` gives it no value
    if config.is_on("sequence.wrap") or (wrap and wrap.text.lower() != "false"):
        diagram.wraps = True
    config.take("config.sequence.rightAngles")  # always so
    diagram.head_width_px, diagram.head_height_px, diagram.head_gap_px, diagram.row_gap_px = (
        _length_px(source, config, key) for key in ("width", "height", "actorMargin", "messageMargin")
    )
    config.report_untaken()


def _length_px(source: Source, config: Config, key: str) -> int | None:
    entry = config.take(f"config.sequence.{key}")
    if entry is None:
        return None
    length = length_px(entry.text)
    if length is None or not 0 <= length <= _MAX_LENGTH_PX:
        message = f"`{key}` must be from 0 to {_MAX_LENGTH_PX} pixels, not {quoted(entry.text)}"
        source.warn("bad-setting", message, entry.span, "write a number such as `50`")
        return None
    return round(length)
