"""Reads the `rules` of a config."""

from collections.abc import Iterable, Sequence
from typing import Final, TypeVar

from converter.rules.model import (
    EVERY_COMPONENT,
    KINDS,
    Prohibition,
    Requirement,
    Selection,
    Selector,
    described,
)
from converter.rules.words import word_of
from formats.diagram import CONTAINER_KINDS
from formats.findings import quoted
from formats.structured.fields import Fields, is_null
from formats.structured.values import Items, Map, Scalar, Value

Rule = TypeVar("Rule", Requirement, Prohibition)

_SELECTOR_KEYS: Final = ("kind", "id", "label", "data", "in", "not")
_REQUIRE_KEYS: Final = ("fields", "of", "values", "name", "reason")
_FORBID_KEYS: Final = ("from", "to", "transitive", "name", "reason")
_SWITCHES: Final = ("deployment", "no_cycles", "no_unconnected")
_NO_RULES: Final = ("none", "off", "false")
_ANY: Final = "any"
_DEEPEST_SELECTOR: Final = 8


def spelled_out(fields: Fields, value: Value) -> Value:
    """`rules: none` and `rules: [deployment, no_cycles]` as the maps that they are short for."""
    if isinstance(value, Map) or is_null(value):
        return value
    entries: dict[str, Value] = {}
    if isinstance(value, Scalar) and value.text.lower() in _NO_RULES:
        entries |= dict.fromkeys(("require", "forbid"), Items([], value.span))
        entries |= dict.fromkeys(_SWITCHES, Scalar("false", value.span))
    else:
        for item in _listed(value):
            if not isinstance(item, Scalar):
                fields.wrong_type(item, "an item of `rules`", "a name", "remove the `- ` before each key")
            elif switch := fields.choice(item, "a rule without settings", _SWITCHES):
                entries[switch] = Scalar("true", item.span)
    return Map(entries, dict.fromkeys(entries, value.span), value.span)


def read_require(fields: Fields, value: Value, what: str) -> tuple[Requirement, ...]:
    rules = []
    for item in _rule_items(fields, value, what, "[owner]"):
        if isinstance(item, Scalar):
            item = Map({"fields": item}, {"fields": item.span}, item.span)
        entries = _rule_entries(fields, item, "a `require` rule", _REQUIRE_KEYS, needed=["fields"])
        names = tuple(
            name.strip()
            for text in _words(fields, entries.get("fields"), "`fields`")
            for name in text.split(",")
        )
        if not all(map(word_of, names)):
            fields.wrong_type(item, "each of `fields`", "a name")
        of = _selection(fields, entries.get("of"), "`of`") or EVERY_COMPONENT
        name = f"require {', '.join(names)}" + f" of {described(of)}" * (of != EVERY_COMPONENT)
        values = _words(fields, entries.get("values"), "`values`")
        rules.append(Requirement(_name(fields, entries) or name, names, of, values, _reason(fields, entries)))
    return _told_apart(rules)


def read_forbid(fields: Fields, value: Value, what: str) -> tuple[Prohibition, ...]:
    rules = []
    for item in _rule_items(fields, value, what, "[{from: {kind: frontend}, to: {kind: database}}]"):
        entries = _rule_entries(fields, item, "a `forbid` rule", _FORBID_KEYS, needed=["from", "to"])
        origin, goal = (_selection(fields, entries.get(key), f"`{key}`") for key in ("from", "to"))
        is_transitive = bool(fields.boolean(entries.get("transitive"), "`transitive`"))
        name = _name(fields, entries) or f"forbid {described(origin)} -> {described(goal)}"
        rules.append(Prohibition(name, origin, goal, is_transitive, _reason(fields, entries)))
    return _told_apart(rules)


def read_scope(fields: Fields, value: Value, what: str) -> Selection:
    """`true`, `false`, or the nodes that the rule is about."""
    if isinstance(value, Scalar):
        return EVERY_COMPONENT if fields.boolean(value, what) else ()
    return _selection(fields, value, what)


def _listed(value: Value) -> list[Value]:
    return value.items if isinstance(value, Items) else [value]


def _rule_items(fields: Fields, value: Value, what: str, example: str) -> list[Value]:
    if isinstance(value, Scalar) and (is_null(value) or value.text.lower() in ("true", *_NO_RULES)):
        fields.wrong_type(value, what, "a list of rules", f"write it like `{example}`, or `[]` for none")
        return []
    return _listed(value)


def _rule_entries(fields: Fields, item: Value, what: str, known: Sequence[str], needed: Iterable[str]) -> Map:
    if not isinstance(item, Map):
        example = ", ".join(f"{key}: …" for key in needed)
        fields.wrong_type(item, what, "a map", f"write it like `{{{example}}}`")
        return Map({}, {}, item.span)
    entries = fields.mapping(item, what, known)
    if set(known).issuperset(entries.entries):  # else the key that is missing may be the misspelt one
        for key in needed:
            if entries.get(key) is None:
                fields.report("missing-key", f"{what} needs `{key}`", item.span, f"add `{key}: …`")
    return entries


