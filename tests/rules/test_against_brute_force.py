"""The searches, on random graphs in which some nodes lack their kind."""

import itertools
import random

import pytest

from converter.options import RuleOptions
from converter.rules.model import Prohibition, Selector
from converter.rules.report import apply_rules
from formats.diagnostics import Span
from formats.diagram import Edge, Graph, Kind, Node

KINDS = (Kind.FRONTEND, Kind.SERVICE, Kind.DATABASE)


def fails(kinds, pairs, rules):
    nodes = {str(n): Node(id=str(n), span=Span(n + 1), kind=kind) for n, kind in enumerate(kinds)}
    edges = [Edge(source=str(a), target=str(b), span=Span(1)) for a, b in pairs]
    _, [check] = apply_rules(Graph(nodes=nodes, edges=edges), rules, "a.yaml")
    return check.result == "failed"


def closure(pairs):
    pairs = set(pairs)
    while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= more
    return pairs


@pytest.mark.parametrize("seed", range(4))
def test_a_rule_fails_exactly_if_some_way_to_fill_the_gaps_breaks_it(seed):
    chance = random.Random(seed)
    for _ in range(150):
        kinds = [chance.choice((*KINDS, *KINDS, None)) for _ in range(6)]
        pairs = [(chance.randrange(6), chance.randrange(6)) for _ in range(chance.randrange(8))]
        fillings = list(itertools.product(*([kind] if kind else KINDS for kind in kinds)))
        origin, goal = chance.choice(KINDS), chance.choice(KINDS)
        for is_transitive in (False, True):
            reached = closure(pairs) if is_transitive else pairs
            expected = any(
                a != b and (each[a], each[b]) == (origin, goal) for each in fillings for a, b in reached
            )
            ban = Prohibition("x", (Selector((origin,)),), (Selector((goal,)),), is_transitive)
            assert fails(kinds, pairs, RuleOptions(forbid=(ban,))) == expected, (kinds, pairs, ban)
        among = [(a, b) for a, b in pairs if {kinds[a], kinds[b]} <= {origin, goal, None}]
        expected = any(a == b for a, b in closure(among))
        assert fails(kinds, pairs, RuleOptions(no_cycles=(Selector((origin, goal)),))) == expected
