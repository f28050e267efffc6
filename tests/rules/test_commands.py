"""Rules through the real command."""

from tests.support.command import drawd, files_in, json_lines, watching, write_files
from tests.support.folder import HAND_DRAWN

PAGES = """\
pages:
  Good:
    nodes: {a: {owner: x}, b: {owner: x}}
    edges: [a -> b]
  Bad:
    nodes: {c: {owner: x}, d: D}
    edges: [c -> d]
"""
RULES = "export: svg\nrules: {require: owner, no_cycles: true, forbid: {from: any, to: {id: ledger}}}\n"


def rule_checks(receipt):
    return {each["name"]: each for each in receipt["checks"] if each["name"].startswith("rule:")}


def test_every_command_says_the_same_when_only_the_rules_changed(tmp_path):
    write_files(tmp_path, {"watch_config.yaml": "export: svg\n", "a.yaml": PAGES})
    [receipt] = json_lines(drawd(tmp_path, "build", "--json"))
    assert (receipt["status"], rule_checks(receipt)) == ("built", {})
    outputs = {name: (tmp_path / name).read_bytes() for name in files_in(tmp_path) - {"watch_config.yaml"}}

    for rules, status in ((RULES, 1), (RULES.replace("require: owner, ", ""), 0)):
        write_files(tmp_path, {"watch_config.yaml": rules})
        said = []
        for command in (["build", "--check"], ["build"], ["build"], ["check", "a.yaml"]):
            run = drawd(tmp_path, *command, "--json")
            [receipt] = json_lines(run)
            said.append((run.returncode, receipt["status"], receipt["diagnostics"], rule_checks(receipt)))
        assert said[1:] == said[:1] * 3
        errors = [each for each in receipt["diagnostics"] if each["severity"] == "error"]
        assert [(each["line"], each["evidence"]["page"]) for each in errors] == [(6, "Bad")] * status
        assert run.returncode == status
        assert outputs == {name: (tmp_path / name).read_bytes() for name in outputs}


def test_a_page_that_breaks_a_rule_is_not_drawn_until_the_fix_is_applied(tmp_path):
    write_files(tmp_path, {"watch_config.yaml": RULES, "a.yaml": PAGES})
    run = drawd(tmp_path, "build")
    assert run.returncode == 1
    assert "add `data: {owner: VALUE}` to `d`" in run.stdout
    assert 'name="Bad"' not in (tmp_path / "a.drawio").read_text()
    write_files(tmp_path, {"a.yaml": PAGES.replace("d: D", "d: {label: D, data: {owner: ops}}")})
    assert drawd(tmp_path, "build").returncode == 0
    assert 'name="Bad"' in (tmp_path / "a.drawio").read_text()


def test_folders_and_overrides_replace_only_the_keys_that_they_name(tmp_path):
    config = """\
rules: {require: owner}
folders: [plain, {path: strict, rules: no_cycles}]
overrides:
  - {match: draft.yaml, rules: none}
  - {match: free.yaml, rules: {require: []}}
"""
    names = ("plain/a.yaml", "strict/a.yaml", "strict/draft.yaml", "strict/free.yaml")
    write_files(tmp_path, {"watch_config.yaml": config} | dict.fromkeys(names, "edges: [a -> b]\n"))
    receipts = json_lines(drawd(tmp_path, "build", "--check", "--json"))
    assert {receipt["source"]: list(rule_checks(receipt)) for receipt in receipts} == {
        "plain/a.yaml": ["rule:require owner"],
        "strict/a.yaml": ["rule:require owner", "rule:no-cycles"],
        "strict/draft.yaml": [],
        "strict/free.yaml": ["rule:no-cycles"],
    }


def test_a_rule_that_did_not_run_says_why(tmp_path):
    sources = {
        "talk.mmd": "sequenceDiagram\n  a->>b: hi\n",
        "hand.drawio": HAND_DRAWN,
        "bad.yaml": "edges: [a]",
    }
    write_files(tmp_path, {"watch_config.yaml": "export: none\nrules: no_cycles\n", **sources})
    for command in (["build"], ["build", "--check"]):
        receipts = json_lines(drawd(tmp_path, *command, "--json"))
        checks = {receipt["source"]: rule_checks(receipt)["rule:no-cycles"] for receipt in receipts}
        assert {check["result"] for check in checks.values()} == {"skipped"}
        for name, why in {"talk.mmd": "sequence", "hand.drawio": "by hand", "bad.yaml": "errors"}.items():
            assert why in checks[name]["detail"]


def test_a_watcher_applies_new_rules(tmp_path):
    write_files(tmp_path, {"watch_config.yaml": "export: none\n", "a.yaml": "edges: [a <-> b]\n"})
    with watching(tmp_path) as watch:
        assert watch.next_result() == ("a.yaml", "built")
        write_files(tmp_path, {"watch_config.yaml": "export: none\nrules: no_cycles\n"})
        watch.until(lambda: watch.receipts[-1]["status"] == "failed")
        assert [each["code"] for each in watch.receipts[-1]["diagnostics"]] == ["rule.cycle"]
