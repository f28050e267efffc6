"""The `shapes` commands."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from converter.cli.terminal import Channel, harmless
from formats.diagnostics import counted

if TYPE_CHECKING:
    from converter.icons.catalogue import Catalogue
    from converter.icons.model import Icon

_STYLE_CHARACTERS: Final = 400  # an embedded image would fill the screen
_as_json = click.option("--json", "as_json", is_flag=True, help="Print each result as one line of JSON.")
_config = click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take your own libraries from this file instead of the nearest watch_config.yaml.",
)


@click.group()
def shapes() -> None:
    """Find icons, and install their artwork for pictures.

    A source uses one by its name, as in `icon: aws/lambda`.
    """


@shapes.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--library", metavar="NAME", help="Look only in this library, such as aws.")
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, help="The most to show.")
@_as_json
@_config
def search(
    words: tuple[str, ...], library: str | None, limit: int, as_json: bool, config: Path | None
) -> None:
    """Find icons by name or purpose, with their draw.io styles. The exit status is 1 if none fits."""
    from converter.icons.search import Searcher

    with _catalogue(config) as catalogue:
        found = Searcher(catalogue).search(" ".join(words), library)
    if not found:
        raise click.ClickException("no icon fits; try fewer words, or browse with `drawd shapes list`")
    _show_icons(found[:limit], as_json, with_styles=True)
    if len(found) > limit:
        Channel(sys.stderr).line(f"{len(found) - limit} more; raise --limit to see them")


@shapes.command("list")
@click.argument("library", required=False)
@click.argument("category", required=False)
@click.option("--all", "every_icon", is_flag=True, help="List icons instead of libraries or categories.")
@_as_json
@_config
def list_shapes(
    library: str | None, category: str | None, every_icon: bool, as_json: bool, config: Path | None
) -> None:
    """List the libraries, the categories of one, or the icons of a category."""
    from converter.icons.search import browse, category_sizes, library_sizes

    if library and not category and "/" in library:
        library, _, category = library.partition("/")
    with _catalogue(config) as catalogue:
        if library is None and not every_icon:
            _show_sizes("library", library_sizes(catalogue), as_json)
            return
        icons = catalogue.icons() if library is None else browse(catalogue, library, category or None)
    sizes = category_sizes(icons)
    if category or every_icon or len(sizes) == 1:
        _show_icons(icons, as_json, with_styles=False)
    else:
        _show_sizes("category", sizes, as_json)


@shapes.command()
@click.argument("source")
@_as_json
def install(source: str, as_json: bool) -> None:
    """Import the artwork of your draw.io, so that pictures show real icons.

    \b
    SOURCE is one of:
      a desktop app       /Applications/draw.io.app, /opt/drawio, "C:\\Program Files\\draw.io"
      a web app           its folder, or its draw.war
      an address          of a running web app, or of a .war file
    """
    import json

    from converter.icons.install import install as install_from
    from converter.icons.origins import InstallError

    try:
        done = install_from(source)
    except InstallError as failure:
        raise click.ClickException(harmless(f"nothing was installed: {failure}")) from failure
    for name in done.damaged:
        Channel(sys.stderr).line(f" `{name}` is damaged, and was passed over", "warning:", "yellow")
    counts = f"{counted(done.stencils, 'stencil')} and {counted(done.images, 'image')}"
    told = f"installed {counts} in {done.file}; the next build draws them"
    Channel(sys.stdout).line(json.dumps(done._asdict(), default=str) if as_json else told)


@contextmanager
def _catalogue(config: Path | None) -> Iterator["Catalogue"]:
    """With the libraries that a source in the working folder would have."""
    from converter.icons.catalogue import Catalogue
    from converter.icons.search import UnknownNameError
    from converter.workspace.settings_icons import libraries_for

    try:
        yield Catalogue(libraries_for(Path.cwd(), config))
    except UnknownNameError as unknown:
        raise click.UsageError(str(unknown)) from unknown


def _show_icons(icons: Sequence["Icon"], as_json: bool, *, with_styles: bool) -> None:
    import json

    results, width = Channel(sys.stdout), max((len(icon.name) for icon in icons), default=0)
    for icon in icons:
        if as_json:
            results.line(json.dumps(icon.as_data()))
            continue
        about = f"  {icon.title} ({icon.category}, {icon.width:g} x {icon.height:g})"
        results.line(about, icon.name.ljust(width), "cyan")
        if with_styles:
            cut = "... (see --json)" * (len(icon.style) > _STYLE_CHARACTERS)
            results.line(f"    {icon.style[:_STYLE_CHARACTERS]}{cut}")


def _show_sizes(what: str, sizes: Mapping[str, int], as_json: bool) -> None:
    import json

    results, width = Channel(sys.stdout), max(map(len, sizes), default=0)
    for name, size in sizes.items():
        results.line(json.dumps({what: name, "icons": size}) if as_json else f"{name:{width}}  {size:4}")
