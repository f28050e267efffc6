"""Reads watch_config.yaml, and names every mistake in it with its line."""

import codecs
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from converter.options import OwnTheme, Profile
from converter.workspace.files import fix_for, read_file
from converter.workspace.names import real_path
from converter.workspace.patterns import compile_patterns
from converter.workspace.settings import (
    BACKGROUNDS,
    CONFIG_VERSION,
    EXPORT_KINDS,
    NO_EXPORTS,
    PNG_SCALES,
    THEME_OPTION,
    Changes,
    Config,
    ConfigError,
    Folder,
    Override,
    background_named,
    is_editor_address,
    is_theme_file,
    theme_names,
)
from converter.workspace.settings_columns import read_columns
from formats.diagnostics import Span, error, spelling_fixes
from formats.diagram import Arrangement, Direction, XmlLayout
from formats.structured.fields import is_null
from formats.structured.tree import Fields, Items, Map, Scalar, Value, load

if TYPE_CHECKING:
    from converter.workspace.settings_icons import LibraryFiles
    from converter.workspace.theme_files import ThemeShelf

Reader = Callable[[Fields, Value, str], object]  # gives None for a mistake, which it has reported


class Setting(NamedTuple):
    option: str  # its dotted path in `Options`
    read: Reader


def _read_exports(fields: Fields, value: Value, what: str) -> object:
    written = fields.texts(value, what)
    words = [Scalar(word.strip(), item.span) for item in written for word in item.text.split(",")]
    if [word.text.lower() for word in words] == [NO_EXPORTS]:
        return ()
    return tuple(dict.fromkeys(fields.choice(word, "an export", EXPORT_KINDS) for word in words))


def _read_background(fields: Fields, value: Value, what: str) -> object:
    text = fields.text(value, what)
    background = None if text is None else background_named(text)
    if text is not None and background is None:
        fields.wrong_type(value, what, BACKGROUNDS, 'write it like `white` or `"#f6f8fa"`')
    return background


def _read_editor(fields: Fields, value: Value, what: str) -> object:
    address = fields.text(value, what)
    if address is not None and not is_editor_address(address):
        fields.wrong_type(
            value, what, "an `http` or `https` address", "write it like `https://draw.example.com/`"
        )
    return address


def _read_encoding(fields: Fields, value: Value, what: str) -> object:
    name = fields.text(value, what)
    if name is None:
        return None
    try:
        "a".encode(name)  # unlike a look-up, this also refuses codecs that are not for text
    except (LookupError, ValueError):
        fix = "write a name such as `utf-8`, `utf-16`, `cp1252` or `shift_jis`"
        fields.report("bad-choice", f"no text encoding is called `{name}`", value.span, fix)
        return None
    return codecs.lookup(name).name.replace("utf-8-sig", "utf-8").replace("utf-8", "utf-8-sig")


def _rule_reader(name: str) -> Reader:
    """A config without rules does without their module."""

    def read(fields: Fields, value: Value, what: str) -> object:
        from converter.workspace import settings_rules

        return getattr(settings_rules, name)(fields, value, what)

    return read


_COUNT: Final[Reader] = partial(Fields.integer, minimum=0)
_LIMIT: Final[Reader] = partial(Fields.integer, minimum=1, maximum=1_000_000)
_DEEPEST_NESTING: Final = 128  # layout recurses
_SCALE: Final[Reader] = partial(Fields.number, minimum=PNG_SCALES[0], maximum=PNG_SCALES[1])
_GAP: Final[Reader] = partial(Fields.integer, minimum=10, maximum=1000)

