"""The files of a draw.io web app, wherever it lies: a folder, a `.war`, a desktop app's archive or a server.

Files are only read into memory, never unpacked, so no name in an archive can lead anywhere.
"""

import json
import lzma
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from typing import IO, Any, Final
from urllib import request
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit

from converter.icons.catalogue import built_in
from converter.icons.layers import library_image
from converter.workspace.files import read_file
from formats.drawio.document import parse_style

Files = Iterator[tuple[str, bytes]]  # each under its path in the web app
_Reader = Callable[[], bytes]

BUNDLE: Final = "js/stencils.min.js"
MAX_FILE_MB: Final = 64
_MAX_FILE_BYTES: Final = MAX_FILE_MB << 20
_MAX_DOWNLOAD_MB: Final = 512
_MAX_FILES: Final = 50_000
_WANTED: Final = re.compile(r"js/stencils\.min\.js|stencils/.+\.xml|img/lib/.+\.(?:svg|png|jpe?g|gif)")
_LANDMARK: Final = re.compile(r"(.*/)?(?:js/stencils\.min\.js|stencils/[^/]+\.xml)")
_WEB_APP_PLACES: Final = ("", "webapp", "src/main/webapp", "drawio/src/main/webapp", "draw")
_ARCHIVE_PLACES: Final = ("", "resources", "Resources", "Contents/Resources")
_ARCHIVE_SUFFIXES: Final = (".war", ".zip", ".asar", ".whl")
_ASAR_HEAD: Final = struct.Struct("<4I")
_TIMEOUT_S: Final = 30
_CONNECTIONS: Final = 8
_DAMAGE: Final = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


class InstallError(Exception):
    """Its message names the cause, for the user."""


def files_of(source: str) -> Files:
    if re.match(r"(?i)https?://", source):
        return _served(source)
    if "://" in source:
        raise InstallError("only `http` and `https` addresses can be read; give a file by its path")
    return _local(Path(source).expanduser())


def _local(path: Path) -> Files:
    if path.is_dir():
        for folder in (path / place for place in _WEB_APP_PLACES):
            if (folder / BUNDLE).is_file() or (folder / "stencils").is_dir():
                yield from _read(_in_folder(folder))
                return
    elif not path.exists():
        raise InstallError(f"there is no file or folder `{path}`")
    # A desktop app's program lies beside its `resources`.
    home = path if path.is_dir() else path.resolve().parent
    beside = [home / place / "app.asar" for place in _ARCHIVE_PLACES]
    for file in [path] if path.suffix.lower() in _ARCHIVE_SUFFIXES else [*beside, path]:
        if file.is_file():
            with file.open("rb") as archive:
                yield from _in_archive(archive)
            return
    raise InstallError(f"`{path}` holds no draw.io: it has neither `{BUNDLE}` nor `resources/app.asar`")


def _in_folder(folder: Path) -> dict[str, _Reader]:
    paths = (folder / BUNDLE, *(folder / "stencils").rglob("*"), *(folder / "img" / "lib").rglob("*"))
    inside = folder.resolve()
    return {
        path.relative_to(folder).as_posix(): partial(read_file, path, _MAX_FILE_BYTES + 1)
        for path in paths
        if path.is_file() and path.resolve().is_relative_to(inside)
    }


def _in_archive(archive: IO[bytes]) -> Files:
    is_zip = archive.read(2) == b"PK"
    archive.seek(0)
    try:
        yield from _read(_in_zip(archive) if is_zip else _in_asar(archive))
    except (*_DAMAGE, struct.error, LookupError, TypeError, AttributeError, OverflowError) as damage:
        message = (
            "this is no sound `.war`, `.zip` or `app.asar` file; unpack an installer or an AppImage first"
        )
        raise InstallError(message) from damage


def _in_zip(archive: IO[bytes]) -> dict[str, _Reader]:
    opened = zipfile.ZipFile(archive)

    def read(member: zipfile.ZipInfo) -> bytes:
        # Only for these two does the library unpack no more than is asked for.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
        with opened.open(member) as stream:
            return stream.read(_MAX_FILE_BYTES + 1)

    return {member.filename.replace("\\", "/"): partial(read, member) for member in opened.infolist()}


