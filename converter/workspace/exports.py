"""The exports that a drawing should have, and how the files on the disk compare."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from converter.icons import fingerprint
from converter.options import ExportOptions, LinkOptions
from converter.plan import picture_name
from converter.receipt import shown_path
from converter.workspace.export_kinds import KINDS, Kind, Subject, kinds_among
from converter.workspace.export_stamps import ExportStamp, FoundStamp, find_stamp, stamp_text
from converter.workspace.files import BuildError, OvertakenError, read_output
from converter.workspace.inputs import load_drawing, newer_format
from converter.workspace.names import folded
from converter.workspace.survey import Surroundings
from formats.diagnostics import Diagnostic, Severity, error, spelling_fixes, warning
from formats.drawio.document import Document
from formats.drawio.link import MAX_LINK_CHARACTERS, editor_link
from formats.drawio.stamps import HashedDocument, HashedPage, NewerFormatError, content_hash, text_hash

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
    title: str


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


class _Motif:
    """One page of a drawing, or with None the whole of it: the stamps of its exports, and their making."""

    def __init__(
        self,
        drawing: HashedDocument,
        page: HashedPage | None,
        title: str,
        options: ExportOptions,
        link: str = "",
    ) -> None:
        own = Document([page.page]) if page else drawing.document
        self._subject = Subject(own, title, options, link, drawing.document)
        self._content_hash = (page or drawing).content_hash
        pairs = zip(self._subject.shown.pages, own.pages, strict=True)
        self._borrowed = [content_hash(shown) for shown, stored in pairs if shown is not stored]
        self.is_page = page is not None
        self.page_hash = text_hash(page.page.id if page else "")

    def stamp(self, kind: Kind, owner: str) -> ExportStamp:
        subject = self._subject
        own_name = (
            [owner] if kind.is_editable else [] if self.is_page else [subject.title]
        )  # it is in the file
        inputs = text_hash(self._content_hash, kind.settings(subject.options), *own_name, *self._borrowed)
        icons = "".join(map(fingerprint, subject.shown.pages)) if kind.is_drawn else ""
        return ExportStamp(owner, self.page_hash, inputs, artwork=icons and text_hash(icons))

    def make(self, kind: Kind, stamp: ExportStamp) -> "Picture":
        from converter.export import Picture

        try:
            picture = kind.make(self._subject)
        except ModuleNotFoundError as missing:
            if not kind.extra:
                raise
            message = f"the export `{kind.name}` needs `{missing.name}`, which is not installed"
            fixes = (
                f"install drawd with the extra `{kind.extra}`, as in `pip install 'drawd[{kind.extra}]'`",
                "or leave that export out",
            )
            return Picture(b"", (error("picture.missing-extra", message, None, *fixes),))
        if not kind.is_editable:
            return picture
        from converter.export.editable import export_editable

        inner = ExportStamp(stamp.owner, stamp.page, self._content_hash)
        return export_editable(picture, self._subject.document.pages[0], stamp_text(inner))


def named_pages(pages: Iterable[HashedPage]) -> list[tuple[str, HashedPage]]:
    """For pages of which the drawing alone tells."""
    return [(picture_name(p.page.id, p.page.name, p.stamp.fence if p.stamp else ""), p) for p in pages]


def plan_exports(
    drawing: HashedDocument, pages: NamedPages, options: ExportOptions, around: Surroundings, link: str
) -> list[Export]:
    stems = around.picture_stems(name for name, _ in pages)
    parts = [(stem, page) for stem, (_, page) in zip(stems, pages, strict=True) if page]
    exports = []
    for stem, page in (*parts, (around.stem, None)):
        motif = _Motif(drawing, page, around.stem, options, link)
        for kind in kinds_among(options.kinds):
            if kind.is_per_page == (page is not None):
                name = stem + kind.suffix
                stamp = motif.stamp(kind, owner_hash(around.stem, name))
                exports.append(
                    as_on_disk(kind.name, around.path_of(name), stamp, partial(motif.make, kind, stamp))
                )
    return exports


def make_postponed(pictures: Sequence[Postponed], options: ExportOptions) -> list["Picture"]:
    """For pictures of one drawing. Writes nothing. Raises `OvertakenError` if it shows something else now."""
    path, title = pictures[0].drawing, pictures[0].title
    drawing = load_drawing(path, read_output(path) or b"").drawing
    if drawing is None:
        raise OvertakenError(path)
    motifs = (_Motif(drawing, page, title, options) for page in (*drawing.pages.values(), None))
    by_page = {(motif.is_page, motif.page_hash): motif for motif in motifs}
    makers = []
    for picture in pictures:
        kind, stamp = KINDS[picture.kind], picture.stamp
        motif = by_page.get((kind.is_per_page, stamp.page))
        if motif is None or motif.stamp(kind, stamp.owner).inputs != stamp.inputs:
            raise OvertakenError(path)
        makers.append(partial(motif.make, kind, stamp))
    return [make() for make in makers]


def as_on_disk(kind: str, path: Path, stamp: ExportStamp, make: Callable[[], "Picture"]) -> Export:
    present = read_output(path)
    found = None if present is None else _find_stamp(path, present)
    state = State.MISSING if present is None else _state(found, stamp)
    return Export(kind, path, stamp, make, state, present, found is not None and found.stamp.warned)


def outdated_beyond(
    drawing: HashedDocument, pages: NamedPages, options: ExportOptions, around: Surroundings
) -> tuple[Diagnostic, ...]:
    """A note on the exports of an earlier build that this one is not asked for, if they lag behind."""
    others = (kind for kind in KINDS.values() if kind.name not in options.kinds)
    kinds = tuple(kind.name for kind in others if any(name.endswith(kind.suffix) for name in around.present))
    try:
        exports = plan_exports(drawing, pages, replace(options, kinds=kinds), around, "") if kinds else []
    except (OSError, BuildError):  # these files are not this build's concern
        return ()
    outdated = [export for export in exports if _lags_behind(export)]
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
    suffixes = tuple(kind.suffix for kind in KINDS.values() if kind.is_per_page)
    stems = around.picture_stems(name for name, _ in pages)
    wanted = {folded(stem + suffix) for stem in stems for suffix in suffixes}
    for name in chain.from_iterable(around.present.values()):
        path, key = around.folder / name, folded(name)
        if key.endswith(suffixes) and key not in wanted and path.is_file() and not path.is_symlink():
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


def _lags_behind(export: Export) -> bool:
    """Not if another source made it, as `x.link.mmd` makes `x.link.html` for the kind `html`."""
    if export.state is not State.DISPLACED:
        return export.state is State.OUTDATED
    found = find_stamp(export.present or b"")
    return found is not None and found.stamp.owner == export.stamp.owner


def _state(found: FoundStamp | None, wanted: ExportStamp) -> State:
    if found is None:
        return State.FOREIGN
    stamp, intact = found
    if not intact:
        return State.CHANGED if stamp.owner == wanted.owner else State.FOREIGN
    if (stamp.owner, stamp.page) != (wanted.owner, wanted.page):
        return State.DISPLACED
    # A machine that lacks the icons leaves alone a picture that has them.
    lacks_icons = wanted.artwork not in ("", stamp.artwork)
    is_current = stamp.inputs == wanted.inputs and stamp.revision >= wanted.revision and not lacks_icons
    return State.CURRENT if is_current else State.OUTDATED


def _find_stamp(path: Path, content: bytes) -> FoundStamp | None:
    try:
        return find_stamp(content)
    except NewerFormatError as failure:
        raise newer_format(path, failure) from None
