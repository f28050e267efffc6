"""The config's `columns`, and the encodings that spreadsheets are saved in."""

import re

import pytest

from converter.workspace.settings import ConfigError
from converter.workspace.settings_columns import read_columns
from converter.workspace.settings_file import read_config
from formats.options import ReadOptions
from formats.structured.tree import Fields, load
from formats.tabular import read_table
from formats.tabular.columns import MEANINGS, meaning_of, word_for
from tests.support.command import drawd, json_lines, write_files
from tests.support.readings import diagnostics_of, edges_of, findings_of, graph_of

MAIL = "Sender,Receiver,Subject\nIda,Max,Tides\n"


def read(text, mapping):
    fields = Fields("config")
    columns = read_columns(fields, load(mapping, fields), "`columns`")
    assert fields.diagnostics == ()
    return read_table(text, ReadOptions(columns=columns))


@pytest.mark.parametrize(
    ("text", "mapping", "label"),
    [
        ("Post\n\nSENDER ;empfanger\nup;down\n", "{from: Sender, to: [Receiver, Empfänger]}", ""),
        ("S,R2,R1\nup,x,down\n", "{source: S, target: [R1, R2]}", ""),
        ("De,Destinataire\nup,down\n", "{to: Destinataire}", ""),
        ("from,to,Sender\nx,down,up\n", "{from: Sender}", ""),
        ("from,to\ndown,up\n", "{from: to, to: from}", ""),
        ("from,to,label,Via\nup,down,x,sea\n", "{relationship: Via}", "sea"),
        ("from,to,Type\nup,down,Directed\n", "{relationship: Type}", "Directed"),
        ("#,→,←\nup,down,x\n", "{from: '#', to: →}", ""),
        ("Who,N-1,N+1\ndown,x,up\n", "{name: Who, reports_to: N+1}", ""),
        ("name,manager,from,to\nx,y,up,down\n", "{from: from}", ""),
        ("name,Lead,from,to\ndown,up,x,y\n", "{manager: Lead}", ""),
        ("id,name,manager id,Mentor\n1,up,2,\n2,down,,up\n", "{manager: Mentor}", ""),
        # Tables that the mapping is not meant for.
        ("from,to\nup,down\n", "{from: Sender, to: Receiver, label: Subject}", ""),
        ("ID,Name,Manager\n1,up,\n2,down,1\n", "{from: Name, to: Needs}", ""),
        ("from,to,type\nup,down,feeds\n", "{name: from, manager: Lead, title: type}", "feeds"),
    ],
)
def test_a_mapping_decides_what_is_drawn(text, mapping, label):
    assert edges_of(read(text, mapping).pages[0].diagram) == [("up", "down", label)]


def test_one_header_may_have_several_meanings():
    found = graph_of(read("from,to,Sort,Its\na,b,cache,queue\n", "{kind: Sort, group: Sort, to_kind: Its}"))
    assert [(node.kind, node.parent) for node in found.nodes.values()] == [
        ("cache", "group cache"),
        ("queue", None),
        (None, None),
    ]


def test_a_mapped_header_may_not_be_there_twice():
    assert findings_of(read("S,to,s\na,b,c\n", "{from: S}")) == [("duplicate-column", 1)]


def test_every_meaning_can_be_named():
    assert tuple(meaning_of(word_for(meaning)) for meaning in MEANINGS) == MEANINGS


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (MAIL, ["Ida Max"]),
        ("Post, May\nNo;Sender;Receiver;Day\n1;Ida;Max;1\n2;Max;Kim;1\n", ["Ida Max", "Max Kim"]),
        ('"Who: #1, `x`",null\nIda,Max\n', ["Ida Max"]),
        ("Needs,Note,Source\nMax,x,Ida\n", ["Ida Max"]),
        ("Lead,Desk,Who\n,North,Ida\nIda,South,Max\n", ["Ida Max"]),
        ("Who,Manager\nIda,\nMax,Ida\n", ["Ida Max"]),
        ("ID,Name,Above\n1,Ida,\n2,Max,1\n", ["Ida Max"]),
        ("from,to\n9:00,9:45\n", ["9:00 9:45"]),
        ("name,manager,from,to\nx,y,Ida,Max\n", ["Ida Max"]),
    ],
)
def test_a_refusal_shows_the_entry_to_write(text, edges):
    (refusal,) = diagnostics_of(read_table(text))
    entry = re.search("`columns: (.*?)`", " ".join(refusal.fixes))[1]
    assert [f"{source} {target}" for source, target, _ in edges_of(graph_of(read(text, entry)))] == edges


