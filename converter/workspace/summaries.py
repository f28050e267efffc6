"""A line for each version on what it changed. Made when first asked for, so that no build waits for it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Final

from converter.workspace.files import BuildError, OvertakenError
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
        known = {str(key): str(text) for key, text in dict(json.loads(file.read_bytes())).items()}
    wanted: dict[str, str] = {}
    read = lru_cache(maxsize=2)(_document)  # each is compared with the one before and the one after
    for before, version in zip((None, *versions), versions, strict=False):
        key = f"{before.content_hash if before else ''} {version.content_hash}"
        wanted[key] = known.get(key) or _summary(before and read(before.path), read(version.path))
        yield wanted[key]
    if wanted.keys() - known.keys():
        with suppress(OSError, BuildError, OvertakenError):  # a read-only history is only slower
            history.put_note(file, json.dumps(wanted).encode())


def _summary(old: Document | None, new: Document | None) -> str:
    from converter.diff import compare, contents, summary

    if new is None:
        return _UNREADABLE
    return summary(compare(old, new)) if old else contents(new)


def _document(path: Path) -> Document | None:
    from formats.drawio.read import read_document

    try:
        return read_document(path.read_bytes()).document
    except OSError:
        return None
