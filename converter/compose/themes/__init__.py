"""Themes: one JSON file each, in this folder."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Final, NamedTuple

from formats.diagram import Kind, Shape

_FOLDER: Final = Path(__file__).parent
THEME_NAMES: Final = tuple(sorted(path.stem for path in _FOLDER.iterdir() if path.suffix == ".json"))


class Tone(NamedTuple):
    """Colours that go together."""

    fill: str
    stroke: str
    text: str
    style: str = ""  # further draw.io style keys


class Theme(NamedTuple):
    background: str
    text: str  # on the background
    line: str
    line_text: str
    plain: Tone
    tones: Mapping[str, Tone]
    accents: tuple[str, ...]  # strong colours that text in the background colour is readable on
    lane_bar: str
    containers: tuple[Tone, ...]  # by depth; deeper ones go round again
    shapes: Mapping[Shape, Tone]  # those that are not plain
    kinds: Mapping[Kind, tuple[Shape, Tone]]


@cache
def load_theme(name: str) -> Theme:
    """`name` is one of THEME_NAMES."""
    fields = _fields(name)
    tones = {tone_name: Tone(**tone) for tone_name, tone in fields["tones"].items()}
    return Theme(
        background=fields["background"],
        text=fields["text"],
        line=fields["line"],
        line_text=fields["line_text"],
        plain=tones["plain"],
        tones=tones,
        accents=tuple(fields["accents"]),
        lane_bar=fields["lane_bar"],
        containers=tuple(Tone(**tone) for tone in fields["containers"]),
        shapes={Shape(shape): tones[tone] for shape, tone in fields["shapes"].items()},
        kinds={Kind(kind): (Shape(it["shape"]), tones[it["tone"]]) for kind, it in fields["kinds"].items()},
    )


def _fields(name: str) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads((_FOLDER / f"{name}.json").read_bytes())
    return {**_fields(fields["extends"]), **fields} if "extends" in fields else fields
