"""The kinds of export. All that the workspace does with exports follows from this one table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Final, NamedTuple

from converter.options import PAGE_BACKGROUND, ExportOptions
from formats.drawio.document import Document, Page
from formats.drawio.standalone import standalone_page

if TYPE_CHECKING:
    from converter.export import Picture


@dataclass
class Subject:
    """What an export shows. Several kinds share its SVG and its PNG, which are made once."""

    document: Document  # of one page, for a kind that is made for each
    title: str
    options: ExportOptions
    link: str = ""
    whole: Document | None = None  # the file that `document` is a page of

    @cached_property
    def shown(self) -> Document:
        """With what its pages show of the rest of the file."""
        pages = [standalone_page(self.whole or self.document, page) for page in self.document.pages]
        return Document(pages, self.document.attributes)

    @property
    def page(self) -> Page:
        return self.shown.pages[0]

    @cached_property
    def svg(self) -> "Picture":
        from converter.export import export_svg

        return export_svg(self.page)

    @cached_property
    def png(self) -> "Picture":
        from converter.export import export_svg
        from converter.export.read_back import checked_png

        paper = self.options.png_background
        svg = self.svg if paper == PAGE_BACKGROUND else export_svg(self.page, background=paper)
        return checked_png(svg, self.page, self.options.png_scale)


class Kind(NamedTuple):
    """The form of its stamp follows from a file's first bytes, in `export_stamps`."""

    name: str
    suffix: str
    make: Callable[[Subject], "Picture"]
    settings: Callable[[ExportOptions], str] = lambda _: ""  # those that change it, for its stamp
    is_per_page: bool = True
    is_slow: bool = False  # made last, and not at all if nothing is to be written
    is_drawn: bool = True  # so installed icons change it
    is_editable: bool = False  # it holds its page, for the editor
    is_read_back: bool = False
    extra: str = ""  # of the package, without which it cannot be made


def _gif(subject: Subject) -> "Picture":
    from converter.export.gif import export_gif

    return export_gif(subject.page)


def _pdf(subject: Subject) -> "Picture":
    from converter.export.pdf import export_pdf

    return export_pdf(subject.shown, subject.title)


def _html(subject: Subject) -> "Picture":
    from converter.export.explorer import export_html

    return export_html(subject.shown, subject.title)


def _link(subject: Subject) -> "Picture":
    from converter.export import Picture, link_page

    return Picture(link_page(subject.title, subject.link))


def _png_settings(options: ExportOptions) -> str:
    return f"{options.png_scale:g} {options.png_background}"


def _link_settings(options: ExportOptions) -> str:
    link = options.link
    return f"{link.editor} {link.lightbox} {link.dark} {link.page}"


_SVG: Final = Kind("svg", ".svg", lambda subject: subject.svg)
_PNG: Final = Kind("png", ".png", lambda subject: subject.png, _png_settings, is_slow=True, is_read_back=True)

KINDS: Final = {
    kind.name: kind
    for kind in (
        _SVG,
        _PNG,
        Kind("pdf", ".pdf", _pdf, is_per_page=False, is_slow=True, extra="pdf"),
        Kind("gif", ".gif", _gif, is_slow=True),
        _SVG._replace(name="drawio.svg", suffix=".drawio.svg", is_editable=True),
        _PNG._replace(name="drawio.png", suffix=".drawio.png", is_editable=True),
        Kind("link", ".link.html", _link, _link_settings, is_per_page=False, is_drawn=False),
        Kind("html", ".html", _html, is_per_page=False),
    )
}
EXPORT_SUFFIXES: Final = tuple(kind.suffix for kind in KINDS.values())
EDITABLE_SUFFIXES: Final = tuple(kind.suffix for kind in KINDS.values() if kind.is_editable)


def kinds_among(names: Iterable[str]) -> list[Kind]:
    """In the table's order, whatever order they were asked for in."""
    wanted = set(names)
    return [kind for kind in KINDS.values() if kind.name in wanted]
