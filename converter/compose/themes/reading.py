"""Reads the text of a user's theme, and names every mistake in it with its line."""

import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Final

from converter.compose.themes import ThemeFields, extended
from formats.colours import COLOUR_NAMES, parse_colour
from formats.diagnostics import Span
from formats.diagram import CONTAINER_KINDS, Kind, Shape
from formats.structured.tree import Fields, Items, Map, Value, load

EXTENDS: Final = "extends"
ARROWS: Final = ("block", "blockThin", "classic", "classicThin", "open", "openThin")

_Reader = Callable[[Fields, Value, str], Any]  # gives None for a mistake, which it has reported
_Readers = Mapping[str, _Reader]
_MOST_ITEMS: Final = 32
_PAINT_KEYS: Final = ("fill", "stroke", "text")


def parse_theme(text: str, fields: Fields) -> Map | None:
    """JSON decides what is well formed. The YAML reader, which takes JSON too, knows where things stand."""
    try:
        json.loads(text)
    except json.JSONDecodeError as mistake:
        fix = "put keys and text in double quotes; JSON has no comments, and no comma after a last item"
        message = f"this is not JSON: {mistake.msg.lower().removesuffix(' at')}"
        fields.report("syntax", message, Span(mistake.lineno, mistake.colno), fix)
        return None
    except (RecursionError, ValueError):
        fields.report("syntax", "the JSON is nested too deeply, or has an endless number", Span(1), "trim it")
        return None
    halves = r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}"  # of an escaped emoji, which YAML refuses
    root = load(re.sub(halves, r"\\ufffd", text.replace("\t", " ")), fields)
    if root is not None and not isinstance(root, Map):
        fields.wrong_type(root, "a theme", "an object", 'write it like `{"extends": "light"}`')
    return root if isinstance(root, Map) else None


def theme_fields(top: Map, base: ThemeFields, fields: Fields) -> ThemeFields:
    """`base` with what the file changes. Only sound if `fields` has no diagnostics afterwards."""
    written_tones = top.get("tones")
    own_tones = written_tones.entries if isinstance(written_tones, Map) else {}
    tone_name = partial(Fields.choice, choices=[*{**base["tones"], **own_tones}])
    readers: dict[str, _Reader] = {
        **_PLAIN_KEYS,
        "tones": _table(dict.fromkeys(own_tones, _table(_TONE))),
        "shapes": _table(dict.fromkeys(Shape, tone_name)),
        "kinds": _table(
            dict.fromkeys(Kind, _table({"shape": partial(Fields.choice, choices=Shape), "tone": tone_name}))
        ),
    }
    changes = _table(readers)(fields, top, "a theme")
    changes.pop(EXTENDS, None)
    changes.setdefault("description", "A theme of your own")
    for name, tone in changes.get("tones", {}).items():
        if "fill" in tone:
            tone.setdefault("gradient", "none")  # the inherited one was made for another fill
        if name not in base["tones"]:
            changes["tones"][name] = {key: base["tones"]["plain"][key] for key in _PAINT_KEYS} | tone
    if "containers" in changes:
        first = base["containers"][0]
        changes["containers"] = [
            {key: first[key] for key in _PAINT_KEYS} | tone for tone in changes["containers"]
        ]
    whole = extended(base, changes)
    if isinstance(written_tones, Map):
        _report_unused(written_tones, base, whole, fields)
    return whole


def _report_unused(written: Map, base: ThemeFields, whole: ThemeFields, fields: Fields) -> None:
    """A new tone that nothing uses is most likely a misspelt old one."""
    used = {*base["tones"], *whole["shapes"].values(), *(kind["tone"] for kind in whole["kinds"].values())}
    for name, span in written.key_spans.items():
        if name not in used:
            fixes = fields.spelling(name, base["tones"]) or ("name it below `kinds` or `shapes`",)
            fields.report("unused-tone", f"no kind or shape has the tone `{name}`", span, *fixes)


