"""What the config file and the command line ask for, and how the two combine."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, Final, NamedTuple

from converter.options import PAGE_BACKGROUND, Options, OwnTheme
from converter.workspace.export_kinds import KINDS
from converter.workspace.files import write_new
from formats.diagnostics import Diagnostic

CONFIG_NAME: Final = "watch_config.yaml"
CONFIG_VERSION: Final = 1
EXPORT_KINDS: Final = tuple(KINDS)
THEME_SUFFIX: Final = ".json"
THEME_OPTION: Final = "draw.theme"
NO_EXPORTS: Final = "none"
PNG_SCALES: Final = (0.1, 10)  # the least and the most
BACKGROUNDS: Final = f"a solid colour, `transparent` or `{PAGE_BACKGROUND}`"

Changes = Mapping[str, object]  # a dotted path into `Options`, such as "draw.theme", to its new value
_NO_CHANGES: Final[Changes] = MappingProxyType({})


class Override(NamedTuple):
    patterns: tuple[str, ...]
    changes: Changes


class Folder(NamedTuple):
    """A folder of sources, with all that the config says about it."""

    path: Path
    out: Path | None = None
    include: tuple[str, ...] | None = None  # None takes every source
    exclude: tuple[str, ...] = ()
    changes: Changes = _NO_CHANGES


class Config(NamedTuple):
    general: Folder  # the config's own folder, with its top-level settings
    folders: tuple[Folder, ...] = ()
    overrides: tuple[Override, ...] = ()
    file: Path | None = None
    themes: tuple[OwnTheme, ...] = ()  # those that it gives names to
    included_files: tuple[Path, ...] = ()  # all that were read for it, icon libraries too


class Request(NamedTuple):
    """What the command line asks for."""

    paths: tuple[Path, ...] = ()
    config_file: Path | None = None
    out: Path | None = None
    include: tuple[str, ...] = ()
    changes: Changes = _NO_CHANGES


class ConfigError(Exception):
    """A config file that cannot be used, with every mistake in it."""

    def __init__(
        self, file: Path, diagnostics: list[Diagnostic], included_files: tuple[Path, ...] = ()
    ) -> None:
        super().__init__(file, diagnostics)
        self.file = file
        self.diagnostics = diagnostics
        self.included_files = included_files  # a change to one of these may mend it


def combine(*layers: Changes) -> Options:
    """The defaults with each layer of changes laid over those before it."""
    options = Options()
    for layer in layers:
        for dotted_path, value in layer.items():
            options = _changed(options, dotted_path, value)
    return options


def _changed(record: Any, dotted_path: str, value: object) -> Any:
    name, _, rest = dotted_path.partition(".")
    return replace(record, **{name: _changed(getattr(record, name), rest, value) if rest else value})


def nearest_config_file(folder: Path) -> Path | None:
    candidates = (above / CONFIG_NAME for above in (folder, *folder.parents))
    return next(filter(os.path.lexists, candidates), None)


def theme_names() -> tuple[str, ...]:
    from converter.compose.themes import THEME_NAMES

    return tuple(THEME_NAMES)


def is_theme_file(written: str) -> bool:
    return written.lower().endswith(THEME_SUFFIX)


def is_editor_address(address: str) -> bool:
    """Links are opened and published, so no other scheme may lead one."""
    return re.fullmatch(r"(?i)https?://(\[[0-9a-f:.]+\]|[\w.-]+)(:\d+)?([/?][!-~]*)?", address) is not None


def background_named(text: str) -> str | None:
    """In the one spelling that stamps hold. None if it is none of `BACKGROUNDS`."""
    from formats.colours import parse_colour

    if text.strip().lower() == PAGE_BACKGROUND:
        return PAGE_BACKGROUND
    colour, alpha = parse_colour(text) or ("", 0)
    return None if alpha < 1 else "transparent" if colour == "none" else colour


def write_commented_config(file: Path) -> None:
    """Raises FileExistsError rather than replace anything."""
    write_new(file, Path(__file__).with_name("commented_config.yaml").read_bytes())
