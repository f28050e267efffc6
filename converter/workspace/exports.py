"""The exports that a drawing should have, and how the files on the disk compare."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from converter.options import ExportOptions, LinkOptions
from converter.plan import picture_name
from converter.receipt import shown_path
from converter.workspace.export_stamps import ExportStamp, FoundStamp, find_stamp
from converter.workspace.files import BuildError, OvertakenError, read_output
from converter.workspace.inputs import load_drawing, newer_format
from converter.workspace.names import LINK_KIND, PICTURE_KINDS, folded, link_name
from converter.workspace.survey import Surroundings
from formats.diagnostics import Diagnostic, Severity, spelling_fixes, warning
from formats.drawio.document import Document, Page
from formats.drawio.link import MAX_LINK_CHARACTERS, editor_link
from formats.drawio.stamps import HashedDocument, HashedPage, NewerFormatError, text_hash

if TYPE_CHECKING:
    from converter.export import Picture

_MAX_NAMED_FILES: Final = 4


class State(Enum):
    MISSING = auto()
    CURRENT = auto()
    OUTDATED = auto()
    DISPLACED = auto()  # as drawd wrote it, but of another page or under another name
    CHANGED = auto()  # by a person
    FOREIGN = auto()


class Postponed(NamedTuple):
    """A slow picture that is made later, from the `.drawio` file. Small, as thousands may wait."""

    kind: str
    path: Path
    stamp: ExportStamp
    drawing: Path


class Export(NamedTuple):
    kind: str
    path: Path
    stamp: ExportStamp
    make: Callable[[], "Picture"]
    state: State
    present: bytes | None
    warned: bool  # making the present file gave diagnostics


NamedPages = Sequence[tuple[str, HashedPage | None]]
"""In the order that names the pictures. A page without cells keeps the pictures that it has."""


def named_pages(pages: Iterable[HashedPage]) -> list[tuple[str, HashedPage]]:
    """For pages of which the drawing alone tells."""
    return [(picture_name(p.page.id, p.page.name, p.stamp.fence if p.stamp else ""), p) for p in pages]


def plan_exports(
    drawing: HashedDocument, pages: NamedPages, options: ExportOptions, around: Surroundings, link: str
) -> list[Export]:
    exports = []
    for stem, (_, page) in zip(around.picture_stems(name for name, _ in pages), pages, strict=True):
        if page is None:
            continue
        for kind, (inputs, make) in _pictures_of(page, options).items():
            if kind in options.kinds:
                exports.append(_compare(kind, f"{stem}.{kind}", page.page.id, inputs, make, around))
    if LINK_KIND in options.kinds:
        inputs = text_hash(drawing.content_hash, _link_settings(options.link), around.stem)
        make_page = partial(_make_link_page, around.stem, link)
        exports.append(_compare(LINK_KIND, link_name(around.stem), "", inputs, make_page, around))
    return exports


def make_postponed(pictures: Sequence[Postponed], options: ExportOptions) -> list["Picture"]:
    """For pictures of one drawing. Writes nothing. Raises `OvertakenError` if it shows something else now."""
    path = pictures[0].drawing
    drawing = load_drawing(path, read_output(path) or b"").drawing
    makers = {
        (kind, text_hash(page_id), inputs): make
        for page_id, page in (drawing.pages if drawing else {}).items()
        for kind, (inputs, make) in _pictures_of(page, options).items()
    }
    wanted = [(picture.kind, picture.stamp.page, picture.stamp.inputs) for picture in pictures]
    if any(key not in makers for key in wanted):
        raise OvertakenError(path)
    return [makers[key]() for key in wanted]


def as_on_disk(kind: str, path: Path, stamp: ExportStamp, make: Callable[[], "Picture"]) -> Export:
    present = read_output(path)
    found = None if present is None else _find_stamp(path, present)
    state = State.MISSING if present is None else _state(found, stamp)
    return Export(kind, path, stamp, make, state, present, found is not None and found.stamp.warned)


def outdated_beyond(
    drawing: HashedDocument, pages: NamedPages, options: ExportOptions, around: Surroundings
) -> tuple[Diagnostic, ...]:
    """A note on the exports of an earlier build that this one is not asked for, if they lag behind."""
    endings = {name.rpartition(".")[2] for name in around.present}
    others = (kind for kind in (*PICTURE_KINDS, LINK_KIND) if kind not in options.kinds)
    kinds = tuple(kind for kind in others if (kind if kind in PICTURE_KINDS else "html") in endings)
    try:
        exports = plan_exports(drawing, pages, replace(options, kinds=kinds), around, "") if kinds else []
    except (OSError, BuildError):  # these files are not this build's concern
        return ()
    outdated = [export for export in exports if export.state in (State.OUTDATED, State.DISPLACED)]
    if not outdated:
        return ()
    paths = [shown_path(export.path) for export in outdated]
    listed = ", ".join(f"`{path}`" for path in paths[:_MAX_NAMED_FILES])
    more = f" and {len(paths) - _MAX_NAMED_FILES} more" * (len(paths) > _MAX_NAMED_FILES)
    all_kinds = ",".join(dict.fromkeys((*options.kinds, *(export.kind for export in outdated))))
    fixes = (f"export `{all_kinds}`", "or delete what you no longer need")
    message = f"no longer exported, and now out of date: {listed}{more}"
    return (Diagnostic("output.left-behind", message, None, Severity.NOTE, "", {"paths": paths}, fixes),)


def kept_pages(drawing: HashedDocument, pages: NamedPages) -> set[str]:
    """Those that stay as they were because of a failure, as the stamps of their pictures name them."""
    return set(map(text_hash, drawing.pages.keys() - {page.page.id for _, page in pages if page}))


def leftover_pictures(
    drawing: HashedDocument, pages: NamedPages, around: Surroundings
) -> Iterator[tuple[Path, bytes]]:
    """This source's pictures of pages that it no longer has."""
    kept = kept_pages(drawing, pages)
    wanted = set(map(folded, around.picture_stems(name for name, _ in pages)))
    for name in chain.from_iterable(around.present.values()):
        stem, _, suffix = folded(name).rpartition(".")
        path = around.folder / name
        if suffix in PICTURE_KINDS and stem not in wanted and path.is_file() and not path.is_symlink():
            content = path.read_bytes()
            found = _find_stamp(path, content)
            if found and found.stamp.owner == owner_hash(around.stem, name) and found.stamp.page not in kept:
                yield path, content


