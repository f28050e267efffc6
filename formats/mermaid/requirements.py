"""Mermaid requirement diagrams, drawn as SysML draws them."""

import re
from typing import Final, NamedTuple

from formats.diagnostics import spelling_fixes
from formats.diagram import Column, Edge, Graph, Head, Line, Node, Record, RecordKind, Row
from formats.findings import quoted
from formats.markup import Markup, from_text, printable
from formats.mermaid.config import Config
from formats.mermaid.records.chart import Chart
from formats.mermaid.records.texts import heading, read_markdown
from formats.mermaid.source import Mistake, Source
from formats.mermaid.statements import ACCESSIBLE_KEYWORD, BLANK, expect, expect_end, read_each, unexpected


class _Field(NamedTuple):
    caption: str
    choices: tuple[str, ...] = ()  # none for free text


_STEREOTYPES: Final = {
    "requirement": "Requirement",
    "functionalrequirement": "Functional Requirement",
    "interfacerequirement": "Interface Requirement",
    "performancerequirement": "Performance Requirement",
    "physicalrequirement": "Physical Requirement",
    "designconstraint": "Design Constraint",
    "element": "Element",
}
_FIELDS: Final = {  # in the order in which they are drawn
    RecordKind.REQUIREMENT: {
        "id": _Field("ID"),
        "text": _Field("Text"),
        "risk": _Field("Risk", ("low", "medium", "high")),
        "verifymethod": _Field("Verification", ("analysis", "demonstration", "inspection", "test")),
    },
    RecordKind.ELEMENT: {"type": _Field("Type"), "docref": _Field("Doc ref")},
}
_RELATIONS: Final = ("contains", "copies", "derives", "satisfies", "verifies", "refines", "traces")
_RESERVED: Final = frozenset(
    word for fields in _FIELDS.values() for key, field in fields.items() for word in (key, *field.choices)
).union(_STEREOTYPES, _RELATIONS, ("style", "class"))
_KEYWORD: Final = (
    rf"(?i)(?:{'|'.join(_STEREOTYPES)}|classDef|class|style|direction)(?={BLANK}++[^\s<:-])"
    rf"|{ACCESSIBLE_KEYWORD}|requirementDiagram\b"
)
_NAME: Final = rf'{BLANK}*+(?:"([^"\n]++)"|((?:[^\n"{{}}<>:;%-]|-(?!{BLANK}*+\w++{BLANK}*+->)(?=\w))++))'
_RELATION: Final = rf"{BLANK}*+(?:-{BLANK}*+(\w++){BLANK}*+->|<-{BLANK}*+(\w++){BLANK}*+-)"
_FIELD: Final = rf'(\w++){BLANK}*+:{BLANK}*+(?:"([^"]*+)"(?={BLANK}*+(?:[\n}}]|%%|\Z))|(.*+))'
_RELATION_FIX: Final = "write a relation as `a - satisfies -> b` or `b <- satisfies - a`"


