import pytest

from tests.support.notations import drawn, read

LANES = "subgraph one\na --> b\nsubgraph inner\nc\nend\nend\nsubgraph two\nd\nend\nb --> d --> c\n"


def test_only_the_outermost_subgraphs_are_lanes():
    graph = read(f"---\nconfig:\n  swimlane:\n    nodeSpacing: 70\n---\nswimlane-beta\n{LANES}")
    assert [node.id for node in graph.nodes.values() if node.is_lane] == ["one", "two"]
    assert graph.node_gap_px == 70


def test_a_lane_cannot_run_its_own_way():
    assert read("swimlane\nsubgraph s\ndirection LR\na\nend", "not-drawn").nodes["s"].direction is None


@pytest.mark.parametrize(("direction", "along"), [("TD", 1), ("LR", 0)])
def test_lanes_lie_side_by_side_along_the_flow(folder, direction, along):
    view = drawn(folder, f"swimlane {direction}\n{LANES}")
    one, two = (view.vertices[f"n-{name}"].rect for name in ("one", "two"))
    assert (one[along], one[2 + along]) == (two[along], two[2 + along])
    assert one[1 - along] + one[3 - along] == two[1 - along]
    assert view.vertices["n-one"].cell.style.get("horizontal", "1") == str(along)
