"""Themes: one JSON file each, in this folder. A user's own comes as data, in the options."""

import json
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Final

from converter.compose.themes.model import Theme, Tone, theme_from
from converter.options import OwnTheme

__all__ = [
    "BASE_THEME",
    "THEME_NAMES",
    "Theme",
    "ThemeFields",
    "Tone",
    "extended",
    "fields_of",
    "load_theme",
]

ThemeFields = dict[str, Any]
"""A theme as its JSON file has it."""

_FOLDER: Final = Path(__file__).parent
THEME_NAMES: Final = tuple(sorted(path.stem for path in _FOLDER.iterdir() if path.suffix == ".json"))
BASE_THEME: Final = "light"  # has every key, and is what the others extend


@lru_cache(maxsize=64)
def load_theme(choice: str | OwnTheme) -> Theme:
    """A name is one of THEME_NAMES."""
    return theme_from(fields_of(choice))


def fields_of(choice: str | OwnTheme) -> ThemeFields:
    """With all that it inherits. Not to be changed."""
    return json.loads(choice.fields_json) if isinstance(choice, OwnTheme) else _shipped_fields(choice)


def extended(base: Mapping[str, Any], changes: Mapping[str, Any]) -> ThemeFields:
    """Maps are merged key by key at every depth. Anything else is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        merged[key] = extended(base.get(key, {}), value) if isinstance(value, dict) else value
    return merged


@cache
def _shipped_fields(name: str) -> ThemeFields:
    fields: ThemeFields = json.loads((_FOLDER / f"{name}.json").read_bytes())
    return extended(_shipped_fields(fields.pop("extends")), fields) if "extends" in fields else fields
