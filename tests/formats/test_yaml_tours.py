import random

import pytest
import yaml
from jsonschema import Draft7Validator

from formats.structured import read_yaml
from formats.structured.schema import json_schema
from tests.support.readings import assert_sound, damaged, diagnostics_of, graph_of

DIAGRAM = """\
nodes: [web, api, db, cache, text, lone]
edges:
  - web -> api -> db
  - web -> api: {id: retry}
  - api -- cache
  - db -> lone: {line: invisible}
"""


def with_step(step):
    return f"{DIAGRAM}tours:\n  Tour:\n    - {step}\n"


@pytest.mark.parametrize(
    ("step", "text", "edges", "nodes"),
    [
        ("web -> api: Hello, you", "Hello, you", (0, 2), ()),
        ("db <- api <- web", "", (1, 0, 2), ()),
        ("'api -> db: Quoted'", "Quoted", (1,), ()),
        ("cache -> api:", "", (3,), ()),
        ("db -- api", "", (1,), ()),
        ("retry: Again", "Again", (2,), ()),
        ("text: A node's name", "A node's name", (), ("text",)),
        ("{show: [retry, db], text: Both}", "Both", (2,), ("db",)),
        ("show: api -> db", "", (1,), ()),
    ],
)
def test_the_forms_of_a_step(step, text, edges, nodes):
    [read] = graph_of(read_yaml(with_step(step))).tours["Tour"]
    assert (read.text, read.edges, read.nodes) == (text, edges, nodes)
    assert Draft7Validator(json_schema()).is_valid(yaml.safe_load(with_step(step)))


def test_tours_may_be_listed():
    listed = f"{DIAGRAM}tours:\n  - {{name: Tour, steps: [api -> db]}}\n"
    assert graph_of(read_yaml(listed)).tours == graph_of(read_yaml(with_step("api -> db"))).tours


@pytest.mark.parametrize(
    ("text", "code", "fix"),
    [
        (with_step("db -> api"), "unknown-edge", "write `api -> db`, as the edge points that way"),
        (with_step("web -> db: Skips"), "unknown-edge", "write `web -> api -> db`"),
        (with_step("web -> lone"), "unknown-edge", "write one that it has, such as `web -> api`"),
        (with_step("db -> lone"), "unknown-edge", "add it to `edges:`"),
        (with_step("retyr"), "unknown-edge", "write `retry`"),
        (with_step("web -> apii"), "unknown-node", "write `api`"),
        (with_step("web ->"), "bad-step", "write `a -> b: text`"),
        (with_step("show: []"), "bad-step", "write `a -> b: text`"),
        (with_step("web -> api: One\n      api -> db: Two"), "bad-step", "start each step with `- `"),
        (with_step("{show: db, txet: Hello}"), "unknown-key", "write `text`"),
        (with_step("[web, api]"), "wrong-type", "write `a -> b: text`"),
        (f"{DIAGRAM}tours:\n  Tour:\n", "bad-step", "list them below it"),
        (f"{DIAGRAM}tours:\n  - web -> api\n  - api -> db\n", "bad-step", "write the tour's name"),
        (
            f"{DIAGRAM}tours: [{{name: A, steps: [db]}}, {{name: A, steps: [db]}}]",
            "duplicate-id",
            "give each",
        ),
        (
            with_step("api -> db").replace("web -> api -> db", "web -> api -> dbb"),
            "unknown-node",
            "write `db`",
        ),
    ],
)
def test_one_mistake_gives_one_error_with_its_fix(text, code, fix):
    [found] = diagnostics_of(read_yaml(text))
    assert found.code == f"yaml.{code}"
    assert found.fixes[0].startswith(fix)


def test_damaged_tours_never_show_what_the_diagram_lacks():
    chance = random.Random(8)
    tours = (
        "tours:\n  A:\n    - web -> api -> db: Go\n    - {show: [retry, db], text: x}\n  B: [cache -- api]\n"
    )
    for _ in range(300):
        text = DIAGRAM + damaged(tours, chance, ["- ", ": ", "[]", "{}", "->", "show", "name: a", "~", "\n"])
        reading = read_yaml(text)
        assert_sound(reading, text)
        for graph in (page.diagram for page in reading.pages):
            for step in (step for steps in graph.tours.values() for step in steps):
                assert set(step.edges) <= set(range(len(graph.edges)))
                assert set(step.nodes) <= graph.nodes.keys()
