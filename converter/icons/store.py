"""The artwork that `drawd shapes install` imported: one SQLite file in the user's data folder.

A stencil is kept under its shape's name, such as `mxgraph.aws4.lambda`, and an image under its path in the
web app, such as `img/lib/azure2/compute/Function_Apps.svg`.
"""

import os
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Final

from platformdirs import user_data_path

from formats.drawio.stamps import bytes_hash, text_hash

FOLDER_VARIABLE: Final = "DRAWD_DATA_DIR"
FORMAT_VERSION: Final = 1
_TABLE: Final = "CREATE TABLE artwork (name TEXT PRIMARY KEY, digest TEXT NOT NULL, packed BLOB NOT NULL)"


def store_file() -> Path:
    """The version is in the name, so that an older and a newer drawd never misread each other's file."""
    folder = os.environ.get(FOLDER_VARIABLE) or user_data_path("drawd", appauthor=False)
    return Path(folder).absolute() / f"artwork-{FORMAT_VERSION}.sqlite"


def load(name: str) -> bytes | None:
    try:
        return next(map(zlib.decompress, _look_up("packed", [name])), None)
    except zlib.error:
        return None


def digest_of(names: Iterable[str]) -> str:
    """Of those that are installed. It is the same wherever they are the same."""
    digests = _look_up("CAST(digest AS BLOB)", sorted(names))
    return text_hash(*(digest.decode() for digest in digests)) if digests else ""


def packed(artwork: Mapping[str, bytes]) -> bytes:
    """The content of a store."""
    import sqlite3

    rows = ((name, bytes_hash(content), zlib.compress(content)) for name, content in sorted(artwork.items()))
    with closing(sqlite3.connect(":memory:")) as database:
        with database:
            database.execute(_TABLE)
            database.executemany("INSERT INTO artwork VALUES (?, ?, ?)", rows)
        return database.serialize()


def _look_up(column: str, names: list[str]) -> list[bytes]:
    """The file is opened each time, so that a watcher sees an install. A damaged one holds nothing."""
    file = store_file()
    if not (names and file.is_file()):
        return []
    import sqlite3

    query = f"SELECT {column} FROM artwork WHERE name = ?"
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as database:
            return [found for name in names for (found,) in database.execute(query, (name,))]
    except sqlite3.Error:
        return []
