"""A use case diagram's statements."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Final

from formats.diagram import Edge, Head, Line, Shape
from formats.findings import quoted
from formats.markup import Markup, from_text
from formats.mermaid.drafts import Note
from formats.mermaid.entries import read_entries
from formats.mermaid.labels import from_string, read_label
from formats.mermaid.source import Mistake, Source
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    BLANK,
    STATEMENT_END,
    expect,
    expect_end,
    read_direction_word,
    read_each,
    unexpected,
)
from formats.mermaid.usecase.cast import Cast, Member, Part

_KEYWORD: Final = re.compile(
    rf"(?:actor|systemBoundary|direction|classDef|class|style)(?={BLANK}++[\w\"'])|end(?=\s|\Z)(?!{BLANK}*+[-.]{{2}})"
    rf"|note(?={BLANK}++for\b)|json(?={BLANK}++\w++{BLANK}*+@)|{ACCESSIBLE_KEYWORD}"
)
_RESERVED: Final = frozenset(
    (
        "actor",
        "end",
        "note",
        "json",
        "class",
        "style",
        "direction",
        "include",
        "extend",
        "for",
        "systemBoundary",
    )
)
_STRING: Final = r""""(?P<double>`[^`]*+`|[^"\n]*+)"|'(?P<single>[^'\n]*+)'"""
_NAME: Final = re.compile(rf"{BLANK}*+(?:(?P<id>\w++)|{_STRING})")
_LABELS: Final = {
    Shape.ELLIPSE: re.compile(rf"{BLANK}*+\((?:{BLANK}*+(?:{_STRING}){BLANK}*+|(?P<bare>[^()\n]++))\)"),
    Shape.BOX: re.compile(rf"{BLANK}*+\[(?:{BLANK}*+(?:{_STRING}){BLANK}*+|(?P<bare>[^\[\]\n]++))\]"),
}
_SETTINGS: Final = re.compile(rf"{BLANK}*+@\{{")
_STEREOTYPE: Final = re.compile(rf"{BLANK}*+<<([^<>\n]++)>>")
_CLASSES: Final = re.compile(rf"{BLANK}*+:::([\w-]*\w(?:,[\w-]*\w)*+)")
_COMMA: Final = re.compile(rf"{BLANK}*+,")
_RELATION: Final = re.compile(
    rf"{BLANK}*+(?:(?P<id>\w++)@{BLANK}*+)?"
    rf"(?:\.\.>{BLANK}*+:{BLANK}*+(?P<word>(?i:include|extend))\b|(?P<tail>[<ox]?)(?P<dashes>--++)(?P<head>\|>|[>ox]?))"
)
_INNER_LABEL: Final = re.compile(
    rf"{BLANK}*+(?:(?:{_STRING}){BLANK}*+|(?P<bare>(?:[^\n\"-]|-(?!-))++))(?P<dashes>--++)(?P<head>[>ox]?)"
)
_HEADS: Final = {
    **dict.fromkeys("<>", Head.OPEN_ARROW),
    "": Head.NONE,
    "o": Head.CIRCLE,
    "x": Head.CROSS,
    "|>": Head.HOLLOW_TRIANGLE,
}
_MAX_RANKS: Final = 10
_RELATION_FIXES: Final = (
    "write a relation as `a --> b`, `a -- text --> b`, `a --|> b` or `a ..> : include b`",
    'give a name with spaces an id: `id("two words")`',
)


def read_statements(cast: Cast) -> None:
    read_each(cast.source, partial(_read_statement, cast), (";", "%%"))


def _read_statement(cast: Cast, at: int) -> None:
    keyword = cast.source.take(_KEYWORD)
    (_RULES[keyword[0]] if keyword else _read_use_case)(cast, at)
    expect_end(cast.source, *_RELATION_FIXES)


def _label(source: Source, found: re.Match[str]) -> Markup:
    written = found["double"] or found["single"] or found.groupdict().get("bare") or ""
    return read_label(source, from_string(written, found.start()))


def _id_of(name: re.Match[str]) -> str:
    """A name in quotes is known by its text, with `_` for all that is no letter or digit."""
    return name["id"] or re.sub(r"\W", "_", (name["double"] or name["single"] or " ").strip("`"))


def _read_member(cast: Cast, part: Part | None) -> Member:
    """A name, and its label, settings, stereotype and classes. `part` is what a keyword said it is."""
    source = cast.source
    name = source.take(_NAME)
    if not name:
        raise unexpected(source, "a name", 'write `id`, `id("label")` or `"label"`')
    at = name.end() - len(name[0].lstrip())
    if name["id"] in _RESERVED:
        source.repair_keyword(name["id"], at)
    member = cast.mention(_id_of(name), at)
    if part:
        cast.declare(member, part, at)
    if not name["id"] and not member.node.label:
        member.node.label = _label(source, name)
    for shape, pattern in _LABELS.items():
        if label := source.take(pattern):
            if '"' in (label["bare"] or ""):
                source.suspect(at)
            cast.declare(member, part or member.part or Part.USE_CASE, at)
            cast.relabel(member, _label(source, label), at)
            member.node.shape = shape
            break
    if source.take(_SETTINGS):
        member.entries |= read_entries(source)
    if stereotype := source.take(_STEREOTYPE):
        member.stereotype = read_label(source, from_string(stereotype[1], stereotype.start(1)))
    _read_classes(cast, member)
    return member


