import pytest

from tests.support.folder import Folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    return Folder(tmp_path / "docs")