SETTINGS: Final[Mapping[str, Setting | Mapping[str, Setting]]] = {
    "export": Setting("export.kinds", _read_exports),
    "png_scale": Setting("export.png_scale", _SCALE),
    "png_background": Setting("export.png_background", _read_background),
    "theme": Setting(THEME_OPTION, Fields.text),  # the config's reader finds what it names
    "icons": Setting("draw.libraries", Fields.texts),  # the config's reader loads these
    "legend": Setting("draw.legend", Fields.boolean),
    "layout": {
        "direction": Setting("draw.direction", partial(Fields.choice, choices=Direction)),
        "arrangement": Setting("draw.arrangement", partial(Fields.choice, choices=Arrangement)),
        "node_gap": Setting("draw.node_gap_px", _GAP),
        "rank_gap": Setting("draw.rank_gap_px", _GAP),
        "xml": Setting("draw.xml", partial(Fields.choice, choices=XmlLayout)),
    },
    "profile": Setting("check.profile", partial(Fields.choice, choices=Profile)),
    "budgets": {
        "crossings": Setting("check.budgets.crossings", _COUNT),
        "bends_per_edge": Setting("check.budgets.bends_per_edge", _COUNT),
        "bends": Setting("check.budgets.bends", _COUNT),
        "node_gap": Setting("check.budgets.node_gap_px", _COUNT),
        "container_gap": Setting("check.budgets.container_gap_px", _COUNT),
    },
    "rules": {
        "require": Setting("rules.require", _rule_reader("read_require")),
        "forbid": Setting("rules.forbid", _rule_reader("read_forbid")),
        "no_cycles": Setting("rules.no_cycles", _rule_reader("read_scope")),
        "no_unconnected": Setting("rules.no_unconnected", _rule_reader("read_scope")),
        "deployment": Setting("rules.deployment", Fields.boolean),
    },
    "link": {
        "editor": Setting("export.link.editor", _read_editor),
        "lightbox": Setting("export.link.lightbox", Fields.boolean),
        "dark": Setting("export.link.dark", Fields.boolean),
        "page": Setting("export.link.page", Fields.text),
    },
    "columns": Setting("read.columns", read_columns),
    "limits": {
        "source_mb": Setting("read.limits.source_mb", _LIMIT),
        "nodes": Setting("read.limits.nodes", _LIMIT),
        "edges": Setting("read.limits.edges", _LIMIT),
        "rows": Setting("read.limits.rows", _LIMIT),
        "nesting": Setting(
            "read.limits.nesting", partial(Fields.integer, minimum=1, maximum=_DEEPEST_NESTING)
        ),
        "label": Setting("read.limits.label", _LIMIT),
        "expanded_mb": Setting("read.limits.expanded_mb", _LIMIT),
    },
    "encoding": Setting("encoding", _read_encoding),
    "timeout": Setting("timeout_s", partial(Fields.number, minimum=0.1, maximum=86_400)),
    "keep_versions": Setting("keep_versions", partial(Fields.integer, minimum=1)),
}
_SHARED_KEYS: Final = ("out", "include", "exclude", *SETTINGS)
_TOP_KEYS: Final = ("version", "folders", "overrides", "themes", *_SHARED_KEYS)
_FOLDER_KEYS: Final = ("path", *_SHARED_KEYS)
_OVERRIDE_KEYS: Final = ("match", *SETTINGS)


def read_config(file: Path) -> Config:
    try:
        text = read_file(file).decode("utf-8-sig")
    except OSError as cause:
        message = f"cannot read the config: {cause.strerror}"
        raise ConfigError(file, [error("config.unreadable", message, None, fix_for(cause))]) from cause
    except UnicodeDecodeError as cause:
        span = Span(cause.object.count(b"\n", 0, cause.start) + 1)
        mistake = error("config.encoding", "the config is not UTF-8 text", span, "save it as UTF-8")
        raise ConfigError(file, [mistake]) from cause
    fields = Fields("config")
    config = _ConfigReader(file, fields).read(load(text, fields))
    if fields.diagnostics:
        raise ConfigError(file, list(fields.diagnostics), config.included_files)
    return config


def _names_arrangement(layout: Value) -> bool:
    """`layout: tree`, as a YAML source writes it. A direction is not taken for a misspelt one."""
    return isinstance(layout, Scalar) and not is_null(layout) and layout.text.lower() not in set(Direction)


