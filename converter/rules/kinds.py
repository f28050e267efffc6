"""What a node is, from whatever its format has to say so."""

import re
from collections.abc import Iterable
from typing import Final

from converter.rules.model import KINDS
from formats.diagram import CONTAINER_KINDS, Glyph, Kind, Node, Shape, Tier

_KIND_BY_SHAPE: Final = {
    **dict.fromkeys((Shape.DATABASE, Shape.DATA_STORE, Shape.STORED_DATA), Kind.DATABASE),
    **dict.fromkeys((Shape.DISK, Shape.BUCKET), Kind.STORAGE),
    **dict.fromkeys((Shape.PERSON, Shape.ACTOR, Shape.BUST), Kind.PERSON),
    Shape.QUEUE: Kind.QUEUE,
    Shape.BROWSER: Kind.FRONTEND,
    Shape.DECISION: Kind.DECISION,
    Shape.NOTE: Kind.NOTE,
}
_KIND_BY_GLYPH: Final = {
    Glyph.DATABASE: Kind.DATABASE,
    Glyph.DISK: Kind.STORAGE,
    Glyph.SERVER: Kind.SERVICE,
    Glyph.CLOUD: Kind.INFRASTRUCTURE,
    Glyph.INTERNET: Kind.EXTERNAL,
}
_KIND_BY_STYLE: Final = {
    **dict.fromkeys(("cylinder", "cylinder2", "cylinder3", "datastore", "database"), Kind.DATABASE),
    **dict.fromkeys(("actor", "umlactor"), Kind.PERSON),
    **dict.fromkeys(("note", "note2"), Kind.NOTE),
}
_STYLE_SHAPE: Final = r"(?:^|;)\s*+shape=(?:\w++\.)*+(\w++)"


def kinds_of(node: Node, words: Iterable[str]) -> frozenset[str]:
    """`words` are its `kind`, classes and tags. Its looks count only where it is not said what it is."""
    allowed = KINDS if node.is_container else tuple(Kind)
    kinds = {str(word) for word in (node.kind, *words) if word in allowed}
    if node.tier is Tier.EXTERNAL:
        kinds.add(Kind.EXTERNAL)
    if not node.is_container and kinds <= {Kind.EXTERNAL} and (shown := _kind_shown(node)):
        kinds.add(shown)
    return frozenset(kinds)


def kinds_within(outer: frozenset[str], own: frozenset[str]) -> frozenset[str]:
    """What lies in something external is external. Other kinds pass only to nodes without one."""
    return own | (outer & {Kind.EXTERNAL}) if own else outer.difference(CONTAINER_KINDS)


def is_text(node: Node) -> bool:
    is_brace = node.shape in (Shape.BRACE_LEFT, Shape.BRACE_RIGHT, Shape.BRACES)
    return is_brace or node.shape is Shape.TEXT or node.style.startswith("text;")


def is_joint(node: Node) -> bool:
    """A symbol where lines meet or end, which stands for no thing."""
    return node.shape in (Shape.JUNCTION, Shape.FORK, Shape.CHOICE, Shape.START, Shape.STOP)


def _kind_shown(node: Node) -> Kind | None:
    if node.shape in _KIND_BY_SHAPE:
        return _KIND_BY_SHAPE[node.shape]
    if node.emblem and node.emblem.glyph:
        return _KIND_BY_GLYPH[node.emblem.glyph]
    if shapes := re.findall(_STYLE_SHAPE, node.style):
        return _KIND_BY_STYLE.get(shapes[-1].lower())
    return Kind.SERVICE if node.tier in (Tier.SYSTEM, Tier.CONTAINER, Tier.COMPONENT) else None
