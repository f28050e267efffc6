"""Tables and framed blocks in labels. Their places are compared with the editor's in tests/export."""

import math
import random

from converter.text import Font, lay_out_text

FONT = Font()
PIECES = """<table> </table> <table|border=1|width=100%> <table|style='border-collapse:collapse;height:50%'>
    <tr> </tr> <td> </td> <th|colspan=3> <td|rowspan=99999|width=-5> <tbody> </tbody> <caption>
    <div|style='padding:4px;height:9px;border:solid'> <td|style='display:none'> <table|style='display:inline'>
    <table|style='display:none'> </div> <hr> <br> <ul> <li> <p> <b> </b> word word| word"""


def test_cells_sit_side_by_side_in_their_borders():
    block = lay_out_text("<table border=1><tr><td>a<td bgcolor=red>b<tr><td colspan=2>c</table>", FONT)
    a, b, c = block.lines
    assert (a.baseline, a.indent) == (b.baseline, c.indent)
    assert (a.indent + a.width < b.indent, a.baseline < c.baseline) == (True, True)
    table, first, second, wide = block.panels
    assert (table.width, table.height, second.background) == (block.width, block.height, "red")
    assert math.isclose(wide.width, second.x + second.width - first.x)


def test_broken_markup_keeps_its_words():
    pick = random.Random(5)
    pieces = [piece.replace("|", " ") for piece in PIECES.split()]
    for _ in range(400):
        markup = "".join(pick.choices(pieces, k=pick.choice([5, 30, 200])))
        block = lay_out_text(markup, FONT, pick.choice([None, 0, 80]), pick.choice([None, (90, 40)]))
        assert math.isfinite(block.width + block.height), markup
        if "none" not in markup:
            assert block.text.count("word") == markup.count("word"), markup


def test_tables_may_nest_deeply():
    assert lay_out_text("<table><tr><td>x" * 200, FONT, 50).text.count("x") == 200
