import pytest

from converter.options import DrawOptions
from formats.diagram import Arrangement
from tests.support.composing import composed, edge, node

TREE = [*map(node, "abc"), edge("a", "b"), edge("a", "c")]
SITES = [node(f"site{number}") for number in range(3)]
SITES += [node(f"n{number}", parent=f"site{number % 3}") for number in range(30)]
SITES += [edge(f"n{(number - 1) // 4}", f"n{number}") for number in range(1, 30)]


@pytest.mark.parametrize(
    ("elements", "fields", "reason"),
    [
        ([*TREE, edge("b", "c")], {"arrangement": Arrangement.TREE}, "from `b` to `c`"),
        ([*TREE, edge("c", "c")], {"options": DrawOptions(arrangement=Arrangement.TREE)}, "from `c` to `c`"),
        (TREE, {"arrangement": Arrangement.TREE, "same_rows": [("a", "b")]}, "one row"),
        ([*TREE, node("l", is_lane=True)], {"arrangement": Arrangement.CIRCLE}, "lanes"),
        (SITES, {"arrangement": Arrangement.TREE}, "cut across"),
    ],
)
def test_a_layout_that_cannot_be_used_is_noted_with_its_reason(elements, fields, reason):
    (note,) = composed(*elements, **fields).diagnostics
    assert (note.code, note.severity) == ("compose.layout-unmet", "note")
    assert reason in note.message
    assert note.span and note.fixes


@pytest.mark.parametrize("arrangement", list(Arrangement))
def test_a_tree_with_a_group_suits_every_layout(arrangement):
    elements = [*TREE, node("g"), node("d", parent="g"), edge("c", "d")]
    assert composed(*elements, arrangement=arrangement).diagnostics == ()


@pytest.mark.parametrize("arrangement", [Arrangement.LAYERED, Arrangement.CIRCLE, Arrangement.FORCE])
def test_only_a_tree_minds_a_ring(arrangement):
    assert composed(*TREE, edge("b", "c"), arrangement=arrangement).diagnostics == ()
