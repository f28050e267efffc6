"""Sources drawn in a theme."""

from converter.options import DrawOptions, Options
from converter.pipeline import convert
from converter.plan import Source
from formats.readers import read_source


def converted(text, theme="light", suffix=".mmd", **draw):
    source = Source(f"x{suffix}", read_source(suffix, text))
    return convert(source, None, Options(draw=DrawOptions(theme=theme, **draw)))


def drawn(text, theme="light", suffix=".mmd", **draw):
    conversion = converted(text, theme, suffix, **draw)
    assert conversion.diagnostics == ()
    return conversion.drawing.document.pages[0]
