"""The `themes` command."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from converter.cli.options import ANY_FILE, json_option
from converter.cli.terminal import Channel
from converter.workspace.files import write_new
from converter.workspace.settings import THEME_SUFFIX, Config, Request, is_theme_file, theme_names

_LONGEST_LINE = 100


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def themes(context: click.Context, as_json: bool) -> None:
    """List the themes, print one, or copy one to change it.

    \b
      drawd themes                         lists them, with those that the config names
      drawd themes show paper              prints one, with every key
      drawd themes copy paper mine.json    then: drawd build --theme mine.json
    """
    if context.invoked_subcommand is None:
        context.invoke(list_themes, as_json=as_json)


@themes.command("list")
@json_option
def list_themes(as_json: bool) -> None:
    """List drawd's themes, and those that the config names."""
    from converter.compose.themes import fields_of

    every = {name: fields_of(name) for name in theme_names()}
    every |= {own.name: fields_of(own) for own in _config().themes}
    results, width = Channel(sys.stdout), max(map(len, every))
    for name, fields in every.items():
        facts = {"name": name, "description": fields["description"], "own": name not in theme_names()}
        results.line(json.dumps(facts) if as_json else f"{name:{width}}  {fields['description']}")


@themes.command()
@click.argument("name")
def show(name: str) -> None:
    """Print a theme as JSON, with all that it inherits. NAME may be a file, which is checked."""
    Channel(sys.stdout).page(_theme_text(name))


@themes.command()
@click.argument("name")
@click.argument("file", type=ANY_FILE)
def copy(name: str, file: Path) -> None:
    """Write a theme to a new FILE, for you to change."""
    if not is_theme_file(file.name):
        raise click.BadParameter(f"a theme's file must end in `{THEME_SUFFIX}`", param_hint="FILE")
    text = _theme_text(name)
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_new(file, f"{text}\n".encode())
    except FileExistsError:
        raise click.BadParameter("it exists already, and is left as it is", param_hint="FILE") from None
    Channel(sys.stdout).line(f"wrote {file}; choose it with `--theme`, or with `theme:` in the config")


def _config() -> Config:
    from converter.workspace.scopes import Scopes

    return Scopes(Request()).all[0].config


def _theme_text(name: str) -> str:
    from converter.compose.themes import BASE_THEME, extended, fields_of
    from converter.workspace.theme_files import asked_theme

    is_shipped = name.lower() in theme_names()
    fields = fields_of(name.lower() if is_shipped else asked_theme(name, _config(), Path.cwd())[0])
    in_order = extended(fields_of(BASE_THEME), fields)
    lines = (f"  {json.dumps(key)}: {_laid_out(value)}" for key, value in in_order.items())
    return "{\n" + ",\n".join(lines) + "\n}"


def _laid_out(value: Any) -> str:
    """On one line, or with a line for each tone, container, shape or kind."""
    if len(whole := json.dumps(value)) <= _LONGEST_LINE or isinstance(value, str):
        return whole
    items = (
        [f"{json.dumps(key)}: {json.dumps(each)}" for key, each in value.items()]
        if isinstance(value, dict)
        else map(json.dumps, value)
    )
    return f"{whole[0]}\n    " + ",\n    ".join(items) + f"\n  {whole[-1]}"
