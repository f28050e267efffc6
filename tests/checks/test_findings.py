"""Each check on a page that fails it, and on the same page once it is mended."""

from pathlib import Path

import pytest

from converter.checks import CHECK_NAMES, check_page
from converter.geometry import Point
from converter.options import Budgets, CheckOptions, Profile
from converter.verdict import under_profile
from converter.view import view_page
from formats.diagnostics import Severity, Span
from formats.drawio.document import Cell
from tests.support.cells import edge, page_of, ports, vertex

DOWN, RIGHT = ports((0.5, 1), (0.5, 0)), ports((1, 0.5), (0, 0.5))
TITLED = "swimlane;startSize=30;align=left;spacingLeft=8"
SHOWCASE = CheckOptions(Profile.SHOWCASE)


def node(name, x, y, width=120, height=40, style="", parent="1", value=None):
    return vertex(f"n-{name}", x, y, width, height, value or name.title(), f"whiteSpace=wrap;{style}", parent)


def column(**link):
    """`a` at the origin and `b` well below it, joined by an edge along x = 60."""
    return [node("a", 0, 0), node("b", 0, 400), edge("e", "n-a", "n-b", **{"style": DOWN, **link})]


def row(y, **link):
    """An edge across the column's."""
    return [node("c", -300, y - 20), node("d", 300, y - 20), edge("f", "n-c", "n-d", style=RIGHT, **link)]


def twin(share, **link):
    """A second edge from `a` to `b`, at this share of their width."""
    return edge("f", "n-a", "n-b", style=ports((share, 1), (share, 0)), **link)


def box(name, x, y, width=200, height=120, title=None):
    return [
        node(name, x, y, width, height, TITLED, value=title),
        node(f"in-{name}", 70, 50, parent=f"n-{name}"),
    ]


def entered(x):
    """An edge from above into a container's child."""
    return [
        node("a", x, 0),
        node("box", 0, 100, 400, 120, TITLED, value="A long title"),
        node("b", x, 50, parent="n-box"),
        edge("e", "n-a", "n-b", style=DOWN),
    ]


def zigzag(*corners):
    return [node("a", 0, 0), node("b", 200, 400), edge("e", "n-a", "n-b", *corners, style=DOWN)]


def report_on(cells, options=CheckOptions(), spans=None):  # noqa: B008
    return check_page(view_page(page_of(*cells)), spans or {}, options)


def result_of(report, name):
    return next(check for check in report.results if check.name == name)


# For each check: a page made from one value, the value that fails, the value that passes, and the message.
CASES = {
    "ids": (
        lambda key: [vertex(key, 0, 0)],
        "push",
        "n-push",
        "draw.io cannot open a page with the id `push`",
    ),
    "references": (
        lambda end: [node("a", 0, 0), edge("e", "n-a", end)],
        "n-gone",
        "n-a",
        "the target of edge `a -> gone` is `n-gone`, but no cell has that id",
    ),
    "undrawn-cell": (
        lambda x: [node("a", x, 0)],
        float("nan"),
        0,
        "`a` is not drawn: its geometry is out of range",
    ),
    "overlap": (lambda x: [node("a", 0, 0), node("b", x, 10)], 100, 160, "`b` overlaps `a` by 20 by 30 px"),
    "containment": (
        lambda width: box("box", 0, 0, width),
        180,
        190,
        "`in-box` sticks 10 px out of its container `box`",
    ),
    "container-overlap": (
        lambda x: box("p", 0, 0) + box("q", x, 0),
        120,
        240,
        "`q` overlaps `p` by 80 by 120 px",
    ),
    "edge-through-node": (
        lambda x: [*column(), node("c", x, 200)],
        55,
        65,
        "edge `a -> b` runs through `c` for 38 px",
    ),
    "node-spacing": (
        lambda x: [node("a", 0, 0), node("b", x, 0)],
        139,
        140,
        "`b` is 19 px from `a`, less than 20",
    ),
    "edge-through-container": (
        lambda x: column() + box("box", x, 100),
        50,
        70,
        "edge `a -> b` runs for 116 px through `box`, which holds neither of its ends",
    ),
    "edge-through-title": (entered, 0, 200, "edge `a -> b` runs through the title of `box` for 12 px"),
    "edge-detached": (
        lambda y: column(style=ports((0.5, y), (0.5, 0))),
        2,
        1,
        "edge `a -> b` ends 40 px away from `a`",
    ),
    "shared-stretch": (
        lambda share: [*column(), twin(share)],
        0.51,
        0.6,
        "edge `a -> b` cannot be told from edge `a -> b` for 360 px",
    ),
    "label-on-node": (
        lambda x: column(value="yes", x=x),
        -1,
        0,
        "the label of edge `a -> b` overlaps `a` by 17 by 7 px",
    ),
    "label-on-label": (
        lambda y: [*column(value="yes", y=y), twin(0.75, value="yes", y=-15)],
        15,
        -15,
        "the label of edge `a -> b` overlaps the text of edge `a -> b` by 17 by 13 px",
    ),
    "edge-through-label": (
        lambda y: column(value="yes") + row(y),
        220,
        300,
        "edge `c -> d` runs through the label of edge `a -> b` for 15 px",
    ),
    "label-adrift": (
        lambda dx: column(value="yes", offset=Point(dx, 0)),
        60,
        20,
        "the label of edge `a -> b` is 51 px from its line",
    ),
    "text-fit": (
        lambda shape: [node("a", 0, 0, 120, 40, shape, value="Nearly fills this shape")],
        "rhombus",
        "",
        "the text of `a` does not fit: it takes 113 by 14 px, in a shape with room for 120 by 40",
    ),
    "contrast": (
        lambda grey: [node("a", 0, 0, style=f"fontColor={grey}")],
        "#777777",
        "#767676",
        "the text of `a` is #777777 on #ffffff, a contrast of 4.47:1 where 4.5:1 is needed",
    ),
    "crossings": (
        lambda y: column() + row(y),
        220,
        600,
        "the page has 1 crossing, over the budget of 0: edge `a -> b` crosses edge `c -> d`",
    ),
    "bends": (
        lambda corners: zigzag(*corners),
        [(60, 100), (160, 100), (160, 300), (260, 300)],
        [(60, 100), (260, 100)],
        "edge `a -> b` has 4 bends, over the budget of 2",
    ),
    "node-gap": (
        lambda x: [node("a", 0, 0), node("b", x, 0)],
        150,
        160,
        "`b` is 30 px from `a`, less than 40",
    ),
    "container-gap": (
        lambda x: box("p", 0, 0) + box("q", x, 0),
        210,
        220,
        "`q` is 10 px from `p`, less than 20",
    ),
}
BUDGETS = ("crossings", "bends", "node-gap", "container-gap")


