"""The statements of `c4-beta`: `container api "API"`, `a --> b : "Calls"` and styles by tag."""

import re
from collections.abc import Iterable
from typing import Final

from formats.diagram import Border, Element, Line, Node, Shape, Tier
from formats.findings import quoted
from formats.markup import NO_TEXT, Markup, to_text
from formats.mermaid.c4.model import Model, Sort, set_heads
from formats.mermaid.labels import from_string, plain_text, read_label
from formats.mermaid.source import Mistake, Source
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    BLANK,
    expect,
    expect_end,
    read_direction_word,
    read_each,
    unexpected,
)
from formats.mermaid.styles import Appearance, look_of, read_styles

_SORTS: Final = {
    "person": Sort("Person", Tier.PERSON, Shape.PERSON),
    "softwareSystem": Sort("Software System", Tier.SYSTEM, Shape.ROUNDED),
    "container": Sort("Container", Tier.CONTAINER, Shape.ROUNDED),
    "component": Sort("Component", Tier.COMPONENT, Shape.ROUNDED),
    "infrastructureNode": Sort("Infrastructure Node", Tier.COMPONENT, Shape.ROUNDED),
    "group": Sort("", border=Border.DASHED),
    "deploymentNode": Sort("", border=Border.SOLID),
}
_ID: Final = r"\w++(?:[.-]\w++)*+"
_KIND: Final = rf"{BLANK}++(context|container|component|dynamic|deployment)\b"
_ELEMENT: Final = re.compile(rf"({'|'.join(_SORTS)}){BLANK}++({_ID})")
_RELATION: Final = re.compile(
    rf"(?:(\d[\d.]*+){BLANK}*+:{BLANK}*+)?({_ID}){BLANK}*+(<-->|<--|-->|---){BLANK}*+({_ID})(?:{BLANK}*+:(?!:))?"
)
_KEYWORD: Final = re.compile(rf"{ACCESSIBLE_KEYWORD}|(?:title|direction|legend|style)(?=\s)|\}}")
_STRING: Final = re.compile(rf"""{BLANK}*+(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)')""")
_INSTANCES: Final = re.compile(rf"{BLANK}*+instances\b")
_TAG: Final = re.compile(rf"{BLANK}*+:::([\w-]++)")
_OPENING: Final = re.compile(rf"{BLANK}*+\{{")
_REST: Final = re.compile(r"(?:[^\n%]|%(?!%))*+")
_OWN_STYLE: Final = r"\b(?:line|shape) *+: *+(solid|dashed|dotted|cylinder)\b"
_DASHES_PX: Final = {Line.SOLID: (), Line.DASHED: (6, 4), Line.DOTTED: (2, 3)}
_IS_CYLINDER: Final = "is_cylinder"
_EXTERNAL_TAG: Final = "external"


