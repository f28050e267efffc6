"""Whether a YAML file is meant as a diagram, even a broken one, or is some other program's."""

import re
from collections.abc import Collection, Iterable
from typing import Final

from formats.structured.arrows import ARROW_PATTERN, has_arrow
from formats.structured.keys import EDGE, FILE, NODE
from formats.structured.records import EXTENSION_PREFIX
from formats.structured.values import Items, Map, Scalar, Value

WRAPPERS: Final = ("diagram", "graph", "flowchart", "architecture")
"""Keys that people put a whole diagram under, or its settings."""

_CONTENT: Final = ("nodes", "edges", "lanes")
_EDGE_KEYS: Final = ("edges", *FILE.aliases)
_COMMON_ELSEWHERE: Final = ("name", "groups", "nodes")  # as are the other words for them
_GLANCED_CHARACTERS: Final = 200_000
_GLANCED_ITEMS: Final = 1000
_GLANCED_LINE: Final = 1000
_PLACE: Final = r"[/\\]|^[.~$]|\w\.[a-z]{1,5}$"  # a path or an address


def is_diagram(root: Value | None) -> bool:
    """Cluster files have `nodes` too, and sites have `pages` and `links`, so a key alone does not decide."""
    if not isinstance(root, Map):
        return False
    has_strange_links = False
    for written, value in root.entries.items():
        key = _key_meant(written)
        if key == "pages" and any(map(is_diagram, _members(value))):
            return True
        if key == "edges":
            if _holds_edges(value, root, written):
                return True
            has_strange_links |= written in FILE.aliases and any(_members(value))
        if key in ("nodes", "lanes") and any(map(_is_node, _members(value))) and written.lower() == key:
            return True
        if written in WRAPPERS and len(root.entries) == 1 and isinstance(value, Map):
            return any(_key_meant(inner) in ("edges", "pages") for inner in value.entries) and is_diagram(
                value
            )
    nodes = root.get("nodes")
    if has_strange_links or (
        isinstance(nodes, Items) and nodes.items and not any(map(_may_be_node, nodes.items))
    ):
        return False
    return any(key.lower() in _CONTENT for key in root.entries) and _are_mostly_ours(root.entries)


def looks_like_diagram(text: str) -> bool:
    """The same question for text that does not parse."""
    text = text[:_GLANCED_CHARACTERS]
    keys = re.findall(r"(?m)^([ \t\xa0{]*+)[\"']?([\w-]++)[\"']? *+[:：]", text)
    least = min((len(indent) for indent, _ in keys), default=0)
    top = [key for indent, key in keys if len(indent) == least]
    is_wrapped = "pages" in top or (len(top) == 1 and top[0] in WRAPPERS)
    content = {key.lower() for key in (re.findall(r"\b(\w++)[\"']?:", text) if is_wrapped else top)}
    has_arrows = re.search(r"(?m)^[ \t\xa0]*+-[^\n>]{1,200}->", text)
    if "edges" in content and ("nodes" in content or has_arrows):
        return True
    is_borne_out = (has_arrows or is_wrapped) if "nodes" in content else (has_arrows and _are_all_ours(top))
    if is_borne_out and not content.isdisjoint(_EDGE_KEYS):
        return True
    return not content.isdisjoint(_CONTENT) and _are_mostly_ours(top)


def _key_meant(written: str) -> str | None:
    return FILE.own_key(written.lower()) or FILE.meant(written)


def _are_mostly_ours(written: Collection[str]) -> bool:
    ours = sum(
        key.startswith(EXTENSION_PREFIX)
        or key.lower() == "nodes"
        or _key_meant(key) not in (None, *_COMMON_ELSEWHERE)
        for key in written
    )
    return 2 * ours >= len(written)


def _are_all_ours(written: Iterable[str]) -> bool:
    return all(key.startswith(EXTENSION_PREFIX) or FILE.own_key(key) for key in written)


def _members(value: Value | None) -> Iterable[Value]:
    return (
        value.items if isinstance(value, Items) else value.entries.values() if isinstance(value, Map) else ()
    )


def _holds_edges(value: Value, root: Map, key: str) -> bool:
    """Under another word than `edges`, such as `links`, the rest of the file has to bear them out."""
    items = value.items[:_GLANCED_ITEMS] if isinstance(value, Items) else [value]
    texts = [item.text for item in items if isinstance(item, Scalar)]
    texts += [text for item in items if isinstance(item, Map) for text in item.entries]
    arrows = [text for text in texts if has_arrow(text[:_GLANCED_LINE])]
    pairs = [pair for item in items if len(pair := _ends(item)) == 2]
    if key.lower() == "edges":
        return bool(arrows or pairs)
    ends = [end for pair in pairs for end in pair]
    ends += [end.strip() for text in arrows for end in re.split(ARROW_PATTERN, text[:_GLANCED_LINE])[::2]]
    nodes = next((root.get(written) for written in root.entries if _key_meant(written) == "nodes"), None)
    if nodes is not None:
        return (bool(arrows) and "nodes" in root.entries) or not _ids(nodes).isdisjoint(ends)
    places = sum(re.search(_PLACE, end) is not None for end in ends)
    is_plain = all(key in FILE.aliases and _may_be_edge(item) for item in items if _ends(item))
    is_only_named = "name" in root.entries and len(root.entries) == 2 and not arrows
    return 2 * places < len(ends) and is_plain and not is_only_named and _are_all_ours(root.entries)


def _ends(item: Value) -> list[str]:
    entries = item.entries.items() if isinstance(item, Map) else ()
    ends = {EDGE.own_key(key.lower()) or EDGE.meant(key): value for key, value in entries}
    return [end.text if isinstance(end := ends[key], Scalar) else "" for key in ("from", "to") if key in ends]


def _may_be_edge(item: Value) -> bool:
    keys = item.entries if isinstance(item, Map) else ()
    return 2 * sum(bool(EDGE.own_key(key) or EDGE.meant(key)) for key in keys) > len(keys)


def _ids(nodes: Value) -> set[str]:
    if isinstance(nodes, Map):
        return set(nodes.entries)
    names = (
        (node.get("id") or node.get("name")) if isinstance(node, Map) else node for node in _members(nodes)
    )
    return {name.text for name in names if isinstance(name, Scalar)}


def _is_node(value: Value) -> bool:
    return isinstance(value, Map) and "label" in value.entries


def _may_be_node(value: Value) -> bool:
    return not isinstance(value, Map) or "id" in value.entries or value.entries.keys() <= {*NODE.keys, "name"}
