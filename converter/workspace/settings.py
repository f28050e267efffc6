"""What the config file and the command line ask for, and how the two combine."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, Final, NamedTuple

from converter.options import Options
from converter.workspace.files import write_new
from converter.workspace.names import LINK_KIND, PICTURE_KINDS
from formats.diagnostics import Diagnostic

CONFIG_NAME: Final = "watch_config.yaml"
CONFIG_VERSION: Final = 1
EXPORT_KINDS: Final = (*PICTURE_KINDS, LINK_KIND)
NO_EXPORTS: Final = "none"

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


class Request(NamedTuple):
    """What the command line asks for."""

    paths: tuple[Path, ...] = ()
    config_file: Path | None = None
    out: Path | None = None
    include: tuple[str, ...] = ()
    changes: Changes = _NO_CHANGES


class ConfigError(Exception):
    """A config file that cannot be used, with every mistake in it."""

    def __init__(self, file: Path, diagnostics: list[Diagnostic]) -> None:
        super().__init__(file, diagnostics)
        self.file = file
        self.diagnostics = diagnostics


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


def is_editor_address(address: str) -> bool:
    """Links are opened and published, so no other scheme may lead one."""
    return re.fullmatch(r"(?i)https?://(\[[0-9a-f:.]+\]|[\w.-]+)(:\d+)?([/?][!-~]*)?", address) is not None


def write_commented_config(file: Path) -> None:
    """Raises FileExistsError rather than replace anything."""
    write_new(file, Path(__file__).with_name("commented_config.yaml").read_bytes())
