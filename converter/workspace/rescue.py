"""Keeps the last good pictures of a failed page when another page takes their name."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from converter.export import Picture
from converter.receipt import shown_path
from converter.workspace.export_kinds import KINDS
from converter.workspace.export_stamps import find_stamp, without_stamp
from converter.workspace.exports import Export, State, as_on_disk, named_pages, owner_hash
from converter.workspace.survey import Surroundings
from formats.diagnostics import Diagnostic, Severity
from formats.drawio.stamps import HashedDocument, text_hash


def rescued_pictures(
    drawing: HashedDocument, names: Mapping[str, str], exports: Sequence[Export], around: Surroundings
) -> Iterator[tuple[Export, Diagnostic]]:
    """Copies, under the names that their pages have now. `names` are those of the build's pages, by id."""
    unlisted = named_pages(page for key, page in drawing.pages.items() if key not in names)
    names = {**names, **{page.page.id: name for name, page in unlisted}}
    stems = dict(zip(map(text_hash, names), around.picture_stems(names.values()), strict=True))
    kept = set(map(text_hash, drawing.pages)) - {export.stamp.page for export in exports}
    waiting = list(exports)
    done = set()
    while waiting:  # a copy may take the name of yet another page's picture
        export = waiting.pop()
        content = export.present
        found = find_stamp(content) if content and export.state is State.DISPLACED else None
        if not (content and found and found.stamp.page in kept) or (found.stamp.page, export.kind) in done:
            continue
        done.add((found.stamp.page, export.kind))
        path = around.path_of(stems[found.stamp.page] + KINDS[export.kind].suffix)
        stamp = found.stamp._replace(owner=owner_hash(around.stem, path.name))
        copy = as_on_disk(export.kind, path, stamp, partial(Picture, without_stamp(content)))
        waiting.append(copy)
        old, new = shown_path(export.path), shown_path(path)
        message = f"another page takes the name `{old}`, so that last good picture is now `{new}`"
        yield copy, Diagnostic("output.picture-moved", message, None, Severity.NOTE, new)
