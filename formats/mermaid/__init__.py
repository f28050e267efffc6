"""Mermaid sources. The first word names the diagram type, and each type has a reader of its own."""

import re
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Final

from formats.diagnostics import Span, spelling_fixes
from formats.diagram import Diagram, Graph, Reading, SourcePage
from formats.mermaid.config import Config
from formats.mermaid.preamble import read_preamble
from formats.mermaid.source import Mistake, Refusal, Source, quoted
from formats.options import DEFAULT_READING, ReadOptions

TypeReader = Callable[[Source, Config], Diagram]

# Each module has a function `read_MODULE`. None: a type that Mermaid has and drawd does not draw yet.
# `-beta` and `-v2` may follow a keyword.
MODULE_BY_KEYWORD: Final[Mapping[str, str | None]] = {
    **dict.fromkeys(("flowchart", "flowchart-elk", "graph"), "flowchart"),
    "sequenceDiagram": "sequence",
    "classDiagram": "classes",
    "erDiagram": "entities",
    **dict.fromkeys(("requirementDiagram", "requirement"), "requirements"),
    "stateDiagram": "state",
    **dict.fromkeys(("C4Context", "C4Container", "C4Component", "C4Dynamic", "C4Deployment", "c4"), "c4"),
    "usecase": "usecase",
    "swimlane": "swimlane",
    "architecture": "architecture",
    "block": "block",
    "mindmap": "mindmap",
    **dict.fromkeys(("gantt", "gitGraph", "pie", "timeline", "journey", "kanban", "quadrantChart")),
    **dict.fromkeys(("xychart", "sankey", "packet", "radar", "treemap", "treeView", "venn", "ishikawa")),
    **dict.fromkeys(("railroad", "railroad-abnf", "railroad-ebnf", "railroad-peg", "json", "yaml")),
    **dict.fromkeys(("wardley", "eventmodeling", "cynefin", "zenuml", "agentflow", "info")),
}
_KEYWORD_BY_FOLDED: Final = {keyword.lower(): keyword for keyword in MODULE_BY_KEYWORD}
_FIRST_WORD: Final = re.compile(r"\s*+([\w-]+|\S*)")
_ADD_HEADER: Final = "start the diagram with a line such as `flowchart TD`"


def read_mermaid(
    text: str, options: ReadOptions = DEFAULT_READING, place: Callable[[Span], Span] | None = None
) -> Reading:
    """Read one Mermaid diagram. Bad input gives diagnostics and a partial diagram."""
    source = Source(text, place)
    diagram: Diagram = Graph()
    try:
        config = read_preamble(source)
        diagram = _reader_of(source)(source, config)
    except (Mistake, Refusal) as fatal:
        source.report_last(fatal)
    return Reading((SourcePage(None, text, diagram, source.diagnostics()),))


def _reader_of(source: Source) -> TypeReader:
    """Pass the first word, and give the reader of the type that it names."""
    found = source.take(_FIRST_WORD)
    if not found or not found[1]:
        raise Mistake("empty", "the file holds no diagram", 0, _ADD_HEADER)
    word, at = found[1], found.start(1)
    keyword = _KEYWORD_BY_FOLDED.get(word.lower().removesuffix("-beta").removesuffix("-v2"))
    if keyword is None:
        fixes = spelling_fixes(word[:40], MODULE_BY_KEYWORD) or (_ADD_HEADER,)
        raise Mistake("unknown-type", f"{quoted(word)} is not a Mermaid diagram type", at, *fixes)
    module = MODULE_BY_KEYWORD[keyword]
    if module is None:
        message = f"`{keyword}` diagrams are not supported yet"
        raise Mistake("unsupported-type", message, at, "draw it as a `flowchart`, or exclude the file")
    if not word.startswith(keyword):
        source.repair("letter-case", f"{quoted(word)} is read as `{keyword}`", at, f"write `{keyword}`")
    reader: TypeReader = getattr(import_module(f"{__name__}.{module}"), f"read_{module}")
    return reader
