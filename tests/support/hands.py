"""Hand edits of a `.drawio` file: in the real editor, or done to the file as the editor does them.

Use either as `with hands(folder, "x.drawio") as hand: ...`; the file is saved at the end.
"""

import json
from contextlib import contextmanager
from dataclasses import replace

from converter.view import view_page
from formats.drawio.document import Cell, Geometry, Point
from formats.drawio.normalize import in_document_order
from formats.drawio.read import read_document
from formats.drawio.write import write_document


@contextmanager
def in_editor(editor, folder, name):
    assert editor.load(folder.text(name)).problems == []
    yield EditorHand(editor)
    folder.write(name, editor.save())


@contextmanager
def in_file(folder, name):
    document = read_document((folder / name).read_bytes()).document
    yield FileHand(document)
    folder.write(name, write_document(document))


def page(folder):
    """The first one of `x.drawio`."""
    return next(iter(folder.pages("x.drawio").values()))


def cells(folder):
    return page(folder).cells


def rect(folder, cell_id):
    return view_page(page(folder)).vertices[cell_id].rect


class EditorHand:
    def __init__(self, editor):
        self.run = editor.run

    def _do(self, statements, *values):
        return self.run(f"const [a, b, c, d] = {json.dumps(values)}; {statements}")

    def move(self, cell_id, across, down):
        self._do("graph.moveCells([cell(a)], b, c)", cell_id, across, down)

    def resize(self, cell_id, width, height):
        self._do(
            "const {x, y} = cell(a).geometry; graph.resizeCell(cell(a), new mxRectangle(x, y, b, c))",
            *(cell_id, width, height),
        )

    def style(self, cell_id, key, value):
        self._do("graph.setCellStyles(b, c, [cell(a)])", cell_id, key, value)

    def label(self, cell_id, text):
        self._do("graph.labelChanged(cell(a), b)", cell_id, text)

    def bend(self, cell_id, *points):
        self._do(
            "const bent = cell(a).geometry.clone(); bent.points = b.map(([x, y]) => new mxPoint(x, y));"
            "graph.model.setGeometry(cell(a), bent)",
            *(cell_id, points),
        )

    def note(self, cell_id, x, y, parent="1"):
        self._do("graph.insertVertex(cell(d), a, a, b, c, 80, 30, 'shape=note;')", cell_id, x, y, parent)

    def connect(self, cell_id, source, target):
        self._do("graph.insertEdge(cell('1'), a, '', cell(b), cell(c), 'dashed=1;')", cell_id, source, target)

    def delete(self, cell_id):
        self._do("graph.setSelectionCell(cell(a)); ui.actions.get('delete').funct()", cell_id)

    def cut_and_paste(self, cell_id):
        """Gives the id that the cell has then."""
        return self._do(
            "graph.setSelectionCell(cell(a)); mxClipboard.cut(graph); return mxClipboard.paste(graph)[0].id",
            cell_id,
        )


class FileHand:
    def __init__(self, document):
        self.document = document
        self.page = document.pages[0]
        self.cells = self.page.cells

    def move(self, cell_id, across, down):
        self.cells[cell_id].geometry.x += across
        self.cells[cell_id].geometry.y += down

    def resize(self, cell_id, width, height):
        self.cells[cell_id].geometry = replace(self.cells[cell_id].geometry, width=width, height=height)

    def style(self, cell_id, key, value):
        self.cells[cell_id].style[key] = value

    def label(self, cell_id, text):
        self.cells[cell_id].value = text

    def bend(self, cell_id, *points):
        self.cells[cell_id].geometry.points = tuple(Point(*point) for point in points)

    def note(self, cell_id, x, y, parent="1"):
        geometry = Geometry(x, y, 80, 30)
        self.cells[cell_id] = Cell(cell_id, parent, cell_id, {"shape": "note"}, True, geometry=geometry)

    def connect(self, cell_id, source, target):
        edge = Cell(cell_id, "1", "", {"dashed": "1"}, False, True, source, target, Geometry(relative=True))
        self.cells[cell_id] = edge

    def delete(self, cell_id):
        """Its content goes too, and its edges are left loose."""
        view = view_page(self.page)
        del self.cells[cell_id]
        left = {cell.id for cell in in_document_order(self.cells.values())}
        for gone in self.cells.keys() - left:
            del self.cells[gone]
        for edge in view.edges.values():
            base = view.vertices[edge.cell.parent].rect if edge.cell.parent in view.vertices else Point(0, 0)
            for end, (x, y) in (("source", edge.points[0]), ("target", edge.points[-1])):
                if getattr(edge.cell, end) not in (None, *left):
                    setattr(edge.cell, end, None)
                    setattr(edge.cell.geometry, f"{end}_point", Point(x - base.x, y - base.y))

    def cut_and_paste(self, cell_id):
        cell, rect = self.cells[cell_id], view_page(self.page).vertices[cell_id].rect
        self.delete(cell_id)
        cell.id, cell.parent = f"pasted-{cell_id}", "1"
        cell.geometry.x, cell.geometry.y = rect.x, rect.y
        self.cells[cell.id] = cell
        return cell.id
