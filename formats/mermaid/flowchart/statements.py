"""A flowchart's statements. A mistake costs the rest of its line, not the file."""

import re
from collections.abc import Callable, Mapping
from typing import Final

from formats.diagram import Direction
from formats.findings import quoted
from formats.mermaid.brackets import read_between
from formats.mermaid.flowchart.advice import fixes_for
from formats.mermaid.flowchart.chains import ID, read_chain, read_class_suffix
from formats.mermaid.flowchart.chart import Chart
from formats.mermaid.labels import Text, from_string
from formats.mermaid.source import Mistake, Refusal, Source
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    BLANK,
    STATEMENT_END,
    doubt_comment,
    expect,
    expect_end,
    read_accessible_text,
    read_appearance,
    read_click,
    read_direction_word,
    read_names,
    repair_ending,
    unexpected,
)
from formats.mermaid.wrapping import second_diagram

_SEPARATORS: Final = re.compile(r"[\s;]*+")
# A keyword that is followed by a link, a bracket or `&` is a node that was given its name.
_KEYWORD: Final = re.compile(
    rf"(?:(?:classDef|class|style|linkStyle|click|direction|flowchart|graph)(?={BLANK}++[\w\"#$*/.])"
    rf"|subgraph(?=[\s;]|\Z)|end(?=[\s;]|%%|\Z)|{ACCESSIBLE_KEYWORD}"
    rf"|mermaid(?={BLANK}++\w[^\n{{]{{0,500}}+\{{{BLANK}*+\n)|%%)"
    rf"(?!(?<!%){BLANK}*+(?:(?:\w++@)?[xo<]?(?:--|==|-\.|\.++-|~~~)|&))"
)
_TITLE: Final = re.compile(rf'{BLANK}*+(?:"([^"]*+)")?+((?:[^\[;\n:%]|:(?!::)|%(?!%))*+)')
# Patterns that many files do without are compiled when first used.
_PLAIN_TITLE: Final = r"""[\w\s!#$%&'*+.`?\\/:^-]*+"""
_CURVE: Final = rf"{BLANK}++(interpolate){BLANK}++\w++"


def read_statements(source: Source, chart: Chart) -> None:
    """Read the rest of the header, and all that follows."""
    _attempt(_read_header, source, chart, source.position)
    while source.take(_SEPARATORS) and source.position < len(source.text):
        at = source.position
        source.spend(at)
        keyword = source.take(_KEYWORD)
        _attempt(_RULES[keyword[0]] if keyword else _read_chain, source, chart, at)


def _attempt(rule: "_Rule", source: Source, chart: Chart, at: int) -> None:
    try:
        rule(source, chart, at)
    except Mistake as mistake:
        source.error(mistake.code, mistake.message, mistake.at, *mistake.fixes)
        _pass_over(source, chart, mistake)
        if rule in (_read_chain, _read_subgraph, _read_class_definition):
            source.passed_over.add(source.text[at : source.position])


def _pass_over(source: Source, chart: Chart, mistake: Mistake) -> None:
    text, start = source.text, max(source.position, mistake.at)
    end = source.line_end(start)
    # A label or a map that opens in the rest of the line may go on below it.
    if mistake.code != "unclosed" and text.count('"', start, end) % 2:
        rest_of_label = re.compile(r'[^"]*+"[\])}|]').match(text, end)
        end = source.line_end(rest_of_label.end()) if rest_of_label else end
    elif text.rfind("@{", start, end) > text.rfind("}", start, end):
        rest_of_map = re.compile(r"[^{}]*+\}").match(text, end)
        end = source.line_end(rest_of_map.end()) if rest_of_map else end
    line_start = text.rfind("\n", 0, start) + 1
    is_misspelt_header = re.compile(r"[ \t]*+(?!subgraph\b)(?i:sub[-_ ]?g)").match(text, line_start)
    if is_misspelt_header or re.compile(r";\s*+(?:end|subgraph)\b").search(text, start, end):
        chart.nesting.is_doubtful = True
    source.position = end


def _read_header(source: Source, chart: Chart, at: int) -> None:
    if not source.peek(STATEMENT_END):
        chart.graph.direction = read_direction_word(source)
    if not source.peek(STATEMENT_END):
        message = "what follows the direction is read as a statement"
        source.repair("spacing", message, source.position, "start it on a new line")


def _read_direction(source: Source, chart: Chart, at: int) -> None:
    direction = read_direction_word(source)
    source.position = source.position if source.peek(STATEMENT_END) else source.line_end(at)  # as Mermaid
    if block := chart.nesting.innermost:
        block.subgraph.direction = direction
    elif direction is not (chart.graph.direction or Direction.DOWN):
        fix = "put the direction in the header, as in `flowchart LR`"
        source.warn("no-effect", "`direction` has no effect outside a subgraph", at, fix)


def _read_chain(source: Source, chart: Chart, at: int) -> None:
    read_chain(source, chart)
    if not source.take(STATEMENT_END):
        fixes = fixes_for(source.text, at, source.line_end(source.position))
        raise unexpected(source, "a link or the end of the statement", *fixes)


