"""Reads the libraries that a config names under `icons`."""

from functools import partial
from pathlib import Path
from typing import Final

from converter.icons.libraries import read_library
from converter.icons.model import Library
from converter.workspace.files import read_file
from converter.workspace.names import real_path
from converter.workspace.settings import ConfigError, combine, nearest_config_file
from converter.workspace.settings_file import read_config
from formats.structured.fields import Fields
from formats.structured.tree import Scalar, Value

_MAX_LIBRARY_MB: Final = 30
_MAX_IMAGE_MB: Final = 1  # it is embedded in every cell that shows it


def libraries_for(folder: Path, config_file: Path | None = None) -> tuple[Library, ...]:
    """Those of the sources in a folder, overrides aside. Raises ConfigError."""
    if (file := config_file or nearest_config_file(folder)) is None:
        return ()
    config = read_config(file.absolute())
    around = (each for each in config.folders if real_path(folder).is_relative_to(each.path))
    nearest = max(around, key=lambda each: len(each.path.parts), default=config.general)
    return combine(nearest.changes).draw.libraries


class LibraryFiles:
    def __init__(self, project: Path) -> None:
        self._project = real_path(project)
        self.asked_for: dict[Path, None] = {}  # be they missing or broken; a watcher follows these

    def load(self, fields: Fields, value: Value) -> tuple[Library, ...]:
        """Raises ConfigError for mistakes within a library, as their lines are not the config's."""
        found = []
        for name in fields.texts(value, "`icons`"):
            if (content := self._content(fields, self._project, _MAX_LIBRARY_MB, name)) is None:
                continue
            file, own = self._project / name.text.replace("\\", "/"), Fields("config")
            load_image = partial(self._content, own, file.parent, _MAX_IMAGE_MB)
            stem = file.stem.removesuffix(".drawio")
            found.append(read_library(stem, content.decode("utf-8-sig", "replace"), own, load_image))
            if own.diagnostics:
                raise ConfigError(file, list(own.diagnostics), tuple(self.asked_for))
        return tuple(found)

    def _content(self, fields: Fields, folder: Path, most_mb: int, name: Scalar) -> bytes | None:
        try:
            file = real_path(folder / name.text.replace("\\", "/"))
            if file.is_relative_to(self._project):
                self.asked_for[file] = None
                content = read_file(file, (most_mb << 20) + 1)
                if len(content) <= most_mb << 20:
                    return content
                cause, fix = f"it is larger than {most_mb} MB", "make it smaller"
            else:
                cause, fix = "it lies outside the config's folder", "copy it into the project"
        except (OSError, RuntimeError, ValueError) as failure:
            cause = (getattr(failure, "strerror", None) or "this is no usable path").lower()
            fix = "give its path from the folder of the file that names it"
        fields.report("bad-library", f"cannot read `{name.text}`: {cause}", name.span, fix)
        return None
