"""The stamp in an export: a comment in SVG, HTML, PDF and GIF, and a text chunk in PNG."""

import re
from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

from formats.drawio.document import Document
from formats.drawio.editable import PNG_SIGNATURE, diagram_in, find_text_chunk, with_text_chunk
from formats.drawio.stamps import GENERATOR_REVISION, STAMP_KEY, bytes_hash, format_fields, parse_fields

_KEY: Final = b"drawd"
_PRINTABLE: Final = rb"([ -~]*?)"
_GIF_COMMENT: Final = b"\x21\xfe"

_Place = tuple[int, int, bytes]  # a stamp's start, its end and its text; all empty if there is none


class ExportStamp(NamedTuple):
    """Hashes only, so that nothing undrawn is published."""

    owner: str  # of the source's stem and this file's name; a person's copy of the file does not match
    page: str  # of the page's id
    inputs: str  # of the page's content and the export's settings
    warned: bool = False  # making it gave diagnostics, which only making it again can repeat
    revision: int = GENERATOR_REVISION
    artwork: str = ""  # of the installed icons that it shows


class FoundStamp(NamedTuple):
    stamp: ExportStamp
    intact: bool  # the file is still as drawd wrote it


class EditorSave(NamedTuple):
    """An editable picture as the editor saves it: without our stamp, but with the one in its diagram."""

    stamp: ExportStamp  # its `inputs` are the content hash of the page that the picture was made from
    document: Document


class _Form(NamedTuple):
    add: Callable[[bytes, bytes], bytes]
    find: Callable[[bytes], _Place]
    is_text: bool = False  # so git may change its line ends


def add_stamp(content: bytes, stamp: ExportStamp) -> bytes:
    return _form_of(content).add(content, stamp_text(stamp, _content_hash(content)).encode())


def stamp_text(stamp: ExportStamp, content_hash: str = "") -> str:
    fields = {**stamp._asdict(), "warned": int(stamp.warned), "content": content_hash}
    return format_fields({key: value for key, value in fields.items() if value != "" or key != "artwork"})


def with_owner(content: bytes, owner: str) -> bytes:
    """The same export under another name. One that a person changed still shows as changed."""
    found = find_stamp(content)
    if found is None:
        return content
    bare = without_stamp(content)
    text = stamp_text(found.stamp._replace(owner=owner), _content_hash(bare) if found.intact else "")
    return _form_of(bare).add(bare, text.encode())


def without_stamp(content: bytes) -> bytes:
    start, end, _ = _form_of(content).find(content)
    return content[:start] + content[end:]


def find_stamp(content: bytes) -> FoundStamp | None:
    """None for a file that drawd did not make. Raises `NewerFormatError`."""
    start, end, text = _form_of(content).find(content)
    if parsed := _parsed(text.decode("latin-1")):
        return FoundStamp(parsed[0], parsed[1] == _content_hash(content[:start] + content[end:]))
    save = find_editor_save(content)
    return FoundStamp(save.stamp, intact=False) if save else None


def find_editor_save(content: bytes) -> EditorSave | None:
    """Raises `NewerFormatError`."""
    xml = None if _form_of(content).find(content)[2] else diagram_in(content)
    if xml is None:
        return None
    from formats.drawio.read import read_document

    document = read_document(xml).document
    for page in document.pages if document else ():
        if document and (parsed := _parsed(page.root.attributes.get(STAMP_KEY, ""))):
            return EditorSave(parsed[0], document)
    return None


def _parsed(text: str) -> tuple[ExportStamp, str] | None:
    """The stamp, and the hash of the file's content."""
    fields = parse_fields(text)
    try:
        facts = (fields["warned"] == "1", int(fields["revision"]), fields.get("artwork", ""))
        return ExportStamp(fields["owner"], fields["page"], fields["inputs"], *facts), fields["content"]
    except (KeyError, ValueError):
        return None


def _content_hash(content: bytes) -> str:
    return bytes_hash(content.replace(b"\r\n", b"\n") if _form_of(content).is_text else content)


def _find_last(opening: bytes, closing: bytes, content: bytes, lead_bytes: int = 0) -> _Place:
    at = max(content.rfind(opening), 0)
    found = re.compile(re.escape(opening) + _PRINTABLE + closing).match(content, at)
    return (at - lead_bytes, found.end(), found[1]) if found else (0, 0, b"")


def _add_to_markup(content: bytes, text: bytes) -> bytes:
    return content + b"<!-- drawd " + text + b" -->\n"


def _add_to_pdf(content: bytes, text: bytes) -> bytes:
    """After the last object, so that no offset changes."""
    at = content.rfind(b"startxref")
    return content[:at] + b"%drawd " + text + b"\n" + content[at:]


def _add_to_gif(content: bytes, text: bytes) -> bytes:
    """Before the byte that ends the file."""
    comment = b"drawd " + text
    return content[:-1] + _GIF_COMMENT + len(comment).to_bytes() + comment + b"\0" + content[-1:]


_MARKUP: Final = _Form(_add_to_markup, partial(_find_last, b"<!-- drawd ", rb" -->(?:\r?\n)?"), is_text=True)
_FORM_BY_SIGNATURE: Final = {
    PNG_SIGNATURE: _Form(
        lambda png, text: with_text_chunk(png, _KEY, text), partial(find_text_chunk, key=_KEY)
    ),
    b"%PDF-": _Form(_add_to_pdf, partial(_find_last, b"%drawd ", rb"\n")),
    b"GIF8": _Form(_add_to_gif, partial(_find_last, b"drawd ", rb"\0", lead_bytes=len(_GIF_COMMENT) + 1)),
}


def _form_of(content: bytes) -> _Form:
    return next((form for start, form in _FORM_BY_SIGNATURE.items() if content.startswith(start)), _MARKUP)
