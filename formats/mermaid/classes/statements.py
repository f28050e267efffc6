"""A class diagram's statements."""

import re
from typing import Final, NamedTuple

from formats.diagram import Edge, Graph, Head, Line
from formats.findings import quoted
from formats.markup import NO_TEXT, Markup, printable
from formats.mermaid.classes.chart import Class, ClassChart
from formats.mermaid.config import Config
from formats.mermaid.labels import from_string, plain_text, read_label
from formats.mermaid.source import Mistake, Source
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    BLANK,
    STATEMENT_END,
    Click,
    doubt_comment,
    expect,
    expect_end,
    read_click,
    read_each,
    unexpected,
)

_HEADS: Final = {
    "": Head.NONE,
    **dict.fromkeys(("<|", "|>"), Head.HOLLOW_TRIANGLE),
    **dict.fromkeys(("<", ">"), Head.OPEN_ARROW),
    "*": Head.FILLED_DIAMOND,
    "o": Head.HOLLOW_DIAMOND,
    "()": Head.LOLLIPOP,
}
_HEAD: Final = r"<\||\|>|[<>*]|o\b|\(\)"
_ARROW: Final = rf"(?:(?P<tail>{_HEAD}){BLANK}*+)?(?P<line>--|\.\.)(?:{BLANK}*+(?P<head>{_HEAD}))?"
_RELATION: Final = rf'{BLANK}*+(?:"(?P<start>[^"]*+)"{BLANK}*+)?{_ARROW}(?:{BLANK}*+"(?P<end>[^"]*+)")?'
_WORD: Final = r"(?:\w|-(?![-.])|\.(?!\.))++"
_GENERIC: Final = r"~[^~\n]*+(?:(?<=\w)~(?=\w)(?!o\b)[^~\n]*+)*+~++"
_ONE_WORD: Final = rf"{BLANK}*+(?:`(?P<quoted>[^`]++)`|(?P<bare>{_WORD}))(?P<generic>{_GENERIC})?"
_NAME: Final = _ONE_WORD.replace(_WORD, rf"{_WORD}(?:{BLANK}++(?!o\b)(?=\w){_WORD})*+")
_KEYWORD: Final = (
    rf"(?:classDef|cssClass|class|namespace|note|style|direction|click|link|callback)(?={BLANK}++[\w\"`])"
    rf"(?!{BLANK}++o{BLANK}*+[-.]{{2}})|{ACCESSIBLE_KEYWORD}|classDiagram\b|<<|\}}"
)
_RESERVED: Final = frozenset(
    (
        "class",
        "classDef",
        "cssClass",
        "namespace",
        "note",
        "style",
        "click",
        "link",
        "callback",
        "call",
        "href",
    )
)
_STRING: Final = r'\s*+"([^"]*+)"'
_LABEL: Final = rf'{BLANK}*+\[{BLANK}*+"([^"]*+)"{BLANK}*+\]'
_AFTER_COLON: Final = (
    rf"{BLANK}*+:(?!::){BLANK}*+((?:[^\n;#&]++|[#&](?:#?\w++;)?+|;(?!{BLANK}*+(?:\n|\Z)))*+)"
)
_ANNOTATION: Final = rf"{BLANK}*+([^<>\n]++)>>"
_BRACED_BODY: Final = r"((?:[^{}]++|\{[^{}\n]*+\})*+)(\})"
_BODY_LINE: Final = r"\S.*+"
_STATEMENT_LINE: Final = r"(?m)^[ \t]*+(?:(?:class|namespace|note) |[\w`][^\n(:]*?(?:--|[|< ]\.\.))"
_RELATION_FIX: Final = (
    'write a relation as `A "1" --> "*" B : label`, with an arrow such as `<|--`, `*--` or `..>`'
)


class _Name(NamedTuple):
    id: str
    generic: str
    at: int


class _Block(NamedTuple):
    namespace: str | None  # the one around it, if its header is broken
    at: int


