"""Short ways to read and build a state, C4, use case or swimlane diagram in a test."""

from dataclasses import replace

from converter.options import CheckOptions, Profile
from converter.view import view_page
from formats.markup import to_text
from tests.support.folder import QUICK
from tests.support.hands import page
from tests.support.mermaid import findings, page_of

STRICT = replace(QUICK, check=CheckOptions(Profile.STRICT))


def read(text, *codes):
    """The graph of `text`, which must give exactly the diagnostics `codes`."""
    assert [code for code, *_ in findings(text)] == list(codes)
    return page_of(text).diagram


def places(text):
    return [(code, line) for code, _, line, _ in findings(text)]


def texts(elements):
    return [to_text(element.label) for element in elements]


def drawn(folder, text):
    """The view of `text`, which must build with nothing to say."""
    receipt = folder.build("x.mmd", text, options=STRICT)
    assert (receipt.status, list(receipt.diagnostics)) == ("built", [])
    return view_page(page(folder))
