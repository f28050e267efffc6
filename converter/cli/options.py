"""The options that several commands share, and the request that they add up to."""

import os
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, Final, TypeVar

import click

from converter.options import Profile
from converter.workspace.patterns import compile_patterns
from converter.workspace.settings import (
    BACKGROUNDS,
    CONFIG_NAME,
    EXPORT_KINDS,
    NO_EXPORTS,
    PNG_SCALES,
    Request,
    background_named,
    is_editor_address,
    is_theme_file,
)
from formats.diagnostics import spelling_fixes
from formats.diagram import XmlLayout

Command = TypeVar("Command", bound=Callable[..., None])

EXISTING_FILE: Final = click.Path(exists=True, dir_okay=False, readable=False, path_type=Path)
ANY_FILE: Final = click.Path(dir_okay=False, readable=False, path_type=Path)

_OPTION_PATHS: Final = {
    "export": "export.kinds",
    "png_scale": "export.png_scale",
    "png_background": "export.png_background",
    "theme": "draw.theme",
    "legend": "draw.legend",
    "xml_layout": "draw.xml",
    "profile": "check.profile",
    "editor": "export.link.editor",
    "lightbox": "export.link.lightbox",
    "dark": "export.link.dark",
    "page": "export.link.page",
}


def request_from(
    paths: tuple[Path, ...],
    config: Path | None = None,
    out: Path | None = None,
    include: tuple[str, ...] = (),
    **settings: object,
) -> Request:
    """An option that was not given is None, and leaves the config's value in force."""
    changes = {_OPTION_PATHS[name]: value for name, value in settings.items() if value is not None}
    return Request(paths, config, out, include, changes)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _chosen(word: str, known: Collection[str]) -> str:
    for choice in known:
        if choice.casefold() == word.strip().casefold():
            return choice
    fix = next(iter(spelling_fixes(word, known)), f"use one of {', '.join(known)}")
    raise click.BadParameter(f"`{word}` is not known; {fix}")


def _export_kinds(text: str) -> tuple[str, ...]:
    if text.strip().casefold() == NO_EXPORTS:
        return ()
    return tuple(dict.fromkeys(_chosen(word, EXPORT_KINDS) for word in text.split(",")))


def _scale(text: str) -> float:
    least, most = PNG_SCALES
    with suppress(ValueError):
        if least <= float(text) <= most:
            return float(text)
    raise click.BadParameter(f"`{text}` is not a number from {least} to {most}")


def _background(text: str) -> str:
    background = background_named(text)
    if background is None:
        raise click.BadParameter(f"`{text}` is not {BACKGROUNDS}")
    return background


def _theme(text: str) -> str:
    """A name is looked up once the config is known."""
    if is_theme_file(text):
        return str(Path(text).absolute())
    return text.strip().lower()


def _profile(text: str) -> Profile:
    return Profile(_chosen(text, [profile.value for profile in Profile]))


def _xml_layout(text: str) -> XmlLayout:
    return XmlLayout(_chosen(text, [layout.value for layout in XmlLayout]))


def _pattern(text: str) -> str:
    try:
        compile_patterns((text,))
    except ValueError as cause:
        raise click.BadParameter(f"`{text}` is not a pattern; write it as in .gitignore") from cause
    return text


def _editor(text: str) -> str:
    if not is_editor_address(text):
        raise click.BadParameter(f"`{text}` is not an http or https address")
    return text


def _batch_paths(
    _context: click.Context, _argument: click.Parameter, paths: tuple[Path, ...]
) -> tuple[Path, ...]:
    """A config is no source; named alone, it can only mean what it configures."""
    return (paths[0].parent,) if [path.name for path in paths] == [CONFIG_NAME] else paths


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


json_option: Final = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

_export_options: Final = _together(
    click.option(
        "--export",
        type=_export_kinds,
        metavar="KINDS",
        help=f"What goes with each .drawio file: any of {', '.join(EXPORT_KINDS)}, joined by commas, "
        f"or `{NO_EXPORTS}`.  [default: svg,png,link]",
    ),
    click.option("--png-scale", type=_scale, metavar="N", help="Pixels for each of the SVG's.  [default: 2]"),
    click.option(
        "--png-background",
        type=_background,
        metavar="COLOUR",
        help="A colour, or `transparent`.  [default: the page's]",
    ),
)

place_options: Final = _together(
    click.option("--config", type=EXISTING_FILE, help=f"Use this file instead of the nearest {CONFIG_NAME}."),
    click.option(
        "--out",
        type=click.Path(file_okay=False, readable=False, path_type=Path),
        metavar="DIR",
        help="The folder for the outputs.  [default: beside each source]",
    ),
)

settings_options: Final = _together(
    place_options,
    click.option(
        "--theme",
        type=_theme,
        metavar="NAME",
        help="The look: one of `drawd themes`, or a .json file.  [default: light]",
    ),
    click.option("--legend/--no-legend", default=None, help="Add a key to the kinds of nodes in use."),
    click.option(
        "--xml-layout",
        type=_xml_layout,
        metavar="HOW",
        help="For XML sources: `keep` their geometry, `reroute` every edge, or `relayout` all.  "
        "[default: keep]",
    ),
    click.option(
        "--profile",
        type=_profile,
        metavar="NAME",
        help="What fails a diagram: `standard` only errors, `strict` also warnings, `showcase` also "
        "crossings and bends over budget.  [default: standard]",
    ),
)

version_options: Final = _together(settings_options, _export_options)

source_options: Final = _together(
    click.argument(
        "paths", nargs=-1, callback=_batch_paths, type=click.Path(exists=True, readable=False, path_type=Path)
    ),
    settings_options,
    _export_options,
    click.option(
        "--include",
        type=_pattern,
        metavar="GLOB",
        multiple=True,
        help="Also take these sources, such as '*.md': Markdown is taken only on request. May be repeated.",
    ),
    click.option(
        "--jobs",
        "-j",
        "workers",
        type=click.IntRange(min=1),
        metavar="N",
        help="Convert at most N sources at once.  [default: one for each core]",
    ),
)

batch_options: Final = _together(source_options, json_option)

# They may have been deleted since.
watched_paths: Final = click.argument(
    "paths", nargs=-1, callback=_batch_paths, type=click.Path(readable=False, path_type=Path)
)

poll_option: Final = click.option(
    "--poll", is_flag=True, help="Look for changes without events: for Docker, WSL and network mounts."
)

rebuild_options: Final = _together(
    click.option(
        "--force", is_flag=True, help="Rebuild everything, and take over files that are in the way."
    ),
    click.option(
        "--relayout", is_flag=True, help="Lay out afresh, dropping previous and hand-set positions."
    ),
)

link_options: Final = _together(
    click.argument("file", type=EXISTING_FILE),
    click.option("--lightbox/--no-lightbox", default=None, help="Show the diagram in the read-only viewer."),
    click.option("--dark/--no-dark", default=None, help="Use the editor's dark mode."),
    click.option("--page", metavar="PAGE", help="Start on this page: its name, or its number from 1."),
    click.option("--editor", type=_editor, metavar="URL", help="The address of a self-hosted editor."),
    settings_options,
)
