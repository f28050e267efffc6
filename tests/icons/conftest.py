import pytest

from tests.support.folder import Folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "project").mkdir()
    return Folder(tmp_path / "project")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAWD_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"
