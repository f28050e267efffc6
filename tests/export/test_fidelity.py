"""The SVG's edges and labels against the real editor's, on seeded pages."""

import pytest

from formats.drawio.document import Document, blank_page
from formats.drawio.write import write_document
from scripts import compare_with_editor
from tests.support.cells import ORTHOGONAL, edge, page_of, vertex
from tests.support.variety import EDGE_STYLES, MARKUP, crossings_page, edges_page, labels_page

CASES = 30
PAGES = {
    **{name: edges_page(style, CASES) for name, style in EDGE_STYLES.items()},
    **{name: labels_page(values, CASES) for name, values in MARKUP.items()},
    "loops": edges_page(ORTHOGONAL, CASES, is_loop=True),
    "jumps": crossings_page(25),
}
MAY_DIFFER = 1  # shapes that overlap, and loops that end where they start


def faults_of(editor, *pages):
    compared = list(compare_with_editor.compare(editor, write_document(Document(list(pages)))))
    return {found.id: found.fault for found in compared if found.fault}, len(compared)


@pytest.mark.parametrize("kind", PAGES)
def test_edges_and_labels_are_where_the_editor_draws_them(editor, kind):
    faults, count = faults_of(editor, PAGES[kind])
    assert count >= 25
    assert len(faults) <= MAY_DIFFER, faults


def test_the_comparison_notices_small_differences(editor, monkeypatch):
    def drawn(dy, text):
        cells = vertex("a", 0, 2 * dy, value="Moved"), vertex("b", 0, 90, value=text)
        return page_of(*cells, edge("e", (0, 200 + dy), (100, 200 + dy)))

    monkeypatch.setattr(compare_with_editor, "standalone_page", lambda *_: drawn(3, "a\nb"))
    faults, _ = faults_of(editor, drawn(0, "a b"))
    assert faults.keys() == {"a", "b", "e"}
    assert faults["b"] == "2 lines, but 1 in the editor"


def test_the_files_placeholders_are_filled_as_in_the_editor(editor):
    cell = vertex("a", 0, 0, value="%page% is %pagenumber% of %pagecount%")
    cell.data["placeholders"] = "1"
    document = Document([blank_page("cover", "Cover"), page_of(cell)])
    (compared,) = compare_with_editor.compare(editor, write_document(document))
    assert compared.fault is None
    assert editor.load(write_document(document)).pages[1].texts["a"] == "Overview is 2 of 2"