@pytest.mark.parametrize("name", CHECK_NAMES)
def test_each_check_fails_on_its_defect_alone_and_passes_without_it(name):
    cells_for, bad, good, message = CASES[name]
    options = SHOWCASE if name in BUDGETS else CheckOptions()
    failing, passing = report_on(cells_for(bad), options), report_on(cells_for(good), options)
    assert [(found.code, found.message) for found in failing.diagnostics] == [(f"check.{name}", message)]
    assert failing.diagnostics[0].fixes[0]
    assert result_of(failing, name).result == "failed"
    assert result_of(passing, name).result == "passed"
    assert (passing.diagnostics, passing.defect_count) == ((), 0)


def test_the_manual_lists_every_check():
    manual = (Path(__file__).parents[2] / "docs" / "checks.md").read_text("utf-8")
    assert [name for name in CHECK_NAMES if f"| `{name}` |" not in manual] == []


def test_a_finding_has_its_line_its_measurement_and_a_fix_in_the_source():
    (found,) = report_on([node("a", 0, 0), node("b", 100, 10)], spans={"n-b": Span(7, 3)}).diagnostics
    assert (found.span, found.subject, found.severity) == (Span(7, 3), "b", Severity.WARNING)
    assert found.evidence == {"cells": ["n-b", "n-a"], "width_px": 20, "height_px": 30}
    assert "fixed position of `b` or `a`" in found.fixes[0]


def test_cells_drawn_by_hand_are_named_by_their_text_which_stays_text():
    cells = [
        vertex("x1", 0, 0, value="{0} <b>Web</b>", style="html=1"),
        vertex("x2", 100, 10, value="{width_px}"),
    ]
    (found,) = report_on(cells).diagnostics
    assert found.message.startswith("`{width_px}` overlaps `{0} Web`")
    assert found.fixes == ("move `{width_px}` off `{0} Web`",)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([vertex("a", 0, 0, parent="b"), vertex("b", 0, 0, parent="a")], "`a` is its own ancestor"),
        ([vertex("a", 0, 0, parent=None)], "`a` has no parent"),
    ],
)
def test_broken_structure_is_an_error_and_the_drawing_is_not_judged(cells, message):
    report = report_on(cells)
    assert [(found.severity, found.message) for found in report.diagnostics] == [(Severity.ERROR, message)]
    assert result_of(report, "overlap")[1:] == ("skipped", "the page's structure is broken")


def test_two_cells_with_one_id_are_an_error():
    page = page_of(vertex("a", 0, 0))
    page.cells["other"] = vertex("a", 200, 0)
    (found,) = check_page(view_page(page), {}, CheckOptions()).diagnostics
    assert found.message == "two cells have the id `a`"