class _Reader:
    def __init__(self, model: Model) -> None:
        self.model, self.source = model, model.source
        self._styles: dict[str, Appearance] = {}
        self._styled_at: dict[str, int] = {}
        self._tagged: list[tuple[Element, list[str]]] = []

    def read_statement(self, at: int) -> None:
        source = self.source
        try:
            if relation := source.take(_RELATION):
                self._read_relation(relation, at)
            elif element := source.take(_ELEMENT):
                self._read_element(element[1], element[2], at)
            elif keyword := source.take(_KEYWORD):
                self._read_keyword(keyword[0], at)
            else:
                fix = 'write a line such as `container api "API"` or `user --> api : "Calls"`'
                raise unexpected(source, "an element or a relation", fix)
        except Mistake:
            self.model.open_if_line_does(at)
            raise

    def finish(self) -> None:
        for element, tags in self._tagged:
            appearance = {key: value for tag in tags for key, value in self._styles.get(tag, {}).items()}
            if appearance.pop(_IS_CYLINDER, False) and isinstance(element, Node):
                element.shape = Shape.DATABASE
            element.look = look_of(appearance)
        used = {tag for _, tags in self._tagged for tag in tags}
        for tag, at in () if self.source.is_partial else self._styled_at.items():
            if tag not in used:
                message = f"this has no effect: nothing has the tag or the kind {quoted(tag)}"
                self.source.warn("no-effect", message, at, f"write {quoted(f':::{tag}')} after an element")

    def _read_element(self, word: str, item_id: str, at: int) -> None:
        source, model = self.source, self.model
        name, description, technology = _read_texts(source, 3)
        if not name:
            raise unexpected(source, "a name in quotes", f'write it as `{word} id "Name" "Description"`')
        if item_id in model.items:
            raise Mistake(
                "duplicate", f"{quoted(item_id)} is declared twice", at, "give each an id of its own"
            )
        item = model.add(item_id, _SORTS[word], name, at)
        item.description, item.technology = description, technology
        if source.take(_INSTANCES):
            (item.instances,) = _read_texts(source, 1)
            if word != "deploymentNode":
                message = (
                    f"{quoted(to_text(item.instances))} is left out: only a deployment node has instances"
                )
                source.warn("left-out", message, at, "remove `instances`")
        item.is_external = _EXTERNAL_TAG in self._read_tags(item.node, (word,))
        if source.take(_OPENING):
            model.open(item, at)
        else:
            expect_end(source, f'write it as `{word} id "Name" "Description" "Technology" :::tag`')

    def _read_relation(self, found: re.Match[str], at: int) -> None:
        step, start, arrow, end = found.groups()
        text, technology = _read_texts(self.source, 2)
        relation = self.model.relate(*((end, start) if arrow == "<--" else (start, end)), text, at)
        relation.technology = technology
        set_heads(relation.edge, arrow == "<-->", arrow != "---")
        if step and self.model.is_dynamic:
            relation.step = step
        elif step:
            self.source.warn(
                "left-out", "only a dynamic diagram has steps", at, "start with `c4-beta dynamic`"
            )
        self._read_tags(relation.edge, ())
        expect_end(self.source, 'write it as `a --> b : "Text" "Technology" :::tag`')

    def _read_tags(self, element: Element, first: Iterable[str]) -> list[str]:
        tags = []
        while tag := self.source.take(_TAG):
            self.source.spend(tag.start(), 2)
            tags.append(tag[1])
        if tags:
            element.data["tags"] = " ".join(tags)
        self._tagged.append((element, [*first, *tags]))
        return tags

    def _read_keyword(self, word: str, at: int) -> None:
        source, model = self.source, self.model
        if word == "}":
            model.close(at)
        elif word == "direction":
            model.graph.direction = read_direction_word(source)
        elif word == "title":
            model.graph.title = plain_text(_read_rest(source).strip())
        elif word == "style":
            self._read_style(at)
        elif word != "legend":
            model.read_accessible_text(at)
        elif expect(source, rf"{BLANK}++(on|off)\b", "`on` or `off`", "legend off")[1] == "on":
            source.note("not-drawn", "no legend is drawn; each element says what it is", at)

    def _read_style(self, at: int) -> None:
        tag = expect(self.source, rf"{BLANK}++([\w-]++)", "a tag", "style tag fill:#eee")[1]
        start, text = self.source.position, _read_rest(self.source)
        appearance = self._styles.setdefault(tag, {})
        self._styled_at.setdefault(tag, at)
        for word in re.findall(_OWN_STYLE, text):
            appearance |= {_IS_CYLINDER: True} if word == "cylinder" else {"dashes_px": _DASHES_PX[word]}
        css = re.sub(rf"{_OWN_STYLE} *+,?", lambda own: " " * len(own[0]), text)
        appearance |= read_styles(self.source, css, start)


def _read_rest(source: Source) -> str:
    found = source.take(_REST)
    return found[0] if found else ""


def _read_texts(source: Source, count: int) -> list[Markup]:
    """As many strings as there are, made up to `count` with empty ones."""
    texts: list[Markup] = []
    while len(texts) < count and (found := source.take(_STRING)):
        written = re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), found[1] or found[2] or "")
        texts.append(read_label(source, from_string(written, found.start())))
    return texts + [NO_TEXT] * (count - len(texts))


def read_statements(model: Model) -> None:
    kind = model.source.take(re.compile(_KIND))
    model.is_dynamic = kind is not None and kind[1] == "dynamic"
    reader = _Reader(model)
    read_each(model.source, reader.read_statement, (";",))
    reader.finish()
