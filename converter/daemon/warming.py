"""Pays for imports, fonts and compiled patterns before the first save, rather than during it."""

from typing import Final

from converter.export import export_svg
from converter.options import Options
from converter.pipeline import convert
from converter.plan import Source
from formats.drawio.read import read_document
from formats.drawio.write import write_document
from formats.readers import read_source

_TEXT_BY_SUFFIX: Final = {
    ".mmd": "flowchart TD\nsubgraph g\na[A] -->|b| c{C}\nend\nc --> d --> a",
    ".csv": "from,to\na,b",
    ".yaml": "nodes: {a: A}",
}


def warm_up() -> None:
    for suffix, text in _TEXT_BY_SUFFIX.items():
        source = Source(f"x{suffix}", read_source(suffix, text))
        drawing = convert(source, None, Options()).drawing
        if drawing:
            read_document(write_document(drawing.document).encode())
            convert(source, drawing, Options(), rebuild=True)
            export_svg(drawing.document.pages[0])
