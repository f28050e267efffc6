"""Which config, root and output folder apply to each path of a request."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from converter.options import Options
from converter.workspace.compose_files import YAML_SUFFIXES, is_compose_file
from converter.workspace.job import Job
from converter.workspace.names import is_markdown, real_path
from converter.workspace.patterns import (
    IGNORE_FILE_NAME,
    IgnoreFiles,
    folder_text,
    ignore_files_above,
    is_ignored,
    matches,
    read_ignore_file,
)
from converter.workspace.settings import (
    THEME_OPTION,
    Changes,
    Config,
    Folder,
    Request,
    combine,
    nearest_config_file,
    theme_names,
)


@dataclass(slots=True)
class Scope:
    """A file, or a folder to scan, under one set of settings. Its paths are absolute."""

    start: Path
    root: Path  # an output lies below `out` as its source lies below this
    folder: Folder
    config: Config
    request: Request
    out: Path | None = field(init=False)
    included_files: tuple[Path, ...] = field(init=False, default=())  # those read for the request
    _asked: Changes = field(init=False)  # the request's changes, with the theme that it names loaded
    _pattern_bases: tuple[str, ...] = field(init=False)
    _options_by_overrides: dict[tuple[int, ...], Options] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self.out = real_path(self.request.out) if self.request.out else self.folder.out
        # The root is a base only for a path that the config knows nothing of, as it varies with the request.
        own = self.folder.path if self.start.is_relative_to(self.folder.path) else self.root
        self._pattern_bases = tuple({folder_text(base) for base in (self.config.general.path, own)})
        self._asked = self.request.changes
        if isinstance(written := self._asked.get(THEME_OPTION), str) and written not in theme_names():
            from converter.workspace.theme_files import asked_theme

            theme, self.included_files = asked_theme(written, self.config, self.root)
            self._asked = {**self._asked, THEME_OPTION: theme}

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """A job leaves its scope behind when it is sent to a worker."""
        return type(None), ()

    def includes(self, file: str) -> bool:
        include = self.folder.include
        patterns = (include or ()) + self.request.include
        if patterns and matches(patterns, file, self._pattern_bases):
            return True
        return include is None and not self.needs_naming(file)

    def needs_naming(self, file: str) -> bool:
        """Whether it is of a sort that a scan takes only if `include` names it."""
        is_yaml = file.lower().endswith(YAML_SUFFIXES)
        return is_markdown(file) or (is_yaml and is_compose_file(self.named_job(Path(file))))

    def would_take(self, file: Path) -> bool:
        """Whether a scan of its folder would. For single files, as it reads the ignore files each time."""
        rules = read_ignore_file(file.parent / IGNORE_FILE_NAME, file.parent) + ignore_files_above(
            file.parent
        )
        return self.takes(file.as_posix(), rules)

    def takes(self, file: str, ignore_files: IgnoreFiles) -> bool:
        return not (self.excludes(file) or is_ignored(ignore_files, file)) and self.includes(file)

    def excludes(self, path: str) -> bool:
        return matches(self.folder.exclude, path, self._pattern_bases)

    def named_job(self, file: Path) -> Job:
        return Job(file, self.root, self.out, self.options_for(file.as_posix()), named=True, scope=self)

    def options_for(self, file: str) -> Options:
        overrides = self.config.overrides
        fitting = tuple(
            i for i, each in enumerate(overrides) if matches(each.patterns, file, self._pattern_bases)
        )
        if fitting not in self._options_by_overrides:
            layers = (self.folder.changes, *(overrides[i].changes for i in fitting), self._asked)
            self._options_by_overrides[fitting] = combine(*layers)
        return self._options_by_overrides[fitting]


def scope_under(config: Config, start: Path, request: Request) -> Scope:
    around = [folder for folder in config.folders if start.is_relative_to(folder.path)]
    if around:
        folder = max(around, key=lambda folder: len(folder.path.parts))
        return Scope(start, folder.path, folder, config, request)
    general = config.general
    # The config's own `out` must hold a source's outputs in one place, whichever PATH led to it.
    if general.out and not request.out and start.is_relative_to(general.path):
        return Scope(start, general.path, general, config, request)
    return Scope(start, start if start.is_dir() else start.parent, general, config, request)


class Scopes:
    """The scopes of a request. Raises ConfigError where it has to read a config that is broken."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.configs: dict[Path, Config] = {}  # by file; each is read once
        self.awaited: set[Path] = set()  # theme files that newer settings lack, or that have mistakes
        if request.paths:
            self.all = [scope for path in request.paths for scope in self.at(_absolute(path))]
        else:
            config = self._config_for(Path.cwd())
            starts = [folder.path for folder in config.folders] or [config.general.path]
            self.all = [self.under(config, start) for start in starts]

    @property
    def setting_files(self) -> set[Path]:
        """The configs and the theme files."""
        holders: tuple[Config | Scope, ...] = (*self.configs.values(), *self.all)
        return {*self.configs, *self.awaited, *(file for holder in holders for file in holder.included_files)}

    def at(self, path: Path) -> Iterator[Scope]:
        """A path stands for itself, or for the configured folders below it if it is in none."""
        config = self._config_for(path if path.is_dir() else path.parent)
        if not any(path.is_relative_to(folder.path) for folder in config.folders):
            below = [folder.path for folder in config.folders if folder.path.is_relative_to(path)]
            yield from (self.under(config, start) for start in below or [path])
        else:
            yield self.under(config, path)

    def under(self, config: Config, start: Path) -> Scope:
        return scope_under(config, start, self.request)

    def _config_for(self, folder: Path) -> Config:
        named = self.request.config_file
        file = _absolute(named) if named else nearest_config_file(folder)
        if file is None:
            return Config(Folder(folder))
        if file not in self.configs:
            from converter.workspace.settings_file import read_config

            self.configs[file] = read_config(file)
        return self.configs[file]


def _absolute(path: Path) -> Path:
    """A linked file keeps its own name and place, because its outputs go beside it."""
    return real_path(path) if path.is_dir() else real_path(path.parent) / path.name
