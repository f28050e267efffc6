"""Short ways to look at what a reader made of a text."""

import re
from pathlib import Path

from formats.diagnostics import Severity, has_errors
from formats.markup import to_text

PROJECT = Path(__file__).parents[2]


def diagnostics_of(reading):
    return [*reading.diagnostics, *(found for page in reading.pages for found in page.diagnostics)]


def findings_of(reading):
    """(code without its prefix, line) of each error and warning."""
    serious = [found for found in diagnostics_of(reading) if found.severity is not Severity.NOTE]
    return [(found.code.partition(".")[2], found.span.line) for found in serious]


def graph_of(reading, *warnings):
    """The only page's graph, which must have come with no error and just these warnings."""
    assert not has_errors(diagnostics_of(reading)), diagnostics_of(reading)
    assert findings_of(reading) == list(warnings)
    (page,) = reading.pages
    return page.diagram


def labels_of(graph):
    return [to_text(node.label) for node in graph.nodes.values()]


def edges_of(graph):
    return [(edge.source, edge.target, to_text(edge.label)) for edge in graph.edges]


def manual(name):
    return (PROJECT / "docs" / name).read_text(encoding="utf-8")


def examples(language):
    """The samples and the manual's examples of one format."""
    samples = [path.read_text(encoding="utf-8") for path in sorted(PROJECT.glob(f"samples/*.{language}"))]
    fences = re.findall(rf"(?s)```{language}\n(.*?)```", manual(f"{language}.md"))
    assert samples and fences
    return samples + fences


def damaged(text, chance, pieces):
    """The text with a few random cuts, copies and insertions."""
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice((0, 0, 1, 3, 10, 40))
        other = chance.randrange(len(text) + 1)
        text = (
            text[:start]
            + chance.choice(("", text[other : other + 20], *chance.sample(pieces, 2)))
            + text[end:]
        )
    return text


def assert_sound(reading, text):
    """What every reading promises, whatever the text."""
    found = diagnostics_of(reading)
    assert reading.pages or has_errors(found)
    assert not reading.unrecognised or len(found) == 1
    assert all(1 <= each.span.line <= len(text.splitlines()) + 2 for each in found)
    for graph in (page.diagram for page in reading.pages if not has_errors(found)):
        assert graph.nodes
        assert all(edge.source in graph.nodes and edge.target in graph.nodes for edge in graph.edges)
        for node_id, node in graph.nodes.items():
            assert node.id == node_id != ""
            assert node.parent is None or graph.nodes[node.parent].is_container
