import pytest

from converter.layout import page as layout
from tests.support.folder import codes

SOURCE = "flowchart TD\n  a\n  b\n  c\n"


@pytest.mark.parametrize(
    ("piled_by_seed", "kept_seed", "detail"),
    [
        ([1], 0, "repair rounds: 0, defects left: 0"),
        ([3, 1], 1, "repair rounds: 1, defects left: 0"),
        ([3, 2, 3], 1, "repair rounds: 2, defects left: 1"),
        ([2, 2, 3], 0, "repair rounds: 2, defects left: 1"),
    ],
)
def test_a_repair_is_kept_only_if_it_lowers_the_count(folder, monkeypatch, piled_by_seed, kept_seed, detail):
    seeds = []

    def pile_up_nodes(page, constraints):
        seeds.append(constraints.seed)
        for place, name in enumerate("abc"):
            geometry = page.cells[f"n-{name}"].geometry
            geometry.x, geometry.y = (
                0 if place < piled_by_seed[constraints.seed] else 300 * place,
                constraints.seed,
            )

    monkeypatch.setattr(layout, "lay_out", pile_up_nodes)
    first, again = folder.build("x.mmd", SOURCE), folder.build("x.mmd")
    assert seeds == list(range(len(piled_by_seed)))
    assert folder.pages("x.drawio")["x"].cells["n-a"].geometry.y == kept_seed
    assert [check.detail for check in first.checks if check.name == "layout-repair"] == [detail]
    assert (again.checks, codes(again)) == (first.checks, codes(first))
