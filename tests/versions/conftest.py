from contextlib import chdir
from subprocess import CompletedProcess

import pytest
from click.testing import CliRunner

from converter.cli import main
from tests.support.command import drawd, json_lines
from tests.support.folder import Folder


def drawd_in_this_process(folder, *arguments):
    with chdir(folder):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


class Project(Folder):
    """Runs the `drawd` command: in this process for speed, unless a test asks for one of its own."""

    spawns = False

    def run(self, *arguments, status=0):
        run = (drawd if self.spawns else drawd_in_this_process)(self.path, *arguments)
        assert run.returncode == status, run.stdout + run.stderr
        assert "Traceback" not in run.stderr
        return run

    def json(self, *arguments):
        return json_lines(self.run(*arguments, "--json"))

    def changes(self, *arguments):
        [difference] = self.json("diff", *arguments)
        return [(change["change"], change["name"]) for change in difference["changes"]]

    def reasons(self, name):
        return [version.reason for version in self.versions(name)]

    def numbers(self, name):
        return [version.version for version in self.versions(name)]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
