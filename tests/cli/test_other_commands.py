"""`link`, `open`, `history`, `init`, `schema` and the help."""

import json
import re
import shlex
import sys
from importlib.metadata import version
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from urllib.request import url2pathname

import pytest

from converter.cli import main
from formats.structured.schema import json_schema
from tests.support.command import drawd, files_in, json_lines, write_files

FLOW = "flowchart LR\n  a[Start] --> b\n"
PAGES = "pages:\n  - {name: One, nodes: {a: A}}\n  - {name: Two, nodes: {b: B}}\n"


def test_a_source_and_its_drawing_have_the_link_of_the_receipt(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW})
    before_any_build = drawd(tmp_path, "link", "a.mmd").stdout
    assert files_in(tmp_path) == {"a.mmd"}
    [receipt] = json_lines(drawd(tmp_path, "build", "--json", "--export", "none"))
    assert receipt["link"].startswith("https://app.diagrams.net/?title=a#R")
    assert before_any_build == drawd(tmp_path, "link", "a.drawio").stdout == receipt["link"] + "\n"


def test_link_options_win_over_the_config(tmp_path):
    write_files(tmp_path, {"a.yaml": PAGES, "watch_config.yaml": "link: {dark: true, lightbox: true}"})
    options = ["--no-lightbox", "--page", "two", "--editor", "https://draw.example.com/app"]
    address = urlsplit(drawd(tmp_path, "link", "a.yaml", *options).stdout.strip())
    assert (address.netloc, address.path) == ("draw.example.com", "/app")
    assert parse_qs(address.query) == {"title": ["a"], "dark": ["1"], "page-id": ["page-Two"]}
    assert drawd(tmp_path, "link", "a.yaml", "--editor", "javascript:x").returncode == 2


def test_a_broken_source_has_no_link(tmp_path):
    write_files(tmp_path, {"a.mmd": "flowchart\n  a[Open --> b\n"})
    run = drawd(tmp_path, "link", "a.mmd")
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.startswith("a.mmd:2:")


def opened_by(folder, name):
    """The address that a stand-in for the browser is given."""
    write_files(folder, {"browser.py": "import sys\nprint(sys.argv[1])\n"})
    run = drawd(
        folder, "open", name, BROWSER=f"{shlex.quote(sys.executable)} browser.py %s", TMPDIR=str(folder)
    )
    assert run.returncode == 0
    return run.stdout.strip()


def test_open_hands_a_short_link_to_the_browser(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW})
    assert opened_by(tmp_path, "a.mmd") == drawd(tmp_path, "link", "a.mmd").stdout.strip()


def test_open_forwards_a_long_link_through_a_private_page(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW + "".join(f"n{n // 2} --> n{n}\n" for n in range(1, 60))})
    address = urlsplit(opened_by(tmp_path, "a.mmd"))
    page = Path(url2pathname(address.path))
    assert address.scheme == "file"
    assert f'url={drawd(tmp_path, "link", "a.mmd").stdout.strip()}"' in page.read_text()
    assert page.stat().st_mode & 0o077 == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a browser")
def test_open_without_a_browser_says_what_to_do(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW})
    run = drawd(tmp_path, "open", "a.mmd", BROWSER="", PATH="", DISPLAY="", WAYLAND_DISPLAY="")
    assert run.returncode == 1
    assert "`drawd link`" in run.stderr


def test_history_lists_each_real_change_even_of_a_deleted_source(tmp_path):
    for text in (FLOW, FLOW, FLOW.replace("Start", "Begin")):
        write_files(tmp_path, {"a.mmd": text})
        drawd(tmp_path, "build", "--export", "none")
    first, second = json_lines(drawd(tmp_path, "history", "a.drawio", "--json"))
    assert list(first) == ["version", "time", "reason", "label", "path", "summary", "restored_from"]
    assert "Start" in (tmp_path / first["path"]).read_text()
    assert "Begin" in (tmp_path / second["path"]).read_text()
    (tmp_path / "a.mmd").unlink()
    rows = [line.split(maxsplit=3) for line in drawd(tmp_path, "history", "a.mmd").stdout.splitlines()]
    assert rows == [
        [str(each["version"]), each["time"], "source", each["summary"]] for each in (first, second)
    ]
    assert drawd(tmp_path, "history", "never.mmd").returncode == 2


def test_init_never_overwrites(tmp_path):
    assert drawd(tmp_path, "init").stdout == "wrote watch_config.yaml\n"
    (tmp_path / "watch_config.yaml").write_text("mine")
    run = drawd(tmp_path, "init")
    assert (run.returncode, (tmp_path / "watch_config.yaml").read_text()) == (1, "mine")
    assert "exists" in run.stderr


def test_schema_and_version(tmp_path):
    assert json.loads(drawd(tmp_path, "schema").stdout) == json_schema()
    assert drawd(tmp_path, "--version").stdout == f"drawd {version('drawd')}\n"


def test_every_command_and_option_has_help_and_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8")
    for name, command in main.commands.items():
        assert command.help and f"`drawd {name}" in manual
        for option in (each for each in command.params if each.param_type_name == "option"):
            assert option.help and re.search(rf"`{option.opts[0]}[` ]", manual), option
