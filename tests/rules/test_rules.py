"""What each rule finds in a YAML source, and that a missing fact never lets one pass."""

from functools import partial

import pytest

from tests.support.rules import broken, receipt_under, results

NO_SHORTCUT = "{forbid: {from: {kind: frontend}, to: {kind: database}}}"
LAYERS = "{forbid: {from: {data: {layer: domain}}, to: {data: {layer: frontend}}}}"


@pytest.fixture
def receipt(tmp_path):
    return lambda rules, source: receipt_under(tmp_path, rules, "a.yaml", source)


@pytest.fixture
def find(receipt):
    return lambda rules, source: broken(receipt(rules, source))


def diagram(*nodes, edges=()):
    """The nodes are on the lines from 2, and the edges start two lines below the last."""
    return "\n  ".join(["nodes:", *nodes]) + "\n  - ".join(["\nedges:", *edges]) + "\n"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        ("owner: pay", None),
        ("Owner: pay", None),
        ("team: pay", "missing-fact"),
        ("owner: ' '", "missing-fact"),
        ("owner: TBD", "missing-fact"),
        ("owner: ~", "missing-fact"),
        ("owner: '-'", "missing-fact"),
        ("onwer: pay", "misspelt-fact"),
        ("owners: pay", "misspelt-fact"),
    ],
)
def test_a_required_field_must_say_something(find, data, code):
    assert find("{require: [owner]}", diagram(f"a: {{data: {{{data}}}}}")) == (
        [(code, 2, "a")] if code else []
    )


def test_containers_hand_facts_down_but_do_not_hide_a_slip(find):
    source = diagram("team: {owner: pay}", "a: {parent: team}", "b: {parent: team, onwer: ops}", "c: C")
    assert find("{require: owner}", source) == [("misspelt-fact", 4, "b"), ("missing-fact", 5, "c")]


def test_notes_and_loose_text_are_no_components(find):
    source = diagram("a: {owner: x}", "n: {kind: note}", "t: {shape: text}", edges=["a -- n"])
    assert find("{require: owner, no_cycles: true}", source) == []
    assert find("no_unconnected", source) == [("unconnected", 2, "a")]


@pytest.mark.parametrize(
    ("selector", "picked"),
    [
        ("{kind: service}", "api job"),
        ("{kind: [Database, frontend]}", "web db"),
        ("{kind: private}", "vpc"),
        ("{id: 'A*'}", "api"),
        ("{label: order store}", "db"),
        ("{data: {Tier: gold}}", "web db"),
        ("{in: vpc}", "db job"),
        ("{in: Back end}", "db job"),
        ("{in: {kind: private}, kind: service}", "job"),
        ("{not: {in: vpc}}", "web api"),
        ("[{id: web}, {id: job}]", "web job"),
        ("any", "web api db job"),
    ],
)
def test_selectors(find, selector, picked):
    source = diagram(
        "web: {kind: frontend, tier: Gold}",
        "api: {kind: service, tier: bronze}",
        "vpc: {kind: private, label: Back end, tier: bronze}",
        "db: {kind: database, label: Order store, parent: vpc, tier: 'silver, gold'}",
        "job: {kind: service, parent: vpc}",
    )
    found = find(f"{{require: {{fields: owner, of: {selector}}}}}", source)
    assert [subject for _, _, subject in found] == picked.split()


def test_a_node_that_a_selector_cannot_tell_about_must_comply(find):
    rules = "{require: {fields: owner, of: {kind: service}}}"
    source = diagram("a: {owner: x}", "b: B", "c: {kind: database}")
    assert find(rules, source) == [("missing-fact", 3, "b")]
    rules = "{require: {fields: owner, of: {in: {kind: private}}}}"
    assert find(rules, diagram("box: Box", "a: {parent: box}", "b: B")) == [("missing-fact", 3, "a")]


def test_values_are_held_to_their_list_where_they_are_written(receipt):
    source = diagram("box: {stage: prodction}", "a: {parent: box}", "b: {parent: box}", "c: {stage: TEST}")
    found = receipt("{require: {fields: stage, values: [production, test]}}", source)
    assert broken(found) == [("bad-value", 2, "box")]
    assert found.diagnostics[0].fixes == ("write `production` in place of `prodction`",)


