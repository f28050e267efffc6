"""Turns a Diagram into styled cells. Each kind of Diagram has a module of that name, with a `compose`."""

from importlib import import_module

from converter.compose.composition import Composition
from converter.options import DrawOptions
from formats.diagram import Diagram

__all__ = ["Composition", "compose"]


def compose(diagram: Diagram, page_id: str, page_name: str, options: DrawOptions) -> Composition:
    composer = import_module(f"{__name__}.{diagram.kind}")
    composition: Composition = composer.compose(diagram, page_id, page_name, options)
    return composition
