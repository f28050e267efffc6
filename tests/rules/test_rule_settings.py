import pytest

from converter.options import NO_RULES
from converter.workspace.settings import ConfigError, combine
from converter.workspace.settings_file import read_config


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "watch_config.yaml").write_text(text)
        return combine(read_config(tmp_path / "watch_config.yaml").general.changes).rules

    return read


@pytest.mark.parametrize(
    ("line", "code", "fix"),
    [
        ("no_cycle: true", "unknown-key", "write `no_cycles`"),
        ("no_cycles: maybe", "wrong-type", "write `true` or `false`"),
        ("no_cycles: {}", "empty-selector", "write a selector such as"),
        ("require:", "wrong-type", "write it like `[owner]`"),
        ("require: true", "wrong-type", "write it like `[owner]`"),
        ("require: {field: owner}", "unknown-key", "write `fields`"),
        ("require: {fields: []}", "empty-selector", "give it a value"),
        ("require: {of: any}", "missing-key", "add `fields"),
        ("require: {fields: owner, of: {kind: servise}}", "bad-choice", "write `service`"),
        ("require: {fields: owner, of: {knd: service}}", "unknown-key", "write `kind`"),
        ("require: {fields: owner, of: {layer: ui}}", "unknown-key", "`data: {layer: …}`"),
        ("require: {fields: owner, of: {data: {Kind: x}}}", "unknown-key", "move it out of `data`"),
        ("require: {fields: owner, of: {kind: []}}", "empty-selector", "give it a value"),
        ("require: {fields: owner, of: {in: private}}", "wrong-type", "write `{kind: private}`"),
        (
            "require: {fields: owner, of: {kind: cache, not: {kind: [cache, queue]}}}",
            "empty-selector",
            "narrow",
        ),
        ("require: {fields: owner, of: " + "{not: " * 12 + "any" + "}" * 13, "too-deep", "flatten"),
        ("forbid: [web -> db]", "wrong-type", "`{from: …, to: …}`"),
        ("forbid: {from: any}", "missing-key", "add `to"),
        ("forbid: {from: frontend, to: any}", "wrong-type", "write `{kind: frontend}`"),
    ],
)
def test_a_mistake_is_named_once_with_its_line_and_a_fix(read, line, code, fix):
    with pytest.raises(ConfigError) as caught:
        read(f"theme: dark\nrules:\n  {line}\n")
    [found] = caught.value.diagnostics
    assert (found.code, found.span.line) == (f"config.{code}", 3)
    assert fix in " ".join(found.fixes)


def test_short_forms(read):
    assert (
        read("rules: [Deployment, no_cycles]")
        == read("rules: {deployment: yes, no_cycles: true}")
        != NO_RULES
    )
    assert read("rules: {require: owner}") == read("rules: {require: [{fields: [owner], of: any}]}")
    assert read("rules: none") == read("rules:") == NO_RULES
    with pytest.raises(ConfigError) as caught:
        read("rules: deploymnet")
    assert caught.value.diagnostics[0].fixes == ("write `deployment`",)


def test_rules_with_one_name_stay_two_checks(read):
    rules = read("rules: {require: [owner, {fields: owner, values: [a]}]}")
    assert [rule.name for rule in rules.require] == ["require owner", "require owner (2)"]