@pytest.mark.parametrize(
    ("edge", "is_forbidden"),
    [
        ("web -> db", True),
        ("db <- web", True),
        ("db -> web", False),
        ("db <-> web", True),
        ("db -- web", True),
        ("db -> web: {head: none, tail: arrow}", True),
        ("web -> db: {line: invisible}", False),
        ("web -> vpc", True),
        ("dmz -> db", True),
        ("vpc -> dmz", False),
    ],
)
def test_a_dependency_follows_the_arrowheads_and_reaches_into_containers(find, edge, is_forbidden):
    nodes = ("dmz: D", "vpc: V", "web: {kind: frontend, parent: dmz}", "db: {kind: database, parent: vpc}")
    found = find(NO_SHORTCUT, diagram(*nodes, edges=[edge]))
    assert [each[:2] for each in found] == [("forbidden-dependency", 7)] * is_forbidden


def test_a_container_in_a_dependency_rule_stands_for_what_it_holds(find):
    nodes = ("dmz: {kind: public}", "vpc: {kind: private}", "a: {parent: dmz}", "b: {parent: vpc}")
    for origin, goal in (("{kind: public}", "{kind: private}"), ("{id: dmz}", "{id: vpc}")):
        found = find(f"{{forbid: {{from: {origin}, to: {goal}}}}}", diagram(*nodes, edges=["a -> b"]))
        assert found == [("forbidden-dependency", 7, "edge a -> b")]


def test_a_transitive_rule_names_the_way_once(receipt):
    nodes = ("app: {kind: frontend}", "web: {kind: frontend}", "api: {kind: service}", "db: {kind: database}")
    source = diagram(*nodes, edges=["app -> web", "web -> api", "api -> db"])
    assert broken(receipt(NO_SHORTCUT, source)) == []
    found = receipt(NO_SHORTCUT.replace("}}}", "}, transitive: true, name: thin, reason: ADR 7}}"), source)
    assert broken(found) == [("forbidden-dependency", 8, "edge web -> api")]
    assert found.diagnostics[0].evidence["path"] == ["web", "api", "db"]
    assert found.diagnostics[0].message.endswith("`web` -> `api` -> `db` (rule `thin`: ADR 7)")


@pytest.mark.parametrize(
    ("data", "code", "line"),
    [
        ("layer: frontend", "forbidden-dependency", 6),
        ("LAYER: Front-End", "forbidden-dependency", 6),
        ("layer: 'storage, frontend'", "forbidden-dependency", 6),
        ("layer: fronted", "misspelt-fact", 3),
        ("layr: frontend", "misspelt-fact", 3),
        ("layer: '?'", "missing-fact", 3),
        ("other: x", "missing-fact", 3),
        ("layer: storage", None, None),
    ],
)
def test_a_dependency_does_not_pass_for_want_of_a_fact(find, data, code, line):
    source = diagram(
        "a: {layer: domain}", f"b: {{data: {{{data}}}}}", "c: {layer: frontend}", edges=["a -> b"]
    )
    assert [each[:2] for each in find(LAYERS, source)] == ([(code, line)] if code else [])


def test_a_missing_fact_that_cannot_matter_is_no_finding(find):
    source = diagram(
        "web: {kind: frontend}", "api: {kind: service}", "x: X", edges=["web -> api", "api -> x"]
    )
    assert find(NO_SHORTCUT, source) == []


def test_numbered_and_lettered_values_are_no_slips(find):
    rules = "{forbid: {from: {data: {zone: zone-1}}, to: {data: {zone: team-a}}}}"
    nodes = ("a: {zone: zone-1}", "b: {zone: zone-2}", "c: {zone: team-a}", "d: {zone: team-b}")
    assert find(rules, diagram(*nodes, edges=["a -> d", "b -> c"])) == []


def test_a_name_that_fits_nothing_is_noticed(receipt):
    under = partial(receipt, source=diagram("orders_db: D", "web: W", edges=["web -> orders_db"]))
    for pattern in ("orders-db", "ordres_db", "odrers*", "'*_bd'"):
        found = under(
            f"{{forbid: {{name: x, from: {{id: web}}, to: {{id: {pattern}}}}}}}".replace(
                "'*_bd'", "'*ers_bd'"
            )
        )
        assert (broken(found), results(found)) == ([("misspelt-name", 2, "orders_db")], {"x": "failed"})
    found = under("{forbid: {name: x, from: {id: web}, to: {id: ledger}}}")
    assert (broken(found), results(found)) == ([("no-match", None, "ledger")], {"x": "skipped"})
    assert found.diagnostics[0].severity == "note"


def test_each_tangle_gives_one_cycle_at_its_last_edge(receipt):
    source = "edges:\n  - a -> b\n  - b -> c\n  - c -> a\n  - c -> d\n  - d <-> e\n  - f -> f\n  - g -- h\n"
    found = receipt("no_cycles", source)
    assert [each[:2] for each in broken(found)] == [
        ("cycle", 4),
        ("cycle", 6),
        ("cycle", 7),
        ("no-direction", 8),
    ]
    cycles = [each.evidence["cycle"] for each in found.diagnostics[:3]]
    assert cycles == [["c", "a", "b", "c"], ["e", "d", "e"], ["f", "f"]]