class _ConfigReader:
    def __init__(self, file: Path, fields: Fields) -> None:
        self._file = file
        self._fields = fields
        self._themes: dict[str, OwnTheme] = {}
        self._included_files: dict[Path, None] = {}
        self._icon_files: dict[Path, None] = {}

    @cached_property
    def _shelf(self) -> "ThemeShelf":
        from converter.workspace.theme_files import ThemeShelf  # most configs name no theme file

        shelf = ThemeShelf([self._file.parent])
        self._included_files = shelf.files
        return shelf

    @cached_property
    def _libraries(self) -> "LibraryFiles":
        from converter.workspace.settings_icons import LibraryFiles  # most configs name none

        libraries = LibraryFiles(self._file.parent)
        self._icon_files = libraries.asked_for
        return libraries

    def read(self, root: Value | None) -> Config:
        general = Folder(self._file.parent)
        if isinstance(root, Map) and self._is_newer(root.get("version")):
            return Config(general)  # its other keys would only give a list of false mistakes
        top = self._mapping(root, "the config", _TOP_KEYS)
        if named := top.get("themes"):
            from converter.workspace.theme_files import named_themes

            self._themes = {
                own.name: own for own in named_themes(named, self._file, self._shelf, self._fields)
            }
        themes = tuple(self._themes.values())
        general = self._refined(general._replace(changes={"draw.own_themes": themes} if themes else {}), top)
        overrides = tuple(map(self._override, self._fields.items(top.get("overrides"), "`overrides`")))
        folders = self._folders(top.get("folders"), general)
        files = (*self._included_files, *self._icon_files)
        return Config(general, folders, overrides, self._file, themes, files)

    def _theme(self, value: Value) -> str | OwnTheme | None:
        if isinstance(value, Scalar) and is_theme_file(value.text):
            return self._shelf.load(value.text, self._file, value.span)
        name = self._fields.choice(value, "`theme`", (*theme_names(), *self._themes))
        return self._themes.get(name or "", name)

    def _is_newer(self, value: Value | None) -> bool:
        version = self._fields.integer(value, "`version`", minimum=1)
        if value is None or version is None or version <= CONFIG_VERSION:
            return False
        message = f"this config has version {version}, and this drawd reads version {CONFIG_VERSION}"
        self._fields.report("newer-version", message, value.span, "upgrade drawd")
        return True

    def _mapping(self, value: Value | None, what: str, known: tuple[str, ...]) -> Map:
        entries = self._fields.mapping(value, what)
        for key, span in entries.key_spans.items():
            if key not in known:
                homes = [name for name, group in SETTINGS.items() if isinstance(group, dict) and key in group]
                fixes = [f"move it below `{home}:`" for home in homes if home in known]
                if not fixes and key in _TOP_KEYS:
                    fixes = [f"move it to the top level{' or to a folder' if key in _FOLDER_KEYS else ''}"]
                self._fields.unknown_key(key, span, what, known, *fixes)
        return entries

    def _folders(self, value: Value | None, general: Folder) -> tuple[Folder, ...]:
        is_lone = value is not None and not isinstance(value, Items) and not is_null(value)
        folders: dict[Path, Folder] = {}
        for item in [value] if value and is_lone else self._fields.items(value, "`folders`"):
            if isinstance(item, Scalar):
                item = Map({"path": item}, {"path": item.span}, item.span)
            entries = self._mapping(item, "a folder", _FOLDER_KEYS)
            folder = self._refined(general, entries)
            if entries is item and (path := self._source_folder(entries)):
                if path in folders:
                    fix = "remove one of the two, and use `overrides` for settings by pattern"
                    self._fields.report("duplicate-folder", "this folder is listed twice", item.span, fix)
                folders[path] = folder._replace(path=path)
        return tuple(folders.values())

    def _source_folder(self, entries: Map) -> Path | None:
        value = entries.get("path")
        if value is None:
            self._fields.report("missing-key", "this folder has no `path`", entries.span, "add `path: NAME`")
        path = self._path(value, "a folder's `path`")
        if not isinstance(value, Scalar) or path is None or path.is_dir():
            return path
        above = Path(value.text).parent
        siblings = [(above / each.name).as_posix() for each in path.parent.glob("*") if each.is_dir()]
        fixes = spelling_fixes(value.text, siblings) or (
            "create it, or give its path from the config's folder",
        )
        self._fields.report("no-folder", f"there is no folder `{value.text}`", value.span, *fixes)
        return None

    def _path(self, value: Value | None, what: str) -> Path | None:
        text = self._fields.text(value, what)
        if value is None or text is None:
            return None
        try:
            return real_path(self._file.parent / Path(text).expanduser())
        except (OSError, RuntimeError, ValueError):  # a loop of links, an unknown `~name`, a NUL
            self._fields.wrong_type(value, what, "a usable path")
            return None

    def _refined(self, outer: Folder, entries: Map) -> Folder:
        out = entries.get("out")
        out_path = self._path(out, "`out`")
        if out and out_path and out_path.is_file():
            self._fields.report("no-folder", "`out` names a file", out.span, "name a folder")
        return outer._replace(
            out=out_path or outer.out,
            include=self._patterns(entries, "include") or outer.include,
            exclude=outer.exclude + self._patterns(entries, "exclude"),
            changes={**outer.changes, **self._changes(entries)},
        )

    def _override(self, value: Value) -> Override:
        entries = self._mapping(value, "an override", _OVERRIDE_KEYS)
        match = entries.get("match")
        if entries is value and (
            match is None or is_null(match) or (isinstance(match, Items) and not match.items)
        ):
            message = "this override has no pattern under `match`"
            self._fields.report("missing-key", message, value.span, 'add a line such as `match: "drafts/**"`')
        return Override(self._patterns(entries, "match"), self._changes(entries))

    def _patterns(self, entries: Map, key: str) -> tuple[str, ...]:
        written = self._fields.texts(entries.get(key), f"`{key}`")
        for pattern in written:
            try:
                compile_patterns((pattern.text,))
            except ValueError:
                fix = "write it as in .gitignore, with `/` between names"
                self._fields.report("bad-pattern", f"`{pattern.text}` is not a pattern", pattern.span, fix)
        return tuple(pattern.text for pattern in written)

    def _changes(
        self, entries: Map, table: Mapping[str, Setting | Mapping[str, Setting]] = SETTINGS
    ) -> Changes:
        changes: dict[str, object] = {}
        for key, value in entries.entries.items():
            setting = table.get(key)
            if isinstance(setting, Setting) and setting.option == THEME_OPTION:
                changes[THEME_OPTION] = self._theme(value)
            elif isinstance(setting, Setting) and key == "icons":
                changes[setting.option] = self._libraries.load(self._fields, value)
            elif isinstance(setting, Setting):
                changes[setting.option] = setting.read(self._fields, value, f"`{key}`")
            elif setting is not None and key == "layout" and _names_arrangement(value):
                short = setting["arrangement"]
                changes[short.option] = short.read(self._fields, value, f"`{key}`")
            elif setting is not None:
                if key == "rules":
                    from converter.workspace.settings_rules import spelled_out

                    value = spelled_out(self._fields, value)
                changes |= self._changes(self._mapping(value, f"`{key}`", tuple(setting)), setting)
        return changes
