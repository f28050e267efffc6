"""Finds the two drawings that a diff is asked for, and writes its picture."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final, NamedTuple

from converter.options import ExportOptions
from converter.receipt import shown_path
from converter.workspace.export_stamps import ExportStamp, add_stamp, find_stamp
from converter.workspace.files import BuildError, read_output, replace_file
from converter.workspace.history import History, Version
from converter.workspace.job import Job
from converter.workspace.names import picture_stems
from converter.workspace.states import no_versions, present_drawing, read_drawing, read_present
from formats.diagnostics import Diagnostic, error
from formats.drawio.document import Document
from formats.drawio.stamps import NewerFormatError, text_hash
from formats.drawio.write import write_document
from formats.readers import DRAWING_SUFFIX

_STAMP: Final = ExportStamp(text_hash("diff"), "", "")


class Side(NamedTuple):
    name: str  # for people
    document: Document
    content_hash: str = ""
    version: int | None = None
    path: Path | None = None
    diagnostics: tuple[Diagnostic, ...] = ()  # why the last good drawing stands for a source


def side_of_version(version: Version) -> Side:
    name = f"version {version.version}" + (f" ({version.label})" if version.label else "")
    return Side(
        name, read_drawing(version.path).document, version.content_hash, version.version, version.path
    )


def side_of_present(job: Job) -> Side:
    drawing, diagnostics = present_drawing(job)
    return Side("now", drawing.document, drawing.content_hash, None, job.source, diagnostics)


def side_of_file(job: Job) -> Side:
    """A `.drawio` file as it is, or what a source draws."""
    return side_of_present(job)._replace(name=shown_path(job.source))


def last_change(job: Job) -> tuple[Side, Side]:
    """The present, and the latest version that shows something else."""
    versions = list(History(job.source).newest_first())
    if not versions:
        raise no_versions(job.source)
    present = read_present(job)
    is_gone = present.source is None and present.content is None
    new = side_of_version(versions[0]) if is_gone else side_of_present(job)
    if new.content_hash == versions[0].content_hash:
        new = side_of_version(versions[0])._replace(diagnostics=new.diagnostics)
    before = next((each for each in versions if each.content_hash != new.content_hash), None)
    return side_of_version(before) if before else Side("nothing", Document([])), new


def write_picture(document: Document, path: Path) -> tuple[Sequence[Path], list[Diagnostic]]:
    """Further pages of a picture are named as exports are. It replaces only what an earlier diff wrote."""
    suffix = path.suffix.lower()
    files = {path: write_document(document).encode()}
    found: list[Diagnostic] = []
    if suffix != DRAWING_SUFFIX:
        from converter.export import export_png, export_svg

        stems = picture_stems(path.stem, (page.name for page in document.pages))
        for stem, page in zip(stems, document.pages, strict=True):
            picture = export_svg(page)
            found += picture.diagnostics
            if suffix == ".png":
                picture = export_png(picture.content.decode(), ExportOptions().png_scale)
                found += picture.diagnostics
            files[path.with_name(stem + path.suffix)] = picture.content
    present = {file: _earlier_diff(file) for file in files}
    for file, content in files.items():
        replace_file(file, add_stamp(content, _STAMP), present[file])
    return list(files), found


def _earlier_diff(file: Path) -> bytes | None:
    content = read_output(file)
    try:
        found = None if content is None else find_stamp(content)
    except NewerFormatError:
        found = None
    if content is None or (found and found.intact and found.stamp.owner == _STAMP.owner):
        return content
    message = f"`{shown_path(file)}` is in the way, and is not as `drawd diff` wrote it"
    raise BuildError(error("output.in-the-way", message, None, "choose another name, or delete it"))
