"""Each format can state what the rules need, its fixes work as written, and unpublished facts stay so."""

import re
from pathlib import Path

import pytest

from tests.support.command import drawd, files_in, write_files
from tests.support.rules import broken, receipt_under, results

ALL = """
  deployment: true
  no_cycles: true
  no_unconnected: true
  forbid: {from: {kind: person}, to: {kind: database}}"""
MANUAL = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
FACT_LINES = "%% facts api, db: owner=Sec7et, region=eu\n%% facts vpc: kind=private\n"
CELL = '<object id="{}" label="{}" {}><mxCell vertex="1" parent="{}" style="{}"/></object>\n'

# Each source keeps every rule.
SOURCES = {
    "flow.mmd": """\
flowchart LR
  api:::service -->|SQL| db
  api@{ owner: Sec7et, region: eu }
  subgraph vpc
    db[(Orders)]
  end
  vpc@{ owner: Sec7et, region: eu }
  class vpc private
""",
    "c4.mmd": """\
C4Container
Container(api, "API")
Boundary(vpc, "VPC") {
  ContainerDb(db, "Orders")
}
Rel_U(api, db, "SQL")
"""
    + FACT_LINES,
    "cloud.mmd": """\
architecture-beta
group vpc[VPC]
service api(server)[API]
service db(database)[Orders] in vpc
api:R -[SQL]-> L:db
"""
    + FACT_LINES,
    "edges.csv": """\
from,to,label,owner,region,from kind,group,group kind
api,db,SQL,Sec7et,eu,service,,
db,,,Sec7et,eu,database,vpc,private
""",
    "import.csv": """\
# label: %name%
# identity: id
# parent: inside
# ignore: owner
# connect: {"from": "uses", "to": "id", "label": "SQL"}
id,name,kind,inside,uses,owner,region
vpc,VPC,private,,,,
api,API,service,,db,Sec7et,eu
db,Orders,database,vpc,,Sec7et,eu
""",
    "compose.yaml": """\
x-drawd: {data: {owner: Sec7et, region: eu}}
services:
  api:
    build: .
    ports: ["80:80"]
    depends_on: {db: {condition: service_started, x-drawd: {label: SQL}}}
  db:
    image: postgres
    networks: [vpc]
    volumes: ["data:/var/lib/data"]
networks:
  vpc: {x-drawd: {kind: private}}
volumes: {data: {}}
""",
    "cells.xml": CELL.format("api", "API", 'kind="service" owner="x" region="eu"', 1, "")
    + CELL.format("vpc", "VPC", 'kind="private" owner="x" region="eu"', 1, "swimlane;")
    + CELL.format("db", "Orders", "", "vpc", "shape=cylinder3;")
    + '<mxCell id="e" value="SQL" edge="1" parent="1" source="api" target="db"/>\n',
}


def errors(receipt):
    found = (each for each in receipt.diagnostics if each.severity == "error" and each.code != "output.stale")
    return [(each.code, each.subject) for each in found]


@pytest.mark.parametrize("name", SOURCES)
def test_a_deployment_can_be_stated(tmp_path, name):
    def under(source):
        return receipt_under(tmp_path, ALL, name, source)

    source = SOURCES[name]
    assert (errors(under(source)), sorted(set(results(under(source)).values()))) == (
        [],
        ["passed", "skipped"],
    )
    assert errors(under(source.replace("private", "public"))) == [("rule.exposed-database", "db")]
    assert {code for code, _ in errors(under(source.replace("owner", "team")))} == {"rule.missing-fact"}
    assert {code for code, _ in errors(under(source.replace("region", "regoin")))} == {"rule.misspelt-fact"}


def test_facts_reach_no_output(tmp_path):
    config = f"export: [svg, link]\nrules: {ALL}\n"
    write_files(tmp_path, {"watch_config.yaml": config, **SOURCES})
    assert drawd(tmp_path, "build", *SOURCES, "--out", "out").returncode == 0
    outputs = files_in(tmp_path / "out")
    assert len(outputs) == 3 * len(SOURCES)
    assert not any("Sec7et" in (tmp_path / "out" / name).read_text(encoding="utf-8") for name in outputs)


@pytest.mark.parametrize(
    "source",
    [
        "flowchart\n  a --> b\n",
        'c4-beta container\ncontainer a "A"\n',
        "architecture-beta\nservice a(server)[A]\n",
        "stateDiagram-v2\n  [*] --> a\n",
        "erDiagram\n  A ||--o{ B : has\n",
    ],
)
def test_the_fix_for_a_mermaid_source_is_a_line_to_add(tmp_path, source):
    found = receipt_under(tmp_path, "{require: cost center}", "a.mmd", source).diagnostics
    lines = "".join(re.search("`(.*)`", each.fixes[0])[1] + "\n" for each in found)
    assert broken(receipt_under(tmp_path, "{require: cost center}", "a.mmd", source + lines))
    mended = source + lines.replace("VALUE", "4711")
    assert results(receipt_under(tmp_path, "{require: cost center}", "a.mmd", mended)) == {
        "require cost center": "passed"
    }


def test_the_fix_for_a_compose_file_is_in_its_own_words(tmp_path):
    [found] = receipt_under(
        tmp_path, "{require: owner}", "a.yaml", "services:\n  api: {build: .}\n"
    ).diagnostics
    assert found.fixes == ("add `x-drawd: {data: {owner: VALUE}}` to the service `api`",)


def test_facts_for_an_unknown_id_are_noticed(tmp_path):
    found = receipt_under(tmp_path, "none", "a.mmd", "flowchart\n  orders\n  %% facts ordres: owner=x\n")
    assert (found.diagnostics[0].span.line, found.diagnostics[0].fixes) == (3, ("write `orders`",))


def test_a_misspelt_class_does_not_take_the_kind_of_its_container(tmp_path):
    source = "flowchart\nsubgraph s\ndb:::databse\nend\nclass s service\nclassDef databse fill:#eee\n"
    found = receipt_under(tmp_path, "{require: {fields: backup, of: {kind: database}}}", "a.mmd", source)
    assert broken(found) == [("misspelt-fact", 3, "db")]


def test_a_dependency_runs_through_a_junction(tmp_path):
    source = (
        "architecture-beta\nservice a(server)\njunction j\nservice db(database)\na:R -- L:j\nj:R -- L:db\n"
    )
    found = receipt_under(tmp_path, "{forbid: {from: {kind: service}, to: any}}", "a.mmd", source)
    assert [each.evidence["path"] for each in found.diagnostics] == [["a", "j", "db"]]


def test_a_fence_is_reported_at_its_line_in_the_file(tmp_path):
    source = "# Title\n\n```mermaid\nflowchart\n  a --> b\n  b --> a\n```\n"
    assert broken(receipt_under(tmp_path, "no_cycles", "a.md", source)) == [("cycle", 6, "edge b -> a")]


def test_the_examples_of_the_manual(tmp_path):
    config, source = re.findall(r"```\w+\n(.*?)```", MANUAL, re.DOTALL)
    assert broken(receipt_under(tmp_path, "deployment", "a.mmd", source)) == []
    found = receipt_under(tmp_path, config.removeprefix("rules:"), "a.mmd", source)
    assert broken(found) == [("missing-fact", 2, "user"), ("missing-fact", 2, "api")]
