"""Measure drawd's SVG pictures against the real draw.io editor. Needs what the editor's tests need.

    python -m scripts.compare_with_editor out/ drawn-by-hand.drawio --bar 98 -v

Each argument is a `.drawio` file or a folder of them, and is reported by itself. An edge agrees if its line
and arrowheads are everywhere within 2 px of the editor's, and the other way round. A label agrees if it has
as many lines, and each side of the box around its text is within 4 px.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from converter.export import export_svg
from converter.view import view_page
from formats.drawio.read import read_document
from formats.drawio.standalone import standalone_page
from tests.support.editor import Editor, start_editor

EDGE_PX = 2
LABEL_PX = 4
SCRIPT = Path(__file__).with_suffix(".js")


class Compared(NamedTuple):
    page: int  # from 1
    kind: str  # `edge` or `label`
    id: str
    fault: str | None


def compare(editor: Editor, xml: str) -> Iterator[Compared]:
    """Every edge and label that the editor or the picture shows of one file."""
    document, errors = read_document(xml.encode()).document, editor.load(xml).errors
    if document is None or errors:
        raise ValueError("; ".join(errors) or "drawd cannot read it")
    editor.run(SCRIPT.read_text(encoding="utf-8"))
    for index, stored in enumerate(document.pages):
        page = standalone_page(document, stored)
        job = {
            "pageIndex": index,
            "svg": export_svg(page, marks=True).content.decode(),
            "cellIds": [item.cell.id for item in view_page(page).items],
            "edgePx": EDGE_PX,
            "labelPx": LABEL_PX,
        }
        for found in editor.run(f"return compare(ui, {json.dumps(job)})"):
            yield Compared(index + 1, **found)


def report(editor: Editor, path: Path, bar_percent: float, is_verbose: bool) -> bool:
    """Print the shares of one file or folder, and say whether both reach the bar."""
    files = sorted(path.rglob("*.drawio")) if path.is_dir() else [path]
    total, agreeing = Counter[str](), Counter[str]()
    for file in files:
        for page, kind, cell_id, fault in compare(editor, file.read_text(encoding="utf-8-sig")):
            total[kind] += 1
            agreeing[kind] += fault is None
            if fault and is_verbose:
                print(f"{file}, page {page}, {kind} {cell_id!r}: {fault}")
    percents = {kind: 100 * agreeing[kind] / total[kind] for kind in sorted(total)}
    shares = [f"{agreeing[kind]} of {total[kind]} {kind}s ({percents[kind]:.2f}%)" for kind in percents]
    print(f"{path}: {len(files)} files, {', '.join(shares) or 'nothing to compare'}", flush=True)
    return bool(percents) and min(percents.values()) >= bar_percent


def main() -> int:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    cli.add_argument("paths", nargs="+", type=Path)
    cli.add_argument("--bar", type=float, default=98, help="fail below this percentage")
    cli.add_argument("-v", "--verbose", action="store_true", help="list what disagrees")
    args = cli.parse_args()
    with start_editor() as editor:
        passed = [report(editor, path, args.bar, args.verbose) for path in args.paths]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
