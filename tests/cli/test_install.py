"""drawd works where it is installed, with no checkout near it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import files_in, write_files

pytestmark = pytest.mark.install

PROJECT = Path(__file__).parents[2]
SOURCES = {"a.mmd": "flowchart\na --> b\n", "b.csv": "from,to\na,b\n", "c.yaml": "nodes: {a: A}\n"}


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.check_output(command, cwd=cwd, env=environment, text=True)


def wheel_of(clone):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", clone.parent, ".", cwd=clone)
    [wheel] = clone.parent.glob("drawd-*.whl")
    return wheel


def git_url_of(clone):
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("requirement_of", [wheel_of, git_url_of])
def test_the_last_commit_installs_and_works(tmp_path, requirement_of):
    clone, environment, work = tmp_path / "clone", tmp_path / "venv", tmp_path / "work"
    run("git", "clone", "--quiet", PROJECT, clone, cwd=tmp_path)
    packaged = run("git", "ls-files", "converter", "formats", cwd=clone).splitlines()
    run(sys.executable, "-m", "venv", environment, cwd=tmp_path)
    run(environment / "bin/pip", "install", "--quiet", requirement_of(clone), cwd=tmp_path)
    shutil.rmtree(clone)

    [installed] = environment.glob("lib/python*/site-packages")
    assert [name for name in packaged if not (installed / name).is_file()] == []
    write_files(work, SOURCES)
    for arguments in (["init"], ["build"], ["build", "--check"], ["schema"], ["--version"]):
        assert run(environment / "bin/drawd", *arguments, cwd=work)
    outputs = {f"{stem}.{suffix}" for stem in "abc" for suffix in ("drawio", "svg", "png", "link.html")}
    assert files_in(work) == {*SOURCES, *outputs, "watch_config.yaml"}
    assert run(environment / "bin/python", "-m", "converter", "link", "a.mmd", cwd=work).startswith(
        "https://"
    )
