"""A line for each version on what it changed. Made when first asked for, so that no build waits for it."""

import json
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Final

from converter.workspace.files import BuildError, OvertakenError, read_file
from converter.workspace.history import History, Version
from formats.drawio.document import Document

_FILE_NAME: Final = "summaries.json"
_UNREADABLE: Final = "not a readable drawing"


def summaries(source: Path, versions: Sequence[Version]) -> Iterator[str]:
    """Each against the one before it in `versions`."""
    history = History(source)
    file = history.folder / _FILE_NAME
    known: dict[str, str] = {}
    with suppress(OSError, ValueError, TypeError):
        known = {str(key): str(text) for key, text in dict(json.loads(read_file(file))).items()}
    wanted: dict[str, str] = {}
    read = lru_cache(maxsize=2)(_document)  # each is compared with the one before and the one after
    stems = {version.path.stem for version in versions}
    for before, version in zip((None, *versions), versions, strict=False):
        key = f"{before.content_hash if before else ''} {version.content_hash}"
        wanted[key] = known.get(key) or _summary(before and read(before.path), read(version.path), stems)
        is_renamed = before and before.path.stem != version.path.stem
        yield _with_rename(version.path.stem, wanted[key]) if is_renamed else wanted[key]
    if wanted.keys() - known.keys():
        with suppress(OSError, BuildError, OvertakenError):  # a read-only history is only slower
            history.put_note(file, json.dumps(wanted).encode())


def _with_rename(stem: str, summary: str) -> str:
    from converter.diff.wording import NO_CHANGE

    renamed = f'renamed the file to "{stem}"'
    return renamed if summary == NO_CHANGE else f"{renamed}; {summary}"


def _summary(old: Document | None, new: Document | None, stems: Set[str]) -> str:
    """`stems` are the names that the file has had. A page that is named after it only follows."""
    from converter.diff import compare, contents, summary

    if new is None:
        return _UNREADABLE
    if old is None:
        return contents(new)
    names = {page.id: page.name for page in new.pages if page.name in stems}
    pages = [
        replace(page, name=names.get(page.id, page.name)) if page.name in stems else page
        for page in old.pages
    ]
    return summary(compare(replace(old, pages=pages), new))


def _document(path: Path) -> Document | None:
    from formats.drawio.read import read_document

    try:
        return read_document(read_file(path)).document
    except OSError:
        return None
