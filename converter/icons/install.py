"""Imports the stencils and images of the user's draw.io into the store."""

import re
import zlib
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from lxml import etree

from converter.icons import store
from converter.icons.origins import BUNDLE, MAX_FILE_MB, InstallError, files_of
from converter.icons.stencils import parse_xml
from converter.workspace.files import read_output, replace_file

_BUNDLED: Final = re.compile(rb"""\[["']([^"'\n]{1,200}\.xml)["']\]\s*=\s*["']([A-Za-z0-9+/=]+)["']""")
_MAX_TOTAL_MB: Final = 400  # draw.io 21 comes to a tenth of this


class Installed(NamedTuple):
    file: Path
    stencils: int
    images: int
    damaged: tuple[str, ...]  # the stencil files that were passed over


class _Harvest:
    def __init__(self) -> None:
        self.stencils: dict[str, bytes] = {}
        self.images: dict[str, bytes] = {}
        self.damaged: list[str] = []
        self._bytes = 0

    def add(self, name: str, content: bytes) -> None:
        self._bytes += len(content)
        if self._bytes > _MAX_TOTAL_MB << 20:
            raise InstallError(f"its artwork comes to more than {_MAX_TOTAL_MB} MB, which no draw.io's does")
        if name == BUNDLE:
            for found in _BUNDLED.finditer(content):
                self.add(f"stencils/{found[1].decode(errors='replace')}", _inflated(found[2]))
        elif not name.startswith("stencils/"):
            self.images[name.encode(errors="replace").decode()] = content
        elif (root := parse_xml(content)) is None:
            self.damaged.append(name)
        else:
            self.stencils.update(_named_stencils(root))


def install(source: str) -> Installed:
    """From a path or an address. What was installed before is replaced, unless this raises `InstallError`."""
    harvest = _Harvest()
    for name, content in files_of(source):
        harvest.add(name, content)
    if not harvest.stencils:
        raise InstallError(f"`{source}` holds none of draw.io's stencils")
    file = store.store_file()
    replace_file(file, store.packed(harvest.stencils | harvest.images), read_output(file))
    return Installed(file, len(harvest.stencils), len(harvest.images), tuple(harvest.damaged))


def _inflated(packed: bytes) -> bytes:
    """What is damaged or too large comes out as XML that cannot be read."""
    try:
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(b64decode(packed), MAX_FILE_MB << 20)
    except (ValueError, zlib.error):
        return b""


def _named_stencils(root: etree._Element) -> Iterator[tuple[str, bytes]]:
    for shapes in root.iter("shapes"):
        family = (shapes.get("name") or "")[:100]
        for shape in shapes.iterfind("shape[@name]"):
            for connections in shape.findall("connections"):
                shape.remove(connections)
            name = f"{family}.{shape.get('name')}".replace(" ", "_").lower()
            yield name, etree.tostring(shape, with_tail=False)
