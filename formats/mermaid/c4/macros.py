"""The macros that Mermaid has from C4-PlantUML: `Person(…)`, `Rel(…)` and so on."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Final

from formats.diagnostics import spelling_fixes
from formats.diagram import Border, Element, Look, Shape, Tier
from formats.findings import quoted
from formats.markup import NO_TEXT, Markup, printable, to_text
from formats.mermaid.c4.model import Item, Model, Relation, Sort, set_heads
from formats.mermaid.labels import Text, from_string, plain_text, read_label
from formats.mermaid.source import Mistake
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    BLANK,
    read_direction_word,
    read_each,
    safe_link,
    unexpected,
)
from formats.mermaid.styles import read_property
from formats.mermaid.wrapping import second_diagram

Arguments = dict[str, Text]

_KEYWORD: Final = re.compile(
    rf"{ACCESSIBLE_KEYWORD}|(?:title|accDescription|direction)(?=\s)|\}}|C4[A-Z]\w++"
)
_MACRO: Final = re.compile(rf"(\w++){BLANK}*+\(")
# A string may go on in the next line, but not into the next statement.
_ARGUMENT: Final = re.compile(
    r"""(?x) \s*+ (?: \$ (?P<name>\w++) \s*+ = \s*+ )?
    (?: " (?P<string> (?: [^"\n\\]++ | \\"(?!\s*+[,)]) | \\ | \n(?![^\S\n]*+\w++\() )*+ ) " \s*+
      | (?P<bare> (?: [^,()"\n]++ | \([^()\n]*+\) )*+ ) \s*+ )
    (?P<end> [,)] )"""
)
_OPENING: Final = re.compile(r"\s*+\{")
_CSS_BY_ARGUMENT: Final = {
    "bgColor": "fill",
    "fontColor": "color",
    "borderColor": "stroke",
    "textColor": "color",
    "lineColor": "stroke",
}
_SHAPE_BY_WORD: Final = {
    **dict.fromkeys(("db", "database", "cylinder"), Shape.DATABASE),
    **dict.fromkeys(("queue", "pipe"), Shape.QUEUE),
    "person": Shape.PERSON,
    "rounded": Shape.ROUNDED,
    "roundedboxshape()": Shape.ROUNDED,
    "eightsidedshape()": Shape.HEXAGON,
    "folder": Shape.FOLDER,
    "bucket": Shape.BUCKET,
}
_LAST: Final = "sprite tags link"
_RELATION_SLOTS: Final = f"from to label techn descr {_LAST}"
_ELEMENT_STYLE_SLOTS: Final = (
    "elementName bgColor fontColor borderColor shadowing shape sprite techn legendText legendSprite"
)


class _Reader:
    """The macros' methods take out of `given` what they apply."""

    def __init__(self, model: Model) -> None:
        self.model, self.source = model, model.source
        self._relations: defaultdict[tuple[str, str], list[Relation]] = defaultdict(list)
        self._looks: list[tuple[tuple[str, ...], Arguments, int]] = []
        self._unapplied: dict[str, int] = {}

    def read_statement(self, at: int) -> None:
        if keyword := self.source.take(_KEYWORD):
            self._read_keyword(keyword[0], at)
            return
        try:
            self._read_macro(at)
        except Mistake:
            self.model.open_if_line_does(at)
            raise

    def finish(self) -> None:
        latest: defaultdict[tuple[str, ...], Arguments] = defaultdict(dict)
        styled_at = {names: at for names, _, at in self._looks}
        for names, given, _ in self._looks:
            latest[names] |= given
        for names, given in latest.items():
            if not self._restyle(names, given, styled_at[names]) and not self.source.is_partial:
                missing = "no relation runs from" if names[1:] else "nothing is called"
                message = f"this has no effect: {missing} {' to '.join(map(quoted, names))}"
                self.source.warn(
                    "no-effect", message, styled_at[names], "correct the name, or remove the line"
                )
        if self._unapplied:
            listed = ", ".join(quoted(f"${name}") for name in list(self._unapplied)[:12])
            self.source.note("not-drawn", f"drawd does not apply {listed}", min(self._unapplied.values()))

    def _read_keyword(self, word: str, at: int) -> None:
        source, model = self.source, self.model
        if word == "}":
            model.close(at)
        elif word == "direction":
            (model.holder or model.graph).direction = read_direction_word(source)
        elif word in ("accTitle", "accDescr"):
            model.read_accessible_text(at)
        elif word.startswith("C4"):
            raise second_diagram(at)
        else:
            text = plain_text(source.text[source.position : source.line_end(at)].strip())
            source.position = source.line_end(at)
            if word == "title":
                model.graph.title = text
            else:
                model.accessible_texts["accdescr"] = text

    def _read_macro(self, at: int) -> None:
        source = self.source
        found = source.take(_MACRO)
        if not found:
            fix = 'write a macro such as `Person(id, "Name")` or `Rel(a, b, "Uses")`'
            raise unexpected(source, "an element or a relation", fix)
        name = _MACRO_BY_FOLDED.get(found[1].lower())
        if name is None:
            fixes = spelling_fixes(found[1][:40], _MACROS) or ("remove the line",)
            raise Mistake("unknown-macro", f"Mermaid has no macro {quoted(found[1])}", at, *fixes)
        if name != found[1]:
            source.repair("letter-case", f"`{found[1]}` is read as `{name}`", at, f"write `{name}`")
        slots, rule = _MACROS[name]
        given = self._read_arguments(slots.split(), found.end() - 1)
        rule(self, given=given, at=at)
        self._pass_over(given, at)

    def _read_arguments(self, slots: list[str], opens_at: int) -> Arguments:
        source = self.source
        given: Arguments = {}
        places = iter(slots)
        while found := source.take(_ARGUMENT):
            at = found.start("bare" if found["string"] is None else "string")
            text = from_string((found["string"] or found["bare"] or "").strip().replace('\\"', '"'), at)
            source.spend(at, 2)
            if found["bare"] and found["bare"].startswith(("“", "‘", "'")):
                message = 'as in Mermaid, only `"` is a quote, so these are drawn, and a comma ends the text'
                source.doubt("misread", message, at, "put the text in double quotes")
            place = next(places, None)
            if text.written and (name := found["name"] or place):
                given[name] = text
            elif text.written:
                message = f"{quoted(text.written)} is left out: this macro takes {len(slots)} arguments"
                source.warn("left-out", message, at, "put text that has commas in double quotes")
            if found["end"] == ")":
                return given
        source.position = opens_at
        fix = "put each text in double quotes, with commas between them and `)` at the end"
        raise Mistake("unclosed", "these arguments cannot be read to their `)`", opens_at, fix)

    def _pass_over(self, given: Arguments, at: int) -> None:
        for name in given:
            self._unapplied.setdefault(name, at)

    def _name(self, given: Arguments, slot: str, at: int) -> str:
        if slot not in given:
            raise Mistake("syntax", f"the argument `{slot}` is missing", at, "add it")
        return printable(given.pop(slot).written)

    def _text(self, given: Arguments, slot: str) -> Markup:
        return read_label(self.source, given.pop(slot)) if slot in given else NO_TEXT

    def _dress(self, element: Element, given: Arguments) -> None:
        if link := given.pop("link", None):
            element.link = safe_link(self.source, link.written, link.at)
        if tags := given.pop("tags", None):
            element.data["tags"] = printable(tags.written).replace("+", " ")  # as draw.io keeps tags
        for name in [name for name in given if name in _CSS_BY_ARGUMENT]:
            colour = given.pop(name)
            chosen = read_property(self.source, _CSS_BY_ARGUMENT[name], colour.written, colour.at)
            element.look = replace(element.look, **{k: v for k, v in chosen.items() if k in Look.__slots__})

    def element(self, given: Arguments, at: int, sort: Sort, is_external: bool = False) -> None:
        model, alias = self.model, self._name(given, "alias", at)
        name = self._text(given, "label") or read_label(self.source, Text(alias, at))
        item = self._declare(alias, sort, name, at)
        item.is_external = is_external
        item.technology = self._text(given, "techn") or self._text(given, "type")
        item.description = self._text(given, "descr")
        self._dress(item.node, given)
        if self.source.take(_OPENING):
            if not sort.border:
                fix = "write `System_Boundary` or `Container_Boundary`"
                self.source.repair("keyword", f"{quoted(alias)} is read as a boundary", at, fix)
            model.open(item, at)
        elif sort.border:
            self.source.repair(
                "keyword", f"{quoted(alias)} is drawn empty", at, "add `{`, its content and `}`"
            )

    def _declare(self, alias: str, sort: Sort, name: Markup, at: int) -> Item:
        """A boundary may have an element's alias, which then means the element."""
        items = self.model.items
        earlier = items.get(alias)
        if earlier and bool(earlier.sort.border) != bool(sort.border):
            if earlier.sort.border:
                self.model.rename(alias, f"{alias} boundary")
            else:
                alias = f"{alias} boundary"
            earlier = items.get(alias)
        if not earlier:
            return self.model.add(alias, sort, name, at)
        if earlier.name != name:
            message = (
                f"{quoted(alias)} is declared twice: as in Mermaid, {quoted(to_text(name))} is drawn "
                f"and {quoted(to_text(earlier.name))} is not"
            )
            self.source.warn("two-labels", message, at, "give each an alias of its own")
        earlier.sort, earlier.name = sort, name
        self.model.move_here(earlier)
        return earlier

    def relation(self, given: Arguments, at: int, way: str = "", heads: str = ">") -> None:
        ends = self._name(given, "from", at), self._name(given, "to", at)
        relation = self.model.relate(*ends, self._text(given, "label"), at)
        relation.technology, relation.description = self._text(given, "techn"), self._text(given, "descr")
        relation.runs_back, relation.is_level = way in ("U", "L"), way in ("L", "R")
        if self.model.is_dynamic:
            relation.step = self._text(given, "index") or str(len(self.model.relations))
        set_heads(relation.edge, "<" in heads, ">" in heads)
        self._dress(relation.edge, given)
        self._relations[ends].append(relation)

    def restyle(self, given: Arguments, at: int, slots: tuple[str, ...]) -> None:
        names = tuple(self._name(given, slot, at) for slot in slots)
        self._looks.append((names, dict(given), at))
        given.clear()

    def arrange(self, given: Arguments, at: int) -> None:
        self.source.note(
            "not-drawn", "elements are placed by their relations, not in rows of a set length", at
        )
        given.clear()

    def _restyle(self, names: tuple[str, ...], given: Arguments, at: int) -> bool:
        """Whether there is anything to style."""
        targets: list[Element] = []
        if names[1:]:
            targets += (relation.edge for relation in self._relations[names[0], names[1]])
        elif item := self.model.items.get(names[0]):
            targets.append(item.node)
            item.technology = self._text(given, "techn") or item.technology
            if "shape" in given and given["shape"].written.lower() in _SHAPE_BY_WORD:
                item.node.shape = _SHAPE_BY_WORD[given.pop("shape").written.lower()]
        for target in targets:
            self._dress(target, rest := dict(given))
            self._pass_over(rest, at)
        return bool(targets)


def _elements() -> dict[str, tuple[str, Callable[..., None]]]:
    sorts = {
        "System": Sort("Software System", Tier.SYSTEM),
        "Container": Sort("Container", Tier.CONTAINER),
        "Component": Sort("Component", Tier.COMPONENT),
    }
    shapes = {"": Shape.ROUNDED, "Db": Shape.DATABASE, "Queue": Shape.QUEUE}
    shaped = {
        word + ending: sorts[word]._replace(shape=shapes[ending]) for word in sorts for ending in shapes
    }
    return {
        word + outside: (
            f"alias label {'' if sort.tier in (Tier.PERSON, Tier.SYSTEM) else 'techn'} descr {_LAST}",
            partial(_Reader.element, sort=sort, is_external=bool(outside)),
        )
        for word, sort in {"Person": Sort("Person", Tier.PERSON, Shape.PERSON), **shaped}.items()
        for outside in ("", "_Ext")
    }


def _boundary(slots: str, name: str, border: Border = Border.DASHED) -> tuple[str, Callable[..., None]]:
    return f"alias label {slots} tags link", partial(_Reader.element, sort=Sort(name, border=border))


# For each macro, the names of its arguments in order, and its rule.
_MACROS: Final[Mapping[str, tuple[str, Callable[..., None]]]] = {
    **_elements(),
    "Boundary": _boundary("type", ""),
    "Enterprise_Boundary": _boundary("", "Enterprise"),
    "System_Boundary": _boundary("", "Software System"),
    "Container_Boundary": _boundary("", "Container"),
    **dict.fromkeys(
        ("Deployment_Node", "Node", "Node_L", "Node_R"), _boundary("type descr sprite", "", Border.SOLID)
    ),
    "Rel": (_RELATION_SLOTS, _Reader.relation),
    "BiRel": (_RELATION_SLOTS, partial(_Reader.relation, heads="<>")),
    "Rel_Back": (_RELATION_SLOTS, partial(_Reader.relation, heads="<")),
    "RelIndex": (f"index {_RELATION_SLOTS}", _Reader.relation),
    **{
        f"Rel_{word}": (_RELATION_SLOTS, partial(_Reader.relation, way=word[0]))
        for word in ("U", "Up", "D", "Down", "L", "Left", "R", "Right")
    },
    "UpdateElementStyle": (_ELEMENT_STYLE_SLOTS, partial(_Reader.restyle, slots=("elementName",))),
    "UpdateRelStyle": (
        "from to textColor lineColor offsetX offsetY",
        partial(_Reader.restyle, slots=("from", "to")),
    ),
    "UpdateLayoutConfig": ("c4ShapeInRow c4BoundaryInRow", _Reader.arrange),
}
_MACRO_BY_FOLDED: Final = {name.lower(): name for name in _MACROS}


def read_statements(model: Model) -> None:
    reader = _Reader(model)
    read_each(model.source, reader.read_statement, (";",))
    reader.finish()
