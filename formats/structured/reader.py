"""A YAML file as a diagram, as a Compose project, or as neither."""

from collections.abc import Callable
from dataclasses import replace
from typing import Final

from formats.diagnostics import Diagnostic, Severity, Span, error
from formats.diagram import Reading
from formats.findings import Refusal
from formats.graphs import unfenced
from formats.limits import Limits
from formats.structured.compose.recognition import is_compose, looks_like_compose
from formats.structured.pages import read_pages
from formats.structured.recognition import is_diagram, looks_like_diagram
from formats.structured.repairs import may_be_misread, repaired, with_tabs_guessed, without_prose
from formats.structured.tree import Document, Fields, Loader, Piece, Value, plain_lines, split_documents

_MAX_TYPED_CHARACTERS: Final = 200_000  # what is longer comes from a program
_MAX_GLANCED_DOCUMENTS: Final = 5


def read_file(text: str, limits: Limits) -> Reading:
    fields = Fields("yaml", limits)
    text = _bare(text, fields)
    try:
        documents = _documents(text, limits)
    except Refusal as refusal:
        fields.report(*refusal.args)
        is_ours = looks_like_diagram(text) or looks_like_compose(text)
        return Reading((), fields.diagnostics) if is_ours else _unrecognised(fields.diagnostics)
    if _holds(documents, is_diagram, looks_like_diagram):
        return read_pages(documents, fields)
    if _holds(documents, is_compose, looks_like_compose):
        from formats.structured.compose.reader import read_compose

        return read_compose(documents, fields)
    return _unrecognised(next((each.fields.diagnostics for each in documents if not each.root), ()))


def holds_compose(text: str, limits: Limits) -> bool:
    """Whether `read_file` would take it for a Compose file."""
    text = _bare(text, Fields("yaml"))
    if len(text) > _MAX_TYPED_CHARACTERS:  # a scan must not wait for it
        return looks_like_compose(text)
    try:
        documents = _documents(text, limits)
    except Refusal:
        return looks_like_compose(text)
    is_drawds = _holds(documents, is_diagram, looks_like_diagram)
    return not is_drawds and _holds(documents, is_compose, looks_like_compose)


def _bare(text: str, fields: Fields) -> str:
    return unfenced(without_prose(plain_lines(text), fields), fields)


def _holds(
    documents: list[Document], by_tree: Callable[[Value], bool], by_text: Callable[[str], bool]
) -> bool:
    broken = [each.piece.text for each in documents if not each.root][:_MAX_GLANCED_DOCUMENTS]
    return any(by_tree(each.root) for each in documents if each.root) or any(map(by_text, broken))


def _documents(text: str, limits: Limits) -> list[Document]:
    """Those that are not empty. A repair means parsing twice, so long texts get none."""
    loader, may_repair = Loader(limits), len(text) <= _MAX_TYPED_CHARACTERS
    loaded = (_load(loader, piece, limits, may_repair) for piece in split_documents(text))
    return [document for document in loaded if not (document.root and document.root.is_empty)]


def _load(loader: Loader, piece: Piece, limits: Limits, may_repair: bool) -> Document:
    document = _load_repaired(loader, piece, limits, may_repair)
    if may_repair and not document.root and "\t" in piece.text and looks_like_diagram(piece.text):
        tabs = Fields("yaml", limits)
        guessed = with_tabs_guessed(piece, tabs)
        if tabs.diagnostics and (again := _load_repaired(loader, guessed, limits, may_repair)).root:
            again.fields.adopt(tabs)
            return again
    return document


def _load_repaired(loader: Loader, piece: Piece, limits: Limits, may_repair: bool) -> Document:
    document = loader.read(piece, Fields("yaml", limits))
    if may_repair and (not document.root or may_be_misread(piece.text)) and looks_like_diagram(piece.text):
        fields = Fields("yaml", limits)
        mended = repaired(piece, fields)
        if mended.text != piece.text and ((again := loader.read(mended, fields)).root or not document.root):
            return again
    return document


def _unrecognised(diagnostics: tuple[Diagnostic, ...]) -> Reading:
    """The last error among `diagnostics` is why the text could not be read."""
    message = "this is no diagram: it has no `nodes` or `edges` as drawd reads them"
    fix = "start with `nodes:` and an `id: label` line for each, then `edges:` and `- a -> b` lines"
    found = error("yaml.unrecognised", message, Span(1), fix)
    if causes := [each for each in diagnostics if each.severity is Severity.ERROR]:
        found = replace(causes[-1], code=found.code, message=f"{message}, and {causes[-1].message}")
    return Reading((), (found,), unrecognised=True)
