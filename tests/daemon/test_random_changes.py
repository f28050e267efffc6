"""Random creates, saves, renames and deletes under a real watcher. DRAWD_CHANGES sets how many."""

import os
import random
import time

import pytest

from tests.support.command import drawd, json_lines, watching

CHANGES = int(os.environ.get("DRAWD_CHANGES", "200"))
FORMS = {
    ".mmd": "flowchart LR\n  a[Only {0}] --> b[Of {0}] --> c[{1}]\n",
    ".yaml": "nodes: {{a: Only {0}, b: Of {0}, c: {1}}}\nedges: [a -> b, b -> c]\n",
    ".csv": "from,to\nOnly {0},Of {0}\nOf {0},{1}\n",
}


class Author:
    def __init__(self, folder, chance):
        self.folder, self.chance = folder, chance
        self.sources = {}  # by name: the number that it was created under
        self.count = 0

    def new_name(self, suffix):
        self.count += 1
        return f"{self.chance.choice(('', 'a/', 'a/b/', 'c/'))}d{self.count}{suffix}"

    def create(self):
        name = self.new_name(self.chance.choice(list(FORMS)))
        self.sources[name] = self.count
        self.save(name)

    def save(self, name):
        self.count += 1
        text = FORMS[name[name.index(".") :]].format(self.sources[name], f"Save {self.count}")
        if self.chance.random() < 0.5:
            self.folder.write(name, text)
        else:
            self.folder.write(f"{name}.tmp", text)
            (self.folder / f"{name}.tmp").replace(self.folder / name)

    def rename(self, name):
        new = self.new_name(name[name.index(".") :])
        (self.folder / new).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).rename(self.folder / new)
        self.sources[new] = self.sources.pop(name)

    def delete(self, name):
        (self.folder / name).unlink()
        del self.sources[name]

    def change(self, source_count):
        name = self.chance.choice(list(self.sources))
        match self.chance.choice(("save", "save", "save", "rename", "come or go", "come or go")):
            case "save":
                self.save(name)
            case "rename":
                self.rename(name)
            case _ if len(self.sources) < source_count:
                self.create()
            case _:
                self.delete(name)


@pytest.mark.parametrize("seed", [int(os.environ.get("DRAWD_SEED", "1"))])
def test_random_changes_end_with_every_output_current(folder, seed):
    chance = random.Random(seed)
    author = Author(folder, chance)
    for _ in range(CHANGES // 10):
        author.create()

    def not_current():
        receipts = json_lines(drawd(folder.path, "build", "--check", "--json"))
        return {each["source"]: each for each in receipts if each["status"] != "unchanged"}

    with watching(folder.path) as watch:
        for _ in range(CHANGES):
            author.change(CHANGES // 10)
            time.sleep(chance.choices((0, 0.002, 0.01, 0.03, 0.25), (15, 5, 5, 5, 1))[0])  # an uneven pace
        watch.until(lambda: not_current().keys().isdisjoint(author.sources))
        # Deleting a source deletes nothing, and `--check` names what it left.
        assert all(name.endswith(".drawio") for name in not_current())
        assert drawd(folder.path, "clean", "--remove").returncode == 0
        assert drawd(folder.path, "build", "--check").returncode == 0
        assert not [each for each in watch.receipts if each["status"] == "failed"]