def _in_asar(archive: IO[bytes]) -> dict[str, _Reader]:
    """Electron's format: four lengths, a tree of the files as JSON, and their contents."""
    marker, header_bytes, _, tree_bytes = _ASAR_HEAD.unpack(archive.read(_ASAR_HEAD.size))
    if marker != 4 or tree_bytes > _MAX_FILE_BYTES:
        raise ValueError

    def read(entry: Mapping[str, Any]) -> bytes:
        offset, size = int(entry["offset"]), min(int(entry["size"]), _MAX_FILE_BYTES + 1)
        archive.seek(8 + header_bytes + max(0, offset))
        if len(content := archive.read(max(0, size))) != size:
            raise EOFError
        return content

    readers: dict[str, _Reader] = {}
    folders = [("", json.loads(archive.read(tree_bytes)))]
    for start, folder in folders:
        for name, entry in folder["files"].items():
            if "files" in entry:
                folders.append((f"{start}{name[:255]}/", entry))
            elif "offset" in entry:  # links and unpacked files have none
                readers[start + name] = partial(read, entry)
    return readers


def _read(readers: Mapping[str, _Reader]) -> Files:
    roots = {found[1] or "" for name in readers if (found := _LANDMARK.fullmatch(name))}
    root = min(sorted(roots), key=lambda each: (each + BUNDLE not in readers, len(each)), default="")
    inside = (name.removeprefix(root) for name in readers if name.startswith(root))
    names = sorted(filter(_WANTED.fullmatch, inside))
    if len(names) > _MAX_FILES:
        raise InstallError(f"it has more than {_MAX_FILES:,} stencil files and images, which no draw.io has")
    for name in names:
        yield name, _within(readers[root + name](), name, MAX_FILE_MB)


def _within(content: bytes, name: str, most_mb: int) -> bytes:
    if len(content) > most_mb << 20:
        raise InstallError(f"`{name}` is larger than {most_mb} MB")
    return content


def _served(address: str) -> Files:
    """A server lists no files, so of a web app's images only those in the index are asked for."""
    try:
        parts = urlsplit(address)
    except ValueError as failure:
        raise InstallError(f"this is no usable address: {failure}") from failure
    if parts.path.lower().endswith(_ARCHIVE_SUFFIXES):
        yield from _in_archive(BytesIO(_needed(address, _MAX_DOWNLOAD_MB)))
        return
    folder = re.sub(r"(?:[^/]*\.html?|js/stencils\.min\.js)$", "", parts.path).rstrip("/")
    base = f"{parts.scheme}://{parts.netloc}{folder}/"
    yield BUNDLE, _needed(base + BUNDLE, MAX_FILE_MB)
    images = sorted({library_image(parse_style(icon.style)) or "" for icon in built_in("azure").icons} - {""})
    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        contents = pool.map(lambda name: _fetch(base + quote(name), 1), images)
        yield from ((name, content) for name, content in zip(images, contents, strict=True) if content)


def _needed(address: str, most_mb: int) -> bytes:
    if (content := _fetch(address, most_mb)) is None:
        raise InstallError(f"the server has no `{address}`; give the address of a draw.io, or of its `.war`")
    return content


def _fetch(address: str, most_mb: int) -> bytes | None:
    """None if the server has no such file."""
    opener = request.OpenerDirector()  # unlike the usual one, it follows no redirect to another scheme
    for handler in (
        request.ProxyHandler,
        request.UnknownHandler,
        request.HTTPHandler,
        request.HTTPSHandler,
        request.HTTPDefaultErrorHandler,
        request.HTTPRedirectHandler,
        request.HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    try:
        with opener.open(
            request.Request(address, headers={"User-Agent": "drawd"}), None, _TIMEOUT_S
        ) as answer:
            content = _within(answer.read((most_mb << 20) + 1), address, most_mb)
            if answer.length:
                raise InstallError(f"the download of `{address}` was cut short")
            return content
    except (OSError, HTTPException, ValueError) as failure:
        if isinstance(failure, HTTPError) and failure.code == 404:
            return None
        raise InstallError(f"cannot read `{address}`: {getattr(failure, 'reason', failure)}") from failure
