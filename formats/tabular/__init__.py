"""CSV and TSV files: draw.io's import format, and plain edge lists and hierarchies."""

from formats.diagnostics import error
from formats.diagram import Graph, Reading, SourcePage
from formats.findings import Findings, Refusal
from formats.graphs import drawn_text, unfenced
from formats.options import DEFAULT_READING, ReadOptions
from formats.tabular.directives import find_directives
from formats.tabular.imported import read_imported
from formats.tabular.sheet import NoDiagram, read_sheet


def read_table(text: str, options: ReadOptions = DEFAULT_READING) -> Reading:
    findings = Findings("csv")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    lines = unfenced(text, findings).split("\n")
    try:
        start = find_directives(lines)
        graph = read_sheet(lines, findings) if start is None else read_imported(lines, start, findings)
    except NoDiagram as refusal:
        return Reading((), (error("csv.unrecognised", *refusal.args),), unrecognised=True)
    except Refusal as refusal:
        findings.report(*refusal.args)
        graph = Graph()
    return Reading((SourcePage(None, drawn_text(graph), graph, findings.diagnostics),))
