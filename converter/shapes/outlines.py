"""Where lines may meet a shape."""

from converter.geometry import RECTANGULAR, Outline
from formats.drawio.document import Style


def outline_of(style: Style) -> Outline:
    return RECTANGULAR
