"""A state diagram's statements."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Final

from formats.diagram import Direction, Node, Shape
from formats.findings import quoted
from formats.markup import NO_TEXT, Markup, from_text, printable
from formats.mermaid.drafts import Note
from formats.mermaid.labels import Text, from_string, id_for, read_label
from formats.mermaid.source import Mistake, Refusal, Source
from formats.mermaid.state.machine import TERMINAL, Machine, State
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    BLANK,
    doubt_comment,
    expect,
    expect_end,
    read_click,
    read_direction_word,
    read_each,
    unexpected,
)
from formats.mermaid.wrapping import second_diagram

# Mermaid's names take most punctuation, but no hyphen.
_NAME: Final = r"""\[\*\]|(?!")(?:[^\s:;{}%<>&-]++|&(?!lt;)|%(?!%)|-(?=\w))++"""
_STATE: Final = re.compile(rf"{BLANK}*+({_NAME})(?:{BLANK}*+:::{BLANK}*+([\w-]*\w))?")
_ARROW: Final = re.compile(rf"{BLANK}*+(-++>|=++>|→)")
_DESCRIPTION: Final = re.compile(rf"{BLANK}*+:(.*+)")
_OPENING: Final = re.compile(r"\s*+\{")
_END: Final = re.compile(rf"{BLANK}*+(?=[;\n}}#]|%%|\Z)")
# A keyword that is followed by an arrow or a colon is a state that was given its name.
_KEYWORD: Final = re.compile(
    rf"(?i)(?:state|note|classDef|class|style|click|direction)(?={BLANK}++[^\s:;=-])"
    rf"|{ACCESSIBLE_KEYWORD}|hide(?= empty description)|scale(?= ++\d)|stateDiagram(?=(?:-v2)?\s)"
    rf"|mermaid(?={BLANK}++\w[^\n{{]{{0,500}}+\{{)|--(?![->])|[}}#]"
)
_RESERVED: Final = frozenset(("note", "classdef", "class", "style", "click", "default", "scale", "href"))
_NAME_IN_QUOTES: Final = rf'{BLANK}*+"([^"\n]{{1,200}}+)"(?={BLANK}*+[-:{{;\n])'
_ALIAS: Final = rf'(?i){BLANK}++"([^"]*+)"\s*+as(?=\s)'
_MARKER: Final = rf"{BLANK}*+(?:<<|\[\[){BLANK}*+((?i:fork|join|choice)){BLANK}*+(?:>>|\]\])"
_SHAPE_BY_MARKER: Final = {"fork": Shape.FORK, "join": Shape.FORK, "choice": Shape.CHOICE}
_NOTE_SIDE: Final = rf"(?i){BLANK}++(left|right){BLANK}++of(?=\s)"
_NOTE_END: Final = rf"(?im)^{BLANK}*+end{BLANK}*+note\b"
_NAME_FIX: Final = 'give a state with spaces in its name an id: `state "two words" as id`'


def read_statements(machine: Machine) -> None:
    read_each(machine.source, partial(_read_statement, machine))


def _read_statement(machine: Machine, at: int) -> None:
    keyword = machine.source.take(_KEYWORD)
    (_RULES[keyword[0].lower()] if keyword else _read_transition)(machine, at)


def _label(source: Source, written: str, at: int) -> Markup:
    """All text is Markdown here, with or without backticks."""
    text = written.strip()
    if text.startswith('"`') and text.endswith('`"'):
        text = text[2:-2]
    return read_label(source, Text(text, at, is_markdown=not {*"*_\\[`"}.isdisjoint(text)))


def _read_name(machine: Machine, terminal: str = "start") -> State:
    source = machine.source
    found = source.take(_STATE)
    if not found and (string := source.take(re.compile(_NAME_IN_QUOTES))):
        return _state_of_text(machine, string[1], string.start(1))
    if not found:
        raise unexpected(source, "a state", "write a name such as `Idle`, or `[*]`", _NAME_FIX)
    name, at = printable(found[1]), found.start(1)
    if name.lower() in _RESERVED:
        source.repair_keyword(name, at)
    elif not name.isalnum() and name != TERMINAL:
        _doubt_name(source, name, at)
    if "-" in name:
        message = f"{quoted(name)} is read as one name, though Mermaid takes no `-` in one"
        source.repair("name", message, at, "write `_` for `-`")
    state = machine.mention(name, at, terminal)
    if found[2] and name != TERMINAL:
        machine.styling.add_class(name, found[2], found.start(2))
    elif found[2]:
        source.note("not-drawn", "`[*]` takes no class", found.start(2))
    return state


def _state_of_text(machine: Machine, written: str, at: int) -> State:
    name = id_for(written)
    state = machine.mention(name, at)
    if not state.descriptions:
        fix = f'write `state "{written}" as {name}` above, and `{name}` here'
        machine.source.repair("name", f"{quoted(written)} is read as a state's text", at - 1, fix)
        state.descriptions.append(_label(machine.source, written, at))
    return state


def _doubt_name(source: Source, name: str, at: int) -> None:
    doubt_comment(source, name, at, "//")
    if re.match(r"\w++\[(?!\w{0,2}\])", name):
        message = f"as in Mermaid, brackets give a state no label, so {quoted(name)} is a name"
        source.doubt("misread", message, at, 'write `state "text" as id` above, and only the id here')


def _read_description(source: Source) -> Markup:
    found = source.take(_DESCRIPTION)
    if not found:
        return NO_TEXT
    doubt_comment(source, found[1], found.start(1))
    text = found[1].strip()
    is_ended = text.endswith(";") and not re.search(r"[#&]#?\w++;$", text[-40:])
    return _label(source, text[:-1] if is_ended else text, found.start(1))


def _read_transition(machine: Machine, at: int) -> None:
    source = machine.source
    state = _read_name(machine)
    steps = []
    while arrow := source.take(_ARROW):
        source.spend(at, 2)
        if arrow[1] != "-->":
            source.repair("link", f"{quoted(arrow[1])} is read as `-->`", arrow.start(1), "write `-->`")
        if source.peek(_END):
            raise Mistake("no-target", "no state follows this", arrow.start(1), "add it, on the same line")
        if source.text.startswith("|", source.position):
            raise unexpected(source, "a state", "label a transition as `a --> b : text`")
        steps.append((_read_name(machine, "end"), arrow.start(1)))
    label = _read_description(source)
    if steps[1:]:
        source.repair("link", "this is read as a chain of transitions", steps[1][1], "write one on each line")
    for number, (target, arrow_at) in enumerate(steps, 1):
        machine.connect(state, target, label if number == len(steps) else NO_TEXT, arrow_at)
        state = target
    if label and not steps:
        state.descriptions.append(label)
    if source.peek(_END):
        return
    if not steps and source.take(_OPENING):
        source.repair("keyword", "this is read as a composite state", at, "put `state` before its name")
        machine.open(state, at)
    elif following := source.peek(_STATE):
        message = f"as in Mermaid, {quoted(following[1])} is a state of its own"
        doubt_comment(source, following[1], following.start(1), "//")
        source.doubt("two-states", message, following.start(1), _NAME_FIX, "or put `:` before a label")
    else:
        raise unexpected(source, "`-->`, `:` or the end of the line", "write it as `a --> b : text`")


def _read_state(machine: Machine, at: int) -> None:
    source = machine.source
    try:
        state = _read_declaration(machine, at)
        if source.take(_OPENING):
            machine.open(state, at)
        elif not source.peek(_END):
            _pass_over_rest(source)
    except Mistake:
        if source.text[at : source.line_end(at)].rstrip().endswith("{"):
            machine.open(None, at)
        raise


def _pass_over_rest(source: Source) -> None:
    """Mermaid takes any words after `state name`, unless they open a composite state."""
    start, end = source.position, source.line_end(source.position)
    rest = source.text[start:end].strip()
    if "{" in rest or "-->" in rest:
        raise unexpected(source, "`{`, `<<choice>>` or the end of the line", _NAME_FIX)
    fix = "write `<<choice>>`, `<<fork>>` or `<<join>>`" if rest.startswith(("<", "&", "[")) else _NAME_FIX
    if re.search(r'["“”]', rest):
        source.suspect(start)
    source.warn("left-out", f"as in Mermaid, {quoted(rest)} is passed over", start, fix)
    source.position = end


def _read_declaration(machine: Machine, at: int) -> State:
    source = machine.source
    alias = source.take(re.compile(_ALIAS))
    state = _read_name(machine)
    if alias and (title := _label(source, from_string(alias[1], at).written, alias.start(1))):
        state.descriptions.append(title)
    if marker := source.take(re.compile(_MARKER)):
        state.node.shape = _SHAPE_BY_MARKER[marker[1].lower()]
    if description := _read_description(source):
        state.descriptions += [description] if state.descriptions else [from_text(state.node.id), description]
        if not alias:
            source.repair("keyword", "this is read as a description", at, "remove `state` before the name")
    return state


def _read_note(machine: Machine, at: int) -> None:
    source = machine.source
    if alias := source.take(re.compile(_ALIAS)):
        name = expect(source, rf"{BLANK}*+({_NAME})", "a name", 'note "text" as name')[1]
        note_id, label = f"{printable(name)} note", _label(source, alias[1], alias.start(1))
        machine.count_node(at)
        machine.graph.nodes[note_id] = Node(id=note_id, span=source.span(at), label=label, shape=Shape.NOTE)
        return
    side = expect(source, _NOTE_SIDE, "`left of` or `right of`", "note right of Idle : text")
    target = _read_name(machine)
    inline = source.peek(_DESCRIPTION)
    if inline and ":" in inline[1]:
        colon_at = inline.start(1) + inline[1].index(":")
        source.repair("label", "this `:` is read as text", colon_at, "write `#58;` for it")
    label = _read_description(source) if inline else _read_note_lines(source, at)
    if not target.node.id:
        raise Mistake("syntax", "a note cannot stand beside `[*]`", at, "name a state")
    machine.add_note(Note(label, at, target.node.id, Direction(side[1].lower())))


def _read_note_lines(source: Source, at: int) -> Markup:
    start = source.position
    end = re.compile(_NOTE_END).search(source.text, start)
    if not end:
        fixes = "add `end note` below its text", "or write it on one line, after a `:`"
        raise Refusal("unclosed", "this note is not closed", at, *fixes)
    source.position = end.end()
    if end[0].lower().endswith("endnote"):
        source.repair("spacing", "`endnote` is read as `end note`", end.end() - 7, "write `end note`")
    return _label(source, source.text[start : end.start()], start)


def _read_direction(machine: Machine, at: int) -> None:
    machine.open_scopes[-1].direction = read_direction_word(machine.source)
    if not machine.source.peek(_END):
        expect_end(machine.source, "put `direction` on a line of its own")


def _read_click(machine: Machine, at: int) -> None:
    example = 'click Idle "https://example.org" "tooltip"'
    name = expect(machine.source, rf"{BLANK}++({_NAME})", "a state", example)
    machine.clicks.append((name[1], read_click(machine.source, at, example)))
    machine.refer(name[1], name.start(1))


def _pass_over_line(machine: Machine, at: int) -> None:
    machine.source.position = machine.source.line_end(at)


def _read_scale(machine: Machine, at: int) -> None:
    machine.source.note("not-drawn", "as in Mermaid, `scale` has no effect", at)
    _pass_over_line(machine, at)


def _refuse_second_header(machine: Machine, at: int) -> None:
    raise second_diagram(at)


def _refuse_embedded_diagram(machine: Machine, at: int) -> None:
    message = "a diagram inside a state diagram is not supported yet"
    raise Refusal("unsupported-type", message, at, "move it to a file of its own")


_RULES: Final[Mapping[str, Callable[[Machine, int], None]]] = {
    "state": _read_state,
    "note": _read_note,
    "}": Machine.close,
    "--": Machine.divide,
    "direction": _read_direction,
    "classdef": Machine.read_class_definition,
    "class": Machine.read_class,
    "style": Machine.read_style,
    "click": _read_click,
    "acctitle": Machine.read_accessible_text,
    "accdescr": Machine.read_accessible_text,
    "#": _pass_over_line,
    "hide": _pass_over_line,  # empty descriptions are never drawn
    "scale": _read_scale,
    "statediagram": _refuse_second_header,
    "mermaid": _refuse_embedded_diagram,
}
