"""`kill -9` amid saves, renames and hand edits. DRAWD_KILLS sets how many; `-s` shows figures."""

import os
import random
import signal
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, pairwise
from pathlib import Path

import pytest

from converter.workspace.export_stamps import find_stamp
from formats.drawio.read import read_document
from tests.support.command import drawd, files_in, wait_until, watching
from tests.support.processes import is_alive

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")

KILLS = int(os.environ.get("DRAWD_KILLS", "12"))
HOMES = ("", "a/")
ENDINGS = (".mmd", ".drawio", ".svg", ".png", ".link.html")
NOTE = (
    '<mxCell id="{0}" value="{0}" vertex="1" parent="1">'
    '<mxGeometry x="-200" y="{1}" width="120" height="30" as="geometry"/></mxCell></root>'
)


@dataclass
class Diagram:
    number: int
    stem: str
    last_save: str = ""
    notes: list[str] = field(default_factory=list)


class Author:
    def __init__(self, folder, chance):
        self.folder, self.chance, self.numbers = folder, chance, count()
        self.done = Counter()
        self.diagrams = [Diagram(number, f"{HOMES[number % 2]}first{number}") for number in range(6)]
        for diagram in self.diagrams:
            self.save(diagram)

    def act(self):
        deed = self.chance.choice((*[self.save, self.edit] * 4, self.rename))
        self.done[deed.__name__] += deed(self.chance.choice(self.diagrams))

    def save(self, diagram):
        diagram.last_save = f"Save {next(self.numbers)}."
        chain = " --> ".join(f"{name}[{name} of {diagram.number}]" for name in "abcd")
        self._put(f"{diagram.stem}.mmd", f"flowchart LR\n  {chain} --> z[{diagram.last_save}]\n")
        return True

    def edit(self, diagram):
        """It never adds a note again, so one that is lost stays lost."""
        try:
            text = self.folder.text(f"{diagram.stem}.drawio")
        except FileNotFoundError:
            return False
        if not all(note in text for note in diagram.notes):
            return False
        diagram.notes.append(f"note{next(self.numbers)}x")
        cell = NOTE.format(diagram.notes[-1], 40 * len(diagram.notes))
        self._put(f"{diagram.stem}.drawio", text.replace("</root>", cell))
        return True

    def rename(self, diagram):
        old, diagram.stem = diagram.stem, f"{self.chance.choice(HOMES)}d{next(self.numbers)}"
        (self.folder / f"{old}.mmd").rename(self.folder / f"{diagram.stem}.mmd")
        return True

    def _put(self, name, text):
        self.folder.write(f"{name}.saving", text)
        (self.folder / f"{name}.saving").replace(self.folder / name)


def temporaries(folder):
    """Quickly, in the places where they arise."""
    places = [folder / home / state for home in HOMES for state in ("", ".drawd")]
    names = (name for place in places for name in os.listdir(place))  # noqa: PTH208
    return {name for name in names if name.endswith((".drawd-tmp", ".drawd-adopting"))}


def wait_for_a_moment(folder, author):
    """Mostly one inside a write. Returns the temporary files that were there before."""
    chance, before = author.chance, temporaries(folder)
    seen, wanted = set(), chance.randint(1, 12)
    is_aimed = chance.random() < 0.8
    now_s = time.monotonic()
    deadline_s, next_deed_s = now_s + (5 if is_aimed else chance.uniform(0, 0.6)), now_s
    while (now_s := time.monotonic()) < deadline_s and not (is_aimed and len(seen) >= wanted):
        if now_s > next_deed_s:
            author.act()
            next_deed_s = now_s + chance.uniform(0, 0.25)
        time.sleep(0.0001)
        seen |= temporaries(folder) - before
    return before


def children_of(number):
    """In one read, as a write is over sooner than a search of all processes."""
    return list(map(int, Path(f"/proc/{number}/task/{number}/children").read_text().split()))


def kill(watcher, whom):
    workers = children_of(watcher)
    for number in [watcher] * (whom != "workers") + workers * (whom != "watcher"):
        with suppress(ProcessLookupError):
            os.kill(number, signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, workers)), lambda: "a worker outlived the watcher")


def assert_whole(folder):
    for name in [home + path.name for home in HOMES for path in (folder / home).glob("[!.]*.*")]:
        with suppress(FileNotFoundError):  # a watcher that lives on has moved it
            content = (folder / name).read_bytes()
            if name.endswith(".drawio"):
                assert read_document(content).document, name
            elif name.endswith((".svg", ".png", ".html")):
                assert (found := find_stamp(content)) and found.intact, name


def stored_versions(folder):
    """A hash of each, since a rename moves them."""
    found = set()
    for home in HOMES:
        with suppress(FileNotFoundError):  # a watcher that lives on has moved it
            for version in (folder / home).glob(".drawd/history/*/[0-9]*[0-9]"):
                files = {file.suffix: file.read_bytes() for file in list(version.iterdir())}
                assert files.keys() >= {".json", ".drawio"}, version
                found.add(hash(frozenset(files.items())))
    return found


def test_kills_damage_nothing_and_a_restart_puts_all_in_order(folder):
    chance = random.Random(int(os.environ.get("DRAWD_SEED", "1")))
    author = Author(folder, chance)
    assert drawd(folder.path, "build").returncode == 0
    kills, versions, inside_writes = Counter(), set(), 0
    while kills.total() < KILLS:
        with watching(folder.path, until_ready=False) as watch:
            os.setpriority(os.PRIO_PROCESS, watch.process.pid, 5)  # so that the aim is quicker than a write
            whom = "workers"
            while whom == "workers" and kills.total() < KILLS:
                watch.until(lambda: children_of(watch.process.pid))
                whom = chance.choice(("watcher", "workers", "workers", "all"))
                before = wait_for_a_moment(folder, author)
                assert watch.process.poll() is None, watch.log
                kill(watch.process.pid, whom)
                kills[whom] += 1
                inside_writes += bool(temporaries(folder) - before)
                assert_whole(folder)
                versions |= stored_versions(folder)
    with watching(folder.path) as watch:
        assert watch.stop() == 0
    print(f"\n{dict(kills)}, {inside_writes} inside a write; {dict(author.done)}; {len(versions)} versions")

    check = drawd(folder.path, "build", "--check")
    assert check.returncode == 0, check.stdout
    assert not [*folder.path.rglob("*.drawd-*"), *folder.path.rglob("*.pruned")]
    assert versions <= stored_versions(folder)
    assert files_in(folder.path) == {each.stem + ending for each in author.diagrams for ending in ENDINGS}
    for diagram in author.diagrams:
        drawing = folder.text(f"{diagram.stem}.drawio")
        assert [text for text in (diagram.last_save, *diagram.notes) if text not in drawing] == []
        history = folder.versions(f"{diagram.stem}.mmd")
        assert history[0].path.stem == f"first{diagram.number}"
        assert all(old.content_hash != new.content_hash for old, new in pairwise(history))
