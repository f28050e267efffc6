"""A real folder of sources, built through the workspace's own interface."""

from dataclasses import dataclass
from pathlib import Path

from converter.options import ExportOptions, Options
from converter.workspace.build import build_source
from converter.workspace.history import versions
from converter.workspace.job import Job, Mode
from formats.drawio.read import read_document

FLOW = "flowchart TD\n  a[Alpha] --> b[Beta]\n"
TWO_PAGES = "pages:\n  One:\n    edges: [a -> b]\n  Two:\n    edges: [c -> d]\n"
HAND_DRAWN = (
    '<mxfile><diagram id="p" name="Sketch"><mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>\n'
    '<mxCell id="a" value="Mine" vertex="1" parent="1"><mxGeometry width="120" height="40" as="geometry"/>'
    "</mxCell></root></mxGraphModel></diagram></mxfile>"
)
QUICK = Options(export=ExportOptions(kinds=("svg", "link")))


@dataclass
class Folder:
    path: Path

    def __truediv__(self, name):
        return self.path / name

    def write(self, name, content):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def text(self, name):
        return (self / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.text(name)
        self.write(name, self.text(name).replace(old, new))

    def job(self, name, *, options=QUICK, out=None, named=False):
        return Job(self / name, self.path, out, options, named)

    def build(self, name, content=None, *, options=QUICK, out=None, named=False, **mode):
        """Saves `content` first, if given."""
        if content is not None:
            self.write(name, content)
        return build_source(self.job(name, options=options, out=out, named=named), Mode(**mode))

    def names(self):
        return sorted(path.name for path in self.path.iterdir())

    def state(self, *left_out):
        """Differs after any write, even of the same bytes."""
        files = (path for path in self.path.rglob("*") if path.is_file() and path.name not in left_out)
        return {path: (path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns) for path in files}

    def pages(self, name):
        return {page.name: page for page in read_document((self / name).read_bytes()).document.pages}

    def versions(self, name):
        return versions(self / name)

    def saved(self):
        """The content of every file in the history."""
        return [path.read_bytes() for path in (self / ".drawd").rglob("*") if path.is_file()]


def codes(receipt):
    return [found.code for found in receipt.diagnostics]
