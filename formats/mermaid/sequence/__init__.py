"""Mermaid sequence diagrams. `statements` reads the text, and tells a `Timeline` what it finds."""

from formats.mermaid.config import Config
from formats.mermaid.sequence.settings import apply_settings
from formats.mermaid.sequence.statements import Statements
from formats.mermaid.sequence.timeline import Timeline
from formats.mermaid.source import Source
from formats.mermaid.statements import read_each
from formats.sequence import SequenceDiagram


def read_sequence(source: Source, config: Config) -> SequenceDiagram:
    """Read from just after the word `sequenceDiagram`."""
    timeline = Timeline(source, is_numbered=config.is_on("sequence.showSequenceNumbers"))
    read_each(source, Statements(source, timeline).read_one)
    diagram = timeline.finish(hides_unused=config.is_on("sequence.hideUnusedParticipants"))
    apply_settings(source, config, diagram)
    return diagram
