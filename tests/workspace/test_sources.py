import os
import random
import shutil
import subprocess
import zlib
from base64 import b64encode
from pathlib import Path
from urllib.parse import quote

import pytest

from converter.workspace.build import build_source
from converter.workspace.job import Mode
from converter.workspace.names import output_folder
from converter.workspace.scopes import Scopes
from converter.workspace.settings import ConfigError, Request
from converter.workspace.sources import find_sources
from tests.support.command import write_files

CONFIG = "watch_config.yaml"
HAND_DRAWN = '<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/></root></mxGraphModel>'


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names, config=None):
    write_files(Path(), dict.fromkeys(names, "flowchart\na --> b\n") | ({CONFIG: config} if config else {}))


def shown(path):
    return Path(os.path.relpath(path)).as_posix()


def search(*paths, **request):
    return find_sources(Scopes(Request(tuple(map(Path, paths)), **request)))


def jobs(*paths, **request):
    return {shown(source): job for source, job in search(*paths, **request).jobs.items()}


def names(*paths, **request):
    return list(jobs(*paths, **request))


def output_folders(*paths, **request):
    return [shown(output_folder(job)) for job in jobs(*paths, **request).values()]


def build(name):
    assert build_source(jobs(name, changes={"export.kinds": ()})[name], Mode()).ok


def test_a_scan_takes_sources_in_any_letter_case_and_in_order():
    sources = [
        "B.MMD",
        "a.mermaid",
        "c.Csv",
        "d.tsv",
        "e.yaml",
        "f.YML",
        "x.xml",
        "sub/deep/g.mmd",
        "sub2/h.mmd",
    ]
    others = [
        "x.md",
        "x.mmd~",
        "mmd",
        "compose.yaml",
        "docker-compose.dev.yml",
        ".x.mmd",
        ".hidden/x.mmd",
    ]
    make(*sources, *others, "folder.mmd/notes.txt", config="version: 1")
    assert names() == sources
    assert not any(job.named for job in jobs().values())


def test_a_named_file_is_taken_whatever_the_patterns_say_and_only_once():
    make("a.mmd", "b.mmd", ".hidden/c.mmd", "notes.txt", config="exclude: b.mmd")
    found = jobs(".", "a.mmd", "./b.mmd", ".hidden/c.mmd", "notes.txt", CONFIG, ".")
    assert list(found) == ["a.mmd", "b.mmd", ".hidden/c.mmd", "notes.txt"]
    assert all(job.named for job in found.values())


def test_output_folders_and_the_named_config_are_passed_over():
    make("a.mmd", "site/b.mmd")
    write_files(Path(), {"other.yaml": "out: site"})
    assert names(config_file=Path("other.yaml")) == ["a.mmd"]
    assert names(out=Path("site")) == ["a.mmd", "other.yaml"]
    assert names("site", out=Path("site")) == ["site/b.mmd"]


def test_links_to_folders_are_followed_only_by_name():
    make("real/a.mmd")
    Path("real/loop").symlink_to("..")
    Path("alias").symlink_to("real")
    assert names() == names("alias") == ["real/a.mmd"]


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("include: ['*.mmd']", ["docs/A.MMD", "docs/old/c.mmd"]),
        ("include: old", ["docs/old/c.mmd"]),
        ("exclude: [old/]", ["docs/A.MMD", "docs/b.csv"]),
        ("exclude: [old/**]", ["docs/A.MMD", "docs/b.csv"]),
        ("exclude: [./docs/old/**]", ["docs/A.MMD", "docs/b.csv"]),
        ("exclude: ['*.mmd', '!docs/a.mmd']", ["docs/A.MMD", "docs/b.csv"]),
    ],
)
def test_patterns_start_from_the_config_or_the_folder(config, expected):
    make("docs/A.MMD", "docs/b.csv", "docs/old/c.mmd", config=f"folders: [docs]\n{config}")
    assert names() == names("docs") == expected


def test_a_pattern_means_the_same_whichever_path_is_scanned():
    make("docs/a.mmd", "docs/old/b.mmd", config="exclude: /old\noverrides: [{match: /a.mmd, theme: dark}]")
    assert names() == names("docs") == ["docs/a.mmd", "docs/old/b.mmd"]
    assert jobs("docs/a.mmd")["docs/a.mmd"].options == jobs()["docs/a.mmd"].options


def test_the_include_option_adds():
    make("a.mmd", "b.csv", "c.yaml")
    assert names(include=("*.csv",)) == ["a.mmd", "b.csv", "c.yaml"]
    make(config="include: '*.mmd'")
    assert names(include=("*.csv",)) == ["a.mmd", "b.csv"]


@pytest.mark.skipif(not shutil.which("git"), reason="git is the oracle")
@pytest.mark.parametrize("seed", range(25))
def test_a_scan_ignores_what_git_ignores(seed):
    chance = random.Random(seed)
    folders = ["", "top/", "top/a/", "top/b/", "top/a/b/"]
    make(*(folder + name for folder in folders for name in ("x.mmd", "y.csv")))
    rules = [
        "*.csv",
        "!y.csv",
        "x.mmd",
        "/x.mmd",
        "!x.*",
        "a/",
        "b",
        "!b/",
        "a/b",
        "/a/*",
        "**/b/*.mmd",
        "!",
        "# x.mmd",
    ]
    rules += ["a/**", "!a/**/", "!*/", "y.csv  ", "", "?.mmd", "[xy].csv", "top/*/"]
    subprocess.run(["git", "init", "--quiet"], check=True)
    places = [".git/info/exclude", *(f"{folder}.gitignore" for folder in folders[:3])]
    write_files(Path(), {place: "\n".join(chance.sample(rules, 2)) for place in places})
    command = [
        "git",
        "-c",
        f"core.excludesFile={os.devnull}",
        "ls-files",
        "--others",
        "--exclude-standard",
        "top",
    ]
    listed = subprocess.check_output(command, text=True).split()
    assert sorted(names("top")) == sorted(name for name in listed if "/." not in name)