def _table(readers: Mapping[Any, _Reader]) -> _Reader:
    def read(fields: Fields, value: Value, what: str) -> dict[str, Any]:
        if not isinstance(value, Map):
            fields.wrong_type(value, what, "an object", 'write it like `{"key": "value"}`')
            return {}
        entries = fields.mapping(value, what, [*map(str, readers)]).entries
        found = ((key, readers[key](fields, entries[key], f"`{key}`")) for key in entries if key in readers)
        return {key: each for key, each in found if each is not None}

    return read


def _list(read_item: _Reader, least: int) -> _Reader:
    def read(fields: Fields, value: Value, what: str) -> list[Any] | None:
        if not isinstance(value, Items) or not least <= len(value.items) <= _MOST_ITEMS:
            fields.wrong_type(value, what, f"a list of {least} to {_MOST_ITEMS} items in square brackets")
            return None
        return [read_item(fields, item, f"an item of {what}") for item in value.items]

    return read


def _colour(fields: Fields, value: Value, what: str, may_be_none: bool = False) -> str | None:
    text = fields.text(value, what)
    if text is None:
        return None
    colour, alpha = parse_colour(text) or (None, 1)
    if colour is None or alpha < 1 or (colour == "none" and not may_be_none):
        fixes = () if colour else fields.spelling(text, COLOUR_NAMES)
        fields.wrong_type(value, what, "an opaque colour", *fixes or ['write it like `"#1f7a5a"`'])
        return None
    return colour


def _family(fields: Fields, value: Value, what: str) -> str | None:
    text = fields.text(value, what)
    if text is not None and not re.fullmatch(r"\w[\w ,-]{0,99}", text):
        fields.wrong_type(value, what, "the name of a font", 'write it like `"Courier New"`')
        return None
    return text


def _number(least: float, most: float) -> _Reader:
    def read(fields: Fields, value: Value, what: str) -> float | None:
        number = fields.number(value, what, least, most)
        return int(number) if number is not None and number.is_integer() else number

    return read


_PAINT: Final = partial(_colour, may_be_none=True)
_WIDTH: Final = _number(0.25, 8)
_RADIUS: Final = _number(0, 20)
_LINE: Final[_Readers] = {"stroke_width": _WIDTH, "dashes": _list(_number(0.5, 100), 0)}
_EFFECTS: Final[_Readers] = {"bold": Fields.boolean, "shadow": Fields.boolean}
_COLOURS: Final[_Readers] = {"fill": _PAINT, "stroke": _PAINT, "text": _colour}
_TONE: Final[_Readers] = {**_COLOURS, "gradient": _PAINT, **_LINE, **_EFFECTS}
_PLAIN_KEYS: Final[_Readers] = {
    **dict.fromkeys((EXTENDS, "description"), Fields.text),
    **dict.fromkeys(("background", "text", "dark_ink", "line", "line_text", "lane_bar"), _colour),
    "label_fill": _PAINT,
    "font": _table({"family": _family, "size": _number(8, 32)}),
    "nodes": _table({"stroke_width": _WIDTH, "box_radius": _RADIUS, "rounded_radius": _RADIUS, **_EFFECTS}),
    "edges": _table(
        {
            "width": _WIDTH,
            "corner_radius": _RADIUS,
            "arrow": partial(Fields.choice, choices=ARROWS),
            "arrow_size": _number(2, 16),
            "italic": Fields.boolean,
        }
    ),
    "frames": _table({"radius": _RADIUS, **_LINE}),
    "spacing": _number(0.5, 4),
    "accents": _list(_colour, 1),
    "tint": _number(0, 1),
    "containers": _list(_table({**_COLOURS, "fill": _colour, "bar": _PAINT, **_LINE}), 1),
    "zones": _table(dict.fromkeys(CONTAINER_KINDS, _colour)),
}