def read_requirements(source: Source, config: Config) -> Graph:
    """Read from just after the word `requirementDiagram`."""
    return _Reader(source).read(config)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source, self._chart = source, Chart(source)
        self._related_at: dict[str, int] = {}
        self._chart.rules |= dict.fromkeys(_STEREOTYPES, self._read_definition)
        self._chart.rules["requirementdiagram"] = self._chart.refuse_second_header

    def read(self, config: Config) -> Graph:
        source, chart = self._source, self._chart
        read_each(source, self._read_statement)
        defined = list(chart.graph.nodes)
        for name, at in self._related_at.items():
            if name not in chart.graph.nodes:
                chart.add(Node(id=name, span=source.span(at), label=read_markdown(source, name, at)), at)
                if not source.passed_over.may_name(name):
                    message = (
                        f"no requirement or element is called {quoted(name)}; it is drawn as a plain box"
                    )
                    fixes = source.spelling(name, defined) or ("correct the name, or define it",)
                    source.doubt("undefined", message, at, *fixes)
        return chart.complete(config, "requirement", "element name { }")

    def _read_statement(self, at: int) -> None:
        source = self._source
        if keyword := source.take(re.compile(_KEYWORD)):
            self._chart.rules[keyword[0].lower()](at)
            return
        name = self._read_name("a - satisfies -> b")
        if relation := source.take(re.compile(_RELATION)):
            self._read_relation(name, relation, at)
        elif source.take(re.compile(r"\{[^{}]*+\}")):
            word = name.split()[0] if name.strip() else name
            fixes = spelling_fixes(word[:40], _STEREOTYPES) or ("start it with `requirement` or `element`",)
            raise Mistake("syntax", f"{quoted(word)} is no kind of requirement", at, *fixes)
        elif not self._chart.read_class_suffix(name):
            raise unexpected(source, "a relation", _RELATION_FIX)
        expect_end(source, _RELATION_FIX)

    def _read_name(self, example: str) -> str:
        found = expect(self._source, _NAME, "a name", example)
        if found[2] and found[2].strip().lower() in _RESERVED:
            self._source.repair_keyword(found[2].strip(), found.start(2))
        elif found[2] and found[2].startswith("“"):
            self._source.suspect(found.start(2))
        return printable(found[1] or found[2].strip())

    def _read_relation(self, first: str, relation: re.Match[str], at: int) -> None:
        kind = _chosen(relation[1] or relation[2], _RELATIONS, "relation", relation.start())
        second = self._read_name("a - satisfies -> b")
        start, end = (first, second) if relation[1] else (second, first)
        edge = Edge(source=start, target=end, span=self._source.span(at), label=from_text(f"«{kind}»"))
        if kind == "contains":
            edge.tail, edge.head = Head.CONTAINMENT, Head.NONE
        else:
            edge.line, edge.head = Line.DASHED, Head.OPEN_ARROW
        self._chart.add_edge(edge, at)
        for name in (first, second):
            self._related_at.setdefault(name, at)

    def _read_definition(self, at: int) -> None:
        source = self._source
        keyword = source.text[at : source.position]
        name = self._read_name(f"{keyword} name {{")
        self._chart.read_class_suffix(name)
        expect(source, r"\s*+\{", "`{`", f"{keyword} name {{")
        kind = RecordKind.ELEMENT if keyword.lower() == "element" else RecordKind.REQUIREMENT
        rows = self._read_fields(kind, name)
        if name in self._chart.graph.nodes:
            message = f"{quoted(name)} is defined above; as in Mermaid, this second definition is left out"
            source.warn("left-out", message, at, "give each a name of its own")
            return
        label = heading([_STEREOTYPES[keyword.lower()]], read_markdown(source, name, at))
        record = Record(kind, [rows] if rows else [])
        self._chart.add(Node(id=name, span=source.span(at), label=label, record=record), at)

    def _read_fields(self, kind: RecordKind, name: str) -> list[Row]:
        source, opens_at = self._source, self._source.position - 1
        rows: dict[str, Row] = {}
        while gap := source.take(re.compile(r"(?:\s++|%%.*+)*+")):
            if source.take(re.compile(r"\}")):
                break
            if source.position == len(source.text) or source.peek(re.compile(r"[^\n:]*?(?:\{|->|<-)")):
                source.position = gap.start()
                raise Mistake(
                    "unclosed", f"{quoted(name)} is not closed", opens_at, "add `}` below its fields"
                )
            source.spend(source.position)
            try:
                row = self._read_field(kind)
            except Mistake as mistake:
                source.error(mistake.code, mistake.message, mistake.at, *mistake.fixes)
                source.position = source.line_end(source.position)
                continue
            if row.name in rows:
                message = f"`{row.name}` is given twice; as in Mermaid, this one is left out"
                source.warn("left-out", message, rows[row.name].span, "remove one of them")
            rows[row.name] = row
        return [rows[key] for key in _FIELDS[kind] if key in rows]

    def _read_field(self, kind: RecordKind) -> Row:
        found = expect(self._source, _FIELD, "a field", "text: what it says")
        key = _chosen(found[1], tuple(_FIELDS[kind]), f"field of this {kind}", found.start())
        (caption, choices), group = _FIELDS[kind][key], 3 if found[2] is None else 2
        written, at = found[group].strip(), found.start(group)
        if choices:
            text = Markup(_chosen(written, choices, f"value for `{key}`", at).capitalize())
        else:
            if group == 3 and re.search(r'[,:<>={}"]|^“', written):
                self._source.suspect(at)
            if group == 3 and _needs_quotes(written) and not written.startswith("“"):
                self._source.repair(
                    "label", f"the text is read as {quoted(written)}", at, "put it in double quotes"
                )
            text = read_markdown(self._source, written, at)
        return Row(key, self._source.span(at), {Column.FIELD: from_text(caption), Column.TEXT: text})


def _needs_quotes(value: str) -> bool:
    """Whether Mermaid rejects it bare: for a sign in it, or for starting with a sign or a keyword."""
    first_word = re.match(r"\w*", value)
    assert first_word, "the pattern matches the empty text"
    return bool(re.search(r'[-,:<>={}"]|^\W', value)) or first_word[0].lower() in _RESERVED


def _chosen(written: str, choices: tuple[str, ...], what: str, at: int) -> str:
    if written.lower() not in choices:
        fixes = spelling_fixes(written[:40], choices) or (f"use one of {', '.join(choices)}",)
        raise Mistake("syntax", f"{quoted(written)} is no {what}", at, *fixes)
    return written.lower()