def _name(fields: Fields, entries: Map) -> str | None:
    return fields.text(entries.get("name"), "`name`")


def _reason(fields: Fields, entries: Map) -> str:
    return " ".join((fields.text(entries.get("reason"), "`reason`") or "").split())


def _told_apart(rules: list[Rule]) -> tuple[Rule, ...]:
    """A receipt has one check for each name."""
    by_name: dict[str, Rule] = {}
    for number, rule in enumerate(rules, 1):
        name = f"{rule.name} ({number})" if rule.name in by_name else rule.name
        by_name[name] = rule._replace(name=name)
    return tuple(by_name.values())


def _scalars(fields: Fields, value: Value | None, what: str) -> list[Scalar]:
    """One text or several, but not none: that would quietly ask for nothing."""
    if value is not None and (is_null(value) or (isinstance(value, Items) and not value.items)):
        fields.report("empty-selector", f"{what} is empty", value.span, "give it a value, or remove it")
    return fields.texts(value, what)


def _words(fields: Fields, value: Value | None, what: str) -> tuple[str, ...]:
    return tuple(item.text.strip() for item in _scalars(fields, value, what))


def _selection(fields: Fields, value: Value | None, what: str, depth: int = 0) -> Selection:
    if value is None:
        return ()
    items = [] if is_null(value) else _listed(value)
    if not items or any(isinstance(item, Map) and not item.entries for item in items):
        fix = "write a selector such as `{kind: service}`, or `any`"
        fields.report("empty-selector", f"{what} is empty", value.span, fix)
    if depth > _DEEPEST_SELECTOR:
        message = f"selectors are nested over {_DEEPEST_SELECTOR} deep"
        fields.report("too-deep", message, value.span, "flatten them")
        return ()
    return tuple(_selector(fields, item, what, depth) for item in items)


def _selector(fields: Fields, value: Value, what: str, depth: int) -> Selector:
    if isinstance(value, Scalar) and value.text.lower() == _ANY:
        return Selector()
    if isinstance(value, Scalar) and what == "`in`" and value.text.lower() not in CONTAINER_KINDS:
        return Selector(names=(value.text,))
    if not isinstance(value, Map):
        text = value.text if isinstance(value, Scalar) else "NAME"
        keys = ("kind", "id") if text.lower() in KINDS else ("id",)
        fields.wrong_type(
            value, what, "a selector", *(f"write {quoted(f'{{{key}: {text}}}')}" for key in keys)
        )
        return Selector(ids=(text,))
    for key, span in value.key_spans.items():
        if key not in _SELECTOR_KEYS:
            fixes = (
                *fields.spelling(key, _SELECTOR_KEYS),
                f"for a fact, write {quoted(f'data: {{{key}: …}}')}",
            )
            fields.unknown_key(key, span, "a selector", _SELECTOR_KEYS, *fixes)
    kinds = (fields.choice(kind, "a kind", KINDS) for kind in _scalars(fields, value.get("kind"), "`kind`"))
    selector = Selector(
        kinds=tuple(filter(None, kinds)),
        ids=_words(fields, value.get("id"), "`id`"),
        labels=_words(fields, value.get("label"), "`label`"),
        data=_data(fields, value.get("data")),
        inside=_selection(fields, value.get("in"), "`in`", depth + 1),
        but_not=_selection(fields, value.get("not"), "`not`", depth + 1),
    )
    if not fields.diagnostics and any(_covers(excepted, selector) for excepted in selector.but_not):
        message = "this selector can fit no node: its `not` takes away all that it picks"
        fields.report("empty-selector", message, value.key_spans["not"], "narrow the `not`, or remove it")
    return selector


def _data(fields: Fields, value: Value | None) -> tuple[tuple[str, tuple[str, ...]], ...]:
    entries = fields.mapping(value, "`data`")
    if value is not None and not entries.entries and (entries is value or is_null(value)):
        fields.report("empty-selector", "`data` is empty", value.span, "write it like `data: {layer: ui}`")
    for key, span in entries.key_spans.items():
        if word_of(key) in ("kind", "id", "label"):
            fields.unknown_key(key, span, "`data`", (), "move it out of `data`")
    return tuple((key, _words(fields, values, quoted(key))) for key, values in entries.entries.items())


def _covers(wide: Selector, narrow: Selector) -> bool:
    """Whether `wide` plainly fits all that `narrow` does."""
    parts = zip(wide._replace(data=()), narrow._replace(data=()), strict=True)
    is_wider = all(not outer or (inner and set(inner) <= set(outer)) for outer, inner in parts)
    return is_wider and not wide.but_not and set(wide.data) <= set(narrow.data)
