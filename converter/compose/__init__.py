"""Turns a Diagram into styled, sized cells."""

from converter.compose.graph import Composition, compose

__all__ = ["Composition", "compose"]
