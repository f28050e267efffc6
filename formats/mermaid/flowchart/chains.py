"""The statement that draws: nodes, joined by `&` and by links."""

import re
from typing import Final

from formats.diagram import Node
from formats.findings import quoted
from formats.mermaid.brackets import read_shape
from formats.mermaid.entries import read_entries
from formats.mermaid.flowchart.advice import missing_id_fix
from formats.mermaid.flowchart.chart import Chart
from formats.mermaid.flowchart.metadata import apply_to_edge, apply_to_node
from formats.mermaid.links import no_target, read_link
from formats.mermaid.source import Source
from formats.mermaid.statements import COMMENT_FIX, STATEMENT_END, unexpected

# Mermaid's ids take most punctuation: `a.b`, `api/v1`, `x-ray` and even `R&D` are one id each.
ID: Final = r"""(?!")(?:[\w!"#$&'*+.`?\\/,\u0300-\u0eff]++|%(?!%)|:(?!::)|-(?![->.]))++"""
_NODE: Final = re.compile(rf"\s*+({ID})")
_SUFFIX: Final = re.compile(r"([^\S\n]*+)(?:(?=[(\[{])|(?<!\s)(?=>)|(:::|@\{|&))")
_STATEMENT_WORD: Final = r"(?:end\b\s*+(?:$|[;\n%])|(?:subgraph|style|classDef|class|linkStyle|click) ++\w)"
_WHOLE_LINK: Final = r"(?:--[->]|==[=>]|\.->)\s*+(?:\|[^|]*+\|\s*+)?\w"
_MAX_GLANCED_CHARACTERS: Final = 300
_RESERVED: Final = re.compile(
    r"(?:end|graph|flowchart|subgraph|style|linkStyle|classDef|class|interpolate)\b|(?:click|call|href)(?!\S)",
    re.ASCII,
)


def read_chain(source: Source, chart: Chart) -> None:
    sources = _read_group(source, chart, None)
    while link := read_link(source):
        targets = _read_group(source, chart, link.at)
        chart.connect(sources, targets, link)
        sources = targets


def _read_group(source: Source, chart: Chart, after: int | None) -> list[str]:
    """Read `a & b & c`. `after` is where the link that leads to it stands."""
    ids: list[str] = []
    while True:
        found = _read_id(source, after)
        if ids:
            source.spend(found.start(1))
        if after is None and (edge := chart.edge_named(found[1])) and _take_data_opener(source):
            apply_to_edge(source, edge, read_entries(source))
            return []
        if found[1] not in chart.graph.nodes and (word := _RESERVED.match(source.text, found.start(1))):
            message = f"{quoted(found[1])} is read as a node, though `{word[0]}` is a keyword of Mermaid"
            source.repair("keyword", message, found.start(1), f"rename it, as in `my_{word[0]}[{word[0]}]`")
        if found[1] in ("/*", "/**") and source.peek(STATEMENT_END):
            message = f"as in Mermaid, `{found[1]}` starts no comment, and is drawn as a node"
            source.doubt("misread", message, found.start(1), COMMENT_FIX)
        node = chart.mention(found[1], found.start(1))
        ids.append(node.id)
        after = _read_suffixes(source, chart, node)
        if after is None:
            return ids


def _read_id(source: Source, after: int | None) -> re.Match[str]:
    start = source.position
    found = source.take(_NODE)
    if after is not None and (not found or "\n" in found[0]):
        at_line_end = not source.text[start : source.line_end(start)].strip()
        if at_line_end and (not found or re.compile(_STATEMENT_WORD).match(source.text, found.start(1))):
            source.position = start
            raise no_target(after)
        if at_line_end and found and _starts_a_statement(source, after, found):
            message = f"as in Mermaid, this goes on to {quoted(found[1])}, which starts a line below"
            source.doubt("misread", message, after, "add the node that is to follow, on the same line")
    if not found:
        raise unexpected(source, "a node's id", missing_id_fix(source.text, source.position))
    return found


def _starts_a_statement(source: Source, after: int, node: re.Match[str]) -> bool:
    """A line that goes on with a chain follows at once, and is indented further or has no whole link."""
    above = source.text[max(after - _MAX_GLANCED_CHARACTERS, 0) : after].rpartition("\n")[2]
    gap, _, indent = source.text[node.start() : node.start(1)].rpartition("\n")
    if len(indent) > len(above) - len(above.lstrip()):
        return False
    line = source.text[node.end() : node.end() + _MAX_GLANCED_CHARACTERS].partition("\n")[0]
    return "\n" in gap or re.search(_WHOLE_LINK, line) is not None


def _take_data_opener(source: Source) -> bool:
    suffix = source.peek(_SUFFIX)
    return bool(suffix and suffix[2] == "@{" and source.take(_SUFFIX))


def _read_suffixes(source: Source, chart: Chart, node: Node) -> int | None:
    """Read a node's shape, classes and data. Gives the offset of the `&` that follows, if one does."""
    has_shape = has_class = False
    while suffix := source.peek(_SUFFIX):
        gap, mark = suffix[1], suffix[2]
        if not mark and has_shape:
            break
        source.position = suffix.end()
        if mark == "&":
            if not gap or not source.text.startswith((" ", "\t", "\xa0"), source.position):
                source.repair("spacing", "`&` is read as joining nodes", suffix.start(2), "write ` & `")
            return suffix.start(2)
        if mark == "@{":
            source.spend(suffix.start())
            apply_to_node(source, chart, node, read_entries(source), suffix.start(2))
            continue
        if gap:
            source.repair("spacing", "the space after the node is passed over", suffix.start(), "remove it")
        if has_class:
            fix = "write one `:::name`, after the label; give further classes with `class id name`"
            source.repair("class", "this is read although it follows a class", suffix.start(), fix)
        if mark:
            read_class_suffix(source, chart, node.id)
            has_class = True
        else:
            chart.shape(node, *read_shape(source))
            has_shape = True
    return None


def read_class_suffix(source: Source, chart: Chart, node_id: str) -> None:
    """Read the name after `:::`."""
    name = source.peek(_NODE)
    if not name or "\n" in name[0]:
        raise unexpected(source, "the name of a class", "write it as `id:::name`")
    source.position = name.end()
    source.spend(name.start(1), 2)
    chart.styling.add_class(node_id, name[1], name.start(1))
