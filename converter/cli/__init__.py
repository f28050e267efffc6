"""The `drawd` command."""

from converter.cli.commands import main

__all__ = ["main"]
