"""Whether a YAML file is meant as a diagram, even a broken one, or is some other program's."""

import re
from collections.abc import Collection, Iterable
from typing import Final

from formats.structured.keys import EDGE, FILE, NODE
from formats.structured.records import EXTENSION_PREFIX
from formats.structured.value_types import ARROW_PATTERN
from formats.structured.values import Items, Map, Scalar, Value

_CONTENT: Final = ("nodes", "edges", "lanes")
_GLANCED_CHARACTERS: Final = 500_000


def is_diagram(root: Value) -> bool:
    """Cluster files have `nodes` too, and sites have `pages`, so the key alone does not decide."""
    if not isinstance(root, Map):
        return False
    for written, value in root.entries.items():
        key = _key_meant(written)
        if key == "pages" and any(map(is_diagram, _members(value))):
            return True
        if key == "edges" and _holds_edges(value, is_exact=written == key):
            return True
        if key in ("nodes", "lanes") and any(map(_is_node, _members(value))) and written.lower() == key:
            return True
    nodes = root.get("nodes")
    if isinstance(nodes, Items) and nodes.items and not any(map(_may_be_node, nodes.items)):
        return False
    return any(key.lower() in _CONTENT for key in root.entries) and _are_mostly_ours(root.entries)


def looks_like_diagram(text: str) -> bool:
    """The same question for text that does not parse."""
    text = text[:_GLANCED_CHARACTERS]
    indents = [
        (len(indent), key) for indent, key in re.findall(r"(?m)^([ \t{]*+)[\"']?([\w-]++)[\"']? *+:", text)
    ]
    least = min((indent for indent, _ in indents), default=0)
    top = [key for indent, key in indents if indent == least]
    content = {key.lower() for key in ([key for _, key in indents] if "pages" in top else top)}
    has_arrows = re.search(r"(?m)^[ \t]*+- [^\n>]{1,200}->", text)
    if "edges" in content and ("nodes" in content or has_arrows):
        return True
    return not content.isdisjoint(_CONTENT) and _are_mostly_ours(top)


def _key_meant(written: str) -> str | None:
    return written.lower() if written.lower() in FILE.keys else FILE.meant(written)


def _are_mostly_ours(written: Collection[str]) -> bool:
    ours = sum(key.startswith(EXTENSION_PREFIX) or bool(_key_meant(key)) for key in written)
    return 2 * ours >= len(written)


def _members(value: Value) -> Iterable[Value]:
    return (
        value.items if isinstance(value, Items) else value.entries.values() if isinstance(value, Map) else ()
    )


def _holds_edges(value: Value, is_exact: bool) -> bool:
    """Under another word, such as `links`, only arrows count: other files have `source` and `target` too."""
    for item in value.items if isinstance(value, Items) else [value]:
        texts = (
            [item.text] if isinstance(item, Scalar) else list(item.entries) if isinstance(item, Map) else []
        )
        if any(re.search(ARROW_PATTERN, text) for text in texts):
            return True
        if is_exact and {"from", "to"} <= {text if text in EDGE.keys else EDGE.meant(text) for text in texts}:
            return True
    return False


def _is_node(value: Value) -> bool:
    return isinstance(value, Map) and "label" in value.entries


def _may_be_node(value: Value) -> bool:
    return not isinstance(value, Map) or "id" in value.entries or value.entries.keys() <= {*NODE.keys, "name"}
