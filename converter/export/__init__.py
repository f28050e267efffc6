"""Pictures and pages made from the Document alone, so hand edits and hand-drawn files show too."""

from converter.export.forwarding import link_page
from converter.export.picture import Picture
from converter.export.png import export_png
from converter.export.svg import export_svg

__all__ = ["Picture", "export_png", "export_svg", "link_page"]
