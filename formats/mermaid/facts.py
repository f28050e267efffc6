"""`%% facts api, db: owner=payments, region=eu`: what rules need to know, in any type of diagram.

To Mermaid such a line is a comment, and like any comment it reaches no output.
"""

import re
from collections import defaultdict
from typing import Final, NamedTuple

from formats.diagnostics import Span
from formats.diagram import Graph
from formats.findings import quoted
from formats.mermaid.source import Source

_KEY: Final = r"[\w ./-]++="
_LINE: Final = rf"(?im)^[^\S\n]*+%%[^\S\n]*+facts[^\S\n]++(.+?):({_KEY}.*+)"
_MAX_LINE_CHARACTERS: Final = 10_000
_CHARACTERS_PER_MARK: Final = 20


class FactLine(NamedTuple):
    ids: list[str]
    facts: list[tuple[str, str]]
    span: Span


def read_fact_lines(source: Source) -> list[FactLine]:
    """Requires: the comments are still in the text."""
    lines = []
    for found in re.finditer(_LINE, source.text):
        at = found.start(1)
        source.spend(at)
        if len(found[0]) > _MAX_LINE_CHARACTERS:
            source.error(
                "too-large",
                f"these facts have over {_MAX_LINE_CHARACTERS:,} characters",
                at,
                "split the line",
            )
            continue
        ids = [name.strip() for name in found[1].split(",")]
        pairs = [entry.partition("=") for entry in re.split(f"[,;](?={_KEY})", found[2])]
        source.spend(at, len(ids) * (len(pairs) + len(found[2]) // _CHARACTERS_PER_MARK))
        lines.append(FactLine(ids, [(key.strip(), text.strip()) for key, _, text in pairs], source.span(at)))
    return lines


def attach_facts(source: Source, lines: list[FactLine], graph: Graph) -> None:
    """A fact that is stated twice has both values."""
    values: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for line in lines:
        for node_id in line.ids:
            if node_id in graph.nodes:
                for key, text in line.facts:
                    values[node_id, key].append(text)
            elif not source.passed_over.may_name(node_id):
                message = f"these facts have no effect: nothing is called {quoted(node_id)}"
                fixes = source.spelling(node_id, graph.nodes) or ("correct the id, or remove the line",)
                source.warn("no-effect", message, line.span, *fixes)
    for (node_id, key), texts in values.items():
        facts = graph.nodes[node_id].facts
        facts[key] = ", ".join(filter(None, (facts.get(key), *texts)))
