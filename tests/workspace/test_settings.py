import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

from converter.options import Options, Profile
from converter.workspace.settings import ConfigError, combine, write_commented_config
from converter.workspace.settings_file import SETTINGS, Setting, read_config
from formats.diagram import Direction

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def read(tmp_path):
    (tmp_path / "docs").mkdir()

    def read(text):
        file = tmp_path / "watch_config.yaml"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_config(file)

    return read


def mistakes(read, text):
    with pytest.raises(ConfigError) as raised:
        read(text)
    return raised.value.diagnostics


def test_every_option_can_be_set():
    def option_paths(record, prefix=""):
        for field in fields(record):
            value = getattr(record, field.name)
            yield from (
                option_paths(value, f"{prefix}{field.name}.")
                if is_dataclass(value)
                else [prefix + field.name]
            )

    groups = ([entry] if isinstance(entry, Setting) else entry.values() for entry in SETTINGS.values())
    options = [setting.option for group in groups for setting in group]
    options.append("draw.own_themes")  # from `themes`, which only the top level has
    assert sorted(options) == sorted(option_paths(Options()))


def test_values_reach_the_options(read):
    config = read(
        "theme: Dark\nexport: PNG, svg\npng_scale: 1.5\nprofile: showcase\nencoding: Windows-1252\n"
        "layout: {direction: right, node_gap: 60}\nbudgets: {crossings: 3}\n"
        "link: {editor: 'http://localhost:8080/draw/', dark: yes, page: 2}\n"
    )
    options = combine(config.general.changes)
    assert (options.draw.theme, options.draw.node_gap_px, options.draw.rank_gap_px) == ("dark", 60, 40)
    assert options.draw.direction is Direction.RIGHT
    assert (options.export.kinds, options.export.png_scale) == (("png", "svg"), 1.5)
    assert options.check.profile is Profile.SHOWCASE
    assert (options.check.budgets.crossings, options.encoding) == (3, "cp1252")
    link = options.export.link
    assert (link.editor, link.dark, link.lightbox, link.page) == (
        "http://localhost:8080/draw/",
        True,
        False,
        "2",
    )


@pytest.mark.parametrize(
    "text", ["", "# nothing\n", "\ufeffversion: 1\r\n", "folders:\nlayout:\n", "encoding: UTF8"]
)
def test_these_leave_the_defaults(read, text):
    config = read(text)
    assert (combine(config.general.changes), config.folders) == (Options(), ())


@pytest.mark.parametrize("text", ["export: none", "export: []", "export: [None]"])
def test_no_exports(read, text):
    assert combine(read(text).general.changes).export.kinds == ()


@pytest.mark.parametrize("text", ["docs", "[./docs/]", "{path: docs}", "\n  - path: docs"])
def test_ways_to_name_a_folder(read, tmp_path, text):
    assert [folder.path for folder in read(f"folders: {text}").folders] == [tmp_path / "docs"]


@pytest.mark.parametrize(
    ("text", "code", "column", "fix"),
    [
        ("them: dark", "unknown-key", 1, "write `theme`"),
        ("direction: right", "unknown-key", 1, "move it below `layout:`"),
        ("layout: {directon: up}", "unknown-key", 10, "write `direction`"),
        ("overrides: [{match: a, out: b}]", "unknown-key", 24, "to a folder"),
        ("theme: drak", "bad-choice", 8, "write `dark`"),
        ("export: [svg, pgn]", "bad-choice", 15, "write `png`"),
        ("export: [svg, none]", "bad-choice", 15, "`svg`"),
        ("encoding: base64", "bad-choice", 11, "`utf-8`"),
        ("layout: right", "wrong-type", 9, "key: value"),
        ("link: {editor: 'javascript:alert(1)'}", "wrong-type", 16, "https://"),
        ("link: {dark: maybe}", "wrong-type", 14, "`true`"),
        ('out: "a\\0b"', "wrong-type", 6, "path"),
        ("folders: [[docs]]", "wrong-type", 11, "key: value"),
        ("png_scale: 0", "out-of-range", 12, "at least"),
        ("folders: [dcos]", "no-folder", 11, "write `docs`"),
        ("out: watch_config.yaml", "no-folder", 6, "folder"),
        ("folders: [docs, ./docs]", "duplicate-folder", 17, "remove"),
        ("folders: [{out: site}]", "missing-key", 11, "path"),
        ("overrides: [{theme: dark}]", "missing-key", 13, "match"),
        ("overrides: [{match: [], theme: dark}]", "missing-key", 13, "match"),
        ("exclude: ['a\\']", "bad-pattern", 11, ".gitignore"),
        ("exclude: ['drafts\\old']", "bad-pattern", 11, "`/`"),
        ("version: 2\nnew_key: 1", "newer-version", 10, "upgrade"),
        ("exclude: [*.csv]", "syntax", 12, "quote"),
    ],
)
def test_one_mistake_is_named_once_with_its_place_and_a_fix(read, text, code, column, fix):
    [found] = mistakes(read, f"# the first line\n{text}\n")
    assert (found.code, found.span) == (f"config.{code}", (2, column))
    assert fix in found.fixes[0]


def test_all_mistakes_are_named_in_one_run(read):
    found = mistakes(read, "theme: x\nfolders: [y]\ntheme: dark\nlayout:\n  node_gap: wide\n")
    assert [each.span.line for each in found] == [1, 2, 3, 5]


def test_a_config_in_another_encoding(read):
    [found] = mistakes(read, "version: 1\nout: schön\n".encode("cp1252"))
    assert (found.code, found.span.line) == ("config.encoding", 2)


def test_the_commented_config_changes_nothing_and_shows_the_true_defaults(read, tmp_path):
    (tmp_path / "design").mkdir()
    write_commented_config(tmp_path / "commented.yaml")
    text = (tmp_path / "commented.yaml").read_text()
    assert read(text).general.changes == {}

    _, _, keys = text.partition("version: 1")
    config = read(re.sub(r"(?m)^# ", "", keys))
    assert combine(config.general.changes) == Options()
    assert all(f"# {key}:" in text for key in SETTINGS)
    assert (len(config.folders), len(config.overrides)) == (2, 1)


def test_the_projects_own_config_watches_the_samples():
    assert [folder.path.name for folder in read_config(PROJECT / "watch_config.yaml").folders] == ["samples"]


def test_the_manual_names_every_key_and_its_examples_are_valid(read, tmp_path):
    manual = (PROJECT / "docs/configuration.md").read_text(encoding="utf-8")
    for key, entry in SETTINGS.items():
        for name in [key] if isinstance(entry, Setting) else [f"{key}.{inner}" for inner in entry]:
            assert f"`{name}`" in manual
    (tmp_path / "design").mkdir()
    [example] = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    assert read(example).folders
