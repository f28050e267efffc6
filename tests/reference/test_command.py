import json
import subprocess
import sys

import pytest

from converter.reference import UnknownTopicError, look_up
from converter.reference.library import entries_by_code, guide, guide_names, prefixes
from tests.support.command import drawd, json_lines, write_files


def test_the_topics_lead_to_every_code():
    topics = look_up().data
    listed = {each["code"] for prefix in topics["prefixes"] for each in look_up(f"{prefix}.").data["codes"]}
    assert listed == {each["code"] for each in look_up("codes").data["codes"]} == entries_by_code().keys()
    for code in listed:
        answer = look_up(code)
        assert answer.text.startswith(f"# {code}") and json.loads(json.dumps(answer.data))["code"] == code


@pytest.mark.parametrize("name", ["mermaid", "csv", "yaml", "xml"])
def test_each_format_has_a_guide_and_a_list_of_codes(name):
    assert name in guide_names() and name in prefixes()
    assert look_up(name).text.startswith(guide(name).rstrip())
    assert look_up(f"{name}.*").data["kind"] == "codes"


@pytest.mark.parametrize("typed", ["[output.in-the-way]", "OUTPUT.IN_THE_WAY", "`output.in-the-way` "])
def test_a_code_is_found_as_it_was_pasted(typed):
    assert look_up(typed).data["code"] == "output.in-the-way"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("output.colision", "output.collision"),
        ("ouptut.collision", "output.collision"),
        ("ouptut.colision", "output.collision"),
        ("collision", "output.collision"),
        ("merge.baseline", "merge.baseline-lost"),
        ("histroy.newer-format", "history.newer-format"),
        ("internal.error", "internal-error"),
        ("merge.zzz", "merge."),
        ("exprot", "export"),
    ],
)
def test_a_near_miss_gets_what_was_meant_first(typed, meant):
    with pytest.raises(UnknownTopicError) as unknown:
        look_up(typed)
    assert unknown.value.data["suggestions"][0] == meant


def test_the_command_answers_each_topic_and_fails_on_an_unknown_one(tmp_path):
    run = drawd(tmp_path, "reference", "--json", "link.unknown-page", "../\x1b[31m", "merge")
    assert run.returncode == 2 and "\x1b" not in run.stdout + run.stderr
    assert [answer["kind"] for answer in json_lines(run)] == ["code", "unknown", "codes"]
    run = drawd(tmp_path, "reference", "link.unknown-page")
    assert run.returncode == 0 and "```yaml\nlink: {page: Details}\n```" in run.stdout


def test_a_failed_build_says_once_how_to_look_a_code_up(tmp_path):
    write_files(tmp_path, {"a.mmd": "", "b.mmd": "", "good/c.mmd": "flowchart\na\n"})
    assert drawd(tmp_path, "check").stderr.count("`drawd reference mermaid.empty`") == 1
    assert "reference" not in drawd(tmp_path, "check", "--json").stderr
    assert "reference" not in drawd(tmp_path, "check", "good").stderr


def test_a_good_build_loads_neither_the_reference_nor_the_naming_of_formats(tmp_path):
    write_files(tmp_path, {"a.mmd": "flowchart\na --> b\n"})
    command = [sys.executable, "-X", "importtime", "-m", "converter", "build"]
    imported = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert "converter.cli.explaining" in imported
    assert "converter.reference" not in imported and "formats.misnamed" not in imported
