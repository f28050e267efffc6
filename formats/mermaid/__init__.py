"""Mermaid sources. The first word names the diagram type, and each type has a reader of its own."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from typing import Final

from formats.diagnostics import Span, spelling_fixes
from formats.diagram import Diagram, Graph, Reading, SourcePage
from formats.findings import quoted
from formats.mermaid.config import Config
from formats.mermaid.facts import attach_facts, read_fact_lines
from formats.mermaid.mending import MendingSource
from formats.mermaid.preamble import read_preamble
from formats.mermaid.source import Mistake, Refusal, Source
from formats.mermaid.wrapping import pass_prose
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
_LAST_COLON: Final = r"(?m)(?:[ \t]++\w\w)?[ \t]*+(:)[ \t]*+$"
_DIRECTION_WORD: Final = r"(?m)[ \t]++(TD|TB|LR|RL|BT)[ \t]*+$"
_DIRECTED_BY_STATEMENT: Final = ("state", "entities")
_MAX_GLANCE_CHARACTERS: Final = 2000
_SIGN_BY_HEADER: Final = {  # for a text that has none; the first that fits
    "sequenceDiagram": r"->>|\bparticipant ",
    "erDiagram": r"[|}][|o][-.]{2}[|o][|{]",
    "stateDiagram-v2": r"\[\*\]",
    "classDiagram": r"<\|[-.]|[-.]\|>|\bclass \w++ *+\{",
    "C4Context": r"\b(?:Person|System|Rel)\(",
    "flowchart TD": r"-->|---",
}
_ADD_HEADER: Final = "start the diagram with a line such as `flowchart TD`"


def read_mermaid(
    text: str, options: ReadOptions = DEFAULT_READING, place: Callable[[Span], Span] | None = None
) -> Reading:
    """Read one Mermaid diagram. Bad input gives diagnostics and a partial diagram."""
    source = MendingSource(text, options.limits, place)
    diagram: Diagram = Graph()
    try:
        fact_lines = read_fact_lines(source) if "%%" in source.text else []
        config = read_preamble(source)
        module = _read_header(source)
        source.check_length()
        reader: TypeReader = getattr(import_module(f"{__name__}.{module}"), f"read_{module}")
        diagram = source.read(module, partial(reader, source, config))
        if isinstance(diagram, Graph):
            attach_facts(source, fact_lines, diagram)
    except (Mistake, Refusal) as fatal:
        source.report_last(fatal)
    return Reading((SourcePage(None, text, diagram, source.diagnostics()),))


def _read_header(source: Source) -> str:
    """Pass the first word, and give the module for the type that it names."""
    found = source.take(_FIRST_WORD)
    if not found or not found[1]:
        raise Mistake("empty", "the file holds no diagram", 0, _ADD_HEADER)
    word, at = found[1], found.start(1)
    keyword = _KEYWORD_BY_FOLDED.get(word.lower().removesuffix("-beta").removesuffix("-v2"))
    if keyword is None:
        if pass_prose(source):
            return _read_header(source)
        fix = _header_fix(word, source.text[at : at + _MAX_GLANCE_CHARACTERS])
        raise Mistake("unknown-type", f"{quoted(word)} is not a Mermaid diagram type", at, fix)
    module = MODULE_BY_KEYWORD[keyword]
    if module is None:
        message = f"`{keyword}` diagrams are not supported yet"
        raise Mistake("unsupported-type", message, at, "draw it as a `flowchart`, or exclude the file")
    if not word.startswith(keyword):
        source.repair("letter-case", f"{quoted(word)} is read as `{keyword}`", at, f"write `{keyword}`")
    if ":" in source.text[found.end() : source.line_end(at)] and (
        colon := source.peek(re.compile(_LAST_COLON))
    ):
        source.repair("character", "the `:` after the header is passed over", colon.start(1), "remove it")
        source.blank([colon.span(1)])
    if module in _DIRECTED_BY_STATEMENT and (way := source.peek(re.compile(_DIRECTION_WORD))):
        fix = f"write `direction {way[1]}` on a line of its own"
        source.warn("misread", f"as in Mermaid, `{way[1]}` is read as a name here", way.start(1), fix)
    return module


def _header_fix(word: str, start: str) -> str:
    if word.lower() == "@startuml":
        return "this is PlantUML: rewrite it in Mermaid, as `drawd reference mermaid` shows"
    first_line = start.partition("\n")[0]
    stem = word[:40].lower().removesuffix("diagram")
    whole = re.sub(r"[\s_:;-]", "", first_line).lower()
    if len(whole) > 1 and (named := [each for each in MODULE_BY_KEYWORD if each.lower().startswith(whole)]):
        return f"write `{named[0]}`" + " in place of this line" * (len(first_line.split()) > 1)
    if not re.search(r"--|->|[{\[(]", first_line):
        alike = [keyword for keyword in MODULE_BY_KEYWORD if keyword[0].lower() == stem[:1]]
        if fixes := spelling_fixes(stem, alike) or spelling_fixes(word[:40], alike):
            return fixes[0]
    header = next((header for header, sign in _SIGN_BY_HEADER.items() if re.search(sign, start)), None)
    return f"add the line `{header}` above this one" if header else _ADD_HEADER
