"""drawd's own YAML."""

from formats.diagram import Reading


def read_yaml(text: str) -> Reading:
    from formats.structured.reader import read_file  # the config needs this package, but only its tree

    return read_file(text)
