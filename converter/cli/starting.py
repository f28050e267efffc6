"""The commands that help to set a project up: `init` and `schema`."""

import sys
from pathlib import Path

import click

from converter.cli.terminal import Channel, harmless
from converter.receipt import shown_path
from converter.workspace.settings import CONFIG_NAME, write_commented_config


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Write a commented watch_config.yaml.

    It goes into FOLDER, or the current one, and never replaces a file.
    """
    file = folder / CONFIG_NAME
    try:
        write_commented_config(file)
    except FileExistsError as failure:
        raise click.ClickException(
            f"`{harmless(shown_path(file))}` exists, and is left as it is"
        ) from failure
    Channel(sys.stdout).line(f"wrote {shown_path(file)}")


@click.command()
def schema() -> None:
    """Print the JSON Schema of YAML sources.

    With it an editor completes keys and marks mistakes as you type.
    """
    import json

    from formats.structured.schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2))
