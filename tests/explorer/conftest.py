import pytest

from converter.export.explorer import export_html
from formats.drawio.read import read_document
from tests.support.explorer import SHOP, Reader
from tests.support.folder import Folder


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("shop"))
    folder.build("shop.yaml", SHOP)
    return read_document((folder / "shop.drawio").read_bytes()).document


@pytest.fixture(scope="module")
def tab(editor):
    context = editor.browser.new_context(
        viewport={"width": 1200, "height": 700}, reduced_motion="reduce", has_touch=True, offline=True
    )
    context.set_default_timeout(20_000)
    yield context.new_page()
    context.close()


@pytest.fixture
def explore(tab, tmp_path):
    """Opens a document's page from a file. It may not ask for anything else, break its policy or throw."""
    file, requests, complaints = tmp_path / "page.html", [], []
    listeners = {
        "request": lambda request: requests.append(request.url.partition("#")[0]),
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda failure: complaints.append(failure.message),
    }

    def opened(document, fragment="", scheme="light", title="Shop"):
        file.write_bytes(export_html(document, title).content)
        tab.emulate_media(color_scheme=scheme)
        tab.goto("about:blank")
        tab.goto(file.as_uri() + fragment)
        return Reader(tab)

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert (set(requests), complaints) == ({file.as_uri()}, [])
