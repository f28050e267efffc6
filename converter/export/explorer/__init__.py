"""A whole Document as one offline web page, to be explored."""

from converter.export.explorer.shell import export_html

__all__ = ["export_html"]
