"""Matching paths against the config's patterns and against .gitignore files.

Paths here are text with `/` between names, and a folder's ends in `/`: a scan asks about every
file, and `Path` objects would take most of its time.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

IGNORE_FILE_NAME: Final = ".gitignore"


def folder_text(folder: Path) -> str:
    return folder.as_posix().removesuffix("/") + "/"


@cache
def compile_patterns(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    """Raises ValueError for a malformed pattern."""
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(pattern.lower().removeprefix("./") for pattern in patterns)


def matches(patterns: tuple[str, ...], path: str, bases: Iterable[str]) -> bool:
    """Whether the last pattern that fits the path, as seen from any base folder, is not a `!` one."""
    if not patterns:
        return False
    spec = compile_patterns(patterns)
    results = (spec.check_file(path[len(base) :].lower()) for base in bases if path.startswith(base))
    return max(((r.index, bool(r.include)) for r in results if r.index is not None), default=(0, False))[1]


class IgnoreFile(NamedTuple):
    folder: str
    spec: "GitIgnoreSpec"


IgnoreFiles = tuple[IgnoreFile, ...]  # the nearest first, as it has the last word


def read_ignore_file(file: Path, folder: Path) -> IgnoreFiles:
    """The rules in `file`, which apply below `folder`. Like git, passes over what it cannot read."""
    try:
        lines = file.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    except OSError:
        return ()
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []  # their class differs between releases of pathspec
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError:
            continue
    return (IgnoreFile(folder_text(folder), GitIgnoreSpec(patterns)),)


def ignore_files_above(folder: Path) -> IgnoreFiles:
    """What the repository around `folder` says about its content.

    Rules that ignore the folder as a whole are left out: it was asked for by name.
    """
    top = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)
    if top is None:
        return ()
    parents = [above for above in folder.parents if above.is_relative_to(top)]
    found = [rules for above in parents for rules in read_ignore_file(above / IGNORE_FILE_NAME, above)]
    found += read_ignore_file(top / ".git/info/exclude", top)
    return tuple(rules for rules in found if folder == top or not is_ignored((rules,), folder_text(folder)))


def is_ignored(ignore_files: IgnoreFiles, path: str) -> bool:
    for folder, spec in ignore_files:
        verdict = spec.check_file(path[len(folder) :]).include
        if verdict is not None:
            return verdict
    return False
