"""drawd's own YAML, and Compose files."""

from formats.diagram import Reading
from formats.options import DEFAULT_READING, ReadOptions


def read_yaml(text: str, options: ReadOptions = DEFAULT_READING) -> Reading:
    from formats.structured.reader import read_file  # the config needs this package, but only its tree

    return read_file(text, options.limits)
