"""CSV and TSV files: draw.io's import format, and plain edge lists and hierarchies."""

from formats.diagnostics import Span, error
from formats.diagram import Graph, Reading, SourcePage
from formats.findings import Findings, Refusal
from formats.graphs import drawn_text, unfenced
from formats.options import DEFAULT_READING, ReadOptions
from formats.tabular.directives import find_directives
from formats.tabular.facts import RowFacts
from formats.tabular.imported import read_imported
from formats.tabular.records import lines_of
from formats.tabular.sheet import read_sheet
from formats.tabular.unrecognised import NoDiagram


def read_table(text: str, options: ReadOptions = DEFAULT_READING) -> Reading:
    findings = Findings("csv", options.limits)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    lines = lines_of(unfenced(text, findings), options.limits)
    facts = RowFacts()
    try:
        if lines[0].count("\0") > 1:  # such text would pass for UTF-8, and be garbled
            message = "the first line holds NUL characters, so the text is not in the expected encoding"
            fixes = (
                "save the file as UTF-8 (in Excel: `CSV UTF-8`)",
                "or name its `encoding` in watch_config.yaml",
            )
            raise Refusal("nul-characters", message, Span(1), *fixes)
        start = find_directives(lines)
        if start is None:
            graph = read_sheet(lines, options.columns, facts, findings)
        else:
            graph = read_imported(lines, start, facts, findings)
    except NoDiagram as refusal:
        return Reading((), (error("csv.unrecognised", *refusal.args),), unrecognised=True)
    except Refusal as refusal:
        findings.report(*refusal.args)
        graph = Graph()
    page = SourcePage(None, drawn_text(graph), graph, findings.diagnostics)
    facts.attach(graph)  # after the page's text is taken, since not even their hash is published
    return Reading((page,))
