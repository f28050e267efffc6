"""The index, the spellings of names, and searching."""

import re
import tomllib
from pathlib import Path

import pytest

from converter.icons.catalogue import BUILT_IN, Catalogue, built_in
from converter.icons.search import Searcher
from tests.support.command import drawd, json_lines

PROJECT = Path(__file__).parents[2]
CATALOGUE = Catalogue()
SEARCHER = Searcher(CATALOGUE)


def test_every_name_and_alias_means_its_icon_and_no_style_holds_artwork():
    for icon in CATALOGUE.icons():
        library = icon.name.partition("/")[0]
        for name in (icon.short_name, *icon.aliases):
            assert CATALOGUE.find(f"{library}/{name}") == icon
        assert not re.search(r"data:|stencil\(|\*", icon.style)


def test_every_alias_belongs_to_an_icon():
    for library, aliases in tomllib.loads(
        (PROJECT / "converter/icons/index/aliases.toml").read_text()
    ).items():
        assert aliases.keys() <= {icon.short_name for icon in built_in(library).icons}


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("AWS/Route53", "aws/route-53"),
        ("aws:simple-queue-service", "aws/sqs"),
        ("aws/compute/lambda", "aws/lambda"),
        ("aws:arch-amazon-dynamodb", "aws/dynamodb"),
        ("aws-lambda", "aws/lambda"),
        ("logos:aws-api-gateway", "aws/api-gateway"),
        ("logos:aws-elb", "aws/elastic-load-balancing"),
        ("logos:aws-open-search", "aws/elasticsearch-service"),
        ("logos:google-cloud-functions", "gcp/cloud-functions"),
        ("logos:google-cloud", "gcp/google-cloud-platform"),
        ("simple-icons:amazons3", "aws/s3"),
        ("azure/Function_App", "azure/function-apps"),
        ("azure:azure-cosmos-db", "azure/cosmos-db"),
        ("k8s:StatefulSet", "kubernetes/sts"),
        ("fa:user", None),
        ("mdi:network-router", None),
        ("lambda", None),
        ("aws/", None),
    ],
)
def test_spellings(written, name):
    assert getattr(CATALOGUE.find(written), "name", None) == name


def test_the_manuals_spellings_are_all_known():
    table = (
        (PROJECT / "docs/icons.md")
        .read_text(encoding="utf-8")
        .partition("| Spelling")[2]
        .partition("\n\n")[0]
    )
    names = re.findall("`(.+?)`", table)
    assert len(names) > 10
    assert [name for name in names if not CATALOGUE.find(name)] == []


@pytest.mark.parametrize(
    ("query", "name", "among_first"),
    [
        ("lambda", "aws/lambda", 1),
        ("lamda", "aws/lambda", 1),
        ("s3", "aws/s3", 1),
        ("dynamo", "aws/dynamodb", 1),
        ("k8s", "kubernetes/api", 1),
        ("k8s deployment", "kubernetes/deploy", 1),
        ("postgres", "aws/rds-postgresql-instance", 2),
        ("azure postgres", "azure/database-postgresql-server", 1),
        ("aws queue", "aws/sqs", 2),
        ("cdn", "aws/cloudfront", 3),
        ("Network Load Balancer", "aws/network-load-balancer", 1),
    ],
)
def test_ranking(query, name, among_first):
    assert name in [icon.name for icon in SEARCHER.search(query)[:among_first]]


def test_the_commands_search_and_browse(tmp_path):
    [found] = json_lines(drawd(tmp_path, "shapes", "search", "lambda", "--limit", 1, "--json"))
    assert (found["name"], found["category"], found["width"]) == ("aws/lambda", "compute", 78)
    assert "resIcon=mxgraph.aws4.lambda;" in found["style"]
    assert drawd(tmp_path, "shapes", "search", "qqqzzz").returncode == 1
    assert [row["library"] for row in json_lines(drawd(tmp_path, "shapes", "list", "--json"))] == list(
        BUILT_IN
    )
    assert "compute" in drawd(tmp_path, "shapes", "list", "aws").stdout
    assert "aws/aurora " in drawd(tmp_path, "shapes", "list", "aws", "data").stdout
    refused = drawd(tmp_path, "shapes", "list", "azur")
    assert refused.returncode == 2 and "write `azure`" in refused.stderr