def _read_classes(cast: Cast, member: Member) -> None:
    if classes := cast.source.take(_CLASSES):
        cast.source.spend(classes.start(), classes[1].count(","))
        for name in classes[1].split(","):
            cast.styling.add_class(member.node.id, name, classes.start(1))


def _read_use_case(cast: Cast, at: int) -> None:
    source = cast.source
    name = source.take(_NAME)
    if name and not cast.open_boundaries and source.take(_SETTINGS):
        entries = read_entries(source)
        if source.peek(STATEMENT_END):
            cast.settings.append((_id_of(name), entries))
            cast.refer(_id_of(name), at)
            return
    source.position = at
    member = _read_member(cast, None)
    if not _read_relation(cast, member):
        cast.house(member, at)


def _read_actors(cast: Cast, at: int) -> None:
    while True:
        cast.source.spend(at)
        actor = _read_member(cast, Part.ACTOR)
        cast.house(actor, at)
        if not cast.source.take(_COMMA):
            break
    _read_relation(cast, actor)


def _read_relation(cast: Cast, start: Member) -> bool:
    source = cast.source
    found = source.take(_RELATION)
    if not found:
        return False
    at = found.end() - len(found[0].lstrip())
    edge = Edge(source=start.node.id, target="", span=source.span(at), id=found["id"])
    if found["word"]:
        edge.line, edge.head, edge.label = (
            Line.DASHED,
            Head.OPEN_ARROW,
            from_text(f"«{found['word'].lower()}»"),
        )
    else:
        stroke = found
        if found["dashes"] == "--" and not found["head"] and (inner := source.take(_INNER_LABEL)):
            stroke, edge.label = inner, _label(source, inner)
        edge.tail, edge.head = _HEADS[found["tail"]], _HEADS[stroke["head"]]
        edge.min_ranks = min(len(stroke["dashes"]) - 1, _MAX_RANKS)
    if source.peek(STATEMENT_END):
        raise Mistake("no-target", "nothing follows this", at, "add its other end, on the same line")
    edge.target = _read_member(cast, None).node.id
    if edge.id and cast.edge_by_name.setdefault(edge.id, edge) is not edge:
        raise Mistake("duplicate", f"two relations are called {quoted(edge.id)}", at, "rename one of them")
    cast.add_edge(edge, at)
    if cast.open_boundaries:
        source.repair(
            "link", "this relation is read as standing below the boundary", at, "move it below `end`"
        )
    return True


def _read_boundary(cast: Cast, at: int) -> None:
    is_nested = bool(cast.open_boundaries)
    cast.open_boundaries.append((None, at))  # even if this line is broken, or its `end` would be too
    if is_nested:
        raise Mistake("syntax", "a boundary cannot hold another", at, "add `end` above this line")
    cast.open_boundaries[-1] = _read_member(cast, Part.BOUNDARY), at


def _read_end(cast: Cast, at: int) -> None:
    if not cast.open_boundaries:
        fix = "remove it, or add the `systemBoundary` line that it closes"
        raise Mistake("stray-end", "this `end` closes no boundary", at, fix)
    cast.open_boundaries.pop()


def _read_note(cast: Cast, at: int) -> None:
    pattern = rf"{BLANK}++for{BLANK}++(?P<id>\w++){BLANK}*+(?:{_STRING}|(?P<bare>[^\s\"'].*+))"
    found = expect(cast.source, pattern, "a name and a text", 'note for id "text"')
    cast.add_note(Note(_label(cast.source, found), at, found["id"]))


def _read_table(cast: Cast, at: int) -> None:
    from formats.mermaid.usecase.tables import read_table

    name = expect(cast.source, rf"{BLANK}++(\w++){BLANK}*+@{BLANK}*+(?=\{{)", "`{`", 'json id@{"key": 1}')[1]
    member = cast.mention(name, at)
    read_table(cast.source, member.node)
    cast.declare(member, Part.TABLE, at)
    _read_classes(cast, member)


def _read_direction(cast: Cast, at: int) -> None:
    cast.graph.direction = read_direction_word(cast.source)


_RULES: Final[Mapping[str, Callable[[Cast, int], None]]] = {
    "actor": _read_actors,
    "systemBoundary": _read_boundary,
    "end": _read_end,
    "note": _read_note,
    "json": _read_table,
    "direction": _read_direction,
    "classDef": Cast.read_class_definition,
    "class": Cast.read_class,
    "style": Cast.read_style,
    "accTitle": Cast.read_accessible_text,
    "accDescr": Cast.read_accessible_text,
}
