import json
import random

import pytest
import yaml
from jsonschema import Draft7Validator

from formats.structured import keys, read_yaml
from formats.structured.records import Record
from formats.structured.schema import json_schema
from tests.support.readings import diagnostics_of, examples, manual

VALIDATOR = Draft7Validator(json.loads(json.dumps(json_schema())))


def verdicts(document):
    """Of the schema, and of the reader. What the reader has to repair, the schema refuses."""
    return VALIDATOR.is_valid(document), not diagnostics_of(read_yaml(yaml.safe_dump(document)))


def test_the_schema_is_valid_and_takes_the_samples_and_the_manual():
    Draft7Validator.check_schema(json_schema())
    for text in examples("yaml"):
        for document in yaml.safe_load_all(text):
            assert "services" in document or VALIDATOR.is_valid(document)


@pytest.mark.parametrize(
    "text",
    [
        "{links: [{source: a, target: b}]}",
        "{name: One, nodes: {a: {kind: region}, b: B}, connections: [{from: a, target: b}]}",
        "{pages: [{links: [a -> b]}]}",
        "{nodes: [a], groups: {g: [a]}}",
        "{nodes: {a: {data: {region: [eu, us]}}}}",
    ],
)
def test_both_take(text):
    assert verdicts(yaml.safe_load(text)) == (True, True)


@pytest.mark.parametrize(
    "text",
    [
        "title: Only",
        "{nodes: [a], direction: sideways}",
        "{nodes: [a], author: me}",
        "{nodes: [a], node_gap: 12.5}",
        "{nodes: [a], pages: {One: {nodes: [b]}}}",
        "{edges: [a -> b], links: [a -> b]}",
        "{edges: [{from: a, source: a, to: b}]}",
        "{links: [{target: b}], nodes: [b]}",
        "{nodes: [{shape: box}]}",
        "{nodes: {a: {id: b}}}",
        "{nodes: {a: {children: {b: {kind: blob}}}}}",
        "{nodes: {a: {owner: {x: y}}}}",
        "{nodes: {a: {position: [1, 2, 3]}}}",
        "{nodes: {a: {data: {1st: x}}}}",
        "{edges: [a b]}",
        "{edges: [{from: a}]}",
        "{edges: [{a -> b: {to: c}}]}",
        "{nodes: [a], styles: {s: {label: x}}}",
    ],
)
def test_both_refuse(text):
    assert verdicts(yaml.safe_load(text)) == (False, False)


def test_both_tell_slips_from_data_alike():
    chance = random.Random(2)
    seen = set()
    for _ in range(400):
        key = chance.choice([*keys.NODE.keys, *keys.EDGE.keys, "owner", "ip", "name"])
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(key) + 1)
            key = key[:at] + chance.choice(["", "e", "s", "X", "_", "."]) + key[at + chance.randint(0, 1) :]
        if key not in keys.NODE.keys and key not in keys.EDGE.keys:
            seen.add(verdicts({"nodes": {"a": {key: "x"}}}))
            seen.add(verdicts({"edges": [{"from": "a", "to": "b", key: "x"}]}))
    assert seen == {(True, True), (False, False)}


def test_the_manual_names_every_key():
    records = [value for value in vars(keys).values() if isinstance(value, Record)]
    names = {name for record in records for name in record.keys}
    assert "children" in names
    assert {name for name in names if f"`{name}`" not in manual("yaml.md")} == set()
