import os

import pytest

from tests.support.editor import missing_parts, start_editor


@pytest.fixture(scope="session")
def editor():
    """The real draw.io editor. Where DRAWD_REQUIRE_EDITOR is set, its absence is a failure."""
    if missing := missing_parts():
        stop = pytest.fail if os.environ.get("DRAWD_REQUIRE_EDITOR") else pytest.skip
        stop(f"the real editor needs {', '.join(missing)}")
    with start_editor() as started:
        yield started
