"""Loads users' themes, from inside the project only."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Final, NoReturn

from converter.compose.themes import BASE_THEME, THEME_NAMES, ThemeFields, fields_of
from converter.compose.themes.reading import EXTENDS, parse_theme, theme_fields
from converter.options import OwnTheme
from converter.workspace.files import fix_for, read_file
from converter.workspace.names import real_path
from converter.workspace.settings import THEME_SUFFIX, Config, ConfigError, is_theme_file
from formats.diagnostics import Span, error, spelling_fixes
from formats.findings import listed, quoted
from formats.structured.tree import Fields, Scalar, Value

_MOST_BYTES: Final = 100_000
_LONGEST_CHAIN: Final = 16
_OPTION: Final = Path("--theme")  # stands where a mistake's file would


class ThemeShelf:
    """Raises ConfigError, about the file that holds the mistake."""

    def __init__(self, homes: Sequence[Path]) -> None:
        self.files: dict[Path, None] = {}  # all that were asked for, be they missing or broken
        self._homes = [real_path(home) for home in homes]

    def load(self, written: str, named_in: Path, span: Span | None, name: str = "") -> OwnTheme:
        """`written` is a path from the folder of the file that it is `named_in`."""
        fields = self._fields(written, named_in, span, ())
        return OwnTheme(name, json.dumps(fields, sort_keys=True))

    def _fields(
        self, written: str, named_in: Path, span: Span | None, heirs: tuple[Path, ...]
    ) -> ThemeFields:
        def refuse(code: str, message: str, *fixes: str) -> NoReturn:
            raise ConfigError(named_in, [error(code, message, span, *fixes)], tuple(self.files))

        try:
            link = named_in.parent / written.replace("\\", "/")
            file = real_path(link)
        except (OSError, RuntimeError, ValueError):  # a loop of links, a NUL
            refuse("config.theme-unreadable", f"{quoted(written)} is no usable path", "correct it")
        if not any(file.is_relative_to(home) for home in self._homes):
            message = f"the theme {quoted(written)} lies outside the project, so it is not read"
            refuse("config.theme-outside", message, "copy it into the project")
        self.files |= dict.fromkeys((file, real_path(link.parent) / link.name))
        if file in heirs or len(heirs) > _LONGEST_CHAIN:
            message = f"the themes extend each other in a ring, or over {_LONGEST_CHAIN} deep"
            refuse("config.theme-ring", message, f'let one of them have `"{EXTENDS}": "{BASE_THEME}"`')
        try:
            content = read_file(file, _MOST_BYTES + 1)
            text = content[:_MOST_BYTES].decode("utf-8-sig", "ignore" if content[_MOST_BYTES:] else "strict")
        except FileNotFoundError:
            beside = [(Path(written).parent / each.name).as_posix() for each in file.parent.glob("*.json")]
            fixes = spelling_fixes(written, beside) or ("make it with `drawd themes copy light FILE`",)
            refuse("config.theme-unreadable", f"there is no theme file {quoted(written)}", *fixes)
        except OSError as cause:
            refuse(
                "config.theme-unreadable", f"cannot read {quoted(written)}: {cause.strerror}", fix_for(cause)
            )
        except UnicodeDecodeError:
            refuse("config.theme-unreadable", f"{quoted(written)} is not UTF-8 text", "save it as UTF-8")
        if content[_MOST_BYTES:]:
            message = f"{quoted(written)} has over {_MOST_BYTES:,} bytes, far more than a theme needs"
            refuse("config.theme-unreadable", message, "name the file that holds the theme")

        fields = Fields("config")
        top = parse_theme(text, fields)
        whole = theme_fields(top, self._base(top.get(EXTENDS), fields, (*heirs, file)), fields) if top else {}
        if fields.diagnostics:
            raise ConfigError(file, list(fields.diagnostics), tuple(self.files))
        return whole

    def _base(self, parent: Value | None, fields: Fields, heirs: tuple[Path, ...]) -> ThemeFields:
        if isinstance(parent, Scalar) and is_theme_file(parent.text):
            return self._fields(parent.text, heirs[-1], parent.span, heirs)
        return fields_of(fields.choice(parent, f"`{EXTENDS}`", THEME_NAMES) or BASE_THEME)


def named_themes(value: Value | None, config: Path, shelf: ThemeShelf, fields: Fields) -> list[OwnTheme]:
    """Those below `themes` in a config."""
    entries, themes = fields.mapping(value, "`themes`"), []
    for name, file in entries.entries.items():
        if name.lower() in THEME_NAMES or is_theme_file(name):
            message = f"{quoted(name)} cannot be the name of your theme, as it is taken or reads as a file"
            fields.report("bad-choice", message, entries.key_spans[name], "choose another name")
        elif isinstance(file, Scalar) and is_theme_file(file.text):
            themes.append(shelf.load(file.text, config, file.span, name.lower()))
        else:
            fields.wrong_type(file, quoted(name), f"the path of a `{THEME_SUFFIX}` file")
    return themes


def asked_theme(written: str, config: Config, root: Path) -> tuple[OwnTheme, tuple[Path, ...]]:
    """What `--theme` names, if that is none of drawd's own; and the files that it was read from."""
    if is_theme_file(written):
        shelf = ThemeShelf((config.general.path, root, Path.cwd()))
        return shelf.load(written, _OPTION, None), tuple(shelf.files)
    own = {theme.name: theme for theme in config.themes}
    if written.lower() not in own:
        known = (*THEME_NAMES, *own)
        fixes = spelling_fixes(written, known) or (f"use one of {listed(known)}, or a `{THEME_SUFFIX}` file",)
        message = f"no theme is called {quoted(written)}"
        raise ConfigError(_OPTION, [error("config.bad-choice", message, None, *fixes)])
    return own[written.lower()], ()
