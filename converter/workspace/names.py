"""Where the outputs of a source go, and what they are called. Every name is legal on Windows."""

import errno
import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from converter.plan import in_file_name
from converter.workspace.job import Job
from formats.drawio.write import legal_text
from formats.readers import DRAWING_SUFFIX, MARKDOWN_SUFFIX

UNSTAMPABLE: Final = "\ufffd"  # in a stamp, for a control character or an undecodable byte of a name

_MAX_PAGE_NAME_BYTES: Final = 60
_FORBIDDEN: Final = re.compile(r'[\x00-\x1f<>:"/\\|?*]|[ .]$')
_DEVICE: Final = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?= *(?:\.|$))", re.IGNORECASE)


def folded(name: str) -> str:
    """Equal for names that are one file on Windows or macOS."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def legal_name(name: str) -> str:
    name = _FORBIDDEN.sub("_", name)
    device = _DEVICE.match(name)
    return f"{device[0]}_{name[device.end() :]}" if device else name


def is_drawing(path: Path) -> bool:
    return path.suffix.lower() == DRAWING_SUFFIX


def is_markdown(name: str) -> bool:
    return name.lower().endswith(MARKDOWN_SUFFIX)


def output_stem(source_name: str) -> str:
    return legal_name(source_name.rpartition(".")[0] or source_name)


def stamped_stem(name: str) -> str:
    """Equal for a source, its drawing, and its name in a stamp, which lacks what XML cannot hold."""
    return folded(output_stem(legal_text(name).replace(UNSTAMPABLE, "_")))


def output_folder(job: Job) -> Path:
    if job.out is None:
        return job.source.parent
    return job.out.joinpath(*map(legal_name, job.source.parent.relative_to(job.root).parts))


def checked_output_folder(job: Job) -> Path:
    """`out` itself was asked for, wherever it leads. A link inside it was not."""
    folder = output_folder(job)
    if job.out and not real_path(folder).is_relative_to(real_path(job.out)):
        raise OSError(errno.ELOOP, "a link leads out of the output folder", folder)
    return folder


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links for whoever opens the path to report."""
    return Path(os.path.realpath(path))


def drawing_name(stem: str) -> str:
    return stem + DRAWING_SUFFIX


def picture_stems(stem: str, page_names: Iterable[str], *, names_first: bool = False) -> list[str]:
    """`x` for the first page unless `names_first`, and `x.PAGE` for each further one."""
    stems: dict[str, str] = {}
    taken = {folded(drawing_name(stem))}  # editors take `x.drawio.svg` for a picture that holds its diagram
    for name in page_names:
        page = in_file_name(name, _MAX_PAGE_NAME_BYTES)
        wanted = unique = f"{stem}.{page}" if stems or names_first else stem
        number = 1
        while folded(unique) in stems or folded(unique) in taken:
            number += 1
            unique = f"{wanted}-{number}"
        stems[folded(unique)] = unique
    return list(stems.values())
