"""Mermaid entity relationship diagrams."""

import re
from typing import Final

from formats.diagram import PLAIN, Column, Edge, Graph, Head, Line, Look, Node, Record, RecordKind, Row
from formats.findings import quoted
from formats.markup import Markup, printable
from formats.mermaid.config import Config
from formats.mermaid.nesting import Nesting
from formats.mermaid.records.chart import Chart
from formats.mermaid.records.texts import read_markdown, with_generics
from formats.mermaid.source import Mistake, Source
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    BLANK,
    STATEMENT_END,
    expect,
    expect_end,
    read_direction_word,
    read_each,
    repair_ending,
    unexpected,
)

_HEADS: Final = {  # a longer spelling comes before one that it starts with
    **dict.fromkeys(("|o", "o|", "one or zero", "zero or one"), Head.ZERO_OR_ONE),
    **dict.fromkeys(("}|", "|{", "one or more", "one or many", "many(1)", "1+"), Head.ONE_OR_MORE),
    **dict.fromkeys(("}o", "o{", "zero or more", "zero or many", "many(0)", "0+", "many"), Head.ZERO_OR_MORE),
    **dict.fromkeys(("||", "only one", "one", "1"), Head.EXACTLY_ONE),
    "u": Head.FILLED_DIAMOND,  # the parent in a multi-dimensional model
}
_LINES: Final = {
    **dict.fromkeys(("--", "to"), Line.SOLID),
    **dict.fromkeys(("..", ".-", "-.", "optionally to"), Line.DASHED),
}
_PRIMARY: Final = Look(bold=True)
_CARDINALITY: Final = "|".join(
    re.escape(each) + r"\b" * each[-1].isalnum() * (each[0] not in "|}") for each in _HEADS
)
_RELATION: Final = (
    rf"(?i){BLANK}*+({_CARDINALITY}){BLANK}*+({'|'.join(map(re.escape, _LINES))}){BLANK}*+({_CARDINALITY})"
)
_WORD: Final = r"(?:[\w*.-]|[^\x00-\x7f\s])++"
_NAME: Final = rf'{BLANK}*+(?:"(?P<quoted>[^"\n]*+)"|(?P<bare>{_WORD}))'
_ALIAS: Final = rf'{BLANK}*+\[{BLANK}*+(?:"(?P<quoted>[^"\n]*+)"|(?P<bare>[^\[\]"\n]++)){BLANK}*+\]'
_KEYWORD: Final = (
    rf"(?i)(?:classDef|class|style|subgraph|direction)(?={BLANK}++[\w\"])|{ACCESSIBLE_KEYWORD}"
    rf"|(?:end|erDiagram)(?={STATEMENT_END.pattern})"
)
_RESERVED: Final = frozenset(("class", "classdef", "style", "subgraph", "end", "one", "many", "to"))
_REJECTED_IN_ATTRIBUTE: Final = r"""[:;/#'<]|--|,$|\d,\s|^\(|\\$"""
_KEY: Final = r"(?i:[PFU]K)(?![^\s,\"}])"
_ATTRIBUTE_WORD: Final = r'`[^`\n]++`|(?:[^\s"{}(~]|\([^()\n]*+\)|~[^\n"]*~|[(~])++'
_ATTRIBUTE: Final = rf"""(?x) (?P<first> {_ATTRIBUTE_WORD} )
    (?: {BLANK}++ (?! {_KEY} | %% ) (?P<second> {_ATTRIBUTE_WORD} ) )?
    (?P<keys> (?: {BLANK}*+ ,? {BLANK}*+ {_KEY} )*+ ) (?: \s*+ "(?P<comment>[^"]*+)" )?"""
_STATEMENT_LINE: Final = rf"(?i:{_NAME}(?:\[[^\]\n]*+\])?{BLANK}*+(?:\{{|(?:{_CARDINALITY})[-.]{{2}}))"
_BARE_LABEL: Final = rf'{BLANK}*+((?:[^\n:;{{}}|"\[\]%]|%(?!%))++){STATEMENT_END.pattern}'
# A sign that no name holds, or a keyword among several words.
_REJECTED_IN_LABEL: Final = (
    r"(?i)[^\w\s*.\-\x80-\U0010ffff]"
    r"|^(?=\S++\s++\S).*?(?<!\S)(?:many|one|to|1|end|style|class|classDef|subgraph)\b"
)
_RELATION_FIX: Final = "write a relationship as `A ||--o{ B : label`"
_ATTRIBUTE_FIX: Final = 'write an attribute as `type name PK, FK "comment"`, one on each line'


