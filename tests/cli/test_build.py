"""`build` and `check`, as a user or a script meets them."""

import json
import os
import subprocess
import sys
from hashlib import sha256

import pytest

from tests.support.command import DRAWD, drawd, files_in, json_lines, write_files

FLOW = "flowchart LR\n  a[Start] --> b\n"
MISSPELT = "nodes:\n  web: Web\n  api: API\nedges:\n  - web -> apii\n"


def test_one_line_for_each_result_and_a_summary_apart(tmp_path):
    write_files(tmp_path, {"docs/a.mmd": FLOW, "docs/bad.yaml": MISSPELT, "docs/mkdocs.yml": "site_name: x"})
    run = drawd(tmp_path, "build", "docs")
    built, failed, *diagnostic, skipped = run.stdout.splitlines()
    assert built.startswith("built     docs/a.mmd -> docs/a.drawio, svg, link, png (version 1; checks: ")
    assert failed == "failed    docs/bad.yaml"
    assert diagnostic[:4] == [
        "docs/bad.yaml:5:12: error: no node is called `apii` [yaml.unknown-node]",
        "    5 |   - web -> apii",
        "      |            ^",
        "  fix: write `api`",
    ]
    assert skipped.startswith("skipped   docs/mkdocs.yml (this is no diagram")
    assert run.returncode == 1
    assert run.stderr.splitlines() == [
        "3 sources: 1 built, 1 failed, 1 skipped",
        "hint: `drawd reference yaml.unknown-node` explains that code, and likewise any other",
    ]


def test_json_receipts_describe_the_files_under_out(tmp_path):
    write_files(tmp_path, {"src/a.mmd": FLOW, "src/sub/b.csv": "from,to\na,b\n"})
    run = drawd(tmp_path, "build", "src", "--out", "site", "--export", "SVG", "--json")
    outputs = [output for receipt in json_lines(run) for output in receipt["outputs"]]
    assert run.returncode == 0
    assert files_in(tmp_path / "site") == {"a.drawio", "a.svg", "sub/b.drawio", "sub/b.svg"}
    assert [sha256((tmp_path / each["path"]).read_bytes()).hexdigest() for each in outputs] == [
        each["sha256"] for each in outputs
    ]
    assert len(outputs) == 4
    assert not list((tmp_path / "site").rglob(".drawd"))


def test_check_and_build_check_write_nothing(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW})

    def result(*arguments):
        run = drawd(tmp_path, *arguments, "--export", "none")
        return run.returncode, *run.stdout.split()[:2]

    assert result("check", "a.mmd") == (0, "ok", "a.mmd")
    assert result("build", "--check") == (1, "stale", "a.mmd")
    assert os.listdir(tmp_path) == ["a.mmd"]  # noqa: PTH208
    assert result("build") == (0, "built", "a.mmd")
    assert result("build", "--check") == (0, "unchanged", "a.mmd")
    assert result("build", "--check", "--theme", "dark") == (1, "stale", "a.mmd")
    (tmp_path / "a.mmd").unlink()
    assert result("build", "--check") == (1, "stale", "a.drawio")


def test_force_takes_over_and_relayout_drops_hand_edits(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW, "a.svg": "<svg/>", "watch_config.yaml": "export: svg"})
    assert drawd(tmp_path, "build").returncode == 1
    assert drawd(tmp_path, "build", "--force").returncode == 0
    drawing = tmp_path / "a.drawio"
    generated = drawing.read_text()
    drawing.write_text(generated.replace('<mxGeometry x="', '<mxGeometry x="1', 1))
    assert drawd(tmp_path, "build", "--relayout").returncode == 0
    assert drawing.read_text() == generated


def test_an_option_wins_over_the_config(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW, "watch_config.yaml": "out: site\nexport: [link]"})
    drawd(tmp_path, "build", "watch_config.yaml", "--export", "svg")
    assert files_in(tmp_path / "site") == {"a.drawio", "a.svg"}


def test_mistakes_in_the_config_stop_everything(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW, "watch_config.yaml": "version: 1\ntheme: drak\n"})
    run = drawd(tmp_path, "build", "--json")
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.splitlines() == [
        "watch_config.yaml:2:8: error: `theme` cannot be `drak` [config.bad-choice]",
        "    2 | theme: drak",
        "      |        ^",
        "  fix: write `dark`",
        "hint: `drawd reference config.bad-choice` explains that code, and likewise any other",
    ]
    assert files_in(tmp_path) == {"a.mmd", "watch_config.yaml"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.mmd"], "does not exist"),
        (["--export", "svg,pgn"], "write `png`"),
        (["--theme", "zzz"], "use one of"),
        (["--profile", "strikt"], "write `strict`"),
        (["--check", "--force"], "does not go with"),
        (["--out", "a.mmd"], "is a file"),
        (["--include", "a\\"], "not a pattern"),
    ],
)
def test_bad_usage(tmp_path, arguments, words):
    write_files(tmp_path, {"a.mmd": FLOW})
    run = drawd(tmp_path, "build", *arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert words in run.stderr


def test_finding_nothing_is_said(tmp_path):
    run = drawd(tmp_path, "build")
    assert (run.returncode, run.stdout) == (0, "")
    assert run.stderr.startswith("no sources in `.`")


@pytest.mark.skipif(sys.platform != "linux", reason="needs any bytes in file names")
def test_no_control_character_reaches_the_terminal(tmp_path):
    name = "a\x1b[2J\r\n\x9b\u202e\udcff.yaml"
    write_files(
        tmp_path, {name: 'nodes: {a: A}\n"k\\e]0;x\\a": 1\n', "b.mmd": "flowchart\n a[\x1b[31m\x07 -->"}
    )
    commands = [("build",), ("build", "--json"), ("link", name), ("history", name), ("link", "b.mmd", name)]
    for arguments in [*commands, (name,)]:
        run = subprocess.run([*DRAWD, *arguments], cwd=tmp_path, capture_output=True, check=False)
        shown = (run.stdout + run.stderr).decode()
        assert all(line.isprintable() for line in shown.split("\n")), arguments
        assert "[2J" in shown and "Traceback" not in shown


def test_a_terminal_that_lacks_a_character_still_gets_the_line(tmp_path):
    write_files(tmp_path, {"図.mmd": FLOW})
    assert "\\u56f3.mmd" in drawd(tmp_path, "check", PYTHONIOENCODING="ascii").stdout


def test_a_reader_that_leaves_early_causes_no_traceback(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW})
    pipe = subprocess.PIPE
    with subprocess.Popen([*DRAWD, "check"], cwd=tmp_path, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_plain_build_imports_nothing_that_it_does_not_need(tmp_path):
    write_files(tmp_path, {"a.mmd": FLOW})
    report = "import atexit, json, sys; atexit.register(lambda: print(json.dumps(list(sys.modules))))"
    program = f"{report}; from converter.cli import main; main(['build', 'a.mmd', '--export', 'svg'])"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    imported = set(json.loads(output.splitlines()[-1]))
    assert "converter.pipeline" in imported
    assert not imported & {"yaml", "pathspec", "watchdog", "multiprocessing", "lxml", "resvg_py", "difflib"}