@pytest.mark.parametrize(
    ("mapping", "code", "fix"),
    [
        ("{lable: Subject}", "unknown-key", "write `label`"),
        ("{Sender: from}", "unknown-key", "put the meaning first: `from: Sender`"),
        ("{from: Party, to: [x, party]}", "bad-choice", "name another column for one of them"),
        ("{from: }", "wrong-type", "write the header, in quotes if it starts with `#`"),
        ("[from, to]", "wrong-type", "write `key: value` lines below it"),
    ],
)
def test_a_mistake_in_the_mapping_is_named(tmp_path, mapping, code, fix):
    write_files(tmp_path, {"watch_config.yaml": f"theme: dark\ncolumns: {mapping}\n"})
    with pytest.raises(ConfigError) as refusal:
        read_config(tmp_path / "watch_config.yaml")
    (found,) = refusal.value.diagnostics
    assert (found.code, found.span.line, found.fixes[-1]) == (f"config.{code}", 2, fix)


def receipts(folder, *arguments):
    run = drawd(folder, "build", "--json", "--export", "none", *arguments)
    return {receipt["source"]: receipt for receipt in json_lines(run)}


def test_folders_and_overrides_have_their_own_mappings_and_a_change_makes_outputs_stale(tmp_path):
    config = (
        "columns: {from: Sender, to: Receiver}\n"
        "folders: [a, {path: b, columns: {from: Receiver, to: Sender}}]\n"
        "overrides: [{match: own.csv, columns: {from: Sender, to: Subject}}]\n"
    )
    write_files(tmp_path, {"watch_config.yaml": config, "a/x.csv": MAIL, "a/own.csv": MAIL, "b/x.csv": MAIL})
    receipts(tmp_path)
    for name, edge in {"a/x": "Ida:Max", "b/x": "Max:Ida", "a/own": "Ida:Tides"}.items():
        assert f'id="e-{edge}"' in (tmp_path / f"{name}.drawio").read_text(encoding="utf-8")
    write_files(tmp_path, {"watch_config.yaml": config.replace("to: Sender", "to: Sender, label: Subject")})
    statuses = {source: receipt["status"] for source, receipt in receipts(tmp_path, "--check").items()}
    assert statuses == {"a/x.csv": "unchanged", "a/own.csv": "unchanged", "b/x.csv": "stale"}


def test_other_encodings_are_refused_until_the_config_names_them(tmp_path):
    encodings = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
    for encoding in encodings:
        (tmp_path / f"{encoding}.csv").write_bytes("De;À\r\nCafé;Zoë\r\n".encode(encoding))
    found = receipts(tmp_path)
    assert [found[f"{each}.csv"]["status"] for each in encodings] == ["built", "built", "failed", "failed"]
    for encoding in encodings[2:]:
        (refusal,) = found[f"{encoding}.csv"]["diagnostics"]
        assert (refusal["code"], "CSV UTF-8" in refusal["fixes"][0]) == ("source.encoding", True)
    overrides = "".join(f"  - {{match: {each}.csv, encoding: {each}}}\n" for each in encodings)
    write_files(tmp_path, {"watch_config.yaml": f"overrides:\n{overrides}"})
    receipts(tmp_path)
    for encoding in encodings:
        assert 'id="e-Café:Zoë"' in (tmp_path / f"{encoding}.drawio").read_text(encoding="utf-8")
