import random

import pytest

from converter.text import label_block
from formats.drawio.document import Document
from formats.drawio.write import write_document
from tests.support.pictures import HTML, page_of, shape

WORDS = """order To WAVY well-known 2024-01-31 api/v2/users snake_case_name f(x)[0] why?now Größe Привет
    <b>bold</b> un<i>even</i> <code>x=1</code> <small>aside</small> <br> a&nbsp;b &lt;T&gt; 10–20"""
LINE_PX = 14.4


def test_labels_are_as_wide_and_high_as_in_the_editor(editor):
    chance = random.Random(4)
    cells = [
        shape(
            f"Start {' '.join(chance.choices(WORDS.split(), k=chance.randint(0, 9)))} end",
            f"{HTML}fontStyle={chance.randrange(4)}",
            (index % 10 * 300, index // 10 * 200, chance.randrange(60, 240), 100),
            f"n{index}",
        )
        for index in range(150)
    ]
    (drawn,) = editor.load(write_document(Document([page_of(*cells)]))).pages
    for cell in cells:
        block = label_block(cell.value, cell.style, cell.geometry.width - 2)
        _, _, width, height = drawn.text_boxes[cell.id]
        assert block.width == pytest.approx(width, abs=1), cell.value
        assert len(block.lines) == round(height / LINE_PX), cell.value
