"""Sequence diagrams.

`cells` makes and styles the cells, and a `SequenceScript` keeps their order. It places them only after
the merge, so that `columns` and `rows` make room for text and positions that a person chose.
"""

from converter.compose.composition import Composition, titled_page
from converter.compose.sequence.cells import CellMaker
from converter.compose.sequence.palette import Palette
from converter.compose.sequence.placing import SequenceScript
from converter.layout.constraints import Constraints
from converter.options import DrawOptions
from formats.drawio.normalize import in_document_order
from formats.sequence import SequenceDiagram


def compose(diagram: SequenceDiagram, page_id: str, page_name: str, options: DrawOptions) -> Composition:
    page, theme = titled_page(diagram, page_id, page_name, options)
    maker = CellMaker(diagram, Palette(theme, diagram))
    plot = maker.make()
    page.cells = {
        cell.id: cell for cell in in_document_order([*page.cells.values(), *maker.in_paint_order()])
    }
    return Composition(page, Constraints(script=SequenceScript(plot, maker.steps)), maker.spans, ())