def read_entities(source: Source, config: Config) -> Graph:
    """Read from just after the word `erDiagram`."""
    return _Reader(source).read(config)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source, self._chart, self._nesting = source, Chart(source), Nesting(source)
        self._aliased: set[str] = set()
        self._words_end = 0  # of the stray words that were last reported
        self._chart.rules |= {
            "subgraph": self._open_subgraph,
            "end": self._nesting.close,
            "direction": self._read_direction,
            "erdiagram": self._chart.refuse_second_header,
        }

    def read(self, config: Config) -> Graph:
        read_each(self._source, self._read_statement, (";", "%%"))
        self._nesting.report_unclosed()
        while self._nesting.innermost:
            self._nesting.close(len(self._source.text))
        self._nesting.set_parents(self._chart.graph.nodes)
        return self._chart.complete(config, "er", "A ||--o{ B : has")

    def _read_statement(self, at: int) -> None:
        source = self._source
        if keyword := source.take(re.compile(_KEYWORD)):
            self._chart.rules[keyword[0].lower()](at)
            return
        if not source.peek(re.compile(_NAME)):
            mistake = unexpected(
                source,
                "the name of an entity",
                "write a name of letters, digits, `_` and `-`, or put it in double quotes",
            )
            source.take(re.compile(r"\{[^{}]*+\}"))
            raise mistake
        node = self._read_entity()
        if (alias := source.take(re.compile(_ALIAS))) and node.id not in self._aliased:
            self._aliased.add(node.id)
            node.label = self._read_text(alias)
            if re.search(r"[(){}|]", alias["bare"] or ""):
                message = f"the label is read as {quoted(alias['bare'])}"
                source.repair("label", message, alias.start("bare"), "put it in double quotes")
        self._chart.read_class_suffix(node.id)
        if relation := source.take(re.compile(_RELATION)):
            self._read_relation(node, relation, at)
        elif opening := source.take(re.compile(r"\s*+\{")):
            if "\n" in opening[0]:
                source.repair(
                    "spacing", "this `{` is read as following the name", opening.end() - 1, "move it up"
                )
            node.span = source.span(at)
            self._read_attributes(node)
        else:
            self._expect_end("a relationship or `{`")

    def _expect_end(self, expected: str) -> None:
        """Mermaid takes further words on the line for further entities."""
        source = self._source
        if source.peek(STATEMENT_END) or source.position < self._words_end:
            return
        words = source.peek(re.compile(rf'(?:{BLANK}++(?:{_WORD}|"[^"\n]*+"))++{BLANK}*+(?=[\n{{|}}]|\Z)'))
        if not words:
            mistake = unexpected(
                source, expected, _RELATION_FIX, "put a name with other signs in double quotes"
            )
            source.take(re.compile(r"[^{}\n]*+\{[^\S\n]*+\n[^{}]*+\}"))
            raise mistake
        message = f"as in Mermaid, each further word on the line is an entity: {quoted(words[0].strip())}"
        source.doubt("stray-word", message, source.position, "put a name or label of several words in quotes")
        self._words_end = words.end()

    def _read_entity(self) -> Node:
        found = expect(self._source, _NAME, "the name of an entity", "A ||--o{ B : label")
        name, at = printable(found["bare"] or found["quoted"]), found.end() - len(found[0].lstrip())
        if found["bare"] and name.lower() in _RESERVED:
            self._source.repair_keyword(name, at)
        elif name == "--":
            self._source.suspect(at)
        self._nesting.mention(name)
        if name not in self._chart.graph.nodes:
            node = Node(id=name, span=self._source.span(at), record=Record(RecordKind.ENTITY))
            self._chart.add(node, at).label = self._read_text(found)
        return self._chart.graph.nodes[name]

    def _read_text(self, found: re.Match[str]) -> Markup:
        return read_markdown(self._source, found["bare"] or found["quoted"], found.start())

    def _read_relation(self, start: Node, relation: re.Match[str], at: int) -> None:
        source, example = self._source, 'A ||--o{ B : "label"'
        end = self._read_entity()
        self._chart.read_class_suffix(end.id)
        expect(source, rf"{BLANK}*+:", "`:` and a label", example)
        label = self._read_label(example)
        tail, line, head = (part.lower() for part in relation.groups())
        edge = Edge(source=start.id, target=end.id, span=source.span(at), label=label, line=_LINES[line])
        edge.tail, edge.head = _HEADS[tail], _HEADS[head]
        self._chart.add_edge(edge, at)
        self._expect_end("the end of the statement")

    def _read_label(self, example: str) -> Markup:
        source = self._source
        words = source.peek(re.compile(_BARE_LABEL))
        if words and re.search(r"\s(?://|#)", words[1]):
            source.suspect(words.start(1))
        if words and re.search(_REJECTED_IN_LABEL, words[1]):
            source.position, written = words.end(), words[1].rstrip()
            message = f"the label is read as {quoted(written)}"
            source.repair("label", message, words.start(1), "put it in double quotes")
            return read_markdown(source, written, words.start(1))
        return self._read_text(expect(source, _NAME.replace(r'[^"\n]', '[^"]'), "a label", example))

    def _read_attributes(self, node: Node) -> None:
        source, opens_at = self._source, self._source.position - 1
        first_line_end = source.line_end(opens_at)
        while gap := source.take(re.compile(r"(?:\s++|%%.*+)*+")):
            at = source.position
            source.spend(at)
            if (ending := gap[0].partition("\n")[0].strip()).startswith("%%"):
                repair_ending(source, gap.start() + gap[0].index(ending))
            if source.take(re.compile(r"\}")):
                return
            if at == len(source.text) or ("\n" in gap[0] and source.peek(re.compile(_STATEMENT_LINE))):
                source.position = gap.start()
                message = f"the attributes of {quoted(node.id)} are not closed"
                raise Mistake("unclosed", message, opens_at, "add `}` below the last one")
            found = source.take(re.compile(_ATTRIBUTE))
            if found and "\n" not in gap[0] and at > first_line_end:
                message = f"as in Mermaid, {quoted(found[0])} is a further attribute"
                source.doubt(
                    "stray-word", message, at, "put it on a line of its own, or in quotes as a comment"
                )
            if not found:
                mistake = unexpected(source, "an attribute", _ATTRIBUTE_FIX)
                source.error(mistake.code, mistake.message, mistake.at, *mistake.fixes)
                source.take(re.compile(r"(?:\{[^{}\n]*+\}|[^\n}])++"))
            elif node.record:
                node.record.compartments = node.record.compartments or [[]]
                self._chart.add_row(node.record.compartments[0], self._row(found), at)
            else:
                self._report_lost_attributes(node, at)

    def _row(self, found: re.Match[str]) -> Row:
        source, at = self._source, found.start()
        source.spend(at, found[0].count("~"))
        kind, name = (found["first"], found["second"]) if found["second"] else ("", found["first"])
        if (
            not kind
            or any(re.search(_REJECTED_IN_ATTRIBUTE, word) for word in (kind, name) if word[0] != "`")
            or (found["comment"] or "").endswith("\\")
        ):
            source.suspect(at)
        if not kind:
            source.repair("attribute", f"{quoted(name)} is read as a name without a type", at, _ATTRIBUTE_FIX)
        keys = found["keys"].upper().replace(",", " ").split()
        if len(keys) > found["keys"].count(",") + 1:
            source.repair(
                "attribute", "the keys are read as if commas stood between them", at, _ATTRIBUTE_FIX
            )
        written = {
            Column.KEYS: ", ".join(keys),
            Column.TEXT: with_generics(name.strip("`")),
            Column.TYPE: with_generics(kind.strip("`")),
            Column.COMMENT: found["comment"],
        }
        texts = {column: read_markdown(source, text, at) for column, text in written.items() if text}
        return Row(name, source.span(at), texts, _PRIMARY if "PK" in keys else PLAIN)

    def _open_subgraph(self, at: int) -> None:
        source, example = self._source, "subgraph id[Title]"
        try:
            node = self._read_entity()
        except Mistake:
            self._nesting.is_doubtful = True
            raise
        if node.record and node.record.compartments:
            self._report_lost_attributes(node, at)
        node.record, node.is_container, node.span = None, True, source.span(at)
        self._nesting.open(node, at)
        if title := source.take(re.compile(_ALIAS)):
            node.label = self._read_text(title)
        expect_end(source, f"write it as `{example}`")

    def _report_lost_attributes(self, node: Node, at: int) -> None:
        message = f"{quoted(node.id)} is a subgraph, so attributes of that name are left out"
        self._source.warn("left-out", message, at, "give the subgraph and the entity different names")

    def _read_direction(self, at: int) -> None:
        block = self._nesting.innermost
        (block.subgraph if block else self._chart.graph).direction = read_direction_word(self._source)
        expect_end(self._source, "write it as `direction LR`")
