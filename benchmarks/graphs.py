"""Seeded graphs that look like service diagrams, written out for each tool."""

import random
from dataclasses import dataclass

from converter.layout.model import Box, Link, Problem, Size

MARK = "revision0"  # in the first node's label, so that a save can be told in the outputs

_GROUP_NODES = 6
_NODE_SIZE = Size(120, 40)
_SUBJECTS = ("Order", "Invoice", "Stock", "Account", "Search", "Media", "Route", "Price", "Alert", "Audit")
_ROLES = ("API", "worker", "store", "cache", "queue", "gateway")
_VERBS = ("reads", "writes", "calls", "notifies")


@dataclass(frozen=True)
class Graph:
    groups: dict[str, dict[str, str]]  # by id: the label of each of its nodes, by id
    edges: list[tuple[str, str, str]]  # source, target, and a label or ""


def make_graph(node_count: int, seed: int) -> Graph:
    """Groups of six nodes, each a small tree; the groups form a tree too, with a few more edges across."""
    chance = random.Random(seed)
    groups: dict[str, dict[str, str]] = {}
    pairs: dict[tuple[int, int], None] = {}
    for node in range(node_count):
        group, place = divmod(node, _GROUP_NODES)
        label = f"{_SUBJECTS[group % len(_SUBJECTS)]} {chance.choice(_ROLES)} {node}" if node else MARK
        groups.setdefault(f"g{group}", {})[f"n{node}"] = label
        if place:
            pairs[node - chance.randint(1, place), node] = None
        if group and (place == 0 or chance.random() < 0.2):
            caller = (group - 1) // 3 if place == 0 else chance.randrange(max(group - 3, 0), group)
            pairs[caller * _GROUP_NODES + chance.randrange(_GROUP_NODES), node] = None
    edges = [(f"n{a}", f"n{b}", chance.choice(_VERBS) if chance.random() < 0.25 else "") for a, b in pairs]
    return Graph(groups, edges)


def as_mermaid(graph: Graph) -> str:
    lines = ["flowchart TD"]
    for group, nodes in graph.groups.items():
        lines += [f"subgraph {group}", *(f'  {node}["{label}"]' for node, label in nodes.items()), "end"]
    lines += (f"{a} -->{f'|{label}|' if label else ''} {b}" for a, b, label in graph.edges)
    return "\n".join(lines) + "\n"


def as_d2(graph: Graph) -> str:
    paths = {node: f"{group}.{node}" for group, nodes in graph.groups.items() for node in nodes}
    lines = [f"{paths[node]}: {label}" for nodes in graph.groups.values() for node, label in nodes.items()]
    lines += (f"{paths[a]} -> {paths[b]}{f': {label}' if label else ''}" for a, b, label in graph.edges)
    return "\n".join(lines) + "\n"


def as_problem(graph: Graph) -> Problem:
    boxes = {}
    for group, nodes in graph.groups.items():
        boxes[group] = Box(group, _NODE_SIZE, is_container=True, title=_text_size(group), header_px=28)
        boxes |= {node: Box(node, _NODE_SIZE, parent=group) for node in nodes}
    links = [Link(f"{a}-{b}", a, b, _text_size(label) if label else None) for a, b, label in graph.edges]
    return Problem(boxes, links)


def as_elk(graph: Graph) -> dict[str, object]:
    """The same boxes and labels as `as_problem`, for ELK's layered algorithm with orthogonal routes."""
    options = {
        "elk.algorithm": "layered",
        "elk.direction": "DOWN",
        "elk.edgeRouting": "ORTHOGONAL",
        "elk.hierarchyHandling": "INCLUDE_CHILDREN",
    }
    children = [
        {"id": group, "children": [{"id": node, **_NODE_SIZE._asdict()} for node in nodes]}
        for group, nodes in graph.groups.items()
    ]
    edges = [
        {
            "id": f"{a}-{b}",
            "sources": [a],
            "targets": [b],
            "labels": [{"text": label, **_text_size(label)._asdict()}] if label else [],
        }
        for a, b, label in graph.edges
    ]
    return {"id": "root", "layoutOptions": options, "children": children, "edges": edges}


def _text_size(text: str) -> Size:
    return Size(7 * len(text), 14)
