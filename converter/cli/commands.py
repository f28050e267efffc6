"""The group of all commands, and how failures become exit statuses."""

import atexit
import gc
from typing import Any, Final

import click

from converter.cli.background import logs, service, start, status, stop, watch
from converter.cli.building import build, check
from converter.cli.cleaning import clean
from converter.cli.comparing import diff
from converter.cli.explaining import reference
from converter.cli.links import link, open_in_editor
from converter.cli.report import Report
from converter.cli.shapes import shapes
from converter.cli.starting import init, schema
from converter.cli.terminal import harmless
from converter.cli.themes import themes
from converter.cli.versions import history, restore, snapshot
from converter.workspace.files import describe_failure
from converter.workspace.settings import ConfigError

_BAD_USAGE: Final = 2
_INTERRUPTED: Final = 130  # what a shell reports for Ctrl-C


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # by importance rather than by name

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ConfigError as mistakes:
            Report().config_mistakes(mistakes)
            ctx.exit(_BAD_USAGE)
        except click.UsageError as refusal:  # it may quote a file's name
            raise click.UsageError(harmless(refusal.format_message()), refusal.ctx) from refusal
        except BrokenPipeError:  # click ends quietly, as `drawd build | head` expects
            raise
        except OSError as failure:
            raise click.ClickException(harmless(describe_failure(failure))) from failure
        except KeyboardInterrupt:
            Report().note("interrupted")
            ctx.exit(_INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[
        build,
        watch,
        start,
        stop,
        status,
        logs,
        service,
        check,
        link,
        open_in_editor,
        history,
        snapshot,
        diff,
        restore,
        clean,
        init,
        shapes,
        themes,
        reference,
        schema,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="drawd", message="%(package)s %(version)s")
def main() -> None:
    """Turn Mermaid, CSV, YAML and XML sources into laid-out, versioned draw.io files.

    \b
      drawd build flow.mmd    writes flow.drawio, flow.svg, flow.png and flow.link.html
      drawd watch docs        does so for every source in docs, on every save
      drawd start docs        does the same in the background
      drawd open flow.mmd     shows the diagram in the draw.io editor
      drawd reference yaml    tells how to write a source, or what a diagnostic code means

    The exit status is 0 if all is well, 1 if a source failed or is stale, and 2 for bad usage or config.
    """
    atexit.register(
        gc.freeze
    )  # a last collection would take a twelfth of a short run, and free nothing of use
