"""`icon` in each kind of source."""

import random
from dataclasses import replace

import pytest

from converter.icons.catalogue import Catalogue
from converter.options import DrawOptions, ExportOptions, Options
from converter.view import view_page
from formats.colours import contrast_ratio
from tests.support.folder import codes

BARE = Options(export=ExportOptions(kinds=()))
NESTED = """
nodes:
  outer: {{label: Production, icon: {}, children: {{fn: {{icon: aws/lambda}}}}}}
"""


def built(folder, name, text, options=BARE):
    receipt = folder.build(name, text, options=options)
    [page] = folder.pages(f"{name.partition('.')[0]}.drawio").values()
    return receipt, page


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.yaml", "nodes:\n  fn: {label: fn, icon: aws/lambda}"),
        ("x.csv", "from,to,icon\nfn,db,aws/lambda\n"),
        ("x.csv", "from,to,to icon\nweb,fn, AWS/Lambda \n"),
        ("x.csv", "name,parent,Icon\nweb,,\nfn,web,aws/lambda\n"),
        ("x.mmd", 'flowchart LR\n  fn@{ icon: "logos:aws-lambda", form: "circle", label: "fn" }'),
        ("x.mmd", "architecture-beta\n  service fn(logos:aws-lambda)[fn]"),
        ("x.mmd", "architecture-beta\n  service fn(aws/lambda)[fn]"),
    ],
)
def test_each_source_gives_the_real_shape_with_its_caption_below(folder, name, text):
    receipt, page = built(folder, name, text)
    vertex = view_page(page).vertices["n-fn"]
    assert codes(receipt) == []
    assert (vertex.style["resIcon"], vertex.cell.value, vertex.rect[2:]) == (
        "mxgraph.aws4.lambda",
        "fn",
        (60, 60),
    )
    assert vertex.label.bounds.y >= vertex.rect.bottom
    assert not any(cell.parent == "n-fn" for cell in page.cells.values())


@pytest.mark.parametrize(
    ("name", "text", "key", "value"),
    [
        ("x.yaml", NESTED.format("aws/vpc"), "grIcon", "mxgraph.aws4.group_vpc"),
        ("x.yaml", NESTED.format("aws/auto-scaling"), "grIcon", "mxgraph.aws4.group_auto_scaling_group"),
        ("x.yaml", NESTED.format("k8s/namespace"), "grIcon", "mxgraph.kubernetes.ns"),
        ("x.yaml", NESTED.format("azure/vnet"), "image", "img/lib/azure2/networking/Virtual_Networks.svg"),
        (
            "x.mmd",
            "architecture-beta\n group outer(logos:aws-vpc)[Production]\n service fn(server) in outer",
            "grIcon",
            "mxgraph.aws4.group_vpc",
        ),
        (
            "x.mmd",
            'flowchart\n subgraph outer[Production]\n fn\n end\n outer@{ icon: "aws:region" }',
            "grIcon",
            "mxgraph.aws4.group_region",
        ),
    ],
)
def test_a_containers_title_starts_after_its_icon_and_stays_there(folder, name, text, key, value):
    receipt, page = built(folder, name, text)
    _, again = built(folder, name, text.replace("fn", "other"))
    outer = view_page(page).vertices["n-outer"]
    assert codes(receipt) == []
    assert outer.style[key] == value
    assert outer.rect.x + 28 <= outer.label.bounds.x < outer.label.bounds.right <= outer.rect.right
    assert again.cells["n-outer"].style["spacingLeft"] == outer.style["spacingLeft"]


def test_a_wrong_name_gets_one_warning_with_suggestions(folder):
    receipt, page = built(folder, "x.yaml", "nodes:\n  a: A\n  b: {icon: aws/lamda}\n  c: {icon: aws/lamda}")
    [found] = receipt.diagnostics
    assert (found.code, found.span.line, found.fixes[0]) == ("icon.unknown", 3, "write `aws/lambda`")
    assert page.cells["n-b"].value == "b"


def test_other_icon_sets_only_get_a_note(folder):
    receipt, page = built(folder, "x.mmd", 'flowchart\n  a@{ icon: "fa:user" }')
    assert [(found.code, found.severity) for found in receipt.diagnostics] == [("compose.stand-in", "note")]
    assert page.cells["n-a"].value == "user"


def test_the_sources_colour_and_size_win(folder):
    _, page = built(folder, "x.yaml", "nodes:\n  a: {icon: aws/s3, fill: '#112233', width: 90}")
    cell = page.cells["n-a"]
    assert (cell.style["fillColor"], cell.style["gradientColor"], cell.geometry.height) == (
        "#112233",
        "none",
        90,
    )


def test_a_dark_icon_is_seen_on_a_dark_page(folder):
    _, page = built(folder, "x.yaml", "theme: dark\nnodes:\n  a: {icon: aws/users}")
    assert contrast_ratio(page.cells["n-a"].style["fillColor"], page.model_attributes["background"]) >= 3


@pytest.mark.parametrize("seed", range(8))
def test_any_icons_are_laid_out_without_a_defect(folder, seed):
    chance = random.Random(seed)
    icons = [icon.name for icon in chance.sample(Catalogue().icons(), 12)]
    icons += [chance.choice(Catalogue().icons(library)).name for library in ("aws", "azure")]
    members = [
        f"n{n}: {{label: {'Word ' * chance.randint(1, 5)}, icon: {icon}}}" for n, icon in enumerate(icons)
    ]
    groups = [
        f"  g{n}: {{icon: {icons[12 + n]}, children: {{{', '.join(members[4 * n : 4 * n + 4])}}}}}"
        for n in (0, 1)
    ]
    edges = [f"  - n{chance.randrange(n)} -> n{n}" for n in range(1, 12)]
    lines = [f"direction: {chance.choice(['down', 'right', 'up'])}", "nodes:", *groups]
    text = "\n".join([*lines, *(f"  {member}" for member in members[8:12]), "edges:", *edges])
    receipt, _ = built(
        folder, "x.yaml", text, replace(BARE, draw=DrawOptions(chance.choice(["light", "dark"])))
    )
    assert [found for found in receipt.diagnostics if found.severity != "note"] == []
