"""Theme files of the user's, through the config, the command line and the watcher."""

import json
import re
import shutil
from pathlib import Path

import pytest

from converter.compose.themes import THEME_NAMES, fields_of, load_theme
from converter.workspace.settings import ConfigError
from converter.workspace.settings_file import read_config
from formats.diagram import Kind
from tests.support.command import drawd, json_lines, watching
from tests.support.folder import FLOW, Folder

MANUAL = (Path(__file__).parents[2] / "docs/themes.md").read_text(encoding="utf-8")
CONFIG = "watch_config.yaml"
QUICK = ("--export", "svg")


def filled(colour):
    return json.dumps({"tones": {"plain": {"fill": colour}}})


def loaded(folder, content):
    folder.write("mine.json", content)
    folder.write(CONFIG, "theme: mine.json")
    return read_config(folder / CONFIG).general.changes["draw.theme"]


def mistakes(folder, content):
    with pytest.raises(ConfigError) as refusal:
        loaded(folder, content)
    return refusal.value


@pytest.mark.parametrize("name", THEME_NAMES)
def test_each_of_drawds_themes_is_a_sound_file_of_a_users(folder, name):
    assert load_theme(loaded(folder, json.dumps(fields_of(name), indent="\t"))) == load_theme(name)


def test_extends_merges_deeply_through_files(folder):
    folder.write("base/house.json", '{"extends": "../top.json", "edges": {"width": 3}}')
    folder.write("top.json", '\ufeff{"extends": "Forest",\r\n"description": "\\ud83c\\udf32"}')
    changes = {"extends": "base/house.json", "tones": {"data": {"stroke": "Red"}, "plain": {"fill": "#fff"}}}
    theme, forest = load_theme(loaded(folder, json.dumps(changes))), load_theme("forest")
    assert theme.edges == forest.edges._replace(width=3)
    assert theme.kinds[Kind.CACHE][1] == forest.tones["data"]._replace(stroke="#ff0000")
    assert theme.plain == forest.plain._replace(fill="#ffffff", gradient="none")


def test_the_manual_names_every_key_and_its_example_is_sound(folder):
    loaded(folder, re.search(r"(?s)```json\n(.*?)```", MANUAL)[1])
    for key, value in fields_of("light").items():
        for name in (key, *(value if key in ("font", "nodes", "edges", "frames", "tones") else ())):
            assert f"`{name}`" in MANUAL


