"""The commands that lead to the editor: `link` and `open`."""

import sys
from pathlib import Path
from typing import Any, Final

import click

from converter.cli.diagnostics import show_diagnostics
from converter.cli.options import link_options, request_from
from converter.cli.terminal import Channel
from converter.workspace.job import Mode
from converter.workspace.scopes import Scopes

_MAX_DIRECT_CHARACTERS: Final = 2000  # Windows cuts a longer address on its way to the browser


@click.command()
@link_options
def link(file: Path, **settings: Any) -> None:
    """Print the editor link of a source or a .drawio file.

    The link holds the whole diagram after its `#`, which browsers send to no server. Nothing is written.
    """
    Channel(sys.stdout).line(_link_of(file, settings))


@click.command("open")
@link_options
def open_in_editor(file: Path, **settings: Any) -> None:
    """Show a source or a .drawio file in the editor, in your browser.

    The editor gets a copy. To keep what you change there, save it over the .drawio file.
    """
    import webbrowser

    address = _link_of(file, settings)
    if len(address) > _MAX_DIRECT_CHARACTERS:
        address = _forwarding_page(file.stem, address).as_uri()
    if not webbrowser.open(address):
        raise click.ClickException("no browser could be started; `drawd link` prints the address")


def _link_of(file: Path, settings: dict[str, Any]) -> str:
    from converter.workspace.build import build_source

    [scope] = Scopes(request_from((file,), export=(), **settings)).all
    job = scope.named_job(scope.start)
    receipt = build_source(job, Mode(write=False))
    show_diagnostics(Channel(sys.stderr), receipt.source, receipt.diagnostics, job.options.encoding)
    if not receipt.ok or receipt.link is None:
        sys.exit(1)
    return receipt.link


def _forwarding_page(title: str, address: str) -> Path:
    """Only the user can read it. It stays, because the browser may take any time to start."""
    from tempfile import NamedTemporaryFile

    from converter.export import link_page

    with NamedTemporaryFile(prefix="drawd-", suffix=".link.html", delete=False) as page:
        page.write(link_page(title, address))
    return Path(page.name)
