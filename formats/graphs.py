"""What the readers of YAML and tables both need to make a sound Graph."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import MISSING, fields
from functools import cache
from typing import Any, Final

from formats.diagnostics import Span
from formats.diagram import Edge, Graph, Node
from formats.findings import Findings, Refusal, quoted
from formats.limits import Limits, raise_limit

MAX_COORDINATE_PX: Final = 1_000_000
RESERVED_DATA_NAMES: Final = ("id", "label", "link", "placeholder", "placeholders", "tooltip", "xmlns")

_NAME_LETTERS: Final = "A-Za-z_À-ÖØ-öø-˿Ͱ-ͽͿ-῿ぁ-ヺー-힣"  # of XML names
DATA_NAME_PATTERN: Final = f"^[{_NAME_LETTERS}][{_NAME_LETTERS}0-9.-]*$"


def data_name(text: str) -> str:
    """The nearest name that draw.io can hold as a cell's data, which is an XML attribute."""
    if not (text.isascii() and text.isidentifier()):
        letters = "A-Za-z_" if text.isascii() else _NAME_LETTERS  # the long class is slow to compile
        text = "_".join(re.findall(f"[{letters}0-9.-]+", text))
        text = text if re.match(f"[{letters}]", text) else f"_{text}"
    return f"{text}_" if text in RESERVED_DATA_NAMES else text


def unfenced(text: str, findings: Findings) -> str:
    """The text without a Markdown code fence that was pasted with it. Every line keeps its number."""
    opening = re.match(r"(\s*+)```[\w ]*+(?=[\r\n])", text)
    if not opening:
        return text
    span = Span(opening[1].count("\n") + 1)
    findings.warn("code-fence", "the code fence around the text is passed over", span, "remove it")
    return opening[1] + text[opening.end() :].rstrip().removesuffix("```")


def refuse_past(count: int, limit: int, things: str, span: Span, key: str = "") -> None:
    """`key` is the field of `Limits` that the limit comes from, if any."""
    if count > limit:
        fixes = ("split the diagram", raise_limit(key)) if key else ("split the diagram",)
        raise Refusal("too-large", f"there are over {limit:,} {things}", span, *fixes)


class TextBudget:
    """A long style or label that many elements repeat could fill the memory."""

    def __init__(self, limits: Limits) -> None:
        self._most = limits.expanded_bytes
        self._characters = 0

    @property
    def is_spent(self) -> bool:
        return self._characters > self._most

    def spend(self, texts: Iterable[str], span: Span, besides: int = 0) -> None:
        self._characters += besides + sum([10 + len(text) for text in texts])  # an empty text takes time too
        refuse_past(self._characters, self._most, "characters in labels and styles", span, "expanded_mb")


def add_node(graph: Graph, node: Node, limits: Limits) -> Node:
    graph.nodes[node.id] = node
    refuse_past(len(graph.nodes), limits.nodes, "nodes", node.span, "nodes")
    return node


def add_edge(graph: Graph, edge: Edge, limits: Limits) -> None:
    graph.edges.append(edge)
    refuse_past(len(graph.edges), limits.edges, "edges", edge.span, "edges")


def cycles(parents: Mapping[str, str]) -> Iterator[list[str]]:
    """Each ring in a map from child to parent, starting at the member that comes last and so closes it."""
    order = {child: index for index, child in enumerate(parents)}
    seen: set[str] = set()
    for step in parents:
        path = []
        while step in parents and step not in seen:
            seen.add(step)
            path.append(step)
            step = parents[step]
        if step in path:
            ring = path[path.index(step) :]
            last = ring.index(max(ring, key=order.__getitem__))
            yield ring[last:] + ring[:last]


def nest(graph: Graph, findings: Findings) -> None:
    """Mark the parents as containers, and report nesting that goes round in a circle or too deep."""
    parents = {node.id: node.parent for node in graph.nodes.values() if node.parent is not None}
    for ring in list(cycles(parents)):
        node = graph.nodes[ring[0]]
        message = f"{quoted(node.id)} is inside itself, by way of {quoted(parents.pop(node.id))}"
        findings.report("nesting-cycle", message, node.span, "give it another parent, or none")
        node.parent = None
    for child, ancestor in parents.items():
        graph.nodes[ancestor].is_container = True
        depth = 1
        while ancestor in parents:
            ancestor, depth = parents[ancestor], depth + 1
            span = graph.nodes[child].span
            refuse_past(depth, findings.limits.nesting, "containers within each other", span, "nesting")


def drawn_text(graph: Graph) -> str:
    """A page's text for its stamp. Comments, spacing and undrawn columns leave it as it is."""
    return json.dumps(graph, default=_chosen_fields, ensure_ascii=False)


def _chosen_fields(record: Any) -> dict[str, object]:
    """Defaults are left out, so that a new field in the model makes no output stale."""
    defaults = _defaults(record.__class__)
    return {name: value for name, default in defaults if (value := getattr(record, name)) != default}


@cache
def _defaults(record_type: type) -> list[tuple[str, object]]:
    return [
        (field.name, field.default if field.default_factory is MISSING else field.default_factory())
        for field in fields(record_type)
        if not field.name.endswith(("span", "facts"))
    ]