def test_cycles_run_through_containers_and_may_be_limited_to_some_nodes(find):
    nodes = ("box: Box", "a: {parent: box, kind: service}", "b: {kind: queue}")
    assert find("no_cycles", diagram(*nodes, edges=["a -> box", "b -> box"])) == []
    source = diagram(*nodes, edges=["b -> box", "a -> b"])
    assert find("no_cycles", source) == [("cycle", 7, "edge a -> b")]
    assert find("{no_cycles: {kind: service}}", source) == []
    assert find("{no_cycles: {kind: service}}", source.replace("{kind: queue}", "B")) == [
        ("missing-fact", 4, "b")
    ]


def test_only_a_visible_edge_to_another_node_or_at_its_container_connects(find):
    nodes = ("a: A", "box: Box", "b: {parent: box}", "c: C", "d: D")
    source = diagram(*nodes, edges=["a -> box", "c -> c", "a -> d: {line: invisible}"])
    assert find("no_unconnected", source) == [("unconnected", 5, "c"), ("unconnected", 6, "d")]


DEPLOYED = """\
nodes:
  user: {kind: person}
  eu: {kind: region, label: Europe, owner: platform}
  dmz: {kind: public, parent: eu}
  vpc: {kind: private, parent: eu}
  web: {kind: frontend, parent: dmz}
  api: {kind: service, parent: vpc}
  db: {kind: database, parent: vpc}
  bank: {kind: external}
edges:
  - user -> web: HTTPS
  - web -> api: gRPC
  - api -> db
  - api -> bank: SEPA
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        ("service, parent: vpc", "service, parent: vpc, region: europe", []),
        ("bank: {kind: external", "bank: {kind: service, owner: x, region: us", []),
        ("bank: {kind: external", "bank: {kind: service, region: us", [("missing-fact", 9)]),
        ("bank: {kind: external", "bank: {kind: service, owner: x", [("missing-fact", 9)]),
        ("bank: {kind: external", "bank: {owner: x, region: us", [("missing-fact", 9)]),
        ("bank: {kind: external", "bank: {kind: queue, owner: x, region: us/eu", [("several-regions", 9)]),
        ("service, parent: vpc", "service, parent: vpc, region: us", [("several-regions", 7)]),
        ("dmz: {kind: public", "dmz: {kind: region", [("several-regions", 4)]),
        ("vpc: {kind: private", "vpc: {kind: boundary", [("exposed-database", 8)]),
        ("vpc: {kind: private", "vpc: {label: private", [("exposed-database", 8)]),
        ("vpc: {kind: private, parent: eu", "vpc: {kind: private, parent: dmz", []),
        ("frontend, parent: dmz", "database, parent: dmz", [("exposed-database", 6)]),
        ("kind: frontend, parent: dmz", "shape: database, parent: dmz", [("exposed-database", 6)]),
        ("web -> api: gRPC", "web -> api", [("unlabelled-crossing", 12)]),
        ("api -> bank: SEPA", "api -> bank: ' '", [("unlabelled-crossing", 14)]),
    ],
)
def test_the_deployment_set(find, old, new, expected):
    assert [each[:2] for each in find("deployment", DEPLOYED.replace(old, new))] == expected


def test_a_public_boundary_inside_a_private_one_is_public(find):
    source = DEPLOYED.replace("public, parent: eu", "public, parent: vpc").replace("frontend", "database")
    assert find("deployment", source) == [("exposed-database", 6, "web")]


def test_one_mistake_fails_each_rule_that_it_breaks_and_is_told_once(receipt):
    found = receipt("{require: owner, deployment: true}", diagram("a: {kind: service, region: eu}"))
    assert broken(found) == [("missing-fact", 2, "a")]
    assert [name for name, result in results(found).items() if result == "failed"] == [
        "require owner",
        "deployment-owner",
    ]


def test_a_long_chain_needs_no_deep_stack_and_a_flood_is_counted(receipt):
    source = "edges:\n" + "".join(f"  - n{i} -> n{(i + 1) % 3000}\n" for i in range(3000))
    rules = "{no_cycles: true, require: owner, forbid: {from: {id: n0}, to: {id: n2999}, transitive: true}}"
    by_code = {each.code: each for each in receipt(rules, source).diagnostics}
    assert len(by_code["rule.cycle"].evidence["cycle"]) == 3001
    assert by_code["rule.forbidden-dependency"].evidence["path"][-2:] == ["…", "n2999"]
    assert by_code["rule.missing-fact"].evidence["more"] == 2800
