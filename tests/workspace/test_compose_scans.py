"""Compose files in a real folder: docs/compose.md."""

import os
import re

from tests.support.command import drawd, json_lines
from tests.support.folder import FLOW
from tests.support.readings import PROJECT

COMPOSE = """
services:
  web:
    image: ida:hunter2@registry.example/web:${TAG:-1}
    environment: {KEY: hunter2}
    labels: {owner: hunter2}
    depends_on: [db]
  db: {image: postgres}
"""


def statuses(run):
    return {each["source"]: each["status"] for each in json_lines(run)}


def test_a_scan_leaves_them_by_name_or_content_and_its_hint_takes_them(folder):
    for name in ("compose.yaml", "ops/docker-compose.prod.yml", "stack.yml", "hidden.yml"):
        folder.write(name, COMPOSE)
    folder.write("watch_config.yaml", "exclude: hidden.yml")
    folder.write("a.mmd", FLOW)
    folder.write("b.md", f"```mermaid\n{FLOW}\n```\n")
    run = drawd(folder.path, "build", "--json", "--export", "none")
    assert statuses(run) == {"a.mmd": "built"}
    (hint,) = (line for line in run.stderr.splitlines() if "hint" in line)
    assert "1 Markdown file" in hint and "3 Compose files" in hint
    options = [f"--include={pattern}" for pattern in re.findall(r'--include "(.*?)"', hint)]
    run = drawd(folder.path, "build", "--json", "--export", "none", *options)
    assert (list(statuses(run).values()).count("built"), "hint" in run.stderr) == (4, False)
    assert drawd(folder.path, "build", "--check", "--export", "none").returncode == 0


def test_one_that_was_left_is_no_rival(folder):
    folder.write("stack.yml", COMPOSE)
    folder.write("stack.mmd", FLOW)
    assert statuses(drawd(folder.path, "build", "--json", "--export", "none")) == {"stack.mmd": "built"}


def test_a_named_one_is_built_and_no_output_holds_a_secret(folder):
    folder.write("compose.yaml", COMPOSE)
    run = drawd(folder.path, "build", "compose.yaml", "--out", "site", "--export", "svg")
    outputs = [path.read_text(encoding="utf-8") for path in (folder.path / "site").iterdir()]
    assert [text.count("web:1") > 0 for text in outputs] == [True, True]
    assert "hunter2" not in "".join((*outputs, run.stdout, run.stderr))


def test_the_manuals_picture_is_current(folder):
    folder.write("compose.yaml", (PROJECT / "samples/seed_exchange.compose.yaml").read_bytes())
    assert drawd(folder.path, "build", "compose.yaml", "--export", "svg").returncode == 0
    picture = PROJECT / "docs/images/seed_exchange.svg"
    if os.environ.get("UPDATE_PICTURES"):
        picture.write_bytes((folder.path / "compose.svg").read_bytes())
    assert picture.read_text(encoding="utf-8") == folder.text("compose.svg")
