"""What was on the disk at the last look. Paths are plain text here, as there may be 100,000 of them."""
# ruff: noqa: PTH114, PTH115, PTH118, PTH120

import os
import stat
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from converter.daemon.index import Index
from converter.daemon.settling import Change, Sign
from converter.workspace.file_state import is_coarse, stamp_of, status_of

_COARSEST_TICK_S: Final = 2.1  # FAT's, and a little
_RECENT_S: Final = 60
_MOST_HOPS: Final = 40  # the system gives up there too

Looking = Iterator[Change | None]  # a None only offers the chance to pause


@dataclass(slots=True)
class _Folder:
    identity: int
    stamps: dict[str, int] = field(default_factory=dict)  # of its files, by name
    inner: set[str] = field(default_factory=set)  # paths
    is_listed: bool = False


class Ledger:
    """A folder is watched before it is listed, so that no change falls between the two."""

    def __init__(
        self, index: Callable[[], Index], watch: Callable[[str], None], unwatch: Callable[[str], None]
    ) -> None:
        self._index, self._watch, self._unwatch = index, watch, unwatch
        self._folders: dict[str, _Folder] = {}
        self._hops: dict[str, list[str]] = {}  # by link: each path that it leads through
        self._links: defaultdict[str, set[str]] = defaultdict(set)  # the reverse
        self._expected: set[str] = set()
        self._doubted_s: dict[str, float] = {}  # files that may change again under the same stamp, until then

    def expect(self, file: Path) -> None:
        """It is there now. If it goes before any look has met it, that is a change all the same."""
        folder = self._folders.get(str(file.parent))
        if folder is None or file.name not in folder.stamps:
            self._expected.add(str(file))

    def differs(self, file: Path, status: os.stat_result | None) -> bool:
        """From the last look, if there was one."""
        folder = self._folders.get(str(file.parent))
        return folder is not None and folder.stamps.get(file.name, stamp_of(status)) != stamp_of(status)

    def sweep(self) -> Looking:
        """Looks at everything. Events may be recorded while it pauses."""
        seen: set[str] = set()
        known, expected, self._expected = set(self._folders), self._expected, set()
        for root in sorted(map(str, self._index().roots)):
            yield from self._look_below(root, seen)
        for folder in self._folders_of_targets():
            yield from self._look_below(folder, seen)
        for file in expected:
            yield None if os.path.lexists(file) else Change(file, Sign.RESHAPED)
        for folder in known - seen:
            if folder in self._folders and not self._is_wanted(folder):
                self._forget(folder)

    def check(self) -> Looking:
        """The little that no event tells: a root that came or was replaced, and the doubted files."""
        for root in map(str, self._index().roots):
            yield from self.record(Change(root, Sign.CHANGED, is_folder=True))
        now_s = time.monotonic()
        for path in [path for path, until_s in self._doubted_s.items() if until_s <= now_s]:
            del self._doubted_s[path]
            yield Change(path, Sign.SEEN)

    def record(self, change: Change) -> Looking:
        """Takes an event in, and gives the changes that it stands for."""
        path = change.path
        above, name = os.path.split(path)
        if change.is_folder:
            known = self._folders.get(path)
            if change.sign is Sign.RESHAPED or (known and known.identity) != _identity(path):
                self._forget(path)
                yield Change(path, Sign.RESHAPED, is_folder=True)
                if self._is_wanted(path):
                    yield from self._look_below(path, set())
            return
        if change.sign is Sign.RESHAPED and os.path.lexists(path):
            return  # another took its place, and has an event of its own
        if (folder := self._folders.get(above)) and self._index().may_matter(name):
            self._stamp(folder, path, name, is_link=os.path.islink(path))
            yield change
        for link in list(self._links.get(path, ())):
            above, name = os.path.split(link)
            self._stamp(self._folders[above], link, name, is_link=os.path.islink(link))
            yield Change(link, change.sign)
        for target in self._hops.get(path, ()):
            if (home := os.path.dirname(target)) not in self._folders and self._index().contains(Path(home)):
                yield from self._look_below(home, set())

    def _is_wanted(self, folder: str) -> bool:
        return self._index().enters(Path(folder)) or folder in self._folders_of_targets()

    def _folders_of_targets(self) -> list[str]:
        """A link may lead into a folder that the scan passes over."""
        homes = {os.path.dirname(target) for target in self._links}
        return [home for home in sorted(homes) if self._index().contains(Path(home))]

    def _look_below(self, top: str, seen: set[str]) -> Looking:
        waiting = [top]
        while waiting:
            if (path := waiting.pop()) in seen:
                continue
            seen.add(path)
            identity, folder = _identity(path), self._folders.get(path)
            if folder and folder.identity != identity:
                self._forget(path)
                folder = None
                yield Change(path, Sign.RESHAPED, is_folder=True)
            if identity is None:
                continue
            self._watch(path)  # each time: a folder that was made anew may have got the old one's inode
            if folder is None:
                folder = self._folders[path] = _Folder(identity)
                if above := self._folders.get(os.path.dirname(path)):
                    above.inner.add(path)
                yield Change(path, Sign.RESHAPED, is_folder=True)
            yield from self._list(path, folder, waiting)

    def _list(self, path: str, folder: _Folder, waiting: list[str]) -> Looking:
        index, unmet, inner = self._index(), set(folder.stamps), set(folder.inner)
        was_listed, folder.is_listed = folder.is_listed, False
        with suppress(OSError), os.scandir(path) as entries:
            for entry in entries:
                if self._folders.get(path) is not folder:  # an event came during a pause
                    return
                if entry.is_dir(follow_symlinks=False):
                    inner.add(entry.path)
                elif index.may_matter(entry.name):
                    unmet.discard(entry.name)
                    if self._stamp(folder, entry.path, entry.name, is_link=entry.is_symlink()):
                        yield Change(entry.path, Sign.SEEN)
                yield None
            folder.is_listed = True
        if folder.is_listed != was_listed:
            yield Change(path, Sign.RESHAPED, is_folder=True)
        for name in unmet:
            file = os.path.join(path, name)
            if self._stamp(folder, file, name, is_link=False):
                yield Change(file, Sign.SEEN if name in folder.stamps else Sign.RESHAPED)
        waiting += (each for each in inner if index.enters(Path(each)))

    def _stamp(self, folder: _Folder, path: str, name: str, *, is_link: bool) -> bool:
        """Returns whether it has changed."""
        status = status_of(path)
        if is_link or path in self._hops:
            self._note_hops(path, _hops_from(path))
        stamp = stamp_of(status)
        if status is None or stamp is None:
            return folder.stamps.pop(name, None) is not None
        earlier = folder.stamps.get(name)
        if stamp == earlier:
            return False
        folder.stamps[name] = stamp
        # The clock of a file server may be off, so it only spares the files that are met for the first time.
        if is_coarse(status) and (earlier is not None or time.time() - status.st_ctime < _RECENT_S):
            self._doubted_s[path] = time.monotonic() + _COARSEST_TICK_S
        return True

    def _note_hops(self, link: str, hops: list[str]) -> None:
        for hop in self._hops.pop(link, ()):
            self._links[hop].discard(link)
            if not self._links[hop]:
                del self._links[hop]
        for hop in hops:
            self._hops.setdefault(link, []).append(hop)
            self._links[hop].add(link)

    def _forget(self, top: str) -> None:
        if above := self._folders.get(os.path.dirname(top)):
            above.inner.discard(top)
        waiting = [top]
        while waiting:
            if folder := self._folders.pop(path := waiting.pop(), None):
                self._unwatch(path)
                waiting += folder.inner
                for name in folder.stamps if self._hops else ():
                    self._note_hops(os.path.join(path, name), [])


def _identity(folder: str) -> int | None:
    """Differs for another folder of that name, or other permissions. None for anything but a folder."""
    with suppress(OSError):
        if stat.S_ISDIR((status := os.lstat(folder)).st_mode):
            return hash((status.st_dev, status.st_ino, status.st_mode, status.st_uid, status.st_gid))
    return None


def _hops_from(link: str) -> list[str]:
    hops = [link]
    with suppress(OSError):  # it is no link
        while len(hops) < _MOST_HOPS:
            above, name = os.path.split(os.path.join(os.path.dirname(hops[-1]), os.readlink(hops[-1])))
            if (hop := os.path.join(os.path.realpath(above), name)) in hops:
                break
            hops.append(hop)
    return hops[1:]
