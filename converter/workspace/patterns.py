"""Matching paths against the config's patterns and against .gitignore files.

Paths here are text with `/` between names, and a folder's ends in `/`: a scan asks about every
file, and `Path` objects would take most of its time.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from converter.workspace.files import read_file

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

IGNORE_FILE_NAME: Final = ".gitignore"

# Git asks of each name on a path in turn, while pathspec lets a rule for a folder speak for all in it, so
# that `!docs/` would bring back ignored files. A mark after the last name keeps a rule to the path itself.
_FILE_MARK: Final = "\0f"
_FOLDER_MARK: Final = "\0d"
_EITHER_MARK: Final = "\0?"


def folder_text(folder: Path) -> str:
    return folder.as_posix().removesuffix("/") + "/"


@cache
def compile_patterns(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    """Raises ValueError for a malformed pattern."""
    from pathspec import GitIgnoreSpec

    if any(re.search(r"\\[\w*.]", pattern) for pattern in patterns):
        raise ValueError("a backslash stands between names")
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


def read_ignore_file(file: Path, folder: Path, failures: dict[Path, OSError] | None = None) -> IgnoreFiles:
    """The rules in `file`, which apply below `folder`. Like git, passes over what it cannot read."""
    try:
        lines = read_file(file).decode("utf-8-sig", "surrogateescape").splitlines()
    except OSError as failure:
        if failures is not None:
            failures[folder] = failure
        return ()
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []  # their class differs between releases of pathspec
    for line in lines:
        with suppress(ValueError):
            patterns += GitIgnoreSpec.from_lines([_marked_rule(line)]).patterns
    return (IgnoreFile(folder_text(folder), GitIgnoreSpec(patterns)),)


def ignore_files_above(folder: Path) -> IgnoreFiles:
    """What the repository around `folder` says about its content.

    Nothing if it ignores the folder as a whole, because that was asked for by name.
    """
    top = next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)
    if top is None:
        return ()
    parents = [above for above in folder.parents if above.is_relative_to(top)]
    found = [rules for above in parents for rules in read_ignore_file(above / IGNORE_FILE_NAME, above)]
    found += read_ignore_file(top / ".git/info/exclude", top)
    steps = (folder_text(step) for step in (folder, *parents))
    return () if any(is_ignored(tuple(found), step) for step in steps) else tuple(found)


def is_ignored(ignore_files: IgnoreFiles, path: str) -> bool:
    """Says nothing of the folders above the path, which the caller has been through."""
    marked = path[:-1] + _FOLDER_MARK if path.endswith("/") else path + _FILE_MARK
    for folder, spec in ignore_files:
        if (
            marked.startswith(folder)
            and (verdict := spec.check_file(marked[len(folder) :]).include) is not None
        ):
            return verdict
    return False


def _marked_rule(line: str) -> str:
    rule = line if line.endswith("\\ ") else line.rstrip()
    mark = _FOLDER_MARK if rule.endswith("/") else _EITHER_MARK
    rule = rule.removesuffix("/")
    return rule + ("/*" if rule.endswith("/**") else "") + mark