def test_an_ignored_folder_is_scanned_when_it_is_asked_for():
    make("build/sub/a.mmd", ".git/HEAD")
    write_files(Path(), {".gitignore": "build/\n"})
    assert (names(), names("build/sub")) == ([], ["build/sub/a.mmd"])


def test_outputs_mirror_the_path_argument_without_a_config():
    make("docs/sub/a.mmd")
    out = Path("out")
    assert output_folders("docs") == ["docs/sub"]
    assert output_folders(out=out) == ["out/docs/sub"]
    assert output_folders("docs", out=out) == ["out/sub"]
    assert output_folders("docs/sub/a.mmd", out=out) == ["out"]


@pytest.mark.parametrize("paths", [(), (".",), ("docs",), ("docs/sub",), ("docs/sub/a.mmd",)])
def test_outputs_mirror_the_configured_folder_whichever_path_is_given(paths):
    make("docs/sub/a.mmd", config="out: site")
    assert output_folders(*paths) == ["site/docs/sub"]
    make("elsewhere/b.mmd", config="folders: [docs]\nout: site")
    assert output_folders(*paths) == ["site/sub"]
    assert output_folders(*paths, out=Path("mine")) == ["mine/sub"]


def test_the_nearest_config_above_applies(monkeypatch):
    make("docs/sub/a.mmd", "docs/b.mmd", config="folders: [docs]\ntheme: dark")
    monkeypatch.chdir("docs/sub")
    assert {name: job.options.draw.theme for name, job in jobs().items()} == {
        "../b.mmd": "dark",
        "a.mmd": "dark",
    }


def test_a_folder_with_its_own_config_follows_it_when_found_from_above():
    make("a.mmd", "sub/b.mmd", "sub/old/c.mmd", config="theme: dark")
    write_files(Path(), {f"sub/{CONFIG}": "exclude: old"})
    assert {name: job.options.draw.theme for name, job in jobs().items()} == {
        "a.mmd": "dark",
        "sub/b.mmd": "light",
    }
    assert output_folders(out=Path("out")) == ["out", "out/sub"]
    assert {job.options.draw.theme for job in jobs(config_file=Path(CONFIG)).values()} == {"dark"}
    write_files(Path(), {f"sub/{CONFIG}": "exclud: old"})
    with pytest.raises(ConfigError):
        search()


def test_options_win_over_overrides_over_folders_over_the_top_level():
    config = """
        layout: {node_gap: 11, rank_gap: 77}
        folders: [a, {path: a/b, layout: {node_gap: 12}, out: site}]
        overrides:
          - {match: [y.mmd, z.mmd], layout: {node_gap: 13}}
          - {match: z.mmd, layout: {node_gap: 14}}
    """
    make("a/w.mmd", "a/b/x.mmd", "a/b/y.mmd", "a/b/z.mmd", config=config)
    gaps = [(job.options.draw.node_gap_px, job.options.draw.rank_gap_px) for job in jobs().values()]
    assert sorted(gaps) == [(11, 77), (12, 77), (13, 77), (14, 77)]
    assert sorted(output_folders()) == ["a", "site", "site", "site"]
    assert {job.options.draw.node_gap_px for job in jobs(changes={"draw.node_gap_px": 15}).values()} == {15}


def test_hand_drawn_files_are_jobs_and_generated_ones_are_not():
    write_files(Path(), {"a.csv": "from,to\na,b", "data.csv": "x,y\n1,2"})
    write_files(Path(), dict.fromkeys(["data.drawio", "mine.DRAWIO"], HAND_DRAWN))
    make("b.mmd", "gone.mmd", "odd:name.mmd")
    for name in ("a.csv", "b.mmd", "gone.mmd", "odd:name.mmd"):
        build(name)
    Path("gone.mmd").unlink()
    shutil.copy("b.drawio", "copy.drawio")
    assert names() == [
        "a.csv",
        "b.mmd",
        "copy.drawio",
        "data.csv",
        "data.drawio",
        "mine.DRAWIO",
        "odd:name.mmd",
    ]
    assert list(map(shown, search().orphans)) == ["gone.drawio"]
    assert names("a.drawio", "a.csv", "data.drawio") == ["a.csv", "data.drawio"]


def test_an_output_that_the_editor_saved_compressed_is_still_an_output():
    write_files(Path(), {"a.csv": "from,to\na,b"})
    build("a.csv")
    text = Path("a.drawio").read_text()
    start, end = text.index("<mxGraphModel"), text.rindex("</diagram>")
    packed = b64encode(zlib.compress(quote(text[start:end]).encode(), wbits=-15)).decode()
    Path("a.drawio").write_text(text[:start].rstrip() + packed + text[end:])
    assert names() == ["a.csv"]


@pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid() == 0, reason="needs a user whom permissions bind"
)
def test_a_folder_that_cannot_be_read_is_named():
    make("a.mmd", "locked/b.mmd")
    Path("locked").chmod(0)
    found = search()
    Path("locked").chmod(0o700)
    assert (list(map(shown, found.jobs)), list(map(shown, found.unreadable))) == (["a.mmd"], ["locked"])