def test_an_edge_without_geometry_is_not_dropped_silently():
    bare = Cell("e", "1", is_edge=True, source="n-a", target="n-b")
    (found,) = report_on([node("a", 0, 0), node("b", 0, 100), bare]).diagnostics
    assert found.message == "edge `a -> b` is not drawn: it has no geometry"


def test_checks_that_did_not_run_say_why():
    report = report_on([node("a", 0, 0)])
    assert tuple(check.name for check in report.results) == CHECK_NAMES
    assert result_of(report, "edge-through-node")[1:] == ("skipped", "the page has no edges")
    assert result_of(report, "node-gap")[1:] == ("skipped", "only the showcase profile has this budget")


def test_crossings_and_bends_are_measured_in_every_profile():
    report = report_on(zigzag((60, 100), (260, 100)) + row(200))
    assert result_of(report, "crossings").detail.startswith("1 crossing;")
    assert result_of(report, "bends").detail.startswith("2 bends on 2 edges, at most 2 on one")
    assert (report.diagnostics, report.defect_count) == ((), 0)


def test_budgets_can_be_set():
    cells = zigzag((60, 100), (260, 100)) + row(200)
    assert report_on(cells, CheckOptions(Profile.SHOWCASE, Budgets(crossings=1))).diagnostics == ()
    (found,) = report_on(cells, CheckOptions(Profile.SHOWCASE, Budgets(crossings=1, bends=1))).diagnostics
    assert found.message == "the page has 2 bends, over the budget of 1; edge `a -> b` has the most"


def test_strict_fails_on_a_drawing_defect():
    options = CheckOptions(Profile.STRICT)
    report = report_on([node("a", 0, 0), node("b", 100, 10)], options)
    assert [found.severity for found in under_profile(report.diagnostics, options)] == [Severity.ERROR]


def test_only_what_a_layout_can_mend_counts_as_a_defect():
    faint_and_small = node("a", 0, 0, 20, 40, "fontColor=#eeeeee", value="Unbreakable")
    assert len(report_on([faint_and_small]).diagnostics) == 2
    assert report_on([faint_and_small]).defect_count == 0
    assert report_on([faint_and_small, node("b", 10, 0)]).defect_count == 1


def test_what_follows_from_an_overlap_is_not_reported_again():
    report = report_on([*column(), node("c", 0, 30)])
    assert [found.code for found in report.diagnostics] == ["check.overlap"]
    assert result_of(report, "edge-through-node").result == "failed"


def test_a_flood_is_cut_short_with_a_count():
    def pile(count):
        return report_on([node(f"v{number}", 0, 0) for number in range(count)])

    assert [found.message for found in pile(5).diagnostics[5:]] == ["and 5 more like these"]
    assert [found.message for found in pile(60).diagnostics[5:]] == ["and at least 995 more like these"]


def test_a_check_gives_up_on_a_great_pile_and_says_so():
    report = report_on([node(f"v{number}", 0, 0) for number in range(400)])
    assert result_of(report, "overlap")[1:] == ("failed", "at least 1,000 findings")
    assert result_of(report, "node-spacing").result == "skipped"


def test_a_self_loop_that_cuts_through_its_node_is_found():
    def loop(x):
        return [
            node("a", 0, 0, 60, 60),
            edge("e", "n-a", "n-a", (x, 15), (x, 45), style=ports((1, 0.25), (1, 0.75))),
        ]

    assert [found.code for found in report_on(loop(30)).diagnostics] == ["check.edge-through-node"]
    assert report_on(loop(80)).diagnostics == ()


def test_a_line_may_pass_the_empty_corner_of_a_diamond():
    def past(shape):
        corner = [(60, 210), (-100, 210), (-100, 300), (60, 300)]
        return [
            *column()[:2],
            edge("e", "n-a", "n-b", *corner, style=DOWN),
            node("c", 40, 190, 200, 100, shape),
        ]

    assert report_on(past("rhombus")).diagnostics == ()
    assert report_on(past("")).defect_count == 1


def test_a_line_that_runs_along_its_own_shape_is_found():
    def messages(*cells):
        return [found.message for found in report_on(cells).diagnostics]

    def loop_on_diamond(height):
        y = height / 4
        line = edge("e", "n-a", "n-a", (140, y), (140, 3 * y), style=ports((0.75, 0.25), (0.75, 0.75)))
        return messages(vertex("n-a", 0, 0, 120, height, style="rhombus"), line)

    def onto_person(x, y):
        line = edge("e", "n-a", "n-b", (x, 60), (x, 80), style=ports((x / 120, 1), (x / 120, y / 80)))
        return messages(
            node("a", 0, 0, 120, 40), vertex("n-b", 0, 100, 120, 80, style="shape=mxgraph.c4.person2"), line
        )

    for (message,) in (loop_on_diamond(60), onto_person(80, 28.8)):
        assert "runs along the outline of" in message
    assert loop_on_diamond(120) == onto_person(60, 0) == []