@pytest.mark.parametrize(
    ("line", "code", "fix"),
    [
        ('"backgrond": "#fff"', "unknown-key", "write `background`"),
        ('"extends": "drak"', "bad-choice", "write `dark`"),
        ('"extends": "mine.json"', "theme-ring", "extends"),
        ('"extends": "mien.json"', "theme-unreadable", "write `mine.json`"),
        ('"extends": "../mine.json"', "theme-outside", "copy it"),
        ('"line": "gren"', "wrong-type", "write `green`"),
        ('"background": "none"', "wrong-type", "#1f7a5a"),
        ('"font": {"size": 900}', "out-of-range", "at most 32"),
        ('"font": {"family": "a;image=b"}', "wrong-type", "Courier New"),
        ('"font": 12', "wrong-type", "key"),
        ('"edges": {"arrow": "clasic"}', "bad-choice", "write `classic`"),
        ('"tones": {"plian": {"fill": "red"}}', "unused-tone", "write `plain`"),
        ('"kinds": {"servise": {}}', "unknown-key", "write `service`"),
        ('"kinds": {"service": {"tone": "dat"}}', "bad-choice", "write `data`"),
        ('"accents": []', "wrong-type", "list"),
        ('"containers": [3]', "wrong-type", "key"),
        ('"tint": 0.2', "duplicate-key", "remove"),
        ("// a comment", "syntax", "no comments"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_a_fix(folder, line, code, fix):
    refusal = mistakes(folder, f'{{\n  "tint": 0.1,\n  {line}\n}}')
    [found] = refusal.diagnostics
    assert (refusal.file.name, found.code, found.span.line) == ("mine.json", f"config.{code}", 3)
    assert fix in found.fixes[0]


@pytest.mark.parametrize(
    "content", ["", "[]", "null", "[" * 5000, b"\xff\xfe{\0}\0", " " * 200_000], ids=lambda text: len(text)
)
def test_what_is_no_theme_is_refused(folder, content):
    assert len(mistakes(folder, content).diagnostics) == 1


def test_a_link_out_of_the_project_is_not_followed(folder):
    folder.write("outside.json", "{}")
    folder.write(f"project/{CONFIG}", "theme: mine.json")
    (folder / "project/mine.json").symlink_to(folder / "outside.json")
    with pytest.raises(ConfigError) as refusal:
        read_config(folder / "project" / CONFIG)
    assert [found.code for found in refusal.value.diagnostics] == ["config.theme-outside"]


def test_a_copy_is_listed_chosen_by_option_and_never_overwritten(folder):
    folder.write("x.mmd", FLOW)
    assert drawd(folder.path, "themes", "copy", "paper", "looks/mine.json").returncode == 0
    assert json.loads(folder.text("looks/mine.json")) == fields_of("paper")
    folder.edit("looks/mine.json", "#fffdf8", "#abcdef")
    assert drawd(folder.path, "themes", "copy", "pop", "looks/mine.json").returncode == 2
    assert drawd(folder.path, "build", "--theme", "looks/mine.json", *QUICK).returncode == 0
    assert "#abcdef" in folder.text("x.svg")
    assert drawd(folder.path, "snapshot", "x.mmd", "first").returncode == 0  # which recalls the option
    assert "#abcdef" in folder.text("x.svg")
    folder.write(CONFIG, "themes: {House: looks/mine.json}")
    listed = json_lines(drawd(folder.path, "themes", "--json"))
    assert [each["name"] for each in listed] == [*THEME_NAMES, "house"]
    shown = drawd(folder.path, "themes", "show", "house").stdout
    assert json.loads(shown)["tones"]["plain"]["fill"] == "#abcdef"
    misspelt = drawd(folder.path, "build", "--theme", "hosue")
    assert misspelt.returncode == 2 and "write `house`" in misspelt.stderr


def test_a_changed_theme_makes_stale_only_what_uses_it_wherever_the_project_lies(tmp_path):
    here = Folder(tmp_path / "here")
    here.write(CONFIG, "themes: {house: house.json}\noverrides: [{match: c.mmd, theme: house.json}]")
    here.write("house.json", filled("#abcdef"))
    here.write("a.mmd", FLOW)
    here.write("b.yaml", "theme: House\nnodes: {a: A}\n")
    here.write("c.mmd", FLOW)
    assert drawd(here.path, "build", *QUICK).returncode == 0
    there = Folder(shutil.copytree(here.path, tmp_path / "there", ignore=shutil.ignore_patterns(".drawd")))

    def statuses():
        return [
            each["status"] for each in json_lines(drawd(there.path, "build", "--check", "--json", *QUICK))
        ]

    there.write("house.json", json.dumps(json.loads(filled("#ABCDEF")), indent=4).replace("\n", "\r\n"))
    assert statuses() == ["unchanged"] * 3
    there.write("house.json", filled("#fedcba"))
    assert statuses() == ["unchanged", "stale", "stale"]


@pytest.mark.parametrize("how", [(), ("--poll",)], ids=["events", "poll"])
@pytest.mark.parametrize("is_option", [False, True], ids=["config", "option"])
def test_the_watcher_follows_theme_files_and_outlasts_their_mistakes(folder, how, is_option):
    folder.write("docs/x.mmd", FLOW)
    folder.write("looks/mine.json", '{"extends": "base.json"}')
    folder.write("looks/base.json", filled("#abcdef"))
    folder.write(CONFIG, "folders: [docs]\n" + "theme: looks/mine.json" * (not is_option))
    with watching(folder.path, *QUICK, *how, *("--theme", "looks/mine.json") * is_option) as watch:
        assert watch.next_result()[1] == "built"
        folder.write("looks/base.json", filled("#fedcba"))
        watch.until(lambda: "#fedcba" in folder.text("docs/x.svg"))
        folder.write("looks/mine.json", '{"extends": "new.json"}')
        watch.until_logged("previous settings stay")
        folder.write("looks/new.json", filled("#ccddee"))
        watch.until(lambda: "#ccddee" in folder.text("docs/x.svg"))
