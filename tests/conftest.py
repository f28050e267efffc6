import os

import pytest

from converter.reference.library import entries_by_code
from tests.support.codes import recording_codes
from tests.support.editor import missing_parts, start_editor


@pytest.fixture(scope="session")
def editor():
    """The real draw.io editor. Where DRAWD_REQUIRE_EDITOR is set, its absence is a failure."""
    if missing := missing_parts():
        stop = pytest.fail if os.environ.get("DRAWD_REQUIRE_EDITOR") else pytest.skip
        stop(f"the real editor needs {', '.join(missing)}")
    with start_editor() as started:
        yield started


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """Watchers keep their locks and logs here, and not in the home folder of whoever runs the tests."""
    folder = tmp_path_factory.getbasetemp() / "state" / os.urandom(8).hex()
    monkeypatch.setenv("DRAWD_STATE_DIR", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def no_artwork_of_the_user(tmp_path_factory):
    """Pictures must not depend on what whoever runs the tests has installed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRAWD_DATA_DIR", str(tmp_path_factory.getbasetemp() / "no-artwork"))
        yield


@pytest.fixture(scope="session", autouse=True)
def every_code_that_arises_is_explained():
    with recording_codes() as codes:
        yield
    unexplained = sorted(codes - entries_by_code().keys())
    assert not unexplained, f"no entry in converter/reference/codes for {', '.join(unexplained)}"