def owner_hash(stem: str, name: str) -> str:
    return text_hash(folded(stem), folded(name))


def make_link(document: Document, title: str, options: LinkOptions) -> tuple[str, tuple[Diagnostic, ...]]:
    found = []
    page_id = None
    if options.page is not None:
        ids = {str(number): page.id for number, page in enumerate(document.pages, 1)}
        ids |= {page.name.casefold(): page.id for page in reversed(document.pages)}
        page_id = ids.get(options.page.casefold())
        if page_id is None:
            fixes = spelling_fixes(options.page, (page.name for page in document.pages))
            message = f"there is no page `{options.page}`, so the link opens the first"
            found.append(warning("link.unknown-page", message, None, *fixes))
    link = editor_link(
        document, title, editor=options.editor, lightbox=options.lightbox, dark=options.dark, page_id=page_id
    )
    if len(link) > MAX_LINK_CHARACTERS:
        message = (
            f"the link has {len(link):,} characters, and browsers refuse more than {MAX_LINK_CHARACTERS:,}"
        )
        found.append(warning("link.too-long", message, None, "open the `.drawio` file itself"))
    return link, tuple(found)


def _compare(
    kind: str, name: str, page_id: str, inputs: str, make: Callable[[], "Picture"], around: Surroundings
) -> Export:
    stamp = ExportStamp(owner_hash(around.stem, name), text_hash(page_id), inputs)
    return as_on_disk(kind, around.path_of(name), stamp, make)


def _pictures_of(page: HashedPage, options: ExportOptions) -> dict[str, tuple[str, Callable[[], "Picture"]]]:
    """By kind: a hash of what the picture is made from, and how to make it."""
    svg = cache(partial(_make_svg, page.page))
    scale = options.png_scale
    return {
        "svg": (text_hash(page.content_hash, ""), svg),
        "png": (text_hash(page.content_hash, f"{scale:g}"), partial(_make_png, svg, scale)),
    }


def _state(found: FoundStamp | None, wanted: ExportStamp) -> State:
    if found is None:
        return State.FOREIGN
    stamp, intact = found
    if not intact:
        return State.CHANGED if stamp.owner == wanted.owner else State.FOREIGN
    if (stamp.owner, stamp.page) != (wanted.owner, wanted.page):
        return State.DISPLACED
    return (
        State.CURRENT
        if stamp.inputs == wanted.inputs and stamp.revision >= wanted.revision
        else State.OUTDATED
    )


def _find_stamp(path: Path, content: bytes) -> FoundStamp | None:
    try:
        return find_stamp(content)
    except NewerFormatError as failure:
        raise newer_format(path, failure) from None


def _link_settings(options: LinkOptions) -> str:
    return f"{options.editor} {options.lightbox} {options.dark} {options.page}"


def _make_svg(page: Page) -> "Picture":
    from converter.export import export_svg

    return export_svg(page)


def _make_png(make_svg: Callable[[], "Picture"], scale: float) -> "Picture":
    from converter.export import export_png

    svg = make_svg()
    png = export_png(svg.content.decode(), scale)
    return png._replace(diagnostics=svg.diagnostics + png.diagnostics)


def _make_link_page(title: str, link: str) -> "Picture":
    from converter.export import Picture, link_page

    return Picture(link_page(title, link))
