"""Whether git is at work in a folder, so that a watcher must keep its hands off."""

import os
from pathlib import Path
from typing import Final

_OPERATION_BY_NAME: Final = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or a revert",
}
_POINTER: Final = b"gitdir:"


def git_operation(folder: Path) -> str | None:
    """What git is in the middle of in the nearest repository, in words."""
    state = _state_folder(folder)
    try:
        names = os.listdir(state) if state else []  # noqa: PTH208 (this runs before every write)
    except OSError:
        return None
    for name, operation in _OPERATION_BY_NAME.items():
        if name in names:
            return operation
    # `git stash` locks an index of its own.
    lock = next((name for name in names if name.startswith("index.") and name.endswith(".lock")), None)
    return lock and f"a command that holds `{state}{os.sep}{lock}`"


def _state_folder(folder: Path) -> Path | None:
    """In a linked work tree or a submodule, `.git` is a file that names it."""
    for above in (folder, *folder.parents):
        entry = above / ".git"
        try:
            if entry.is_dir():
                return entry
            if entry.is_file() and (text := entry.read_bytes()).startswith(_POINTER):
                return above / os.fsdecode(text.removeprefix(_POINTER).strip())
        except OSError:
            continue
    return None