def _read_subgraph(source: Source, chart: Chart, at: int) -> None:
    name, title = "", Text("", at)
    try:
        name, title = _read_subgraph_names(source, at)
    finally:  # even a broken header opens a subgraph, or its `end` would be a second error
        chart.open_subgraph(name, title, at)
    if name and source.text.startswith(":::", source.position):
        fix = "write `class id name` below the subgraph"
        source.repair("class", "`:::` is read as giving the subgraph a class", source.position, fix)
        source.position += 3
        read_class_suffix(source, chart, name)
    expect_end(source, 'write it as `subgraph id["title"]`, on a line of its own')


def _read_subgraph_names(source: Source, at: int) -> tuple[str, Text]:
    """The id, if the subgraph has one, and the title."""
    found = source.take(_TITLE)
    assert found, "the pattern matches the empty text"
    string = from_string(found[1] or "", at)
    name = (string.written + found[2]).strip()
    if found[1] is None and name.startswith('"'):
        raise Mistake("unclosed", "this quote is not closed", found.start(2), 'add the closing `"`')
    if re.search("--[->]", found[2]):
        raise Mistake("syntax", "a subgraph's title holds a link", at, "start the links on a new line")
    if source.text.startswith("[", source.position):
        return name, read_between(source, "[", "]")
    if not found[2].isalnum() and not re.fullmatch(_PLAIN_TITLE, found[2]):
        source.repair("label", f"the title is read as {quoted(name)}", at, "put it in double quotes")
    doubt_comment(source, found[2], found.start(2), r"//(?!\S)")
    return name if len(name.split()) == 1 else "", Text(name, at, string.is_markdown)


def _read_end(source: Source, chart: Chart, at: int) -> None:
    chart.close_subgraph(at)


def _read_style(source: Source, chart: Chart, at: int) -> None:
    example = "style id fill:#eee,stroke:#333"
    ids, ids_at = read_names(source, "a node's id", example, may_space=False)
    appearance = read_appearance(source, example)
    if ids[1:]:
        source.repair(
            "class", "the style is given to each of these nodes", ids_at, "use `classDef` and `class`"
        )
    for node_id in ids:
        if not re.fullmatch(ID, node_id):
            raise Mistake("syntax", f"{quoted(node_id)} is no id", ids_at, f"write it as `{example}`")
        chart.style(node_id, appearance, ids_at)


def _read_class_definition(source: Source, chart: Chart, at: int) -> None:
    example = "classDef name fill:#eee,stroke:#333"
    names, _ = read_names(source, "the name of a class", example, may_space=False)
    chart.styling.define_classes(names, read_appearance(source, example))


def _read_class(source: Source, chart: Chart, at: int) -> None:
    example = "class a,b name"
    ids, ids_at = read_names(source, "a node's id", example, may_space=False)
    name = expect(source, rf"{BLANK}++([^\s;%]++)", "the name of a class", example)
    expect_end(source, f"write it as `{example}`")
    for element_id in ids:
        if element_id in chart.graph.nodes or chart.edge_named(element_id):
            chart.styling.add_class(element_id, name[1], name.start(1))
        elif not source.passed_over.may_name(element_id):
            message = f"`class` has no effect: nothing above it is called {quoted(element_id)}"
            source.warn("no-effect", message, ids_at, "correct the id, or move the line below the node")


def _read_link_style(source: Source, chart: Chart, at: int) -> None:
    example = "linkStyle 0,2 stroke:#c00"
    numbers, numbers_at = read_names(source, "the number of a link", example, may_space=False)
    if not all(re.fullmatch(r"default|[0-9]{1,9}", number) for number in numbers):
        message = "`linkStyle` takes `default` or the numbers of links"
        raise Mistake("syntax", message, numbers_at, f"write it as `{example}`; the first link is 0")
    if curve := source.take(re.compile(_CURVE)):
        source.note("not-drawn", "links are drawn with right angles, whatever the curve", curve.start(1))
    if not curve or not source.peek(STATEMENT_END):
        chart.styling.style_links(numbers, read_appearance(source, example), numbers_at)


def _read_click(source: Source, chart: Chart, at: int) -> None:
    example = 'click id "https://example.org" "tooltip"'
    ids, ids_at = read_names(source, "a node's id", example, may_space=False)
    chart.add_click(ids, *read_click(source, at, example), ids_at)


def _read_accessible_text(source: Source, chart: Chart, at: int) -> None:
    keyword = source.text[at : source.position]
    chart.accessible_texts[keyword] = read_accessible_text(source, at)


def _read_trailing_comment(source: Source, chart: Chart, at: int) -> None:
    repair_ending(source, at)
    source.position = source.line_end(at)


def _refuse_second_header(source: Source, chart: Chart, at: int) -> None:
    raise second_diagram(at)


def _refuse_embedded_diagram(source: Source, chart: Chart, at: int) -> None:
    message = "a diagram inside a flowchart is not supported yet"
    raise Refusal("unsupported-type", message, at, "move it to a file of its own")


_Rule = Callable[[Source, Chart, int], None]
_RULES: Final[Mapping[str, _Rule]] = {
    "subgraph": _read_subgraph,
    "end": _read_end,
    "direction": _read_direction,
    "style": _read_style,
    "classDef": _read_class_definition,
    "class": _read_class,
    "linkStyle": _read_link_style,
    "click": _read_click,
    "accTitle": _read_accessible_text,
    "accDescr": _read_accessible_text,
    "%%": _read_trailing_comment,
    "flowchart": _refuse_second_header,
    "graph": _refuse_second_header,
    "mermaid": _refuse_embedded_diagram,
}