class ClassReader:
    def __init__(self, source: Source, config: Config) -> None:
        self._source, self._config = source, config
        self._chart = chart = ClassChart(source)
        self._open: list[_Block] = []
        self._clicks: list[tuple[str, Click]] = []
        chart.rules |= {
            "class": self._read_class,
            "namespace": self._read_namespace,
            "}": self._close_namespace,
            "note": self._read_note,
            "<<": self._read_annotation,
            "cssclass": self._read_css_class,
            "click": self._read_click,
            "link": self._read_click,
            "callback": self._read_callback,
            "classdiagram": chart.refuse_second_header,
        }

    def read(self) -> Graph:
        source, chart = self._source, self._chart
        read_each(source, self._read_statement, (";",))
        if self._open and not source.is_partial:
            source.error(
                "unclosed", "this namespace is not closed", self._open[-1].at, "add `}` below its classes"
            )
        chart.settle(
            is_nested=self._config.is_on("class.hierarchicalNamespaces", default=True),
            hides_empty=self._config.is_on("class.hideEmptyMembersBox"),
        )
        for name, (url, tooltip) in self._clicks:
            if node := chart.graph.nodes.get(name):
                node.link, node.tooltip = url or node.link, tooltip or node.tooltip
        return chart.complete(self._config, "class", "class Name")

    @property
    def _namespace(self) -> str | None:
        return self._open[-1].namespace if self._open else None

    def _read_statement(self, at: int) -> None:
        source = self._source
        if keyword := source.take(re.compile(_KEYWORD)):
            self._chart.rules[keyword[0].lower()](at)
            return
        first = self._read_name(_NAME, "class Name")
        if relation := source.take(re.compile(_RELATION)):
            self._read_relation(first, relation)
        elif member := self._read_after_colon():
            self._chart.add_member(self._chart.mention(*first), member[1].strip(), member.start(1))
        elif source.peek(STATEMENT_END):
            self._chart.refer(first.id, at)
        elif body := source.peek(re.compile(r"[^\S\n]*+\{[^{}]*+\}")):
            source.position = body.end()
            raise Mistake("syntax", "this body belongs to no class", at, "write it as `class Name {`")
        else:
            raise unexpected(source, "a relation or `: member`", _RELATION_FIX)

    def _read_name(self, pattern: str, example: str) -> _Name:
        found = expect(self._source, pattern, "the name of a class", example)
        name = found["quoted"] or "".join(found["bare"].split())  # Mermaid joins words
        self._source.spend(found.start(), found[0].count("~"))
        if found["bare"] in _RESERVED:
            self._source.repair_keyword(name, found.start("bare"))
        elif found["bare"] and " " in found["bare"]:
            self._doubt_words(found["bare"], found.start("bare"))
        return _Name(
            printable(name), found["generic"] or "", found.start("quoted" if found["quoted"] else "bare")
        )

    def _doubt_words(self, words: str, at: int) -> None:
        if parent := re.fullmatch(r"(\w++) ++(?:(extends)|implements) ++(\w++)", words):
            relation = f"{parent[3]} {'<|--' if parent[2] else '<|..'} {parent[1]}"
            message = f"as in Mermaid, {quoted(words)} is one name"
            self._source.doubt("misread", message, at, f"write {quoted(relation)} on a line of its own")

    def _read_after_colon(self) -> re.Match[str] | None:
        source = self._source
        found = source.take(re.compile(_AFTER_COLON))
        if found:
            doubt_comment(source, found[1], found.start(1))
            if sign := re.search(
                r"(?<!:):(?!:)|;", re.sub(r"[#&]#?\w++;", lambda code: " " * len(code[0]), found[1])
            ):
                code, fix = ("semicolon", "#59;") if sign[0] == ";" else ("label", "#58;")
                at = found.start(1) + sign.start()
                source.repair(code, f"this `{sign[0]}` is read as text", at, f"write `{fix}` for it")
        return found

    def _read_text(self, found: re.Match[str] | None, group: int | str = 1) -> Markup:
        if not found or not found[group]:
            return NO_TEXT
        return read_label(self._source, from_string(found[group], found.start(group)))

    def _read_relation(self, first: _Name, relation: re.Match[str]) -> None:
        source, chart = self._source, self._chart
        if not source.peek(re.compile(_NAME)):
            raise unexpected(source, "the name of a class", _RELATION_FIX)
        second = self._read_name(_NAME, "A --> B")
        label = self._read_after_colon()
        expect_end(source, _RELATION_FIX)
        heads = _HEADS[relation["tail"] or ""], _HEADS[relation["head"] or ""]
        start, end = (
            chart.add_lollipop(name.id, other.id, name.at)
            if marks == (Head.LOLLIPOP, Head.NONE)
            else chart.mention(*name).node
            for name, other, marks in ((first, second, heads), (second, first, heads[::-1]))
        )
        edge = Edge(source=start.id, target=end.id, span=source.span(first.at), tail=heads[0], head=heads[1])
        edge.line = Line.SOLID if relation["line"] == "--" else Line.DASHED
        edge.label = self._read_text(label)
        edge.end_labels = self._read_text(relation, "start"), self._read_text(relation, "end")
        chart.add_edge(edge, first.at)

    def _read_class(self, at: int) -> None:
        source, chart = self._source, self._chart
        known = chart.mention(*self._read_name(_NAME, "class Name"))
        known.node.span, known.namespace = source.span(at), self._namespace or known.namespace
        known.node.label = self._read_text(source.take(re.compile(_LABEL))) or known.node.label
        chart.read_class_suffix(known.node.id)
        while annotation := source.take(re.compile(rf"{BLANK}*+<<{_ANNOTATION}")):
            source.spend(annotation.start())
            chart.annotate(known, annotation[1], annotation.start(1))
        if source.take(re.compile(r"\s*+\{")):
            self._read_body(known)
        elif not source.peek(STATEMENT_END) and not source.peek(re.compile(rf"{BLANK}*+\}}")):
            fix = 'write it as `class Name["label"]:::style { … }`, and a name with other signs in backticks'
            mistake = unexpected(source, "`{` or the end of the statement", fix)
            source.take(re.compile(r"[^{}\n]*+\{[^{}]*+\}"))
            raise mistake

    def _read_body(self, owner: Class) -> None:
        source, opens_at = self._source, self._source.position - 1
        body = source.take(re.compile(r"([^{}]*+)(\}?)"))
        assert body, "the pattern matches the empty text"
        braced = None if body[2] else re.compile(_BRACED_BODY).match(source.text, body.start())
        if braced and not re.compile(_STATEMENT_LINE).search(source.text, *braced.span()):
            fix = "write `#123;` and `#125;` for braces"
            source.repair("label", "the braces in this member are read as text", body.end(), fix)
            body, source.position = braced, braced.end()
        if not body[2]:
            raise self._broken_body(owner, opens_at)
        for line in re.compile(_BODY_LINE).finditer(source.text, *body.span(1)):
            source.spend(line.start())
            doubt_comment(source, line[0], line.start(), "%%|^//")
            try:
                self._chart.add_member(owner, line[0].rstrip(), line.start())
            except Mistake as mistake:
                source.error(mistake.code, mistake.message, mistake.at, *mistake.fixes)

    def _broken_body(self, owner: Class, opens_at: int) -> Mistake:
        """The cursor is at a second `{`, or at the end. It is left where reading can go on."""
        source, stop = self._source, self._source.position
        statement = re.compile(_STATEMENT_LINE).search(source.text, opens_at, stop)
        if statement or stop == len(source.text):
            source.position = statement.start() - 1 if statement else stop
            message = f"the body of {quoted(owner.node.id)} is not closed"
            return Mistake("unclosed", message, opens_at, "add `}` below its last member")
        source.take(re.compile(r"(?:\{[^{}]*+\}[^{}]*+)++\}"))
        return Mistake("syntax", "a member cannot hold `{`", stop, "write `#123;` and `#125;` for braces")

    def _read_namespace(self, at: int) -> None:
        source, example = self._source, 'namespace Name["label"] {'
        try:
            name = self._read_name(_NAME, example).id
            label = self._read_text(source.take(re.compile(_LABEL)))
            expect(source, r"\s*+\{", "`{`", example)
        except Mistake:
            if source.take(re.compile(r"[^{\n]*+\{")):  # or its `}` would be a second error
                self._open.append(_Block(self._namespace, at))
            raise
        self._open.append(_Block(self._chart.declare_namespace(name, self._namespace, label, at), at))

    def _close_namespace(self, at: int) -> None:
        if self._open:
            self._open.pop()
        elif not self._source.is_partial:
            raise Mistake("stray-end", "this `}` closes nothing", at, "remove it")

    def _read_note(self, at: int) -> None:
        source, example = self._source, 'note for Name "text"'
        target = self._read_name(_NAME, example).id if source.take(re.compile(rf"{BLANK}++for\b")) else None
        text = expect(source, _STRING, "a text in double quotes", example)
        if not source.peek(STATEMENT_END):
            source.suspect(at)
        self._chart.write_note(self._read_text(text), target, self._namespace, at)

    def _read_annotation(self, at: int) -> None:
        example = "<<interface>> Name"
        annotation = expect(self._source, _ANNOTATION, "an annotation and `>>`", example)
        self._chart.annotate(self._chart.mention(*self._read_name(_NAME, example)), annotation[1], at)
        expect_end(self._source, f"write it as `{example}`")

    def _read_css_class(self, at: int) -> None:
        example = 'cssClass "A,B" name'
        listed = expect(self._source, _STRING, "names in double quotes", example)
        names, _ = self._chart.read_list("the name of a style class", example)
        expect_end(self._source, f"write it as `{example}`")
        self._chart.give_classes((name.partition("~")[0].strip() for name in listed[1].split(",")), names, at)

    def _read_click(self, at: int) -> None:
        example = 'link Name "https://example.org" "tooltip"'
        name = self._read_name(_ONE_WORD, example).id
        self._add_click(name, read_click(self._source, at, example), at)

    def _read_callback(self, at: int) -> None:
        source, example = self._source, 'callback Name "function" "tooltip"'
        name = self._read_name(_ONE_WORD, example).id
        found = expect(source, rf'{_STRING}(?:{BLANK}++"([^"]*+)")?', "a name in double quotes", example)
        source.note("not-drawn", "a draw.io file runs no callbacks", at, "give a link instead")
        self._add_click(name, Click(None, plain_text(found[2] or "") or None), at)

    def _add_click(self, name: str, click: Click, at: int) -> None:
        self._chart.refer(name, at)
        self._clicks.append((name, click))
